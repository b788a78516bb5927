// OpenCV writes the files and makes the maps, and the pictures must land where those say.
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "modules/lens/rig_file.h"
#include "tests/cli/sandbox.h"
#include "tests/lens/lenses.h"
#include "tests/lens/places.h"

namespace clumen::test {
namespace {

const cv::Size size{640, 480};

/// OpenCV's maps ignore skew.
cv::Matx33d matrix_of(const Lens& lens, double skew = 0) {
    return {lens.focal.x, skew, lens.center.x, 0, lens.focal.y, lens.center.y, 0, 0, 1};
}

cv::Mat terms_of(const Lens& lens, int count) {
    return cv::Mat(std::vector(lens.distortion.begin(), lens.distortion.begin() + count), true);
}

void store(const std::string& path, const std::vector<std::pair<std::string, cv::Mat>>& matrices) {
    cv::FileStorage file(path, cv::FileStorage::WRITE);
    file.writeComment("a comment");
    file << "calibration_time"
         << "Mon 1 Jan 12:00:00"
         << "imageSize" << size << "board"
         << "{:"
         << "x" << 1 << "}";
    for (const auto& [key, matrix] : matrices) file << key << matrix;
}

testing::AssertionResult lands_on(const std::string& chain, const cv::Mat& x, const cv::Mat& y,
                                  cv::Size input = size) {
    return came_from(run(chain, places_frame(input.width, input.height)), {input.width, input.height},
                     [&](int column, int row) {
                         return Vec2{x.at<float>(row, column), y.at<float>(row, column)};
                     });
}

using OpenCv = Sandbox;

TEST_F(OpenCv, PinholesLandOnItsMapsFromEachKindOfFile) {
    const cv::Mat matrix(matrix_of(pinhole_lens()));
    for (const auto& [name, count] : {std::pair{"a.yml", 5}, {"b.xml", 8}, {"c.json", 12}, {"d.yaml", 14}}) {
        const cv::Mat terms = terms_of(pinhole_lens(), count);
        store(name, {{"cameraMatrix", matrix}, {"distCoeffs", terms}});
        cv::Mat x;
        cv::Mat y;
        cv::initUndistortRectifyMap(matrix, terms, {}, matrix, size, CV_32FC1, x, y);
        EXPECT_TRUE(lands_on(std::string("dewarp rig=") + name, x, y)) << name;
        EXPECT_TRUE(lands_on(std::string("dewarp method=bicubic rig=") + name, x, y)) << name;
    }
}

TEST_F(OpenCv, AFisheyeLandsOnItsMapsTurnedAndAtTwiceTheSize) {
    const cv::Matx33d matrix = matrix_of(fisheye_lens());
    const cv::Mat terms = terms_of(fisheye_lens(), 4);
    store("lens.yml", {{"K", cv::Mat(matrix)}, {"D", terms}});
    cv::Matx33d turn;
    cv::Rodrigues(cv::Vec3d{0, -20 * CV_PI / 180, 0}, turn);
    cv::Mat x;
    cv::Mat y;
    cv::fisheye::initUndistortRectifyMap(matrix, terms, turn, cv::Matx33d{260, 0, 300, 0, 270, 250, 0, 0, 1},
                                         size, CV_32FC1, x, y);
    EXPECT_TRUE(lands_on("dewarp rig=lens.yml pan=20 camera-matrix=260,270,300,250", x, y));
    cv::fisheye::initUndistortRectifyMap(cv::Matx33d{2, 0, 0.5, 0, 2, 0.5, 0, 0, 1} * matrix, terms, turn,
                                         cv::Matx33d{520, 0, 300, 0, 540, 250, 0, 0, 1}, size, CV_32FC1, x,
                                         y);
    EXPECT_TRUE(
        lands_on("dewarp rig=lens.yml pan=20 camera-matrix=520,540,300,250 width=640", x, y, size * 2));
}

TEST_F(OpenCv, SkewIsAsItProjectsIt) {
    const cv::Matx33d matrix = matrix_of(fisheye_lens(), 3);
    const cv::Mat terms = terms_of(fisheye_lens(), 4);
    store("lens.xml", {{"camera_matrix", cv::Mat(matrix)}, {"dist_coeffs", terms}});
    std::vector<cv::Point2d> pixels;
    cv::fisheye::projectPoints(std::vector<cv::Point3d>{{1, -2, 1}}, pixels, cv::Vec3d{}, cv::Vec3d{}, matrix,
                               terms, 3 / matrix(0, 0));
    EXPECT_LT(
        length(lens::load_rig("lens.xml").cameras[0].project({1, -2, 1}) - Vec2{pixels[0].x, pixels[0].y}),
        1e-9);
}

TEST_F(OpenCv, RemapTakesEachFormOfItsMaps) {
    const cv::Mat matrix(matrix_of(pinhole_lens()));
    cv::Mat x;
    cv::Mat y;
    cv::initUndistortRectifyMap(matrix, terms_of(pinhole_lens(), 5), {},
                                cv::Matx33d{520, 0, 300, 0, 520, 220, 0, 0, 1}, {161, 121}, CV_32FC1, x, y);
    store("two.yml", {{"map_y", y}, {"K", matrix}, {"map_x", x}});
    cv::Mat first;
    cv::Mat second;
    cv::convertMaps(x, y, first, second, CV_32FC2);
    store("one.xml", {{"map", first}});
    cv::convertMaps(x, y, first, second, CV_16SC2);
    store("fixed.yml", {{"map1", first}, {"map2", second}});
    for (const std::string name : {"two.yml", "one.xml", "fixed.yml"})
        EXPECT_TRUE(lands_on("remap map=" + name, x, y)) << name;
}

}  // namespace
}  // namespace clumen::test
