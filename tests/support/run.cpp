#include "tests/support/run.h"

#include <clumen/base/text.h>
#include <clumen/cl/vector_cpu.h>

namespace clumen::test {
namespace {

using testing::AssertionResult;

constexpr std::array lane_widths{1, 2, 4, 8, 16};

std::vector<Schedule> window_schedules(int lanes) {
    return {
        {.windows = WindowMode::Inline, .lanes = lanes},
        {.windows = WindowMode::Tile, .lanes = lanes, .tile_width = 32, .tile_height = 8, .group_size = 1},
        {.windows = WindowMode::Tile, .lanes = lanes, .tile_width = 64, .tile_height = 12, .group_size = 8},
        {.windows = WindowMode::Pass, .lanes = lanes}};
}

std::vector<Schedule> every_schedule() {
    std::vector<Schedule> schedules;
    for (const int lanes : lane_widths) {
        std::ranges::copy(window_schedules(lanes), std::back_inserter(schedules));
        schedules.push_back({.fuse = false, .lanes = lanes});
    }
    return schedules;
}

AssertionResult agrees_at(const Check& check, Pipeline& pipeline, Size size, int padding) {
    FrameFormat in = check.input;
    in.width = size.width;
    in.height = size.height;
    const Frame input = random_frame(in, size.width + size.height, padding);
    const Frame output = poisoned_frame(pipeline.configure(in, check.output), padding);
    pipeline.push(input, output);
    if (pipeline.drain().size() != 1)
        return testing::AssertionFailure() << "one frame did not give one result";
    const AssertionResult picture =
        matches(output, check.reference(ref::decode(input)), check.output, check.tolerance);
    return picture ? only_pixels_written(output) : picture;
}

/// Gives the first failure under each schedule, which shows at once whether the schedule matters.
AssertionResult agrees_under(const Check& check, const std::vector<Schedule>& schedules) {
    constexpr std::array paddings{0, 3, 64, 1, 10};
    std::string failures;
    for (Schedule schedule : schedules) {
        schedule.lanes = affordable_lanes(schedule.lanes);
        Pipeline pipeline(context(), check.pipeline, {schedule});
        for (size_t index = 0; const Size size : check.sizes) {
            const int padding = paddings[index++ % paddings.size()];
            const AssertionResult result = agrees_at(check, pipeline, size, padding);
            if (result) continue;
            failures += formatted("\n  {}, from {}x{} with padding {}: {}", describe(schedule), size.width,
                                  size.height, padding, result.message());
            break;
        }
    }
    if (failures.empty()) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << formatted("'{}' on {}:{}", check.pipeline, check.input.pixels.name(), failures);
}

}  // namespace

int affordable_lanes(int lanes) {
    const DeviceInfo& device = context()->device()->info();
    return device.type == DeviceType::Cpu && !is_vector_cpu(device) && !is_soaking() ? std::min(lanes, 2)
                                                                                     : lanes;
}

Frame run(std::string_view description, const Frame& input, const FrameFormat& output,
          const Schedule& schedule, const Registry& registry) {
    Pipeline pipeline(context(), description, {schedule}, registry);
    pipeline.configure(input.format(), output);
    return run_all(pipeline, {input}).at(0);
}

std::vector<Frame> run_clip(std::string_view description, const std::vector<Frame>& frames,
                            const Schedule& schedule) {
    Pipeline pipeline(context(), description, {schedule});
    pipeline.configure(frames.at(0).format());
    return run_all(pipeline, frames);
}

std::vector<Frame> run_all(Pipeline& pipeline, const std::vector<Frame>& inputs) {
    for (const Frame& input : inputs) pipeline.push(input);
    return pipeline.drain();
}

AssertionResult same_times(const std::vector<Frame>& results, const std::vector<Frame>& inputs) {
    if (results.size() != inputs.size())
        return testing::AssertionFailure() << inputs.size() << " frames gave " << results.size();
    for (size_t n = 0; n < inputs.size(); ++n)
        if (!inputs[n].timestamp || results[n].timestamp != inputs[n].timestamp)
            return testing::AssertionFailure() << "result " << n << " lacks its input's timestamp";
    return testing::AssertionSuccess();
}

std::vector<std::string> kernel_sources(const PlanSummary& plan) {
    std::vector<std::string> sources;
    for (const PlanSummary::Step& step : plan.steps)
        if (step.kind == PlanSummary::Step::Kind::Fused) sources.push_back(step.source);
    return sources;
}

std::vector<Size> awkward_sizes() {
    return {{128, 32}, {2, 2}, {3, 3}, {5, 2}, {2, 7}, {6, 4}, {33, 17}, {66, 9}, {63, 26}, {203, 45}};
}

AssertionResult agrees(const Check& check, const std::optional<Schedule>& schedule) {
    const bool soak = !schedule && is_soaking();
    return agrees_under(check, soak ? every_schedule() : std::vector{schedule.value_or(Schedule{})});
}

AssertionResult agrees_at_every_width(const Check& check) {
    if (is_soaking()) return agrees(check);
    std::vector<Schedule> schedules{{.fuse = false}, {.fuse = false, .lanes = 1}};
    for (const int lanes : lane_widths) schedules.push_back({.lanes = lanes});
    return agrees_under(check, schedules);
}

AssertionResult agrees_at_several_widths(const Check& check) {
    if (is_soaking()) return agrees(check);
    const int other = std::array{2, 4, 16}[check.pipeline.size() % 3];
    return agrees_under(check, {{.fuse = false}, {.lanes = 1}, {}, {.lanes = other}});
}

AssertionResult agrees_in_every_window_mode(const Check& check) {
    return agrees_under(check, window_schedules(0));
}

std::string describe(const Schedule& schedule) {
    return formatted("{} lanes={} windows={} tile={}x{} group={}", schedule.fuse ? "fused" : "unfused",
                     schedule.lanes, to_string(schedule.windows), schedule.tile_width, schedule.tile_height,
                     schedule.group_size);
}

}  // namespace clumen::test
