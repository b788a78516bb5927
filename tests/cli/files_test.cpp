// File names, and the replacing of outputs.
#include <sys/stat.h>

#include "modules/io/output_file.h"
#include "modules/io/path.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

namespace fs = std::filesystem;
using Files = Sandbox;

TEST_F(Files, AnOutputIsReplacedOnlyAtCommitAndKeepsItsPermissions) {
    save("out", "old");
    chmod("out", 0640);
    io::OutputFile file("out", true);
    file.write("new");
    EXPECT_EQ(load("out"), "old");
    file.commit();
    EXPECT_EQ(load("out"), "new");
    EXPECT_EQ(fs::status("out").permissions(), fs::perms(0640));
    EXPECT_THAT(file_names(), ElementsAre("out"));
}

TEST_F(Files, AnUnfinishedOutputLeavesNothing) {
    io::OutputFile("out", true).write("new");
    EXPECT_THAT(file_names(), IsEmpty());
}

TEST_F(Files, ALinkIsWrittenThrough) {
    fs::create_directory("folder");
    fs::create_symlink("../target", "folder/link");
    io::OutputFile file("folder/link", true);
    file.write("new");
    file.commit();
    EXPECT_TRUE(fs::is_symlink("folder/link"));
    EXPECT_EQ(load("target"), "new");
}

TEST_F(Files, NoClobberKeepsAFileThatAppearsMeanwhile) {
    io::OutputFile file("out", false);
    save("out", "theirs");
    EXPECT_TRUE(fails([&] { file.commit(); }, {"'out' exists"}, ErrorCode::Io));
    EXPECT_EQ(load("out"), "theirs");
}

TEST(NumberedNames, OnlyAPlaceForANumberMakesOne) {
    const auto seventh = [](const std::string& name) {
        const auto numbered = io::NumberedName::parse(name);
        return numbered ? numbered->path(7) : "plain";
    };
    EXPECT_EQ(seventh("a/shot%04d.png"), "a/shot0007.png");
    EXPECT_EQ(seventh("50% %d_x.png"), "50% 7_x.png");
    EXPECT_EQ(seventh("%d"), "7");
    for (const char* name : {"100%done.png", "my%20dog.png", "%d/a.png", "a%s.png", "a%", "a%0"})
        EXPECT_EQ(seventh(name), "plain") << name;
}

TEST_F(Files, ASequenceIsReadInOrderOfNumberAcrossGaps) {
    for (const char* name : {"f10", "f9", "f0", "f012", "fx", "f"})
        save(std::string(name) + ".raw", std::string(4, name[1]));
    std::string firsts;
    for (const Frame& frame : read_all("f%d.raw", {"gray8", 2, 2}))
        firsts += static_cast<char>(*frame.data());
    EXPECT_EQ(firsts, "091");
}

TEST_F(Files, AFileThatExistsIsNotAPattern) {
    save("f%d.raw", "aaaa");
    save("f1.raw", "bbbb");
    EXPECT_EQ(*read_all("f%d.raw", {"gray8", 2, 2}).at(0).data(), 'a');
}

TEST_F(Files, ASequenceIsWrittenFromOneAndNeverOverItsInput) {
    const auto frames = noise_frames({"gray8", 4, 2}, 2);
    write_all({"f%02d.raw"}, frames);
    EXPECT_THAT(file_names(), ElementsAre("f01.raw", "f02.raw"));
    EXPECT_TRUE(same_frames(read_all("f%02d.raw", {"gray8", 4, 2}), frames));
    EXPECT_TRUE(fails([] { io::open_writer({"f%02d.raw"}, {.files = {"./f02.raw"}}); },
                      {"'f02.raw'", "also the input"}));
    fs::remove("f01.raw");
    EXPECT_TRUE(fails([] { io::open_writer({.path = "f%02d.raw", .overwrite = false}, {}); },
                      {"'f02.raw' exists"}, ErrorCode::Io));
}

}  // namespace
}  // namespace clumen::test
