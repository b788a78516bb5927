#pragma once

#include <clumen/pipeline/plan/plan.h>

namespace clumen {

/// Fills in the `history` and `unbounded` of `summary`.
void describe_history(const Plan& plan, PlanSummary& summary);

}  // namespace clumen
