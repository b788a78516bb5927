#pragma once

#include <deque>

#include <clumen/pipeline/analysis.h>

namespace clumen {

/// Follows regions from frame to frame, to say where a thing may be in a frame that has no sighting of it:
/// one that was not analysed, or in which the analyser missed it.
class Tracker {
public:
    struct Caution {
        /// Frames that a thing is still covered for after it was last reported, and before it was first.
        int hold = 0;
        int ahead = 0;
        /// Added on each side, in sizes of the thing: always, and for each frame from a sighting.
        double margin = 0;
        double drift = 0;
    };

    struct Cover {
        RegionOfInterest area;
        /// The thing's own shorter side.
        double size;
    };

    /// For each frame in turn.
    void add(int64_t frame, const std::vector<RegionOfInterest>& regions);
    /// For each frame in turn, once `ahead` later ones have been added.
    std::vector<Cover> covers(int64_t frame, const Caution& caution);

private:
    struct Sighting {
        int64_t frame;
        RegionOfInterest box;
    };

    struct Track {
        std::deque<Sighting> sightings;
        /// The latest frame that carried its last sighting.
        int64_t reported;

        /// Where it would be at `frame`, which is outside its sightings, if it kept its speed.
        RegionOfInterest expected(int64_t frame) const;
        std::optional<Cover> cover(int64_t frame, const Caution& caution) const;
    };

    std::vector<Track> tracks_;
};

}  // namespace clumen
