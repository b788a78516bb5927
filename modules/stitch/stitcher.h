// What the host knows of a stream, and how that changes from frame to frame.
#pragma once

#include <deque>

#include "modules/stitch/alignment.h"
#include "modules/stitch/photometry.h"

namespace clumen::stitching {

/// All that a frame is drawn with.
struct Layout {
    Correction correction;
    Photometry photometry;
    /// By seam.
    std::vector<Course> courses;
};

class Stitcher {
public:
    struct Options {
        bool align = true;
        /// As for `stitching::align`.
        bool any_fov = false;
        bool exposure = true;
        CourseFreedom course;
        /// The power of light that the pictures' values follow.
        double gamma = 1 / 2.2;
    };

    Stitcher(Rig rig, const Options& options);

    /// Takes each frame's pictures, by input. Frame 0 starts afresh and is worked out in full. Later ones
    /// each do a part of the work, and the layout moves smoothly towards what they find.
    void advance(int64_t frame, const std::vector<SmallPicture>& pictures);

    /// Whether `advance` reads the pictures of that frame.
    static bool looks_at(int64_t frame);

    const Rig& rig() const { return rig_; }
    const std::vector<Seam>& seams() const { return seams_; }
    const Options& options() const { return options_; }
    const Layout& layout() const { return shown_; }

private:
    /// What is kept for one seam.
    struct Track {
        StripMap map;
        CourseFinder finder;
        std::vector<Swatch> swatches;
        /// Which of the seam's patches the next look matches: `PatchSearch::part`.
        int part = 0;
        /// The strip holds a frame that no course has been found in yet.
        bool sampled = false;
    };

    void start(const std::vector<SmallPicture>& pictures);
    bool align_afresh(const std::vector<SmallPicture>& pictures);
    void adopt(Correction correction);
    void look_at(size_t seam, const std::vector<SmallPicture>& pictures);
    void find_course(size_t seam);
    void even_out();
    void review_alignment(int64_t frame, const std::vector<SmallPicture>& pictures);
    void ease();

    Rig rig_;
    Options options_;
    std::vector<Seam> seams_;

    Layout target_;
    Layout shown_;
    std::vector<Track> tracks_;
    /// `rig_` with the target's correction, which the strips are sampled through.
    Rig aligned_;
    /// The newest last, and how many came since they were last reviewed.
    std::deque<Match> matches_;
    size_t fresh_matches_ = 0;
    int64_t next_review_ = 0;
    /// Of the pictures that `align_afresh` last saw.
    double contrast_tried_ = 0;
};

}  // namespace clumen::stitching
