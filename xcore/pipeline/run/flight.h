#pragma once

#include <clumen/image/frame.h>

namespace clumen {

/// Memory that the device may still be using.
using Holds = std::vector<Ref<Memory>>;

/// A timed command, and the row of the profile that it counts towards.
struct TimedEvent {
    size_t row;
    CLEvent event;
};

/// An output frame on its way from the device.
struct Flight {
    Frame frame;
    CLEvent done;
    /// All that was queued since the flight before. A driver need not pass a failure on to later commands.
    std::vector<CLEvent> commands;
    /// Let go once `done` has ended.
    Holds holds;
    std::vector<TimedEvent> timed;
};

}  // namespace clumen
