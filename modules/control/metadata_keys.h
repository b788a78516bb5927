// The metadata by which the control loops tell later stages, and users, what they chose.
#pragma once

namespace clumen::keys {

/// The standard deviation of a mid-grey before `raw-denoise`, in 8-bit codes after the sRGB curve.
inline constexpr const char* noise = "raw-denoise.sigma";
/// The standard deviation that each denoiser was given or found, in 8-bit codes: of brightness, and then of
/// the two colour channels if there are any.
inline constexpr const char* spatial_noise = "denoise.sigma";
inline constexpr const char* temporal_noise = "temporal-denoise.sigma";
/// For red, green and blue.
inline constexpr const char* white_balance_gains = "white-balance.gains";
/// Kelvin.
inline constexpr const char* temperature = "white-balance.temperature";
/// What `exposure` multiplies the frame by.
inline constexpr const char* digital_gain = "exposure.digital-gain";
/// The seconds, and the sensor's gain, that the frame was taken with, where the camera says.
inline constexpr const char* exposure_time = "exposure.time";
inline constexpr const char* sensor_gain = "exposure.gain";
/// The metered brightness after all gains, where white is 1.
inline constexpr const char* exposure_level = "exposure.level";
/// Where the lens was for the frame, from 0 (far) to 1 (near).
inline constexpr const char* focus_position = "focus.position";
/// The focus measure, which only compares frames of one scene.
inline constexpr const char* sharpness = "focus.sharpness";
/// A `FocusState`.
inline constexpr const char* focus_state = "focus.state";
/// Red, green and blue, as values for display.
inline constexpr const char* airlight = "defog.airlight";
/// The greatest share of a pixel that was found to be haze; 0 in a clear picture.
inline constexpr const char* haze = "defog.haze";
/// The stops by which `tonemap` raises the picture's middle tones.
inline constexpr const char* tone_gain = "tonemap.stops";
/// What HDR10 video says of itself, in cd/m2: its brightest pixel, and its mastering display's white.
inline constexpr const char* content_peak = "hdr.content-peak";
inline constexpr const char* mastering_peak = "hdr.mastering-peak";

}  // namespace clumen::keys
