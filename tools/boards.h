// The checkerboards in a user's pictures and videos.
#pragma once

#include "modules/opencv/checkerboard.h"
#include "tools/calibrate_rig.h"

namespace clumen::cli {

struct Board {
    /// The file, and for a video the frame.
    std::string name;
    /// In the contact sheet.
    size_t tile = 0;
    std::vector<calibration::Mark> marks;

    calibration::BoardSize size() const;
};

class BoardSearch {
public:
    BoardSearch(const std::string& device, std::optional<calibration::BoardSize> size,
                calibration::ContactSheet& sheet)
        : to_gray_(device), size_(size), sheet_(sheet) {}

    /// Of a video it takes frames from all along, and of those only the ones in which the board has moved.
    void read(io::Clip& clip, const std::string& path);

    std::vector<Board> boards;
    /// Of the pictures.
    int width = 0;
    int height = 0;

private:
    std::vector<calibration::Mark> find(const calibration::GrayPicture& picture, bool thoroughly);
    bool is_new(const std::vector<calibration::Mark>& marks) const;
    void take(const Frame& frame, const std::string& name, bool is_still);

    GrayConverter to_gray_;
    std::optional<calibration::BoardSize> size_;
    calibration::ContactSheet& sheet_;
    int searches_ = 0;
};

}  // namespace clumen::cli
