// dma-bufs, with no libva.
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <unistd.h>

#include "tests/va/support.h"

namespace clumen::test {
namespace {

using interop::Importer;

class DmaBufRoute : public Interop, public testing::WithParamInterface<Route> {
protected:
    static Ref<Importer> new_importer() {
        return make_ref<Importer>(CLContext::create(), ImportOptions{{GetParam()}});
    }
};

INSTANTIATE_TEST_SUITE_P(All, DmaBufRoute,
                         testing::Values(Route::Khronos, Route::Arm, Route::Mapped, Route::Copy),
                         testing::PrintToStringParamName());

TEST_P(DmaBufRoute, ReadsAndWritesEachPictureAndOnlyItsPixels) {
    const auto importer = new_importer();
    for (const FrameFormat& format : {FrameFormat{"nv12", 320, 240}, {"nv12", 480, 480}, {"rgba", 33, 7}}) {
        const TestDmaBuf in(format, 7);
        const TestDmaBuf out(format);
        Pipeline pipeline = flipper(importer->context(), format);
        for (unsigned seed = 0; seed < 3; ++seed) {
            in.fill(random_frame(format, seed));
            forget_calls();
            interop::finish(process(pipeline, importer->wrap(in.description, Access::Read),
                                    importer->wrap(out.description, Access::Write)));
            EXPECT_TRUE(same_pixels(out.view, flipped(in.view)));
            EXPECT_TRUE(only_pixels_written(out.view));
            EXPECT_EQ(bytes_copied(), GetParam() == Route::Copy ? 2 * FrameLayout::of(format).bytes : 0);
        }
    }
    EXPECT_EQ(importer->report(Access::Read)->route, GetParam());
    EXPECT_EQ(importer->report(Access::Write)->route, GetParam());
}

TEST_P(DmaBufRoute, TakesAReadOnlyDescriptorThatIsThenClosed) {
    const auto importer = new_importer();
    const TestDmaBuf in(small);
    in.fill(random_frame(small));
    interop::DmaBuf read_only = in.description;
    const int fd = open(("/proc/self/fd/" + std::to_string(in.fd())).c_str(), O_RDONLY);
    for (auto& plane : read_only.planes) plane.fd = fd;
    EXPECT_TRUE(fails([&] { importer->wrap(read_only, Access::Write); }, {"read-only", "O_RDWR"}));
    const Frame frame = importer->wrap(read_only, Access::Read);
    close(fd);
    Pipeline pipeline = flipper(importer->context(), small);
    EXPECT_TRUE(fails([&] { pipeline.push(random_frame(small), frame); }, {"destination", "read-only"}));
    EXPECT_TRUE(same_pixels(process(pipeline, frame), flipped(in.view)));

    // The cached import must not hold the buffer to what the first descriptor allowed.
    const TestDmaBuf other(small);
    interop::DmaBuf first = other.description;
    const int other_fd = open(("/proc/self/fd/" + std::to_string(other.fd())).c_str(), O_RDONLY);
    for (auto& plane : first.planes) plane.fd = other_fd;
    importer->wrap(first, Access::Read);
    close(other_fd);
    interop::finish(process(pipeline, frame, importer->wrap(other.description, Access::Write)));
    EXPECT_TRUE(same_pixels(other.view, flipped(in.view)));
}

TEST_P(DmaBufRoute, TakesPlanesInSeveralBuffersAndPicturesInOne) {
    const auto importer = new_importer();
    Pipeline pipeline = flipper(importer->context(), small);
    const TestDmaBuf luma(small);
    const TestDmaBuf chroma(small, 5);
    const Frame picture = random_frame(small);
    luma.fill(picture);
    chroma.fill(picture);
    std::fill_n(luma.view.data(1), 64, 0);
    std::fill_n(chroma.view.data(0), 64, 0);
    const interop::DmaBuf apart{small, {luma.description.planes[0], chroma.description.planes[1]}};
    EXPECT_TRUE(same_pixels(process(pipeline, importer->wrap(apart, Access::Read)), flipped(picture)));

    const TestDmaBuf both({"nv12", 64, 96});
    both.fill(random_frame(both.description.format));
    const interop::DmaBuf top{small, both.description.planes};
    interop::DmaBuf bottom = top;
    bottom.planes[0].offset += 48 * top.planes[0].pitch;
    bottom.planes[1].offset += 24 * top.planes[1].pitch;
    interop::finish(
        process(pipeline, importer->wrap(top, Access::Read), importer->wrap(bottom, Access::Write)));
    EXPECT_TRUE(same_pixels(flipped(both.view), both.view));
}

class DmaBufs : public Interop {
protected:
    static Ref<Importer> new_importer(const ImportOptions& options = {}) {
        return make_ref<Importer>(CLContext::create(), options);
    }
};

TEST_F(DmaBufs, AreKnownByTheirFileAndNotTheirDescriptor) {
    const auto importer = new_importer();
    Pipeline pipeline = flipper(importer->context(), small);
    for (unsigned seed = 0; seed < 2; ++seed) {
        const TestDmaBuf in(small);
        in.fill(random_frame(small, seed));
        interop::DmaBuf again = in.description;
        again.planes[1].fd = dup(in.fd());
        for (const auto& description : {in.description, again})
            EXPECT_TRUE(
                same_pixels(process(pipeline, importer->wrap(description, Access::Read)), flipped(in.view)));
        close(again.planes[1].fd);
        if (seed == 1) importer->forget(in.fd());
    }
    EXPECT_EQ(calls("clCreateBufferWithProperties"), 2);
    EXPECT_EQ(importer->counters().cached, 1);
}

TEST_F(DmaBufs, ThatNeverComeBackDoNotPileUp) {
    const auto importer = new_importer();
    const TestDmaBuf regular(small);
    for (int i = 0; i < 200; ++i) {
        importer->wrap(TestDmaBuf(small).description, Access::Read);
        importer->wrap(regular.description, Access::Read);
    }
    EXPECT_EQ(importer->counters().cached, 128);
    EXPECT_EQ(calls("clCreateBufferWithProperties"), 201);
}

TEST_F(DmaBufs, HaveTheirMappedUseBracketedForTheKernel) {
    const auto importer = new_importer({{Route::Mapped}});
    const TestDmaBuf in(small);
    const TestDmaBuf out(small);
    Pipeline pipeline = flipper(importer->context(), small);
    const Frame input = importer->wrap(in.description, Access::Read);
    const Frame result = process(pipeline, input, importer->wrap(out.description, Access::Write));
    EXPECT_THAT(sync_requests, testing::ElementsAre(DMA_BUF_SYNC_READ, DMA_BUF_SYNC_RW));
    interop::finish(result);
    EXPECT_EQ(sync_requests.back(), DMA_BUF_SYNC_RW | DMA_BUF_SYNC_END);
    importer->wrap(in.description, Access::Read);
    EXPECT_EQ(sync_requests.back(), DMA_BUF_SYNC_READ | DMA_BUF_SYNC_END);

    sync_error = EIO;
    EXPECT_TRUE(fails([&] { importer->wrap(in.description, Access::Read); }, {"DMA_BUF_IOCTL_SYNC"},
                      ErrorCode::Unsupported));
    sync_error = 0;
    EXPECT_NO_THROW(importer->wrap(in.description, Access::Read));
}

TEST_F(DmaBufs, AreCopiedForADeviceWithItsOwnMemoryUnlessThatIsForbidden) {
    disguise().added_extensions = {};
    disguise().discrete = true;
    const TestDmaBuf in(small);
    in.fill(random_frame(small));
    const auto importer = new_importer();
    Pipeline pipeline = flipper(importer->context(), small);
    EXPECT_TRUE(
        same_pixels(process(pipeline, importer->wrap(in.description, Access::Read)), flipped(in.view)));
    EXPECT_EQ(to_string(*importer->report(Access::Read)),
              "copy (a copy through the host); not khronos: the device lacks cl_khr_external_memory_dma_buf; "
              "not arm: "
              "the device lacks cl_arm_import_memory_dma_buf; not mapped: the device does not share the "
              "host's memory");
    EXPECT_FALSE(importer->report(Access::Write));
    EXPECT_TRUE(fails([&] { new_importer({.require_zero_copy = true})->wrap(in.description, Access::Read); },
                      {"khronos: the device lacks", "mapped: the device does not", "zero copy is required"},
                      ErrorCode::Unsupported));
}

TEST_F(DmaBufs, WithUnalignedRowsAreNotCalledZeroCopyOnAGpu) {
    disguise().gpu = true;
    const TestDmaBuf aligned(small);
    const TestDmaBuf unaligned(small, 4);
    const auto importer = new_importer();
    importer->wrap(aligned.description, Access::Read);
    EXPECT_EQ(importer->report(Access::Read)->copying, Copying::None);
    importer->wrap(unaligned.description, Access::Read);
    EXPECT_EQ(importer->report(Access::Read)->copying, Copying::OnDevice);
    EXPECT_TRUE(
        fails([&] { new_importer({.require_zero_copy = true})->wrap(unaligned.description, Access::Read); },
              {"not aligned to 16 bytes"}, ErrorCode::Unsupported));
}

TEST_F(DmaBufs, ThatAreWronglyDescribedAreRefusedByName) {
    const auto importer = new_importer();
    const TestDmaBuf in(small);
    const auto wrap = [&](const std::function<void(interop::DmaBuf&)>& spoil) {
        return [&, spoil] {
            interop::DmaBuf description = in.description;
            spoil(description);
            importer->wrap(description, Access::Read);
        };
    };
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    EXPECT_TRUE(fails(wrap([](auto& b) { b.planes[1].fd = -1; }), {"-1", "not open"}));
    EXPECT_TRUE(fails(wrap([&](auto& b) { b.planes[1].fd = ends[0]; }), {"not a dma-buf"}));
    EXPECT_TRUE(fails(wrap([](auto& b) { b.planes.clear(); }), {"2 planes", "0 were given"}));
    EXPECT_TRUE(fails(wrap([](auto& b) { b.planes[0].pitch = 63; }), {"pitch of 63"}));
    EXPECT_TRUE(fails(wrap([](auto& b) { b.planes[1].offset = 8000; }), {"plane 1", "its memory has 8192"}));
    EXPECT_TRUE(fails(wrap([](auto& b) { b.format.width = 0; }), {"0x48"}));
    EXPECT_TRUE(fails(wrap([](auto& b) { b.modifier = 2; }),
                      {"not linear", "0x0000000000000002", "VA display"}, ErrorCode::Unsupported));
    EXPECT_TRUE(fails([] { interop::parse_route("maped"); }, {"did you mean 'mapped'"}));
    EXPECT_TRUE(fails([] { new_importer({.routes = {}}); }, {"at least one route"}));
    for (const int end : ends) close(end);
}

TEST_F(DmaBufs, ThatAreUsedOutOfTurnAreRefusedByName) {
    const auto importer = new_importer();
    const TestDmaBuf in(small);
    const TestDmaBuf out(small);
    Pipeline pipeline = flipper(importer->context(), small);
    const Frame input = importer->wrap(in.description, Access::Read);
    const Frame destination = importer->wrap(out.description, Access::Write);
    EXPECT_TRUE(fails([&] { importer->wrap(in.description, Access::Write); }, {"cannot work in place"}));
    EXPECT_TRUE(fails([&] { importer->wrap(out.description, Access::Read); }, {"first finish"}));
    EXPECT_TRUE(fails([&] { interop::finish(input); }, {"Access::Write"}));
    EXPECT_TRUE(fails([&] { interop::finish(destination); }, {"pull it first"}));
    interop::finish(process(pipeline, input, destination));
    interop::finish(destination);
    interop::finish(Frame::allocate(small));
    EXPECT_NO_THROW(importer->wrap(out.description, Access::Read));
    EXPECT_TRUE(fails([&] { pipeline.push(input, destination); }, {"has been finished"}));
}

}  // namespace
}  // namespace clumen::test
