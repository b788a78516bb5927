// From 1.24, dma-buf caps say `format=DMA_DRM, drm-format=NV12:MODIFIER`. The elements negotiate in the older
// form, `format=NV12`, and translate at their pads. Built against 1.22, nothing here changes any caps.
#pragma once

#include "plugins/gstreamer/caps.h"

namespace clumen::gst {

/// Null if clumen has no such format.
const Spelling* parse_drm_format(const char* text, uint64_t& modifier);

/// Respells `DMA_DRM` structures in the older form, with only their linear formats.
Owned<GstCaps> without_drm(const GstCaps* caps);

/// Puts a linear `DMA_DRM` twin before each dma-buf structure. With `any_modifier`, another that takes tiled
/// buffers too follows them all.
Owned<GstCaps> with_drm(const GstCaps* caps, bool any_modifier = false);

}  // namespace clumen::gst
