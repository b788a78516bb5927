#include <cmath>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "modules/tuning/tuning_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/folders.h"

namespace clumen::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

std::string sample() {
    return read_file(source_folder / "tests/released/tuning_1.json");
}

testing::AssertionResult refused(const std::string& text, std::vector<std::string> words) {
    words.emplace_back("my.json");
    return fails([&] { parse_tuning("my.json", text); }, words, ErrorCode::BadData);
}

/// A 16x12 table with one value in its first cell and another in the rest.
std::string table(double corner, double rest) {
    std::vector cells(192, formatted("{}", rest));
    cells[0] = formatted("{}", corner);
    return formatted("[{}]", join(cells, ","));
}

TEST(TuningFile, Version1IsReadAndWrittenAsItAlwaysWas) {
    const Tuning tuning = parse_tuning("sample", sample());
    EXPECT_THAT(*tuning.black_level, ElementsAre(64 / 1024.0, 63.5 / 1024, 63.5 / 1024, 66 / 1024.0));
    EXPECT_EQ(tuning.white_level, 1000 / 1024.0);
    EXPECT_EQ(tuning.noise, (NoiseModel{0.0002, 0.0008}));
    EXPECT_THAT(tuning.white_curve(2800), ElementsAre(0.8, 0.4));
    EXPECT_THAT(tuning.white_curve(9000), ElementsAre(0.5, 0.625));
    EXPECT_THAT(tuning.color_matrices(3000), ElementsAre(1.7, -0.5, -0.2, -0.3, 1.6, -0.3, 0, -0.6, 1.6));
    EXPECT_DOUBLE_EQ(tuning.tone_curve(0.09), 0.23);
    EXPECT_EQ(tuning.shading_grid->columns, 3);
    EXPECT_THAT(tuning.shading_grid->gains(4000)[2], ElementsAre(1.2, 1, 1.3, 1.1, 1, 1.2));
    EXPECT_EQ(
        write_tuning(tuning, 10, "An imaginary sensor. Every later clumen must read this file as it is."),
        sample());
}

TEST(TuningFile, AnyPartMayBeMissing) {
    const Tuning radial{.black_level = {{0.0625, 0.0625, 0.0625, 0.0625}},
                        .shading_radial = {{{{0.5, 0.25}, {0.4, 0}, {0.3, -0.1}}}}};
    for (const Tuning& tuning : {Tuning{}, radial})
        EXPECT_EQ(parse_tuning("written", write_tuning(tuning)), tuning);
}

TEST(TuningFile, FlareIsPartOfBlackButKeptApartInTheFile) {
    const Tuning tuning =
        parse_tuning("a", replaced(sample(), "[64, 63.5, 63.5, 66]", R"(64, "flare": [1, 4, 2])"));
    EXPECT_THAT(*tuning.black_level, ElementsAre(65 / 1024.0, 68 / 1024.0, 68 / 1024.0, 66 / 1024.0));
    EXPECT_THAT(write_tuning(tuning, 10),
                testing::AllOf(testing::HasSubstr(R"("black": 64,)"), testing::HasSubstr("[1, 4, 2]")));
}

TEST(TuningFile, IsReadHoweverAnEditorSavedIt) {
    std::string windows = "\xEF\xBB\xBF// Mine\r\n";
    std::string wide = "\xFF\xFE";
    for (const char c : sample()) {
        windows += c == '\n' ? "\r\n" : std::string(1, c);
        wide += {c, '\0'};
    }
    for (const std::string& text : {windows, wide})
        EXPECT_EQ(parse_tuning("saved", text), parse_tuning("plain", sample()));
}

TEST(TuningFile, AMistakeIsNamedByItsKey) {
    const auto with = [](const std::string& from, const std::string& to) {
        return replaced(sample(), from, to);
    };
    EXPECT_TRUE(refused(with("color_matrices", "colour_matrices"), {"did you mean 'color_matrices'"}));
    EXPECT_TRUE(refused(with("\"blue\": 1.6", "\"bleu\": 1.6"), {"white_balance[1].bleu", "'blue'"}));
    EXPECT_TRUE(refused(with("0, -0.6, 1.6", "0, -0.6"), {"color_matrices[0].matrix", "9 numbers", "has 8"}));
    EXPECT_TRUE(refused(with("1.3, 1, 1.4", "1.3, 0.5, 1.4"), {"tables[0].green[1]", "0.5", "from 1"}));
    EXPECT_TRUE(refused(with("66]", "4096]"), {"levels.black[3]", "999"}));
    EXPECT_TRUE(refused(with("\"bits\": 10,", ""), {"levels.bits is missing"}));
    EXPECT_TRUE(refused(with("0.0002", "\"0,0002\""), {"noise.shot", "must be a number"}));
    for (const char* endless : {"NaN", "1e999", "null"})
        EXPECT_TRUE(refused(with("0.0002", endless), {"shot"}));
    EXPECT_TRUE(refused(with("6500", "2800"), {"white_balance[1].temperature", "repeats 2800"}));
    EXPECT_TRUE(refused(with("\"read\"", "\"shot\""), {"'shot' is given twice"}));
    EXPECT_TRUE(refused(with("\"version\": 1", "\"version\": 2, \"new\": 1"), {"version is 2", "update"}));
    EXPECT_TRUE(refused(sample().substr(0, 300), {"not valid JSON", "line 13"}));
    EXPECT_TRUE(refused("{}", {"clumen-tuning"}));
    EXPECT_TRUE(refused("[1]", {"must be an object"}));
    EXPECT_TRUE(refused("", {"empty"}));
    EXPECT_TRUE(refused(std::string(100000, '['), {"nested"}));
}

TEST(TuningFile, IsParsedAgainOnlyOnceItHasChanged) {
    const TemporaryFolder folder;
    const auto file = folder.path() / "tuning.json";
    replace_file(file, sample());
    const auto first = load_tuning(file);
    EXPECT_EQ(load_tuning(file), first);
    replace_file(file, replaced(sample(), "1000", "1001"));
    EXPECT_EQ(load_tuning(file)->white_level, 1001 / 1024.0);
}

TEST(RaspberryPiTuning, MeansTheSameInBothLayouts) {
    const std::vector<std::string> algorithms{
        R"("rpi.black_level": {"black_level": 4096, "black_level_b": 4160})",
        R"("rpi.noise": {"reference_constant": 0, "reference_slope": 4})",
        R"("rpi.awb": {"ct_curve": [3000, 0.8, 0.4, 6000, 0.5, 0.7], "sensitivity_r": 1.25})",
        R"("rpi.agc": {"unused": 1})",
        R"("rpi.contrast": {"gamma_curve": [0, 0, 13107, 39321, 65535, 65535]})",
        R"("rpi.ccm": {"ccms": [{"ct": 4000, "ccm": [2, -1, 0, 0, 1, 0, 0, 0, 1]}]})",
        formatted(R"("rpi.alsc": {{"luminance_strength": 0.5, "luminance_lut": {},
                   "calibrations_Cr": [{{"ct": 3000, "table": {}}}, {{"ct": 5000, "table": {}}}],
                   "calibrations_Cb": [{{"ct": 4000, "table": {}}}]}})",
                  table(3, 1), table(3, 2), table(4, 4), table(1.2, 3))};
    const std::string second =
        formatted(R"({{"version": 2.0, "algorithms": [{{{}}}]}})", join(algorithms, "},{"));
    const Tuning tuning = parse_tuning("second", second);
    EXPECT_EQ(parse_tuning("first", formatted("{{{}}}", join(algorithms, ","))), tuning);

    EXPECT_THAT(*tuning.black_level, ElementsAre(0.0625, 0.0625, 0.0625, 65 / 1024.0));
    // At 10,000 codes above black, their deviation is 4 * 100 codes.
    EXPECT_NEAR(std::sqrt(tuning.noise->shot * 10000 / 61440) * 61440, 400, 1e-6);
    EXPECT_THAT(tuning.white_curve(3000), ElementsAre(DoubleNear(0.64, 1e-9), 0.4));
    EXPECT_NEAR(tuning.tone_curve(0.2), 0.6, 1e-9);
    EXPECT_EQ(tuning.color_matrices(4000)[1], -1);
    // Against the centre, the corner has 2 for luminance, 7/6 more for red and 0.4 for blue; the least is
    // 0.8.
    const auto gains = tuning.shading_grid->gains(4000);
    for (size_t c = 0; c < 3; ++c) {
        EXPECT_NEAR(gains[c][0], (std::array{7.0 / 3, 2.0, 0.8}[c]) / 0.8, 1e-9);
        EXPECT_NEAR(gains[c][6 * 16 + 8], 1 / 0.8, 1e-9);
    }

    EXPECT_TRUE(
        refused(replaced(second, "[2, -1,", "[2,"), {"algorithms[5].rpi.ccm.ccms[0].ccm", "9 numbers"}));
    EXPECT_TRUE(refused(replaced(second, "0.5, 0.7]", "0.5]"), {"ct_curve", "threes"}));
    EXPECT_TRUE(refused(replaced(second, "2.0", "3.0"), {"version is 3"}));
}

TEST(RaspberryPiTuning, MayGiveOnlyTheCornersGain) {
    const Tuning tuning = parse_tuning("a", R"({"rpi.alsc": {"corner_strength": 4}})");
    // The corner cell's centre has r^2 = 86.5 / 96, and the middle ones 0.5 / 96.
    EXPECT_NEAR(tuning.shading_grid->gains(5000)[1][0], std::pow((96 + 86.5) / (96 + 0.5), 2), 1e-9);
}

TEST(RaspberryPiTuning, RealFilesAreReadAsTheyAre) {
    if (!std::filesystem::exists(data_folder / "tuning"))
        GTEST_SKIP() << "there are no tuning files in " << data_folder;
    for (const auto& [name, columns] :
         {std::pair("imx219_vc4.json", 16), std::pair("imx477_pisp.json", 32)}) {
        const auto tuning = load_tuning(data_folder / "tuning" / name);
        EXPECT_EQ(tuning->black_level->front(), 0.0625);
        EXPECT_EQ(tuning->color_matrices.knots.size(), 6U);
        EXPECT_GT(tuning->white_curve(3000)[0], tuning->white_curve(6000)[0]);
        EXPECT_EQ(tuning->shading_grid->columns, columns);
        for (const auto& gains : tuning->shading_grid->gains(4000))
            EXPECT_THAT(gains, testing::Each(testing::Ge(1)));
        EXPECT_NO_THROW(parse_tuning("converted", write_tuning(*tuning)));
    }
}

}  // namespace
}  // namespace clumen::test
