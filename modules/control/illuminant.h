#pragma once

#include "modules/control/white_locus.h"

namespace clumen {

/// The colour of the light in one frame, or nothing if the frame is all black or burnt out. Between two that
/// are nearly as likely, it keeps to the one near `previous`.
std::optional<Chroma> estimate_illuminant(const FrameStatistics& statistics, const WhiteLocus& locus,
                                          std::optional<Chroma> previous = {});

}  // namespace clumen
