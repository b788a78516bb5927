// A greedy search: each move is tried on the best schedule so far, in rounds, until none helps or time is up.
#include <clumen/base/text.h>
#include <clumen/cl/program_store.h>
#include <clumen/pipeline/chain.h>
#include <clumen/pipeline/plan/plan.h>
#include <clumen/pipeline/tune/candidate.h>
#include <clumen/pipeline/tune/search_space.h>
#include <clumen/pipeline/tune/stored_schedule.h>

namespace clumen {
namespace {

using Clock = std::chrono::steady_clock;
using Outcome = AutotuneTrial::Outcome;

constexpr int trial_rounds = 7;
constexpr int final_rounds = 21;

struct Problem {
    std::string_view description;
    const Registry& registry;
    const std::vector<Frame>& sample;
    std::vector<FrameFormat> inputs;
    FrameFormat output;
};

class Search {
public:
    /// Candidates run on a context of their own with no cache, so that the losers leave nothing behind.
    Search(const Ref<CLDevice>& device, const Problem& problem, const AutotuneOptions& options)
        : problem_(problem),
          options_(options),
          context_(CLContext::create(device, ProgramCache(std::filesystem::path()))),
          chain_(problem.description, problem.registry),
          usual_(build({})),
          best_(usual_) {
        is_new({});
    }

    AutotuneResult run(const std::vector<Move>& moves) {
        result_.complete = true;
        for (bool improved = true; improved && result_.complete;) {
            improved = false;
            for (const Move& move : moves) {
                Schedule schedule = best_->schedule();
                move(schedule);
                if (!is_new(schedule)) continue;
                result_.complete = result_.trials == 0 || Clock::now() - start_ < options_.budget;
                if (!result_.complete) break;
                improved |= attempt(schedule);
            }
        }
        // The best of many noisy trials flatters itself, so it must beat the default afresh.
        const Candidate::Race race = best_->race(*usual_, final_rounds);
        const bool won = best_ != usual_ && race.won;
        result_.schedule = won ? best_->schedule() : Schedule{};
        result_.default_ms = race.rival_ms;
        result_.tuned_ms = won ? race.ms : race.rival_ms;
        return result_;
    }

private:
    std::shared_ptr<Candidate> build(const Schedule& schedule) const {
        Pipeline pipeline(context_, problem_.description,
                          {.schedule = schedule, .profile = true, .use_autotune = false}, problem_.registry);
        return std::make_shared<Candidate>(std::move(pipeline), schedule, problem_.sample, problem_.output);
    }

    /// Many schedules come to the same kernels. One that cannot even be planned is no candidate.
    bool is_new(const Schedule& schedule) {
        std::string kernels;
        try {
            const Plan plan = make_plan(chain_.expand(problem_.inputs, problem_.output, schedule.choices),
                                        context_->device()->info(), schedule);
            for (const Step& step : plan.steps) kernels += step.summary.source;
        } catch (const Error&) {
            return false;
        }
        for (const auto& [name, value] : schedule.choices)
            if (!name.ends_with(cut_choice)) kernels += formatted("{}={}", name, value);
        return seen_.insert(std::hash<std::string>{}(kernels)).second;
    }

    bool attempt(const Schedule& schedule) {
        AutotuneTrial trial{schedule, Outcome::Differs};
        try {
            const auto candidate = build(schedule);
            trial.problem = candidate->difference_from(*usual_);
            if (trial.problem.empty()) {
                const Candidate::Race race = candidate->race(*best_, trial_rounds);
                trial.milliseconds = race.ms;
                trial.outcome = race.won ? Outcome::Faster : Outcome::NoFaster;
                if (race.won) best_ = candidate;
            }
        } catch (const Error& error) {
            trial.outcome = Outcome::Failed;
            trial.problem = error.what();
        }
        ++result_.trials;
        trial.elapsed = Clock::now() - start_;
        if (options_.on_trial) options_.on_trial(trial);
        return trial.outcome == Outcome::Faster;
    }

    const Problem& problem_;
    const AutotuneOptions& options_;
    Ref<CLContext> context_;
    Chain chain_;
    std::shared_ptr<Candidate> usual_;
    std::shared_ptr<Candidate> best_;
    /// After the default is built, so that a slow compile cannot use up the budget with nothing tried.
    Clock::time_point start_ = Clock::now();
    std::set<size_t> seen_;
    AutotuneResult result_;
};

}  // namespace

AutotuneResult autotune(const Ref<CLContext>& context, std::string_view description,
                        const std::vector<Frame>& sample, const FrameFormat& output,
                        const AutotuneOptions& options, const Registry& registry) {
    Problem problem{description, registry, sample, {}, output};
    for (const Frame& frame : sample) problem.inputs.push_back(frame.format());
    const Dataflow flow = Chain(description, registry).expand(problem.inputs, output);
    const DeviceInfo& device = context->device()->info();

    std::vector<Move> moves = tuning_moves(flow, device);
    // What an earlier search found goes first, so that a short search cannot lose it unraced.
    if (const auto earlier = recall_schedule(*context, flow))
        moves.insert(moves.begin(), [earlier](Schedule& schedule) { schedule = *earlier; });
    AutotuneResult result = Search(context->device(), problem, options).run(moves);
    const std::string key = autotune_key(flow);
    result.file = ProgramStore::of(*context).remember(key, encode_autotuning(key, device, result));
    return result;
}

std::string to_string(const Schedule& schedule) {
    std::vector<std::string> parts;
    if (!schedule.fuse) parts.emplace_back("unfused");
    if (schedule.windows != WindowMode::Auto)
        parts.push_back(formatted("windows={}", to_string(schedule.windows)));
    if (schedule.lanes) parts.push_back(formatted("lanes={}", schedule.lanes));
    if (schedule.tile_width || schedule.tile_height)
        parts.push_back(formatted("tile={}x{}", schedule.tile_width, schedule.tile_height));
    if (schedule.group_size) parts.push_back(formatted("group={}", schedule.group_size));
    for (const auto& [name, value] : schedule.choices) parts.push_back(formatted("{}={}", name, value));
    return parts.empty() ? "default" : join(parts, " ");
}

}  // namespace clumen
