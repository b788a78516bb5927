// The metadata by which the control loops tell later stages, and users, what they chose.
#pragma once

namespace clumen::keys {

/// For red, green and blue.
inline constexpr const char* white_balance_gains = "white-balance.gains";
/// Kelvin.
inline constexpr const char* temperature = "white-balance.temperature";
/// What `exposure` multiplies the frame by.
inline constexpr const char* digital_gain = "exposure.digital-gain";

}  // namespace clumen::keys
