#include "modules/calibration/lens_fit.h"

#include <algorithm>

#include "modules/common/least_squares.h"

namespace clumen::calibration {
namespace {

using namespace lens;

/// In pixels: how well a corner is usually found, against which the leeway is weighed.
constexpr double usual_miss = 0.3;

/// The terms that are fitted, each as far as real lenses have it from zero.
std::vector<double> distortion_spreads(Lens::Model model) {
    if (model == Lens::Model::Pinhole) return {0.5, 0.3, 0.005, 0.005, 0.15};
    return model == Lens::Model::Fisheye ? Vector{0.15, 0.03, 0.005, 0.0007} : Vector{};
}

/// `steps` are in units of the leeway: the focal length, its ratio down to across, the centre, the
/// distortion.
Lens adjusted(Lens lens, const Leeway& leeway, const Vector& steps) {
    lens.focal = lens.focal * std::exp(leeway.focal * steps[0]);
    lens.focal.y *= std::exp(std::min(leeway.focal, 0.05) * steps[1]);
    lens.center = lens.center + Vec2{steps[2], steps[3]} * (leeway.center * lens.width);
    const Vector spreads = distortion_spreads(lens.model);
    for (size_t i = 0; i < spreads.size(); ++i)
        lens.distortion[i] += leeway.distortion * spreads[i] * steps[4 + i];
    return lens;
}

Vector unit(size_t size, size_t index, double value = 1) {
    Vector vector(size);
    vector[index] = value;
    return vector;
}

/// The x and y of each miss, in one column.
Vector misses(const Lens& lens, const Sighting& sighting) {
    Vector column;
    for (const Mark& mark : sighting.marks) {
        const Vec2 miss = sighting.miss(lens, mark);
        column.push_back(miss.x);
        column.push_back(miss.y);
    }
    return column;
}

/// Adds a picture's equations for a step of the lens, less whatever a change of its pose could do as well. So
/// the poses never enter the system, whose size does not grow with the pictures.
void add_picture(LeastSquares& equations, const Sighting& sighting, const Lens& lens,
                 const std::vector<Lens>& nudged, double nudge) {
    const Vector base = misses(lens, sighting);
    const auto slope = [&](Vector column) {
        std::ranges::transform(column, base, column.begin(),
                               [&](double a, double b) { return (a - b) / nudge; });
        return column;
    };
    const auto row_of = [](const std::vector<Vector>& columns, size_t row) {
        Vector factors(columns.size());
        std::ranges::transform(columns, factors.begin(), [&](const Vector& column) { return column[row]; });
        return factors;
    };
    const auto weight = [&](size_t row) { return 1 / std::hypot(1.0, base[row], base[row ^ 1]); };

    std::vector<Vector> by_pose;
    by_pose.reserve(Sighting::freedoms);
    for (size_t i = 0; i < Sighting::freedoms; ++i)
        by_pose.push_back(slope(misses(lens, sighting.moved(unit(Sighting::freedoms, i, nudge)))));
    std::vector<Vector> by_lens;
    for (const Lens& near : nudged) {
        Vector& column = by_lens.emplace_back(slope(misses(near, sighting)));
        LeastSquares mimic(Sighting::freedoms);
        for (size_t row = 0; row < base.size(); ++row)
            mimic.add(row_of(by_pose, row), column[row], weight(row));
        const Vector shares = mimic.solve().value_or(Vector(Sighting::freedoms));
        for (size_t i = 0; i < shares.size(); ++i)
            for (size_t row = 0; row < base.size(); ++row) column[row] -= shares[i] * by_pose[i][row];
    }
    for (size_t row = 0; row < base.size(); ++row)
        equations.add(row_of(by_lens, row), -base[row], weight(row));
}

/// A lens, as steps from where its fit started, with the poses that suit it best.
struct Trial {
    Vector steps;
    LensFit fit;
    double cost = 0;

    Trial(const Lens& start, const Leeway& leeway, Vector at, const std::vector<Sighting>& near)
        : steps(std::move(at)), fit{adjusted(start, leeway, steps)} {
        for (const double step : steps) cost += std::pow(usual_miss * step, 2) / 2;
        for (const Sighting& before : near) {
            const Sighting& sighting = fit.sightings.emplace_back(refine_pose(fit.lens, before));
            for (const Mark& mark : sighting.marks)
                cost += std::hypot(1, length(sighting.miss(fit.lens, mark)));
        }
    }
};

LeastSquares linearised(const Lens& start, const Leeway& leeway, const Trial& trial) {
    constexpr double nudge = 1e-6;
    const size_t count = trial.steps.size();
    LeastSquares equations(count);
    std::vector<Lens> nudged;
    for (size_t i = 0; i < count; ++i) {
        Vector near = trial.steps;
        near[i] += nudge;
        nudged.push_back(adjusted(start, leeway, near));
        equations.add(unit(count, i), -trial.steps[i], usual_miss * usual_miss);
    }
    for (const Sighting& sighting : trial.fit.sightings)
        add_picture(equations, sighting, trial.fit.lens, nudged, nudge);
    return equations;
}

/// Of the first unknown, for errors of 1: how far a faint pull moves it.
double variance_of_first(LeastSquares equations, size_t count) {
    const auto before = equations.solve();
    equations.add(unit(count, 0), 1e12, 1e-12);
    const auto after = equations.solve();
    return before && after ? std::abs(after->front() - before->front()) : INFINITY;
}

/// With no distortion. Nothing if a picture has no pose.
std::optional<LensFit> plain_fit(const Lens& lens, const std::vector<std::vector<Mark>>& pictures,
                                 size_t stride) {
    LensFit fit{lens};
    for (size_t i = 0; i < pictures.size(); i += stride) {
        auto sighting = find_pose(lens, pictures[i]);
        if (!sighting) return std::nullopt;
        fit.sightings.push_back(std::move(*sighting));
    }
    return fit;
}

}  // namespace

double LensFit::error() const {
    double sum = 0;
    double count = 0;
    for (const Sighting& sighting : sightings) {
        sum += std::pow(sighting.error(lens), 2) * sighting.marks.size();
        count += sighting.marks.size();
    }
    return std::sqrt(sum / count);
}

LensFit refine_lens(const LensFit& start, Leeway leeway) {
    const size_t count = 4 + distortion_spreads(start.lens.model).size();
    Trial best(start.lens, leeway, Vector(count), start.sightings);
    // Gauss-Newton, with each step halved until it helps.
    for (int round = 0; round < 60; ++round) {
        const Vector step = linearised(start.lens, leeway, best).solve().value_or(Vector(count));
        const double before = best.cost;
        for (int halvings = 0; halvings < 6 && best.cost == before; ++halvings) {
            Vector steps = best.steps;
            for (size_t i = 0; i < count; ++i) steps[i] += std::ldexp(step[i], -halvings);
            if (Trial trial(start.lens, leeway, steps, best.fit.sightings); trial.cost < before)
                best = std::move(trial);
        }
        if (!(before - best.cost > 1e-4)) break;
    }
    best.fit.focal_doubt = leeway.focal * std::max(best.fit.error(), usual_miss) *
                           std::sqrt(variance_of_first(linearised(start.lens, leeway, best), count));
    best.fit.lens.fov = std::min(best.fit.lens.fov, best.fit.lens.widest_fov());
    return best.fit;
}

std::optional<LensFit> fit_lens(Lens::Model model, int width, int height,
                                const std::vector<std::vector<Mark>>& pictures) {
    // From a fisheye that fills little of the frame to a long lens, on a few of the pictures.
    std::optional<LensFit> best;
    for (int step = 0; step < 16; ++step) {
        const double focal = 0.1 * width * std::pow(1.3, step);
        const auto fit =
            plain_fit({model, width, height, {focal, focal}, {(width - 1) / 2.0, (height - 1) / 2.0}},
                      pictures, pictures.size() / 5 + 1);
        if (fit && (!best || fit->error() < best->error())) best = fit;
    }
    if (best) best = plain_fit(best->lens, pictures, 1);
    if (best) best = refine_lens(*best, {.focal = 1, .center = 0.05, .distortion = 1});
    return best;
}

}  // namespace clumen::calibration
