#pragma once

#include <condition_variable>

#include "plugins/gstreamer/engine.h"

namespace clumen::gst {

/// Pushes parcels from a source pad, in order, each as soon as the device has finished it. With a thread of
/// its own, the streaming thread can meanwhile give the device the next frames.
class Outlet {
public:
    /// How many parcels its thread may have, the one in hand included.
    static constexpr size_t capacity = Engine::frames_in_flight - 1;

    explicit Outlet(GstPad* pad) : pad_(pad) {}

    /// Only while it is empty.
    void use_thread(bool on) { threaded_ = on; }

    /// Waits for room. Returns how pushes have gone since the last call: with a thread, those are earlier
    /// ones.
    GstFlowReturn send(std::unique_ptr<Parcel> parcel);
    /// Waits until all have been pushed, and returns the same.
    GstFlowReturn wait();

    /// From any thread: refuses parcels, and wakes whoever waits.
    void start_flushing();
    /// Ends the thread and drops the parcels, with the streaming thread idle.
    void reset();

private:
    GstFlowReturn deliver(Parcel& parcel);
    void deliver_next();
    GstFlowReturn take_flow();

    GstPad* pad_;
    bool threaded_ = false;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::unique_ptr<Parcel>> parcels_;
    GstFlowReturn flow_ = GST_FLOW_OK;
    bool flushing_ = false;
};

}  // namespace clumen::gst
