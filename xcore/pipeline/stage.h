// The pieces that a handler expands to. docs/architecture.md shows how they become kernels.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <clumen/cl/source.h>
#include <clumen/image/frame.h>
#include <clumen/pipeline/parameter.h>

namespace clumen {

/// Where a plane's samples lie: the size of the picture, and the plane's resolution against it.
struct Grid {
    int width = 0;
    int height = 0;
    Subsampling subsampling;

    int columns() const noexcept { return (width + subsampling.x) >> subsampling.x; }
    int rows() const noexcept { return (height + subsampling.y) >> subsampling.y; }
    size_t samples() const noexcept { return static_cast<size_t>(columns()) * rows(); }
    bool operator==(const Grid&) const = default;
};

/// One channel of unclamped floats in a `Graph`. It may never exist in memory.
struct Plane {
    int id = -1;
    Grid grid;
};

using Planes = std::vector<Plane>;

/// What the host knows of the frame being worked on.
struct FrameState {
    int64_t index;             ///< From 0 in each stream.
    const Settings& settings;  ///< The handler's, as they were when the frame was pushed.
    Metadata& metadata;        ///< Goes out with the frame.
    Metadata& notes;           ///< The handler's own: how its host steps tell its stages what they found.
    const Capture& capture;
    std::optional<std::chrono::nanoseconds> timestamp;
};

/// Numbers that the host derives for each frame and a kernel gets as arguments. They never cause a compile.
struct CLUMEN_API Coefficients {
    size_t count = 0;
    std::function<std::vector<double>(const FrameState&)> derive;
    /// Whose settings `derive` gets. The graph fills it in.
    int handler = -1;

    static Coefficients fixed(std::vector<double> values);
};

/// One argument of a stage's function: up to four planes on one grid, and how far it looks.
struct Operand {
    enum class Access {
        Point,     ///< The sample being made or, in a coarser plane, the one that covers it.
        Block,     ///< Its 2x2 block, for a coarser output. Past an odd edge, the last sample repeats.
        Window,    ///< Samples within a radius of the nearest one, mirrored at the edges.
        Anywhere,  ///< A single plane, which is stored whole and may have any size.
    };

    static constexpr int max_radius = 16;

    Planes planes;
    Access access = Access::Point;
    int radius_x = 0;
    int radius_y = 0;

    static Operand point(Planes planes) { return {std::move(planes)}; }
    static Operand block(Planes planes) { return {std::move(planes), Access::Block}; }
    static Operand window(Planes planes, int radius_x, int radius_y) {
        return {std::move(planes), Access::Window, radius_x, radius_y};
    }
    static Operand anywhere(Plane plane) { return {{plane}, Access::Anywhere}; }
};

/// A function of lanes that the planner fuses with its neighbours. cl_kernel/core/stage.cl has its signature.
struct Stage {
    /// For plans. Empty means the handler's name.
    std::string label;
    CLSource source;
    std::string function;
    std::vector<Operand> inputs;
    /// Planes that the function returns, up to four.
    int outputs = 1;
    /// Of the outputs. Unset means that of the first input.
    std::optional<Grid> grid;
    Coefficients coefficients;
    /// Passed as a `Table` unless it is empty.
    std::vector<float> table;
    /// Passed last, and compiled in.
    std::vector<int> constants;
    /// A cheaper function that clips its result to 0..1 and is within a quarter of an 8-bit code. The planner
    /// takes it where only an 8-bit output sees the result.
    std::string coarse_function;
    /// For work that is seldom needed. The last operand is then a point plane that the function does not get,
    /// and where it is zero the result may be anything.
    bool guarded = false;
};

/// Integers that the device works out for each frame and a `HostStep` reads.
struct Statistics {
    int id = -1;
};

/// A plane in device memory. A pass always gets floats, with rows a multiple of 64 bytes apart.
struct DevicePlane {
    CLBuffer buffer;
    size_t offset = 0;
    size_t pitch = 0;
    int width = 0;
    int height = 0;
};

/// What a kernel works on for one frame.
struct KernelCall {
    std::vector<DevicePlane> inputs;
    std::vector<DevicePlane> outputs;
    std::vector<float> coefficients;
    /// 64-bit integers, which a pass finds zeroed.
    CLBuffer statistics;
};

/// A kernel that a pipeline launches once a frame.
class CLUMEN_API CLImageKernel : public CLKernel {
public:
    using CLKernel::CLKernel;

    /// Sets the arguments and the launch shape. The buffers of `call` are dropped after the launch.
    virtual void prepare(const KernelCall& call) = 0;
};

/// A hand-written kernel, for work that no stage can express. Nothing fuses with it.
struct Pass {
    std::string label;
    Planes inputs;
    std::vector<Grid> outputs;
    /// How many integers it leaves for the host.
    size_t statistics = 0;
    Coefficients coefficients;
    std::function<Ref<CLImageKernel>(CLContext&)> create;
};

/// Work on the host for each frame, in order. Stages added after it see its notes and metadata.
struct HostStep {
    /// Two frames keep the device busy while the host thinks.
    static constexpr int usual_lag = -2;

    std::string label;
    std::optional<Statistics> statistics;
    /// Whose statistics it gets, against the frame at hand. The stream's first and last frames stand in for
    /// those beyond them. Zero stalls the stream; above zero is look-ahead. A step with no statistics looks
    /// ahead by running once the host steps before it have had that many more frames.
    int frame_offset = usual_lag;
    std::function<void(const FrameState&, std::span<const int64_t> statistics)> run;
    /// How many of its earlier runs can change the picture. Leave it unset for one that adapts without end,
    /// as a running mean does. Parts of a clip are warmed up by it.
    std::optional<int> history;
};

/// Small planes that the host fills for each frame, such as a mesh or a mask.
struct HostPlanes {
    std::string label;
    std::vector<Grid> grids;
    /// Writes every sample: plane after plane, row after row, with no padding.
    std::function<void(const FrameState&, std::span<float> samples)> fill;
};

}  // namespace clumen
