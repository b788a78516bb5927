#include "tools/stream.h"

#include <future>

#include "tools/channel.h"

namespace clumen::cli {
namespace {

/// Enough to ride out one slow frame. More would only cost memory.
constexpr size_t queue_length = 2;

class OnExit {
public:
    explicit OnExit(std::function<void()> action) : action_(std::move(action)) {}
    OnExit(const OnExit&) = delete;
    OnExit& operator=(const OnExit&) = delete;
    ~OnExit() { action_(); }

private:
    std::function<void()> action_;
};

/// Ends early, with no error of its own, if `results` is closed.
void process(const Stream& stream, Pipeline& pipeline, int frames_in_flight, Channel<FrameSet>& sources,
             Channel<Frame>& results) {
    for (int inside = 0;;) {
        // With no input waiting, results go out first: the next frame of a live source may be long in coming.
        if (inside >= frames_in_flight || (inside > 0 && !stream.reads_in_step && sources.empty())) {
            // Frames that a handler holds back are its own to bound.
            auto result = pipeline.pull();
            inside = result ? inside - 1 : 0;
            if (result && !results.push(std::move(*result))) return;
            continue;
        }
        const auto frames = stream.reads_in_step ? stream.read() : sources.pop();
        if (!frames) break;
        stream.prepare(*frames);
        pipeline.push(*frames);
        ++inside;
        // A change of format lets go of every frame that was held back.
        while (auto result = pipeline.try_pull()) {
            inside = std::max(inside - 1, 0);
            if (!results.push(std::move(*result))) return;
        }
    }
    for (Frame& result : pipeline.drain()) results.push(std::move(result));
}

}  // namespace

void Stream::run(Pipeline& pipeline, int frames_in_flight) const {
    Channel<FrameSet> sources(queue_length);
    Channel<Frame> results(queue_length);
    // Declared before the guard, so that it has ended their threads by the time they wait for them.
    std::future<void> reading;
    std::future<void> writing;
    const auto end_all = [&] {
        std::stop_source(stop).request_stop();
        sources.close();
        results.close();
    };
    const OnExit guard(end_all);

    reading = std::async(std::launch::async, [&] {
        const OnExit done([&] { sources.close(); });
        if (reads_in_step) return;
        for (auto frames = read(); frames && sources.push(std::move(*frames));) frames = read();
    });
    writing = std::async(std::launch::async, [&] {
        const OnExit done(end_all);
        while (const auto frame = results.pop()) write(*frame);
    });
    process(*this, pipeline, frames_in_flight, sources, results);
    results.close();
    writing.get();
    reading.get();
}

}  // namespace clumen::cli
