#include <clumen/base/text.h>

#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Text, SplitKeepsEmptyPartsSoThatJoinUndoesIt) {
    EXPECT_THAT(split(",a,,b", ','), ElementsAre("", "a", "", "b"));
    EXPECT_THAT(split("", ','), ElementsAre(""));
    EXPECT_EQ(join(split(",a,,b", ','), ","), ",a,,b");
    EXPECT_EQ(join({}, ","), "");
}

TEST(Text, TrimsAndLowersOnlyAscii) {
    EXPECT_EQ(trim(" \t a b\r\n"), "a b");
    EXPECT_EQ(trim("  "), "");
    EXPECT_EQ(lowercase("@AZ[ NV12 É"), "@az[ nv12 É");
}

TEST(Text, ParsesWholeFiniteNumbers) {
    EXPECT_EQ(parse_number("1.5"), 1.5);
    EXPECT_EQ(parse_number("-.25"), -0.25);
    EXPECT_EQ(parse_number("+2e3"), 2000);
    for (const char* text : {"", "+", "1,5", "1.5x", " 1", "+-1", "nan", "inf", "1e999", "0x10"})
        EXPECT_EQ(parse_number(text), std::nullopt) << text;
}

TEST(Text, SuggestsTheNearestName) {
    const std::vector<std::string> names{"blur", "black-level", "sharpen", "white-balance"};
    EXPECT_EQ(suggest("sharpne", names), "did you mean 'sharpen'?");
    EXPECT_EQ(suggest("BLUR", names), "did you mean 'blur'?");
    EXPECT_EQ(suggest("blacklevel", names), "did you mean 'black-level'?");
    EXPECT_EQ(suggest("balance", names), "did you mean 'white-balance'?");
}

TEST(Text, ListsTheNamesWhenNoneIsNear) {
    EXPECT_EQ(suggest("denoise", {"blur", "crop"}), "choose from blur, crop");
    EXPECT_EQ(suggest("g", {"r", "b"}), "choose from r, b");
    EXPECT_EQ(suggest("", {"r", "b"}), "choose from r, b");
}

TEST(Text, FailThrowsTheCodeAndTheMessage) {
    EXPECT_TRUE(
        fails([] { fail(ErrorCode::Io, "{} of {:.1f}", "one", 2.0); }, {"one of 2.0"}, ErrorCode::Io));
}

TEST(Log, GoesToTheLatestSinkDownToTheChosenLevel) {
    const CapturedLog outer;
    {
        const CapturedLog inner;
        log(LogLevel::Warning, "first");
        log(LogLevel::Debug, "too fine");
        EXPECT_THAT(inner.messages(LogLevel::Warning), ElementsAre("first"));
        EXPECT_THAT(inner.messages(LogLevel::Debug), IsEmpty());
    }
    log(LogLevel::Warning, "second");
    EXPECT_THAT(outer.messages(LogLevel::Warning), ElementsAre("second"));
}

}  // namespace
}  // namespace clumen::test
