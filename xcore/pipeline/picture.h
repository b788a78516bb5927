#pragma once

#include <array>
#include <optional>
#include <set>

#include <clumen/pipeline/stage.h>

namespace clumen {

enum class Filter { Bilinear, Bicubic, Area };

/// `input = scale * output + offset`, where pixel centres are whole numbers.
struct AxisMap {
    double scale = 1;
    double offset = 0;
};

/// A change of geometry, as a map from output pixels to input pixels.
struct Warp {
    std::string label;
    int width = 0;
    int height = 0;
    /// Of the output's x and y. With `transpose`, x's result is the input's row and y's its column.
    AxisMap x;
    AxisMap y;
    bool transpose = false;
    /// Unset for an exact map of whole pixels, which is the only kind that a mosaic can take.
    std::optional<Filter> filter;
    /// In place of the axis maps: a stage from place to place, as in cl_kernel/core/warp.cl. Leave its inputs
    /// out.
    std::optional<Stage> map;
    /// `map` bends gently wherever it has a picture, as a lens does, so it may be worked out on a mesh and
    /// interpolated.
    bool smooth = false;
};

/// Where a picture's pixels were in the input frame as it is stored, with maps as in a `Warp`.
struct Framing {
    /// Of that frame.
    int width = 0;
    int height = 0;
    AxisMap x;
    AxisMap y;
    bool transpose = false;
};

/// How the input's codes became values: `value = code * scale + bias`.
struct CodeScale {
    double scale = 1;
    double bias = 0;

    /// How many codes lie from 0 up to and including white.
    double count() const noexcept { return 1 / scale + 1; }
    double value_of(double code) const noexcept { return code * scale + bias; }
};

/// Red's column and row in the 2x2 block, as the constants of a stage that tells colours apart.
inline std::vector<int> red_site(BayerOrder order) {
    return {static_cast<int>(order) & 1, static_cast<int>(order) >> 1};
}

/// 0, 1 or 2 for red, green or blue. Sites count row by row.
inline int color_at(BayerOrder order, int site) {
    const int away = site ^ static_cast<int>(order);
    return (away & 1) + (away >> 1);
}

inline bool is_green(BayerOrder order, int site) {
    return color_at(order, site) == 1;
}

/// What flows from one handler to the next: planes, and what they mean. Change the one that you are given,
/// and return it, so that the fields that you do not know of stay as they are.
struct Picture {
    ColorModel model = ColorModel::Rgb;
    /// One for a mosaic or gray; Y, U, V; or R, G, B.
    Planes planes;
    std::optional<Plane> alpha;
    int width = 0;
    int height = 0;
    Colorimetry color;
    Rational pixel_aspect;

    BayerOrder order = BayerOrder::Rggb;
    /// For each site of the top-left 2x2 block, the site that it was in the input.
    std::array<int, 4> input_sites{0, 1, 2, 3};
    /// Warps with a map function leave it as it is.
    Framing framing;
    SensorInfo sensor;
    CodeScale codes;

    /// Names of the handlers that it has been through.
    std::set<std::string, std::less<>> applied;

    /// Geometry still to be done to `planes`. Only a handler that composes warps sees any.
    std::vector<Warp> pending_warps;
    /// The curve to restore once handlers stop needing linear light.
    std::optional<Transfer> pending_transfer;

    /// Alpha included.
    Planes all_planes() const {
        Planes all = planes;
        if (alpha) all.push_back(*alpha);
        return all;
    }

    void set_all_planes(Planes all) {
        if (alpha) {
            alpha = all.back();
            all.pop_back();
        }
        planes = std::move(all);
    }
};

}  // namespace clumen
