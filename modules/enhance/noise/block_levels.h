// The host's half of the noise estimate, after Ponomarenko and others (2007): blocks are chosen by some of
// their frequencies and measured by the others, so the choice does not favour blocks whose noise happens to
// be weak.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace clumen::noise {

/// The standard deviation of one channel's noise, with white at 1. `words` has one from level.cl for each
/// block, in rows of `columns`. Empty if no block can show noise, as in a blank frame.
std::optional<double> sigma_of_blocks(std::span<const int64_t> words, size_t columns);

}  // namespace clumen::noise
