#pragma once

#include <clumen/base/api.h>

namespace clumen {

/// Of the library that is running, such as "1.2.3".
CLUMEN_API const char* version() noexcept;

}  // namespace clumen
