#include "modules/enhance/noise/level.h"

#include <cmath>

#include "modules/control/noise_tracker.h"
#include "modules/enhance/noise/block_levels.h"
#include "modules/enhance/noise/kernels.h"

namespace clumen::noise {
namespace {

/// The note with each channel's standard deviation, in 8-bit codes.
constexpr const char* codes_note = "sigma";
/// Under a tenth of a 16-bit code.
constexpr double least_sigma = 1e-6;

struct Measures {
    Statistics statistics;
    Grid blocks;
};

/// About 3,000 blocks give the level to within 2% whatever the picture's size.
Measures measure_blocks(Graph& graph, const Picture& picture, const Channels& channels) {
    const Planes patches = sample_patches(graph, picture.planes, 16, 48, 8);
    const Grid blocks{patches[0].grid.width / 8, patches[0].grid.height / 8};
    const auto [low, high] = channels.limits().value_or(std::array{-1e30, 1e30});
    std::vector<double> k = channels.rotation().rows();
    k.insert(k.end(), {low + 1e-5, high - 1e-5});
    k.resize(16);
    const auto pass = add_pass(
        graph, {"level.cl", "measure_blocks", channels.count(), one_per_block(blocks, channels.count())},
        {.label = "noise estimate",
         .inputs = patches,
         .statistics = channels.count() * blocks.width * blocks.height,
         .coefficients = Coefficients::fixed(k)});
    return {pass.statistics, blocks};
}

}  // namespace

std::vector<Parameter> parameters(std::string quality, std::string quality_help) {
    return {{.name = "sigma",
             .help = "The noise's standard deviation, in 8-bit codes; else it is estimated",
             .maximum = 100,
             .live = true},
            {.name = "strength", .help = "Multiplies sigma", .initial = 1.0, .maximum = 8, .live = true},
            {.name = "quality",
             .type = Parameter::Type::Choice,
             .help = std::move(quality_help),
             .initial = std::move(quality),
             .choices = {"fast", "best"}}};
}

Level::Level(Graph& graph, const Picture& picture, const Settings& settings, const char* key)
    : channels_(picture) {
    HostStep step{.label = "noise level"};
    Measures measures;
    if (settings.is_set("sigma")) {
        step.history = 0;
    } else {
        measures = measure_blocks(graph, picture, channels_);
        step.statistics = measures.statistics;
    }
    step.run = [key, columns = measures.blocks.width, channels = channels_,
                trackers = std::make_shared<std::array<NoiseTracker, 3>>()](const FrameState& frame,
                                                                            std::span<const int64_t> words) {
        const bool given = frame.settings.is_set("sigma");
        std::vector codes(channels.count(), given ? frame.settings.number("sigma") : 0);
        const size_t each = words.size() / channels.count();
        for (size_t c = 0; !given && each > 0 && c < channels.count(); ++c) {
            const std::optional<double> seen = sigma_of_blocks(words.subspan(c * each, each), columns);
            codes[c] = (*trackers)[c].follow(frame.index, seen).value_or(0) / channels.code(c);
        }
        frame.notes[codes_note] = frame.metadata[key] = codes;
    };
    graph.add(std::move(step));
}

double Level::sigma(const FrameState& frame, size_t channel) const {
    const double codes = frame.notes.at(codes_note)[channel % channels_.count()];
    return std::max(codes * channels_.code(channel) * frame.settings.number("strength"), least_sigma);
}

Planes Level::join(Graph& graph, Planes channels) const {
    return channels_.join(graph, std::move(channels), [level = *this](const FrameState& frame) {
        // Filtering harder does not change how much was clipped.
        return level.sigma(frame, 0) / std::max(frame.settings.number("strength"), 1.0);
    });
}

}  // namespace clumen::noise
