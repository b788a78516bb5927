// A sample of each version of each format that users store. No sample may ever change, or stop being read
// whole. tests/tuning/file_test.cpp has the tuning file's.
#include <clumen/base/files.h>
#include <clumen/cl/bundle.h>
#include <clumen/cl/cache_entries.h>
#include <clumen/pipeline/chain.h>
#include <clumen/pipeline/tune/stored_schedule.h>

#include "modules/lens/rig_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/folders.h"

namespace clumen::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

std::string released(const char* name) {
    return read_file(source_folder / "tests/released" / name);
}

DeviceInfo example_device() {
    return {.name = "Example",
            .platform = "Example platform",
            .version = "OpenCL 1.2",
            .driver = "1.0",
            .platform_version = "OpenCL 3.0"};
}

constexpr const char* autotune_name = "c5876f451745f231f7b7730e95921e53";

TEST(Released, RigFileOfVersion1) {
    using Model = lens::Lens::Model;
    const lens::Rig rig = lens::parse_rig("sample", released("rig_1.json"));
    ASSERT_THAT(rig.names(), ElementsAre("front", "left", "right", "back"));
    EXPECT_EQ(rig.input_count(), 3);
    const lens::Camera& front = rig.cameras[0];
    const lens::Lens& lens = front.lens;
    EXPECT_THAT((std::array{lens.focal.x, lens.focal.y, lens.center.x, lens.center.y, lens.skew.x, lens.fov}),
                ElementsAre(900, 905, 641.5, 357.25, 0.5, 80));
    EXPECT_THAT(std::span(lens.distortion).first(6), ElementsAre(-0.2, 0.05, 0.001, -0.002, 0.01, 0));
    const lens::Angles angles = front.rotation.angles();
    EXPECT_THAT((std::array{angles.yaw, angles.pitch, angles.roll}),
                ElementsAre(DoubleNear(10, 1e-9), DoubleNear(-30, 1e-9), DoubleNear(2, 1e-9)));
    EXPECT_THAT((std::array{front.position.x, front.position.y, front.position.z}),
                ElementsAre(0.1, -0.8, 2));
    EXPECT_THAT(front.vignetting, ElementsAre(-0.2, 0.01, 0));
    EXPECT_EQ(lens.model, Model::Pinhole);
    EXPECT_EQ(rig.cameras[1].lens.model, Model::Fisheye);
    EXPECT_EQ(rig.cameras[3].lens.model, Model::Ocam);
    // 45 degrees to the right: a fisheye's radius is its focal length times the angle, and OCamCalib's is a
    // polynomial of the angle less a right one.
    const double angle = std::numbers::pi / 4;
    const double bent = angle * (1 + 0.02 * std::pow(angle, 2) - 0.003 * std::pow(angle, 4));
    EXPECT_NEAR(rig.cameras[1].project({1, 0, 1}).x, 319.5 + 190 * bent, 1e-6);
    EXPECT_NEAR(rig.cameras[2].project({1, 0, 1}).x, 640 + 319.5 + 320 * 45 / 100.0, 1e-6);
    EXPECT_NEAR(rig.cameras[3].project({1, 0, 1}).x, 320 + 235.6 - 150 * angle, 1e-6);
}

TEST(Released, AutotuneResultOfVersion1IsStillFoundAndUnderstood) {
    const Schedule schedule = decode_autotuning(released("autotune_1.json"));
    EXPECT_EQ(schedule, (Schedule{true, WindowMode::Tile, 2, 128, 16, 64, {{"demosaic#0.cut-after", 1}}}));
    const Dataflow flow = Chain("isp quality=fast ! scale width=1280", Registry::built_in())
                              .expand({{"rggb10", 1920, 1080}}, {"nv12"});
    EXPECT_TRUE(flow.open_choices.contains("demosaic#0.cut-after"));
    const TemporaryFolder folder;
    replace_file(folder.path() / "autotune" / (autotune_name + std::string(".json")), "found");
    EXPECT_EQ(
        load_autotuning(ProgramCache(folder.path()), cache_key(example_device(), autotune_key(flow), {})),
        "found");
}

TEST(Released, ProgramContainerOfVersion1) {
    using Kind = ArgumentInfo::Kind;
    const std::string bytes = released("programs_1.bin");
    const Bundle bundle = read_bundle(std::vector<uint8_t>(bytes.begin(), bytes.end()), example_device());
    ASSERT_EQ(bundle.programs.size(), 1U);
    const StoredProgram& program = bundle.programs[0];
    EXPECT_EQ(program.key, "0123456789abcdef0123456789abcdef");
    EXPECT_EQ(program.flags, "-cl-std=CL1.2");
    EXPECT_THAT(program.kernels, ElementsAre(KernelInfo{"scale",
                                                        {{"values", "float*", Kind::Buffer, 0, "global"},
                                                         {"gain", "float", Kind::ByValue, 4}},
                                                        {8, 4, 1}}));
    EXPECT_EQ(program.driver_binary, "the driver's own bytes");
    EXPECT_THAT(bundle.tunings, ElementsAre(testing::Pair(autotune_name, released("autotune_1.json"))));
}

}  // namespace
}  // namespace clumen::test
