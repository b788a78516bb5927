#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

using Radiance = Sandbox;

const std::string header = "#?RADIANCE\n# A comment\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2\n\n";

std::string bytes(std::initializer_list<uint8_t> values) {
    return {values.begin(), values.end()};
}

/// Eight pixels: red is a run, green is given one by one, blue is both, and the exponent leaves them as they
/// are.
const std::string coded_row =
    bytes({2, 2, 0, 8, 136, 200, 8, 0, 1, 2, 3, 4, 5, 6, 7, 134, 9, 2, 10, 11, 136, 136});

ref::Image picture_in(const std::string& contents) {
    save("in.hdr", contents);
    return ref::decode(read_all("in.hdr").at(0));
}

TEST_F(Radiance, ReadsRunsOfEachChannel) {
    const ref::Image image = picture_in(header + "-Y 2 +X 8\n" + coded_row + coded_row);
    EXPECT_EQ(image.color.transfer.curve, Transfer::Linear);
    for (int x = 0; x < 8; ++x) {
        EXPECT_EQ(image.planes[0](x, 1), 200.5);
        EXPECT_EQ(image.planes[1](x, 1), x + 0.5);
        EXPECT_EQ(image.planes[2](x, 1), std::max(x + 4, 9) + 0.5);
    }
}

TEST_F(Radiance, ReadsPlainPixelsAndTheOlderRuns) {
    const std::string row = bytes({9, 9, 9, 0, 127, 0, 0, 129, 1, 1, 1, 2, 1, 1, 1, 1});
    const ref::Plane red = picture_in("#?RGBE\r\n\r\n-Y 2  +X 260\r\n" + row + row).planes[0];
    EXPECT_EQ(red(0, 1), 0);
    EXPECT_EQ(std::ranges::count(red.samples, 127.5 / 128), 2 * 259);
}

TEST_F(Radiance, TakesXyzToRgb) {
    const std::string d65 = bytes({190, 200, 218, 136, 1, 1, 1, 1});
    const ref::Image picture = picture_in("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 2 +X 2\n" + d65 + d65);
    for (const ref::Plane& plane : picture.planes) EXPECT_NEAR(plane(1, 1), 200.5, 1);
}

TEST_F(Radiance, EveryLayoutComesOutUpright) {
    // Upright, it is 0 1 2 over 3 4 5.
    for (const auto& [size, order] : {std::pair("-Y 2 +X 3", "012345"),
                                      {"-Y 2 -X 3", "210543"},
                                      {"+Y 2 +X 3", "345012"},
                                      {"+Y 2 -X 3", "543210"},
                                      {"+X 3 -Y 2", "031425"},
                                      {"+X 3 +Y 2", "304152"},
                                      {"-X 3 -Y 2", "251403"},
                                      {"-X 3 +Y 2", "524130"}}) {
        std::string contents = header + size + '\n';
        for (const char digit : std::string_view(order)) contents += std::string(3, digit) + bytes({136});
        save("in.hdr", contents);
        ASSERT_TRUE(succeeds("clumen run -i in.hdr -o out.raw"));
        EXPECT_THAT(ref::decode(read_all("out.raw", {"rgbaf32", 3, 2}).at(0)).planes[0].samples,
                    ElementsAre(48.5, 49.5, 50.5, 51.5, 52.5, 53.5))
            << size;
    }
}

TEST_F(Radiance, DamageIsRefusedByName) {
    const std::string start = header + "-Y 2 +X 8\n";
    for (const auto& [contents, cause] : std::vector<std::pair<std::string, std::string>>{
             {"#?RADIANCE\nFORMAT=32", "ends in its header"},
             {"#?RADIANCE\nFORMAT=ascii\n\n", "line 2 gives the format 'ascii'"},
             {header + "-Y 2 +Y 8\n", "line 6 is not a size"},
             {header + "-Y 2.5 +X 8\n", "line 6 is not a size"},
             {header + "-Y 99999 +X 99999\n", "out of range"},
             {header + "-Y 16384 +X 16384\n", "ends in row 1 of 16384"},
             {start + coded_row + coded_row.substr(0, 9), "ends in row 2 of 2"},
             {start + bytes({2, 2, 0, 9}), "has 9 pixels, not 8"},
             {start + bytes({2, 2, 0, 8, 137, 0}), "does not fit row 1"},
             {start + bytes({2, 2, 0, 8, 0}), "does not fit row 1"},
             {start + bytes({1, 1, 1, 3}), "does not fit row 1"},
             {start + bytes({5, 5, 5, 5, 1, 1, 1, 8}), "does not fit row 1"}}) {
        save("in.hdr", contents);
        EXPECT_TRUE(fails([] { read_all("in.hdr"); }, {"in.hdr", cause}, ErrorCode::BadData));
    }
}

}  // namespace
}  // namespace clumen::test
