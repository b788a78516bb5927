#pragma once

#include <clumen/pipeline/run/flight.h>
#include <clumen/pipeline/stage.h>

namespace clumen {

/// Lends blocks of memory. One is free again once nobody else holds it.
class BlockPool {
public:
    explicit BlockPool(std::function<Ref<Memory>(size_t bytes)> allocate) : allocate_(std::move(allocate)) {}

    Ref<Memory> acquire(size_t bytes);

private:
    std::function<Ref<Memory>(size_t)> allocate_;
    std::vector<Ref<Memory>> blocks_;
};

/// A frame as kernels see it: in place where the device can reach it, and otherwise staged in device memory.
struct DeviceFrame {
    Frame frame;
    std::vector<DevicePlane> planes;
    /// The staging block of each plane; null where it is used in place.
    Holds staging;

    void move_holds_to(Holds& holds);
};

/// A pipeline's queues, and the traffic between frames and the device. A discrete GPU gets a queue for each
/// direction, so that both copies overlap the kernels.
class Transfers {
public:
    Transfers(Ref<CLContext> context, bool profiling);

    CLCommandQueue& compute() const noexcept { return *compute_; }

    /// Queues an input frame's way to the device, and adds to `events` what kernels must wait for.
    DeviceFrame upload(const Frame& frame, std::vector<CLEvent>& events);
    /// After the last kernel that reads it. Returns the end of whatever its hooks have queued, if it has any.
    CLEvent release(const DeviceFrame& input);

    /// Finds room for an output frame. The pixels around those of a frame that is not `pooled` are kept.
    DeviceFrame prepare_output(const Frame& frame, bool pooled);
    /// Queues its way back after `written`, and returns the commands; the last one ends last.
    std::vector<CLEvent> download(const DeviceFrame& output, const CLEvent& written);

    /// Queues the reading of `device`, and returns host memory that holds its bytes once `read` has ended.
    Ref<Memory> read_back(const Ref<Memory>& device, size_t bytes, CLEvent& read);
    Ref<Memory> device_block(size_t bytes) { return device_blocks_.acquire(bytes); }
    Ref<Memory> host_block(size_t bytes) { return host_blocks_.acquire(bytes); }

    /// Notes a command on one of the queues, so that its failure is not missed, and returns it.
    CLEvent issued(CLEvent command) { return issued_.emplace_back(std::move(command)); }
    std::vector<CLEvent> take_issued() { return std::exchange(issued_, {}); }

    void flush();
    /// Waits for all queues, whatever state they are in.
    void settle() noexcept;

private:
    bool usable_in_place(const FramePlane& plane, bool input) const;
    DeviceFrame place(const Frame& frame, bool input);

    Ref<CLContext> context_;
    Ref<CLCommandQueue> compute_;
    Ref<CLCommandQueue> upload_;
    Ref<CLCommandQueue> download_;
    BlockPool device_blocks_;
    BlockPool host_blocks_;
    std::vector<CLEvent> issued_;
};

}  // namespace clumen
