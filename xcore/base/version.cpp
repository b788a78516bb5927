#include <clumen/base/version.h>

#include "config.h"

namespace clumen {

const char* version() noexcept {
    return PACKAGE_VERSION;
}

}  // namespace clumen
