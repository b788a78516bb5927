#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include <clumen/pipeline/pipeline.h>
#include <clumen/pipeline/run/flight.h>

namespace clumen {

/// Output frames in order, from launch until they are pulled. Thread-safe; no call waits under the lock.
class ResultQueue {
public:
    void add(Flight flight);

    /// Waits until at most `count` frames are unfinished.
    void wait_for_device(size_t count);

    void mark_start();
    void mark_end();
    /// Returns false if the stream has ended.
    bool wait_for_frame_or_end();

    std::optional<Frame> take(bool wait);
    std::optional<Frame> take_queued();
    /// The device must be idle.
    void clear();

    /// Starts the profile again with these rows. The device must be idle.
    void reset_profile(std::vector<StepTime> rows);
    std::vector<StepTime> profile() const;

private:
    using Flights = std::deque<Flight>;

    /// Notes which frames have finished, and lets go of what they held. Returns the event of the first that
    /// has not, if more than `allowed` are left.
    CLEvent settle(size_t allowed);
    // These need the lock held.
    /// Throws if one has failed.
    void check_commands(Flight& flight);
    void count_times(const Flight& flight);
    std::optional<Frame> take_finished();
    Flights::iterator first_untaken();

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    bool ended_ = false;
    /// One that `take_queued` has had stays here, with no frame, for the sake of what it holds.
    Flights unfinished_;
    std::deque<Frame> finished_;
    /// Commands that outlasted their flight, such as the upload of a later frame.
    std::vector<CLEvent> stragglers_;
    std::vector<StepTime> profile_;
};

}  // namespace clumen
