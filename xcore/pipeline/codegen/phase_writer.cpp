#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/codegen/phase_writer.h>
#include <clumen/pipeline/codegen/type_name.h>

namespace clumen {
namespace {

using Access = Operand::Access;

int floor_divide(int value, int divisor) {
    return value >= 0 ? value / divisor : -divide_up(-value, divisor);
}

/// A sample as its block, against the run's own, and its site in that block.
struct Place {
    Extent block;
    Extent site;
    Extent sites;

    Place(const Grid& grid, int x, int y) : sites(sites_of(grid)) {
        block = {floor_divide(x, sites.x), floor_divide(y, sites.y)};
        site = {x - block.x * sites.x, y - block.y * sites.y};
    }
};

/// "2 * bx + 1".
std::string linear(int factor, std::string_view variable, int offset) {
    const std::string scaled = factor == 1 ? std::string(variable) : format("{} * {}", factor, variable);
    return offset == 0 ? scaled : format("{} {} {}", scaled, offset < 0 ? '-' : '+', std::abs(offset));
}

/// One pixel of an operand: `sample(plane)` for each of its planes.
template <typename Sample>
std::string pixel(const Operand& operand, Sample sample) {
    std::vector<std::string> channels;
    for (const Plane& plane : operand.planes) channels.push_back(sample(plane.id));
    if (channels.size() == 1) return channels[0];
    return format("(floatv{}){{{}}}", channels.size(), join(channels, ", "));
}

}  // namespace

std::string size_expression(const Grid& grid) {
    return format("(int2)({}.x, {}.y)", grid.subsampling.x ? "blocks" : "size",
                  grid.subsampling.y ? "blocks" : "size");
}

std::string tile_name(const Fusion& fusion, int plane) {
    return format("tile{}", std::distance(fusion.tiles.begin(), fusion.tiles.find(plane)));
}

// Stage by stage, not site by site: the sites' chains are long and independent, and a CPU overlaps only those
// that lie close together in the code.
PhaseWriter::PhaseWriter(const Dataflow& flow, const Fusion& fusion, int phase, Signature& signature)
    : flow_(flow), fusion_(fusion), phase_(phase), signature_(signature) {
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
    const auto [entry, fresh] = names_.try_emplace(expression, format("v{}", names_.size()));
    const std::string_view brackets = expression.starts_with('{') ? "[]" : "";
    if (fresh) add_line(format("const {} {}{} = {};", type, entry->second, brackets, expression));
    return entry->second;
}

void PhaseWriter::add_line(const std::string& line) {
    body_ += format("        {}\n", line);
}

std::string PhaseWriter::value(int plane, int x, int y, Route route) {
    const auto tile = fusion_.tiles.find(plane);
    const bool tiled = route == Route::Shared && tile != fusion_.tiles.end() && tile->second.phase < phase_;
    if (tiled || !fusion_.computes(flow_, plane)) return stored_value(plane, x, y, tiled);
    const std::vector<int>& outputs = flow_.nodes[flow_.producer(plane)].outputs;
    const std::string result = call(flow_.producer(plane), x, y, route);
    return outputs.size() == 1 ? result : format("{}.{}", result, "xyzw"[plane - outputs.front()]);
}

void PhaseWriter::repeat_edges(const std::set<int>& planes) {
    std::vector<std::string> repeats;
    for (const int plane : planes) {
        const auto [entry, fresh] = in_frame_.try_emplace(plane, format("block{}", in_frame_.size()));
        if (!fresh) continue;
        const Grid& grid = flow_.planes[plane].grid;
        std::vector<std::string> sites;
        for_each_site(grid, [&](int x, int y) { sites.push_back(value(plane, x, y)); });
        add_line(format("floatv {}[] = {{{}}};", entry->second, join(sites, ", ")));
        repeats.push_back(format("repeat_edges({}, {}, {}, bx, by, whole_blocks);", entry->second,
                                 sites_of(grid).x, sites_of(grid).y));
    }
    if (!repeats.empty()) add_line(format("if (!{}) {{ {} }}", run_is_whole, join(repeats, " ")));
}

std::string PhaseWriter::value_in_frame(int plane, int x, int y) {
    repeat_edges({plane});
    return format("{}[{}]", in_frame_.at(plane), y * sites_of(flow_.planes[plane].grid).x + x);
}

std::string PhaseWriter::call(int node, int x, int y, Route route) {
    const auto key = std::tuple(node, x, y, route);
    if (const auto known = calls_.find(key); known != calls_.end()) return known->second;
    const Node& work = flow_.nodes[node];
    std::vector<std::string> arguments;
    for (const Operand& operand : work.inputs) arguments.push_back(argument(node, operand, x, y, route));

    const Stage& stage = *work.as<Stage>();
    const std::string guard = stage.guarded ? arguments.back() : "";
    if (stage.guarded) arguments.pop_back();

    const Place place(work.grid, x, y);
    const std::string here =
        format("here({}, {}, {}, {}, {}, {})", linear(place.sites.x, "bx", x), place.sites.x,
               linear(place.sites.y, "by", y), size_expression(work.grid), place.site.x, place.site.y);
    arguments.push_back(bind("Here", route == Route::FromMemory ? format("reflected({})", here) : here));
    arguments.push_back(signature_.stage_arguments(node));
    const std::string type = type_name("floatv", work.outputs.size());
    const std::string result = format("{}({})", stage.function, join(arguments, ", "));
    if (!stage.guarded) return calls_[key] = bind(type, result);
    // With one condition and nothing on the other path, the compiler joins a chain of these into one branch.
    const std::string needed = bind("int", format("any_lane({} != 0.0f)", guard));
    const std::string name = format("guarded{}", calls_.size());
    add_line(format("{} {}; if (!USUALLY(!{})) {} = {};", type, name, needed, name, result));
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
    const std::string array = bind(type_name("floatv", channels), format("{{{}}}", join(taps, ", ")));
    const int pitch = high.x - low.x + 1;
    return format("({}){{{} + {}, {}}}", type_name("Window", channels), array, -low.y * pitch - low.x, pitch);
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
            picked.push_back(format("{}.s{:x}", runs[lane / lanes], lane % lanes));
        return bind("floatv", format("(floatv)({})", join(picked, ", ")));
    }
    if (!from_tile) return load(plane, x, y);
    return bind("floatv", format("TILE_RUN({}, {}, {}, {})", tile_name(fusion_, plane),
                                 place.site.y * place.sites.x + place.site.x, linear(1, "tx", place.block.x),
                                 linear(1, "ty", place.block.y)));
}

std::string PhaseWriter::load(int plane, int x, int y) {
    const auto [entry, fresh] = loads_.try_emplace({plane, x, y}, format("s{}", loads_.size()));
    if (!fresh) return entry->second;
    const Place place(flow_.planes[plane].grid, x, y);
    reach_low_ = {std::min(reach_low_.x, place.block.x), std::min(reach_low_.y, place.block.y)};
    reach_high_ = {std::max(reach_high_.x, place.block.x), std::max(reach_high_.y, place.block.y)};
    const std::string source = signature_.source(plane);
    const std::string row = linear(place.sites.y, "by", y);
    inner_loads_ += format("            {} = source_site({}, {}, {}, {}, {});\n", entry->second, source,
                           linear(place.sites.x, "bx", x - place.site.x), place.sites.x, place.site.x, row);
    edge_loads_ += format("            {} = source_mirrored({}, {}, {}, {});\n", entry->second, source,
                          linear(place.sites.x, "bx", x), place.sites.x, row);
    return entry->second;
}

std::string PhaseWriter::finish(std::string_view loop) const {
    const Extent halo = fusion_.halos[phase_];
    std::string text =
        format("    {}({}, {}) {{\n        const int bx = origin.x + tx, by = origin.y + ty;\n", loop,
               round_up(halo.x, fusion_.shape.lanes), halo.y);
    if (!loads_.empty()) {
        std::vector<std::string> names;
        for (size_t i = 0; i < loads_.size(); ++i) names.push_back(format("s{}", i));
        text += format(
            "        floatv {};\n"
            "        if (USUALLY(bx >= {} && by >= {} && {} <= whole_blocks.x && {} < whole_blocks.y)) {{\n"
            "{}        }} else {{\n{}        }}\n",
            join(names, ", "), -reach_low_.x, -reach_low_.y, linear(1, "bx + LANES", reach_high_.x),
            linear(1, "by", reach_high_.y), inner_loads_, edge_loads_);
    }
    return text + body_ + "    }\n";
}

}  // namespace clumen
