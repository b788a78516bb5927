#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/codegen/signature.h>
#include <clumen/pipeline/lower/endpoints.h>
#include <clumen/pipeline/shared_coefficients.h>

namespace clumen {

std::string Signature::source(int plane) {
    if (const auto known = sources_.find(plane); known != sources_.end()) return known->second;
    const Binding binding = binding_of(flow_, plane);
    // Channels that share a plane of memory share an argument, which lets the compiler share their loads.
    const size_t index = std::ranges::find(step_.inputs, binding) - step_.inputs.begin();
    if (index == step_.inputs.size()) step_.inputs.push_back(binding);

    std::string layout = formatted("in{0}_shape.y, in{0}_shape.z, 4, 0, 1", index);
    if (binding.kind == Binding::Kind::Input) {
        const PlaneInfo& info = flow_.planes[flow_.unshifted(plane)];
        const FrameFormat& frame = flow_.inputs[info.source];
        const PixelFormat pixels = frame.pixels;
        const Component component = pixels.components()[info.component];
        layout = formatted("(in{0}_shape.y + {1}) >> {1}, (in{0}_shape.z + {2}) >> {2}, {3}, {4}, {5}, {6}",
                           index, info.grid.subsampling.x, info.grid.subsampling.y, (pixels.bits() + 7) / 8,
                           component.offset, component.step,
                           pixels.sample_type() == SampleType::Packed ? pixels.bits() : 0);
        const CodeScale stored = stored_scale(frame, info.component);
        if (!info.as_stored)
            layout += formatted(", 1, *({0}), *({0} + 1)",
                                coefficients(Coefficients::fixed({stored.scale, stored.bias})));
    }
    const std::string name = formatted("source{}", sources_.size());
    source_lines_ += formatted("    const Source {0} = {{in{1} + in{1}_offset, in{1}_shape.x, {2}}};\n", name,
                               index, layout);
    return sources_[plane] = name;
}

std::string Signature::output(const Binding& binding) {
    step_.outputs.push_back(binding);
    return formatted("out{}", step_.outputs.size() - 1);
}

std::string Signature::coefficients(const Coefficients& coefficients) {
    if (coefficients.count == 0) return "k";
    step_.coefficients.push_back(coefficients);
    return formatted("k + {}", std::exchange(coefficient_count_, coefficient_count_ + coefficients.count));
}

std::string Signature::stage_arguments(int node) {
    std::string& text = stage_arguments_[node];
    if (!text.empty()) return text;
    const Stage& stage = *flow_.nodes[node].as<Stage>();
    std::string& numbers = stage_coefficients_[identity_of(stage.coefficients)];
    if (numbers.empty()) numbers = coefficients(stage.coefficients);
    text = numbers;
    if (!stage.table.empty()) {
        text += formatted(", table{}", step_.generated->tables.size());
        step_.generated->tables.push_back(node);
    }
    for (const int constant : stage.constants) text += formatted(", {}", constant);
    return text;
}

std::string Signature::statistics(const StatisticsLayout& layout) {
    step_.statistics = layout;
    return "sums";
}

void Signature::draw_tickets() {
    draws_tickets_ = true;
    add_index("groups", "get_num_groups(0)");
}

void Signature::add_local_array(std::string_view type, const std::string& name, std::string_view count) {
    kernel_lines_ += formatted("    local {} {}[{}] __attribute__((aligned(64)));\n", type, name, count);
    handed_on_.push_back({formatted("local {}* restrict", type), name});
}

void Signature::add_index(const std::string& name, std::string_view call) {
    kernel_lines_ += formatted("    const int {} = {};\n", name, call);
    handed_on_.push_back({"int", name});
}

std::vector<Signature::Parameter> Signature::parameters() const {
    std::vector<Parameter> all;
    const auto add_plane = [&](const char* type, const std::string& name) {
        all.insert(all.end(), {{type, name}, {"ulong", name + "_offset"}, {"int4", name + "_shape"}});
    };
    for (size_t i = 0; i < step_.inputs.size(); ++i)
        add_plane("global const uchar* restrict", formatted("in{}", i));
    for (size_t i = 0; i < step_.outputs.size(); ++i)
        add_plane("global uchar* restrict", formatted("out{}", i));
    for (size_t i = 0; i < step_.generated->tables.size(); ++i)
        all.push_back({"global const float* restrict", formatted("table{}", i)});
    if (step_.statistics.written()) all.push_back({"global long* restrict", "sums"});
    if (draws_tickets_) all.insert(all.end(), {{"global int* restrict", "tickets"}, {"int", "strip_height"}});
    all.insert(all.end(), {{"int2", "size"}, {"Numbers", "numbers"}});
    return all;
}

std::string Signature::define(const std::string& name, const std::string& body, bool apart) const {
    std::vector<std::string> declared;
    std::vector<std::string> passed;
    const auto add = [&](const Parameter& parameter) {
        // A line for each buffer.
        const char* start = parameter.type.starts_with("global") ? "\n        " : "";
        declared.push_back(formatted("{}{} {}", start, parameter.type, parameter.name));
        passed.push_back(parameter.name);
    };
    std::ranges::for_each(parameters(), add);
    const std::string types =
        formatted("typedef struct {{ float k[{}]; }} Numbers;\n\n", std::max<size_t>(coefficient_count_, 1));
    const std::string head =
        formatted("kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void {}({}) {{\n{}", name,
                  join(declared, ", "), kernel_lines_);
    const std::string work = formatted(
        "    const Coefficients k = numbers.k;\n"
        "    const int2 blocks = (size + 1) >> 1, whole_blocks = size >> 1;\n{}{}}}",
        source_lines_, body);
    if (!apart) return types + head + work;

    // Not static, or the compiler would name the kernel's local arrays in it, which only a kernel may do.
    std::ranges::for_each(handed_on_, add);
    return formatted("{0}__attribute__((noinline)) void {1}_body({2}) {{\n{3}\n\n{4}    {1}_body({5});\n}}",
                     types, name, join(declared, ", "), work, head, join(passed, ", "));
}

}  // namespace clumen
