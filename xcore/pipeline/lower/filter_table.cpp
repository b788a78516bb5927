#include <algorithm>
#include <cmath>

#include <clumen/pipeline/lower/filter_table.h>

namespace clumen {
namespace {

/// TABLE_MARGIN in the kernel: a run of 16 lanes that starts inside the plane ends within it.
constexpr int table_margin = 32;

/// How far the filter reaches, where one output sample is `ratio` input samples wide.
double support(Filter filter, double ratio) {
    if (filter == Filter::Area) return (ratio + 1) / 2;
    return std::max(ratio, 1.0) * (filter == Filter::Bicubic ? 2 : 1);
}

double weight(Filter filter, double ratio, double distance) {
    if (filter == Filter::Area)
        return std::max(std::min(distance + 0.5, ratio / 2) - std::max(distance - 0.5, -ratio / 2), 0.0);
    const double d = std::abs(distance) / std::max(ratio, 1.0);
    if (filter == Filter::Bilinear) return std::max(1 - d, 0.0);
    if (d < 1) return (1.5 * d - 2.5) * d * d + 1;
    return d < 2 ? ((-0.5 * d + 2.5) * d - 4) * d + 2 : 0;
}

int mirror(int index, int size) {
    const int period = std::max(2 * size - 2, 1);
    index = std::abs(index) % period;
    return index < size ? index : period - index;
}

}  // namespace

FilterTable FilterTable::make(Filter filter, AxisMap map, int outputs, int inputs) {
    const double ratio = std::abs(map.scale);
    const double reach = support(filter, ratio);
    // Calls `visit(input, weight)` for each input that has a say in `output`.
    const auto each_tap = [&](int output, auto visit) {
        const double centre = map.scale * output + map.offset;
        for (auto i = static_cast<int>(std::floor(centre - reach)); i < centre + reach; ++i)
            if (const double w = weight(filter, ratio, i - centre); std::abs(w) > 1e-12)
                visit(mirror(i, inputs), w);
    };

    FilterTable table{.starts = std::vector<int>(outputs)};
    // From the far end, so that a filter whose first weight is zero does not start after its neighbour.
    for (int count = 0, first = inputs; count < outputs; ++count) {
        const int output = map.scale > 0 ? outputs - 1 - count : count;
        int last = 0;
        each_tap(output, [&](int input, double) {
            first = std::min(first, input);
            last = std::max(last, input);
        });
        table.starts[output] = first;
        table.taps = std::max(table.taps, last - first + 1);
    }
    table.weights.resize(static_cast<size_t>(outputs) * table.taps);
    for (int output = 0; output < outputs; ++output) {
        const int start = table.starts[output] = std::min(table.starts[output], inputs - table.taps);
        double total = 0;
        each_tap(output, [&](int, double w) { total += w; });
        each_tap(output, [&](int input, double w) {
            table.weights[output * table.taps + input - start] += w / total;
        });
    }
    return table;
}

int FilterTable::columns() const {
    return static_cast<int>(starts.size()) + 2 * table_margin;
}

std::vector<float> FilterTable::pack() const {
    const size_t pitch = columns();
    std::vector<float> packed(pitch * (taps + 1));
    for (size_t output = 0; output < starts.size(); ++output) {
        packed[table_margin + output] = static_cast<float>(starts[output]);
        for (int tap = 0; tap < taps; ++tap)
            packed[(tap + 1) * pitch + table_margin + output] =
                static_cast<float>(weights[output * taps + tap]);
    }
    return packed;
}

}  // namespace clumen
