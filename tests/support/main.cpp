#include <cstdlib>
#include <filesystem>
#include <iostream>

#include <gmock/gmock.h>

#include <clumen/base/log.h>

#include "tests/support/folders.h"

int main(int argc, char** argv) {
    // PoCL compiles a program a second time to give the binary that clumen's cache wants. Its own cache
    // serves, and goes in the build tree, not into the user's.
    const auto cache = clumen::test::build_folder() / "tests/kernel-cache";
    setenv("POCL_CACHE_DIR", cache.c_str(), /*overwrite=*/0);
    setenv("CLUMEN_CACHE_DIR", "", /*overwrite=*/0);
    // Tests read the warnings, whatever the user likes to see.
    setenv("CLUMEN_LOG", "warning", /*overwrite=*/1);
    clumen::set_log_sink([](clumen::LogLevel level, std::string_view message) {
        if (level == clumen::LogLevel::Error) std::cerr << message << '\n';
    });
    testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
