#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/cl/source_text.h>
#include <clumen/pipeline/codegen/kernel_writer.h>
#include <clumen/pipeline/codegen/stores.h>
#include <clumen/pipeline/codegen/survey_writer.h>

namespace clumen {
namespace {

std::string declare_tiles(const Dataflow& flow, const Fusion& fusion, Signature& signature) {
    if (fusion.tiles.empty()) return {};
    signature.add_local_array("float", "tiles", std::to_string(fusion.local_floats));
    std::string text;
    for (const auto& [plane, tile] : fusion.tiles) {
        const Extent sites = sites_of(flow.planes[plane].grid);
        text += formatted("    const Tile {} = {{tiles + {}, {}, {}, {}, {}}};\n", tile_name(fusion, plane),
                          tile.origin, tile.pitch, tile.site_pitch, sites.x, sites.y);
    }
    return text;
}

std::string write_tile_phase(const Dataflow& flow, const Fusion& fusion, int index, Signature& signature) {
    PhaseWriter phase(flow, fusion, index, signature);
    std::vector<std::string> stores;
    std::string reflections;
    for (const auto& [plane, tile] : fusion.tiles) {
        if (tile.phase != index) continue;
        const Grid& grid = flow.planes[plane].grid;
        const std::string name = tile_name(fusion, plane);
        for_each_site(grid, [&, id = plane](int x, int y) {
            stores.push_back(formatted("TILE_RUN({}, {}, tx, {}) = {};", name, y * sites_of(grid).x + x,
                                       phase.tile_row(id, 0), phase.value(id, x, y)));
        });
        if (fusion.shape.by_rows() && tile.radius.x)
            reflections +=
                formatted("    reflect_ends({}, {}, origin.x, {}, {}, {});\n", name, phase.tile_row(plane, 0),
                          fusion.halos[index].x, tile.radius.x, size_expression(grid));
        if (!fusion.shape.by_rows() && (tile.radius.x || tile.radius.y))
            reflections += formatted("    reflect_edges({}, origin, (int2)({}, {}), (int2)({}, {}), {});\n",
                                     name, fusion.halos[index].x, fusion.halos[index].y, tile.radius.x,
                                     tile.radius.y, size_expression(grid));
    }
    // After all the reads, so that the compiler need not prove that tiles are distinct to keep values in
    // registers.
    for (const std::string& store : stores) phase.add_line(store);
    return phase.finish(formatted("    GROUP_BARRIER();\n{}    GROUP_BARRIER();\n", reflections));
}

/// A CPU's first phase does little but wait for memory. So the last, which is all arithmetic, asks for the
/// rows that the first reads next.
void prefetch_next_row(const Dataflow& flow, const Fusion& fusion, PhaseWriter& phase, Signature& signature) {
    std::vector<Binding> asked;
    for (const auto& [node, its_phase] : fusion.phase_of) {
        for (const Operand& operand : flow.nodes[node].inputs) {
            const Plane& plane = operand.planes[0];
            if (operand.access == Operand::Access::Anywhere || fusion.computes(flow, plane.id)) continue;
            if (std::ranges::count(asked, binding_of(flow, plane.id)) > 0) continue;
            asked.push_back(binding_of(flow, plane.id));
            const Extent sites = sites_of(plane.grid);
            for (int y = 0; y < sites.y; ++y)
                phase.add_line(formatted("source_prefetch({}, {} * bx, {} * (by + {}) + {});",
                                         signature.source(plane.id), sites.x, sites.y,
                                         fusion.halos.front().y + 1, y));
        }
    }
}

std::string write_last_phase(const Dataflow& flow, const Fusion& fusion, const std::set<int>& wanted,
                             Signature& signature) {
    PhaseWriter phase(flow, fusion, static_cast<int>(fusion.halos.size()) - 1, signature);
    if (fusion.shape.by_rows() && !fusion.tiles.empty()) prefetch_next_row(flow, fusion, phase, signature);
    Stores stores(flow, phase, signature);
    for (const int root : fusion.roots) {
        const Node& node = flow.nodes[root];
        if (node.is<Node::Pack>()) stores.add_output_frame(node);
        for (const int plane : node.outputs)
            if (wanted.contains(plane)) stores.add_plane(plane);
    }
    stores.finish();
    return phase.finish();
}

std::string write_phases(const Dataflow& flow, const Fusion& fusion, const std::set<int>& wanted,
                         Signature& signature) {
    std::string phases;
    for (int phase = 0; phase + 1 < std::ssize(fusion.halos); ++phase)
        phases += write_tile_phase(flow, fusion, phase, signature);
    phases += write_last_phase(flow, fusion, wanted, signature);
    if (!fusion.shape.by_rows())
        return formatted(
            "    const int2 origin = (int2)(get_group_id(0) * TILE_WIDTH, get_group_id(1) * "
            "TILE_HEIGHT);\n{}{}",
            declare_tiles(flow, fusion, signature), phases);
    signature.draw_tickets();
    return formatted("{}    FOR_EACH_ROW({}) {{\n{}    }}\n", declare_tiles(flow, fusion, signature),
                     fusion.halos.front().y, phases);
}

std::string assemble(const Dataflow& flow, const Fusion& fusion, const std::string& kernel) {
    KernelShape shape = fusion.shape;
    // A sum's tile follows the picture's size, so it comes as arguments.
    if (flow.nodes[fusion.roots.back()].is<Node::Sum>()) shape.tile = {};
    SourceText text;
    text.add_text("shape",
                  formatted("#define ON_CPU {:d}\n#define LANES {}\n#define TILE_WIDTH {}\n"
                            "#define TILE_HEIGHT {}\n#define GROUP_SIZE {}",
                            shape.on_cpu, shape.lanes, shape.tile.x, shape.tile.y, shape.group_size));
    for (const char* file : {"core/stage.cl", "core/source.cl",
                             shape.by_rows() ? "core/strip.cl" : "core/tile.cl", "core/codes.cl"})
        text.add_file(CLSource::builtin(file));
    for (const int member : fusion.members) {
        const auto* stage = flow.nodes[member].as<Stage>();
        if (stage) text.add_file(stage->source);
        if (flow.nodes[member].is<Node::Sum>()) text.add_file(CLSource::builtin("core/sum.cl"));
    }
    text.add_text("generated", kernel);
    return text.text();
}

}  // namespace

Step write_kernel(const Dataflow& flow, const Fusion& fusion, const std::set<int>& wanted,
                  const std::string& name) {
    Signature signature(flow);
    const bool is_sum = flow.nodes[fusion.roots.back()].is<Node::Sum>();
    const std::string body = is_sum ? "    const int2 origin = 0;\n" + write_survey(flow, fusion, signature)
                                    : write_phases(flow, fusion, wanted, signature);
    // PoCL compiles a kernel three times over, into each of its entry points, but what it calls only once.
    const bool apart = fusion.shape.on_cpu && fusion.shape.group_size == 1;
    std::string source = assemble(flow, fusion, signature.define(name, body, apart));

    Step step = signature.take_step();
    GeneratedKernel& kernel = *step.generated;
    const Grid& grid = flow.nodes[fusion.roots.back()].grid;
    kernel.source = std::move(source);
    kernel.shape = fusion.shape;
    kernel.width = grid.width;
    kernel.height = grid.height;
    return step;
}

}  // namespace clumen
