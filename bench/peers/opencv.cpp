// Workloads that are a call or two of OpenCV's.
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "bench/peers/frame_peer.h"
#include "bench/peers/opencv_defog.h"
#include "bench/peers/peers.h"

namespace clumen::bench {
namespace {

/// One plane of an 8-bit frame.
cv::Mat plane(const Frame& frame, int index, int channels = 1) {
    const FrameFormat& shape = frame.format();
    const auto columns = static_cast<int>(shape.pixels.row_bytes(index, shape.width)) / channels;
    return {shape.pixels.rows(index, shape.height), columns, CV_8UC(channels), frame.data(index),
            frame.pitch(index)};
}

/// A whole 4:2:0 frame, as OpenCV holds it.
cv::Mat whole(const Frame& frame) {
    return {frame.format().height * 3 / 2, frame.format().width, CV_8U, frame.data()};
}

Peer opencv(const std::function<FrameFunction(const Workload&)>& prepare) {
    return {"OpenCV", [=](const Workload& work, int threads) {
                cv::setNumThreads(threads);
                return frame_peer(work, prepare(work));
            }};
}

struct Maps {
    Maps(cv::Size size, double focal) {
        const cv::Vec2d centre((size.width - 1) / 2.0, (size.height - 1) / 2.0);
        cv::Mat_<cv::Vec2f> places(size);
        places.forEach([&](cv::Vec2f& place, const int* at) {
            const cv::Vec2d offset = cv::Vec2d(at[1], at[0]) - centre;
            const double tangent = std::max(cv::norm(offset) / focal, 1e-9);
            place = centre + offset * (std::atan(tangent) / tangent);
        });
        cv::convertMaps(places, cv::noArray(), whole, fractions, CV_16SC2);
    }

    cv::Mat whole;
    cv::Mat fractions;
};

}  // namespace

Peer opencv_to_rgba() {
    return opencv([](const Workload&) {
        return [](const Frame& in, const Frame& out) {
            cv::cvtColor(whole(in), plane(out, 0, 4), cv::COLOR_YUV2RGBA_NV12);
        };
    });
}

Peer opencv_resize(bool cubic) {
    return opencv([=](const Workload&) {
        return [=](const Frame& in, const Frame& out) {
            for (const int index : {0, 1}) {
                const cv::Mat to = plane(out, index, index + 1);
                cv::resize(plane(in, index, index + 1), to, to.size(), 0, 0,
                           cubic ? cv::INTER_CUBIC : cv::INTER_AREA);
            }
        };
    });
}

Peer opencv_remap(double focal, bool cubic) {
    Peer peer = opencv([=](const Workload& work) {
        const cv::Size size(work.input().width, work.input().height);
        return [=, luma = Maps(size, focal), chroma = Maps(size / 2, focal / 2)](const Frame& in,
                                                                                 const Frame& out) {
            for (const int index : {0, 1, 2}) {
                const Maps& maps = index == 0 ? luma : chroma;
                cv::remap(plane(in, index), plane(out, index), maps.whole, maps.fractions,
                          cubic ? cv::INTER_CUBIC : cv::INTER_LINEAR);
            }
        };
    });
    peer.worst_rms = 1;
    return peer;
}

Peer opencv_defog() {
    return opencv([](const Workload& work) {
        return [defog = std::make_shared<OpenCvDefog>(work.input().width, work.input().height)](
                   const Frame& in, const Frame& out) {
            cv::Mat result = whole(out);
            defog->process(whole(in), result);
        };
    });
}

}  // namespace clumen::bench
