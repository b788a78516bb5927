#include "tests/compiler/custom.h"
#include "tests/user/user_file.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string adding(const std::string& expression) {
    return "// clumen: point pixels=luma\n// clumen: param name=by default=0 min=0 max=99\n#include "
           "\"more.h\"\n"
           "float f(float in, Pixel at, float by) { return in + (" +
           expression + ") / 255; }\n";
}

double next_code(Pipeline& pipeline) {
    pipeline.push(flat_frame({"gray8", 8, 8}, {100}));
    return gray_at(pipeline.pull().value(), 0, 0);
}

TEST(Watch, ReloadsOnSaveAndOutlivesBrokenEdits) {
    UserFile file(adding("by + MORE"));
    file.save_beside("more.h", "#define MORE 0\n");
    Pipeline pipeline(context(), file.handler() + " by=10 watch=true");
    pipeline.configure({"gray8", 8, 8});
    EXPECT_EQ(next_code(pipeline), 110);
    file.save(adding("2 * by + MORE"));
    EXPECT_EQ(next_code(pipeline), 120);

    const CapturedLog log;
    file.save(adding("3 * by + typo"));
    EXPECT_EQ(next_code(pipeline), 120);
    file.save("// clumen: pointless\n");
    EXPECT_EQ(next_code(pipeline), 120);
    std::filesystem::remove(file.path());
    pipeline.set("kernel", "by", 20.0);
    EXPECT_EQ(next_code(pipeline), 140);
    EXPECT_THAT(log.messages(LogLevel::Warning), ElementsAre(HasSubstr("typo"), HasSubstr("pointless")));

    file.save(adding("by + MORE"));
    EXPECT_EQ(next_code(pipeline), 120);
    file.save_beside("more.h", "#define MORE 5\n");
    EXPECT_EQ(next_code(pipeline), 125);
}

TEST(Watch, AGoodEditOutlivesABrokenOneSavedWithIt) {
    UserFile first(adding("by"));
    UserFile second(adding("by"));
    for (UserFile* file : {&first, &second}) file->save_beside("more.h", "\n");
    Pipeline pipeline(context(),
                      first.handler() + " by=1 watch=true ! " + second.handler() + " by=10 watch=true");
    pipeline.configure({"gray8", 8, 8});
    EXPECT_EQ(next_code(pipeline), 111);
    EXPECT_EQ(pipeline.files().size(), 4U);
    first.save(adding("typo"));
    second.save(adding("2 * by"));
    EXPECT_EQ(next_code(pipeline), 121);
    first.save(adding("2 * by"));
    second.save(adding("typo"));
    EXPECT_EQ(next_code(pipeline), 122);
}

TEST(Watch, IsOffUnlessAskedFor) {
    UserFile file(adding("by"));
    file.save_beside("more.h", "\n");
    Pipeline pipeline(context(), file.handler() + " by=10");
    pipeline.configure({"gray8", 8, 8});
    file.save(adding("2 * by"));
    EXPECT_EQ(next_code(pipeline), 110);
}

}  // namespace
}  // namespace clumen::test
