#include <clumen/cl/vector_cpu.h>
#include <clumen/pipeline/tune/search_space.h>

namespace clumen {
namespace {

struct Shape {
    int tile_width;
    int tile_height;
    int group_size;
    int lanes = 0;
};

// On a GPU, tile, group and lanes pay only together: a group should cover its tile in a few whole steps.
const std::vector<Shape> gpu_shapes{{128, 32, 128, 2}, {256, 32, 256, 4}, {128, 32, 256, 2},
                                    {256, 32, 128, 4}, {64, 32, 256, 1},  {128, 16, 128, 4},
                                    {128, 64, 256, 2}, {256, 16, 128, 2}, {64, 64, 256, 2},
                                    {256, 32, 128, 2}, {64, 16, 64, 2},   {128, 32, 512, 2}};
// A CPU's strips are best left as tall as the planner makes them, unless cores are many or memory is slow.
const std::vector<Shape> cpu_shapes{{4096, 0, 1}, {1024, 0, 1},   {512, 0, 1},
                                    {256, 0, 1},  {2048, 256, 1}, {2048, 16, 1}};

void add_choices(const Dataflow& flow, bool cuts, std::vector<Move>& moves) {
    for (const auto& choice : flow.open_choices) {
        if (choice.first.ends_with(cut_choice) != cuts) continue;
        for (const int value : choice.second)
            moves.emplace_back(
                [name = choice.first, value, usual = choice.second.front()](Schedule& schedule) {
                    schedule.choices[name] = value;
                    if (value == usual) schedule.choices.erase(name);
                });
    }
}

}  // namespace

std::vector<Move> tuning_moves(const Dataflow& flow, const DeviceInfo& device) {
    const bool cpu = is_vector_cpu(device);
    std::vector<Move> moves;
    add_choices(flow, false, moves);
    for (const WindowMode mode : {WindowMode::Tile, WindowMode::Inline, WindowMode::Pass, WindowMode::Auto})
        moves.emplace_back([mode](Schedule& schedule) { schedule.windows = mode; });
    for (const int lanes : cpu ? std::array{16, 8, 4} : std::array{4, 2, 1})
        moves.emplace_back([lanes](Schedule& schedule) { schedule.lanes = lanes; });
    for (const Shape& shape : cpu ? cpu_shapes : gpu_shapes) {
        moves.emplace_back([shape](Schedule& schedule) {
            schedule.tile_width = shape.tile_width;
            schedule.tile_height = shape.tile_height;
            schedule.group_size = shape.group_size;
            if (shape.lanes) schedule.lanes = shape.lanes;
        });
    }
    add_choices(flow, true, moves);
    return moves;
}

}  // namespace clumen
