#pragma once

#include <string_view>

#include <clumen/pipeline/parameter.h>

namespace clumen {

/// What `isp`'s quality and look make of `STAGE` or `STAGE.PARAM`. Nothing, where they leave it alone.
Value preset_value(const Settings& isp, std::string_view name);

}  // namespace clumen
