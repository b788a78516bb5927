// Coefficients that several stages have, and that a kernel holding those stages gets only once.
#pragma once

#include <memory>

#include <clumen/pipeline/stage.h>

namespace clumen {

struct SharedDerivation {
    std::shared_ptr<const Coefficients> original;

    std::vector<double> operator()(const FrameState& frame) const { return original->derive(frame); }
};

/// Copies of the result are known to be alike.
inline Coefficients shareable(const Coefficients& coefficients) {
    return {coefficients.count, SharedDerivation{std::make_shared<Coefficients>(coefficients)},
            coefficients.handler};
}

/// The same only for copies of one result of `shareable`.
inline const Coefficients* identity_of(const Coefficients& coefficients) {
    const auto* shared = coefficients.derive.target<SharedDerivation>();
    return shared ? shared->original.get() : &coefficients;
}

}  // namespace clumen
