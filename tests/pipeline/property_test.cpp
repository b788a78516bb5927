#include <cstdlib>

#include <rapidcheck.h>

#include <clumen/base/text.h>

#include "tests/support/run.h"

namespace clumen::test {
namespace {

/// From `least` to `most`, evenly, however early in the run.
int pick(int least, int most) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

template <typename T>
T pick(const std::vector<T>& choices) {
    return *rc::gen::elementOf(choices);
}

double hundredths(int least, int most) {
    return pick(least, most) / 100.0;
}

/// Writes a valid chain, which takes knowing the picture's size and whether it is still a mosaic.
class ChainWriter {
public:
    explicit ChainWriter(const FrameFormat& input)
        : width_(input.width), height_(input.height), mosaic_(input.pixels.model() == ColorModel::Mosaic) {}

    std::string next() {
        const int kind = pick(0, 9);
        if (kind < 3) return exact_geometry(kind);
        if (kind == 3) return formatted("white-balance r={} b={}", hundredths(50, 200), hundredths(50, 200));
        if (kind == 4) return formatted("gamma curve={}", pick<std::string>({"srgb", "bt709"}));
        if (!mosaic_) return needing_color(kind);
        if (kind == 5) return formatted("black-level level={}", pick(0, 40));
        mosaic_ = false;
        return formatted("demosaic method={}", pick<std::string>({"bilinear", "malvar"}));
    }

private:
    std::string exact_geometry(int kind) {
        if (kind == 0)
            return formatted("flip direction={}", pick<std::string>({"horizontal", "vertical", "both"}));
        if (kind == 1) {
            std::swap(width_, height_);
            return formatted("rotate angle={}", pick<int>({90, 270}));
        }
        const int x = pick(0, (width_ - 2) / 3);
        const int y = pick(0, (height_ - 2) / 3);
        width_ -= x + pick(0, (width_ - 2) / 3);
        height_ -= y + pick(0, (height_ - 2) / 3);
        return formatted("crop x={} y={} width={} height={}", x, y, width_, height_);
    }

    std::string needing_color(int kind) {
        if (kind == 5) return formatted("blur sigma={}", hundredths(40, 160));
        if (kind == 6) return formatted("sharpen amount={}", hundredths(10, 150));
        if (kind == 7) return formatted("adjust contrast={} hue={}", hundredths(50, 150), pick(-90, 90));
        if (kind == 8) return formatted("color-matrix m=1.2,-0.2,0,{},1,0.1,0,-0.3,1.3", hundredths(-30, 30));
        if (pick(0, 3) == 0) return formatted("rotate angle={}", pick(1, 89));
        width_ = pick(2, 150);
        height_ = pick(2, 60);
        return formatted("scale width={} height={} method={}", width_, height_,
                         pick<std::string>({"bilinear", "bicubic", "area"}));
    }

    int width_;
    int height_;
    bool mosaic_;
};

/// The model first, or most would be Bayer.
PixelFormat pick_pixels(bool for_output) {
    using enum ColorModel;
    const auto model = pick<ColorModel>({Yuv, Yuv, Rgb, Gray, Mosaic, for_output ? Rgb : Mosaic});
    std::vector<std::string> names;
    for (const PixelFormat pixels : PixelFormat::all())
        if (pixels.model() == model && !(for_output && pixels.sample_type() == SampleType::Packed))
            names.emplace_back(pixels.name());
    return {pick(names)};
}

Schedule pick_schedule() {
    return {.windows = static_cast<WindowMode>(pick(0, 3)),
            .lanes = affordable_lanes(1 << pick(0, 4)),
            .tile_width = pick<int>({0, 2, 24, 64}),
            .tile_height = pick<int>({0, 2, 6, 16}),
            .group_size = pick<int>({0, 1, 6, 32})};
}

void fused_agrees_with_unfused() {
    FrameFormat in{pick_pixels(false), pick(2, 150), pick(2, 60)};
    in.color.siting = static_cast<ChromaSiting>(pick(0, 4));
    const FrameFormat out{pick_pixels(true)};
    ChainWriter writer(in);
    std::vector<std::string> handlers(pick(1, 5));
    for (std::string& handler : handlers) handler = writer.next();
    const std::string chain = join(handlers, " ! ");
    const Schedule schedule = pick_schedule();
    const int padding = pick(0, 17);
    const Frame input = random_frame(in, pick(0, 1000), pick(0, 17));
    RC_LOG() << formatted("'{}' from {} with {} chroma to {}, {}\n", chain, to_string(in),
                          to_string(in.color.siting), out.pixels.name(), describe(schedule));

    Pipeline pipeline(context(), chain, {schedule});
    const Frame fused = poisoned_frame(pipeline.configure(in, out), padding);
    pipeline.push(input, fused);
    pipeline.drain();
    for (const auto& result :
         {same_pixels(fused, run(chain, input, out, {.fuse = false}), {1}), only_pixels_written(fused)})
        if (!result) RC_FAIL(result.message());
}

/// Each case compiles several kernels, so there are few, and shrinking is off. For a soak, set for instance
/// RC_PARAMS="seed=7 max_success=500".
TEST(Property, FusedAgreesWithUnfused) {
    setenv("RC_PARAMS", "seed=1 max_success=5 noshrink=1", /*overwrite=*/0);
    EXPECT_TRUE(rc::check(fused_agrees_with_unfused));
}

}  // namespace
}  // namespace clumen::test
