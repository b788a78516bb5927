// Highlights are of two kinds. A white surface must not clip, even if it is small. Lamps, speculars and the
// sky must be let clip, or they would leave the picture dark.
#include "modules/control/metering.h"

#include <algorithm>
#include <cmath>

namespace clumen {
namespace {

/// The brightest surface is put here. That leaves room for noise, and is just under the edge of a bin.
constexpr double surface_ceiling = 0.93;
/// Any less of the picture than this is a glint.
constexpr double least_surface = 0.0005;
/// Dark enough to ask for every gain there is.
constexpr double least_level = 1e-5;

double weight_of(const Zone& zone, const FrameStatistics& statistics, const Metering& metering) {
    if (metering.pattern == Metering::Pattern::Average) return zone.area;
    if (metering.pattern == Metering::Pattern::Spot) return metering.spot.weight_of(zone, statistics);
    // 1 in the centre, a third in the middle of an edge, and a fifth in a corner.
    return zone.area / (1 + 8 * ((zone.x - 0.5) * (zone.x - 0.5) + (zone.y - 0.5) * (zone.y - 0.5)));
}

/// Nothing if no zone has any weight.
template <typename Weight>
std::optional<double> weighted_level(const FrameStatistics& statistics, const Gains& balance,
                                     Weight weight_for) {
    constexpr Gains luminance{0.25, 0.65, 0.1};
    double sum = 0;
    double total = 0;
    for (const Zone& zone : statistics.zones) {
        double light = 0;
        for (size_t c = 0; c < 3; ++c) light += luminance[c] * balance[c] * zone.colour[c];
        const double weight = weight_for(zone);
        sum += weight * std::sqrt(std::max(light, 0.0));
        total += weight;
    }
    return total > 0 ? std::optional(std::max(std::pow(sum / total, 2), least_level)) : std::nullopt;
}

double metered_level(const FrameStatistics& statistics, const Metering& metering, const Gains& balance) {
    const double whole = weighted_level(statistics, balance, [&](const Zone& zone) {
                             return weight_of(zone, statistics, metering);
                         }).value_or(least_level);
    const auto subjects = weighted_level(statistics, balance, [&](const Zone& zone) {
        double weight = 0;
        for (const Region& subject : metering.subjects)
            weight = std::max(weight, subject.weight_of(zone, statistics));
        return weight;
    });
    // In stops. The rest keeps some say, since a subject's own lightness is unknown.
    constexpr double subjects_share = 0.85;
    return subjects ? whole * std::pow(*subjects / whole, subjects_share) : whole;
}

class Highlights {
public:
    Highlights(const FrameStatistics& statistics, double level)
        : statistics_(statistics),
          histogram_(statistics.histogram),
          level_(level),
          // No surface is this much brighter than both the scene and its other bright surfaces.
          lamp_level_(std::max(12 * level, 2.5 * histogram_.level_below(0.01))),
          lamps_(histogram_.share_above(std::min(lamp_level_, Histogram::saturation))) {}

    /// The level of the brightest surface. What the sensor saturated is lost already, and counts as a lamp.
    double brightest_surface(const Gains& balance) const {
        std::vector<bool> lit(statistics_.zones.size());
        const double sky = mark_sky(lit);
        mark_lamps(lit);
        const auto top_sparing = [&](double share) {
            return std::max(histogram_.level_below(least_surface + std::max(lamps_ + share, 1.5 * sky)),
                            least_level);
        };
        // There can be no more glow than the spare light around the lamps would make.
        double spare_light = 0;
        for (size_t index = 0; const Zone& zone : statistics_.zones)
            if (lit[index++])
                spare_light += zone.area * std::max(zone.colour[1] - zone.clipped - level_, 0.0);
        double brightest = top_sparing(std::min(glow(), spare_light / top_sparing(glow())));
        // The histogram has to spare the lamps' glow, and so may spare a surface too. Zones away from them do
        // not.
        for (size_t index = 0; const Zone& zone : statistics_.zones)
            for (size_t c = 0, skip = lit[index++]; c < 3 && !skip; ++c)
                brightest = std::max(brightest, balance[c] * zone.colour[c]);
        return brightest;
    }

    /// The highest that a surface could be, saturated or not. A white one has company at over half its level.
    double highest_possible_surface() const {
        const double top = histogram_.level_below(least_surface);
        if (lamps_ < least_surface) return std::max(top, least_level);
        return std::max(1.7 * histogram_.mean_between(lamps_, lamps_ + glow()), least_level);
    }

    /// The most that the picture may be darkened for surfaces at `level`. A small one is a white card on
    /// black, and a large one is a window.
    double greatest_sacrifice(double level) const {
        const double size = (histogram_.share_above(level / 1.5) - lamps_ - 0.015) / 0.035;
        return std::lerp(6, 2, std::clamp(size, 0.0, 1.0));
    }

private:
    double glow() const { return std::min(3 * lamps_, 0.015); }

    /// Marks the bright zones that hang from the top edge, and returns their share of the picture.
    double mark_sky(std::vector<bool>& marks) const {
        double share = 0;
        for (int column = 0; column < statistics_.columns; ++column) {
            for (int row = 0; row < statistics_.rows; ++row) {
                const Zone& zone = statistics_.zones[row * statistics_.columns + column];
                if (zone.colour[1] < 4 * level_) break;
                mark_around(column, row, marks);
                share += zone.area;
            }
        }
        return share;
    }

    void mark_lamps(std::vector<bool>& marks) const {
        for (int index = 0; const Zone& zone : statistics_.zones) {
            if (zone.clipped > 0.03 || zone.colour[1] > lamp_level_ / 2)
                mark_around(index % statistics_.columns, index / statistics_.columns, marks);
            ++index;
        }
    }

    void mark_around(int column, int row, std::vector<bool>& marks) const {
        for (int y = std::max(row - 1, 0); y < std::min(row + 2, statistics_.rows); ++y)
            for (int x = std::max(column - 1, 0); x < std::min(column + 2, statistics_.columns); ++x)
                marks[y * statistics_.columns + x] = true;
    }

    const FrameStatistics& statistics_;
    const Histogram& histogram_;
    double level_;
    double lamp_level_;
    /// Their share of the picture.
    double lamps_;
};

}  // namespace

Reading meter(const FrameStatistics& statistics, const Metering& metering, const Gains& balance) {
    const double level = metered_level(statistics, metering, balance);
    const double wanted = middle_grey / level;
    if (!metering.protect_highlights) return {level, wanted, wanted};

    // Digital gain makes up what the sensor gives away, at a cost in noise.
    constexpr double max_headroom = 3;
    const Highlights highlights(statistics, level);
    const double surface = highlights.brightest_surface(balance);
    const double picture =
        std::clamp(surface_ceiling / surface, wanted / highlights.greatest_sacrifice(surface), wanted);
    return {
        level, picture,
        std::clamp(surface_ceiling / highlights.highest_possible_surface(), picture / max_headroom, picture)};
}

}  // namespace clumen
