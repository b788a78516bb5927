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
    void draw_tickets();
    void add_local_array(std::string_view type, const std::string& name, std::string_view count);
    /// A constant that holds one of the work-item functions' answers.
    void add_index(const std::string& name, std::string_view call);

    /// The kernel around `body`. With `apart`, the body is a function of its own.
    std::string define(const std::string& name, const std::string& body, bool apart) const;

    /// A step with the bindings, coefficients and tables in the order of the arguments.
    Step take_step() { return std::move(step_); }

private:
    struct Parameter {
        std::string type;
        std::string name;
    };

    std::vector<Parameter> parameters() const;

    const Dataflow& flow_;
    Step step_{.generated = GeneratedKernel{}};
    size_t coefficient_count_ = 0;
    bool draws_tickets_ = false;
    std::map<int, std::string> sources_;
    std::map<int, std::string> stage_arguments_;
    std::map<const Coefficients*, std::string> stage_coefficients_;
    std::string source_lines_;
    /// What only the kernel itself can declare, and how a body that stands apart takes it.
    std::string kernel_lines_;
    std::vector<Parameter> handed_on_;
};

}  // namespace clumen
