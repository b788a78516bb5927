#include <algorithm>
#include <cstdio>
#include <fstream>
#include <thread>

#include <clumen/base/text.h>

#include "bench/chart.h"
#include "bench/limits.h"
#include "bench/options.h"
#include "bench/race.h"
#include "bench/resident.h"

namespace clumen::bench {
namespace {

std::string label(const NamedSchedule& schedule) {
    return std::string(trim("clumen " + schedule.name));
}

void enter_on_host(Race& race, const Ref<CLContext>& context, const Workload& work, const Options& options) {
    for (const NamedSchedule& named : options.schedules)
        race.enter({.clock = "host", .contender = label(named)}, [&] {
            return (work.streams > 1 ? clumen_streams : clumen_host_to_host)(context, work, named.schedule);
        });
    if (work.streams > 1)
        race.enter(
            {.clock = "host", .contender = "one stream", .role = Role::Peer},
            [&] { return clumen_host_to_host(context, work); }, 1);
    if (work.times_caller)
        race.enter({.clock = "caller", .contender = "clumen"}, [&] { return clumen_caller(context, work); });
    const bool unified = context->device()->info().unified_memory;
    race.enter({.clock = "host", .contender = unified ? "memory limit" : "bus limit", .role = Role::Limit},
               [&] {
                   return (unified ? memory_limit : bus_limit)(context, {context, work});
               });
}

void enter_on_device(Race& race, const Ref<CLContext>& context, const Workload& work,
                     const Options& options) {
    const DeviceFrames frames(context, work);
    for (const NamedSchedule& named : options.schedules)
        race.enter({.clock = "device", .contender = label(named)},
                   [&] { return clumen_on_device(context, work, named.schedule, frames); });
    race.enter({.clock = "device", .contender = "memory limit", .role = Role::Limit},
               [&] { return memory_limit(context, frames); });
    if (options.extra_stage.empty()) return;
    race.enter({.clock = "device", .contender = "clumen + stage"}, [&] {
        Workload longer = work;
        const size_t curve = work.pipeline.find("gamma");
        if (curve == std::string::npos)
            fail(ErrorCode::InvalidArgument, "--stage needs --work basic or filtered");
        longer.pipeline.insert(curve, options.extra_stage + " ! ");
        return clumen_on_device(context, longer, options.schedules.front().schedule, frames);
    });
}

void measure_time(Report& report, const Ref<CLContext>& context, const std::string& name,
                  const Workload& work, const Options& options) {
    const DeviceInfo& device = context->device()->info();
    const int threads =
        device.type == DeviceType::Cpu ? device.compute_units : std::thread::hardware_concurrency();
    Race race(name, work, work.exact ? Frame{} : clumen_unfused(context, work));
    std::vector<std::string> clocks = options.clocks;
    if (clocks.empty()) clocks = {"host"};
    if (options.clocks.empty() && device.type != DeviceType::Cpu) clocks.emplace_back("device");
    for (const std::string& clock : clocks) {
        (clock == "host" ? enter_on_host : enter_on_device)(race, context, work, options);
        for (const Peer& peer : work.peers)
            if (peer.make && peer.clock == clock)
                race.enter(
                    {.clock = clock, .contender = peer.name, .role = Role::Peer},
                    [&] { return peer.make(work, threads); }, peer.worst_rms);
    }
    std::ranges::move(race.run(options.rounds), std::back_inserter(report.results));
}

/// No reference picture and no peer is made, since they would be counted.
void measure_memory(Report& report, const Ref<CLContext>& context, const std::string& name,
                    const Workload& work, const Options& options) {
    for (const NamedSchedule& named : options.schedules) {
        const auto contender = clumen_host_to_host(context, work, named.schedule);
        for (int done = 0; const int frames : options.memory_frames) {
            contender->run(frames - std::exchange(done, frames));
            report.memory.push_back({name, label(named), frames, 1e-6 * resident_bytes()});
        }
    }
}

void save(const std::string& path, const std::string& text) {
    if (!(std::ofstream(path) << text << std::flush)) fail(ErrorCode::Io, "cannot write {}", path);
}

int run(const Options& options) {
    const auto context = CLContext::create(options.device);
    const DeviceInfo& device = context->device()->info();
    Report report{formatted("{} ({} compute units)", device.name, device.compute_units)};
    const auto measure = options.memory_frames.empty() ? measure_time : measure_memory;
    std::fputs(table_head(report, options.memory_frames.empty()).c_str(), stdout);
    for (const Recipe& recipe : recipes()) {
        if (!options.workloads.empty() && std::ranges::count(options.workloads, recipe.name) == 0) continue;
        measure(report, context, recipe.name, recipe.make(options.size.value_or(recipe.size)), options);
        std::fputs(table_rows(report, recipe.name).c_str(), stdout);
        std::fflush(stdout);
    }
    if (!options.json_file.empty()) save(options.json_file, to_json(report));
    if (!options.chart_file.empty()) save(options.chart_file, to_chart(report));
    return std::ranges::all_of(report.results, [](const Result& result) { return result.failure.empty(); })
               ? 0
               : 1;
}

}  // namespace
}  // namespace clumen::bench

int main(int argc, char** argv) try {
    const auto parsed = clumen::bench::parse_options(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    return clumen::bench::run(std::get<clumen::bench::Options>(parsed));
} catch (const std::exception& error) {
    std::fprintf(stderr, "clumen-bench: %s\n", error.what());
    return 1;
}
