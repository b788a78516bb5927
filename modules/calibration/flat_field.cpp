#include "modules/calibration/flat_field.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>

#include "modules/tuning/shading.h"

namespace clumen::calibration {
namespace {

constexpr int columns = FlatField::columns;
constexpr int rows = FlatField::rows;
constexpr double least_signal = 0.01;
/// How far a cell's gain may be from the mean of its two neighbours'. Lenses are smoother than that.
constexpr double greatest_bump = 0.1;
constexpr double greatest_gain = 16;

Area cell_of(const RawPicture& picture, int column, int row, double ceiling) {
    std::vector<RawPicture::Block> blocks;
    for (int y = row * picture.rows / rows; y < (row + 1) * picture.rows / rows; ++y)
        for (int x = column * picture.columns / columns; x < (column + 1) * picture.columns / columns; ++x)
            blocks.push_back(picture.at(x, y));
    return Area::of(blocks, ceiling);
}

void check_smooth(const std::vector<double>& gains, const RawPicture& picture) {
    for (int row = 1; row + 1 < rows; ++row) {
        for (int column = 1; column + 1 < columns; ++column) {
            const int at = row * columns + column;
            for (const int step : {1, columns})
                if (std::abs((gains[at - step] + gains[at + step]) / (2 * gains[at]) - 1) > greatest_bump)
                    fail(ErrorCode::BadData,
                         "this is no flat field: it has detail near {},{}; fill the view with an even "
                         "surface or a diffuser",
                         (2 * column + 1) * picture.columns / columns, (2 * row + 1) * picture.rows / rows);
        }
    }
}

}  // namespace

FlatField FlatField::measure(const RawPicture& picture) {
    if (picture.columns < columns || picture.rows < rows)
        fail(ErrorCode::BadData, "a flat field must be at least {}x{}", 2 * columns, 2 * rows);
    const double ceiling = picture.ceiling();
    FlatField field{.color = cell_of(picture, columns / 2, rows / 2, ceiling).mean};
    for (int cell = 0; cell < columns * rows; ++cell) {
        const Area area = cell_of(picture, cell % columns, cell / columns, ceiling);
        if (area.clipped) fail(ErrorCode::BadData, "the flat field is clipped; take it with less exposure");
        if (std::ranges::min(area.mean) < least_signal)
            fail(ErrorCode::BadData,
                 "part of the flat field is too dark; check the black level, or give it more exposure");
        for (size_t c = 0; c < 3; ++c) field.gains[c].push_back(1 / area.mean[c]);
    }
    normalise_shading(field.gains, columns, rows);
    for (const std::vector<double>& gains : field.gains) {
        check_smooth(gains, picture);
        if (const double most = std::ranges::max(gains); most > greatest_gain)
            fail(ErrorCode::BadData, "the flat field calls for a gain of {:.0f}, which is over {}", most,
                 greatest_gain);
    }
    return field;
}

}  // namespace clumen::calibration
