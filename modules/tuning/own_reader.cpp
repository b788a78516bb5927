// clumen's own format, in which any key that is not known is a mistake.
#include <cmath>

#include "modules/tuning/dialects.h"

namespace clumen {
namespace {

void check_heading(const JsonField& root) {
    if (!root.has("format") || root["format"].text() != tuning_format)
        root.refuse(
            formatted(R"(is neither Raspberry Pi's nor clumen's, which has "format": "{}")", tuning_format));
    if (const int version = root["version"].integer({1, 1e9}); version > tuning_version)
        root["version"].refuse(
            formatted("is {}, but this clumen reads up to {}; update clumen", version, tuning_version));
}

void read_levels(const JsonField& levels, Tuning& tuning) {
    levels.allow_only({"bits", "black", "white", "flare"});
    const double codes = std::exp2(levels["bits"].integer({8, 16}));
    const double white = levels.number_or("white", {1, codes - 1}, codes - 1);
    if (levels.has("white")) tuning.white_level = white / codes;
    const auto black = levels.find("black");
    if (!black && levels.has("flare")) levels["flare"].refuse("needs black beside it");
    if (!black) return;
    const Limits limits{0, white - 1};
    std::array<double, 4> sites{};
    if (black->is_list())
        sites = black->array<4>(limits);
    else
        sites.fill(black->number(limits));
    if (const auto flare = levels.find("flare"))
        tuning.flare = flare->array<3>({0, limits.most - std::ranges::max(sites)});
    for (double& level : tuning.flare) level /= codes;
    for (size_t site = 0; site < 4; ++site) sites[site] = sites[site] / codes + tuning.flare[(site + 1) / 2];
    tuning.black_level = sites;
}

NoiseModel read_noise(const JsonField& noise) {
    noise.allow_only({"shot", "read"});
    return {noise["shot"].number({0, 1}), noise["read"].number({0, 1})};
}

ShadingGrid read_grid(const JsonField& field) {
    field.allow_only({"columns", "rows", "tables"});
    ShadingGrid grid{field["columns"].integer({2, 256}), field["rows"].integer({2, 256})};
    grid.gains = by_temperature(field["tables"], "temperature", [&](const JsonField& entry) {
        entry.allow_only({"temperature", "red", "green", "blue"});
        std::array<std::vector<double>, 3> gains;
        for (size_t c = 0; c < 3; ++c)
            gains[c] = entry[channel_names[c]].numbers(grid.columns * grid.rows, {1, 64});
        return gains;
    });
    return grid;
}

std::array<std::array<double, 2>, 3> read_radial(const JsonField& field) {
    field.allow_only({"red", "green", "blue"});
    std::array<std::array<double, 2>, 3> terms{};
    for (size_t c = 0; c < 3; ++c) {
        const auto [a, b] = terms[c] = field[channel_names[c]].array<2>({-16, 16});
        const double lowest_at = b > 0 ? std::clamp(-a / (2 * b), 0.0, 1.0) : 1;
        if (1 + (a + b * lowest_at) * lowest_at <= 0)
            field[channel_names[c]].refuse("gives a gain of zero or less");
    }
    return terms;
}

std::array<double, 2> read_grey(const JsonField& entry) {
    entry.allow_only({"temperature", "red", "blue"});
    return {1 / entry["red"].number(balance_limits), 1 / entry["blue"].number(balance_limits)};
}

std::array<double, 9> read_matrix(const JsonField& entry) {
    entry.allow_only({"temperature", "matrix"});
    return entry["matrix"].array<9>(matrix_limits);
}

PiecewiseLinear<> read_tone_curve(const JsonField& list) {
    PiecewiseLinear<> curve;
    for (const JsonField& point : list.items())
        add_knot(curve, point.items().front(), {0, 1}, point.array<2>({0, 1})[1]);
    if (curve.knots.size() < 2) list.refuse("must have at least 2 points");
    return curve;
}

}  // namespace

Tuning read_own_tuning(const JsonField& root) {
    check_heading(root);
    root.allow_only({"format", "version", "comment", "levels", "noise", "shading_grid", "shading_radial",
                     "white_balance", "color_matrices", "tone_curve"});
    if (root.has("shading_grid") && root.has("shading_radial"))
        root.refuse("has both shading_grid and shading_radial; keep one");

    Tuning tuning;
    if (const auto field = root.find("levels")) read_levels(*field, tuning);
    if (const auto field = root.find("noise")) tuning.noise = read_noise(*field);
    if (const auto field = root.find("shading_grid")) tuning.shading_grid = read_grid(*field);
    if (const auto field = root.find("shading_radial")) tuning.shading_radial = read_radial(*field);
    if (const auto field = root.find("white_balance"))
        tuning.white_curve = by_temperature(*field, "temperature", read_grey);
    if (const auto field = root.find("color_matrices"))
        tuning.color_matrices = by_temperature(*field, "temperature", read_matrix);
    if (const auto field = root.find("tone_curve")) tuning.tone_curve = read_tone_curve(*field);
    return tuning;
}

}  // namespace clumen
