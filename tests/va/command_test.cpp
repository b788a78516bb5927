// The command, on the stand-ins.
#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "tests/support/shell.h"
#include "tests/va/support.h"

namespace clumen::test {
namespace {

using testing::ContainsRegex;

class Command : public Layered {
protected:
    /// Returns the exit status, and keeps all that was printed.
    int run(const std::string& variables, const std::string& arguments) {
        const Outcome outcome = shell(formatted("{} clumen {} 2>&1", variables, arguments));
        output = outcome.out;
        return outcome.status;
    }

    /// The driver's own vaGetDisplayDRM takes any file.
    int check(const std::string& variables) {
        replace_file(folder_.path() / "node", "");
        return run(formatted("LIBVA_DRIVER_NAME=clumen_test LIBVA_DRIVERS_PATH='{0}' "
                             "LD_PRELOAD=\"$LD_PRELOAD {0}/clumen_test_drv_video.so\" {1}",
                             stand_in_folder("va").string(), variables),
                   formatted("check-interop --display '{}'", path("node")));
    }

    std::string path(const char* name) const { return folder_.path() / name; }

    const std::string extensions =
        formatted("CLUMEN_TEST_EXTENSIONS='{} {} {}'", khronos_import, arm_import, intel_sharing);
    std::string output;

private:
    TemporaryFolder folder_;
};

TEST_F(Command, ListsEachDevicesRoutes) {
    ASSERT_EQ(run(extensions, "devices"), 0) << output;
    EXPECT_THAT(output, HasSubstr("dma-buf routes: khronos, arm, mapped, copy\n"
                                  "   VA routes: khronos, arm, intel, mapped, derived, copy\n"));
    ASSERT_EQ(run("", "devices"), 0) << output;
    EXPECT_THAT(output, HasSubstr("VA routes: mapped, derived, copy\n"));
}

TEST_F(Command, ChecksEveryRouteOnTiledAndLinearSurfaces) {
    ASSERT_EQ(check(extensions + " CLUMEN_TEST_VA='tiled shadows' CLUMEN_LOG=info"), 0) << output;
    for (const char* line :
         {"default +khronos +- +- +the layout is not linear", "default +intel +ok +ok +a copy on the device",
          "default +copy +ok +ok +a copy through the host", "linear +khronos +ok +ok +no copy",
          "linear +arm +ok +ok", "linear +mapped +ok +ok", "linear +derived +ok +ok",
          "input route: arm \\(no copy\\); not khronos: the options leave it out"})
        EXPECT_THAT(output, ContainsRegex(line));
}

TEST_F(Command, CatchesADriverThatHidesItsTiling) {
    EXPECT_EQ(check("CLUMEN_TEST_VA='tiled vaExportSurfaceHandle'"), 1);
    EXPECT_THAT(output, ContainsRegex("default +derived +WRONG +WRONG +picture 1 of 320x240"));
    EXPECT_THAT(output, ContainsRegex("linear +derived +ok +ok"));
    EXPECT_THAT(output, HasSubstr("1 check went wrong"));
}

TEST_F(Command, SaysWhatIsWrongWithADisplay) {
    EXPECT_EQ(run("", formatted("check-interop --display '{}'", path("missing"))), 1);
    EXPECT_THAT(output, ContainsRegex("cannot open .*missing.*--display"));
    replace_file(path("plain"), "");
    EXPECT_EQ(run("", formatted("check-interop --display '{}'", path("plain"))), 1);
    EXPECT_THAT(output, HasSubstr("not a DRM render node"));
}

}  // namespace
}  // namespace clumen::test
