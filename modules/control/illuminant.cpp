// Grey is the colour that a scene shows at the most brightnesses: a wall or a lawn may be large, but it spans
// a stop or two, while greys run from black to white. So area does not count at all. The bright surfaces say
// roughly where to look, and a tuning's curve says where light can be.
#include "modules/control/illuminant.h"

#include <bit>

namespace clumen {
namespace {

/// No real light and sensor need a gain past 8.
constexpr double reach = 2.0794;
/// Colours are sorted into square cells, and brightnesses into half stops below the brightest zone.
constexpr double cell_size = 0.04;
constexpr int cells_across = 108;
constexpr int level_count = 16;

/// How far grey may lie from the first guess, and from a calibrated curve, as standard deviations.
constexpr double guess_spread = 0.28;
constexpr double curve_spread = 0.08;
/// Light may be this far from the curve: fluorescent lamps and LEDs are not black bodies.
constexpr double max_tint = 0.07;
/// Or this far towards magenta. Few scenes are, but a lens with a weaker infrared filter than the tuning's
/// is.
constexpr double max_magenta = 0.3;
/// The colours that are averaged into the result lie within this of it.
constexpr double cluster_radius = 0.12;

struct Surface {
    Chroma colour;
    std::array<float, 3> light;
    int column;
    int row;
    int level;
    /// Zones of one colour and brightness share a weight of 1.
    double weight = 1;

    int cell() const { return row * cells_across + column; }
};

std::vector<Surface> find_surfaces(const FrameStatistics& statistics) {
    const auto usable = [](const Zone& zone) {
        constexpr float noise_floor = 0.001F;
        // Saturated samples are the wrong colour, and may make up only a twentieth of a zone's light.
        return zone.area > 0 && std::ranges::min(zone.colour) > noise_floor &&
               20 * zone.clipped < zone.colour[1];
    };
    const auto cell_of = [](double chroma) {
        return static_cast<int>(chroma / cell_size + cells_across / 2.0);
    };
    const auto chroma_of = [](float ratio) { return std::clamp<double>(std::log(ratio), -reach, reach); };
    float brightest = 0;
    for (const Zone& zone : statistics.zones)
        if (usable(zone)) brightest = std::max(brightest, zone.colour[1]);

    std::vector<Surface> surfaces;
    surfaces.reserve(statistics.zones.size());
    for (const Zone& zone : statistics.zones) {
        if (!usable(zone)) continue;
        const auto [red, green, blue] = zone.colour;
        const Chroma colour{chroma_of(red / green), chroma_of(blue / green)};
        const int level = std::ilogb(brightest / green * (brightest / green));
        if (level < level_count)
            surfaces.push_back({colour, zone.colour, cell_of(colour.red), cell_of(colour.blue), level});
    }

    constexpr int kinds_across = cells_across / 2;
    const auto kind = [](const Surface& surface) {
        return (surface.row / 2 * kinds_across + surface.column / 2) * level_count + surface.level;
    };
    std::vector<uint16_t> alike(size_t{kinds_across} * kinds_across * level_count);
    for (const Surface& surface : surfaces) ++alike[kind(surface)];
    for (Surface& surface : surfaces) surface.weight /= alike[kind(surface)];
    return surfaces;
}

/// The Minkowski mean of order 6 (Finlayson and Trezzi's "shades of gray"), drawn towards likely light.
Chroma first_guess(const std::vector<Surface>& surfaces, const WhiteLocus& locus) {
    std::array<double, 3> sums{};
    for (const Surface& surface : surfaces) {
        for (size_t channel = 0; channel < 3; ++channel) {
            const double squared = surface.light[channel] * surface.light[channel];
            sums[channel] += surface.weight * squared * squared * squared;
        }
    }
    const Chroma bright = Chroma{std::log(sums[0] / sums[1]), std::log(sums[2] / sums[1])} * (1.0 / 6);
    constexpr double daylight = 5000;
    return (locus.calibrated() ? locus.nearest(bright) : bright).towards(locus.at(daylight), 0.25);
}

/// The logarithm of how likely `colour` is to be the light's, before looking for greys.
double plausibility(Chroma colour, Chroma guess, const WhiteLocus& locus) {
    // Light varies more from warm to cool than from green to magenta.
    const Chroma offset = colour - guess;
    const double warmth = offset.red - offset.blue;
    const double tint = offset.red + offset.blue;
    double misfit = (warmth * warmth / 2 + tint * tint) / (guess_spread * guess_spread);
    if (locus.calibrated())
        misfit += (colour - locus.nearest(colour)).squared_length() / (curve_spread * curve_spread);
    return -misfit / 2;
}

/// Each brightness that is present counts once, by its square root.
double evidence_of(unsigned levels) {
    static const auto worth = [] {
        std::array<double, level_count> all{};
        for (int level = 0; level < level_count; ++level) all[level] = std::exp2(-level / 4.0);
        return all;
    }();
    double sum = 0;
    for (; levels != 0; levels &= levels - 1) sum += worth[std::countr_zero(levels)];
    return sum;
}

Chroma likeliest_grey(const std::vector<Surface>& surfaces, const WhiteLocus& locus,
                      std::optional<Chroma> previous) {
    constexpr double loyalty = 0.25;
    std::vector<uint16_t> levels_in(size_t{cells_across} * cells_across);
    std::vector<const Surface*> candidates;
    for (const Surface& surface : surfaces) {
        if (levels_in[surface.cell()] == 0) candidates.push_back(&surface);
        levels_in[surface.cell()] |= 1U << surface.level;
    }

    const Chroma guess = first_guess(surfaces, locus);
    Chroma best;
    double highest = -HUGE_VAL;
    for (const Surface* candidate : candidates) {
        unsigned levels = 0;
        for (const int down : {-cells_across, 0, cells_across})
            for (const int across : {-1, 0, 1}) levels |= levels_in[candidate->cell() + down + across];
        double score = std::log(evidence_of(levels)) + plausibility(candidate->colour, guess, locus);
        if (previous && (candidate->colour - *previous).squared_length() < 4 * cell_size * cell_size)
            score += loyalty;
        if (score > highest) {
            highest = score;
            best = candidate->colour;
        }
    }
    return best;
}

/// Mean shift, to the middle of the cluster that `colour` is in.
Chroma refined(Chroma colour, const std::vector<Surface>& surfaces) {
    for (int step = 0; step < 3; ++step) {
        Chroma sum;
        double total = 0;
        for (const Surface& surface : surfaces) {
            const double near = std::max(
                1 - (surface.colour - colour).squared_length() * (1 / (cluster_radius * cluster_radius)),
                0.0);
            const double weight = surface.weight * surface.light[1] * near * near;
            sum = sum + surface.colour * weight;
            total += weight;
        }
        colour = sum * (1 / total);
    }
    return colour;
}

}  // namespace

std::optional<Chroma> estimate_illuminant(const FrameStatistics& statistics, const WhiteLocus& locus,
                                          std::optional<Chroma> previous) {
    const std::vector<Surface> surfaces = find_surfaces(statistics);
    if (surfaces.empty()) return std::nullopt;
    const Chroma grey = refined(likeliest_grey(surfaces, locus, previous), surfaces);
    if (!locus.calibrated()) return grey;
    const Chroma on_curve = locus.nearest(grey);
    const Chroma off = grey - on_curve;
    const double limit = std::min(off.red, off.blue) > 0 ? max_magenta : max_tint;
    return on_curve.towards(grey, limit / std::max(std::sqrt(off.squared_length()), limit));
}

}  // namespace clumen
