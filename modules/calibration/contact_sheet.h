#pragma once

#include <clumen/image/frame.h>

#include "modules/calibration/gray_picture.h"

namespace clumen::calibration {

/// Small copies of pictures, side by side, with rings on what was found in them.
class ContactSheet {
public:
    /// Returns its number.
    size_t add(const GrayPicture& picture);
    /// Green if it is `good`, and otherwise red.
    void ring(size_t picture, lens::Vec2 pixel, bool good);
    /// In `rgb`. There must be a picture.
    Frame draw() const;

private:
    struct Tile {
        GrayPicture picture;
        int factor;
        std::vector<std::pair<lens::Vec2, bool>> rings;
    };

    std::vector<Tile> tiles_;
};

}  // namespace clumen::calibration
