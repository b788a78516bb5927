// The manual's fragments of C++, each with the surroundings that it assumes. `main` runs those that need no
// camera, decoder or model.
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include <clumen/clumen.h>
#include <clumen/opencv.h>
#include <clumen/pipeline/analysis.h>
#include <clumen/va.h>

namespace manual {

using Context = clumen::Ref<clumen::CLContext>;

struct Exposed {
    double seconds;
    double gain;
};

struct Model {
    std::function<std::vector<clumen::RegionOfInterest>(const clumen::Frame&)> detect;
};

int shown = 0;

void show(const clumen::Frame& /*frame*/) {
    ++shown;
}

void expect(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(what);
}

void readme(const std::vector<clumen::Frame>& camera) {
#include "readme.inc"
}

void stream(const std::vector<clumen::Frame>& camera) {
#include "stream.inc"
}

void own_context(cl_context my_context, cl_device_id my_device, cl_command_queue my_queue, cl_mem my_buffer,
                 size_t my_bytes, size_t my_offset, size_t my_pitch, cl_event written,
                 const clumen::FrameFormat& format, const clumen::Frame& out) {
#include "own-context.inc"
}

void opencv(const cv::UMat& in) {
#include "opencv.inc"
    expect(out.getMat(cv::ACCESS_READ).at<uint8_t>(8, 8) == 100, "a flat matrix changed");
}

void own_camera(clumen::Pipeline& pipeline, const clumen::FrameFormat& format,
                std::span<const clumen::HostPlane> planes, const std::shared_ptr<Exposed>& picture) {
#include "own-camera.inc"
}

void own_analyzer(const Context& context, Model& model) {
#include "own-analyzer.inc"
}

void surfaces(VADisplay display, VASurfaceID decoded, VASurfaceID to_encode,
              const std::shared_ptr<void>& decoded_owner, const std::shared_ptr<void>& to_encode_owner) {
#include "surfaces.inc"
}

void dma_buf(clumen::Pipeline& pipeline, clumen::interop::Importer* importer, int fd,
             const std::shared_ptr<void>& owner) {
    using namespace clumen::interop;
#include "dma-buf.inc"
}

void launch() {
#include "launch.inc"
}

void includes(const std::string& extra_source) {
#include "includes.inc"
    expect(clumen::CLContext::create()->program(text.text())->kernels().size() == 2, "a kernel is missing");
}

void trace() {
    const auto record = [](auto&&...) {};
    const auto save = [](const std::string& json) { expect(!json.empty(), "the trace is empty"); };
#include "trace.inc"
}

}  // namespace manual

int main() try {
    std::vector<uint16_t> samples(1920 * 1080, 300);
    const clumen::HostPlane plane{samples.data(), 1920 * 2};
    const std::vector camera{clumen::Frame::wrap({"rggb10", 1920, 1080}, {&plane, 1})};
    manual::readme(camera);
    manual::stream(camera);
    manual::expect(manual::shown == 2, "a stream lost its frame");
    manual::opencv(cv::UMat(16, 16, CV_8UC1, cv::Scalar(100)));
    manual::launch();
    manual::includes("kernel void extra(global int* out) { *out = 1; }");
    manual::trace();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "tests/manual/fragments.cpp: %s\n", error.what());
    return 1;
}
