// Corrects a rig's poses and lenses so that what two cameras both see lies in one direction.
#pragma once

#include "modules/stitch/patch_match.h"
#include "modules/stitch/strip_map.h"

namespace clumen::stitching {

/// One detail in two cameras.
struct Match {
    std::array<int, 2> cameras{};
    /// In their frames.
    std::array<Vec2, 2> pixels;
    /// The seam's directions there, which `certainty` refers to.
    Vec3 along;
    Vec3 across;
    std::array<double, 3> certainty{};
};

/// From the strip that `rig` gave `seam`.
std::vector<Match> find_matches(const Rig& rig, const Seam& seam, const Strip& strip,
                                const PatchSearch& search);

/// For each camera: a turn about the rig's axes, a shift of the lens's centre as a share of its focal length,
/// and the logarithm of a factor on that length. Last comes such a factor for all cameras. Empty means none.
using Correction = std::vector<double>;

Rig corrected(Rig rig, const Correction& correction);

/// In the second camera's pixels. On a straight edge, only the part across it counts.
double reprojection_error(const Rig& rig, const Match& match);

/// Whether a match is as close as noise explains. Those that are not are wrong, or show parallax.
bool fits(const Rig& rig, const Match& match);

/// The mean of a loss that is 0 for a perfect match and 1 for one that is far out.
double misfit(const Rig& rig, std::span<const Match> matches);

/// The likeliest correction to `rig`, from `start`, which is within `reach` steps of it. What the matches
/// leave open stays as `expected`, and the first camera does not turn. Nothing if too few matches agree.
std::optional<Correction> fit_correction(const Rig& rig, std::span<const Match> matches, Correction start,
                                         Correction expected, int reach);

/// The search that suits a rig which is up to 6° out, and one which is already aligned.
inline constexpr int wide_reach = 12;
inline constexpr int close_reach = 2;

struct Alignment {
    Correction correction;
    std::vector<Match> matches;
};

/// Matches and fits by turns, ever more closely. `frames` each hold a picture for each input.
/// With `any_fov`, the lenses are equidistant, and their field of view may be anything from 180° to 230°.
std::optional<Alignment> align(const Rig& rig, std::span<const Seam> seams,
                               std::span<const std::vector<SmallPicture>> frames, bool any_fov);

}  // namespace clumen::stitching
