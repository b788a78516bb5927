// FFmpeg's filters, on frames that are already in memory.
#include <cstdint>
#include <map>

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}

#include <clumen/base/text.h>

#include "bench/peers/frame_peer.h"
#include "bench/peers/peers.h"

namespace clumen::bench {
namespace {

using AvFrame = std::shared_ptr<AVFrame>;

AvFrame new_frame() {
    return {av_frame_alloc(), [](AVFrame* frame) { av_frame_free(&frame); }};
}

void check(int status, std::string_view doing) {
    if (status < 0) fail(ErrorCode::Unsupported, "FFmpeg failed {} (status {})", doing, status);
}

const char* av_name(PixelFormat pixels) {
    static const std::map<std::string_view, const char*> names{
        {"i420", "yuv420p"}, {"i420p10", "yuv420p10le"}, {"nv12", "nv12"}, {"rgb", "rgb24"}};
    return names.at(pixels.name());
}

AvFrame to_av(const Frame& from) {
    AvFrame frame = new_frame();
    const FrameFormat& shape = from.format();
    frame->format = av_get_pix_fmt(av_name(shape.pixels));
    frame->width = shape.width;
    frame->height = shape.height;
    check(av_frame_get_buffer(frame.get(), 0), "to allocate a frame");
    for (int plane = 0; plane < shape.pixels.plane_count(); ++plane)
        av_image_copy_plane(frame->data[plane], frame->linesize[plane], from.data(plane), from.pitch(plane),
                            from.pitch(plane), shape.pixels.rows(plane, shape.height));
    return frame;
}

class FilterChain {
public:
    FilterChain(const Workload& work, const std::string& filters, int threads)
        : graph_(avfilter_graph_alloc(), [](AVFilterGraph* graph) { avfilter_graph_free(&graph); }) {
        graph_->nb_threads = threads;
        const FrameFormat& in = work.input();
        const std::string text = formatted(
            "sws_flags=bicubic;buffer@in=video_size={}x{}:pix_fmt={}:time_base=1/"
            "30:frame_rate=30:pixel_aspect=1,"
            "{},format={},buffersink@out",
            in.width, in.height, av_name(in.pixels), filters, av_name(work.output.pixels));
        AVFilterInOut* open_inputs = nullptr;
        AVFilterInOut* open_outputs = nullptr;
        check(avfilter_graph_parse2(graph_.get(), text.c_str(), &open_inputs, &open_outputs),
              "to parse " + filters);
        check(avfilter_graph_config(graph_.get(), nullptr), "to set up " + filters);
        source_ = avfilter_graph_get_filter(graph_.get(), "buffer@in");
        sink_ = avfilter_graph_get_filter(graph_.get(), "buffersink@out");
    }

    /// Leaves the newest result in `last`.
    void push(AVFrame& frame, AVFrame& last) {
        frame.pts = pushed_++;
        check(av_buffersrc_write_frame(source_, &frame), "to take a frame");
        while (av_buffersink_get_frame(sink_, next_.get()) >= 0) {
            av_frame_unref(&last);
            av_frame_move_ref(&last, next_.get());
        }
    }

private:
    std::shared_ptr<AVFilterGraph> graph_;
    AVFilterContext* source_ = nullptr;
    AVFilterContext* sink_ = nullptr;
    AvFrame next_ = new_frame();
    int64_t pushed_ = 0;
};

/// Each of `passes` sees the whole clip in turn. One alone is set up once, since v360 takes long over that.
class FfmpegPeer : public Contender {
public:
    FfmpegPeer(Workload work, std::vector<std::string> passes, int threads)
        : work_(std::move(work)), passes_(std::move(passes)), threads_(threads) {
        av_log_set_level(AV_LOG_ERROR);
        for (const Frame& frame : work_.clip) clip_.push_back(to_av(frame));
    }

    double run(int frames) override {
        double total = 0;
        for (const std::string& filters : passes_) {
            if (!chain_ || passes_.size() > 1) {
                chain_.reset();
                chain_.emplace(work_, filters, threads_);
            }
            total += time_ms([&] {
                for (int index = 0; index < frames; ++index)
                    chain_->push(*clip_[work_.frame_at(index)], *last_);
            });
        }
        return total;
    }

    Frame result() override {
        Frame frame = Frame::allocate(output_of(work_));
        const FrameFormat& shape = frame.format();
        for (int plane = 0; plane < shape.pixels.plane_count(); ++plane)
            av_image_copy_plane(frame.data(plane), frame.pitch(plane), last_->data[plane],
                                last_->linesize[plane], frame.pitch(plane),
                                shape.pixels.rows(plane, shape.height));
        return frame;
    }

private:
    Workload work_;
    std::vector<std::string> passes_;
    int threads_;
    std::vector<AvFrame> clip_;
    std::optional<FilterChain> chain_;
    AvFrame last_ = new_frame();
};

Peer in_passes(std::string name, const std::vector<std::string>& passes) {
    return {std::move(name), [=](const Workload& work, int threads) {
                return std::make_unique<FfmpegPeer>(work, passes, threads);
            }};
}

}  // namespace

Peer ffmpeg_peer(std::string name, const std::string& filters) {
    return in_passes(std::move(name), {filters});
}

Peer vidstab_peer() {
    const std::string motion = scratch_file("motion.trf");
    Peer peer = in_passes("vid.stab", {"vidstabdetect=result=" + motion, "vidstabtransform=input=" + motion});
    // It follows another path, at another zoom.
    peer.worst_rms = 60;
    return peer;
}

}  // namespace clumen::bench
