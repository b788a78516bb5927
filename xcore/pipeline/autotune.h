#pragma once

#include <chrono>
#include <filesystem>

#include <clumen/pipeline/pipeline.h>

namespace clumen {

/// One schedule that was tried.
struct AutotuneTrial {
    enum class Outcome { Faster, NoFaster, Differs, Failed };

    Schedule schedule;
    Outcome outcome = Outcome::NoFaster;
    /// Device time a frame; zero unless it was timed.
    double milliseconds = 0;
    /// Why it differs or failed.
    std::string problem;
    std::chrono::duration<double> elapsed{};
};

struct AutotuneOptions {
    /// No candidate but the first starts after this. Confirming the winner takes a little more.
    std::chrono::duration<double> budget{60};
    std::function<void(const AutotuneTrial&)> on_trial;
};

struct AutotuneResult {
    /// The default schedule, unless another was faster by more than noise.
    Schedule schedule;
    /// Device time a frame, from one interleaved run.
    double default_ms = 0;
    double tuned_ms = 0;
    size_t trials = 0;
    /// Whether it ran out of candidates before it ran out of time.
    bool complete = false;
    /// Where the result is stored; empty if the context has no cache.
    std::filesystem::path file;
};

/// Searches lanes, tiles, work-groups, window modes, cuts and handlers' own choices for the fastest schedule
/// whose picture of `sample` (a frame for each input, in host memory) is the default's. Pipelines with the
/// same handlers, structural parameters and formats then use it on this device and driver.
CLUMEN_API AutotuneResult autotune(const Ref<CLContext>& context, std::string_view description,
                                   const std::vector<Frame>& sample, const FrameFormat& output = {},
                                   const AutotuneOptions& options = {},
                                   const Registry& registry = Registry::standard());

/// "lanes=4 tile=128x32", or "default".
CLUMEN_API std::string to_string(const Schedule& schedule);

}  // namespace clumen
