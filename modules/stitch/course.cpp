#include "modules/stitch/course.h"

#include <cmath>

namespace clumen::stitching {
namespace {

// Costs are for one knot, in units of a mean difference of luma.

/// No sample's difference counts for more, so that a highlight cannot outweigh a face.
constexpr float worst_difference = 0.2F;
/// Stands in for the difference where one side has no picture.
constexpr float unseen_difference = 0.035F;
/// For each step of shift: what is near is most often a person.
constexpr float nearness_cost = 0.0004F;
constexpr float motion_cost = 0.5F;
/// For being within `rim_steps` of a picture's edge, and for each step that one edge is nearer than the
/// other.
constexpr float rim_cost = 0.1F;
constexpr float costly_rim_steps = 4;
constexpr float lopsided_cost = 0.00015F;
/// For leaving the last frame's path at all, and for each step away from it.
constexpr float leaving_cost = 0.003F;
constexpr float straying_cost = 0.0004F;

/// The sides as one knot sees them. Rows past the strip's own are padding that no camera sees.
class KnotView {
public:
    KnotView(const Strip& strip, int knot) {
        for (int side = 0; side < 2; ++side) {
            const auto fill = [](Padded& to, const Column& from) {
                std::ranges::copy(from, to.begin() + padding);
            };
            for (int i = 0; i < knot_columns; ++i)
                fill(values_[side][i], strip[side].luma[knot * knot_columns + i]);
            for (int i = 0; i < 2; ++i) fill(values_[side][knot_columns + i], strip[side].chroma[i][knot]);
            inside_[side].fill(-1);
            fill(inside_[side], strip[side].inside[knot * knot_columns + knot_columns / 2]);
        }
    }

    PlaceCosts costs(int shift) const {
        const int first = padding - shift / 2;
        const int second = first + shift;
        Column difference{};
        for (int i = 0; i < knot_columns + 2; ++i) {
            const float weight = i < knot_columns ? 1.0F / knot_columns : 0.7F;
            for (int row = 0; row < strip_rows; ++row)
                difference[row] +=
                    weight * std::min(+worst_difference,
                                      std::abs(values_[0][i][first + row] - values_[1][i][second + row]));
        }
        Column edges;
        for (int row = 0; row < strip_rows; ++row) {
            const float a = inside_[0][first + row];
            const float b = inside_[1][second + row];
            const float seen = std::min(std::max(std::min(a, b) - 1, 0.0F), 1.0F);
            difference[row] = unseen_difference + seen * (difference[row] - unseen_difference);
            const float near_rim = std::min(std::max(1 - std::min(a, b) / costly_rim_steps, 0.0F), 2.0F);
            edges[row] = rim_cost * near_rim * near_rim + lopsided_cost * std::abs(a - b);
        }

        // The nearest rows are what the feather shows. Those further off tell the right shift from one that
        // happens to join two flat places, and would leave an eye doubled.
        constexpr std::array weights{0.05F, 0.07F, 0.09F, 0.17F, 0.24F, 0.17F, 0.09F, 0.07F, 0.05F};
        std::array<float, path_places + weights.size()> pairs;
        pairs.fill(unseen_difference);
        PlaceCosts costs;
        for (size_t place = 0; place < path_places; ++place) {
            pairs[place + weights.size() / 2] = (difference[2 * place] + difference[2 * place + 1]) / 2;
            costs[place] = (edges[2 * place] + edges[2 * place + 1]) / 2 +
                           nearness_cost * static_cast<float>(std::abs(shift));
        }
        for (size_t tap = 0; tap < weights.size(); ++tap)
            for (size_t place = 0; place < path_places; ++place)
                costs[place] += weights[tap] * pairs[place + tap];
        return costs;
    }

private:
    static constexpr int padding = path_shifts;
    using Padded = std::array<float, strip_rows + 2 * padding>;

    std::array<std::array<Padded, knot_columns + 2>, 2> values_{};
    std::array<Padded, 2> inside_;
};

float change_cost(int from, int to) {
    return from == to ? 0 : leaving_cost + straying_cost * static_cast<float>(std::abs(to - from));
}

}  // namespace

void CourseFinder::watch_motion(const Strip& strip) {
    constexpr float noise = 0.015F;
    constexpr float most = 0.08F;
    constexpr float memory = 0.85F;
    const int knots = knot_count(strip);
    const bool first = motion_.columns.empty();
    motion_.columns.resize(knots);
    motion_.closed = strip[0].luma.closed;
    last_luma_.resize(knots);
    for (int knot = 0; knot < knots; ++knot) {
        Column luma{};
        for (const Side& side : strip) {
            for (int i = 0; i < knot_columns; ++i) {
                const Column& column = side.luma[knot * knot_columns + i];
                for (int row = 0; row < strip_rows; ++row) luma[row] += column[row] / (2 * knot_columns);
            }
        }
        Column& motion = motion_.columns[knot];
        for (int row = 0; row < strip_rows && !first; ++row)
            motion[row] = std::max(memory * motion[row],
                                   std::min(std::abs(luma[row] - last_luma_[knot][row]) - noise, most));
        last_luma_[knot] = luma;
    }
}

/// What is the same for every shift.
PlaceCosts CourseFinder::place_costs(int knot) const {
    // What has moved will move on, so the seam gives it room.
    constexpr int room = 4;
    PlaceCosts moved{};
    for (int near = knot - 1; near <= knot + 1; ++near) {
        const Column& motion = motion_[near];
        for (size_t place = 0; place < path_places; ++place)
            moved[place] = std::max({moved[place], motion[2 * place], motion[2 * place + 1]});
    }
    PlaceCosts costs{};
    for (int place = 0; place < path_places; ++place) {
        for (int near = std::max(place - room, 0); near <= std::min(place + room, path_places - 1); ++near)
            costs[place] += motion_cost / (2 * room + 1) * moved[near];
        if (!path_.empty()) costs[place] += change_cost(path_[knot].place, place);
    }
    return costs;
}

Course CourseFinder::find(const Strip& strip, const CourseFreedom& freedom) {
    constexpr float barred = 1;
    const bool closed = strip[0].luma.closed;
    watch_motion(strip);
    Course course = middle_course(strip);
    std::vector<KnotCosts> costs(course.size());
    for (int knot = 0; knot < std::ssize(course); ++knot) {
        const KnotView view(strip, knot);
        PlaceCosts common = place_costs(knot);
        for (int place = 0; place < path_places && !freedom.moves; ++place)
            common[place] = place == static_cast<int>(course[knot].row / 2) ? 0 : barred;
        for (int index = 0; index < path_shifts; ++index) {
            PlaceCosts& here = costs[knot][index];
            here.fill(barred);
            if (freedom.shifts || index == -least_shift) here = view.costs(index + least_shift);
            const float change = path_.empty() ? 0 : change_cost(path_[knot].shift, index) / 4;
            for (int place = 0; place < path_places; ++place) here[place] += common[place] + change;
        }
    }
    path_ = cheapest_path(costs, closed);

    for (size_t knot = 0; knot < course.size(); ++knot) {
        if (freedom.moves) course[knot].row = 2 * static_cast<float>(path_[knot].place) + 0.5F;
        course[knot].across = static_cast<float>(path_[knot].shift + least_shift);
    }
    if (freedom.moves) smooth(course, &Knot::row, closed, 2);
    if (freedom.shifts) refine_shifts(strip, course);
    return course;
}

Course middle_course(const Strip& strip) {
    Course course(knot_count(strip));
    for (int knot = 0; knot < std::ssize(course); ++knot) {
        const Column& first = strip[0].inside[knot * knot_columns + knot_columns / 2];
        const Column& second = strip[1].inside[knot * knot_columns + knot_columns / 2];
        // The mean of the rows that both see, weighted towards those furthest from an edge.
        float total = 1;
        float sum = middle_row;
        for (int row = 0; row < strip_rows; ++row) {
            const float inside = std::max(std::min(first[row], second[row]), 0.0F);
            total += inside * inside;
            sum += inside * inside * static_cast<float>(row);
        }
        course[knot].row = sum / total;
    }
    return course;
}

void smooth(Course& course, float Knot::*member, bool closed, int passes) {
    const int count = static_cast<int>(course.size());
    for (int pass = 0; pass < passes; ++pass) {
        const Course before = course;
        const auto at = [&](int knot) { return before[Band::along(knot, count, closed)].*member; };
        for (int knot = 0; knot < count; ++knot)
            course[knot].*member = (at(knot - 1) + 2 * at(knot) + at(knot + 1)) / 4;
    }
}

}  // namespace clumen::stitching
