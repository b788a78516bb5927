// Runs pipelines on the shared context, and holds them against references.
#pragma once

#include <clumen/clumen.h>

#include "tests/support/fixtures.h"
#include "tests/support/frames.h"

namespace clumen::test {

/// One frame through a new pipeline.
Frame run(std::string_view description, const Frame& input, const FrameFormat& output = {},
          const Schedule& schedule = {}, const Registry& registry = Registry::standard());

/// Every frame through a new pipeline.
std::vector<Frame> run_clip(std::string_view description, const std::vector<Frame>& frames,
                            const Schedule& schedule = {});

/// Pushes every frame, then drains.
std::vector<Frame> run_all(Pipeline& pipeline, const std::vector<Frame>& inputs);

/// Passes if there is a result for each input, with its timestamp. The inputs must have them.
testing::AssertionResult same_times(const std::vector<Frame>& results, const std::vector<Frame>& inputs);

/// The source of each generated kernel in a plan.
std::vector<std::string> kernel_sources(const PlanSummary& plan);

struct Size {
    int width = 0;
    int height = 0;
};

/// The least, odd ones, one that fills whole lanes, and some that span several small tiles.
std::vector<Size> awkward_sizes();

/// A pipeline, and the same thing in double precision.
struct Check {
    std::string pipeline;
    /// With no size: each of `sizes` is tried, with its own padding, on noise.
    FrameFormat input;
    FrameFormat output;
    std::function<ref::Image(const ref::Image&)> reference = std::identity();
    Tolerance tolerance;
    std::vector<Size> sizes = awkward_sizes();
};

/// Passes if the pipeline gives the reference's picture and writes nothing else. It takes the schedule that
/// the device would choose, unless given one. With `CLUMEN_TEST_SOAK` set, it takes every schedule instead.
testing::AssertionResult agrees(const Check& check, const std::optional<Schedule>& schedule = {});

/// Fused at each lane width, and unfused at the narrowest and at the device's own.
testing::AssertionResult agrees_at_every_width(const Check& check);

/// For a stage that has no code of its own for any width: unfused, and fused in one lane, at the device's
/// width and at one other.
testing::AssertionResult agrees_at_several_widths(const Check& check);

/// In each `WindowMode`; tiles are small, with one work-item and with several.
testing::AssertionResult agrees_in_every_window_mode(const Check& check);

/// `lanes`, but fewer on Mesa's CPU driver, which takes minutes to compile one wide kernel.
int affordable_lanes(int lanes);

std::string describe(const Schedule& schedule);

}  // namespace clumen::test
