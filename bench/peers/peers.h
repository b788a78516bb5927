// Other libraries' ways to do the workloads. Where one is not installed, absent.cpp stands in for its file.
#pragma once

#include "bench/workload.h"

namespace clumen::bench {

/// The basic chain on `mosaic`, which is `rggb10`, and if `filtered`, a blur and a sharpening after it.
Peer opencv_develop(const Frame& mosaic, bool filtered);
/// The same in device time, by CUDA events.
Peer npp_develop(const Frame& mosaic, bool filtered);
/// The basic chain, and if `corrected`, with bad pixels mended and luma sharpened.
Peer halide_develop(bool corrected);

Peer opencv_to_rgba();
Peer libyuv_to_rgba();

/// Both take NV12 to the workload's output size. libyuv takes means, as OpenCV does unless `cubic`.
Peer opencv_resize(bool cubic);
Peer libyuv_scale();

/// Undoes a centred equidistant fisheye on I420's planes, with fixed-point maps made beforehand.
Peer opencv_remap(double focal, bool cubic);

Peer opencv_defog();

/// `filters` is one of FFmpeg's filter chains.
Peer ffmpeg_peer(std::string name, const std::string& filters);
/// Both passes.
Peer vidstab_peer();

}  // namespace clumen::bench
