// The control loops' arithmetic, with no device.
#include <gmock/gmock.h>

#include "modules/control/auto_focus.h"
#include "modules/control/exposure_split.h"
#include "modules/control/white_locus.h"
#include "modules/control/zone_shading.h"

namespace clumen::test {
namespace {

TEST(Histogram, HasEightBinsToAStopAndOneForSaturation) {
    EXPECT_EQ(Histogram::edge(0), 0);
    EXPECT_EQ(Histogram::edge(111), 0.25);
    EXPECT_EQ(Histogram::edge(119), 0.5);
    EXPECT_EQ(Histogram::edge(123), 0.75);
    EXPECT_EQ(Histogram::edge(127), Histogram::saturation);
}

TEST(Histogram, InterpolatesWithinBins) {
    std::array<int64_t, Histogram::bins> counts{};
    counts[111] = 70;
    counts[119] = 20;
    counts[127] = 10;
    const Histogram histogram(counts);
    EXPECT_DOUBLE_EQ(histogram.saturated_share(), 0.1);
    EXPECT_DOUBLE_EQ(histogram.share_above(0.53125), 0.2);
    EXPECT_DOUBLE_EQ(histogram.share_above(0), 1);
    EXPECT_DOUBLE_EQ(histogram.level_below(0.2), 0.53125);
    EXPECT_DOUBLE_EQ(histogram.level_below(0.65), 0.265625);
    EXPECT_NEAR(histogram.mean_between(0.2, 0.4), (0.5156 + 0.2790) / 2, 1e-3);
    EXPECT_EQ(Histogram().level_below(0.5), 0);
}

const SensorLimits sensor{{1e-5, 1}, {0.033, 16}};

auto is_split(double time, double gain) {
    return testing::FieldsAre(testing::Optional(testing::DoubleNear(time, 1e-9)),
                              testing::Optional(testing::DoubleNear(gain, 1e-9)), std::nullopt);
}

TEST(ExposureSplit, UsesTimeBeforeGainWithinTheLimits) {
    EXPECT_THAT(split_exposure(1e-7, {}, sensor, {}), is_split(1e-5, 1));
    EXPECT_THAT(split_exposure(0.02, {}, sensor, {}), is_split(0.02, 1));
    EXPECT_THAT(split_exposure(0.099, {}, sensor, {}), is_split(0.033, 3));
    EXPECT_THAT(split_exposure(9, {}, sensor, {}), is_split(0.033, 16));
    EXPECT_THAT(split_exposure(9, {.max_time = 0.01, .max_gain = 4}, sensor, {}), is_split(0.01, 4));
}

TEST(ExposureSplit, TheFreeControlDoesTheWork) {
    EXPECT_THAT(split_exposure(0.02, {.time = 0.004}, sensor, {}), is_split(0.004, 5));
    EXPECT_THAT(split_exposure(0.02, {.gain = 4}, sensor, {}), is_split(0.005, 4));
    EXPECT_EQ(split_exposure(0.02, {}, {{1e-5}, {0.033}}, {0.01, 2}), SensorSettings{0.01});
    EXPECT_EQ(split_exposure(0.02, {}, {}, {0.01, 2}), SensorSettings{});
}

TEST(ExposureSplit, TakesWholePeriodsOfTheFlicker) {
    EXPECT_THAT(split_exposure(0.025, {.mains = 50}, sensor, {}), is_split(0.02, 1.25));
    EXPECT_THAT(split_exposure(0.1, {.mains = 60}, sensor, {}), is_split(0.025, 4));
    EXPECT_THAT(split_exposure(0.004, {.mains = 50}, sensor, {}), is_split(0.004, 1));
    EXPECT_THAT(split_exposure(0.03, {.time = 0.015, .mains = 50}, sensor, {}), is_split(0.015, 2));
}

TEST(WhiteLocus, FindsTheTemperatureOfTheNearestPoint) {
    const WhiteLocus locus({{{3000, {0.8, 0.4}}, {6000, {0.4, 0.8}}}});
    const Chroma middle{std::log(0.32) / 2, std::log(0.32) / 2};
    EXPECT_NEAR(locus.temperature_of(middle + Chroma{0.2, 0.2}), 4500, 1e-6);
    EXPECT_NEAR((locus.nearest(middle + Chroma{0.2, 0.2}) - middle).squared_length(), 0, 1e-12);
    EXPECT_EQ(locus.temperature_of({1, -2}), 3000);
    EXPECT_NEAR(locus.at(9000).gains()[0], 2.5, 1e-12);
}

TEST(ZoneShading, AppliesTheTuningsGainsAtEachZonesPlaceAndTemperature) {
    const FrameStatistics seen{
        .zones = {{0.5, 0.5, 0.5, {0.25, 0.25, 0.25}}, {0.75, 0.75, 0.5, {0.25, 0.25, 0.25}}}};
    auto tuning = std::make_shared<Tuning>();
    tuning->shading_radial = {{{{1, 0}, {0, 0}, {0, 4}}}};
    EXPECT_THAT(ZoneShading(tuning, {1.5}).corrected(seen, 5000).zones[1].colour,
                testing::ElementsAre(0.3125, 0.25, 0.3125));

    tuning->shading_radial.reset();
    const std::vector<double> flat{1, 1, 1, 1};
    tuning->shading_grid = {2, 2, {{{3000, {{flat, flat, flat}}}, {5000, {{{1, 1, 1, 3}, flat, flat}}}}}};
    ZoneShading grid(tuning, {1.5});
    EXPECT_EQ(grid.corrected(seen, 5000).zones[0].colour[0], 0.375);
    EXPECT_EQ(grid.corrected(seen, 4000).zones[1].colour[0], 0.5);
}

/// Where a lens whose readings come `delay` frames late ends up.
double focus_on(const std::function<double(double)>& sharpness, int delay, FocusState expected) {
    AutoFocus focus(0, 1);
    std::vector<double> positions(delay, 0.3);
    for (int frame = 0; frame < 90; ++frame) {
        const double seen = positions[frame];
        positions.push_back(focus.update({seen, sharpness(seen), 0.2}, true).value_or(positions.back()));
    }
    EXPECT_EQ(focus.state(), expected);
    return positions.back();
}

TEST(AutoFocus, FindsAPeakAnywhereAtAnyDelay) {
    for (const int delay : {1, 5, 8}) {
        for (const double width : {0.02, 0.3}) {
            for (int hundredths = 0; hundredths <= 100; ++hundredths) {
                const double peak = hundredths / 100.0;
                const auto curve = [=](double position) { return 1 / std::hypot(width, position - peak); };
                EXPECT_NEAR(focus_on(curve, delay, FocusState::Focused), peak, 0.01) << delay << ' ' << width;
            }
        }
    }
}

TEST(AutoFocus, GoesBackWhereItWasIfNothingIsSharp) {
    EXPECT_EQ(
        focus_on([](double position) { return 1 + 0.02 * std::sin(40 * position); }, 5, FocusState::Failed),
        0.3);
    EXPECT_EQ(focus_on([](double) { return 0; }, 5, FocusState::Failed), 0.3);
}

}  // namespace
}  // namespace clumen::test
