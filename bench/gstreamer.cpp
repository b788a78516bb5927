// Times clumenfilter beside the library and beside videoconvertscale, and watches its memory. All at 1080p.
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include <gst/check/gstharness.h>

#include <clumen/base/text.h>
#include <clumen/clumen.h>

#include "bench/clumen_contenders.h"
#include "bench/resident.h"
#include "plugins/gstreamer/caps.h"

namespace clumen::bench {
namespace {

using gst::Owned;

/// Inputs take turns, so that none stays in the cache.
constexpr int input_count = 4;

struct Job {
    std::string chain;
    FrameFormat input;
    PixelFormat output;
    /// Another element that does the same, if there is one.
    std::string peer;
};

/// Gentle ramps, on which two ways of interpolating chroma agree.
void paint(uint8_t* data, const FrameFormat& shape) {
    const FrameLayout layout = FrameLayout::of(shape);
    const size_t pitch = layout.planes[0].pitch;
    const bool deep = shape.pixels.sample_type() == SampleType::U16;
    for (size_t i = 0; i < layout.bytes; ++i)
        data[i] = deep && i % 2 ? 1 : 80 + i % pitch / 64 + i / pitch / 32;
}

std::unique_ptr<Contender> library(const Job& job) {
    const Frame input = Frame::allocate(job.input);
    paint(input.data(), job.input);
    return clumen_host_to_host(CLContext::create(), {job.chain, {input}, {job.output}});
}

/// Its inputs come from the allocator that it proposes, and its outputs go straight back to their pool.
class Element : public Contender {
public:
    Element(const std::string& description, const Job& job)
        : harness_(gst_harness_new_parse(description.c_str())),
          output_{job.output, job.input.width, job.input.height} {
        Owned<GstCaps> caps = gst::to_caps(job.input);
        gst_caps_set_simple(caps.get(), "framerate", GST_TYPE_FRACTION, 30, 1, nullptr);
        gst_harness_set_sink_caps_str(
            harness_, formatted("video/x-raw,format={}", gst::find_spelling(job.output)->name).c_str());
        gst_harness_set_src_caps(harness_, caps.release());
        gst_harness_set_drop_buffers(harness_, TRUE);
        for (int i = 0; i < input_count; ++i) {
            std::vector<uint8_t> pixels(FrameLayout::of(job.input).bytes);
            paint(pixels.data(), job.input);
            inputs_.emplace_back(gst_harness_create_buffer(harness_, pixels.size()));
            gst_buffer_fill(inputs_.back().get(), 0, pixels.data(), pixels.size());
        }
    }
    ~Element() override {
        inputs_.clear();
        gst_harness_teardown(harness_);
    }

    double run(int frames) override {
        return time_ms([&] {
            for (int n = 0; n < frames; ++n)
                if (gst_harness_push(harness_, gst_buffer_ref(inputs_[n % input_count].get())) != GST_FLOW_OK)
                    fail(ErrorCode::Internal, "the element refused a frame; GST_DEBUG=2 says why");
            gst_pad_peer_query(harness_->srcpad, Owned<GstQuery>(gst_query_new_drain()).get());
        });
    }

    Frame result() override {
        gst_harness_set_drop_buffers(harness_, FALSE);
        run(1);
        gst_harness_set_drop_buffers(harness_, TRUE);
        Frame frame = Frame::allocate(output_);
        gst_buffer_extract(Owned<GstBuffer>(gst_harness_pull(harness_)).get(), 0, frame.data(),
                           FrameLayout::of(output_).bytes);
        return frame;
    }

private:
    GstHarness* harness_;
    FrameFormat output_;
    std::vector<Owned<GstBuffer>> inputs_;
};

int worst_difference(const Frame& a, const Frame& b) {
    int worst = 0;
    const size_t bytes = FrameLayout::of(a.format()).bytes;
    for (const uint8_t *p = a.data(), *q = b.data(), *end = p + bytes; p < end;)
        worst = std::max(worst, std::abs(*p++ - *q++));
    return worst;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

std::string filter_for(const Job& job) {
    return formatted("clumenfilter pipeline=\"{}\"", job.chain);
}

void race(const Job& job, int rounds) {
    constexpr int frames = 50;
    // In codes. videoconvertscale works in 8 bits, and is up to 5 off.
    constexpr int worst_peer_error = 6;
    std::vector<std::pair<std::string, std::unique_ptr<Contender>>> field;
    field.emplace_back("library", library(job));
    field.emplace_back("clumenfilter", std::make_unique<Element>(filter_for(job), job));
    if (!job.peer.empty()) field.emplace_back(job.peer, std::make_unique<Element>(job.peer, job));
    field[0].second->run(1);
    const Frame truth = field[0].second->result();
    for (const auto& [name, contender] : field) {
        if (const int error = worst_difference(contender->result(), truth);
            error > (name == job.peer ? worst_peer_error : 0))
            fail(ErrorCode::BadData, "{} is {} codes from the library's picture", name, error);
        contender->run(frames);
    }

    std::vector<std::vector<double>> times(field.size());
    for (int round = 0; round < rounds; ++round)
        for (size_t i = 0; i < field.size(); ++i) times[i].push_back(field[i].second->run(frames) / frames);
    std::puts(formatted("{} to {}, \"{}\"", job.input.pixels.name(), job.output.name(), job.chain).c_str());
    for (size_t i = 0; i < field.size(); ++i) {
        std::vector<double> ratios(rounds);
        std::ranges::transform(times[1], times[i], ratios.begin(), std::divides());
        std::printf("  %-30s %7.3f ms", field[i].first.c_str(), median(times[i]));
        std::printf(i == 1 ? "\n" : "   clumenfilter takes %.3f of that\n", median(ratios));
    }
}

void watch_memory(const Job& job, int frames) {
    constexpr int parts = 10;
    Element element(filter_for(job), job);
    element.run(100);
    std::printf("resident kB over %d frames of \"%s\":", frames, job.chain.c_str());
    for (int part = 0; part <= parts; ++part) {
        if (part > 0) element.run(frames / parts);
        std::printf(" %ld", resident_bytes() / 1024);
    }
    std::puts("");
}

}  // namespace
}  // namespace clumen::bench

int main(int argc, char** argv) {
    using namespace clumen;
    gst_init(&argc, &argv);
    const auto count = [&](int index, double otherwise) {
        return static_cast<int>(index < argc ? parse_number(argv[index]).value_or(-1) : otherwise);
    };
    const int rounds = count(1, 15);
    const int frames = count(2, 20'000);
    if (argc > 3 || rounds < 0 || frames < 0) {
        std::fputs("usage: clumen-bench-gstreamer [ROUNDS [FRAMES_TO_WATCH_MEMORY]]\n", stderr);
        return 2;
    }
    try {
        const std::string plugin = std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                                   "../plugins/gstreamer/.libs/libgstclumen.so";
        if (!gst::Owned<GstPlugin>(gst_plugin_load_file(plugin.c_str(), nullptr)))
            fail(ErrorCode::Io, "cannot load {}", plugin);
        const FrameFormat video = FrameFormat{"nv12", 1920, 1080}.with_defaults();
        const std::vector<bench::Job> jobs{
            {"", video, "rgba", "videoconvertscale n-threads=2"},
            {"sharpen", video, "nv12"},
            {"isp quality=fast black-level.level=64", {"rggb10", 1920, 1080}, "nv12"}};
        for (const bench::Job& job : jobs)
            if (rounds > 0) bench::race(job, rounds);
        if (frames > 0) bench::watch_memory(jobs.back(), frames);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
