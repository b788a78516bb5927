#include <atomic>
#include <thread>

#include <clumen/base/files.h>
#include <clumen/clumen_c.h>

#include "tests/embedding/support.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;

struct FreeFrame {
    void operator()(clumen_frame* frame) const { clumen_frame_free(frame); }
};
using CFrame = std::unique_ptr<clumen_frame, FreeFrame>;

testing::AssertionResult ok(clumen_status status) {
    if (status == CLUMEN_OK) return testing::AssertionSuccess();
    return testing::AssertionFailure() << status << ": " << clumen_last_error();
}

testing::AssertionResult refused(clumen_status status, std::string_view words,
                                 clumen_status expected = CLUMEN_ERROR_INVALID_ARGUMENT) {
    if (status == expected && std::string_view(clumen_last_error()).find(words) != std::string_view::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << status << ": " << clumen_last_error();
}

const clumen_format gray{.struct_size = sizeof gray, .width = 37, .height = 21, .pixels = "gray8"};

void count_release(void* count) {
    ++*static_cast<int*>(count);
}

CFrame wrap(const Frame& pixels, int* releases = nullptr) {
    void* data = pixels.data();
    const size_t stride = pixels.pitch();
    clumen_frame* frame = nullptr;
    EXPECT_TRUE(ok(
        clumen_frame_wrap(&gray, 1, &data, &stride, releases ? count_release : nullptr, releases, &frame)));
    return CFrame(frame);
}

Frame view(const CFrame& frame) {
    const HostPlane plane{clumen_frame_data(frame.get(), 0), clumen_frame_stride(frame.get(), 0)};
    return Frame::wrap(gray_pattern().format(), {&plane, 1});
}

class CApi : public testing::Test {
protected:
    ~CApi() override { clumen_pipeline_free(pipeline); }

    void start(const char* description) {
        ASSERT_TRUE(ok(clumen_pipeline_create(description, nullptr, &pipeline)));
        ASSERT_TRUE(ok(clumen_pipeline_configure(pipeline, &gray, nullptr, nullptr)));
    }

    CFrame pull() const {
        clumen_frame* frame = nullptr;
        const clumen_status status = clumen_pipeline_pull(pipeline, &frame);
        EXPECT_EQ(status, frame ? CLUMEN_OK : CLUMEN_NO_FRAME);
        return CFrame(frame);
    }

    void push_at(int64_t timestamp) const {
        const Frame pixels = gray_pattern();
        const CFrame frame = wrap(pixels);
        clumen_frame_set_time(frame.get(), timestamp, CLUMEN_NO_TIME);
        EXPECT_TRUE(ok(clumen_pipeline_push(pipeline, frame.get(), nullptr)));
    }

    ScopedVariable path{"CLUMEN_PLUGIN_PATH", probe_plugin()};
    clumen_pipeline* pipeline = nullptr;
};

TEST_F(CApi, ImportsAnExport) {
    const auto maker = CLContext::create(context()->device());
    Pipeline(maker, "adjust").configure(gray_pattern().format());
    const std::vector<uint8_t> bytes = maker->export_programs();
    const TemporaryFolder folder;
    const auto file = folder.path() / "camera.bin";
    replace_file(file, std::string(bytes.begin(), bytes.end()));

    const ScopedVariable no_cache("CLUMEN_CACHE_DIR", "");
    ASSERT_TRUE(ok(clumen_pipeline_create("adjust", nullptr, &pipeline)));
    EXPECT_TRUE(
        refused(clumen_pipeline_import_programs(pipeline, "absent.bin"), "absent.bin", CLUMEN_ERROR_IO));
    ASSERT_TRUE(ok(clumen_pipeline_import_programs(pipeline, file.c_str())));
    const CapturedLog log;
    ASSERT_TRUE(ok(clumen_pipeline_configure(pipeline, &gray, nullptr, nullptr)));
    EXPECT_THAT(log.messages(LogLevel::Warning), testing::IsEmpty());
    clumen_format other = gray;
    other.pixels = "gray16";
    ASSERT_TRUE(ok(clumen_pipeline_configure(pipeline, &other, nullptr, nullptr)));
    EXPECT_THAT(log.messages(LogLevel::Warning), ElementsAre(testing::HasSubstr("imported programs lack")));
}

TEST_F(CApi, SetsSeveralParametersOrNone) {
    start("adjust");
    std::array<clumen_change, 2> changes{{{"adjust", "brightness", "1"}, {"adjust", "contrast", "much"}}};
    EXPECT_TRUE(refused(clumen_pipeline_set_many(pipeline, changes.data(), 2), "contrast"));
    push_at(0);
    EXPECT_TRUE(same_pixels(view(pull()), gray_pattern()));
    changes[1].value = "1";
    EXPECT_TRUE(ok(clumen_pipeline_set_many(pipeline, changes.data(), 2)));
    push_at(1);
    EXPECT_TRUE(same_pixels(view(pull()), flat_frame(gray_pattern().format(), {255})));
}

TEST_F(CApi, WorksOnTheCallersPaddedMemoryAndGivesItBackOnce) {
    start(brighten);
    const Frame in = gray_pattern(0, 5);
    const Frame out = poisoned_frame(in.format(), 3);
    int inputs_back = 0;
    int outputs_back = 0;
    ASSERT_TRUE(
        ok(clumen_pipeline_push(pipeline, wrap(in, &inputs_back).get(), wrap(out, &outputs_back).get())));
    CFrame result = pull();
    EXPECT_EQ(clumen_frame_data(result.get(), 0), out.data());
    EXPECT_TRUE(same_pixels(out, gray_pattern(brighten_codes)));
    EXPECT_TRUE(only_pixels_written(out));
    EXPECT_EQ(inputs_back, 1);
    EXPECT_EQ(outputs_back, 0);
    result.reset();
    EXPECT_EQ(outputs_back, 1);
}

TEST_F(CApi, SetsParametersFromTheNextFrame) {
    start("adjust name=tone");
    push_at(0);
    EXPECT_TRUE(ok(clumen_pipeline_set(pipeline, "tone", "brightness", "0.2")));
    push_at(1);
    const double twice = 0.4;
    EXPECT_TRUE(ok(clumen_pipeline_set_numbers(pipeline, "adjust", "brightness", &twice, 1)));
    push_at(2);
    for (int step = 0; step < 3; ++step)
        EXPECT_TRUE(same_pixels(view(pull()), gray_pattern(step * brighten_codes)));
    EXPECT_TRUE(
        refused(clumen_pipeline_set(pipeline, "tone", "brightnes", "0"), "did you mean 'brightness'"));
}

TEST_F(CApi, ALentFrameCarriesTimesAndMetadataToAResultThatOutlivesThePipeline) {
    start(brighten);
    clumen_frame* lent = nullptr;
    ASSERT_TRUE(ok(clumen_pipeline_acquire_input(pipeline, 0, &lent)));
    const CFrame in(lent);
    EXPECT_EQ(clumen_frame_timestamp(lent), CLUMEN_NO_TIME);
    EXPECT_EQ(clumen_frame_data(lent, 1), nullptr);
    std::fill_n(view(in).data(), clumen_frame_stride(lent, 0) * clumen_frame_rows(lent, 0), 9);
    const std::array gains{1.5, 2.5};
    clumen_frame_set_time(lent, -7, 40);
    clumen_frame_set_metadata(lent, "gains", gains.data(), gains.size());
    clumen_pipeline_push(pipeline, lent, nullptr);
    const CFrame out = pull();
    clumen_pipeline_free(std::exchange(pipeline, nullptr));

    EXPECT_EQ(view(out).row(0, 20)[36], 9 + brighten_codes);
    EXPECT_EQ(clumen_frame_timestamp(out.get()), -7);
    EXPECT_EQ(clumen_frame_duration(out.get()), 40);
    std::array<double, 2> found{};
    EXPECT_EQ(clumen_frame_metadata(out.get(), "gains", found.data(), 1), 2U);
    EXPECT_THAT(found, ElementsAre(1.5, 0));
    EXPECT_EQ(clumen_frame_metadata(out.get(), "other", nullptr, 0), 0U);
}

TEST_F(CApi, DrainReleasesFramesHeldBackAndFlushDropsThem) {
    start("ahead");
    push_at(10);
    EXPECT_FALSE(pull());
    EXPECT_TRUE(ok(clumen_pipeline_drain(pipeline)));
    push_at(20);
    push_at(30);
    EXPECT_EQ(clumen_frame_timestamp(pull().get()), 10);
    EXPECT_EQ(clumen_frame_timestamp(pull().get()), 20);
    EXPECT_TRUE(ok(clumen_pipeline_drain(pipeline)));
    EXPECT_TRUE(ok(clumen_pipeline_flush(pipeline)));
    EXPECT_FALSE(pull());
}

TEST_F(CApi, AnotherThreadPullsInOrderAcrossDrains) {
    start("ahead");
    std::atomic<bool> ended = false;
    std::vector<int64_t> times;
    std::thread puller([&] {
        for (bool last = false; !last; std::this_thread::yield()) {
            last = ended;
            while (const CFrame frame = pull()) times.push_back(clumen_frame_timestamp(frame.get()));
        }
    });
    for (int time = 0; time < 60; ++time) {
        push_at(time);
        if (time % 6 == 5) clumen_pipeline_drain(pipeline);
    }
    ended = true;
    puller.join();
    EXPECT_EQ(times.size(), 60U);
    EXPECT_TRUE(std::ranges::is_sorted(times));
}

TEST_F(CApi, TakesSeveralInputs) {
    ASSERT_TRUE(ok(clumen_pipeline_create("second", nullptr, &pipeline)));
    const std::array formats{&gray, &gray};
    ASSERT_TRUE(ok(clumen_pipeline_configure_many(pipeline, formats.data(), 2, nullptr, nullptr)));
    const std::array pixels{gray_pattern(1), gray_pattern(2)};
    const std::array frames{wrap(pixels[0]), wrap(pixels[1])};
    EXPECT_TRUE(ok(clumen_pipeline_push_many(pipeline, std::array{frames[0].get(), frames[1].get()}.data(), 2,
                                             nullptr)));
    EXPECT_TRUE(same_pixels(view(pull()), pixels[1]));
}

TEST_F(CApi, ServesCallersWithLongerStructs) {
    start(brighten);
    struct {
        clumen_format known = gray;
        int64_t later = 0;
    } newer;
    newer.known.struct_size = sizeof newer;
    auto output = newer;
    output.later = -1;
    ASSERT_TRUE(ok(clumen_pipeline_configure(pipeline, &newer.known, nullptr, &output.known)));
    EXPECT_EQ(output.known.struct_size, sizeof newer);
    EXPECT_EQ(output.later, 0);
    EXPECT_STREQ(output.known.pixels, "gray8");
    EXPECT_EQ(output.known.range, CLUMEN_RANGE_FULL);
    EXPECT_EQ(output.known.transfer, CLUMEN_TRANSFER_SRGB);

    newer.later = 1;
    EXPECT_TRUE(refused(clumen_pipeline_configure(pipeline, &newer.known, nullptr, nullptr), "newer clumen",
                        CLUMEN_ERROR_UNSUPPORTED));
    clumen_format unsized{};
    EXPECT_TRUE(refused(clumen_pipeline_configure(pipeline, &gray, nullptr, &unsized),
                        "'output' has a struct_size of 0"));
}

TEST_F(CApi, TurnsEveryFailureIntoAStatusAndAMessage) {
    EXPECT_TRUE(refused(clumen_pipeline_create("sharpn", nullptr, &pipeline), "did you mean 'sharpen'"));
    EXPECT_TRUE(refused(clumen_pipeline_create(nullptr, nullptr, &pipeline), "'description' is NULL"));
    EXPECT_TRUE(refused(clumen_pipeline_create("throws", nullptr, &pipeline), "not a std::exception",
                        CLUMEN_ERROR_INTERNAL));
    clumen_options options{.struct_size = sizeof options, .device = "abacus"};
    EXPECT_TRUE(refused(clumen_pipeline_create("", &options, &pipeline), "abacus", CLUMEN_ERROR_NO_DEVICE));
    options = {.struct_size = sizeof options, .frames_in_flight = -1};
    EXPECT_TRUE(refused(clumen_pipeline_create("", &options, &pipeline), "frames_in_flight"));
    EXPECT_TRUE(refused(clumen_pipeline_drain(pipeline), "'pipeline' is NULL"));
    std::thread([] { EXPECT_STREQ(clumen_last_error(), ""); }).join();

    start(brighten);
    clumen_format wrong = gray;
    wrong.matrix = 9;
    EXPECT_TRUE(
        refused(clumen_pipeline_configure(pipeline, &wrong, nullptr, nullptr), "matrix runs from 0 to 3"));
    wrong = gray;
    wrong.transfer = CLUMEN_TRANSFER_POWER;
    EXPECT_TRUE(refused(clumen_pipeline_configure(pipeline, &wrong, nullptr, nullptr), "gamma"));
    EXPECT_TRUE(refused(clumen_pipeline_push(pipeline, nullptr, nullptr), "'frame' is NULL"));
}

TEST_F(CApi, AFailedWrapLeavesTheMemoryWithTheCaller) {
    int releases = 0;
    void* data = &releases;
    const size_t stride = 36;
    clumen_frame* frame = nullptr;
    EXPECT_TRUE(refused(clumen_frame_wrap(&gray, 1, &data, &stride, count_release, &releases, &frame),
                        "pitch of 36"));
    EXPECT_EQ(releases, 0);
}

TEST_F(CApi, SendsMessagesToTheCallersSink) {
    const CapturedLog restores_the_sink;
    std::string heard;
    const auto sink = [](void* text, int level, const char* message) {
        if (level == CLUMEN_LOG_WARNING) *static_cast<std::string*>(text) += message;
    };
    clumen_set_log_sink(sink, &heard);
    log(LogLevel::Warning, std::string_view("careful now").substr(0, 7));
    EXPECT_EQ(heard, "careful");
}

}  // namespace
}  // namespace clumen::test
