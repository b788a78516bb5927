#pragma once

#include <clumen/clumen.h>

#include "tests/support/fixtures.h"
#include "tests/support/frames.h"

namespace clumen::test {

/// Built from probe_plugin.cpp.
inline std::filesystem::path probe_plugin() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / ".libs/probe.so";
}

/// Most of these tests share this chain and so its kernel. On gray8 it adds 51.
inline constexpr const char* brighten = "adjust brightness=0.2";
inline constexpr int brighten_codes = 51;

/// No two neighbours are alike, and nothing clips when it is brightened twice.
inline Frame gray_pattern(int added = 0, int padding = 0) {
    return paint(
        {"gray8", 37, 21}, [=](int, int x, int y) { return (x * 7 + y * 13) % 150 + added; }, padding);
}

}  // namespace clumen::test
