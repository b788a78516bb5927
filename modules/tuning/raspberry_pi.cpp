// Raspberry Pi's tuning files for libcamera. Their levels are of 16 bits, and what clumen has no use for is
// passed over.
#include <cmath>
#include <map>
#include <set>

#include "modules/tuning/dialects.h"
#include "modules/tuning/shading.h"

namespace clumen {
namespace {

using Table = std::vector<double>;

constexpr double codes = 65536;
constexpr Limits code_limits{0, codes - 1};
constexpr Limits table_limits{1.0 / 64, 64};

/// Version 1 has them at the top, and version 2 in a list.
std::map<std::string, JsonField> algorithms_of(const JsonField& root) {
    const double version = root.number_or("version", {1, 1e9}, 1);
    if (version >= 3)
        root["version"].refuse(formatted("is {}, but this clumen reads Raspberry Pi's 1 and 2", version));
    std::map<std::string, JsonField> found;
    for (const JsonField& holder : root.has("algorithms") ? root["algorithms"].items() : std::vector{root}) {
        for (const std::string& name : holder.keys()) {
            if (!name.starts_with("rpi.")) continue;
            if (const auto enabled = holder[name].find("enabled"); !enabled || enabled->flag())
                found.emplace(name, holder[name]);
        }
    }
    if (found.empty()) root.refuse("has none of Raspberry Pi's algorithms, whose names begin with 'rpi.'");
    return found;
}

std::array<double, 4> read_black(const JsonField& field) {
    const Limits limits{0, codes / 2};
    const double common = field.number_or("black_level", limits, 4096);
    const auto of = [&](const char* key) { return field.number_or(key, limits, common) / codes; };
    return {of("black_level_r"), of("black_level_g"), of("black_level_g"), of("black_level_b")};
}

/// Their deviation is `constant + slope * sqrt(x)`. Ours agrees with it at black and at middle grey.
NoiseModel read_noise(const JsonField& field, double black) {
    constexpr double grey = 0.18;
    const double range = codes * (1 - black);
    const double read = field["reference_constant"].number(code_limits) / range;
    const double at_grey = read + field["reference_slope"].number({0, 256}) * std::sqrt(grey / range);
    return {(at_grey * at_grey - read * read) / grey, read};
}

/// The curve is that of a model sensor, whose red and blue are this one's times the sensitivities.
PiecewiseLinear<std::array<double, 2>> read_white_curve(const JsonField& field) {
    PiecewiseLinear<std::array<double, 2>> curve;
    const bool follows_curve = field.has("ct_curve") && (!field.has("bayes") || field["bayes"].flag());
    if (!follows_curve) return curve;
    const double red = field.number_or("sensitivity_r", {0.25, 4}, 1);
    const double blue = field.number_or("sensitivity_b", {0.25, 4}, 1);
    const std::vector<JsonField> items = field["ct_curve"].items();
    if (items.size() % 3 != 0)
        field["ct_curve"].refuse(formatted("has {} numbers, which is not in threes", items.size()));
    for (size_t i = 0; i < items.size(); i += 3)
        add_knot(curve, items[i], kelvin_limits,
                 {items[i + 1].number(balance_limits) / red, items[i + 2].number(balance_limits) / blue});
    return curve;
}

PiecewiseLinear<> read_gamma(const JsonField& list) {
    const std::vector<JsonField> items = list.items();
    if (items.size() % 2 != 0 || items.size() < 4)
        list.refuse(formatted("has {} numbers, but needs two or more pairs", items.size()));
    PiecewiseLinear<> curve;
    for (size_t i = 0; i < items.size(); i += 2)
        add_knot(curve, items[i], code_limits, items[i + 1].number(code_limits) / code_limits.most,
                 code_limits.most);
    return curve;
}

/// With no table, a file may give the corners' gain for the cos^4 law.
Table read_luminance(const JsonField& field, int columns, int rows) {
    Table gains(columns * rows, 1);
    if (field.has("corner_strength")) {
        const double rise = std::sqrt(field["corner_strength"].number({1, 64})) - 1;
        const double stretch = field.number_or("asymmetry", {0, 16}, 1);
        for (int i = 0; i < columns * rows; ++i) {
            const int row = i / columns;
            const double distance =
                std::hypot((i % columns - (columns - 1) / 2.0) * stretch, row - (rows - 1) / 2.0);
            gains[i] =
                std::pow(1 + rise * 4 * distance * distance / (columns * rows * (1 + stretch * stretch)), 2);
        }
    } else if (field.has("luminance_lut")) {
        gains = field["luminance_lut"].numbers(gains.size(), table_limits);
    }
    const double strength = field.number_or("luminance_strength", {0, 1}, 1);
    for (double& gain : gains) gain = 1 + (gain - 1) * strength;
    return gains;
}

/// The colour tables are gains for red and for blue, each at its own temperatures, on top of the luminance.
ShadingGrid read_shading(const JsonField& field, bool is_pisp) {
    ShadingGrid grid = is_pisp ? ShadingGrid{32, 32} : ShadingGrid{16, 12};
    const Table luminance = read_luminance(field, grid.columns, grid.rows);
    std::map<size_t, PiecewiseLinear<Table>> colours;
    std::set<double> temperatures;
    for (const auto& [channel, key] : {std::pair(0, "calibrations_Cr"), std::pair(2, "calibrations_Cb")}) {
        if (!field.has(key)) continue;
        colours[channel] = by_temperature(field[key], "ct", [&](const JsonField& entry) {
            return entry["table"].numbers(luminance.size(), table_limits);
        });
        for (const auto& knot : colours[channel].knots) temperatures.insert(knot.first);
    }
    if (temperatures.empty()) temperatures.insert(usual_temperature);
    for (const double temperature : temperatures) {
        std::array gains{luminance, luminance, luminance};
        for (const auto& [channel, tables] : colours)
            std::ranges::transform(luminance, tables(temperature), gains[channel].begin(), std::multiplies());
        normalise_shading(gains, grid.columns, grid.rows);
        grid.gains.knots.emplace_back(temperature, std::move(gains));
    }
    return grid;
}

}  // namespace

bool is_raspberry_pi_tuning(const JsonField& root) {
    return !root.has("format") && std::ranges::any_of(root.keys(), [](const std::string& key) {
        return key == "algorithms" || key.starts_with("rpi.");
    });
}

Tuning read_raspberry_pi_tuning(const JsonField& root) {
    const auto algorithms = algorithms_of(root);
    const auto find = [&](const char* name) {
        return algorithms.contains(name) ? &algorithms.at(name) : nullptr;
    };
    Tuning tuning;
    if (const auto* field = find("rpi.black_level")) tuning.black_level = read_black(*field);
    if (const auto* field = find("rpi.noise"))
        tuning.noise = read_noise(*field, tuning.black_level ? (*tuning.black_level)[1] : 0);
    if (const auto* field = find("rpi.awb")) tuning.white_curve = read_white_curve(*field);
    if (const auto* field = find("rpi.alsc"))
        tuning.shading_grid = read_shading(*field, root.has("target") && root["target"].text() == "pisp");
    tuning.shading_spans_sensor = true;
    if (const auto* field = find("rpi.contrast")) tuning.tone_curve = read_gamma((*field)["gamma_curve"]);
    if (const auto* field = find("rpi.ccm"))
        tuning.color_matrices = by_temperature((*field)["ccms"], "ct", [](const JsonField& entry) {
            return entry["ccm"].array<9>(matrix_limits);
        });
    return tuning;
}

}  // namespace clumen
