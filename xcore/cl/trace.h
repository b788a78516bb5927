#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <clumen/base/ref.h>
#include <clumen/cl/handle.h>

namespace clumen {

/// Something that took time, on the host or on a device.
struct Span {
    enum class Kind { Compile, Load, Kernel, Copy };

    Kind kind = Kind::Kernel;
    /// A kernel's name, those of a program's kernels, or "upload", "download", "copy" or "clear".
    std::string name;
    /// What the launch was given.
    std::string label;
    size_t bytes = 0;
    /// Zero for the host, and then one for each queue.
    size_t track = 0;
    /// Since the trace was made.
    std::chrono::nanoseconds start{};
    std::chrono::nanoseconds duration{};
};

/// A record of compiles, launches and transfers. Thread-safe. Give it to a context in `Diagnostics`.
class CLUMEN_API Trace : public RefCounted {
public:
    /// Spans past `capacity` are only counted, so that a long run cannot fill the memory.
    explicit Trace(size_t capacity = 1'000'000);

    /// What has ended so far, by its start. It never waits for the device.
    std::vector<Span> spans();
    size_t dropped() const;
    /// The same in Chrome's trace event format, which Perfetto opens.
    std::string json();

private:
    friend class CLCommandQueue;
    friend class ProgramStore;
    struct State;

    CLUMEN_LOCAL ~Trace() override;

    CLUMEN_LOCAL size_t add_track(std::string name);
    /// Work on the host, from `start` until now.
    CLUMEN_LOCAL void add(Span span, std::chrono::steady_clock::time_point start);
    /// A command that has just gone into a profiling queue of `device`.
    CLUMEN_LOCAL void add(Span span, CLEvent command, cl_device_id device);

    std::unique_ptr<State> state_;
};

/// How closely a context's queues are watched.
struct Diagnostics {
    Ref<Trace> trace;
    /// Debug mode: each launch is waited for, so that a failure is thrown by the launch that caused it.
    bool wait_for_launches = false;
    /// In debug mode, told what is about to run, and told an empty string once it has. A bad kernel on a CPU
    /// takes the process down, so this is how a crash handler can name it.
    std::function<void(std::string_view)> on_launch;
};

}  // namespace clumen
