// A pipeline made ready for a device, as plain data. Planning touches no device and knows no handler.
#pragma once

#include <clumen/pipeline/pipeline.h>
#include <clumen/pipeline/plan/fusion.h>

namespace clumen {

/// One plane of memory that a kernel reads or writes.
struct Binding {
    enum class Kind {
        Input,   ///< Plane `memory_plane` of input frame `index`.
        Output,  ///< Plane `memory_plane` of the output frame.
        Buffer,  ///< The floats of graph plane `index`.
    };

    Kind kind = Kind::Buffer;
    int index = 0;
    int memory_plane = 0;
    int frame_offset = 0;
    /// Before the first frame it reads zeros, instead of that frame.
    bool feedback = false;

    bool operator==(const Binding&) const = default;
};

/// Where a kernel finds `plane`, which is in memory.
Binding binding_of(const Dataflow& flow, int plane);

/// A fused kernel's arguments are, in order: a buffer, an offset and a shape for each input and each output;
/// the tables; the statistics, or the tickets and the strips' height, if any; the size; and the coefficients.
struct GeneratedKernel {
    std::string source;
    KernelShape shape;
    int width = 0;
    int height = 0;
    /// The nodes whose tables it reads.
    std::vector<int> tables;
    Extent groups;
    /// In blocks, for a kernel whose groups draw tickets for their tiles.
    std::optional<int> strip_height;
};

/// The integers that a kernel leaves: some that a host step gets as they are, then rows for the host to add
/// up.
struct StatisticsLayout {
    size_t kept = 0;
    size_t row_length = 0;
    size_t rows = 0;

    size_t written() const { return kept + row_length * rows; }
};

struct Step {
    /// A pass, a host step, or a fused kernel's last root.
    int node = -1;
    int delay = 0;
    PlanSummary::Step summary;
    std::optional<GeneratedKernel> generated;
    std::vector<Binding> inputs;
    std::vector<Binding> outputs;
    /// Joined, they are the kernel's coefficients.
    std::vector<Coefficients> coefficients;
    StatisticsLayout statistics;
    /// It reads no frame and its results stay where they are, so it need run only when its coefficients
    /// change.
    bool keeps_results = false;
};

/// Device memory for planes between kernels. Planes that live at different times share one.
struct BufferPlan {
    size_t bytes = 0;
    /// Frames kept at once.
    int ring = 1;
    bool starts_zeroed = false;
};

struct Plan {
    Dataflow flow;
    std::vector<Step> steps;
    std::vector<BufferPlan> buffers;
    /// By graph plane.
    std::map<int, size_t> buffer_of;
    /// How many pushes later a frame's pixels, and its statistics, are still read.
    int input_lifetime = 0;
    int statistics_lifetime = 0;
    bool autotuned = false;

    int latency() const { return steps.back().delay; }
    PlanSummary summary() const;
};

/// Bytes from one row of a float plane to the next.
inline size_t float_pitch(const Grid& grid) {
    return static_cast<size_t>(round_up(grid.columns(), 16)) * sizeof(float);
}

Plan make_plan(Dataflow flow, const DeviceInfo& device, const Schedule& schedule);

}  // namespace clumen
