#include <clumen/base/text.h>
#include <clumen/pipeline/codegen/phase_writer.h>
#include <clumen/pipeline/codegen/survey_writer.h>

namespace clumen {
namespace {

std::string covered(int x, int y) {
    return formatted("is_covered(zones, bx, by, {}, {})", x, y);
}

/// A loop over a zone's sampled runs, which adds `planes` to the partial sums from number `first` on.
std::string write_loop(PhaseWriter phase, const Planes& planes, size_t first,
                       const std::optional<Plane>& histogram, int bins) {
    for (size_t sum = first; const Plane& plane : planes) {
        for_each_site(plane.grid, [&](int x, int y) {
            phase.add_line(formatted("partial[{}] += summand({}, {});", sum, phase.value(plane.id, x, y),
                                     covered(x, y)));
        });
        ++sum;
    }
    if (histogram)
        for_each_site(histogram->grid, [&](int x, int y) {
            phase.add_line(formatted("count_in_bins(counters, {}, {}, {});", bins,
                                     phase.value(histogram->id, x, y), covered(x, y)));
        });
    return phase.loop("FOR_EACH_SAMPLED_RUN");
}

Coefficients geometry(const Zones& zones) {
    const std::vector numbers{zones.width,    zones.height,    zones.zone_width / 2, zones.zone_height / 2,
                              zones.row_step, zones.columns(), zones.rows()};
    return Coefficients::fixed({numbers.begin(), numbers.end()});
}

}  // namespace

std::string write_survey(const Dataflow& flow, const Fusion& fusion, Signature& signature) {
    const Node& node = flow.nodes[fusion.roots.back()];
    const auto& [survey, whole] = *node.as<Node::Sum>();
    // With no stage assigned to the phase, each loop computes, and loads, only what it adds up.
    Fusion on_demand = fusion;
    on_demand.phase_of.clear();
    const PhaseWriter empty(flow, on_demand, 0, signature);

    std::string loops = write_loop(empty, survey.planes, 0, survey.histogram, survey.bins);
    if (!survey.occasional.empty()) {
        const auto derive = [wanted = survey.wanted](const FrameState& frame) {
            return std::vector{wanted(frame) ? 1.0 : 0.0};
        };
        loops += formatted("    if (*({}) != 0)\n", signature.coefficients({1, derive, node.handler}));
        loops += write_loop(empty, survey.occasional, survey.planes.size(), {}, 0);
    }

    const size_t rows = survey.zones.rows();
    const size_t sums = rows * survey.zones.columns() * survey.sums_per_zone();
    const std::string results =
        signature.statistics(whole ? StatisticsLayout{0, survey.planes.size(), sums / survey.planes.size()}
                                   : StatisticsLayout{sums, static_cast<size_t>(survey.bins), rows});
    signature.add_local_array("int", "totals", formatted("MAX_COLUMNS * {}", survey.sums_per_zone()));
    signature.add_local_array("int", "counters", formatted("COUNTERS({})", survey.bins));
    signature.add_index("zone_row", "get_group_id(1)");
    return formatted(
        "    const Zones zones = zones_from({0});\n"
        "    clear_counters(totals, MAX_COLUMNS * {1});\n"
        "    clear_counters(counters, COUNTERS({2}));\n"
        "    GROUP_BARRIER();\n"
        "    FOR_EACH_TASK {{\n"
        "    intv partial[{1}] = {{0}};\n{3}"
        "    UNROLL\n"
        "    for (int sum = 0; sum < {1}; ++sum) add_lanes(totals + task / SLICES * {1} + sum, "
        "partial[sum]);\n"
        "    }}\n"
        "    GROUP_BARRIER();\n"
        "    store_survey({4}, zones, zone_row, totals, {1}, counters, {2});\n",
        signature.coefficients(geometry(survey.zones)), survey.sums_per_zone(), survey.bins, loops, results);
}

}  // namespace clumen
