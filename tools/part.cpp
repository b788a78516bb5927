#include "tools/part.h"

#include <clumen/base/log.h>

#include "tools/print.h"

namespace clumen::cli {
namespace {

/// For handlers that remember every frame: about a second, in which most of them settle.
constexpr int64_t usual_warm_up = 30;

}  // namespace

Part::Part(const JobOptions& options, const PlanSummary& plan, Inputs& inputs)
    : starts_late_(inputs.frames_before() > 0) {
    const bool is_bounded = plan.unbounded.empty();
    const int64_t before =
        options.warm_up.value_or(std::max<int64_t>(plan.history, is_bounded ? 0 : usual_warm_up));
    if (!is_bounded && !options.warm_up && before < inputs.frames_before())
        log(LogLevel::Warning,
            formatted(
                "{} remember{} every earlier frame, so after a warm-up of {} this part is only close to "
                "what a whole run gives; --warm-up all makes it exact, and --warm-up N silences this",
                join(plan.unbounded, " and "), plan.unbounded.size() == 1 ? "s" : "",
                counted(before, "frame")));
    inputs.widen(before, plan.latency);
}

std::optional<Frame> Part::keep(Frame result) {
    if (result.metadata.contains(io::margin_key)) return std::nullopt;
    if (!starts_late_ || !result.timestamp) return result;
    if (!origin_) origin_ = result.timestamp;
    *result.timestamp -= *origin_;
    return result;
}

}  // namespace clumen::cli
