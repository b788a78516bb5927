#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

#include <clumen/base/text.h>

#include "modules/color/cube.h"
#include "tests/reference/color.h"
#include "tests/support/folders.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

using Rgb = std::array<double, 3>;
using testing::ElementsAre;

struct Table {
    int size = 0;
    Rgb least{0, 0, 0};
    Rgb most{1, 1, 1};
    std::vector<Rgb> entries;

    double place(const Rgb& color, int c) const {
        return std::clamp((color[c] - least[c]) / (most[c] - least[c]), 0.0, 1.0) * (size - 1);
    }

    /// As a sum of tents, each of which is 1 at its own entry.
    Rgb as_curves(const Rgb& color) const {
        Rgb sum{};
        for (int c = 0; c < 3; ++c)
            for (int i = 0; i < size; ++i)
                sum[c] += entries[i][c] * std::max(1 - std::abs(place(color, c) - i), 0.0);
        return sum;
    }

    /// The same, with the tents of a lattice that is cut into tetrahedra along its gray diagonal.
    Rgb as_lattice(const Rgb& color) const {
        const Rgb at{place(color, 0), place(color, 1), place(color, 2)};
        Rgb sum{};
        for (int i = 0; i < std::ssize(entries); ++i) {
            const std::array index{i % size, i / size % size, i / size / size};
            const auto [low, high] = std::minmax({0.0, at[0] - index[0], at[1] - index[1], at[2] - index[2]});
            for (int c = 0; c < 3; ++c) sum[c] += entries[i][c] * std::max(1 - (high - low), 0.0);
        }
        return sum;
    }

    std::string rows() const {
        std::string text;
        for (const Rgb& entry : entries) text += formatted("{} {} {}\n", entry[0], entry[1], entry[2]);
        return text;
    }
};

/// Entries of noise, so that any wrong corner shows.
Table random_table(int size, int count, double low = 0, double high = 1) {
    std::mt19937 random(size);
    std::uniform_real_distribution value(low, high);
    Table table{size};
    for (int i = 0; i < count; ++i) table.entries.push_back({value(random), value(random), value(random)});
    return table;
}

ref::Image graded(const ref::Image& input, const Table& curves, const Table& lattice, double strength = 1) {
    const ref::Image rgb = ref::to_rgb(input);
    return ref::map_samples(rgb, [&](double own, int c, int x, int y) {
        Rgb color{rgb.planes[0](x, y), rgb.planes[1](x, y), rgb.planes[2](x, y)};
        if (curves.size) color = curves.as_curves(color);
        if (lattice.size) color = lattice.as_lattice(color);
        return std::lerp(own, color[c], strength);
    });
}

class Lut3d : public testing::Test {
protected:
    std::string with(const std::string& text) const { return "lut3d file=" + folder.write("a.cube", text); }

    auto reference(double strength = 1) const {
        return [=, this](const ref::Image& in) { return graded(in, {}, lattice, strength); };
    }

    TemporaryFolder folder;
    Table lattice = random_table(4, 64);
    const std::string plain = "LUT_3D_SIZE 4\n" + lattice.rows();
};

TEST_F(Lut3d, InterpolatesTetrahedraAndLeavesAlpha) {
    const Check check{with(plain), {"rgba"}, {"rgba"}, reference(), rounding};
    EXPECT_TRUE(agrees(check));
    // Narrow and wide lanes sort the entries in different ways.
    EXPECT_TRUE(agrees(check, Schedule{.lanes = 2}));
    EXPECT_TRUE(agrees(check, Schedule{.fuse = false, .lanes = 16}));
}

TEST_F(Lut3d, GradesDeepYuv) {
    EXPECT_TRUE(agrees({with(plain), {"p010"}, {"p010"}, reference(), {1, true}}));
}

TEST_F(Lut3d, OvershootIsClippedBeforeYuv) {
    lattice = random_table(4, 64, -0.5, 1.5);
    const auto clipped = [&](const ref::Image& in) {
        return ref::map_samples(graded(in, {}, lattice),
                                [](double v, int, int, int) { return std::clamp(v, 0.0, 1.0); });
    };
    EXPECT_TRUE(agrees({with("LUT_3D_SIZE 4\n" + lattice.rows()), {"p010"}, {"p010"}, clipped}));
}

TEST_F(Lut3d, AShaperAndDomainsReachPastBlackAndWhite) {
    Table curves = random_table(9, 9, -1, 3);
    curves.least = {-1, 0, 0.25};
    curves.most = {2, 4, 0.75};
    lattice.least.fill(-0.5);
    lattice.most.fill(2.5);
    const Frame input =
        paint({"rgbaf32", 97, 8}, [](int c, int x, int y) { return (x * (c + 2) + 7 * y) % 61 / 9.0 - 2; });
    const std::string head = "LUT_1D_SIZE 9\nDOMAIN_MIN -1 0 0.25\nDOMAIN_MAX 2 4 .75\n";
    EXPECT_TRUE(matches(
        run(with(head + "LUT_3D_SIZE 4\nLUT_3D_INPUT_RANGE -0.5 2.5\n" + curves.rows() + lattice.rows()),
            input),
        graded(ref::decode(input), curves, lattice), {"rgbaf32"}, {0.02}));
    EXPECT_TRUE(matches(run(with(head + curves.rows()), input), graded(ref::decode(input), curves, {}),
                        {"rgbaf32"}, {0.02}));
}

TEST_F(Lut3d, WhatIsNotANumberStaysInsideTheTable) {
    const auto result = [&](double red, double green) {
        return run(with(plain), flat_frame({"rgbaf32", 40, 2}, {red, green, 0.5, 1}));
    };
    EXPECT_TRUE(same_pixels(result(NAN, HUGE_VAL), result(0, 1)));
}

TEST_F(Lut3d, StrengthIsLive) {
    const Frame input = random_frame({"rgba", 33, 5});
    Pipeline pipeline(context(), with(plain));
    pipeline.configure(input.format());
    std::filesystem::remove(folder.path() / "a.cube");  // A new plan would miss it.
    for (const double strength : {0.0, 0.3}) {
        pipeline.set("lut3d", "strength", strength);
        EXPECT_TRUE(matches(run_all(pipeline, {input}).at(0), reference(strength)(ref::decode(input)),
                            {"rgba"}, rounding));
    }
}

TEST_F(Lut3d, IsOneKernelAndCanRetagItsResult) {
    const FrameFormat hdr{"p010", 64, 36, {Primaries::Bt2020, {Transfer::Hlg}, YuvMatrix::Bt2020}};
    const PlanSummary plan = Pipeline(context(), with(plain) + " result=bt709").explain({hdr});
    EXPECT_EQ(plan.steps.size(), 1);
    EXPECT_EQ(plan.output.color.transfer, Transfer{Transfer::Bt709});
    EXPECT_EQ(plan.output.color.primaries, Primaries::Bt709);
    EXPECT_EQ(plan.output.color.matrix, YuvMatrix::Bt709);
    EXPECT_THAT(Pipeline::files(with(plain)), ElementsAre(folder.path() / "a.cube"));
    EXPECT_TRUE(fails([&] { Pipeline(context(), "lut3d").explain({hdr}); }, {"file="}));
}

TEST_F(Lut3d, RealFilesAgreeWithTheReference) {
    if (!std::filesystem::exists(data_folder / "lut"))
        GTEST_SKIP() << "there are no tables in " << data_folder;
    struct File {
        std::string name;
        int curve_size;
        int lattice_size;
        double least = 0;
        double most = 1;
    };
    const Frame input = random_frame({"rgbaf32", 40, 20});
    for (const File& file :
         {File{"gmic_kodak_2383_constlclip", 0, 13}, File{"iridas_Colour_Correct", 0, 4},
          File{"resolve_RGB_1_0.5_0.25", 0, 4}, File{"resolve_With_Shaper", 10, 3, -0.1, 3},
          File{"iridas_ACES_Proxy_10_to_ACES", 32, 0}}) {
        const auto path = data_folder / "lut" / (file.name + ".cube");
        Table curves{
            file.curve_size, {file.least, file.least, file.least}, {file.most, file.most, file.most}};
        lattice = {file.lattice_size, curves.least, curves.most};
        std::ifstream lines(path);
        for (std::string line; std::getline(lines, line);)
            if (Rgb entry; std::istringstream(line) >> entry[0] >> entry[1] >> entry[2])
                (std::ssize(curves.entries) < curves.size ? curves : lattice).entries.push_back(entry);
        EXPECT_TRUE(matches(run("lut3d file=" + path.string(), input),
                            graded(ref::decode(input), curves, lattice), {"rgbaf32"}, {0.1}))
            << file.name;
    }
}

TEST(CubeFile, ReadsWhatToolsAndPeopleWrite) {
    for (const char* text : {
             "LUT_1D_SIZE 2\n0 0.25 -1\n1 0.5 2\n",
             "\xEF\xBB\xBFtitle \"No. #1, 2 3\"\r\n\r\n  lut_1d_Size\t2  # two\r\n+0. .25 -1e0\r\n#\r\n1 "
             "5E-1 2",
             "LUT_1D_SIZE 2\r0 0.25 -1#dark\r1 0.5 2\rDOMAIN_MAX 1 1 1\rLUT_1D_INPUT_RANGE 0 1\r\r",
         }) {
        const LookupTable curves = parse_cube("a.cube", text).curves;
        EXPECT_THAT(curves.entries, ElementsAre(ElementsAre(0, 0.25, -1), ElementsAre(1, 0.5, 2))) << text;
        EXPECT_THAT(curves.most, ElementsAre(1, 1, 1));
    }
}

TEST(CubeFile, VideoRangeFlagsScaleEitherSide) {
    const LookupTable curves =
        parse_cube("a.cube",
                   "LUT_1D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n0.0625611 0 0\n0.9188661 1 1\n")
            .curves;
    EXPECT_NEAR(-curves.least[0] / (curves.most[0] - curves.least[0]), 64 / 1023.0, 1e-6);
    EXPECT_NEAR((1 - curves.least[0]) / (curves.most[0] - curves.least[0]), 940 / 1023.0, 1e-6);
    EXPECT_NEAR(curves.entries[0][0], 0, 1e-6);
    EXPECT_NEAR(curves.entries[1][0], 1, 1e-6);
}

TEST(CubeFile, ABrokenOneIsAnErrorWithItsLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", ":1: the file ends with no LUT_3D_SIZE"},
        {"0 0 0\n", ":1: an entry comes before"},
        {"\nLUT_3D_SIZE 2\r\n0 0 0\r\n", ":3: the file ends after 1 of the 8"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n\n1 1 1\n", ":5: there are more entries than the 2"},
        {"LUT_1D_SIZE 2\n0 0\n", ":2: an entry takes 3 numbers, not 2"},
        {"LUT_1D_SIZE 2\n0 0 0 1\n", ":2: an entry takes 3 numbers, not 4"},
        {"LUT_1D_SIZE 2\nNaN 0 0\n", ":2: 'NaN' is not a number"},
        {"LUT_1D_SIZE 2\n0 0 1e39\n", ":2: '1e39' is not a number"},
        {"LUT_1D_SIZE 2\n0,5 0,5 0,5\n", "decimal point"},
        {"LUT_3D_SIZE 1\n", ":1: LUT_3D_SIZE takes a whole number from 2 to 256"},
        {"LUT_3D_SIZE 2000000000\n", "from 2 to 256"},
        {"LUT_3D_SIZE 2.5\n", "from 2 to 256"},
        {"LUT_3D_SIZE\n", "takes 1 number, not 0"},
        {"LUT_3D_SIZE 2\nLUT_3D_SIZE 3\n", ":2: LUT_3D_SIZE was given on line 1"},
        {"LUT_3D_SIZE 2\n0 0 0\nLUT_1D_SIZE 2\n", ":3: the 1D table must come before"},
        {"DOMIAN_MAX 2 2 2\n", "'domain_max'"},
        {"LUT_3D_INPUT_RANGE 1 1\n", ":1: the input range runs from 1 to 1"},
        {"LUT_1D_SIZE 2\nDOMAIN_MIN 0 2 0\n0 0 0\n1 1 1\n", ":2: the input range runs from 2 to 1"},
        {"LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nDOMAIN_MAX 3 3 3\n0 0 0\n1 1 1\n", ":3: the domain and"},
    };
    for (const auto& broken : cases)
        EXPECT_TRUE(fails([&] { parse_cube("a.cube", broken.first); }, {"a.cube:", broken.second},
                          ErrorCode::BadData))
            << broken.first;
}

}  // namespace
}  // namespace clumen::test
