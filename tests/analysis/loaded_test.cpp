// Analysers that load through clumen_analyzer.h.
#include <cmath>

#include <clumen/base/text.h>
#include <clumen/pipeline/analysis.h>
#include <clumen/pipeline/pipeline.h>

#include "config.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

std::string analyze_with(const char* file) {
    return "analyze analyzer=" + (build_folder() / file).string();
}

std::vector<RegionOfInterest> found_by(const std::string& description, const Frame& input) {
    Pipeline pipeline(context(), description);
    pipeline.configure(input.format());
    pipeline.push(input);
    return regions_of(pipeline.drain().at(0).metadata);
}

using LoadedAnalyzer = Sandbox;

TEST_F(LoadedAnalyzer, ItsRegionsReachTheFrame) {
    const Frame input =
        paint({"gray8", 32, 16}, [](int, int x, int y) { return x >= 20 && y < 5 ? 255 : 0; });
    EXPECT_THAT(found_by(analyze_with("tests/analysis/.libs/probe.so"), input),
                ElementsAre(RegionOfInterest{"spot", 20, 0, 12, 5, 0.75}));
}

TEST_F(LoadedAnalyzer, EachFaultIsNamedAndNothingIsWritten) {
    write_all({"in.y4m"}, noise_frames({"gray8", 32, 16}, 3));
    const std::string probe = analyze_with("tests/analysis/.libs/probe.so");
    const auto command = [](const std::string& chain) {
        return formatted("clumen run -i in.y4m -o out.y4m -p '{}'", chain);
    };
    EXPECT_TRUE(refuses(command(probe + " analyzer-options=refuse"), 2, {"probe.so", "no model"}));
    EXPECT_TRUE(
        refuses(command(probe + " analyzer-options=fail"), 1, {"probe.so", "frame 1", "out of luck"}));
    EXPECT_TRUE(refuses("export PROBE_VERSION=2; " + command(probe), 1, {"version 2"}));
    EXPECT_TRUE(refuses(command("analyze analyzer=cats"), 1, {"clumen/analyzers/cats.so"}));
    EXPECT_TRUE(refuses(command(analyze_with(".libs/libclumen.so")), 1, {"not an analyser"}));
}

TEST_F(LoadedAnalyzer, CompareWaitsForFramesThatEitherSideHoldsBack) {
    write_all({"in.y4m"}, noise_frames({"gray8", 32, 16}, 9));
    const std::string holding =
        formatted("'{} ! overlay labels=none style=pixelate'", analyze_with("tests/analysis/.libs/probe.so"));
    ASSERT_TRUE(
        succeeds(formatted("clumen run -i in.y4m --compare -o same.y4m && "
                           "clumen run -i in.y4m --compare -p {0} -o right.y4m && "
                           "clumen run -i in.y4m --compare {0} -o left.y4m",
                           holding)));
    EXPECT_EQ(read_all("same.y4m").size(), 9);
    EXPECT_EQ(load("right.y4m"), load("same.y4m"));
    EXPECT_EQ(load("left.y4m"), load("same.y4m"));
}

#ifdef HAVE_OPENCV
std::string faces() {
    return analyze_with("plugins/analyzers/.libs/faces.so");
}

auto is_face_around(double x, double y, double size) {
    return testing::Truly([=](const RegionOfInterest& r) {
        return r.label == "face" && std::hypot(r.x + r.width / 2 - x, r.y + r.height / 2 - y) < size / 4 &&
               std::abs(r.width / size - 1) < 0.4;
    });
}

using FaceDetector = Sandbox;

TEST_F(FaceDetector, FindsTheTownsPortraitsButNotOnceTheyAreHidden) {
    ASSERT_TRUE(succeeds(formatted("{}/tools/scene/clumen-scene portraits=1 fov=55 pitch=-3 >town.raw",
                                   build_folder().string())));
    const Frame town = read_all("town.raw", {.pixels = "rgbaf32", .width = 360, .height = 240}).at(0);
    EXPECT_THAT(found_by(faces(), town),
                ElementsAre(is_face_around(87, 152, 34), is_face_around(297, 155, 36)));
    ASSERT_TRUE(
        succeeds(formatted("clumen run -i town.raw --size 360x240 --format rgbaf32 -o hidden.raw "
                           "-p '{} ! overlay style=pixelate'",
                           faces())));
    EXPECT_THAT(
        found_by(faces(), read_all("hidden.raw", {.pixels = "rgbaf32", .width = 360, .height = 240}).at(0)),
        IsEmpty());
    EXPECT_TRUE(
        fails([&] { found_by(faces() + " analyzer-options=none.xml", town); }, {"none.xml", "opencv-data"}));
}

#ifdef HAVE_FFMPEG
using FaceDetectorOnPhotographs = DataSandbox;

TEST_F(FaceDetectorOnPhotographs, FindsTheGirlAndNobodyInTheWall) {
    EXPECT_THAT(found_by(faces() + " size=384", read_all("data/kodak/kodim04.png").at(0)),
                testing::Contains(is_face_around(270, 400, 300)));
    EXPECT_THAT(found_by(faces() + " size=384 min-confidence=0.7", read_all("data/kodak/kodim01.png").at(0)),
                IsEmpty());
}
#endif
#endif

}  // namespace
}  // namespace clumen::test
