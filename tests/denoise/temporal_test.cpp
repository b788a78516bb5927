#include <clumen/base/text.h>

#include "tests/denoise/scenes.h"

namespace clumen::test {
namespace {

constexpr double sigma = 10;
const FrameFormat video{"nv12", 161, 119};

/// Frame `n` is of `scene_at(n)`.
std::vector<Frame> film(const FrameFormat& frame, int count, const std::function<Scene(int)>& scene_at) {
    std::vector<Frame> frames;
    frames.reserve(count);
    for (int n = 0; n < count; ++n) frames.push_back(shot(frame, scene_at(n), sigma, n + 1));
    return frames;
}

Scene still(int /*frame*/) {
    return landscape;
}

class TemporalDenoise : public testing::TestWithParam<const char*> {
protected:
    static std::string handler() {
        return formatted("temporal-denoise sigma={} quality={}", sigma, GetParam());
    }
    static Frame alone(const Frame& frame) { return run(handler(), frame); }
};

INSTANTIATE_TEST_SUITE_P(Quality, TemporalDenoise, testing::Values("fast", "best"),
                         [](const auto& about) { return about.param; });

TEST_P(TemporalDenoise, BeatsThePlainMeanOfAStillScene) {
    constexpr int count = 12;
    for (const char* pixels : {"nv12", "rgb48", "gray8"}) {
        const FrameFormat frame{pixels, video.width, video.height};
        const Frame last = run_clip(handler(), film(frame, count, still)).back();
        for (int channel = 0; channel < std::ssize(frame.pixels.components()); ++channel)
            EXPECT_LT(error_from(landscape, last, channel), sigma / std::sqrt(count)) << pixels << channel;
    }
}

TEST_P(TemporalDenoise, LeavesNoTrailBehindAFaintOrOnlyColouredThing) {
    constexpr int speed = 9;
    constexpr int count = 12;
    constexpr int left = speed * (count - 1);
    for (const auto& [changed, contrast] : {std::pair{0, 45.0}, {0, 15.0}, {2, 25.0}}) {
        const auto scene_at = [changed = changed, contrast = contrast](int n) -> Scene {
            return [=](int channel, double x, double y) {
                const bool inside = x >= speed * n && x < speed * n + 40 && y >= 20 && y < 100;
                return landscape(channel, x, y) + (inside && channel == changed ? contrast : 0);
            };
        };
        const ref::Plane out =
            ref::read_codes(run_clip(handler(), film(video, count, scene_at)).back())[changed];
        const auto truth = sampled(scene_at(count - 1), video);
        const int shift = changed > 0;
        // Strips that it left one and two frames ago, and the one that it has just reached.
        for (const int start : {left - speed, left - 2 * speed, left + 40 - speed}) {
            double sum = 0;
            int samples = 0;
            for (int y = 24 >> shift; y < 96 >> shift; ++y)
                for (int x = (start + 2) >> shift; x < (start + speed - 2) >> shift; ++x, ++samples)
                    sum += out(x, y) - truth(changed, x, y);
            EXPECT_LT(std::abs(sum / samples), 2.5) << contrast << " at " << start;
        }
    }
}

TEST_P(TemporalDenoise, StartsAgainAtACut) {
    // A third of the picture stays as it was, where only the cut can have dropped the history.
    const Scene other = [](int channel, double x, double y) {
        return y < 40 ? landscape(channel, x, y)
                      : 128 + 60 * std::tanh(5 * std::sin(x / 4 + channel) * std::sin(y / 5));
    };
    const auto clip = film(video, 8, [&](int n) { return n < 6 ? Scene(landscape) : other; });
    const auto out = run_clip(handler(), clip);
    EXPECT_FALSE(same_pixels(out[5], alone(clip[5]), {2}));
    EXPECT_TRUE(same_pixels(out[6], alone(clip[6])));
    EXPECT_LT(error_from(other, out[7]), error_from(other, out[6]));
}

TEST_P(TemporalDenoise, StartsAgainAtASeekAndAtANewSize) {
    const auto clip = film(video, 4, still);
    Pipeline pipeline(context(), handler());
    pipeline.configure(video);
    for (const Frame& frame : clip) pipeline.push(frame);
    pipeline.flush();
    for (const Frame& frame : clip) pipeline.push(frame);

    const Frame smaller = shot({"nv12", 150, 100}, landscape, sigma);
    pipeline.configure(smaller.format());
    const auto out = run_all(pipeline, {smaller});
    ASSERT_EQ(out.size(), 5U);
    EXPECT_TRUE(same_pixels(out[0], alone(clip[0])));
    EXPECT_TRUE(same_pixels(out[4], alone(smaller)));
}

TEST_P(TemporalDenoise, StrengthIsLiveAndKeepsTheHistory) {
    const auto clip = film(video, 8, still);
    Pipeline pipeline(context(), handler());
    pipeline.configure(video);
    for (int n = 0; n < 8; ++n) {
        if (n >= 6) pipeline.set("temporal-denoise", "strength", n == 6 ? 1.1 : 0.0);
        pipeline.push(clip[n]);
    }
    const auto out = pipeline.drain();
    EXPECT_LT(error_from(landscape, out.at(6)), 0.7 * error_from(landscape, out[0]));
    EXPECT_TRUE(same_pixels(out.at(7), clip[7]));
}

TEST_P(TemporalDenoise, KeepsAPlainPictureOfAnySize) {
    for (const auto& [width, height] : awkward_sizes()) {
        const Frame in = flat_frame({"nv12", width, height}, {90, 60, 200});
        EXPECT_TRUE(same_pixels(run_clip(handler(), {in, in, in}).back(), in)) << width << "x" << height;
    }
}

TEST(TemporalDenoiseBest, FollowsAPanAndSoBeatsASpatialFilter) {
    for (const auto& [across, down] : {std::pair{3.0, 0.0}, {1.3, -0.6}, {-11.5, 6.25}}) {
        const auto scene_at = [across = across, down = down](int n) -> Scene {
            return [=](int channel, double x, double y) {
                return landscape(channel, x + across * n, y + down * n);
            };
        };
        const auto clip = film({"nv12", 256, 192}, 10, scene_at);
        const Frame temporal = run_clip("temporal-denoise sigma=10", clip).back();
        const Frame spatial = run("denoise sigma=10", clip.back());
        for (const int channel : {0, 1})
            EXPECT_GT(decibels_better(error_from(scene_at(9), temporal, channel),
                                      error_from(scene_at(9), spatial, channel)),
                      2)
                << across << " in channel " << channel;
    }
}

TEST(TemporalDenoiseFast, IsTheSameUnfusedInOneLane) {
    const auto clip = film({"gray8", 61, 37}, 5, still);
    const char* fast = "temporal-denoise sigma=10 quality=fast";
    EXPECT_TRUE(same_pixels(run_clip(fast, clip, {.fuse = false, .lanes = 1}).back(),
                            run_clip(fast, clip).back(), {1}));
}

TEST(TemporalDenoiseFast, ForgetsASampleThatIsNotANumber) {
    const auto frame_with = [](double odd) {
        return paint({"rgbaf32", 40, 30}, [=](int, int x, int y) { return x == 20 && y == 15 ? odd : 0.5; });
    };
    const auto out = run_clip("temporal-denoise sigma=10 quality=fast",
                              {frame_with(0.5), frame_with(NAN), frame_with(0.5)});
    EXPECT_TRUE(same_pixels(out.back(), frame_with(0.5), {0.01}));
}

}  // namespace
}  // namespace clumen::test
