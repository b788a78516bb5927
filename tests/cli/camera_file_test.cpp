#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

using CameraFile = Sandbox;

/// TIFF's field types.
enum Type { Byte = 1, Short = 3, Long = 4, Ratio = 5, SignedRatio = 10 };

struct Field {
    Type type = Short;
    std::vector<int> values;
};
using Fields = std::map<int, Field>;

constexpr int side = 40;

void append(std::string& bytes, size_t value, int size) {
    for (int byte = 0; byte < size; ++byte) bytes += static_cast<char>(value >> (8 * byte));
}

/// An uncompressed DNG whose sample at (x, y) is 1000 + 40 y + x. `fields` are added to the usual ones.
void make_dng(const std::string& path, Fields fields) {
    constexpr int pixel_bytes = side * side * 2;
    fields.merge(Fields{{254, {Long, {0}}},
                        {256, {Short, {side}}},
                        {257, {Short, {side}}},
                        {258, {Short, {16}}},
                        {259, {Short, {1}}},
                        {262, {Short, {32803}}},
                        {271, {Byte, {'A', 0}}},
                        {273, {Long, {8}}},
                        {277, {Short, {1}}},
                        {278, {Short, {side}}},
                        {279, {Long, {pixel_bytes}}},
                        {33421, {Short, {2, 2}}},
                        {33422, {Byte, {1, 0, 2, 1}}},
                        {50706, {Byte, {1, 1, 0, 0}}},
                        {50717, {Short, {4000}}}});
    std::string bytes("II*\0", 4);
    append(bytes, 8 + pixel_bytes, 4);
    for (int sample = 0; sample < side * side; ++sample) append(bytes, 1000 + sample, 2);
    append(bytes, fields.size(), 2);
    const size_t heap_offset = bytes.size() + 12 * fields.size() + 4;
    std::string heap;
    for (const auto& [tag, field] : fields) {
        std::string data;
        for (const int value : field.values)
            append(data, value, field.type == Byte ? 1 : std::min(field.type / 2 * 2, 4));
        append(bytes, tag, 2);
        append(bytes, field.type, 2);
        append(bytes, field.values.size() / (field.type >= Ratio ? 2 : 1), 4);
        if (data.size() > 4) {
            append(bytes, heap_offset + heap.size(), 4);
            heap += data;
        } else {
            bytes += data.append(4 - data.size(), '\0');
        }
    }
    save(path, bytes.append(4, '\0') + heap);
}

TEST_F(CameraFile, TheActiveAreaComesWithItsMetadata) {
    make_dng("a.DNG",
             {{274, {Short, {6}}},
              {50713, {Short, {2, 2}}},
              {50714, {Short, {60, 61, 62, 63}}},
              {50721, {SignedRatio, {9, 10, -2, 10, 0, 1, -4, 10, 12, 10, 2, 10, 0, 1, 1, 10, 6, 10}}},
              {50728, {Ratio, {1, 2, 1, 1, 2, 3}}},
              {50829, {Short, {2, 4, 34, 40}}}});
    const Frame frame = read_all("a.DNG").at(0);
    const FrameFormat& shape = frame.format();
    EXPECT_EQ(to_string(shape), "36x32 grbg12");
    EXPECT_EQ(ref::read_codes(frame).at(0)(1, 3), 1000 + 40 * 5 + 5);
    EXPECT_EQ(shape.orientation, (Orientation{1, false}));
    EXPECT_THAT(shape.sensor.black_level, testing::Optional(ElementsAre(60, 61, 62, 63)));
    EXPECT_EQ(shape.sensor.white_level, 4000);
    EXPECT_THAT(shape.sensor.white_balance,
                testing::Optional(testing::Pointwise(testing::DoubleNear(1e-5), {2.0, 1.0, 1.5})));
    const auto matrix = shape.sensor.color_matrix.value_or(std::array<double, 9>{});
    EXPECT_GT(matrix[0], 1);
    EXPECT_NEAR(matrix[0] + matrix[1] + matrix[2], 1, 1e-4);
}

TEST_F(CameraFile, AnActiveAreaAtAnOddOriginKeepsRedRed) {
    make_dng("a.dng", {{50829, {Short, {3, 5, 35, 39}}}});
    const Frame frame = read_all("a.dng").at(0);
    const int red_site = static_cast<int>(frame.format().pixels.bayer_order());
    const int red = static_cast<int>(ref::read_codes(frame).at(0)(red_site & 1, red_site >> 1)) - 1000;
    // The pattern starts at the active area's corner, with red in its second column.
    EXPECT_EQ((red % side - 5) % 2, 1);
    EXPECT_EQ((red / side - 3) % 2, 0);
}

TEST_F(CameraFile, OtherSensorsAndBrokenFilesAreRefused) {
    make_dng("mono.dng", {{262, {Short, {34892}}}, {33421, {Short, {1, 1}}}, {33422, {Byte, {0}}}});
    make_dng("cmy.dng", {{33422, {Byte, {3, 4, 5, 1}}}});
    save("text.nef", "not a camera file");
    EXPECT_TRUE(refuses("clumen run -i mono.dng -o a.raw", 1, {"'mono.dng'", "Bayer"}));
    EXPECT_TRUE(refuses("clumen run -i cmy.dng -o a.raw", 1, {"'cmy.dng'", "Bayer"}));
    EXPECT_TRUE(refuses("clumen run -i text.nef -o a.raw", 1, {"'text.nef'", "camera file"}));
}

}  // namespace
}  // namespace clumen::test
