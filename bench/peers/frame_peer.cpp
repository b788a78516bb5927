#include "bench/peers/frame_peer.h"

#include <cstring>

#include <clumen/pipeline/pipeline.h>

namespace clumen::bench {
namespace {

class FramePeer : public Contender {
public:
    FramePeer(const Workload& work, FrameFunction function) : function_(std::move(function)) {
        for (int count = 0; count <= PipelineOptions{}.frames_in_flight; ++count) {
            std::memcpy(inputs_.emplace_back(Frame::allocate(work.input())).data(), work.clip.front().data(),
                        FrameLayout::of(work.input()).bytes);
            outputs_.push_back(Frame::allocate(output_of(work)));
        }
    }

    double run(int frames) override {
        return time_ms([&] {
            for (int index = 0; index < frames; ++index)
                function_(inputs_[index % inputs_.size()], outputs_[index % outputs_.size()]);
        });
    }

    Frame result() override { return outputs_.front(); }

private:
    FrameFunction function_;
    std::vector<Frame> inputs_;
    std::vector<Frame> outputs_;
};

}  // namespace

std::unique_ptr<Contender> frame_peer(const Workload& work, FrameFunction function) {
    return std::make_unique<FramePeer>(work, std::move(function));
}

FrameFormat output_of(const Workload& work) {
    FrameFormat output = work.output;
    if (output.width == 0)
        std::tie(output.width, output.height) = std::pair(work.input().width, work.input().height);
    if (output.pixels == work.input().pixels) output.color = work.input().color;
    return output.with_defaults();
}

}  // namespace clumen::bench
