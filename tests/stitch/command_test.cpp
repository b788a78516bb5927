// `clumen calibrate stitch`.
#include <regex>

#include "config.h"
#include "modules/lens/rig_file.h"
#include "tests/cli/sandbox.h"
#include "tests/stitch/rigs.h"

namespace clumen::test {
namespace {

void shoot(const std::string& file, const Cameras& cameras, const ref::World& world = {}) {
    write_all({file}, {to_frame(ref::photograph(world, cameras), {"i420"})});
}

/// The RMS error before and after, from the report's first seam.
std::pair<double, double> errors_in(const std::string& report) {
    std::smatch found;
    if (!std::regex_search(report, found, std::regex(R"(\d+ of \d+ +([\d.]+) +([\d.]+))")))
        return {0, INFINITY};
    return {std::stod(found[1]), std::stod(found[2])};
}

class CalibrateStitch : public Sandbox {};

TEST_F(CalibrateStitch, WritesADualFisheyesRigAndDrawsItsMatches) {
    shoot("dual.y4m", crooked_pair());
    const Outcome outcome =
        shell("clumen calibrate stitch -i dual.y4m --fov 197 -o rig.json --preview seen.raw");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_LT(worst_angle(lens::load_rig("rig.json"), crooked_pair()), 0.1);
    EXPECT_GT(errors_in(outcome.out).first, 6) << outcome.out;
    EXPECT_LT(errors_in(outcome.out).second, 0.3) << outcome.out;

    const std::string preview = load("seen.raw");
    ASSERT_EQ(preview.size(), 2048U * 1024 * 3);
    // Along the horizon, the matches are on the two seams.
    std::set<int> quarters;
    for (int i = 2048 * 490; i < 2048 * 534; ++i)
        if (preview.compare(3 * i, 3, std::string("\0\xff\0", 3)) == 0)
            quarters.insert((i % 2048 + 256) / 512);
    EXPECT_THAT(quarters, ElementsAre(1, 3));
}

TEST_F(CalibrateStitch, FindsARingFromItsFieldOfViewAlone) {
    const Cameras ring{
        {.fov = 152}, {.fov = 152, .yaw = 122, .pitch = -1}, {.fov = 152, .yaw = 238.5, .roll = 2}};
    for (size_t index = 0; index < ring.size(); ++index) shoot(formatted("{}.y4m", index), {ring[index]});
    const Outcome outcome = shell("clumen calibrate stitch -i 0.y4m -i 1.y4m -i 2.y4m --fov 150 -o rig.json");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_LT(worst_angle(lens::load_rig("rig.json"), ring), 0.15);
    EXPECT_THAT(outcome.out, HasSubstr("camera2 - camera3"));

    const std::string again = "clumen calibrate stitch --rig rig.json -o rig.json -i 0.y4m -i 1.y4m";
    EXPECT_TRUE(refuses(again, 2, {"camera 'camera3' has no input"}));
    shoot("wide.y4m", {{.width = 600}});
    EXPECT_TRUE(refuses(again + " -i wide.y4m", 2, {"camera 'camera3'", "400x400", "600x400"}));
    EXPECT_LT(errors_in(shell(again + " -i 2.y4m").out).first, 0.3);
}

TEST_F(CalibrateStitch, RefusesWhatItCannotUse) {
    shoot("fog.y4m", crooked_pair(), {.contrast = 0});
    const std::string command = "clumen calibrate stitch -i fog.y4m ";
    EXPECT_TRUE(refuses(command + "-o rig.json", 1, {"too little", "--preview"}));
    EXPECT_TRUE(refuses(command + "-o fog.y4m", 2, {"fog.y4m"}));
    EXPECT_TRUE(refuses(command + "-i fog.y4m -o rig.json", 2, {"--fov"}));
    EXPECT_TRUE(refuses(command + "-i fog.y4m --fov 90 -o rig.json", 2, {"overlap"}));
    EXPECT_TRUE(refuses(command + "--fov 200 --rig old.json -o rig.json", 2, {"--rig takes no --fov"}));
}

#ifdef HAVE_FFMPEG
class CalibrateStitchOnData : public DataSandbox {};

TEST_F(CalibrateStitchOnData, FitsBothRealCamerasFromAnyFieldOfView) {
    for (const auto& [file, fov] : {std::pair{"gear360_2560x1280", 191}, {"indoor_3040x1520", 208}}) {
        std::vector<double> found;
        for (const int error : {-3, 4, 14}) {
            const Outcome outcome =
                shell(formatted("clumen calibrate stitch -i data/fisheye/dual_{}.jpg --fov {} -o rig.json",
                                file, fov + error));
            ASSERT_EQ(outcome.status, 0) << outcome.err;
            EXPECT_LT(errors_in(outcome.out).second, 1.5) << outcome.out;
            found.push_back(lens::load_rig("rig.json").cameras[0].lens.fov);
        }
        EXPECT_NEAR(found[0], found[1], 0.3) << file;
        EXPECT_NEAR(found[0], found[2], 0.6) << file;
    }
}
#endif

}  // namespace
}  // namespace clumen::test
