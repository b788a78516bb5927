// A handler built outside clumen's tree, with a hand-written kernel: paints each square of the picture in its
// mean colour.
//
//     g++ -std=c++20 -shared -fPIC pixelate.cpp $(pkg-config --cflags --libs clumen) -o pixelate.so
//     CLUMEN_PLUGIN_PATH=. clumen run -i sim: -p 'isp ! pixelate size=24' -o squares.png
#include <clumen/plugin.h>

namespace {

using namespace clumen;

constexpr const char* source = R"(
kernel void pixelate(global const float* in, int in_pitch, global float* out, int out_pitch, int2 extent, int size) {
    const int2 first = (int2)(get_global_id(0), get_global_id(1)) * size;
    const int2 end = min(first + size, extent);
    float sum = 0;
    for (int y = first.y; y < end.y; ++y)
        for (int x = first.x; x < end.x; ++x) sum += in[y * in_pitch + x];
    const float mean = sum / ((end.x - first.x) * (end.y - first.y));
    for (int y = first.y; y < end.y; ++y)
        for (int x = first.x; x < end.x; ++x) out[y * out_pitch + x] = mean;
})";

int floats_per_row(const DevicePlane& plane) {
    return static_cast<int>(plane.pitch / sizeof(float));
}

/// One work-item for each square.
class PixelateKernel : public CLImageKernel {
public:
    explicit PixelateKernel(CLContext& context) : CLImageKernel(context.program(source), "pixelate") {}

    void prepare(const KernelCall& call) override {
        const DevicePlane& in = call.inputs[0];
        const DevicePlane& out = call.outputs[0];
        const int size = static_cast<int>(call.coefficients[0]);
        const auto squares = [size](int pixels) -> size_t { return (pixels + size - 1) / size; };
        set_arguments(in.buffer, floats_per_row(in), out.buffer, floats_per_row(out),
                      cl_int2{{in.width, in.height}}, size);
        set_shape({{squares(in.width), squares(in.height), 1}});
    }
};

class Pixelate : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        // Read for each frame, and not from `settings`, which is what makes the parameter live.
        const Coefficients size{
            1, [](const FrameState& frame) { return std::vector{frame.settings.number("size")}; }};
        for (Plane& plane : picture.planes) {
            const Pass pass{.label = "pixelate",
                            .inputs = {plane},
                            .outputs = {plane.grid},
                            .coefficients = size,
                            .create = [](CLContext& context) { return make_ref<PixelateKernel>(context); }};
            plane = graph.add(pass).planes[0];
        }
        return picture;
    }
};

}  // namespace

CLUMEN_PLUGIN(registry) {
    registry.add({
        .name = "pixelate",
        .summary = "Paints each square of the picture in its mean colour",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Gray}},
        .parameters = {{.name = "size",
                        .type = Parameter::Type::Integer,
                        .help = "The side of a square, in pixels",
                        .initial = 16.0,
                        .minimum = 1,
                        .maximum = 256,
                        .live = true}},
        .create = create_handler<Pixelate>,
    });
}
