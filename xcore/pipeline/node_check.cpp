#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/node_check.h>

namespace clumen {
namespace {

using Access = Operand::Access;

void require(bool condition, const Node& node, std::string_view rule) {
    if (!condition) fail(ErrorCode::Internal, "{}: {}", node.label, rule);
}

bool is_bit(int value) {
    return value == 0 || value == 1;
}

void check_operand(const Dataflow& flow, const Node& node, const Operand& operand) {
    const size_t most = operand.access == Access::Anywhere ? 1 : 4;
    require(!operand.planes.empty() && operand.planes.size() <= most, node,
            "an operand has one to four planes, or just one if it is read anywhere");
    const Grid& grid = operand.planes[0].grid;
    for (const Plane& plane : operand.planes) {
        require(
            plane.id >= 0 && plane.id < std::ssize(flow.planes) && flow.planes[plane.id].grid == plane.grid,
            node, "an operand's plane is not from this graph");
        require(plane.grid == grid, node, "the planes of one operand must share a grid");
    }
    if (operand.access == Access::Anywhere) return;
    require(grid.width == node.grid.width && grid.height == node.grid.height, node,
            "an operand of another size than the output must be read anywhere");
    const bool covers =
        grid.subsampling.x >= node.grid.subsampling.x && grid.subsampling.y >= node.grid.subsampling.y;
    require(operand.access != Access::Point || (node.is<Stage>() ? covers : grid == node.grid), node,
            "a point operand must have the output's subsampling, or for a stage a coarser one");
    require(std::min(operand.radius_x, operand.radius_y) >= 0 &&
                std::max(operand.radius_x, operand.radius_y) <= Operand::max_radius,
            node, "a window's radius runs from 0 to 16; read anywhere to go further");
    if (operand.access == Access::Block && node.is<Stage>())
        require(
            grid.subsampling.x <= node.grid.subsampling.x && grid.subsampling.y <= node.grid.subsampling.y,
            node, "a block operand cannot be coarser than the output");
}

void check_survey(const Node& node, const Survey& survey) {
    require(!survey.planes.empty(), node, "a sum needs a plane");
    require(survey.occasional.empty() || survey.wanted, node,
            "occasional planes need to say when they are wanted");
    require(survey.histogram ? survey.bins > 0 && survey.bins <= Survey::max_bins : survey.bins == 0, node,
            "a histogram has a plane, and 1 to 256 bins");
    const Zones& zones = survey.zones;
    require(std::min({zones.width, zones.height, zones.zone_width, zones.zone_height, zones.row_step}) > 0 &&
                zones.width <= node.grid.width && zones.height <= node.grid.height &&
                zones.zone_width % Zones::width_unit == 0 && zones.zone_height % (2 * zones.row_step) == 0 &&
                zones.columns() <= Zones::max_columns,
            node, "the zones do not fit the picture; use Zones::covering");
    const Subsampling coarse = node.grid.subsampling;
    require(
        int64_t{zones.zone_width >> coarse.x} * (zones.zone_height / zones.row_step >> coarse.y) < 1 << 15,
        node, "a zone's 32-bit sum holds under 32768 samples; use more rows, or sample fewer");
}

}  // namespace

void check_node(const Dataflow& flow, const Node& node, const std::vector<Grid>& outputs) {
    for (const Grid& grid : outputs)
        require(grid.width > 0 && grid.height > 0 && is_bit(grid.subsampling.x) && is_bit(grid.subsampling.y),
                node, "an output needs a size, and subsampling of 0 or 1");
    for (const Operand& operand : node.inputs) check_operand(flow, node, operand);

    if (const auto* stage = node.as<Stage>()) {
        require(!outputs.empty() && outputs.size() <= 4, node, "a stage has one to four outputs");
        require(!stage->function.empty(), node, "a stage needs a function");
        require(!stage->guarded || (!node.inputs.empty() && node.inputs.back().access == Access::Point &&
                                    node.inputs.back().planes.size() == 1),
                node, "a guard is one point plane");
    }
    if (const auto* pass = node.as<Pass>())
        require(static_cast<bool>(pass->create), node, "a pass needs a kernel");
    if (const auto* host = node.as<HostPlanes>())
        require(host->fill && !outputs.empty(), node, "host planes need a grid, and something to fill them");
    if (const auto* sum = node.as<Node::Sum>()) check_survey(node, sum->survey);
    if (const auto* step = node.as<HostStep>()) {
        require(static_cast<bool>(step->run), node, "a host step needs something to run");
        if (!step->statistics) return;
        const int id = step->statistics->id;
        const Node* maker = id >= 0 && id < std::ssize(flow.nodes) ? &flow.nodes[id] : nullptr;
        require(maker && (maker->is<Node::Sum>() || (maker->is<Pass>() && maker->as<Pass>()->statistics > 0)),
                node, "a host step's statistics must come from a sum, or a pass that has some");
    }
}

}  // namespace clumen
