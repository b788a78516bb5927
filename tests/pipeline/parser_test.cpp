#include <clumen/base/text.h>

#include "tests/support/run.h"

namespace clumen::test {
namespace {

Value value_of(const std::string& description, std::string_view handler, std::string_view parameter) {
    return Pipeline(context(), description).handler(handler)->settings()->value(parameter);
}

testing::AssertionResult refused(const std::string& description, const std::vector<std::string>& words = {}) {
    return fails([&] { Pipeline::parse(description); }, words) << " (" << description << ')';
}

TEST(Parser, ReadsNumbersListsAndChoices) {
    EXPECT_EQ(value_of("sharpen amount=+2.5e-1", "sharpen", "amount"), Value(0.25));
    EXPECT_EQ(value_of("black-level level=1,2.5,3,4", "black-level", "level"),
              Value(std::vector{1.0, 2.5, 3.0, 4.0}));
    EXPECT_EQ(value_of("demosaic method=bilinear", "demosaic", "method"), Value("bilinear"));
    EXPECT_EQ(value_of("sharpen", "sharpen", "amount"), Value(0.5));
}

TEST(Parser, NeedsNoSpaceAroundTheSeparatorAndTakesAny) {
    for (const char* text : {"blur!sharpen amount=2!flip", " \tblur\n  !\n sharpen   amount=2 \n"})
        EXPECT_EQ(value_of(text, "sharpen", "amount"), Value(2.0)) << text;
    EXPECT_NO_THROW(Pipeline::parse(" \n"));
}

TEST(Parser, QuotesAndBackslashesProtectAnyCharacter) {
    const std::vector<std::pair<std::string, std::string>> labels{{R"("a ! b")", "a ! b"},
                                                                  {R"('say "x=1"')", R"(say "x=1")"},
                                                                  {R"("it's")", "it's"},
                                                                  {R"(a\ \!\\)", R"(a !\)"},
                                                                  {R"("a\"b")", R"(a"b)"}};
    for (const auto& [typed, label] : labels)
        EXPECT_EQ(value_of(formatted("sharpen ! sharpen name={} amount='2'", typed), label, "amount"),
                  Value(2.0))
            << typed;
    EXPECT_EQ(value_of(R"(black-level level="1, 2, 3, 4")", "black-level", "level"),
              Value(std::vector{1.0, 2.0, 3.0, 4.0}));
}

TEST(Parser, AHandlerIsFoundByItsLabelOrElseIsTheFirstOfItsKind) {
    const std::string text = "sharpen amount=1 ! sharpen amount=2 name=second";
    EXPECT_EQ(value_of(text, "sharpen", "amount"), Value(1.0));
    EXPECT_EQ(value_of(text, "second", "amount"), Value(2.0));
    EXPECT_TRUE(fails([&] { value_of(text, "secnod", "amount"); }, {"secnod", "did you mean 'second'?"}));
}

TEST(Parser, AMisspellingGetsTheNearestName) {
    EXPECT_TRUE(refused("blur ! sharpne", {"sharpne", "did you mean 'sharpen'?"}));
    EXPECT_TRUE(refused("sharpen amuont=1", {"sharpen", "amuont", "did you mean 'amount'?"}));
    EXPECT_TRUE(refused("demosaic method=malver", {"malver", "'malvar'"}));
    EXPECT_TRUE(refused("isp black-level.levle=1", {"levle", "level'?"}));
    EXPECT_TRUE(refused("isp gama=off", {"gama", "did you mean 'gamma'?"}));
}

TEST(Parser, AWrongValueIsRefusedWithWhatWouldBeRight) {
    EXPECT_TRUE(refused("sharpen amount=lots", {"amount", "lots"}));
    EXPECT_TRUE(refused("sharpen amount=0,5", {"amount", "0,5"}));
    EXPECT_TRUE(refused("sharpen amount=nan", {"amount"}));
    EXPECT_TRUE(refused("crop x=1.5", {"x", "1.5"}));
    EXPECT_TRUE(refused("color-matrix m=1,0,0", {"9"}));
    EXPECT_TRUE(refused("black-level level=1,2", {"level", "4"}));
    EXPECT_TRUE(refused("flip direction=sideways", {"horizontal", "vertical", "both"}));
    EXPECT_TRUE(refused("gamma curve=0", {"curve"}));
    EXPECT_TRUE(refused("isp gamma=maybe", {"maybe"}));
}

TEST(Parser, EveryNumberIsHeldToItsDeclaredRange) {
    const Registry registry = Registry::standard();
    int checked = 0;
    for (const HandlerInfo& handler : registry.handlers()) {
        for (const Parameter& parameter : handler.parameters) {
            if (parameter.type != Parameter::Type::Number && parameter.type != Parameter::Type::Integer)
                continue;
            const auto with = [&](double value) {
                const char* needed = handler.name == "stabilize" ? "gyro=log.csv" : "";
                return formatted("{} {} {}={}", handler.name, needed, parameter.name, value);
            };
            const std::string range = formatted("{} to {}", parameter.minimum, parameter.maximum);
            EXPECT_NO_THROW(Pipeline::parse(with(parameter.minimum) + " ! " + with(parameter.maximum)));
            EXPECT_TRUE(refused(with(parameter.minimum - 1), {range}));
            EXPECT_TRUE(refused(with(parameter.maximum + 1), {range}));
            ++checked;
        }
    }
    EXPECT_GE(checked, 15);
}

TEST(Parser, BrokenSyntaxIsRefused) {
    for (const char* text : {"!", "blur !", "! blur", "blur ! ! sharpen", "blur sigma", "blur sigma=",
                             "blur =1", "sigma=1", "blur name='open", "blur name=a ! sharpen name=a"})
        EXPECT_TRUE(refused(text));
    EXPECT_TRUE(refused("blur sharpen", {"sharpen"}));
}

TEST(Registry, IsSortedAndEverythingInItHasHelp) {
    const Registry registry = Registry::standard();
    std::vector<std::string> names;
    for (const HandlerInfo& handler : registry.handlers()) {
        names.push_back(handler.name);
        EXPECT_NE(handler.summary, "") << handler.name;
        for (const Parameter& parameter : handler.parameters)
            EXPECT_NE(parameter.help, "") << handler.name << ' ' << parameter.name;
    }
    EXPECT_THAT(names, testing::WhenSorted(testing::ElementsAreArray(names)));
    EXPECT_THAT(names, testing::IsSupersetOf({"adjust", "black-level", "blur", "color-matrix", "crop",
                                              "demosaic", "flip", "gamma", "isp", "rotate", "scale",
                                              "sharpen", "white-balance"}));
}

TEST(Registry, ACopyTakesNewNamesButNotTakenOnes) {
    Registry registry = Registry::standard();
    HandlerInfo info = registry.find("blur");
    EXPECT_TRUE(fails([&] { registry.add(info); }, {"blur"}));
    info.name = "soften";
    registry.add(info);
    EXPECT_NO_THROW(Pipeline::parse("soften sigma=2", registry));
    EXPECT_TRUE(refused("soften"));
}

TEST(Settings, ASnapshotKeepsItsValuesAndKnowsWhichWereGiven) {
    const auto handler = Registry::standard().create("sharpen");
    const auto before = handler->settings();
    handler->set("amount", "0.5");
    EXPECT_FALSE(before->is_set("amount"));
    EXPECT_TRUE(handler->settings()->is_set("amount"));
}

}  // namespace
}  // namespace clumen::test
