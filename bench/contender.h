#pragma once

#include <chrono>
#include <memory>

#include <clumen/image/frame.h>

namespace clumen::bench {

/// One way to do a workload. Whatever can be prepared, its constructor prepares.
class Contender {
public:
    virtual ~Contender() = default;

    /// Does the work `frames` times, and returns the milliseconds that they took on this contender's clock.
    virtual double run(int frames) = 0;

    /// What the last run made, in host memory and tagged with the colorimetry that it has. A limit makes
    /// nothing.
    virtual Frame result() = 0;
};

/// Wall-clock milliseconds that `work()` takes.
template <typename Work>
double time_ms(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace clumen::bench
