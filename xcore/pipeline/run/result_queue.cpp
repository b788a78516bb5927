#include <algorithm>

#include <clumen/pipeline/run/result_queue.h>

namespace clumen {
namespace {

/// Waits, and leaves a failure for `settle` to report.
void await(const CLEvent& event) {
    cl_event native = event.native();
    if (native) clWaitForEvents(1, &native);
}

}  // namespace

void ResultQueue::add(Flight flight) {
    const std::scoped_lock lock(mutex_);
    unfinished_.push_back(std::move(flight));
    changed_.notify_all();
}

void ResultQueue::mark_start() {
    const std::scoped_lock lock(mutex_);
    ended_ = false;
}

void ResultQueue::mark_end() {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
}

bool ResultQueue::wait_for_frame_or_end() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return ended_ || !finished_.empty() || first_untaken() != unfinished_.end(); });
    return !ended_;
}

void ResultQueue::count_times(const Flight& flight) {
    std::map<size_t, double> times;
    for (const auto& [row, event] : flight.timed) times[row] += event.milliseconds();
    for (const auto& [row, milliseconds] : times) {
        StepTime& time = profile_.at(row);
        ++time.frames;
        time.total_ms += milliseconds;
        time.last_ms = milliseconds;
    }
}

void ResultQueue::check_commands(Flight& flight) {
    std::vector<CLEvent> commands = std::exchange(flight.commands, {});
    commands.insert(commands.end(), stragglers_.begin(), stragglers_.end());
    stragglers_.clear();
    for (CLEvent& command : commands)
        if (!command.complete()) stragglers_.push_back(std::move(command));
}

CLEvent ResultQueue::settle(size_t allowed) {
    // Outlives the lock: dropping a frame may run its owner's code.
    std::vector<Flight> retired;
    const std::scoped_lock lock(mutex_);
    while (!unfinished_.empty()) {
        std::exception_ptr failure;
        try {
            if (!unfinished_.front().done.complete()) break;
            check_commands(unfinished_.front());
        } catch (const Error&) {
            // If only the question failed, the device may still be using what the flight holds.
            await(unfinished_.front().done);
            failure = std::current_exception();
        }
        Flight& flight = retired.emplace_back(std::move(unfinished_.front()));
        unfinished_.pop_front();
        // Reported once, so that the frames around it can still be pulled.
        if (failure) std::rethrow_exception(failure);
        count_times(flight);
        if (flight.frame) finished_.push_back(std::move(flight.frame));
    }
    return unfinished_.size() > allowed ? unfinished_.front().done : CLEvent{};
}

void ResultQueue::wait_for_device(size_t count) {
    while (const CLEvent oldest = settle(count)) await(oldest);
}

std::optional<Frame> ResultQueue::take_finished() {
    if (finished_.empty()) return std::nullopt;
    Frame frame = std::move(finished_.front());
    finished_.pop_front();
    return frame;
}

ResultQueue::Flights::iterator ResultQueue::first_untaken() {
    return std::ranges::find_if(unfinished_,
                                [](const Flight& flight) { return static_cast<bool>(flight.frame); });
}

std::optional<Frame> ResultQueue::take(bool wait) {
    for (;;) {
        const CLEvent oldest = settle(0);
        {
            const std::scoped_lock lock(mutex_);
            if (auto frame = take_finished()) return frame;
            if (!wait || first_untaken() == unfinished_.end()) return std::nullopt;
        }
        await(oldest);
    }
}

std::optional<Frame> ResultQueue::take_queued() {
    const std::scoped_lock lock(mutex_);
    if (auto frame = take_finished()) return frame;
    const auto flight = first_untaken();
    if (flight == unfinished_.end()) return std::nullopt;
    flight->frame.ready = flight->done;
    return std::exchange(flight->frame, {});
}

void ResultQueue::clear() {
    Flights unfinished;
    std::deque<Frame> finished;
    const std::scoped_lock lock(mutex_);
    unfinished.swap(unfinished_);
    finished.swap(finished_);
    stragglers_.clear();
}

void ResultQueue::reset_profile(std::vector<StepTime> rows) {
    const std::scoped_lock lock(mutex_);
    profile_ = std::move(rows);
}

std::vector<StepTime> ResultQueue::profile() const {
    const std::scoped_lock lock(mutex_);
    std::vector<StepTime> rows = profile_;
    std::erase_if(rows, [](const StepTime& row) { return row.frames == 0; });
    return rows;
}

}  // namespace clumen
