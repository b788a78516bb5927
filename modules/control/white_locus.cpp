#include "modules/control/white_locus.h"

namespace clumen {

WhiteLocus::WhiteLocus(Curve curve, bool calibrated) : curve_(std::move(curve)), calibrated_(calibrated) {
    for (const auto& [temperature, grey] : curve_.knots)
        points_.push_back({std::log(grey[0]), std::log(grey[1])});
}

WhiteLocus WhiteLocus::typical_sensor() {
    return WhiteLocus({{{2000, {1.10, 0.27}},
                        {2800, {0.82, 0.40}},
                        {4000, {0.63, 0.53}},
                        {5000, {0.55, 0.61}},
                        {6500, {0.48, 0.70}},
                        {10000, {0.40, 0.84}}}},
                      false);
}

// Black bodies in linear sRGB, shifted so that 6500 K is neutral.
WhiteLocus WhiteLocus::srgb() {
    return WhiteLocus({{{2000, {3.66, 0.03}},
                        {2800, {2.13, 0.26}},
                        {4000, {1.44, 0.55}},
                        {5000, {1.19, 0.76}},
                        {6500, {1, 1}},
                        {10000, {0.82, 1.36}}}},
                      false);
}

Chroma WhiteLocus::at(double temperature) const {
    const auto [red, blue] = curve_(temperature);
    return {std::log(red), std::log(blue)};
}

Bracket WhiteLocus::project(Chroma colour) const {
    Bracket best;
    double least = (colour - points_[0]).squared_length();
    for (size_t high = 1; high < points_.size(); ++high) {
        const Chroma offset = colour - points_[high - 1];
        const Chroma along = points_[high] - points_[high - 1];
        const double share =
            std::clamp(offset.dot(along) / std::max(along.squared_length(), 1e-12), 0.0, 1.0);
        if (const double distance = (offset - along * share).squared_length(); distance < least) {
            least = distance;
            best = {high - 1, high, share};
        }
    }
    return best;
}

Chroma WhiteLocus::nearest(Chroma colour) const {
    const auto [low, high, share] = project(colour);
    return points_[low].towards(points_[high], share);
}

double WhiteLocus::temperature_of(Chroma colour) const {
    const auto [low, high, share] = project(colour);
    return std::lerp(curve_.knots[low].first, curve_.knots[high].first, share);
}

}  // namespace clumen
