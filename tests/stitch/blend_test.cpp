// `blend`, against Burt and Adelson's method done plainly: a pyramid for each picture, and one for the mask.
#include "tests/support/run.h"

namespace clumen::test {
namespace {

using ref::Plane;

/// By a box for the first halving, and then by [1 3 3 1] / 8.
Plane halved(const Plane& plane, bool first) {
    const std::array taps = first ? std::array{0.0, 0.5, 0.5, 0.0} : std::array{0.125, 0.375, 0.375, 0.125};
    return ref::generate((plane.width + 1) / 2, (plane.height + 1) / 2, [&](int x, int y) {
        double sum = 0;
        for (int i = 0; i < 16; ++i) {
            const int column = 2 * x + i % 4 - 1;
            sum += taps[i % 4] * taps[i / 4] *
                   plane(first ? std::min(column, plane.width - 1) : column,
                         std::clamp(2 * y + i / 4 - 1, 0, plane.height - 1));
        }
        return sum;
    });
}

double doubled(const Plane& plane, int x, int y) {
    const auto at = [&](int dx, int dy) {
        return plane(std::clamp(x / 2 + dx * (x % 2 * 2 - 1), 0, plane.width - 1),
                     std::clamp(y / 2 + dy * (y % 2 * 2 - 1), 0, plane.height - 1));
    };
    return (9 * at(0, 0) + 3 * at(1, 0) + 3 * at(0, 1) + at(1, 1)) / 16;
}

Plane blended(const Plane& a, const Plane& b, const Plane& mask, int bands, bool first = true) {
    if (bands == 1)
        return ref::generate(a.width, a.height,
                             [&](int x, int y) { return std::lerp(a(x, y), b(x, y), mask(x, y)); });
    const Plane small_a = halved(a, first);
    const Plane small_b = halved(b, first);
    const Plane coarse = blended(small_a, small_b, halved(mask, first), bands - 1, false);
    return ref::generate(a.width, a.height, [&](int x, int y) {
        return doubled(coarse, x, y) +
               std::lerp(a(x, y) - doubled(small_a, x, y), b(x, y) - doubled(small_b, x, y), mask(x, y));
    });
}

Frame blend(const std::string& options, const std::vector<Frame>& frames, const Schedule& schedule = {}) {
    Pipeline pipeline(context(), "blend " + options, {.schedule = schedule});
    pipeline.configure({frames[0].format(), frames[1].format(), frames[2].format()});
    pipeline.push(frames);
    return pipeline.drain().at(0);
}

Frame right_half(int width, int height) {
    return paint({"gray8", width, height}, [&](int, int x, int) { return 2 * x < width ? 0 : 255; });
}

TEST(Blend, IsBurtAndAdelsonsSpline) {
    for (const auto& [width, height] : {Size{2, 2}, Size{67, 35}, Size{160, 48}}) {
        const std::vector frames{
            random_frame({"gray16", width, height}, 1, 3), random_frame({"gray8", width, height}, 2),
            paint({"gray8", width, height}, [&](int, int x, int y) { return x + y > width / 2 ? 255 : 0; })};
        ref::Image expected = ref::decode(frames[0]);
        expected.planes[0] = blended(expected.planes[0], ref::decode(frames[1]).planes[0],
                                     ref::decode(frames[2]).planes[0], 4);
        for (const bool fuse : {true, false})
            EXPECT_TRUE(matches(blend("bands=4", frames, {.fuse = fuse}), expected, {"gray16"}, {0.02}))
                << width << " wide, " << (fuse ? "fused" : "unfused");
    }
}

TEST(Blend, FadesLumaAndChromaTogetherAndKeepsDetailFarFromTheSeam) {
    const auto striped = [](std::array<int, 3> codes) {
        return paint({"nv12", 256, 18},
                     [=](int channel, int x, int) { return codes.at(channel) + (x % 2) * 20; });
    };
    const ref::Codes out = ref::read_codes(
        blend("bands=5", {striped({60, 60, 180}), striped({160, 160, 80}), right_half(256, 18)}));
    for (int x = 0; x < 32; ++x) {
        EXPECT_EQ(out[0](x, 9), 60 + x % 2 * 20);
        EXPECT_EQ(out[2](127 - x, 4), 80 + (127 - x) % 2 * 20);
    }
    const auto level = [&](int channel, int x) { return (out[channel](x, 4) + out[channel](x + 1, 4)) / 2; };
    for (int x = 0; x < 126; x += 2) {
        EXPECT_NEAR(level(1, x), (level(0, 2 * x) + level(0, 2 * x + 2)) / 2, 2) << x;
        EXPECT_LT(std::abs(level(0, 2 * x + 2) - level(0, 2 * x)), 9) << x;
    }
}

TEST(Blend, ComparesPicturesOnlyWhereBothAreOpaque) {
    // What lies under transparency must leave no trace, whatever the mask says.
    const auto part = [](int from, int to) {
        return paint({"rgba", 200, 8}, [=](int channel, int x, int) {
            const bool there = x >= from && x < to;
            return channel == 3 ? 255 * there : there ? 100 : 250;
        });
    };
    const ref::Codes out = ref::read_codes(blend("", {part(0, 90), part(70, 180), right_half(200, 8)}));
    for (int x = 0; x < 200; ++x) {
        EXPECT_EQ(out[3](x, 4), x < 180 ? 255 : 0) << x;
        EXPECT_TRUE(x >= 180 || out[0](x, 4) == 100) << x;
    }
}

TEST(Blend, NamesTheInputThatIsMissingOrOfAnotherSize) {
    const FrameFormat picture{"nv12", 64, 48};
    Pipeline pipeline(context(), "blend");
    EXPECT_TRUE(fails([&] { pipeline.configure(picture); }, {"no second picture"}));
    EXPECT_TRUE(fails([&] { pipeline.configure(std::vector(2, picture)); }, {"no mask"}));
    EXPECT_TRUE(fails(
        [&] {
            pipeline.configure({picture, picture, {"gray8", 32, 48}});
        },
        {"mask is 32x48", "64x48"}));
}

}  // namespace
}  // namespace clumen::test
