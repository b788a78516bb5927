// Coefficients that are worked out from those of several stages, which may belong to different handlers.
#pragma once

#include <clumen/pipeline/stage.h>

namespace clumen {

using Numbers = std::vector<double>;

struct Combination {
    Coefficients first;
    Coefficients second;
    std::function<Numbers(const Numbers& first, Numbers second)> join;

    /// For parts of one handler. `derive_for` serves all.
    Numbers operator()(const FrameState& frame) const {
        return join(first.derive(frame), second.derive(frame));
    }
};

/// There are as many as `second` has.
inline Coefficients combine(const Coefficients& first, const Coefficients& second,
                            decltype(Combination::join) join) {
    return {second.count, Combination{first, second, std::move(join)}, second.handler};
}

/// `derive(part)` gives the numbers of a part that is no combination.
template <typename Derive>
Numbers derive_for(const Coefficients& coefficients, const Derive& derive) {
    const auto* both = coefficients.derive.target<Combination>();
    if (!both) return derive(coefficients);
    return both->join(derive_for(both->first, derive), derive_for(both->second, derive));
}

}  // namespace clumen
