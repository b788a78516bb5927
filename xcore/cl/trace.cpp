#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

#include <clumen/base/error.h>
#include <clumen/cl/query.h>
#include <clumen/cl/trace.h>
#include <clumen/cl/trace_json.h>

namespace clumen {

using Clock = std::chrono::steady_clock;
using std::chrono::nanoseconds;

struct Trace::State {
    struct Pending {
        Span span;  ///< Its `start` is when it was queued.
        CLEvent command;
        cl_device_id device;
    };

    struct Track {
        std::string name;
        std::deque<Pending> pending;
    };

    size_t capacity;
    Clock::time_point origin = Clock::now();
    std::mutex mutex;
    std::vector<Track> tracks{{"host"}};
    std::vector<Span> ended;
    size_t offered = 0;
    /// From each device's clock to ours. One offset for all its queues keeps their commands in true order.
    std::map<cl_device_id, nanoseconds> offsets;

    void finish(Pending& pending) {
        const auto time = [&](cl_profiling_info which) {
            return nanoseconds(query<cl_ulong>(clGetEventProfilingInfo, pending.command.native(), which));
        };
        if (!offsets.contains(pending.device))
            offsets[pending.device] = pending.span.start - time(CL_PROFILING_COMMAND_QUEUED);
        const nanoseconds start = time(CL_PROFILING_COMMAND_START);
        pending.span.start = start + offsets[pending.device];
        pending.span.duration = time(CL_PROFILING_COMMAND_END) - start;
        ended.push_back(std::move(pending.span));
    }

    /// Lets go of the events that have ended, which a queue's do in order.
    void collect(Track& track) {
        for (; !track.pending.empty(); track.pending.pop_front()) {
            try {
                if (!track.pending.front().command.complete()) return;
                finish(track.pending.front());
            } catch (const Error&) {  // A command that failed has no times, and its owner reports it.
            }
        }
    }
};

Trace::Trace(size_t capacity) : state_(new State{capacity}) {}

Trace::~Trace() = default;

size_t Trace::add_track(std::string name) {
    const std::scoped_lock lock(state_->mutex);
    state_->tracks.push_back({std::move(name)});
    return state_->tracks.size() - 1;
}

void Trace::add(Span span, Clock::time_point start) {
    span.start = start - state_->origin;
    span.duration = Clock::now() - start;
    const std::scoped_lock lock(state_->mutex);
    if (state_->offered++ < state_->capacity) state_->ended.push_back(std::move(span));
}

void Trace::add(Span span, CLEvent command, cl_device_id device) {
    span.start = Clock::now() - state_->origin;
    const std::scoped_lock lock(state_->mutex);
    State::Track& track = state_->tracks.at(span.track);
    state_->collect(track);
    if (state_->offered++ < state_->capacity)
        track.pending.push_back({std::move(span), std::move(command), device});
}

std::vector<Span> Trace::spans() {
    const std::scoped_lock lock(state_->mutex);
    for (State::Track& track : state_->tracks) state_->collect(track);
    std::ranges::stable_sort(state_->ended, {}, &Span::start);
    return state_->ended;
}

size_t Trace::dropped() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->offered - std::min(state_->offered, state_->capacity);
}

std::string Trace::json() {
    const std::vector<Span> all = spans();
    std::vector<std::string> names;
    {
        const std::scoped_lock lock(state_->mutex);
        for (const State::Track& track : state_->tracks) names.push_back(track.name);
    }
    return trace_json(all, names);
}

}  // namespace clumen
