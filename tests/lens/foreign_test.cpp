// Calibrations from other programs. tests/lens/opencv_test.cpp has those that OpenCV itself writes.
#include <clumen/base/text.h>

#include "config.h"
#include "modules/lens/rig_file.h"
#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

using namespace lens;

Camera camera_of(const std::string& text) {
    return parse_rig("folder/left.txt", text).cameras.at(0);
}

testing::AssertionResult refused(const std::string& text, const std::string& words) {
    return fails([&] { camera_of(text); }, {"left.txt", words}, ErrorCode::BadData);
}

/// A stereographic lens: z = (radius^2 - 500^2) / 1000, so radius = 500 tan(angle / 2), whose series this
/// sums.
std::string ocam_text(int terms) {
    std::vector<double> series{0};
    for (int n = 0; n + 1 < terms; ++n) {
        double square = n == 0 ? 1 : 0;
        for (int i = 0; i <= n; ++i) square += series[i] * series[n - i];
        series.push_back(square / 2 / (n + 1));
    }
    // The file's is in powers of angle - pi / 2.
    std::string inverse = std::to_string(terms);
    for (int power = 0; power < terms; ++power) {
        for (int i = terms - 2; i >= power; --i) series[i] += series[i + 1] * radians(90);
        inverse += formatted(" {:.12f}", 500 * series[power]);
    }
    return "#direct\n\n3 -2.500000e+02 0.000000e+00 1.000000e-03 \n\n#inverse\n\n" + inverse +
           " \n\n#center\n\n470.5 650.25\n\n#affine\n\n0.999 0.002 -0.001\n\n#size\n\n960 1280\n\n";
}

TEST(OcamFile, GivesTheRaysOfItsDirectPolynomial) {
    for (const int terms : {16, 24}) {
        const Camera camera = camera_of(ocam_text(terms));
        EXPECT_EQ(camera.name, "left");
        EXPECT_EQ(camera.lens.width, 1280);
        EXPECT_GT(camera.lens.fov, 200);
        // OCamCalib's sensor point is (down, right), and its pixel (row, column).
        for (const Vec2 sensor : {Vec2{100, 0}, {-30, 250}, {200, -440}}) {
            const Vec2 pixel{-0.001 * sensor.x + sensor.y + 650.25,
                             0.999 * sensor.x + 0.002 * sensor.y + 470.5};
            const Vec3 ray{sensor.y, sensor.x, 250 - length(sensor) * length(sensor) / 1000};
            EXPECT_LT(length(camera.lens.project(ray) - pixel), 0.01) << terms;
        }
    }
}

TEST(OcamFile, NamesTheLineThatIsWrong) {
    EXPECT_TRUE(refused(replaced(ocam_text(16), "3 -2.5", "4 -2.5"), "line 3: the direct polynomial"));
    EXPECT_TRUE(refused(replaced(ocam_text(16), "470.5", "470,5"), "line 11: the centre has '470,5'"));
    EXPECT_TRUE(refused(replaced(ocam_text(16), "960 1280", ""), "lacks the image size"));
    EXPECT_TRUE(refused(replaced(ocam_text(16), "16 4", "16 9"), "not the inverse"));
}

#ifdef HAVE_YAML
const std::string ros_file = R"(image_width: 640
image_height: 480
camera_name: narrow_stereo
camera_matrix:
  rows: 3
  cols: 3
  data: [500.5, 0, 322, 0, 501, 238, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.2, 0.05, 0.001, -0.002, 0]
rectification_matrix:
  rows: 3
  cols: 3
  data: [0.8, 0, 0.6, 0, 1, 0, -0.6, 0, 0.8]
)";

TEST(RosFile, IsReadAsItIs) {
    const Camera camera = camera_of("# By hand\n%YAML:1.0\n---\n" + ros_file);
    EXPECT_EQ(camera.lens.model, Lens::Model::Pinhole);
    EXPECT_EQ(camera.lens.height, 480);
    EXPECT_EQ(camera.lens.focal, (Vec2{500.5, 501}));
    EXPECT_EQ(camera.lens.center, (Vec2{322, 238}));
    EXPECT_EQ(camera.lens.distortion[3], -0.002);
    EXPECT_NEAR(camera.rotation.angles().yaw, degrees(std::asin(0.6)), 1e-9);
    EXPECT_EQ(camera_of(replaced(ros_file, "plumb_bob", "equidistant")).lens.model, Lens::Model::Fisheye);
}

TEST(RosFile, MayBeATopicsDump) {
    const std::string message =
        "header:\n  frame_id: cam\nheight: 480\nwidth: 640\ndistortion_model: \"plumb_bob\"\nd:\n- -0.1\n- "
        "0.0\n- 0.0\n- 0.0\n"
        "k: [500.0, 0.0, 320.0, 0.0, 500.0, 240.0, 0.0, 0.0, 1.0]\nroi:\n  height: 0\n  width: 0\n---\n";
    const Lens lens = camera_of(message + message).lens;
    EXPECT_EQ(lens.model, Lens::Model::Pinhole);
    EXPECT_EQ(lens.width, 640);
    EXPECT_EQ(lens.distortion[0], -0.1);
}

TEST(YamlFile, WithNoSizeTakesThatOfFramesThatSuitItsCentre) {
    const Camera camera =
        camera_of("mtx: [[500, 0, 322], [0, 500, 238], [0, 0, 1]]\ndist: [[0.1, 0, 0, 0, 0]]");
    EXPECT_EQ(camera.fitted(640, 480).lens.focal.x, 500);
    EXPECT_TRUE(fails([&] { camera.fitted(1280, 960); }, {"'left'", "1280x960", "image_width"}));
}

TEST(YamlFile, NamesWhatIsWrong) {
    EXPECT_TRUE(refused(replaced(ros_file, "500.5, ", ""), "line 7: camera_matrix.data must have 9 numbers"));
    EXPECT_TRUE(refused(replaced(ros_file, "500.5", "0"), "not calibrated"));
    EXPECT_TRUE(refused(replaced(ros_file, "0.05", ".Nan"), "not finite"));
    EXPECT_TRUE(refused(replaced(ros_file, "plumb_bob", "plumb_bop"), "did you mean 'plumb_bob'"));
    EXPECT_TRUE(refused(replaced(ros_file, "0.001, ", "1, 2, "), "has 6 numbers"));
    EXPECT_TRUE(refused(replaced(ros_file, "0, 1]", "0, 1"), "not valid YAML"));
    EXPECT_TRUE(refused("a: " + std::string(100, '[') + std::string(100, ']'), "nested"));
    EXPECT_TRUE(refused("shopping: [milk]", "no camera_matrix"));
}
#endif

#ifdef HAVE_XML
TEST(XmlFile, NamesWhatIsWrong) {
    EXPECT_TRUE(refused("<opencv_storage>\n<K>1 2</opencv_storage>", "line 2: it is not valid XML"));
    EXPECT_TRUE(refused("<opencv_storage>\n\n<K>1 2 x</K></opencv_storage>", "line 3: K has 'x'"));
}
#endif

}  // namespace
}  // namespace clumen::test
