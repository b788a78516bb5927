#include <cstdlib>
#include <filesystem>
#include <iostream>

#include <gmock/gmock.h>

#include <clumen/base/log.h>

int main(int argc, char** argv) {
    // Compiled kernels go beside the program, not into the user's own cache.
    const auto cache = std::filesystem::absolute(argv[0]).parent_path() / "kernel-cache";
    setenv("CLUMEN_CACHE_DIR", cache.c_str(), /*overwrite=*/0);
    // Tests read the warnings, whatever the user likes to see.
    setenv("CLUMEN_LOG", "warning", /*overwrite=*/1);
    clumen::set_log_sink([](clumen::LogLevel level, std::string_view message) {
        if (level == clumen::LogLevel::Error) std::cerr << message << '\n';
    });
    testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
