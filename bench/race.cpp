#include "bench/race.h"

#include <algorithm>

#include <clumen/base/text.h>

namespace clumen::bench {
namespace {

constexpr double worst_own_error = 1;
/// A stage that decides on a threshold may differ by more than a code in a few pixels.
constexpr double worst_own_rms = 0.1;

/// Warms the contender up, and finds how many frames make filling and draining a small part of a timing.
int frames_per_timing(Contender& contender, int least) {
    constexpr double wanted_ms = 150;
    const int trial = time_ms([&] { contender.run(1); }) > wanted_ms ? 1 : 16;
    const double each = time_ms([&] { contender.run(trial); }) / trial;
    return static_cast<int>(std::clamp(wanted_ms / each, std::max(trial / 2, least) * 1.0, 1000.0));
}

}  // namespace

Race::Race(std::string name, const Workload& work, Frame unfused)
    : name_(std::move(name)),
      work_(work),
      unfused_(std::move(unfused)),
      ideal_(work.ideal ? work.ideal() : reference::decode(unfused_)) {}

void Race::check(Result& result, const Frame& frame, double worst_peer_rms) {
    const bool is_peer = result.role == Role::Peer;
    // clumen is held to the documented defaults, not to what it says that it made.
    reference::Codes& codes = expected_[is_peer ? result.contender : ""];
    if (codes.empty()) codes = reference::encode(ideal_, is_peer ? frame.format() : work_.output);
    reference::Difference judged = result.error = reference::difference(frame, codes);
    if (!is_peer && unfused_) judged = reference::difference(frame, reference::read_codes(unfused_));
    const bool own_is_wrong = unfused_ ? judged.rms > worst_own_rms : judged.worst > worst_own_error;
    if (is_peer ? judged.rms > worst_peer_rms : own_is_wrong)
        fail(ErrorCode::BadData, "wrong picture (rms {:.2f}): {}", judged.rms, judged.where);
}

void Race::enter(Result who, const std::function<std::unique_ptr<Contender>()>& make, double worst_peer_rms) {
    Entry& entry = entries_.emplace_back(Entry{std::move(who)});
    entry.result.work = name_;
    entry.result.width = work_.input().width;
    entry.result.height = work_.input().height;
    const auto clip_length = static_cast<int>(work_.clip.size());
    try {
        auto contender = make();
        contender->run(clip_length);
        if (const Frame made = contender->result()) check(entry.result, made, worst_peer_rms);
        entry.frames = frames_per_timing(*contender, clip_length > 1 ? 4 * clip_length : 1);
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
