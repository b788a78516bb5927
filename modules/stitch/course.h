// Where a seam runs within its strip, and how the two pictures are moved to meet on it.
#pragma once

#include "modules/stitch/cheapest_path.h"

namespace clumen::stitching {

/// In a strip's steps.
struct Knot {
    float row = middle_row;
    /// From where the first camera sees what lies on the seam to where the second does. Parallax makes
    /// `across` positive. Each picture is moved half of the way.
    float across = 0;
    float along = 0;
};

using Course = std::vector<Knot>;

struct CourseFreedom {
    /// The seam may leave the middle of the overlap.
    bool moves = true;
    /// The pictures may be moved.
    bool shifts = true;
};

/// Finds one seam's course, frame after frame.
class CourseFinder {
public:
    /// The course on which the sides agree best. It keeps clear of what is near or moving, and stays where it
    /// last was unless another is clearly better.
    Course find(const Strip& strip, const CourseFreedom& freedom);

private:
    void watch_motion(const Strip& strip);
    PlaceCosts place_costs(int knot) const;

    std::vector<PathStep> path_;
    /// With one column for each knot: the last strip's luma, and how much it has changed of late.
    std::vector<Column> last_luma_;
    Band motion_;
};

/// Through the middle of the overlap, with nothing moved.
Course middle_course(const Strip& strip);

/// Takes shifts of whole steps across the seam to smooth, fractional ones both ways.
void refine_shifts(const Strip& strip, Course& course);

/// Blurs one member of the knots along the seam, `passes` times by [1 2 1] / 4.
void smooth(Course& course, float Knot::*member, bool closed, int passes);

}  // namespace clumen::stitching
