// Runs the chains that halide_chains.cpp compiled.
#include <HalideBuffer.h>

#include "bench/peers/frame_peer.h"
#include "bench/peers/peers.h"

// Each takes the mosaic's even and odd rows, and makes luma's even and odd rows, and chroma.
using Words = halide_buffer_t*;
extern "C" int halide_basic(Words, Words, Words, Words, Words);
extern "C" int halide_corrected(Words, Words, Words, Words, Words);

namespace clumen::bench {
namespace {

/// A word for each 2x2 block: one of its rows in a plane.
template <typename Word>
Halide::Runtime::Buffer<Word> words(const Frame& frame, int plane, int row) {
    const auto pitch = static_cast<int>((plane == 0 ? 2 : 1) * frame.pitch(plane) / sizeof(Word));
    return Halide::Runtime::Buffer<Word>(
        reinterpret_cast<Word*>(frame.row(plane, row)),
        std::vector<halide_dimension_t>{{0, frame.format().width / 2, 1},
                                        {0, frame.format().height / 2, pitch}});
}

}  // namespace

Peer halide_develop(bool corrected) {
    const auto develop = [chain = corrected ? halide_corrected : halide_basic](const Frame& in,
                                                                               const Frame& out) {
        chain(words<uint32_t>(in, 0, 0), words<uint32_t>(in, 0, 1), words<uint16_t>(out, 0, 0),
              words<uint16_t>(out, 0, 1), words<uint16_t>(out, 1, 0));
    };
    return {"Halide", [=](Workload work, int threads) {
                work.output.color = {
                    .transfer = {Transfer::Srgb}, .matrix = YuvMatrix::Bt709, .siting = ChromaSiting::Center};
                halide_set_num_threads(threads);
                return frame_peer(work, develop);
            }};
}

}  // namespace clumen::bench
