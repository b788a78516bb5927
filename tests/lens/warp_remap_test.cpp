#include <clumen/base/text.h>

#include "modules/lens/remap_table.h"
#include "tests/lens/places.h"

namespace clumen::test {
namespace {

using lens::Vec2;
using Map = std::function<Vec2(int, int)>;

constexpr Size input{131, 97};

Frame through(const std::string& chain) {
    return run(chain, places_frame(input.width, input.height));
}

TEST(Warp, TakesAMatrixEitherWayRound) {
    EXPECT_TRUE(came_from(through("warp matrix=0,2,10,-2,0,150"), input, [](int x, int y) {
        return Vec2{(150.0 - y) / 2, (x - 10.0) / 2};
    }));
    // The negative of a homography is the same one.
    for (const std::string matrix :
         {"1,0.1,-5,0,0.9,3,0.002,0.004,1", "-2,-0.2,10,0,-1.8,-6,-0.004,-0.008,-2"})
        EXPECT_TRUE(came_from(through("warp inverse=on matrix=" + matrix), input, [](int x, int y) {
            return Vec2{x + 0.1 * y - 5, 0.9 * y + 3} * (1 / (0.002 * x + 0.004 * y + 1));
        }));
}

TEST(Warp, LeavesWhatIsBeyondTheHorizonEmpty) {
    // The ground as a level camera sees it. Below row 80 it is behind the camera, and would show the sky.
    const Frame result = through("warp inverse=on matrix=10,-65,4550,0,-40,3600,0,-1,80");
    EXPECT_TRUE(place_at(result, 65, 40));
    EXPECT_FALSE(place_at(result, 65, 95));
}

TEST(Warp, PutsCornersAtTheCorners) {
    const Frame result = through("warp corners=30,20,100,25,110,80,15,70 width=161 height=121");
    EXPECT_LT(length(place_at(result, 0, 0).value() - Vec2{30, 20}), 0.01);
    EXPECT_LT(length(place_at(result, 160, 0).value() - Vec2{100, 25}), 0.01);
    EXPECT_LT(length(place_at(result, 160, 120).value() - Vec2{110, 80}), 0.01);
    EXPECT_LT(length(place_at(result, 0, 120).value() - Vec2{15, 70}), 0.01);
}

TEST(Warp, RefusesAMapThatCollapses) {
    EXPECT_TRUE(fails([] { Pipeline::parse("warp matrix=1,2,0,2,4,0"); }, {"no inverse"}));
    EXPECT_TRUE(fails([] { Pipeline::parse("warp corners=0,0,9,0,0,9,9,9"); }, {"convex"}));
    EXPECT_TRUE(
        fails([] { Pipeline::parse("warp corners=0,0,9,0,9,9,0,9 matrix=1,0,0,0,1,0"); }, {"not both"}));
}

std::string npy(Size size, const Map& map) {
    const std::string header = formatted("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}, 2), }}",
                                         size.height, size.width);
    std::string bytes = std::string("\x93NUMPY\x01\0\x76\0", 10) + formatted("{:117}\n", header);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            for (const float value : {static_cast<float>(map(x, y).x), static_cast<float>(map(x, y).y)})
                bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    return bytes;
}

class Remap : public testing::Test {
protected:
    TemporaryFolder folder;
};

TEST_F(Remap, FollowsATableThroughItsJumpsAndHoles) {
    const Map halves = [](int x, int y) {
        if (y < 9) return x < 40 ? Vec2{-9, -9} : Vec2{NAN, NAN};
        return x < 40 ? Vec2{80 + 0.7 * x, 10 + 0.9 * y + std::sin(0.2 * x)} : Vec2{0.5 * x, 80.0 - y};
    };
    const std::string remap = "remap map=" + folder.write("map.npy", npy({83, 61}, halves));
    const Frame result = through(remap);
    EXPECT_TRUE(came_from(result, input, halves));
    EXPECT_FALSE(place_at(result, 60, 3));
    // Between two entries, nothing comes from the middle of a jump.
    const Frame doubled = through(remap + " width=165 height=121");
    EXPECT_LT(length(place_at(doubled, 101, 61).value() - Vec2{25.25, 49.5}), 0.01);
    EXPECT_GT(std::abs(place_at(doubled, 79, 60).value().x - 64), 40);
}

TEST_F(Remap, StretchesACoarseMesh) {
    const std::string mesh = folder.write("mesh.npy", npy({3, 2}, [](int x, int y) {
                                              return Vec2{10.0 + 25 * x * x, 10.0 + 60 * y};
                                          }));
    EXPECT_TRUE(came_from(through("remap width=161 height=121 map=" + mesh), input, [](int x, int y) {
        return Vec2{x < 80 ? 10 + 25 * x / 80.0 : 35 + 75 * (x - 80) / 80.0, 10 + y / 2.0};
    }));
}

TEST_F(Remap, ReadsFfmpegsPairOfPictures) {
    const std::string x = folder.write("x.pgm", "P2\n# columns\n3 2\n65535\n20 21 22\n20 21 65535\n");
    const std::string y =
        folder.write("y.pgm", std::string("P5 3 2 65535\n\0\x20\0\x20\0\x20\0\x21\0\x21\0\x21", 25));
    const Frame result = through("remap map=" + x + " map-y=" + y);
    EXPECT_LT(length(place_at(result, 1, 1).value() - Vec2{21, 33}), 0.01);
    EXPECT_FALSE(place_at(result, 2, 1));
    EXPECT_TRUE(fails([&] { through("remap map=" + x); }, {"map-y", "x.pgm (3x2x1)"}, ErrorCode::BadData));
}

TEST_F(Remap, NamesWhatIsWrongWithATable) {
    const std::string whole = npy({4, 3}, [](int, int) { return Vec2{}; });
    for (size_t size = 6; size < whole.size(); ++size)
        EXPECT_TRUE(fails([&] { lens::parse_arrays("m.npy", whole.substr(0, size)); }, {"m.npy"},
                          ErrorCode::BadData));
    EXPECT_TRUE(fails([] { lens::parse_arrays("m.pgm", "P5 9000 9000 255\nab"); }, {"cut short"},
                      ErrorCode::BadData));
    EXPECT_TRUE(fails([] { lens::parse_arrays("m.npz", "PK\x03\x04"); }, {"unpack"}, ErrorCode::BadData));
    EXPECT_TRUE(fails([] { through("remap"); }, {"map="}));
}

}  // namespace
}  // namespace clumen::test
