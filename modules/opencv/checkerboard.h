// For `clumen calibrate lens`. Not installed.
#pragma once

#include "modules/calibration/gray_picture.h"
#include "modules/calibration/pose.h"

namespace clumen::calibration {

/// Counted in inner corners, where four squares meet.
struct BoardSize {
    int columns = 0;
    int rows = 0;
};

/// The inner corners by rows, with points in squares. Empty unless the whole board is seen. In a build
/// without OpenCV, this and the next throw `Unsupported`.
std::vector<Mark> find_board(const GrayPicture& picture, BoardSize size);

/// Much slower than finding a board whose size is known.
std::optional<BoardSize> measure_board(const GrayPicture& picture);

}  // namespace clumen::calibration
