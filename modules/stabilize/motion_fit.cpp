#include "modules/stabilize/motion_fit.h"

#include <algorithm>
#include <complex>
#include <random>

namespace clumen::stabilize {
namespace {

using Complex = std::complex<double>;

/// Below these a patch is blank, or is not what it was.
constexpr double least_texture = 0.15 / 255;
constexpr double least_match = 0.75;
/// Fewer patches than this may agree by chance.
constexpr size_t quorum = 6;

/// A good track, about the picture's centre, in the pixels that were tracked.
struct Witness {
    size_t patch;
    Complex place;
    Complex shift;
    /// Its say in which motion is the background's, which goes by area, and in what that motion is.
    double vote;
    double weight;
};

struct Similarity {
    Complex shift;
    /// Its rotation and scale, less one.
    Complex spin;

    double squared_miss(const Witness& w) const { return std::norm(shift + spin * w.place - w.shift); }
};

/// Tukey's biweight.
double agreement(double squared_miss, double cutoff) {
    const double left = std::max(1 - squared_miss / (cutoff * cutoff), 0.0);
    return left * left;
}

/// Of the similarities through two witnesses, the one that most weight agrees with.
Similarity best_guess(const std::vector<Witness>& witnesses) {
    constexpr int draws = 100;
    constexpr double cutoff = 1.5;
    // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): the same frames must give the same picture.
    std::minstd_rand random;
    Similarity best{witnesses[0].shift, {}};
    double best_support = 0;
    for (int draw = 0; draw < draws; ++draw) {
        const Witness& a = witnesses[random() % witnesses.size()];
        const Witness& b = witnesses[random() % witnesses.size()];
        if (std::norm(a.place - b.place) < 64) continue;
        const Complex spin = (a.shift - b.shift) / (a.place - b.place);
        const Similarity guess{a.shift - spin * a.place, spin};
        double support = 0;
        for (const Witness& w : witnesses) support += w.vote * agreement(guess.squared_miss(w), cutoff);
        if (support <= best_support) continue;
        best_support = support;
        best = guess;
    }
    return best;
}

/// How far a witness may miss and still count. Parallax widens it, so that the fit does not jump between
/// depths.
double cutoff_for(const std::vector<Witness>& witnesses, const Similarity& fit) {
    constexpr double widest = 4;
    std::vector<std::pair<double, double>> misses;
    double half = 0;
    for (const Witness& w : witnesses) {
        if (fit.squared_miss(w) > widest * widest) continue;
        misses.emplace_back(fit.squared_miss(w), w.weight);
        half += w.weight / 2;
    }
    std::ranges::sort(misses);
    for (const auto& [squared, weight] : misses) {
        half -= weight;
        if (half <= 0) return std::clamp(6 * std::sqrt(squared), 0.4, widest);
    }
    return widest;
}

struct Refit {
    Similarity fit;
    /// The affine map's other half: it adds `mirrored * conj(place)`.
    Complex mirrored;
};

Refit refit(const std::vector<Witness>& witnesses, const Similarity& from, double cutoff) {
    double total = 1e-12;
    double spread = 0;
    Complex place;
    Complex shift;
    Complex along;
    Complex against;
    Complex squares;
    for (const Witness& w : witnesses) {
        const double weight = w.weight * agreement(from.squared_miss(w), cutoff);
        total += weight;
        place += weight * w.place;
        shift += weight * w.shift;
        spread += weight * std::norm(w.place);
        along += weight * std::conj(w.place) * w.shift;
        against += weight * w.place * w.shift;
        squares += weight * w.place * w.place;
    }
    // The patches' own size keeps a close huddle of them from claiming a wild roll.
    spread += 64 * total - std::norm(place) / total;
    along -= std::conj(place) * shift / total;
    against -= place * shift / total;
    squares -= place * place / total;
    const Complex spin = along / spread;
    return {{(shift - spin * place) / total, spin},
            (against * spread - along * squares) / (spread * spread - std::norm(squares))};
}

}  // namespace

Measurement MotionFit::next(const Tracks& tracks) {
    constexpr double first_trust = 0.5;
    trust_.resize(tracks.patches.size(), first_trust);
    std::vector<Witness> witnesses;
    size_t detailed = 0;
    for (size_t patch = 0; patch < trust_.size(); ++patch) {
        const Track& track = tracks.patches[patch];
        if (track.texture < least_texture || track.contrast < least_texture) continue;
        ++detailed;
        if (track.match < least_match) continue;
        const Vec2 place = track.from - extent_.center();
        // Subjects keep to the middle.
        const double outward =
            std::max(std::abs(place.x) / extent_.width, std::abs(place.y) / extent_.height);
        const double vote = (0.02 + trust_[patch] * trust_[patch]) * (0.03 + outward * outward);
        const double sureness = track.texture / (track.texture + 8 * least_texture) / track.coarseness;
        witnesses.push_back({patch, Complex(place.x, place.y) / tracks.pixel,
                             Complex(track.shift.x, track.shift.y) / tracks.pixel, vote, vote * sureness});
    }

    Refit found{witnesses.size() < quorum ? Similarity{} : best_guess(witnesses)};
    double cutoff = 0;
    for (int round = 0; round < 6; ++round) {
        cutoff = cutoff_for(witnesses, found.fit);
        found = refit(witnesses, found.fit, cutoff);
    }
    const size_t agreeing =
        std::ranges::count_if(witnesses, [&](const Witness& w) { return found.fit.squared_miss(w) < 4; });
    if (agreeing < std::max(quorum, detailed / 16)) {
        const bool cut = detailed >= std::max(2 * quorum, trust_.size() / 8);
        if (cut) trust_.clear();
        return {.cut = cut};
    }

    // A patch that is lost may lie on the edge of something that moves.
    for (double& trust : trust_) trust *= 0.8;
    for (const Witness& w : witnesses) trust_[w.patch] += 0.2 * agreement(found.fit.squared_miss(w), cutoff);
    const Complex shift = found.fit.shift * tracks.pixel;
    const Complex turn = std::log(1.0 + found.fit.spin) * extent_.radius();
    return {.motion = Motion{{shift.real(), shift.imag(), turn.imag(), turn.real()}},
            .strain = {2 * found.mirrored.imag(), -2 * found.mirrored.real()}};
}

}  // namespace clumen::stabilize
