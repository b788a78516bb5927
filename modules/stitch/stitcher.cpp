#include "modules/stitch/stitcher.h"

#include <utility>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

namespace clumen::stitching {
namespace {

/// In frames: how often a seam is looked at, and the alignment reviewed.
constexpr int look_period = 4;
constexpr int review_period = 128;
/// Each look matches this fraction of the seam's patches.
constexpr int match_parts = review_period / look_period;
constexpr size_t most_matches = 600;

/// The standard deviation of some of the luma.
double contrast_of(const std::vector<SmallPicture>& pictures) {
    constexpr size_t stride = 97;
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (const SmallPicture& picture : pictures) {
        for (size_t index = 0; index < picture[0].samples.size(); index += stride, ++count) {
            sum += picture[0].samples[index];
            squares += std::pow(picture[0].samples[index], 2);
        }
    }
    return std::sqrt(std::max(squares / count - std::pow(sum / count, 2), 0.0));
}

}  // namespace

Stitcher::Stitcher(Rig rig, const Options& options)
    : rig_(std::move(rig)), options_(options), seams_(find_seams(rig_)) {}

bool Stitcher::looks_at(int64_t frame) {
    return frame % look_period == 0;
}

void Stitcher::advance(int64_t frame, const std::vector<SmallPicture>& pictures) {
    if (frame == 0) return start(pictures);
    if (looks_at(frame)) {
        for (size_t seam = 0; seam < seams_.size(); ++seam) look_at(seam, pictures);
        if (options_.align) review_alignment(frame, pictures);
    } else {
        // The frames between looks share the rest.
        const auto turn = static_cast<size_t>(frame % look_period - 1);
        for (size_t seam = turn; seam < seams_.size(); seam += look_period - 1) find_course(seam);
        if (turn == look_period - 2) even_out();
    }
    ease();
}

void Stitcher::start(const std::vector<SmallPicture>& pictures) {
    target_ = {.photometry = {std::vector<Photometry::Camera>(rig_.cameras.size())}};
    tracks_.clear();
    matches_.clear();
    fresh_matches_ = 0;
    next_review_ = 0;
    if (!options_.align || !align_afresh(pictures)) {
        adopt({});
        if (options_.align && !seams_.empty())
            log(LogLevel::Warning,
                "stitch: too little matches in the first frame's overlaps, so the lenses stay as given until "
                "more does; check fov or the rig file if seams show");
    }
    for (const Track& track : tracks_) target_.courses.push_back(middle_course(track.map.strip));
    // Brightness is best compared once parallax is known, and the other way round.
    for (int round = 0; round < 2; ++round) {
        for (size_t seam = 0; seam < seams_.size(); ++seam) look_at(seam, pictures);
        even_out();
        for (size_t seam = 0; seam < seams_.size(); ++seam) {
            tracks_[seam].finder = {};
            find_course(seam);
        }
    }
    shown_ = target_;
}

bool Stitcher::align_afresh(const std::vector<SmallPicture>& pictures) {
    contrast_tried_ = contrast_of(pictures);
    std::optional<Alignment> found = align(rig_, seams_, {&pictures, 1}, options_.any_fov);
    if (!found) return false;
    matches_.assign(found->matches.begin(), found->matches.end());
    next_review_ += review_period;
    adopt(std::move(found->correction));
    log(LogLevel::Info, formatted("stitch: aligned by {} matches; the first lens sees {:.1f} degrees",
                                  matches_.size(), aligned_.cameras[0].lens.fov));
    return true;
}

void Stitcher::adopt(Correction correction) {
    target_.correction = std::move(correction);
    aligned_ = corrected(rig_, target_.correction);
    for (size_t seam = 0; seam < seams_.size(); ++seam) {
        StripMap map(aligned_, seams_[seam], options_.gamma);
        if (seam == tracks_.size())
            tracks_.push_back({std::move(map)});
        else
            tracks_[seam] = {std::move(map), {}, std::move(tracks_[seam].swatches)};
    }
}

void Stitcher::look_at(size_t seam, const std::vector<SmallPicture>& pictures) {
    Track& track = tracks_[seam];
    track.map.sample(pictures);
    track.sampled = true;
    if (options_.exposure)
        track.swatches = take_swatches(track.map.strip, target_.courses[seam], seams_[seam].cameras);
    if (!options_.align) return;
    const PatchSearch search{target_.correction.empty() ? wide_reach : close_reach + 1, track.part,
                             match_parts};
    // A stride with no factor in common with the parts, so that any few looks are spread along the seam.
    track.part = (track.part + 13) % match_parts;
    for (const Match& match : find_matches(aligned_, seams_[seam], track.map.strip, search)) {
        matches_.push_back(match);
        ++fresh_matches_;
    }
    while (matches_.size() > most_matches) matches_.pop_front();
}

void Stitcher::find_course(size_t seam) {
    Track& track = tracks_[seam];
    if (!std::exchange(track.sampled, false)) return;
    for (int side = 0; side < 2; ++side)
        target_.photometry.apply(seams_[seam].cameras[side], track.map.strip[side]);
    target_.courses[seam] = track.finder.find(track.map.strip, options_.course);
}

void Stitcher::even_out() {
    std::vector<Swatch> swatches;
    for (const Track& track : tracks_)
        swatches.insert(swatches.end(), track.swatches.begin(), track.swatches.end());
    // A blank frame says nothing, and must not undo what is known.
    if (swatches.size() >= 8)
        target_.photometry = fit_photometry(swatches, static_cast<int>(rig_.cameras.size()));
}

void Stitcher::review_alignment(int64_t frame, const std::vector<SmallPicture>& pictures) {
    // In a fade-in, the first frame that aligns at all shows too little to align well.
    if (contrast_of(pictures) > 1.2 * contrast_tried_ + 0.01) {
        next_review_ = frame;
        align_afresh(pictures);
        return;
    }
    if (frame < next_review_ || fresh_matches_ < 4) return;
    fresh_matches_ = 0;
    if (target_.correction.empty()) {
        // The stream began with nothing to align by, and now there is something.
        next_review_ = frame;
        if (!align_afresh(pictures)) next_review_ += review_period / 2;
        return;
    }
    next_review_ = frame + review_period;
    const std::vector<Match> matches(matches_.begin(), matches_.end());
    auto better = fit_correction(rig_, matches, target_.correction, target_.correction, close_reach);
    // A rig is rigid, so the picture holds still unless there is clearly something to gain.
    if (better && misfit(corrected(rig_, *better), matches) < 0.85 * misfit(aligned_, matches) - 0.01)
        adopt(std::move(*better));
}

void Stitcher::ease() {
    const auto move = [](auto& value, auto to, float share) { value += share * (to - value); };
    shown_.correction.resize(target_.correction.size());
    for (size_t i = 0; i < shown_.correction.size(); ++i)
        move(shown_.correction[i], target_.correction[i], 0.15F);
    shown_.photometry.approach(target_.photometry, 0.15F);
    for (size_t seam = 0; seam < seams_.size(); ++seam) {
        for (size_t index = 0; index < shown_.courses[seam].size(); ++index) {
            Knot& knot = shown_.courses[seam][index];
            const Knot& to = target_.courses[seam][index];
            move(knot.row, to.row, 0.25F);
            // Noise moves a shift a little, and is followed slowly. A person moves it a lot.
            move(knot.across, to.across, std::min(0.05F + 0.2F * std::abs(to.across - knot.across), 0.35F));
            move(knot.along, to.along, 0.05F);
        }
    }
}

}  // namespace clumen::stitching
