#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/codegen/phase_writer.h>
#include <clumen/pipeline/codegen/place.h>
#include <clumen/pipeline/codegen/type_name.h>

namespace clumen {
namespace {

using Access = Operand::Access;

/// One pixel of an operand: `sample(plane)` for each of its planes.
template <typename Sample>
std::string pixel(const Operand& operand, Sample sample) {
    std::vector<std::string> channels;
    for (const Plane& plane : operand.planes) channels.push_back(sample(plane.id));
    if (channels.size() == 1) return channels[0];
    return formatted("(floatv{}){{{}}}", channels.size(), join(channels, ", "));
}

}  // namespace

std::string size_expression(const Grid& grid) {
    return formatted("(int2)({}.x, {}.y)", grid.subsampling.x ? "blocks" : "size",
                     grid.subsampling.y ? "blocks" : "size");
}

std::string tile_name(const Fusion& fusion, int plane) {
    return formatted("tile{}", std::distance(fusion.tiles.begin(), fusion.tiles.find(plane)));
}

// Stage by stage, not site by site: the sites' chains are long and independent, and a CPU overlaps only those
// that lie close together in the code.
PhaseWriter::PhaseWriter(const Dataflow& flow, const Fusion& fusion, int phase, Signature& signature)
    : flow_(flow), fusion_(fusion), phase_(phase), signature_(signature), loads_(fusion.shape) {
    std::vector<int> stages;
    for (const auto& [node, its_phase] : fusion.phase_of)
        if (its_phase == phase && flow.nodes[node].is<Stage>()) stages.push_back(node);
    for (const int node : stages) {
        if (!planes_read(flow.nodes[node], Access::Block).empty()) {
            // One branch serves all the blocks that are ready.
            std::set<int> ready;
            for (const int reader : stages)
                for (const int plane : planes_read(flow.nodes[reader], Access::Block))
                    if (flow.producer(plane) < node) ready.insert(plane);
            repeat_edges(ready);
        }
        for_each_site(flow.nodes[node].grid, [&](int x, int y) { call(node, x, y, Route::Shared); });
    }
}

std::string PhaseWriter::bind(std::string_view type, const std::string& expression) {
    const auto [entry, fresh] = names_.try_emplace(expression, formatted("v{}", names_.size()));
    const std::string_view brackets = expression.starts_with('{') ? "[]" : "";
    if (fresh) add_line(formatted("const {} {}{} = {};", type, entry->second, brackets, expression));
    return entry->second;
}

void PhaseWriter::add_line(const std::string& line) {
    body_ += formatted("        {}\n", line);
}

std::string PhaseWriter::value(int plane, int x, int y, Route route) {
    const auto tile = fusion_.tiles.find(plane);
    const bool tiled = route == Route::Shared && tile != fusion_.tiles.end() && tile->second.phase < phase_;
    if (tiled || !fusion_.computes(flow_, plane)) return stored_value(plane, x, y, tiled);
    const std::vector<int>& outputs = flow_.nodes[flow_.producer(plane)].outputs;
    const std::string result = call(flow_.producer(plane), x, y, route);
    return outputs.size() == 1 ? result : formatted("{}.{}", result, "xyzw"[plane - outputs.front()]);
}

void PhaseWriter::repeat_edges(const std::set<int>& planes) {
    std::vector<std::string> repeats;
    for (const int plane : planes) {
        const auto [entry, fresh] = in_frame_.try_emplace(plane, formatted("block{}", in_frame_.size()));
        if (!fresh) continue;
        const Grid& grid = flow_.planes[plane].grid;
        std::vector<std::string> sites;
        for_each_site(grid, [&](int x, int y) { sites.push_back(value(plane, x, y)); });
        add_line(formatted("floatv {}[] = {{{}}};", entry->second, join(sites, ", ")));
        repeats.push_back(formatted("repeat_edges({}, {}, {}, bx, by, whole_blocks);", entry->second,
                                    sites_of(grid).x, sites_of(grid).y));
    }
    if (!repeats.empty()) add_line(formatted("if (!{}) {{ {} }}", run_is_whole, join(repeats, " ")));
}

std::string PhaseWriter::value_in_frame(int plane, int x, int y) {
    repeat_edges({plane});
    return formatted("{}[{}]", in_frame_.at(plane), y * sites_of(flow_.planes[plane].grid).x + x);
}

std::string PhaseWriter::call(int node, int x, int y, Route route) {
    const auto key = std::tuple(node, x, y, route);
    if (const auto known = calls_.find(key); known != calls_.end()) return known->second;
    const Node& work = flow_.nodes[node];
    std::vector<std::string> arguments;
    arguments.reserve(work.inputs.size());
    for (const Operand& operand : work.inputs) arguments.push_back(argument(node, operand, x, y, route));

    const Stage& stage = *work.as<Stage>();
    const std::string guard = stage.guarded ? arguments.back() : "";
    if (stage.guarded) arguments.pop_back();

    const Place place(work.grid, x, y);
    const std::string here =
        formatted("here({}, {}, {}, {}, {}, {})", linear(place.sites.x, "bx", x), place.sites.x,
                  linear(place.sites.y, "by", y), size_expression(work.grid), place.site.x, place.site.y);
    arguments.push_back(bind("Here", route == Route::FromMemory ? formatted("reflected({})", here) : here));
    arguments.push_back(signature_.stage_arguments(node));
    const std::string type = type_name("floatv", work.outputs.size());
    const std::string result = formatted("{}({})", stage.function, join(arguments, ", "));
    if (!stage.guarded) return calls_[key] = bind(type, result);
    // With one condition and nothing on the other path, the compiler joins a chain of these into one branch.
    const std::string needed = bind("int", formatted("any_lane({} != 0.0f)", guard));
    const std::string name = formatted("guarded{}", calls_.size());
    add_line(formatted("{} {}; if (!USUALLY(!{})) {} = {};", type, name, needed, name, result));
    return calls_[key] = name;
}

std::string PhaseWriter::argument(int node, const Operand& operand, int x, int y, Route route) {
    if (operand.access == Access::Anywhere) return signature_.source(operand.planes[0].id);
    const Subsampling from = operand.planes[0].grid.subsampling;
    const Subsampling to = flow_.nodes[node].grid.subsampling;
    const Extent centre{(x << to.x) >> from.x, (y << to.y) >> from.y};
    if (operand.access == Access::Point)
        return pixel(operand, [&](int plane) { return value(plane, centre.x, centre.y, route); });

    const bool block = operand.access == Access::Block;
    const Extent low{block ? 0 : -operand.radius_x, block ? 0 : -operand.radius_y};
    const Extent high{block ? to.x - from.x : operand.radius_x, block ? to.y - from.y : operand.radius_y};
    if (fusion_.inlined.contains(node)) route = Route::FromMemory;

    std::vector<std::string> taps;
    for (int row = centre.y + low.y; row <= centre.y + high.y; ++row)
        for (int column = centre.x + low.x; column <= centre.x + high.x; ++column)
            taps.push_back(pixel(operand, [&](int plane) {
                return block ? value_in_frame(plane, column, row) : value(plane, column, row, route);
            }));
    const size_t channels = operand.planes.size();
    const std::string array = bind(type_name("floatv", channels), formatted("{{{}}}", join(taps, ", ")));
    const int pitch = high.x - low.x + 1;
    return formatted("({}){{{} + {}, {}}}", type_name("Window", channels), array, -low.y * pitch - low.x,
                     pitch);
}

std::string PhaseWriter::stored_value(int plane, int x, int y, bool from_tile) {
    const Place place(flow_.planes[plane].grid, x, y);
    const int lanes = fusion_.shape.lanes;
    const int shift = place.block.x - floor_divide(place.block.x, lanes) * lanes;
    if (shift != 0 && !fusion_.shape.on_cpu) {
        // A GPU reads only aligned runs. Picking lanes from two of them costs it nothing.
        const int first = x - shift * place.sites.x;
        const std::array runs{stored_value(plane, first, y, from_tile),
                              stored_value(plane, first + lanes * place.sites.x, y, from_tile)};
        std::vector<std::string> picked;
        for (int lane = shift; lane < shift + lanes; ++lane)
            picked.push_back(formatted("{}.s{:x}", runs[lane / lanes], lane % lanes));
        return bind("floatv", formatted("(floatv)({})", join(picked, ", ")));
    }
    if (!from_tile) return loads_.add(signature_.source(plane), flow_.planes[plane].grid, x, y);
    return bind("floatv", formatted("TILE_RUN({}, {}, {}, {})", tile_name(fusion_, plane),
                                    place.site.y * place.sites.x + place.site.x,
                                    linear(1, "tx", place.block.x), tile_row(plane, y)));
}

std::string PhaseWriter::tile_row(int plane, int y) {
    const Grid& grid = flow_.planes[plane].grid;
    if (!fusion_.shape.by_rows()) return linear(1, "ty", Place(grid, 0, y).block.y);
    const int ring_rows = fusion_.tiles.at(plane).ring_rows;
    const int sites = sites_of(grid).y;
    const std::string row = y == 0 ? formatted("(uint)by % {}", ring_rows)
                                   : formatted("ring_row({}, {}, {}, {})", linear(sites, "by", y), sites,
                                               size_expression(grid), ring_rows);
    return rows_.try_emplace(row, formatted("row{}", rows_.size())).first->second;
}

std::string PhaseWriter::run_body() const {
    return formatted("        const int bx = origin.x + tx;\n{}{}", loads_.text(), body_);
}

std::string PhaseWriter::loop(std::string_view macro) const {
    const Extent halo = fusion_.halos[phase_];
    return formatted("    {}({}, {}) {{\n        const int by = origin.y + ty;\n{}    }}\n", macro,
                     round_up(halo.x, fusion_.shape.lanes), halo.y, run_body());
}

std::string PhaseWriter::finish(const std::string& after) const {
    if (!fusion_.shape.by_rows()) return loop("FOR_EACH_RUN") + after;
    const Extent halo = fusion_.halos[phase_];
    std::string text = formatted("    IF_ROW_IS_DUE({}) {{\n", halo.y);
    for (const auto& [row, name] : rows_) text += formatted("    const int {} = {};\n", name, row);
    return formatted("{}    FOR_EACH_RUN_IN_ROW({}) {{\n{}    }}\n{}    }}\n", text,
                     round_up(halo.x, fusion_.shape.lanes), run_body(), after);
}

}  // namespace clumen
