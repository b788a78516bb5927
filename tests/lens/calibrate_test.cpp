// `calibrate lens` and `calibrate surround`, on drawn boards and on real pictures.
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include <clumen/base/text.h>

#include "config.h"
#include "modules/lens/rig_file.h"
#include "modules/surround/sprite.h"
#include "tests/cli/sandbox.h"
#include "tests/lens/lenses.h"
#include "tests/support/folders.h"

namespace clumen::test {
namespace {

using namespace lens;

const Lens true_lens{Lens::Model::Pinhole,        640, 480, {520, 518}, {326, 233}, {},
                     {-0.25, 0.08, 0.001, -0.002}};

/// A board of 8x6 inner corners, 17 squares away in the direction `towards`.
Frame board_picture(Angles towards, Angles tilt) {
    static const std::vector<Vec3> rays = [] {
        std::vector<Vec3> all;
        for (int y = 0; y < 480; ++y)
            for (int x = 0; x < 640; ++x) all.push_back(true_lens.unproject({1.0 * x, 1.0 * y}).value());
        return all;
    }();
    const Rotation to_board = Rotation::from_angles(tilt).inverse();
    const Vec3 eye = to_board * (Rotation::from_angles(towards) * Vec3{0, 0, -17});
    return paint({"gray8", 640, 480}, [&](int, int x, int y) {
        const Vec3 ray = to_board * rays[y * 640 + x];
        const Vec3 at = eye - ray * (eye.z / ray.z);
        const auto wave = [](double place) { return std::tanh(8 * std::cos(std::numbers::pi * place)); };
        return std::abs(at.x) < 4.5 && std::abs(at.y) < 3.5 ? std::round(125 - 95 * wave(at.x) * wave(at.y))
                                                            : 220;
    });
}

cv::Mat gray_picture(const std::string& path) {
    const Frame frame = read_all(path).at(0);
    cv::Mat gray;
    cv::cvtColor(cv::Mat(frame.format().height, frame.format().width, CV_8UC3, frame.data(), frame.pitch()),
                 gray, cv::COLOR_RGB2GRAY);
    return gray;
}

void refine(const cv::Mat& picture, std::vector<cv::Point2f>& corners, int reach) {
    cv::cornerSubPix(picture, corners, {reach, reach}, {-1, -1}, {cv::TermCriteria::COUNT, 40, 0});
}

/// How far the worst corner of a 7x6 board is from a flat board in perspective, in squares.
double crookedness(const std::string& path) {
    const cv::Mat picture = gray_picture(path);
    std::vector<cv::Point2f> corners;
    EXPECT_TRUE(cv::findChessboardCorners(picture, {7, 6}, corners)) << path;
    if (corners.size() != 42) return INFINITY;
    refine(picture, corners, 7);
    std::vector<cv::Point2f> grid;
    for (int row = 0; row < 6; ++row)
        for (int column = 0; column < 7; ++column) grid.emplace_back(column, row);
    cv::perspectiveTransform(corners, corners, cv::findHomography(corners, grid));
    return cv::norm(corners, grid, cv::NORM_INF);
}

using CalibrateLens = Sandbox;
using RealLenses = DataSandbox;

TEST_F(CalibrateLens, RecoversALensFromAVideo) {
    std::vector<Frame> frames{flat_frame({"gray8", 640, 480}, {90})};
    for (const double yaw : {-14, 0, 14})
        for (const double pitch : {-10, 10})
            frames.resize(frames.size() + 2,
                          board_picture({yaw, pitch}, {yaw == 0 ? 25 : 2 * yaw, 2.5 * pitch, yaw / 3}));
    write_all({"board.y4m"}, frames, {.rate = Rational{30, 1}});
    const Outcome outcome =
        shell("clumen calibrate lens -i board.y4m --board 8x6 --name door -o lens.json --preview found.png");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("frame 11"), Not(HasSubstr("frame 12")),
                                   HasSubstr("Reprojection error  0.0")));

    const Lens found = load_rig("lens.json").camera("door").lens;
    EXPECT_EQ(found.model, Lens::Model::Pinhole);
    for (const Vec2 pixel : {Vec2{320, 240}, {80, 70}, {560, 400}, {550, 80}})
        EXPECT_LT(length(found.project(true_lens.unproject(pixel).value()) - pixel), 1.5);

    const ref::Codes preview = ref::read_codes(read_all("found.png").at(0));
    int green = 0;
    for (size_t i = 0; i < preview[0].samples.size(); ++i)
        green += preview[1].samples[i] > preview[0].samples[i] + 200;
    EXPECT_GT(green, 6 * 48 * 10);
}

TEST_F(CalibrateLens, RefusesWhatCannotGiveALens) {
    write_all({"blank.png"}, {flat_frame({"gray8", 640, 480}, {90})});
    write_all({"small.png"}, {flat_frame({"gray8", 320, 240}, {90})});
    write_all({"facing.png"}, {board_picture({}, {})});
    const std::string command = "clumen calibrate lens -o lens.json ";
    EXPECT_THAT(shell(command + "-i blank.png").err, HasSubstr("error: found no checkerboard"));
    EXPECT_TRUE(refuses(command + "-i facing.png --model pinhole", 1, {"focal length", "tilted"}));
    EXPECT_TRUE(refuses(command + "-i facing.png small.png", 2, {"small.png", "320x240", "640x480"}));
    EXPECT_TRUE(refuses(command + "-i facing.png --board 9", 2, {"9x6"}));
    EXPECT_TRUE(refuses(command + "-i facing.png --preview facing.png", 2, {"facing.png"}));
    EXPECT_TRUE(refuses(command + "-i sim:", 2, {"--frames"}));
    EXPECT_TRUE(refuses("clumen calibrate lens -i facing.png", 2, {"calibrate lens needs -o"}));
}

TEST_F(RealLenses, TwoFisheyePicturesCalibrateAndComeOutStraight) {
    const Outcome outcome = shell("clumen calibrate lens -i data/fisheye/checkerboard_*.jpg -o ours.json");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    // What the pictures' source found, from many more of them.
    const Lens theirs{Lens::Model::Fisheye,
                      1280,
                      1024,
                      {349.385, 347.741},
                      {604.888, 530.584},
                      {},
                      {-0.03127289, 0.00011958, -0.00117843, -0.00019602}};
    save("theirs.json", write_rig({{{.name = "back", .lens = theirs}}}));
    const Lens ours = load_rig("ours.json").cameras[0].lens;
    EXPECT_EQ(ours.model, Lens::Model::Fisheye);
    EXPECT_NEAR(ours.focal.x, theirs.focal.x, 5);
    EXPECT_LT(length(ours.center - theirs.center), 4);

    for (const std::string number : {"0", "3"}) {
        const std::string run =
            formatted("clumen run -i data/fisheye/checkerboard_{}.jpg -o out.png ", number);
        ASSERT_TRUE(succeeds(run));
        EXPECT_GT(crookedness("out.png"), 0.1);
        for (const std::string rig : {"ours", "theirs"}) {
            ASSERT_TRUE(succeeds(run + formatted("-p 'dewarp rig={}.json pan={} tilt=10 fov=115'", rig,
                                                 number == "3" ? 25 : 0)));
            EXPECT_LT(crookedness("out.png"), 0.03) << rig << number;
        }
    }
}

TEST_F(RealLenses, TheClothsSquaresMeasureTrueFromAbove) {
    ASSERT_TRUE(succeeds(formatted("'{}' data/surround", (source_folder / "examples/surround.sh").string())));
    // Each of the cloth's corners has a block of chequers with a seam through it. A pixel is a centimetre.
    const cv::Mat top = gray_picture("top.png");
    const lens::Rig rig = load_rig("rig.json");
    const double middle_x = 499.5 - 50 * (rig.camera("left").position.x + rig.camera("right").position.x);
    const double middle_y = 639.5 + 50 * (rig.camera("front").position.z + rig.camera("back").position.z);
    std::vector<double> sides;
    for (const cv::Point first : {cv::Point{-260, -460}, {140, -460}, {-260, 260}, {140, 260}}) {
        std::vector<cv::Point2f> corners;
        for (int row = 0; row < 6; ++row)
            for (int column = 0; column < 4; ++column)
                corners.emplace_back(middle_x + first.x + 40 * column, middle_y + first.y + 40 * row);
        const std::vector<cv::Point2f> laid = corners;
        refine(top, corners, 12);
        double worst = 0;
        for (int row = 0; row < 6; ++row)
            worst = std::max(worst, std::abs(cv::norm(corners[4 * row + 3] - corners[4 * row]) / 120 - 1));
        for (int column = 0; column < 4; ++column)
            worst = std::max(worst, std::abs(cv::norm(corners[20 + column] - corners[column]) / 200 - 1));
        EXPECT_LT(worst, 0.05) << first;
        for (int i = 0; i < 24; ++i) {
            if (i % 4 < 3) sides.push_back(cv::norm(corners[i + 1] - corners[i]));
            if (i < 20) sides.push_back(cv::norm(corners[i + 4] - corners[i]));
        }
        EXPECT_LT(cv::norm(corners, laid) / std::sqrt(24), 2) << first;
    }
    // The cloth is creased, and from so low a camera a ridge of 1 cm moves a far corner by 4.
    EXPECT_NEAR(cv::mean(sides)[0], 40, 0.2);
    const auto close = std::ranges::count_if(sides, [](double side) { return std::abs(side - 40) <= 2; });
    EXPECT_GT(close, 0.85 * sides.size());
    RecordProperty("sides", formatted("{:.1f} to {:.1f} cm, {:.2f} on average; {} of {} within 5%",
                                      std::ranges::min(sides), std::ranges::max(sides), cv::mean(sides)[0],
                                      close, sides.size()));
}

TEST_F(RealLenses, CalibrateSurroundNamesTheCameraThatIsWrong) {
    const std::string command = "clumen calibrate surround -o rig.json -i data/surround/front.png ";
    const std::string three = command +
                              "--lens data/surround/front.yaml --mark 326,383,{0}1.8,4.6 --mark "
                              "736,340,{1}1.8,4.6 --mark 271,463,{0}1.4,3.4 ";
    const auto marked = [&](const char* left, const char* right) {
        return format_arguments(three, fmt::make_format_args(left, right));
    };
    EXPECT_TRUE(refuses(command, 2, {"'front'", "--lens"}));
    EXPECT_TRUE(refuses(marked("-", ""), 2, {"'front'", "has 3"}));
    EXPECT_TRUE(refuses(marked("", "-") + "--mark 806,399,-1.4,3.4", 2, {"'front'", "mirrored"}));
    EXPECT_TRUE(refuses(marked("-", "") + "--mark 806,399,1.4,9", 2, {"'front'", "check each"}));
    EXPECT_TRUE(refuses(marked("-", "") + "--mark 1806,399,1.4,3.4", 2, {"'front'", "1806,399"}));
}

#ifdef HAVE_PNG
using VehiclePicture = Sandbox;

TEST_F(VehiclePicture, IsReadWithItsTransparency) {
    write_all({"car.png"}, {paint({"rgba", 4, 6}, [](int channel, int, int y) {
                  return channel == 3 ? (y < 2 ? 51 : 255) : channel == 0 ? 255 : 0;
              })});
    const auto sprite = surround::Sprite::load_png("car.png").shrunk(2);
    ASSERT_EQ(sprite.height, 3);
    EXPECT_THAT(sprite.pixels[0], testing::Pointwise(testing::FloatNear(1e-6), {0.2F, 0.0F, 0.0F, 0.2F}));
    EXPECT_NEAR(sprite.rim_color()[0], 1, 1e-5);
    save("cut.png", load("car.png").substr(0, 45));
    EXPECT_TRUE(fails([] { surround::Sprite::load_png("cut.png"); }, {"cut.png"}, ErrorCode::BadData));
}
#endif

}  // namespace
}  // namespace clumen::test
