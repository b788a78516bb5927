#include "tools/boards.h"

#include <algorithm>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/io/path.h"

namespace clumen::cli {
namespace {

using namespace calibration;

/// More add time and little else.
constexpr int64_t frames_to_search = 100;
constexpr size_t most_boards = 200;
/// For input whose length is not known.
constexpr int64_t usual_stride = 10;

}  // namespace

BoardSize Board::size() const {
    const lens::Vec3 last = marks.back().point;
    return {1 + static_cast<int>(last.x), 1 - static_cast<int>(last.z)};
}

void BoardSearch::read(io::Clip& clip, const std::string& path) {
    const std::optional<int64_t> frames = clip.info().frames;
    const int64_t stride = frames ? (*frames - 1) / frames_to_search + 1 : usual_stride;
    const bool are_stills = clip.is_still() || clip.info().files.size() > 1;
    for (int64_t index = 0; boards.size() < most_boards; ++index) {
        const std::optional<Frame> frame = clip.read();
        if (!frame) break;
        if (index % stride == 0)
            take(*frame,
                 clip.is_still() ? io::input_name(path)
                                 : formatted("{}, frame {}", io::input_name(path), index),
                 are_stills);
    }
}

std::vector<Mark> BoardSearch::find(const GrayPicture& picture, bool thoroughly) {
    std::vector<Mark> marks = size_ ? find_board(picture, *size_) : std::vector<Mark>{};
    if (!marks.empty() || !thoroughly) return marks;
    // Users count squares for corners, and a fit takes boards of any sizes together.
    const auto measured = measure_board(picture);
    if (!measured) return {};
    marks = find_board(picture, *measured);
    if (boards.empty() || marks.size() > boards.back().marks.size()) size_ = measured;
    return marks;
}

bool BoardSearch::is_new(const std::vector<Mark>& marks) const {
    return std::ranges::none_of(boards, [&](const Board& board) {
        return std::ranges::equal(board.marks, marks, [&](const Mark& a, const Mark& b) {
            return length(a.pixel - b.pixel) < 0.02 * width;
        });
    });
}

void BoardSearch::take(const Frame& frame, const std::string& name, bool is_still) {
    const GrayPicture picture = to_gray_(frame);
    if (width != 0 && (picture.width != width || picture.height != height))
        fail(ErrorCode::InvalidArgument,
             "{} is {}x{}, but the pictures before it are {}x{}; all must come from one camera, held one way "
             "up",
             name, picture.width, picture.height, width, height);
    width = picture.width;
    height = picture.height;
    std::vector<Mark> marks = find(picture, is_still || (boards.size() < 3 && searches_ % 4 == 0));
    if (marks.empty() && is_still) log(LogLevel::Warning, formatted("found no checkerboard in {}", name));
    if (marks.empty() && (is_still || searches_ == 0)) sheet_.add(picture);
    ++searches_;
    if (!marks.empty() && is_new(marks)) boards.push_back({name, sheet_.add(picture), std::move(marks)});
}

}  // namespace clumen::cli
