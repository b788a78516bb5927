#include "bench/race.h"

#include <algorithm>

#include <clumen/base/text.h>

namespace clumen::bench {
namespace {

constexpr double worst_own_error = 1;
/// A stage that decides on a threshold may differ by more than a code in a few pixels.
constexpr double worst_own_rms = 0.1;
/// Peers demosaic their own way and round between steps. A wrong Bayer order or a missing step is past this.
constexpr double worst_peer_rms = 12;

/// Warms the contender up, and finds how many frames make filling and draining a small part of a timing.
int frames_per_timing(Contender& contender) {
    constexpr double wanted_ms = 150;
    constexpr int trial = 16;
    const double each = time_ms([&] { contender.run(trial); }) / trial;
    return static_cast<int>(std::clamp(wanted_ms / each, 8.0, 1000.0));
}

}  // namespace

void Race::check(Result& result, const Frame& frame) {
    // clumen is held to the documented defaults, not to what it says that it made.
    const FrameFormat wanted = result.is_peer ? frame.format() : FrameFormat{"nv12"};
    reference::Codes& codes = expected_[result.is_peer ? result.contender : ""];
    if (codes.empty()) codes = reference::encode(truth_, wanted);
    result.error = reference::difference(frame, codes);
    const bool own_is_wrong =
        has_own_picture_ ? result.error.rms > worst_own_rms : result.error.worst > worst_own_error;
    if (result.is_peer ? result.error.rms > worst_peer_rms : own_is_wrong)
        fail(ErrorCode::BadData, "wrong picture (rms {:.2f}): {}", result.error.rms, result.error.where);
}

void Race::enter(Result who, const std::function<std::unique_ptr<Contender>()>& make) {
    Entry& entry = entries_.emplace_back(Entry{std::move(who)});
    entry.result.work = name_;
    try {
        auto contender = make();
        contender->run(1);
        check(entry.result, contender->result());
        entry.frames = frames_per_timing(*contender);
        entry.contender = std::move(contender);
    } catch (const std::exception& error) {
        entry.result.failure = error.what();
    }
}

std::vector<Result> Race::run(int rounds) {
    for (int round = 0; round < rounds; ++round)
        for (auto& [result, contender, frames] : entries_)
            if (contender) result.times.push_back(contender->run(frames) / frames);
    std::vector<Result> results;
    results.reserve(entries_.size());
    for (const Entry& entry : entries_) results.push_back(entry.result);
    return results;
}

}  // namespace clumen::bench
