// The metadata by which the control loops tell later stages, and users, what they chose.
#pragma once

namespace clumen::keys {

/// The standard deviation of a mid-grey before `raw-denoise`, in 8-bit codes after the sRGB curve.
inline constexpr const char* noise = "raw-denoise.sigma";
/// For red, green and blue.
inline constexpr const char* white_balance_gains = "white-balance.gains";
/// Kelvin.
inline constexpr const char* temperature = "white-balance.temperature";
/// What `exposure` multiplies the frame by.
inline constexpr const char* digital_gain = "exposure.digital-gain";

}  // namespace clumen::keys
