#include <regex>
#include <sstream>

#include <clumen/base/files.h>
#include <clumen/base/text.h>
#include <clumen/cl/source_lines.h>
#include <clumen/cl/source_text.h>

#include "tests/programs/messages.h"
#include "tests/support/fixtures.h"
#include "tests/support/folders.h"

namespace clumen::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Includes : public testing::Test {
protected:
    /// The lines of the text that are not directives.
    std::string code() const {
        std::string all;
        for (const SourceLine& line : source_lines(text.text()))
            if (line.directive.empty()) all += line.code;
        return all;
    }

    TemporaryFolder folder;
    SourceText text;
};

TEST_F(Includes, AreFoundBesideTheFileThenInMemoryThenInFoldersThenInClumen) {
    const fs::path main = folder.write(
        "src/main.cl", "#include \"a.h\"\n#include \"b.h\"\n#include <c.h>\n#include \"core/lanes.cl\"");
    const fs::path beside = folder.write("src/a.h", "beside;");
    for (const char* name : {"a.h", "b.h"}) text.add_header({name, "memory;"});
    for (const char* name : {"lib/a.h", "lib/b.h"}) folder.write(name, "wrong;");
    const fs::path in_folder = folder.write("lib/c.h", "folder;");
    text.add_include_folder(folder.path() / "lib");
    text.add_file(CLSource::load(main));
    EXPECT_THAT(code(), testing::StartsWith("beside;memory;folder;"));
    EXPECT_THAT(text.text(), HasSubstr("#line 1 \"core/lanes.cl\""));
    EXPECT_THAT(text.files(), ElementsAre(main, beside, in_folder));
}

TEST_F(Includes, OfClumensOwnFilesAreNeverTheUsers) {
    text.add_header({"core/lanes.cl", "impostor;"});
    text.add_file(CLSource::builtin("core/stage.cl"));
    EXPECT_THAT(code(), Not(HasSubstr("impostor")));
}

TEST_F(Includes, RepeatOnlyWithoutAGuard) {
    folder.write("once.h", "#pragma once\nonce;");
    folder.write("guard.h", "// why\n#ifndef G\n#define G\nguard;\n#endif // G\n");
    folder.write("plain.h", "plain;");
    folder.write("half.h", "#ifndef H\n#define H\n#endif\nhalf;");
    std::string twice;
    for (const char* name :
         {"once.h", "./once.h", "guard.h", "guard.h", "plain.h", "plain.h", "half.h", "half.h"})
        twice += formatted("#include \"{}\"\n", name);
    const CLSource main = CLSource::load(folder.write("main.cl", twice));
    text.add_file(main);
    text.add_file(main);
    EXPECT_EQ(code(), "once;guard;plain;plain;half;half;");
}

TEST_F(Includes, InCommentsAndStringsAreLeftAlone) {
    text.add_header({"a.h", "found;"});
    text.add_text(
        "main",
        "/*\n#include \"a.h\"\n*/\n// \\\n#include \"a.h\"\n\"/*\";\n /**/ # include \\\n\"a.h\" // yes");
    EXPECT_EQ(code(), "\"/*\";found;");
}

TEST_F(Includes, InACycleEndAtAGuardOrAreAnError) {
    text.add_header({"a.h", "#pragma once\n#include \"b.h\"\na;"});
    text.add_header({"b.h", "#include \"a.h\"\nb;"});
    text.add_header({"loop.h", "\n#include \"loop.h\""});
    text.add_text("main", "#include \"a.h\"");
    EXPECT_EQ(code(), "b;a;");
    EXPECT_THAT(text.text(), Not(HasSubstr("#error")));
    text.add_text("other", "#include \"loop.h\"");
    EXPECT_THAT(text.text(), HasSubstr("#line 2 \"loop.h\"\n#error loop.h includes itself"));
}

TEST_F(Includes, InBranchesAreCompiledOnceWhicheverIsTaken) {
    text.add_header({"one.h", "#pragma once\nint one(void) { return 1; }"});
    text.add_text("main",
                  "#if FIRST\n#include \"one.h\"\n#endif\n#include \"one.h\"\n"
                  "kernel void f(global int* out) { *out = one(); }");
    const auto uncached = CLContext::create(context()->device(), ProgramCache(""));
    for (const bool first : {false, true})
        EXPECT_NO_THROW(uncached->program(text.text(), {.defines = {{"FIRST", first}}}));
}

TEST_F(Includes, KeyTheCache) {
    const fs::path main = folder.write("main.cl", "#include \"name.h\"\nkernel void NAME(void) {}");
    const auto fresh = CLContext::create(context()->device(), ProgramCache(""));
    for (const char* name : {"before", "after"}) {
        folder.write("name.h", formatted("#define NAME {}", name));
        EXPECT_EQ(fresh->load_program(main)->kernels().at(0).name, name);
    }
}

TEST_F(Includes, FilesAreNormalisedOrRefusedByName) {
    EXPECT_EQ(CLSource::load(folder.write("a.cl", "\xEF\xBB\xBFone\r\ntwo\rthree")).text,
              "one\ntwo\nthree\n");
    EXPECT_EQ(CLSource::load(folder.write("b.cl", {"\xFE\xFF\0k\0\xE9", 6})).text, "k\xC3\xA9\n");
    EXPECT_TRUE(fails([&] { CLSource::load(folder.write("wide.cl", "\xFF\xFEk")); }, {"wide.cl", "UTF-16"},
                      ErrorCode::BadData));
    EXPECT_TRUE(fails(
        [&] {
            CLSource::load(folder.write("a.png", {"x\0y", 3}));
        },
        {"a.png", "not text"}, ErrorCode::BadData));
    EXPECT_TRUE(fails([&] { CLSource::load(folder.path() / "none.cl"); }, {"none.cl"}, ErrorCode::Io));
    EXPECT_TRUE(
        fails([&] { text.add_text("open.cl", "\n/* and"); }, {"open.cl:2", "comment"}, ErrorCode::Build));
}

// Any two of them may end up in one fused kernel.
TEST(KernelFiles, NoTwoDefineOneFunctionName) {
    const std::regex definition(R"(^\w[\w *]* ([a-z]\w*)\()");
    std::map<std::string, fs::path> homes;
    for (const fs::path& file : fs::recursive_directory_iterator(source_folder / "cl_kernel")) {
        if (file.extension() != ".cl") continue;
        std::istringstream text(read_file(file));
        std::smatch found;
        for (std::string line; std::getline(text, line);) {
            if (!std::regex_search(line, found, definition)) continue;
            EXPECT_EQ(homes.emplace(found[1], file).first->second, file) << found[1];
        }
    }
    EXPECT_EQ(homes["block_mean"].filename(), "chroma.cl");
}

TEST(Messages, GiveTheUsersFileLineAndColumn) {
    expect_located_messages(*context());
}

TEST(Messages, DoSoInsideFusedKernels) {
    expect_located_messages_in_fused_kernel(context());
}

TEST(Messages, FromACompilerThatIgnoresLineDirectivesAreMapped) {
    const std::string source = "a\n#line 10 \"x\\\"y.cl\"\nb \\\nc\n/*\n#line 1 \"no\"\n*/\n#line 5\nd";
    EXPECT_EQ(locate_messages("<kernel>:1:2: <kernel>:4:7: <kernel>:7:1 <kernel>:9:1 <kernel>:99:1 <kernel>:",
                              source),
              "<source>:1:2: x\"y.cl:11:7: x\"y.cl:14:1 x\"y.cl:5:1 <kernel>:99:1 <kernel>:");
}

}  // namespace
}  // namespace clumen::test
