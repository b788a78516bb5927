// libyuv has no threads of its own, so each thread takes a band of rows.
#include <libyuv.h>

#include "bench/peers/frame_peer.h"
#include "bench/peers/peers.h"

namespace clumen::bench {
namespace {

/// The first row of a band. It is a multiple of four, so that halved chroma divides there too.
int band_start(const Frame& frame, int band, int bands) {
    return band == bands ? frame.format().height : frame.format().height * band / bands & ~3;
}

template <typename Work>
Peer in_bands(Work work) {
    return {"libyuv", [=](const Workload& workload, int threads) {
                return frame_peer(workload, [=](const Frame& in, const Frame& out) {
#pragma omp parallel for num_threads(threads)
                    for (int band = 0; band < threads; ++band)
                        work(in, out, band_start(in, band, threads), band_start(in, band + 1, threads));
                });
            }};
}

}  // namespace

Peer libyuv_to_rgba() {
    return in_bands([](const Frame& in, const Frame& out, int top, int bottom) {
        // libyuv names bytes from the most significant.
        libyuv::NV12ToABGR(in.row(0, top), in.pitch(0), in.row(1, top / 2), in.pitch(1), out.row(0, top),
                           out.pitch(), in.format().width, bottom - top);
    });
}

Peer libyuv_scale() {
    return in_bands([](const Frame& in, const Frame& out, int top, int bottom) {
        const auto scaled = [&](int row) { return row * out.format().height / in.format().height; };
        libyuv::NV12Scale(in.row(0, top), in.pitch(0), in.row(1, top / 2), in.pitch(1), in.format().width,
                          bottom - top, out.row(0, scaled(top)), out.pitch(0), out.row(1, scaled(top) / 2),
                          out.pitch(1), out.format().width, scaled(bottom) - scaled(top), libyuv::kFilterBox);
    });
}

}  // namespace clumen::bench
