#include "modules/calibration/flat_field.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>

#include "modules/tuning/shading.h"

namespace clumen::calibration {
namespace {

constexpr int cells_across = FlatField::columns;
constexpr int cells_down = FlatField::rows;
constexpr double least_flat_signal = 0.01;
/// How far a cell's gain may be from the mean of its two neighbours'. Lenses are smoother than that.
constexpr double greatest_bump = 0.1;
constexpr double greatest_gain = 16;

Area cell_of(const RawPicture& picture, int column, int row, double ceiling) {
    std::vector<RawPicture::Block> blocks;
    for (int y = row * picture.rows / cells_down; y < (row + 1) * picture.rows / cells_down; ++y)
        for (int x = column * picture.columns / cells_across;
             x < (column + 1) * picture.columns / cells_across; ++x)
            blocks.push_back(picture.at(x, y));
    return Area::of(blocks, ceiling);
}

void check_smooth(const std::vector<double>& gains, const RawPicture& picture) {
    for (int row = 1; row + 1 < cells_down; ++row) {
        for (int column = 1; column + 1 < cells_across; ++column) {
            const int at = row * cells_across + column;
            for (const int step : {1, cells_across})
                if (std::abs((gains[at - step] + gains[at + step]) / (2 * gains[at]) - 1) > greatest_bump)
                    fail(ErrorCode::BadData,
                         "this is no flat field: it has detail near {},{}; fill the view with an even "
                         "surface or a diffuser",
                         (2 * column + 1) * picture.columns / cells_across,
                         (2 * row + 1) * picture.rows / cells_down);
        }
    }
}

}  // namespace

FlatField FlatField::measure(const RawPicture& picture) {
    if (picture.columns < cells_across || picture.rows < cells_down)
        fail(ErrorCode::BadData, "a flat field must be at least {}x{}", 2 * cells_across, 2 * cells_down);
    const double ceiling = picture.ceiling();
    FlatField field{.color = cell_of(picture, cells_across / 2, cells_down / 2, ceiling).mean};
    for (int cell = 0; cell < cells_across * cells_down; ++cell) {
        const Area area = cell_of(picture, cell % cells_across, cell / cells_across, ceiling);
        if (area.clipped) fail(ErrorCode::BadData, "the flat field is clipped; take it with less exposure");
        if (std::ranges::min(area.mean) < least_flat_signal)
            fail(ErrorCode::BadData,
                 "part of the flat field is too dark; check the black level, or give it more exposure");
        for (size_t c = 0; c < 3; ++c) field.gains[c].push_back(1 / area.mean[c]);
    }
    normalise_shading(field.gains, cells_across, cells_down);
    for (const std::vector<double>& gains : field.gains) {
        check_smooth(gains, picture);
        if (const double most = std::ranges::max(gains); most > greatest_gain)
            fail(ErrorCode::BadData, "the flat field calls for a gain of {:.0f}, which is over {}", most,
                 greatest_gain);
    }
    return field;
}

}  // namespace clumen::calibration
