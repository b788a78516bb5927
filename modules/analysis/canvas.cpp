#include "modules/analysis/canvas.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <clumen/base/text.h>

namespace clumen {
namespace {

constexpr int black = 1;
constexpr int glyph_width = 3;
constexpr int glyph_height = 5;

/// In octal, each digit is a row, from the top.
int glyph(char letter) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789-_.% ";
    constexpr std::array<int, letters.size()> shapes{
        025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655,
        044447, 057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552,
        055775, 055255, 055222, 071247, 075557, 026227, 071747, 071317, 055711, 074717, 074757,
        071122, 075757, 075717, 000700, 000007, 000002, 051245, 000000};
    constexpr int question_mark = 061202;
    const size_t index = letters.find(letter);
    return index == std::string_view::npos ? question_mark : shapes[index];
}

int ink_of(const std::string& label) {
    const unsigned sum = std::accumulate(label.begin(), label.end(), 0U,
                                         [](unsigned so_far, uint8_t letter) { return so_far + letter; });
    return black + 1 + static_cast<int>(sum % (Canvas::inks - black - 1));
}

}  // namespace

Canvas::Canvas(std::span<float> cells, const Grid& grid, int cell) : cells_(cells), grid_(grid), cell_(cell) {
    std::ranges::fill(cells_, 0.0f);
}

Canvas::Cells Canvas::touched_by(const RegionOfInterest& region) const {
    const auto end = [&](double pixels) { return static_cast<int>(std::ceil(pixels / cell_)); };
    return {static_cast<int>(region.x / cell_), static_cast<int>(region.y / cell_),
            end(region.x + region.width), end(region.y + region.height)};
}

std::span<float> Canvas::row(int y, int left, int right) const {
    left = std::max(left, 0);
    right = std::min(right, grid_.width);
    if (y < 0 || y >= grid_.height || left >= right) return {};
    return cells_.subspan(static_cast<size_t>(y) * grid_.width + left, right - left);
}

void Canvas::fill(const Cells& cells, int ink) {
    for (int y = cells.top; y < cells.bottom; ++y)
        std::ranges::fill(row(y, cells.left, cells.right), static_cast<float>(ink));
}

void Canvas::write(std::string_view text, int x, int y) {
    for (const char letter : text) {
        const int shape = glyph(letter);
        for (int bit = 0; bit < glyph_width * glyph_height; ++bit) {
            const int right = x + glyph_width - bit % glyph_width;
            const int bottom = y + glyph_height - bit / glyph_width;
            if (shape >> bit & 1) fill({right - 1, bottom - 1, right, bottom}, black);
        }
        x += glyph_width + 1;
    }
}

void Canvas::draw(const RegionOfInterest& region) {
    const auto [left, top, right, bottom] = touched_by(region);
    const int ink = ink_of(region.label);
    fill({left, top, right, top + 1}, ink);
    fill({left, bottom - 1, right, bottom}, ink);
    fill({left, top, left + 1, bottom}, ink);
    fill({right - 1, top, right, bottom}, ink);

    std::string text = lowercase(region.label.substr(0, 32));
    if (region.confidence < 1) text += formatted(" {:.0f}%", 100 * region.confidence);
    const int width = static_cast<int>(text.size()) * (glyph_width + 1) + 1;
    const int x = std::max(std::min(left, grid_.width - width), 0);
    const int y = std::max(top - glyph_height - 1, 0);
    fill({x, y, x + width, y + glyph_height + 2}, ink);
    write(text, x + 1, y + 1);
}

void Canvas::raise(const RegionOfInterest& region, float value) {
    const auto [left, top, right, bottom] = touched_by(region);
    for (int y = top; y < bottom; ++y)
        for (float& cell : row(y, left, right)) cell = std::max(cell, value);
}

}  // namespace clumen
