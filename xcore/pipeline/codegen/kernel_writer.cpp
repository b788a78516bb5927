#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/cl/source_text.h>
#include <clumen/pipeline/codegen/kernel_writer.h>
#include <clumen/pipeline/codegen/stores.h>
#include <clumen/pipeline/codegen/survey_writer.h>

namespace clumen {
namespace {

std::string declare_tiles(const Dataflow& flow, const Fusion& fusion) {
    if (fusion.tiles.empty()) return {};
    std::string text =
        format("    local float tiles[{}] __attribute__((aligned(64)));\n", fusion.local_floats);
    for (const auto& [plane, tile] : fusion.tiles) {
        const Extent sites = sites_of(flow.planes[plane].grid);
        text += format("    const Tile {} = {{tiles + {}, {}, {}, {}, {}}};\n", tile_name(fusion, plane),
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
            stores.push_back(format("TILE_RUN({}, {}, tx, ty) = {};", name, y * sites_of(grid).x + x,
                                    phase.value(id, x, y)));
        });
        if (tile.radius.x || tile.radius.y)
            reflections += format("    reflect_edges({}, origin, (int2)({}, {}), (int2)({}, {}), {});\n",
                                  name, fusion.halos[index].x, fusion.halos[index].y, tile.radius.x,
                                  tile.radius.y, size_expression(grid));
    }
    // After all the reads, so that the compiler need not prove that tiles are distinct to keep values in
    // registers.
    for (const std::string& store : stores) phase.add_line(store);
    return format("{}    GROUP_BARRIER();\n{}    GROUP_BARRIER();\n", phase.finish(), reflections);
}

/// A CPU's first phase does little but wait for memory. So the last, which is all arithmetic, asks for the
/// rows of the tile below.
void prefetch_next_tile(const Dataflow& flow, const Fusion& fusion, PhaseWriter& phase,
                        Signature& signature) {
    std::vector<Binding> asked;
    for (const auto& [node, its_phase] : fusion.phase_of) {
        for (const Operand& operand : flow.nodes[node].inputs) {
            const Plane& plane = operand.planes[0];
            if (operand.access == Operand::Access::Anywhere || fusion.computes(flow, plane.id)) continue;
            if (std::ranges::count(asked, binding_of(flow, plane.id)) > 0) continue;
            asked.push_back(binding_of(flow, plane.id));
            const Extent sites = sites_of(plane.grid);
            for (int y = 0; y < sites.y; ++y)
                phase.add_line(format("source_prefetch({}, {} * bx, {} * (by + TILE_HEIGHT + {}) + {});",
                                      signature.source(plane.id), sites.x, sites.y, fusion.halos.front().y,
                                      y));
        }
    }
}

std::string write_last_phase(const Dataflow& flow, const Fusion& fusion, const std::set<int>& wanted,
                             Signature& signature) {
    PhaseWriter phase(flow, fusion, static_cast<int>(fusion.halos.size()) - 1, signature);
    if (fusion.shape.on_cpu && !fusion.tiles.empty()) prefetch_next_tile(flow, fusion, phase, signature);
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

std::string assemble(const Dataflow& flow, const Fusion& fusion, const std::string& kernel) {
    KernelShape shape = fusion.shape;
    // A sum's tile follows the picture's size, so it comes as arguments.
    if (flow.nodes[fusion.roots.back()].is<Node::Sum>()) shape.tile = {};
    SourceText text;
    text.add_text("shape", format("#define ON_CPU {:d}\n#define LANES {}\n#define TILE_WIDTH {}\n"
                                  "#define TILE_HEIGHT {}\n#define GROUP_SIZE {}",
                                  shape.on_cpu, shape.lanes, shape.tile.x, shape.tile.y, shape.group_size));
    for (const char* file : {"core/stage.cl", "core/source.cl", "core/tile.cl"})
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
    std::string body = declare_tiles(flow, fusion);
    for (int phase = 0; phase + 1 < std::ssize(fusion.halos); ++phase)
        body += write_tile_phase(flow, fusion, phase, signature);
    const bool is_sum = flow.nodes[fusion.roots.back()].is<Node::Sum>();
    body +=
        is_sum ? write_survey(flow, fusion, signature) : write_last_phase(flow, fusion, wanted, signature);
    std::string source = assemble(flow, fusion, signature.declare(name) + body + "}");

    Step step = signature.take_step();
    GeneratedKernel& kernel = *step.generated;
    const Grid& grid = flow.nodes[fusion.roots.back()].grid;
    kernel = {std::move(source), fusion.shape, grid.width, grid.height, std::move(kernel.tables)};
    return step;
}

}  // namespace clumen
