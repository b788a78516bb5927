#pragma once

#include <array>
#include <vector>

#include <clumen/image/frame.h>

namespace clumen::calibration {

using Rgb = std::array<double, 3>;

/// In sensor codes. Black is for each site of the frame's top-left 2x2 block.
struct Levels {
    std::array<double, 4> black{};
    double white = 0;
};

/// A mosaic on the host, upright, as 2x2 blocks with black at 0 and white at 1.
struct RawPicture {
    /// Red, green beside red, green beside blue, and blue.
    using Block = std::array<float, 4>;

    int columns = 0;
    int rows = 0;
    std::vector<Block> blocks;

    /// Drops an odd last row or column.
    static RawPicture unpack(const Frame& mosaic, const Levels& levels);

    const Block& at(int x, int y) const { return blocks[static_cast<size_t>(y) * columns + x]; }
    Rgb color(int x, int y) const {
        const Block& block = at(x, y);
        return {block[0], (block[1] + block[2]) / 2, block[3]};
    }

    RawPicture halved() const;
    /// Samples from here up may be clipped. Some sensors stop short of their greatest code.
    double ceiling() const;
};

/// What the blocks of an even area hold.
struct Area {
    /// Leaving out the highest and lowest twentieths, and so hot pixels and dust.
    Rgb mean{};
    bool clipped = false;

    static Area of(const std::vector<RawPicture::Block>& blocks, double ceiling);
};

}  // namespace clumen::calibration
