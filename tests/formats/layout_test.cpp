#include <algorithm>

#include "tests/support/run.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;

using Route = std::pair<std::string, std::string>;

/// Each format comes in once and goes out once, as some other format, so that no mistake undoes itself.
std::vector<Route> routes() {
    const std::vector<std::vector<std::string>> rings{{"nv12", "i420p10", "nv21", "p010", "i420", "yuy2",
                                                       "i422p10", "uyvy", "nv16", "i444", "i422", "i444p10"},
                                                      {"rgb", "bgra", "rgbaf32", "rgba", "bgr", "rgb48"},
                                                      {"gray8", "gray12", "gray10", "gray16"}};
    std::vector<Route> all;
    for (const auto& ring : rings)
        for (size_t i = 0; i < ring.size(); ++i) all.emplace_back(ring[i], ring[(i + 1) % ring.size()]);
    const std::vector<Route> depths{{"8", "12"}, {"12", "10"},  {"10", "16"},  {"16", "14"},
                                    {"14", "8"}, {"10p", "10"}, {"12p", "12"}, {"14p", "14"}};
    for (const std::string order : {"rggb", "grbg", "gbrg", "bggr"})
        for (const auto& [from, to] : depths) all.emplace_back(order + from, order + to);
    return all;
}

TEST(Formats, TheRoutesTakeEveryFormatInAndOut) {
    for (const PixelFormat pixels : PixelFormat::all()) {
        EXPECT_EQ(std::ranges::count(routes(), pixels.name(), &Route::first), 1) << pixels.name();
        EXPECT_EQ(std::ranges::count(routes(), pixels.name(), &Route::second) == 0,
                  pixels.sample_type() == SampleType::Packed)
            << pixels.name();
    }
}

class EveryFormat : public testing::TestWithParam<Route> {};

TEST_P(EveryFormat, ConvertsAtAnySizeAndStrideAndWritesNothingElse) {
    Check check{.input = {PixelFormat(GetParam().first)},
                .output = {PixelFormat(GetParam().second)},
                .tolerance = rounding};
    check.sizes.insert(check.sizes.end(), {{321, 241}, {16384, 2}, {2, 16384}});
    EXPECT_TRUE(agrees(check));
}

INSTANTIATE_TEST_SUITE_P(Formats, EveryFormat, testing::ValuesIn(routes()),
                         [](const auto& route) { return route.param.first + "_to_" + route.param.second; });

/// Each lane width loads and stores in its own way, and these two routes are the most intricate.
TEST(Formats, PackedAndInterleavedSamplesAtEveryWidth) {
    EXPECT_TRUE(agrees_at_every_width({.input = {"rggb10p"}, .output = {"rggb10"}, .tolerance = rounding}));
    EXPECT_TRUE(agrees_at_every_width({.input = {"yuy2"}, .output = {"rgb"}, .tolerance = rounding}));
}

/// The first row that `bytes` unpack to, in a frame with two such rows.
std::vector<double> unpacked(const std::string& pixels, int width, const std::vector<uint8_t>& bytes) {
    const Frame input = Frame::allocate({PixelFormat(pixels + 'p'), width, 2});
    for (const int y : {0, 1}) std::ranges::copy(bytes, input.row(0, y));
    std::vector<double> samples = ref::read_codes(run("", input, {PixelFormat(pixels)}))[0].samples;
    samples.resize(width);
    return samples;
}

TEST(Formats, PackedLowBitsStartWithTheFirstPixel) {
    EXPECT_THAT(unpacked("rggb10", 4, {0, 0, 0, 0, 0xE4}), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(unpacked("rggb12", 2, {0, 0, 0x21}), ElementsAre(1, 2));
    EXPECT_THAT(unpacked("rggb14", 4, {0, 0, 0, 1, 0x81, 0x30, 0x10}), ElementsAre(1, 2, 3, 68));
}

TEST(Formats, PackedBayerIsRefusedAsOutput) {
    EXPECT_THAT(
        [] {
            run("", random_frame({"rggb10", 4, 4}), {"rggb10p"});
        },
        testing::ThrowsMessage<Error>(testing::HasSubstr("rggb10p")));
}

TEST(Formats, StrideIsNotTakenForWidth) {
    const Frame tight = random_frame({"rggb10p", 1296, 6});
    const Frame padded = Frame::allocate(tight.format(), 1632);
    std::fill_n(padded.data(), 1632 * 6, 0xFF);
    ref::write_codes(ref::read_codes(tight), padded);
    EXPECT_TRUE(same_pixels(run("demosaic", padded), run("demosaic", tight)));
    EXPECT_TRUE(matches(run("demosaic", padded), ref::decode(tight), {"rgb"}));
}

TEST(Formats, RowsOfPaddingBetweenPlanesLeaveNoGreenStrip) {
    for (const int width : {6, 1920}) {
        const Frame tight = random_frame({"nv12", width, 1080});
        const size_t pitch = (width + 15) / 16 * 16;
        const Ref<Memory> memory = Memory::allocate(pitch * 1088 * 3 / 2);
        std::fill_n(memory->host(), memory->size(), 0);
        const Frame padded(tight.format(), {{memory, 0, pitch}, {memory, pitch * 1088, pitch}});
        ref::write_codes(ref::read_codes(tight), padded);
        EXPECT_TRUE(matches(run("", padded, {"rgba"}), ref::decode(tight), {"rgba"}));
    }
}

TEST(Formats, TheSpareLumaOfAnOddWidthRepeatsTheLast) {
    const Frame result = run("", random_frame({"i420", 5, 2}), {"yuy2"});
    for (const int y : {0, 1}) EXPECT_EQ(result.row(0, y)[10], result.row(0, y)[8]);
}

TEST(Formats, FloatsAreClippedOnlyOnTheWayToIntegers) {
    const Frame input = flat_frame({"rgbaf32", 2, 2}, {-1e30, 1e30, 0.25, 2});
    EXPECT_TRUE(same_pixels(run("", input), input));
    EXPECT_TRUE(same_pixels(run("", input, {"rgba"}), flat_frame({"rgba", 2, 2}, {0, 255, 64, 255})));
}

}  // namespace
}  // namespace clumen::test
