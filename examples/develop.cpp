// Develops a stream of 1920x1080 rggb10 frames from standard input to NV12 on standard output.
//
//     g++ -std=c++20 develop.cpp $(pkg-config --cflags --libs clumen) -o develop
#include <cstdio>

#include <clumen/clumen.h>

namespace {

void write_frame(const clumen::Frame& frame) {
    std::fwrite(frame.data(), 1, clumen::FrameLayout::of(frame.format()).bytes, stdout);
}

void develop() {
    const clumen::FrameFormat sensor{"rggb10", 1920, 1080};
    const size_t frame_bytes = clumen::FrameLayout::of(sensor).bytes;

    clumen::Pipeline pipeline(clumen::CLContext::create(), "isp black-level.level=64 ! sharpen amount=0.6");
    pipeline.configure(sensor, {"nv12"});
    for (;;) {
        const clumen::Frame frame = pipeline.acquire_input();
        if (std::fread(frame.data(), 1, frame_bytes, stdin) != frame_bytes) break;
        pipeline.push(frame);
        while (const auto result = pipeline.try_pull()) write_frame(*result);
    }
    for (const clumen::Frame& result : pipeline.drain()) write_frame(result);
}

}  // namespace

int main() {
    try {
        develop();
    } catch (const clumen::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
