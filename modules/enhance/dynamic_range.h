// What a picture's encoding says of its range of light.
#pragma once

#include <clumen/pipeline/picture.h>

namespace clumen {

inline bool is_hdr(Transfer transfer) {
    return transfer.curve == Transfer::Pq || transfer.curve == Transfer::Hlg;
}

inline bool came_as_floats(const Picture& picture) {
    return picture.codes.scale == 1;
}

/// Floats have no white, and may be anything at all until they are tone mapped.
inline bool is_unbounded(const Picture& picture) {
    return came_as_floats(picture) && !picture.applied.contains("tonemap");
}

}  // namespace clumen
