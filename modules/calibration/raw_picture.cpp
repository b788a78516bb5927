#include "modules/calibration/raw_picture.h"

#include <algorithm>
#include <numeric>

namespace clumen::calibration {
namespace {

unsigned code_at(const uint8_t* row, int x, PixelFormat pixels) {
    if (pixels.sample_type() == SampleType::U8) return row[x];
    if (pixels.sample_type() == SampleType::U16)
        return (row[2 * x] | row[2 * x + 1] << 8) >> pixels.bit_shift();
    // CSI-2 stores the high bytes of 2 or 4 pixels, and then their low bits, the first pixel's lowest.
    const int spare = pixels.bits() - 8;
    const int count = spare == 4 ? 2 : 4;
    const int low_bytes = count * spare / 8;
    const uint8_t* group = row + x / count * (count + low_bytes);
    unsigned low = 0;
    for (int byte = 0; byte < low_bytes; ++byte) low |= group[count + byte] << 8 * byte;
    return group[x % count] << spare | (low >> x % count * spare & ((1 << spare) - 1));
}

/// `source(x, y)` is each block.
template <typename Source>
RawPicture generate(int columns, int rows, Source source) {
    RawPicture picture{columns, rows};
    picture.blocks.reserve(static_cast<size_t>(columns) * rows);
    for (int y = 0; y < rows; ++y)
        for (int x = 0; x < columns; ++x) picture.blocks.push_back(source(x, y));
    return picture;
}

double trimmed_mean(std::vector<float> values) {
    std::ranges::sort(values);
    const auto spare = std::ssize(values) / 20;
    return std::accumulate(values.begin() + spare, values.end() - spare, 0.0) /
           static_cast<double>(std::ssize(values) - 2 * spare);
}

}  // namespace

RawPicture RawPicture::unpack(const Frame& mosaic, const Levels& levels) {
    const FrameFormat& shape = mosaic.format();
    const int red = static_cast<int>(shape.pixels.bayer_order());
    RawPicture picture = generate(shape.width / 2, shape.height / 2, [&](int x, int y) {
        const int column = shape.orientation.mirror ? shape.width / 2 - 1 - x : x;
        Block block{};
        for (int site = 0; site < 4; ++site) {
            const double code = code_at(mosaic.row(0, 2 * y + site / 2), 2 * column + site % 2, shape.pixels);
            block[site ^ red] =
                static_cast<float>((code - levels.black[site]) / (levels.white - levels.black[site]));
        }
        return block;
    });
    for (int turn = 0; turn < (shape.orientation.quarter_turns & 3); ++turn)
        picture = generate(picture.rows, picture.columns,
                           [&](int x, int y) { return picture.at(y, picture.rows - 1 - x); });
    return picture;
}

RawPicture RawPicture::halved() const {
    return generate(columns / 2, rows / 2, [&](int x, int y) {
        Block mean{};
        for (int part = 0; part < 4; ++part)
            for (size_t site = 0; site < 4; ++site)
                mean[site] += at(2 * x + part % 2, 2 * y + part / 2)[site] / 4;
        return mean;
    });
}

double RawPicture::ceiling() const {
    constexpr double near_white = 0.98;
    float peak = 0;
    for (const Block& block : blocks) peak = std::max(peak, std::ranges::max(block));
    return peak > 0.75 ? std::min<double>(peak, near_white) : near_white;
}

Area Area::of(const std::vector<RawPicture::Block>& blocks, double ceiling) {
    Area area;
    for (size_t site = 0; site < 4; ++site) {
        std::vector<float> values(blocks.size());
        std::ranges::transform(blocks, values.begin(), [&](const auto& block) { return block[site]; });
        area.clipped |= std::ranges::count_if(values, [&](float value) { return value >= ceiling; }) >
                        std::ssize(values) / 20;
        area.mean[(site + 1) / 2] += trimmed_mean(std::move(values)) / (site == 1 || site == 2 ? 2 : 1);
    }
    return area;
}

}  // namespace clumen::calibration
