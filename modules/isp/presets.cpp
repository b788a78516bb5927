#include "modules/isp/presets.h"

#include <array>

namespace clumen {
namespace {

struct Preset {
    /// A quality or a look; empty for all.
    std::string_view when;
    std::string_view name;
    std::string_view value;
};

/// The first that applies counts.
constexpr auto presets = std::to_array<Preset>({
    {"", "black-level.estimate", "on"},
    {"", "white-balance.highlights", "clip"},
    {"", "white-balance.verify-as-shot", "on"},
    {"", "tonemap", "off"},
    {"", "adjust", "off"},

    {"neutral", "tone-curve", "off"},
    {"neutral", "tone-curve.contrast", "0"},
    {"neutral", "tone-curve.headroom", "0"},
    {"neutral", "hue", "off"},
    {"neutral", "hue.saturation", "1"},
    {"neutral", "sharpen", "off"},
    // Skin lies between red and yellow, and shows too much colour first.
    {"", "hue.saturation", "1.04,1.04,1.12,1.1,1.12,1.08"},
    {"", "sharpen.amount", "1"},
    {"", "sharpen.halo", "6"},

    {"fast", "raw-denoise", "off"},
    {"fast", "chroma-denoise", "off"},
    {"fast", "sharpen", "off"},
    {"balanced", "demosaic.method", "directional"},

    {"best", "raw-denoise.radius", "2"},
    {"best", "demosaic.method", "best"},
    {"best", "chroma-denoise.radius", "8"},
});

}  // namespace

Value preset_value(const Settings& isp, std::string_view name) {
    for (const auto& [when, its_name, value] : presets)
        if (its_name == name && (when.empty() || when == isp.text("quality") || when == isp.text("look")))
            return std::string(value);
    return {};
}

}  // namespace clumen
