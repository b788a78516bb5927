// What a user's kernel file says of itself, in `// clumen:` comments. docs/user-kernels.md is the reference.
#pragma once

#include <clumen/pipeline/stage.h>

#include "modules/user/symbols.h"

namespace clumen {

struct Declaration {
    enum class Kind { Point, Window, Warp, Pass };
    enum class Pixels { Rgb, Yuv, Luma, Each, Bayer };

    /// A define whose value `autotune` picks.
    struct Tunable {
        std::string name;
        std::vector<int> values;
    };

    CLSource source;
    Symbols symbols;

    Kind kind = Kind::Point;
    Pixels pixels = Pixels::Rgb;
    std::string function;
    /// The function takes lanes, not single pixels.
    bool lane_typed = false;
    bool linear = false;
    int radius = 1;
    /// A pass's work-group: two numbers or tunables' names, or nothing.
    std::vector<std::string> group;
    std::vector<Parameter> parameters;
    std::vector<Tunable> tunables;

    /// How many planes one call works on.
    int channels() const { return pixels == Pixels::Rgb || pixels == Pixels::Yuv ? 3 : 1; }

    /// Throws `InvalidArgument`, with the file and line.
    static Declaration parse(CLSource source);
};

}  // namespace clumen
