#include <clocale>
#include <cstdlib>
#include <locale>

#include <clumen/base/text.h>

#include "tests/support/run.h"

namespace clumen::test {
namespace {

class Locale : public testing::Test {
protected:
    ~Locale() override { std::locale::global(std::locale::classic()); }

    static std::vector<std::string> sources() {
        return kernel_sources(Pipeline(context(), chain).explain({{"gray8", 2000, 1200}}));
    }

    void expect_no_change() const {
        EXPECT_EQ(sources(), classic_sources_);
        Pipeline pipeline(CLContext::create(context()->device(), ProgramCache("")), chain);
        pipeline.configure(input_.format());
        EXPECT_TRUE(same_pixels(run_all(pipeline, {input_}).at(0), classic_result_));
        EXPECT_EQ(to_string(Value(1234.5)), "1234.5");
    }

private:
    static constexpr const char* chain = "gamma curve=2.2 ! blur sigma=0.75 ! adjust brightness=-0.125";
    Frame input_ = random_frame({"gray8", 20, 10});
    Frame classic_result_ = run(chain, input_);
    std::vector<std::string> classic_sources_ = sources();
};

TEST_F(Locale, StreamsWithADecimalCommaChangeNothing) {
    struct German : std::numpunct<char> {
    protected:
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };
    std::locale::global(std::locale(std::locale::classic(), new German));
    expect_no_change();
}

TEST_F(Locale, GermanChangesNothing) {
    // Few machines have it installed, but most can make it.
    const TemporaryFolder folder;
    const std::string command =
        formatted("localedef -i de_DE -f UTF-8 '{}/de_DE.UTF-8' 2>/dev/null", folder.path().string());
    std::optional<ScopedVariable> path;
    // NOLINTNEXTLINE(bugprone-command-processor)
    if (std::system(command.c_str()) == 0) path.emplace("LOCPATH", folder.path().string());
    if (!std::setlocale(LC_ALL, "de_DE.UTF-8"))
        GTEST_SKIP() << "there is no de_DE.UTF-8; on Debian, install locales";
    ASSERT_STREQ(std::localeconv()->decimal_point, ",");
    expect_no_change();
}

}  // namespace
}  // namespace clumen::test
