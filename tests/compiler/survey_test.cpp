// Sums by zone, and histograms.
#include "tests/compiler/custom.h"

namespace clumen::test {
namespace {

constexpr int bins = 16;

Zones zones_for(Size size) {
    return Zones::covering(size.width, size.height, 3, 2);
}

/// Surveys the codes, their steps to the right in the first frame only, and their top four bits.
Picture survey(Graph& graph, Picture picture) {
    const Plane in = picture.planes[0];
    const auto of = [&](const char* name, const std::string& code, Operand operand) {
        return graph.add(stage_of(name, code, {std::move(operand)}));
    };
    // Whole units, so that no rounding blurs the comparison.
    const Survey wanted{
        zones_for({picture.width, picture.height}),
        of("units",
           "INLINE floatv units(floatv in, Here at, Coefficients k) { return in * (255.0f / 65536); }",
           Operand::point({in})),
        of("rise",
           "INLINE floatv rise(Window in, Here at, Coefficients k) {"
           "    return (TAP(in, 1, 0) - TAP(in, 0, 0)) * (255.0f / 65536); }",
           Operand::window({in}, 1, 0)),
        [](const FrameState& frame) { return frame.index == 0; },
        of("bin", "INLINE floatv bin(floatv in, Here at, Coefficients k) { return (in * 255 + 0.5f) / 16; }",
           Operand::point({in}))[0],
        bins};
    graph.add(HostStep{.statistics = graph.add(wanted),
                       .frame_offset = 0,
                       .run = [](const FrameState& frame, std::span<const int64_t> found) {
                           frame.metadata["found"] = {found.begin(), found.end()};
                       }});
    return picture;
}

std::vector<double> expected(const Frame& frame, bool with_steps) {
    const Zones zones = zones_for({frame.format().width, frame.format().height});
    std::vector<double> all(2 * zones.columns() * zones.rows() + bins);
    for (int y = 0; y < zones.height; ++y) {
        for (int x = 0; x < zones.width && y / 2 % zones.row_step == zones.row_step / 2; ++x) {
            const int zone = y / zones.zone_height * zones.columns() + x / zones.zone_width;
            all[2 * zone] += gray_at(frame, x, y);
            if (with_steps) all[2 * zone + 1] += gray_at(frame, x + 1, y) - gray_at(frame, x, y);
            ++all[all.size() - bins + static_cast<int>(gray_at(frame, x, y)) / 16];
        }
    }
    return all;
}

TEST(Survey, GivesTheSameIntegersOnEverySchedule) {
    for (const Schedule& schedule :
         {Schedule{}, Schedule{.lanes = 16}, Schedule{.lanes = 2, .group_size = 80},
          Schedule{.fuse = false, .lanes = 1}}) {
        Pipeline pipeline(context(), "custom", {.schedule = schedule}, with_custom(survey));
        for (const Size size : {Size{2, 2}, Size{37, 9}, Size{131, 75}, Size{2051, 30}}) {
            const Frame frame = random_frame({"gray8", size.width, size.height});
            pipeline.configure(frame.format());
            const auto results = run_all(pipeline, {frame, frame});
            EXPECT_EQ(results.at(0).metadata.at("found"), expected(frame, true)) << describe(schedule);
            EXPECT_EQ(results.at(1).metadata.at("found"), expected(frame, false)) << describe(schedule);
        }
    }
}

TEST(Survey, RefusesZonesWhoseSumsCouldOverflow) {
    const Registry registry = with_custom([](Graph& graph, Picture picture) {
        graph.add(Survey{Zones::covering(picture.width, picture.height, 1, picture.height), picture.planes});
        return picture;
    });
    EXPECT_TRUE(fails(
        [&] {
            Pipeline(context(), "custom", {}, registry).explain({{"gray8", 4096, 2048}});
        },
        {"32768"}, ErrorCode::Internal));
}

}  // namespace
}  // namespace clumen::test
