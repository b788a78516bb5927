#include <clumen/base/text.h>
#include <clumen/pipeline/lower/linear.h>

namespace clumen {
namespace {

Stage linear_stage(std::string label, std::string function, Coefficients coefficients) {
    return {.label = std::move(label),
            .source = CLSource::builtin("core/linear.cl"),
            .function = std::move(function),
            .coefficients = std::move(coefficients)};
}

}  // namespace

Planes apply_gains(Graph& graph, std::string label, const Planes& planes, Coefficients per_site) {
    return graph.add_each(linear_stage(std::move(label), std::string(gains_function), std::move(per_site)),
                          planes);
}

Planes apply_matrix(Graph& graph, std::string label, const Planes& planes, Coefficients rows,
                    std::string_view function) {
    const size_t count = rows.count / 3;
    rows.count += count;
    rows.derive = [factors = rows.derive](const FrameState& frame) {
        return with_zero_offsets(factors(frame));
    };
    Stage stage = linear_stage(
        std::move(label), function.empty() ? matrix_function(count) : std::string(function), std::move(rows));
    stage.inputs = {Operand::point(planes)};
    stage.outputs = static_cast<int>(count);
    return graph.add(std::move(stage));
}

std::vector<double> with_zero_offsets(std::vector<double> rows) {
    for (auto end = std::ssize(rows); end > 0; end -= 3) rows.insert(rows.begin() + end, 0);
    return rows;
}

std::string matrix_function(size_t rows) {
    return rows == 1 ? "matrix_row" : formatted("matrix_{}_rows", rows);
}

}  // namespace clumen
