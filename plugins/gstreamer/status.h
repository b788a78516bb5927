#pragma once

#include <mutex>

#include "plugins/gstreamer/frames.h"

namespace clumen::gst {

/// The properties that every element has.
struct Options {
    std::string device;
    bool qos = true;
    bool post_messages = true;
    bool require_zero_copy = false;
    /// How long to wait for a late input. Zero is one frame.
    GstClockTime patience = 0;
};

/// What other threads may ask of a stream.
struct Status {
    Ref<Device> device;
    GstClockTime latency = 0;
    /// How many buffers of each input the engine may hold.
    unsigned inputs_kept = 0;
    Passage input;
    Passage output;
};

/// A value that any thread may read or change.
template <typename T>
class Locked {
public:
    T get() const {
        const std::scoped_lock lock(mutex_);
        return value_;
    }

    /// Tells whether that is a change.
    template <typename Field>
    bool set(Field T::*field, const std::type_identity_t<Field>& value) {
        const std::scoped_lock lock(mutex_);
        return std::exchange(value_.*field, value) != value;
    }

private:
    mutable std::mutex mutex_;
    T value_;
};

}  // namespace clumen::gst
