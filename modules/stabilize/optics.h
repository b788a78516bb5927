#pragma once

#include "modules/lens/lens.h"
#include "modules/lens/rotation.h"
#include "modules/stabilize/motion.h"

namespace clumen::stabilize {

/// What is shown of one frame.
struct View {
    /// The share of its width and height that is left out.
    double crop = 0;
    /// From the middle of the frame to what is shown.
    Motion correction;
    Sweep sweep;
};

/// How motions move pixels.
class Optics {
public:
    /// How many of `coefficients` a map reads. A kernel that is given too many has to be cut in two.
    static constexpr size_t coefficient_count(bool calibrated, bool sweeps) {
        return calibrated ? 36 + lens::Lens::coefficient_count : sweeps ? 31 : 16;
    }
    /// Rounds of finding the row that saw a ray, as in the kernel.
    static constexpr int sweep_rounds = 2;

    /// The picture slides, rolls and grows as a flat thing.
    explicit Optics(const Extent& extent);
    /// The camera turns, behind a plain lens of this focal length in pixels, or a calibrated one.
    Optics(const Extent& extent, double focal);
    Optics(const Extent& extent, const lens::Lens& lens);

    const Extent& extent() const { return extent_; }
    double focal() const { return focal_.x; }

    /// The motion of the picture when all rays turn by `turn`, as `Rotation::from_vector` takes it.
    Motion motion_of(Vec3 turn) const;
    /// `first` and then `second`, and the opposite of a motion, exactly.
    Motion then(const Motion& first, const Motion& second) const {
        return motion_of(matrix(second) * matrix(first));
    }
    Motion undone(const Motion& motion) const { return motion_of(matrix(motion).inverse()); }

    /// Where each of `pixels` of the view lies in the frame.
    std::vector<Vec2> places(const View& view, std::vector<Vec2> pixels) const;
    /// For cl_kernel/geometry/stabilize.cl, which does the same.
    std::vector<double> coefficients(const View& view) const;

private:
    Vec3 turn_of(const Motion& motion) const;
    Matrix3 matrix(const Motion& motion) const;
    Motion motion_of(const Matrix3& matrix) const;
    /// The terms in s to s^4 of the rays' turn, as s runs from -1 at the first row to 1 at the last.
    std::array<Vec3, 4> polynomial(const Sweep& sweep) const;
    Vec2 landing(Vec3 ray) const;

    Extent extent_;
    bool turns_ = false;
    Vec2 focal_;
    Vec2 center_;
    std::optional<lens::Lens> lens_;
    /// The pixel at (u, v) focal lengths from the centre sees about the ray (u, v, 1 + p(u^2 + v^2)). These
    /// are p's terms from the first power on, and the greatest argument for which they hold.
    std::array<double, 5> depth_{};
};

}  // namespace clumen::stabilize
