// Lucas and Kanade's equations at each knot, tied to their neighbours' as in Horn and Schunck's flow.
#include <cmath>

#include "modules/stitch/course.h"

namespace clumen::stitching {
namespace {

/// The normal equations for a knot's shifts: [uu uv; uv vv] (along, across) = (u, v).
struct Evidence {
    double uu = 0, uv = 0, vv = 0, u = 0, v = 0;
};

/// Linearised about the knot's whole shift, and in units of the noise that is left.
Evidence evidence_at(const Strip& strip, int knot, const Knot& found) {
    constexpr int reach = 5;
    constexpr double least_noise = 0.004;
    const int shift = static_cast<int>(found.across);
    const int middle = static_cast<int>(found.row) - shift / 2;
    Evidence sums;
    double count = 0;
    double sum_u = 0;
    double sum_v = 0;
    double sum_d = 0;
    double dd = 0;
    for (int column = knot * knot_columns; column < (knot + 1) * knot_columns; ++column) {
        const auto around = [&](const Side& side) {
            return std::array{side.luma[column - 1].data(), side.luma[column].data(),
                              side.luma[column + 1].data()};
        };
        const auto a = around(strip[0]);
        const auto b = around(strip[1]);
        for (int i = std::max({middle - reach, 1, 1 - shift});
             i <= std::min(middle + reach + 1, strip_rows - 2 - std::max(shift, 0)); ++i) {
            const int j = i + shift;
            if (std::min(strip[0].inside[column][i], strip[1].inside[column][j]) < 3) continue;
            const double du = (a[2][i] - a[0][i] + b[2][j] - b[0][j]) / 4;
            const double dv = (a[1][i + 1] - a[1][i - 1] + b[1][j + 1] - b[1][j - 1]) / 4;
            const double difference = a[1][i] - b[1][j];
            sums = {sums.uu + du * du, sums.uv + du * dv, sums.vv + dv * dv, sums.u + du * difference,
                    sums.v + dv * difference};
            count += 1;
            sum_u += du;
            sum_v += dv;
            sum_d += difference;
            dd += difference * difference;
        }
    }
    if (count < 8) return {};
    // Means are taken out, so that a difference of brightness on a slope is not taken for a shift.
    const double scale = 1 / (dd - sum_d * sum_d / count + count * least_noise * least_noise);
    // Central differences understate the slopes of sharp pictures, which would make shifts too long.
    constexpr double trust = 0.8;
    Evidence e{(sums.uu - sum_u * sum_u / count) * scale, (sums.uv - sum_u * sum_v / count) * scale,
               (sums.vv - sum_v * sum_v / count) * scale, (sums.u - sum_u * sum_d / count) * scale * trust,
               (sums.v - sum_v * sum_d / count) * scale * trust};
    e.u += e.uv * shift;
    e.v += e.vv * shift;
    return e;
}

}  // namespace

void refine_shifts(const Strip& strip, Course& course) {
    // How firmly a shift is held to each neighbour's, and to what it was: a whole step across, and none
    // along.
    constexpr double stiff_across = 1;
    constexpr double stiff_along = 4;
    constexpr double hold_across = 0.7;
    constexpr double hold_along = 0.3;
    constexpr int sweeps = 16;

    const int count = static_cast<int>(course.size());
    const bool closed = strip[0].luma.closed;
    std::vector<Evidence> evidence;
    for (int knot = 0; knot < count; ++knot) {
        Evidence& e = evidence.emplace_back(evidence_at(strip, knot, course[knot]));
        e.uu += 2 * stiff_along + hold_along;
        e.vv += 2 * stiff_across + hold_across;
        e.v += hold_across * course[knot].across;
    }
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (int knot = 0; knot < count; ++knot) {
            const Knot& before = course[Band::along(knot - 1, count, closed)];
            const Knot& after = course[Band::along(knot + 1, count, closed)];
            const Evidence& e = evidence[knot];
            const double u = e.u + stiff_along * (before.along + after.along);
            const double v = e.v + stiff_across * (before.across + after.across);
            const double determinant = e.uu * e.vv - e.uv * e.uv;
            course[knot].along = static_cast<float>((e.vv * u - e.uv * v) / determinant);
            course[knot].across = static_cast<float>((e.uu * v - e.uv * u) / determinant);
        }
    }
}

}  // namespace clumen::stitching
