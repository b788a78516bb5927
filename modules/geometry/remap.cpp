#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "modules/common/files_named.h"
#include "modules/common/warp_parameters.h"
#include "modules/lens/remap_table.h"

namespace clumen {
namespace {

using lens::NumberArray;

/// Far outside any picture.
constexpr float nowhere = -1e6;

NumberArray load_table(const std::vector<std::filesystem::path>& files) {
    std::vector<NumberArray> arrays;
    for (const auto& file : files)
        for (NumberArray& array : lens::parse_arrays(file.string(), read_file(file)))
            arrays.push_back(std::move(array));
    NumberArray table = lens::remap_table(std::move(arrays));
    for (float& value : table.values) value = std::abs(value) < -nowhere ? value : nowhere;
    return table;
}

/// Calls `visit(x, y, channel)` with each of the table's numbers.
template <typename Visit>
void for_each_value(const NumberArray& table, const Visit& visit) {
    for (int y = 0; y < table.height; ++y)
        for (int x = 0; x < table.width; ++x)
            for (const int channel : {0, 1}) visit(x, y, channel);
}

/// Not a number outside the table.
float value_at(const NumberArray& table, int x, int y, int channel) {
    const bool inside = x >= 0 && y >= 0 && x < table.width && y < table.height;
    return inside ? table.values[2 * (static_cast<size_t>(y) * table.width + x) + channel] : NAN;
}

/// As cl_kernel/geometry/remap.cl reads it.
std::vector<float> with_steps(const NumberArray& table) {
    std::vector<float> entries(2 * table.values.size());
    for_each_value(table, [&](int x, int y, int channel) {
        const float value = value_at(table, x, y, channel);
        // The lesser side, so that a jump in the table is not taken for a picture that shrinks.
        const auto step = [&](int dx, int dy) {
            return std::fmin(std::abs(value_at(table, x + dx, y + dy, channel) - value),
                             std::abs(value_at(table, x - dx, y - dy, channel) - value));
        };
        float* entry = &entries[4 * (static_cast<size_t>(y) * table.width + x) + channel];
        entry[0] = value;
        entry[2] = std::max(std::sqrt(step(1, 0) * step(1, 0) + step(0, 1) * step(0, 1)), 1e-3F);
    });
    return entries;
}

/// Whether the table has no detail that a mesh would miss: over shorter spans, it bends as it does over 16
/// entries.
bool is_smooth(const NumberArray& table) {
    bool smooth = std::min(table.width, table.height) > 32;
    for_each_value(table, [&](int x, int y, int channel) {
        const auto sag = [&](int dx, int dy) {
            return (value_at(table, x - dx, y - dy, channel) + value_at(table, x + dx, y + dy, channel)) / 2 -
                   value_at(table, x, y, channel);
        };
        const float across = sag(8, 0) / 64;
        const float down = sag(0, 8) / 64;
        for (const int reach : {1, 2, 4})
            if (std::abs(sag(reach, 0) - across * reach * reach) > 0.04F ||
                std::abs(sag(0, reach) - down * reach * reach) > 0.04F)
                smooth = false;
    });
    return smooth;
}

class Remap : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    std::vector<std::filesystem::path> files() const override {
        return files_named(*settings(), {"map", "map-y"});
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        if (!settings.is_set("map"))
            fail(ErrorCode::InvalidArgument, "remap needs map=, the file of its table");
        const NumberArray table = load_table(files_named(settings, {"map", "map-y"}));
        const Grid output = chosen_size(settings, table.width, table.height);
        const double across = (table.width - 1.0) / (output.width - 1);
        const double down = (table.height - 1.0) / (output.height - 1);
        Stage map{.source = CLSource::builtin("geometry/remap.cl"),
                  .function = "remap_map",
                  .coefficients = Coefficients::fixed({1.0 * table.width, 1.0 * table.height, across, down}),
                  .table = with_steps(table)};
        return graph.warp(std::move(picture), {.width = output.width,
                                               .height = output.height,
                                               .filter = method_of(settings),
                                               .map = std::move(map),
                                               .smooth = std::max(across, down) <= 1 && is_smooth(table)});
    }
};

}  // namespace

HandlerInfo remap_handler() {
    return {
        .name = "remap",
        .summary = "Takes each pixel from where a table says",
        .accepts = accepts_to_warp(),
        .parameters =
            {{.name = "map",
              .type = Parameter::Type::Text,
              .help =
                  "The input's x, or its x and y, for each output pixel: OpenCV's YAML or XML, .npy or PGM"},
             {.name = "map-y",
              .type = Parameter::Type::Text,
              .help = "The second map, if it has a file of its own"},
             size_parameter("width", "Output columns, over which the table is stretched; else its own"),
             size_parameter("height", "Output rows; else what keeps the shape"),
             method_parameter()},
        .create = create_handler<Remap>,
    };
}

}  // namespace clumen
