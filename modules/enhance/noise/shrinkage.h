#pragma once

#include "modules/enhance/noise/history.h"

namespace clumen::noise {

enum class Effort {
    Fast,  ///< One soft threshold, at four shifts.
    Best,  ///< That at eight, as the guide for a Wiener filter.
};

/// Takes noise out of a picture's channels by shrinking their local spectra, at full size and at a quarter.
Planes shrink_noise(Graph& graph, const Planes& channels, const Level& level, Effort effort);

/// The same for what noise is left in `history`, at full size only.
Planes shrink_remainder(Graph& graph, const History& history, const Level& level);

}  // namespace clumen::noise
