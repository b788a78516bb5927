#include "bench/options.h"

#include <algorithm>
#include <map>

#include <CLI/CLI.hpp>

#include <clumen/base/text.h>

namespace clumen::bench {
namespace {

std::pair<int, int> parse_size(const std::string& flag, const std::string& text) {
    std::vector<int> sides;
    for (const std::string& part : split(text, 'x')) {
        const double side = parse_number(part).value_or(0);
        sides.push_back(side >= 2 && side <= max_frame_size ? static_cast<int>(side) : 0);
    }
    if (sides.size() != 2 || std::ranges::count(sides, 0) > 0)
        throw CLI::ValidationError(flag,
                                   formatted("'{}' is not WIDTHxHEIGHT, each 2 to {}", text, max_frame_size));
    return {sides[0], sides[1]};
}

/// Each of `schedules` with each of `values`.
template <typename T, typename Apply>
void sweep(std::vector<NamedSchedule>& schedules, std::string_view name, const std::vector<T>& values,
           Apply apply) {
    if (values.empty()) return;
    std::vector<NamedSchedule> product;
    for (const NamedSchedule& base : schedules) {
        for (const T& value : values) {
            product.push_back(
                {std::string(trim(formatted("{} {}={}", base.name, name, value))), base.schedule});
            apply(product.back().schedule, value);
        }
    }
    schedules = std::move(product);
}

}  // namespace

std::variant<Options, int> parse_options(int argc, char** argv) {
    const std::map<std::string, WindowMode> modes{{"auto", WindowMode::Auto},
                                                  {"inline", WindowMode::Inline},
                                                  {"tile", WindowMode::Tile},
                                                  {"pass", WindowMode::Pass}};
    Options options{.schedules = {{}}};
    std::vector<std::string> names;
    for (const Recipe& recipe : recipes()) names.push_back(recipe.name);
    std::string size;
    std::vector<int> lanes;
    std::vector<int> groups;
    std::vector<std::string> windows;
    std::vector<std::string> tiles;

    CLI::App app("Checks clumen's pictures, then times it beside its peers, interleaved.", "clumen-bench");
    app.footer(
        "Lists are comma-separated. Every combination of --lanes, --windows, --tile and --group is run.");
    app.option_defaults()->delimiter(',');
    app.add_option("--device", options.device, "gpu, cpu, an index or part of a name");
    app.add_option("--size", size, "The input's even width and height; else each workload's own");
    app.add_option("--rounds", options.rounds, "Timings of each contender")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("--work", options.workloads, "As in docs/performance.md; else all")
        ->check(CLI::IsMember(names));
    app.add_option("--clock", options.clocks,
                   "host is from host memory to host memory; device is kernel time")
        ->check(CLI::IsMember({"host", "device"}));
    app.add_option("--lanes", lanes, "2x2 blocks for each work-item")->check(CLI::IsMember({1, 2, 4, 8, 16}));
    app.add_option("--windows", windows, "How window stages read")->check(CLI::IsMember(modes));
    app.add_option("--tile", tiles, "WIDTHxHEIGHT of the pixels that a work-group makes");
    app.add_option("--group", groups, "Work-items in a group")->check(CLI::Range(1, 4096));
    app.add_option("--memory", options.memory_frames,
                   "Time nothing; give resident memory after so many frames, such as 100,5000")
        ->check(CLI::Range(1, 1'000'000));
    app.add_option("--stage", options.extra_stage,
                   "Also time the chain with this handler before its curve; it must not change the picture")
        ->delimiter(0);
    app.add_option("--json", options.json_file, "Also write the figures to this file, as JSON")->delimiter(0);
    app.add_option("--chart", options.chart_file, "Also draw the speed-ups in this SVG file")->delimiter(0);
    try {
        app.parse(argc, argv);
        if (!size.empty()) {
            const auto [width, height] = parse_size("--size", size);
            if (width % 2 || height % 2) throw CLI::ValidationError("--size", "the peers need even sizes");
            options.size = {width, height};
        }
        sweep(options.schedules, "lanes", lanes, [](Schedule& s, int count) { s.lanes = count; });
        sweep(options.schedules, "windows", windows,
              [&](Schedule& s, const auto& mode) { s.windows = modes.at(mode); });
        sweep(options.schedules, "tile", tiles, [](Schedule& s, const auto& tile) {
            std::tie(s.tile_width, s.tile_height) = parse_size("--tile", tile);
        });
        sweep(options.schedules, "group", groups, [](Schedule& s, int count) { s.group_size = count; });
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    std::ranges::sort(options.memory_frames);
    return options;
}

}  // namespace clumen::bench
