// Peers whose libraries were not found.
#include "bench/peers/peers.h"
#include "config.h"

namespace clumen::bench {

#ifndef HAVE_OPENCV
Peer opencv_develop(const Frame&, bool) {
    return {};
}
Peer opencv_to_rgba() {
    return {};
}
Peer opencv_resize(bool) {
    return {};
}
Peer opencv_remap(double, bool) {
    return {};
}
Peer opencv_defog() {
    return {};
}
#endif

#ifndef HAVE_NPP
Peer npp_develop(const Frame&, bool) {
    return {};
}
#endif

#ifndef HAVE_HALIDE
Peer halide_develop(bool) {
    return {};
}
#endif

#ifndef HAVE_LIBYUV
Peer libyuv_to_rgba() {
    return {};
}
Peer libyuv_scale() {
    return {};
}
#endif

#ifndef HAVE_AVFILTER
Peer ffmpeg_peer(std::string name, const std::string&) {
    return {std::move(name)};
}
Peer vidstab_peer() {
    return {};
}
#endif

}  // namespace clumen::bench
