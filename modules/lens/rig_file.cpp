#include "modules/lens/rig_file.h"

#include <clumen/base/files.h>

#include "modules/lens/dialects.h"

namespace clumen::lens {
namespace {

/// By its keys, since OpenCV writes JSON too.
bool is_own(std::string_view text) {
    const auto holds = [&](std::string_view words) { return text.find(words) != std::string_view::npos; };
    return trim(text).empty() || holds(rig_format) || holds(R"("cameras")") || holds(R"("format")");
}

Rig read_any(std::string_view name, const std::string& text) {
    if (is_own(text)) return read_own_rig(JsonField::parse(text));
    Camera camera = is_ocam(text) ? read_ocam_camera(text) : read_opencv_camera(Document::parse(text));
    camera.name = std::filesystem::path(name).stem().string();
    return {{camera}};
}

}  // namespace

Rig parse_rig(std::string_view name, std::string_view bytes) {
    const std::string text = normalise_text(name, bytes);
    try {
        return read_any(name, text);
    } catch (const Error& error) {
        fail(error.code(), "calibration {}: {}", name, error.what());
    }
}

Rig load_rig(const std::filesystem::path& file) {
    return parse_rig(file.string(), read_file(file));
}

}  // namespace clumen::lens
