// Lets clumen steer a camera that it cannot open itself, and prints how the exposure settles.
//
//     g++ -std=c++20 own_camera.cpp $(pkg-config --cflags --libs clumen) -o own_camera
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <clumen/clumen.h>

namespace {

/// In place of your camera stack. Like libcamera and Android, it takes settings with each request for a
/// picture, and says with each picture what it had. This one looks at a dim grey wall.
struct VendorCamera {
    static constexpr int width = 64;
    static constexpr int height = 48;

    struct Request {
        int microseconds = 2000;
        int iso = 100;
    };
    struct Picture {
        std::vector<uint16_t> samples;
        Request had;
    };

    std::shared_ptr<Picture> take(const Request& request) {
        queued.push_back(request);
        const Request had = queued.front();
        queued.pop_front();
        const auto code = static_cast<uint16_t>(std::min(64 + had.microseconds * had.iso / 40000, 1023));
        return std::make_shared<Picture>(Picture{std::vector(size_t{width} * height, code), had});
    }

    std::deque<Request> queued{2};
};

class Controls : public clumen::SensorControl {
public:
    /// There is no lens to move, so focus is left unset.
    clumen::SensorLimits limits() const override {
        return {.least = {.exposure = 20e-6, .gain = 1}, .most = {.exposure = 33e-3, .gain = 16}};
    }

    /// Called from the thread that pushes, so it only takes a note.
    void request(const clumen::SensorSettings& settings) override {
        const std::scoped_lock lock(mutex_);
        if (settings.exposure) next_.microseconds = static_cast<int>(std::lround(*settings.exposure * 1e6));
        if (settings.gain) next_.iso = static_cast<int>(std::lround(*settings.gain * 100));
    }

    VendorCamera::Request next() {
        const std::scoped_lock lock(mutex_);
        return next_;
    }

private:
    std::mutex mutex_;
    VendorCamera::Request next_;
};

void capture() {
    clumen::FrameFormat format{"rggb10", VendorCamera::width, VendorCamera::height};
    format.sensor.black_level = {64, 64, 64, 64};
    clumen::Pipeline pipeline(clumen::CLContext::create(), "black-level ! exposure ! demosaic");
    pipeline.configure(format, {"rgb"});

    VendorCamera camera;
    const auto controls = clumen::make_ref<Controls>();
    for (int count = 0; count < 30; ++count) {
        const auto picture = camera.take(controls->next());
        const clumen::HostPlane plane{picture->samples.data(), sizeof(uint16_t) * VendorCamera::width};
        clumen::Frame frame = clumen::Frame::wrap(format, {&plane, 1}, picture);
        // What this very picture had, which is not what was last asked for.
        frame.capture = {{.exposure = picture->had.microseconds / 1e6, .gain = picture->had.iso / 100.0},
                         controls};
        pipeline.push(frame);
        std::printf("%5d us, ISO %4d: code %d\n", picture->had.microseconds, picture->had.iso,
                    picture->samples[0]);
        while (pipeline.try_pull()) continue;  // Show or encode the result here.
    }
}

}  // namespace

int main() {
    try {
        capture();
    } catch (const clumen::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
