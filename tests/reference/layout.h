// Where each format keeps its samples, by name alone.
#pragma once

#include <string>
#include <vector>

#include <clumen/image/frame.h>

#include "tests/reference/image.h"

namespace clumen::reference {

struct Layout {
    ColorModel model = ColorModel::Gray;
    /// For each plane, the samples that repeat along a row, such as "YUYV". M is a mosaic's.
    std::vector<std::string> planes;
    /// 32 for floats.
    int bits = 8;
    Subsampling chroma;
    int shift = 0;
    bool packed = false;
    std::string order;

    static Layout of(PixelFormat pixels);

    /// In the model's order, with alpha last: "YUV", "RGBA".
    std::string channels() const;
    Subsampling subsampling(char channel) const;
    size_t row_bytes(int plane, int width) const;
    int rows(int plane, int height) const;
};

/// A frame's samples as it stores them, one plane for each of `Layout::channels`.
using Codes = std::vector<Plane>;

Codes read_codes(const Frame& frame);

/// Rounds. Touches no byte past a row's end.
void write_codes(const Codes& codes, const Frame& frame);

}  // namespace clumen::reference
