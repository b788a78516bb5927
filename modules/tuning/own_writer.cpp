#include <cmath>

#include <nlohmann/json.hpp>

#include "modules/tuning/dialects.h"
#include "modules/tuning/tuning_file.h"

namespace clumen {
namespace {

using Json = nlohmann::ordered_json;

/// The library would give each number a line. This keeps a matrix's and a grid's rows, and short entries, on
/// one.
// NOLINTNEXTLINE(misc-no-recursion)
std::string lay_out(const Json& value, const std::string& indent, size_t columns) {
    if (value.is_number()) return formatted("{:.6g}", value.get<double>());
    if (value.is_primitive()) return value.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::vector<std::string> parts;
    for (const auto& entry : value.items())
        parts.push_back((value.is_object() ? formatted("\"{}\": ", entry.key()) : "") +
                        lay_out(entry.value(), indent + "  ", entry.key() == "matrix" ? 3 : columns));
    const std::string_view brackets = value.is_object() ? "{}" : "[]";
    const bool is_flat = std::ranges::none_of(value, [](const Json& item) { return item.is_structured(); });
    if (is_flat && parts.size() <= 4 && !indent.empty()) return brackets[0] + join(parts, ", ") + brackets[1];

    const size_t on_a_line = is_flat && value.is_array() ? columns : 1;
    std::string text(1, brackets[0]);
    for (size_t i = 0; i < parts.size(); ++i)
        text += formatted("{}{}{}", i > 0 ? "," : "", i % on_a_line == 0 ? formatted("\n{}  ", indent) : " ",
                          parts[i]);
    return formatted("{}\n{}{}", text, indent, brackets[1]);
}

Json levels_of(const Tuning& tuning, int bits) {
    Json levels{{"bits", bits}};
    if (tuning.black_level) {
        std::array<double, 4> black = *tuning.black_level;
        // Rounded, so that levels which were equal before flare was added are so again.
        for (size_t site = 0; site < 4; ++site)
            black[site] =
                std::round(std::ldexp(black[site] - tuning.flare[(site + 1) / 2], bits) * 1e4) / 1e4;
        levels["black"] = std::ranges::count(black, black[0]) == 4 ? Json(black[0]) : Json(black);
    }
    if (std::ranges::max(tuning.flare) > 0)
        for (const double level : tuning.flare) levels["flare"].push_back(std::ldexp(level, bits));
    if (tuning.white_level) levels["white"] = std::ldexp(*tuning.white_level, bits);
    return levels;
}

template <typename Channels>
Json with_colours(Json entry, const Channels& channels) {
    for (size_t c = 0; c < 3; ++c) entry[channel_names[c]] = channels[c];
    return entry;
}

}  // namespace

std::string write_tuning(const Tuning& tuning, int bits, const std::string& comment) {
    Json root{{"format", tuning_format}, {"version", tuning_version}};
    if (!comment.empty()) root["comment"] = comment;
    if (tuning.black_level || tuning.white_level) root["levels"] = levels_of(tuning, bits);
    if (tuning.noise) root["noise"] = {{"shot", tuning.noise->shot}, {"read", tuning.noise->read}};
    for (const auto& [temperature, grey] : tuning.white_curve.knots)
        root["white_balance"].push_back(
            {{"temperature", temperature}, {"red", 1 / grey[0]}, {"blue", 1 / grey[1]}});
    for (const auto& [temperature, matrix] : tuning.color_matrices.knots)
        root["color_matrices"].push_back({{"temperature", temperature}, {"matrix", matrix}});
    for (const auto& [light, value] : tuning.tone_curve.knots) root["tone_curve"].push_back({light, value});
    if (tuning.shading_radial) root["shading_radial"] = with_colours({}, *tuning.shading_radial);
    if (const auto& grid = tuning.shading_grid) {
        Json& field = root["shading_grid"] = {{"columns", grid->columns}, {"rows", grid->rows}};
        for (const auto& [temperature, gains] : grid->gains.knots)
            field["tables"].push_back(with_colours({{"temperature", temperature}}, gains));
    }
    return lay_out(root, "", tuning.shading_grid ? tuning.shading_grid->columns : 1) + '\n';
}

}  // namespace clumen
