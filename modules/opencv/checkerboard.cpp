#include "modules/opencv/checkerboard.h"

#include <algorithm>

#include <clumen/base/text.h>

#include "config.h"

#ifdef HAVE_OPENCV
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#endif

namespace clumen::calibration {

#ifdef HAVE_OPENCV
namespace {

using Corners = std::vector<cv::Point2f>;

/// OpenCV's search is slow on large pictures, and misses squares whose edges are many pixels wide.
int search_factor(const GrayPicture& picture) {
    return (std::max(picture.width, picture.height) + 1399) / 1400;
}

cv::Mat view_of(const GrayPicture& picture) {
    return cv::Mat(picture.codes).reshape(1, picture.height);
}

bool is_searchable(const GrayPicture& picture) {
    return std::min(picture.width, picture.height) >= 32 * search_factor(picture);
}

Corners search(const cv::Mat& picture, BoardSize size, int flags) {
    Corners corners;
    flags |= cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_FAST_CHECK;
    return cv::findChessboardCorners(picture, {size.columns, size.rows}, corners, flags) ? corners
                                                                                         : Corners{};
}

/// The part of `picture` round a grid of `corners`, no larger than the search needs.
cv::Mat close_up(const cv::Mat& picture, const Corners& corners, cv::Size grid) {
    const cv::Rect box = cv::boundingRect(corners);
    const double square = std::sqrt(1.0 * box.area() / (grid - cv::Size(1, 1)).area());
    const int margin = static_cast<int>(3 * square);
    const cv::Mat part = picture((box - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) &
                                 cv::Rect({}, picture.size()));
    const double scale = std::min(24 / square, 1.0);
    cv::Mat small;
    cv::resize(part, small, {}, scale, scale, cv::INTER_AREA);
    return small;
}

/// A fisheye's squares differ greatly in size, so each corner gets a window that suits its own.
cv::Point2f refined(const cv::Mat& picture, const Corners& corners, size_t index) {
    double nearest = INFINITY;
    for (size_t other = 0; other < corners.size(); ++other)
        if (other != index) nearest = std::min(nearest, cv::norm(corners[other] - corners[index]));
    const int reach =
        static_cast<int>(std::clamp(0.3 * nearest, 2.0, std::min(picture.rows, picture.cols) / 80.0 + 2));
    Corners one{corners[index]};
    cv::cornerSubPix(picture, one, {reach, reach}, {-1, -1},
                     {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 0.001});
    return one[0];
}

}  // namespace

std::vector<Mark> find_board(const GrayPicture& picture, BoardSize size) {
    if (!is_searchable(picture)) return {};
    const int factor = search_factor(picture);
    const GrayPicture small = picture.shrunk(factor);
    Corners corners = search(view_of(small), size, 0);
    if (corners.empty()) corners = search(view_of(small), size, cv::CALIB_CB_NORMALIZE_IMAGE);
    for (cv::Point2f& corner : corners)
        corner = (corner + cv::Point2f(0.5, 0.5)) * factor - cv::Point2f(0.5, 0.5);
    std::vector<Mark> marks;
    for (int i = 0; i < std::ssize(corners); ++i) {
        const cv::Point2f pixel = refined(view_of(picture), corners, i);
        const auto [row, column] = std::div(i, size.columns);
        marks.push_back({{1.0 * column, 0, -1.0 * row}, {pixel.x, pixel.y}});
    }
    return marks;
}

std::optional<BoardSize> measure_board(const GrayPicture& picture) {
    if (!is_searchable(picture)) return std::nullopt;
    const GrayPicture small = picture.shrunk(search_factor(picture));
    // This search needs no size, but may add the board's rim or drop a row. The other settles it.
    Corners corners;
    cv::Mat grid;
    if (!cv::findChessboardCornersSB(view_of(small), {4, 4}, corners,
                                     cv::CALIB_CB_LARGER | cv::CALIB_CB_EXHAUSTIVE, grid))
        return std::nullopt;
    const cv::Mat board = close_up(view_of(small), corners, grid.size());
    std::vector<BoardSize> sizes;
    for (int columns = std::max(grid.cols - 2, 3); columns <= grid.cols + 1; ++columns)
        for (int rows = std::max(grid.rows - 2, 3); rows <= grid.rows + 1; ++rows)
            sizes.push_back({columns, rows});
    std::ranges::stable_sort(sizes, std::greater(), [](BoardSize size) { return size.columns * size.rows; });
    const auto found =
        std::ranges::find_if(sizes, [&](BoardSize size) { return !search(board, size, 0).empty(); });
    return found == sizes.end() ? std::nullopt : std::optional(*found);
}
#else
std::optional<BoardSize> measure_board(const GrayPicture& /*picture*/) {
    fail(ErrorCode::Unsupported,
         "finding checkerboards needs OpenCV; install libopencv-dev and build clumen again");
}

std::vector<Mark> find_board(const GrayPicture& picture, BoardSize /*size*/) {
    measure_board(picture);
    return {};
}
#endif

}  // namespace clumen::calibration
