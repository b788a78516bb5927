#include "modules/analysis/tracker.h"

#include <algorithm>
#include <cmath>

namespace clumen {
namespace {

/// In sizes of the thing a frame. What is further off is something else.
constexpr double greatest_speed = 2;
/// For a thing whose speed is not yet known: its sizes a frame in any direction, and in all.
constexpr double assumed_speed = 0.5;
constexpr double greatest_guess = 2;

RegionOfInterest hull(RegionOfInterest a, const RegionOfInterest& b) {
    a.width = std::max(a.x + a.width, b.x + b.width) - std::min(a.x, b.x);
    a.height = std::max(a.y + a.height, b.y + b.height) - std::min(a.y, b.y);
    a.x = std::min(a.x, b.x);
    a.y = std::min(a.y, b.y);
    return a;
}

/// From the middle of `from` to that of `to`.
std::array<double, 2> offset(const RegionOfInterest& from, const RegionOfInterest& to) {
    return {to.x - from.x + (to.width - from.width) / 2, to.y - from.y + (to.height - from.height) / 2};
}

/// In sizes of `a`.
double distance(const RegionOfInterest& a, const RegionOfInterest& b) {
    const auto [x, y] = offset(a, b);
    return std::hypot(x, y) / std::max({a.width, a.height, 1.0});
}

}  // namespace

RegionOfInterest Tracker::Track::expected(int64_t frame) const {
    const bool is_later = frame > sightings.back().frame;
    const Sighting& nearest = is_later ? sightings.back() : sightings.front();
    RegionOfInterest box = nearest.box;
    if (sightings.size() < 2) return box;
    const Sighting& other = sightings[is_later ? sightings.size() - 2 : 1];
    const double steps =
        static_cast<double>(frame - nearest.frame) / static_cast<double>(nearest.frame - other.frame);
    const auto [x, y] = offset(other.box, nearest.box);
    box.x += steps * x;
    box.y += steps * y;
    return box;
}

std::optional<Tracker::Cover> Tracker::Track::cover(int64_t frame, const Caution& caution) const {
    const auto next = std::ranges::lower_bound(sightings, frame, {}, &Sighting::frame);
    const Sighting& nearest = next == sightings.end() ? sightings.back() : *next;
    RegionOfInterest area = nearest.box;
    int64_t away = std::abs(nearest.frame - frame);
    if (away > 0 && next != sightings.begin() && next != sightings.end()) {
        area = hull(area, next[-1].box);
        away = std::min(away, frame - next[-1].frame);
    } else if (away > 0) {
        if (nearest.frame - frame > caution.ahead) return std::nullopt;
        area = hull(area, expected(frame));
    }
    double spare = caution.margin + caution.drift * static_cast<double>(away);
    // One that was never seen again is more likely a mistake than fast, and keeps its size while it is held.
    if (sightings.size() == 1 && frame <= reported)
        spare += std::min(assumed_speed * static_cast<double>(away), greatest_guess);
    area.x -= spare * nearest.box.width;
    area.y -= spare * nearest.box.height;
    area.width += 2 * spare * nearest.box.width;
    area.height += 2 * spare * nearest.box.height;
    return Cover{area, std::min(nearest.box.width, nearest.box.height)};
}

void Tracker::add(int64_t frame, const std::vector<RegionOfInterest>& regions) {
    std::vector<Sighting> fresh;
    for (RegionOfInterest box : regions) {
        const int64_t seen = frame - std::exchange(box.age, 0);
        const auto repeated = std::ranges::find_if(tracks_, [&](const Track& track) {
            return track.sightings.back().frame == seen && track.sightings.back().box == box;
        });
        if (repeated == tracks_.end())
            fresh.push_back({seen, std::move(box)});
        else
            repeated->reported = frame;
    }

    // Each sighting and each track is paired at most once, the nearest first.
    std::vector<std::tuple<double, size_t, size_t>> pairs;
    for (size_t s = 0; s < fresh.size(); ++s) {
        for (size_t t = 0; t < tracks_.size(); ++t) {
            const Sighting& last = tracks_[t].sightings.back();
            const auto gap = static_cast<double>(fresh[s].frame - last.frame);
            if (gap > 0 && last.box.label == fresh[s].box.label &&
                distance(last.box, fresh[s].box) <= greatest_speed * gap)
                pairs.emplace_back(distance(tracks_[t].expected(fresh[s].frame), fresh[s].box), s, t);
        }
    }
    std::ranges::sort(pairs);
    std::vector<bool> placed(fresh.size());
    std::vector<bool> continued(tracks_.size());
    for (auto [surprise, s, t] : pairs) {
        // A jump may be a second thing, while the first was missed. So the old track is held as well, but
        // only a current one may jump.
        const bool jumps = surprise > 1;
        if (placed[s] || continued[t] || (jumps && tracks_[t].reported < frame - 1)) continue;
        placed[s] = continued[t] = true;
        Track& track = jumps ? tracks_.emplace_back(Track{{tracks_[t].sightings.back()}}) : tracks_[t];
        track.sightings.push_back(fresh[s]);
        track.reported = frame;
    }
    for (size_t s = 0; s < fresh.size(); ++s)
        if (!placed[s]) tracks_.push_back({{fresh[s]}, frame});
}

std::vector<Tracker::Cover> Tracker::covers(int64_t frame, const Caution& caution) {
    std::erase_if(tracks_, [&](const Track& track) { return frame - track.reported > caution.hold; });
    std::vector<Cover> all;
    for (Track& track : tracks_) {
        while (track.sightings.size() > 2 && track.sightings[1].frame <= frame) track.sightings.pop_front();
        if (const auto cover = track.cover(frame, caution)) all.push_back(*cover);
    }
    return all;
}

}  // namespace clumen
