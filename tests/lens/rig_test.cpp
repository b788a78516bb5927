// Rig files, and fitting a rig to a pipeline's inputs.
#include <cstdio>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "modules/lens/rig_file.h"
#include "modules/lens/rig_inputs.h"
#include "tests/compiler/custom.h"
#include "tests/lens/lenses.h"
#include "tests/support/folders.h"

namespace clumen::test {
namespace {

using namespace lens;

std::string rig_of(const std::string& cameras) {
    return R"({"format": "clumen-rig", "version": 1, "cameras": [)" + cameras + "]}";
}

std::string camera_with(const std::string& more,
                        const std::string& lens = R"("model": "equidistant", "fov": 190)") {
    return R"({"name": "front", "size": [640, 480], "lens": {)" + lens + "}" + more + "}";
}

lens::Rig three_cameras() {
    return {{{.name = "a \"wide\" one", .lens = pinhole_lens(), .position = {0.5, -1.25, 2}},
             {"left", 1, fisheye_lens(), {{1280, 480, 0, 0}}, Rotation::from_angles({-90, 3, 1})},
             {"right",
              1,
              ocam_lens(),
              {{1280, 480, 640, 0}},
              Rotation::from_angles({180, -90, 0}),
              {},
              {-0.2, 0.01, 0}}}};
}

TEST(RigFile, ReadsWhatItWrites) {
    const lens::Rig rig = three_cameras();
    const lens::Rig again = parse_rig("rig.json", write_rig(rig, "a comment"));
    ASSERT_EQ(again.names(), rig.names());
    EXPECT_EQ(again.input_count(), 2);
    for (const Camera& camera : rig.cameras) {
        const Camera& read = again.camera(camera.name);
        EXPECT_THAT(read.coefficients(),
                    testing::Pointwise(testing::DoubleNear(1e-6), camera.coefficients()));
        EXPECT_EQ(read.position, camera.position);
        EXPECT_EQ(read.vignetting, camera.vignetting);
    }
}

TEST(RigFile, AgreesWithTheManualsWorkedExample) {
    const std::string page = read_file(source_folder / "docs/rigs.md");
    const size_t start = page.find("```json") + 7;
    const lens::Rig rig = parse_rig("rigs.md", page.substr(start, page.find("```", start) - start));
    int rows = 0;
    for (const std::string& line : split(page, '\n')) {
        std::array<char, 8> name{};
        Vec3 point;
        Vec3 ray;
        Vec2 pixel;
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
        if (std::sscanf(line.c_str(), "| `%7[a-z]` | %lf, %lf, %lf | %lf, %lf, %lf | %lf, %lf", name.data(),
                        &point.x, &point.y, &point.z, &ray.x, &ray.y, &ray.z, &pixel.x, &pixel.y) != 9)
            continue;
        const Camera& camera = rig.camera(name.data());
        EXPECT_LT(length(camera.ray_to(point) - ray), 1e-3) << line;
        EXPECT_LT(length(camera.project(point - camera.position) - pixel), 0.08) << line;
        ++rows;
    }
    EXPECT_EQ(rows, 3);
}

TEST(RigFile, NamesWhatIsWrong) {
    const auto refused = [](const std::string& text, const std::string& words) {
        return fails([&] { parse_rig("my.json", text); }, {"my.json", words}, ErrorCode::BadData);
    };
    EXPECT_TRUE(refused(R"({"format": "clumen-rig", "version": 2})", "update clumen"));
    EXPECT_TRUE(refused(rig_of(""), "cameras is empty"));
    EXPECT_TRUE(refused(rig_of(camera_with(R"(, "rotaton": {})")), "did you mean 'rotation'"));
    EXPECT_TRUE(refused(rig_of(camera_with("") + "," + camera_with("")), "cameras[1].name is 'front' again"));
    EXPECT_TRUE(refused(rig_of(camera_with(R"(, "input": 1)")), "no camera for input 0"));
    EXPECT_TRUE(refused(rig_of(camera_with(R"(, "region": [400, 0, 320, 480])")), "a part of 640x480"));
    EXPECT_TRUE(refused(rig_of(camera_with("", R"("model": "fishey")")), "did you mean 'fisheye'"));
    EXPECT_TRUE(
        refused(rig_of(camera_with("", R"("model": "pinhole")")), "cameras[0].lens.focal is missing"));
    EXPECT_TRUE(
        refused(rig_of(camera_with("", R"("model": "fisheye", "focal": [9, 9], "distortion": [0,0,0,0,1])")),
                "has only 4"));
}

TEST(RigInputs, AreFittedOrRefusedByName) {
    lens::Rig fitted;
    Pipeline pipeline(context(), "custom", {}, with_custom([&](Graph& graph, Picture first) {
                          RigInputs inputs = take_rig_inputs(graph, std::move(first), three_cameras(), {});
                          fitted = inputs.rig;
                          return inputs.pictures[0];
                      }));
    const FrameFormat first{"gray8", 640, 480};
    EXPECT_TRUE(fails([&] { pipeline.configure(first); }, {"camera 'left' has no input", "needs 2"}));
    EXPECT_TRUE(fails([&] { pipeline.configure({first, first}); }, {"'left'", "1280x480", "640x480"}));

    pipeline.configure({first, {"gray8", 640, 240}});
    const Camera right = three_cameras().cameras[2];
    const Vec3 direction = right.unproject({900.5, 200.5}).value();
    EXPECT_LT(length(fitted.camera("right").project(direction) - Vec2{450, 100}), 1e-6);
    EXPECT_EQ(fitted.camera("right").lens.width, 320);
}

}  // namespace
}  // namespace clumen::test
