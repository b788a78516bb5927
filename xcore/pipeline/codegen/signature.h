#pragma once

#include <clumen/pipeline/plan/plan.h>

namespace clumen {

/// Collects a fused kernel's arguments as its body asks for them, and gives the expressions that reach them.
class Signature {
public:
    explicit Signature(const Dataflow& flow) : flow_(flow) {}

    /// The `Source` for a plane in memory.
    std::string source(int plane);
    /// The name of a new output; NAME_shape.x is its pitch.
    std::string output(const Binding& binding);
    std::string coefficients(const Coefficients& coefficients);
    /// A stage's `Coefficients`, then its table and constants.
    std::string stage_arguments(int node);
    std::string statistics(const StatisticsLayout& layout);
    /// Adds what core/strip.cl needs.
    void draw_tickets() { draws_tickets_ = true; }

    /// The type of the coefficients, the kernel's head, and the first lines of its body.
    std::string declare(const std::string& name) const;

    /// A step with the bindings, coefficients and tables in the order of the arguments.
    Step take_step() { return std::move(step_); }

private:
    const Dataflow& flow_;
    Step step_{.generated = GeneratedKernel{}};
    size_t coefficient_count_ = 0;
    bool draws_tickets_ = false;
    std::map<int, std::string> sources_;
    std::map<int, std::string> stage_arguments_;
    std::map<const Coefficients*, std::string> stage_coefficients_;
    std::string source_lines_;
};

}  // namespace clumen
