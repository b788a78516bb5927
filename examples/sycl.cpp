// Runs a kernel that clumen built from a SYCL queue, and then a pipeline on the same buffer. It needs a SYCL
// 2020 library with an OpenCL backend, but no SYCL compiler. With Intel's DPC++ in $DPCPP:
//
//     clumen=$(pkg-config --cflags --libs clumen)
//     g++ -std=c++20 sycl.cpp -idirafter $DPCPP/include $clumen $DPCPP/lib/libsycl.so -o sycl
//     LD_LIBRARY_PATH=$DPCPP/lib ./sycl
#include <cstdio>

#include <sycl/sycl.hpp>

#include <clumen/clumen.h>

namespace {

constexpr auto opencl = sycl::backend::opencl;
constexpr int width = 200;
constexpr int height = 100;
constexpr size_t bytes = size_t{width} * height;

constexpr const char* source = R"(
kernel void ramp(global uchar* picture, int width) {
    picture[get_global_id(0)] = get_global_id(0) % width;
})";

void draw_ramp(clumen::CLContext& context, const clumen::CLBuffer& pixels) {
    const clumen::CLKernel ramp(context.program(source), "ramp");

    const auto shared = sycl::make_context<opencl>(context.native());
    auto queue = sycl::make_queue<opencl>(context.queue()->native(), shared);
    const auto kernel = sycl::make_kernel<opencl>(ramp.native(), shared);
    auto buffer = sycl::make_buffer<opencl, uint8_t>(pixels.native(), shared);
    queue.submit([&](sycl::handler& commands) {
        commands.set_args(sycl::accessor(buffer, commands, sycl::write_only), width);
        commands.parallel_for(sycl::range(bytes), kernel);
    });
    // The SYCL buffer's destructor waits for the kernel, and leaves the pixels in the OpenCL buffer.
}

int count_wrong_pixels() {
    const auto context = clumen::CLContext::create();
    const clumen::CLBuffer pixels = context->create_buffer(bytes, "the ramp");
    draw_ramp(*context, pixels);

    const clumen::Frame frame({"gray8", width, height}, clumen::make_ref<clumen::Memory>(pixels, bytes));
    clumen::Pipeline pipeline(context, "flip");
    pipeline.configure(frame.format());
    pipeline.push(frame);
    const clumen::Frame flipped = pipeline.pull().value();

    int wrong = 0;
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) wrong += flipped.row(0, y)[x] != width - 1 - x;
    return wrong;
}

}  // namespace

int main() {
    try {
        const int wrong = count_wrong_pixels();
        std::printf("%d of %zu pixels are wrong\n", wrong, bytes);
        return wrong == 0 ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
