#include "tests/programs/messages.h"

#include <clumen/base/files.h>
#include <clumen/clumen.h>
#include <clumen/pipeline/graph.h>

#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

class Misspelt : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        const CLSource source{"dim.cl",
                              "#include \"core/math.cl\"\n"
                              "INLINE floatv dim(floatv in, Here at, Coefficients k) {\n"
                              "    return in * strenth;\n}"};
        picture.planes =
            graph.add({.source = source, .function = "dim", .inputs = {Operand::point(picture.planes)}});
        return picture;
    }
};

}  // namespace

void expect_located_messages(CLContext& context) {
    const TemporaryFolder folder;
    replace_file(folder.path() / "a b" / "helper.h",
                 "#pragma once\r\n\r\nint helper(void) { return first; }");
    replace_file(folder.path() / "main.cl",
                 "\xEF\xBB\xBFint start(void) { return zeroth; }\r\n"
                 "#if 0\r\n"
                 "#include \"a b/helper.h\"\r\n"
                 "#include \"not there, and not needed.h\"\r\n"
                 "#else\r\n"
                 "int middle(void) { return second; }\r\n"
                 "#endif\r\n"
                 "#include \"a b/helper.h\" /* over\r\n"
                 "    two lines */\r\n"
                 "  int end(void) { return third; }");
    EXPECT_TRUE(fails(
        [&] {
            context.load_program(folder.path() / "main.cl", {.defines = {{"SHIFTS_LINES", 1}}});
        },
        {"main.cl:1:26", "main.cl:6:27", "a b/helper.h:3:27", "main.cl:10:26"}, ErrorCode::Build));
    EXPECT_TRUE(
        fails([&] { context.program("\nint f(void) { return x; }"); }, {"<source>:2:22"}, ErrorCode::Build));
    EXPECT_TRUE(fails([&] { context.program("\n\n#include <absent.h>"); },
                      {"<source>:3:", "cannot find the included file absent.h"}, ErrorCode::Build));
}

void expect_located_messages_in_fused_kernel(const Ref<CLContext>& context) {
    Registry registry = Registry::standard();
    registry.add({.name = "dim", .create = create_handler<Misspelt>});
    Pipeline pipeline(context, "adjust brightness=0.1 ! dim", {}, registry);
    EXPECT_TRUE(fails(
        [&] {
            pipeline.configure(FrameFormat{"gray8", 16, 16});
        },
        {"dim.cl:3:17", "strenth"}, ErrorCode::Build));
}

}  // namespace clumen::test
