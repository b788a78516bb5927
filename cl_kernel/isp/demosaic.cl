#include "core/stage.cl"

// Sums of the samples `distance` to either side, above and below, and on the diagonals.
#define ACROSS(in, distance) (TAP(in, -distance, 0) + TAP(in, distance, 0))
#define DOWN(in, distance) (TAP(in, 0, -distance) + TAP(in, 0, distance))
#define CORNERS(in) ((TAP(in, -1, -1) + TAP(in, 1, -1)) + (TAP(in, -1, 1) + TAP(in, 1, 1)))

// Picks a site's colours from the estimates of the colour that lies around it in a cross, on its diagonals,
// in its row and in its column. Only the two that the site uses are computed.
INLINE floatv3 site_colours(Here at, int red_x, int red_y, floatv own, floatv in_cross, floatv in_corners,
                            floatv in_row, floatv in_column) {
    const bool red_column = at.site_x == red_x, red_row = at.site_y == red_y;
    if (red_row && red_column) return (floatv3){own, in_cross, in_corners};
    if (red_row) return (floatv3){in_row, own, in_column};
    if (red_column) return (floatv3){in_column, own, in_row};
    return (floatv3){in_corners, in_cross, own};
}

INLINE floatv3 demosaic_bilinear(Window in, Here at, Coefficients k, int red_x, int red_y) {
    return site_colours(at, red_x, red_y, TAP(in, 0, 0), 0.25f * (ACROSS(in, 1) + DOWN(in, 1)),
                        0.25f * CORNERS(in), 0.5f * ACROSS(in, 1), 0.5f * DOWN(in, 1));
}

// Malvar, He and Cutler, "High-quality linear interpolation for demosaicing of Bayer-patterned color images",
// 2004: bilinear interpolation, corrected by the Laplacian of the site's own colour.
INLINE floatv3 demosaic_malvar(Window in, Here at, Coefficients k, int red_x, int red_y) {
    const floatv own = TAP(in, 0, 0), far = ACROSS(in, 2) + DOWN(in, 2);
    const floatv laplacian = own - 0.25f * far;
    const floatv green_detail = 0.625f * own - 0.125f * CORNERS(in) + 0.0625f * far;
    return site_colours(at, red_x, red_y, own, 0.25f * (ACROSS(in, 1) + DOWN(in, 1)) + 0.5f * laplacian,
                        0.25f * CORNERS(in) + 0.75f * laplacian,
                        0.5f * ACROSS(in, 1) + (green_detail - 0.1875f * ACROSS(in, 2)),
                        0.5f * DOWN(in, 1) + (green_detail - 0.1875f * DOWN(in, 2)));
}
