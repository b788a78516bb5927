#pragma once

#include <functional>

#include "modules/va/import.h"

namespace clumen::interop {

struct BufferPlane {
    CLBuffer buffer;
    size_t offset = 0;
    size_t pitch = 0;
};

/// One picture's stay with OpenCL. A route fills it in, doing at once all that can fail, so that the next
/// route can still be tried. It ends with `finish`, or with its frame's last copy, when the device is done
/// with it.
class Lease {
public:
    Lease(std::shared_ptr<Import> import, Route taken, const FrameFormat& picture, Access use)
        : route(taken), format(picture), access(use), import_(std::move(import)) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    /// `step` runs when the lease ends, however it does. The last one added runs first.
    void at_end(std::function<void()> step) { steps_.push_back(std::move(step)); }
    template <typename Pointer>
    void hold(Pointer held) {
        at_end([held = std::move(held)] {});
    }

    /// The frame whose memory holds `lease`.
    static Frame frame(const std::shared_ptr<Lease>& lease);
    /// Null for a frame from anywhere else.
    static Lease* of(const Frame& frame);

    void finish();

    const Route route;
    const FrameFormat format;
    const Access access;
    RouteReport report;
    std::vector<BufferPlane> planes;
    /// The last command that the route has queued.
    CLEvent ready;
    /// Takes what a pipeline wrote to `planes` to the picture's own memory, and waits for it to arrive.
    std::function<void()> write_back;
    /// From `Import::claim`. It is given up at the end.
    std::shared_ptr<void> claim;
    /// Outlives the import, which may refer to it.
    std::shared_ptr<void> owner;

private:
    class Block;

    void end();

    std::shared_ptr<Import> import_;
    std::mutex mutex_;
    std::vector<std::function<void()>> steps_;
    /// The end of a pipeline's work on a destination.
    CLEvent written_;
    bool ended_ = false;
};

}  // namespace clumen::interop
