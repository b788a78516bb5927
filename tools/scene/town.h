#pragma once

#include "tools/scene/solid.h"

namespace clumen::scene {

/// A sunlit square around the origin. Towards +z lie a lake and mountains; behind, from z = -9 to -17, a dark
/// gateway.
class Town {
public:
    /// `haze` is the share of light that 30 metres of air scatter.
    Town(float haze, bool with_portraits);

    /// In linear sRGB, where a sunlit white wall is about 1.
    Vec light_along(const Ray& ray) const;

private:
    struct Sight {
        Vec light;
        float distance;
    };

    Solid& add_box(Material material, Vec color, Vec base, Vec size);
    void add_cone(Material material, Vec color, Vec base, float radius, float height, int sides);
    void add_house(Vec color, Vec base, Vec size);
    void add_tree(Vec base, float height);
    void add_stall(Vec color, Vec base);

    Sight see(const Ray& ray) const;
    Vec lit(Vec color, Vec place, Vec normal) const;

    float haze_;
    std::vector<Solid> solids_;
};

}  // namespace clumen::scene
