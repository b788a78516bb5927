#pragma once

#include <functional>
#include <map>

#include "bench/contender.h"
#include "bench/report.h"

namespace clumen::bench {

/// Contenders on one workload. Each is checked as it enters, and only those that pass are timed.
class Race {
public:
    explicit Race(const Workload& work) : name_(work.name), truth_(work.develop()) {}

    /// Holds clumen to this picture, for work whose references are in the tests alone.
    void expect(const Frame& own) {
        expected_[""] = reference::read_codes(own);
        has_own_picture_ = true;
    }

    /// `who` gives the clock, the name and whether it is a peer. Whatever `make` throws is its failure.
    void enter(Result who, const std::function<std::unique_ptr<Contender>()>& make);

    /// Times every contender once in each round, so that all of them meet the same conditions.
    std::vector<Result> run(int rounds);

private:
    struct Entry {
        Result result;
        std::unique_ptr<Contender> contender;
        int frames = 0;  ///< In each timing.
    };

    void check(Result& result, const Frame& frame);

    std::string name_;
    reference::Image truth_;
    /// `truth_` as each output format codes it.
    std::map<std::string, reference::Codes> expected_;
    bool has_own_picture_ = false;
    std::vector<Entry> entries_;
};

}  // namespace clumen::bench
