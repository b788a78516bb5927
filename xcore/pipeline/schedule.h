#pragma once

#include <map>
#include <string>
#include <string_view>

#include <clumen/base/api.h>

namespace clumen {

/// How a window stage gets its neighbours.
enum class WindowMode {
    Auto,
    Inline,  ///< Straight from memory, where only point stages come before it; otherwise as `Tile`.
    Tile,    ///< From a tile in local memory.
    Pass,    ///< From a whole plane that an earlier kernel wrote.
};

/// "auto", "inline", "tile" or "pass". Parsing throws on any other name, with the choices.
CLUMEN_API std::string to_string(WindowMode mode);
CLUMEN_API WindowMode parse_window_mode(std::string_view name);

/// How kernels are shaped. It changes speed, never the picture by more than one code. Zeros and `Auto` are
/// chosen for the device.
struct Schedule {
    /// Off runs each stage as a kernel of its own.
    bool fuse = true;
    WindowMode windows = WindowMode::Auto;
    /// 2x2 blocks that a work-item handles at once: 1, 2, 4, 8 or 16.
    int lanes = 0;
    /// Pixels that a work-group makes. Rounded up to whole lanes, and shrunk to fit local memory.
    int tile_width = 0;
    int tile_height = 0;
    /// Work-items in a group.
    int group_size = 0;
    /// Values for what handlers leave open through `Graph::choose`, and where to cut the chain.
    std::map<std::string, int> choices;

    bool operator==(const Schedule&) const = default;
};

}  // namespace clumen
