#include "modules/calibration/contact_sheet.h"

#include <algorithm>

namespace clumen::calibration {
namespace {

using lens::Vec2;

constexpr int greatest_tile = 1280;
constexpr int greatest_sheet = 3840;
constexpr int ring_radius = 4;

int parts(int whole, int part) {
    return (whole + part - 1) / part;
}

void draw_ring(const Frame& sheet, Vec2 centre, bool good) {
    const int reach = ring_radius + 2;
    const int column = static_cast<int>(centre.x);
    const int row = static_cast<int>(centre.y);
    for (int y = std::max(row - reach, 0); y <= std::min(row + reach, sheet.format().height - 1); ++y)
        for (int x = std::max(column - reach, 0); x <= std::min(column + reach, sheet.format().width - 1);
             ++x) {
            const double cover =
                std::clamp(1.3 - std::abs(length(Vec2{1.0 * x, 1.0 * y} - centre) - ring_radius), 0.0, 1.0);
            uint8_t* pixel = sheet.row(0, y) + 3 * x;
            for (int c = 0; c < 3; ++c)
                pixel[c] = static_cast<uint8_t>(std::lerp(pixel[c], c == (good ? 1 : 0) ? 255 : 0, cover));
        }
}

}  // namespace

size_t ContactSheet::add(const GrayPicture& picture) {
    const int factor = parts(std::max(picture.width, picture.height), greatest_tile);
    tiles_.push_back({picture.shrunk(factor), factor});
    return tiles_.size() - 1;
}

void ContactSheet::ring(size_t picture, Vec2 pixel, bool good) {
    tiles_[picture].rings.emplace_back(pixel, good);
}

Frame ContactSheet::draw() const {
    const int count = static_cast<int>(tiles_.size());
    const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
    int width = min_frame_size;
    int height = min_frame_size;
    for (const Tile& tile : tiles_) {
        width = std::max(width, tile.picture.width);
        height = std::max(height, tile.picture.height);
    }
    const int factor = parts(columns * std::max(width, height), greatest_sheet);
    width = parts(width, factor);
    height = parts(height, factor);

    Frame sheet =
        Frame::allocate(FrameFormat{"rgb", columns * width, parts(count, columns) * height}.with_defaults());
    std::fill_n(sheet.data(), sheet.pitch() * (sheet.format().height - 1) + 3 * sheet.format().width, 0);
    for (int i = 0; i < count; ++i) {
        const int left = i % columns * width;
        const int top = i / columns * height;
        const GrayPicture small = tiles_[i].picture.shrunk(factor);
        for (int y = 0; y < small.height; ++y)
            for (int x = 0; x < small.width; ++x)
                std::fill_n(sheet.row(0, top + y) + 3 * (left + x), 3, small.codes[y * small.width + x]);
        for (const auto& [pixel, good] : tiles_[i].rings)
            draw_ring(
                sheet,
                (pixel + Vec2{0.5, 0.5}) * (1.0 / (factor * tiles_[i].factor)) + Vec2{left - 0.5, top - 0.5},
                good);
    }
    return sheet;
}

}  // namespace clumen::calibration
