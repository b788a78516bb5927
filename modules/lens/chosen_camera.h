// The parameters `rig` and `camera`, of the handlers that look through one lens.
#pragma once

#include <clumen/base/text.h>
#include <clumen/pipeline/parameter.h>

#include "modules/lens/rig_file.h"

namespace clumen {

inline void check_camera_has_rig(std::string_view handler, const Settings& settings) {
    if (settings.is_set("camera") && !settings.is_set("rig"))
        fail(ErrorCode::InvalidArgument, "{}: camera= names a camera in the file that rig= gives", handler);
}

inline lens::Camera chosen_camera(std::string_view handler, const Settings& settings) {
    const lens::Rig rig = lens::load_rig(settings.text("rig"));
    if (settings.is_set("camera")) return rig.camera(settings.text("camera"));
    if (rig.cameras.size() > 1)
        fail(ErrorCode::InvalidArgument, "{}: {} has several cameras; set camera= to one of {}", handler,
             settings.text("rig"), join(rig.names(), ", "));
    return rig.cameras[0];
}

}  // namespace clumen
