#pragma once

#include <functional>
#include <map>

#include "bench/report.h"
#include "bench/workload.h"

namespace clumen::bench {

/// Contenders on one workload. Each is checked as it enters, and only those that pass are timed.
class Race {
public:
    /// `unfused` is null for exact work.
    Race(std::string name, const Workload& work, Frame unfused);

    /// `who` gives the clock, the name and the role. Whatever `make` throws is its failure.
    void enter(Result who, const std::function<std::unique_ptr<Contender>()>& make,
               double worst_peer_rms = 0);

    /// Times every contender once in each round, so that all of them meet the same conditions.
    std::vector<Result> run(int rounds);

private:
    struct Entry {
        Result result;
        std::unique_ptr<Contender> contender;
        int frames = 0;  ///< In each timing.
    };

    void check(Result& result, const Frame& frame, double worst_peer_rms);

    std::string name_;
    const Workload& work_;
    Frame unfused_;
    reference::Image ideal_;
    /// `ideal_` as clumen's output, and each peer's, codes it.
    std::map<std::string, reference::Codes> expected_;
    std::vector<Entry> entries_;
};

}  // namespace clumen::bench
