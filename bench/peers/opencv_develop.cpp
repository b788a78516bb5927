// The workloads as OpenCV does them fastest: bilinear demosaic, one folded matrix, an 8-bit curve, and the
// filters on the I420 planes, which hold half as many samples as RGB.
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "bench/peers/peers.h"
#include "bench/work/develop.h"
#include "tests/reference/curves.h"

namespace clumen::bench {
namespace {

class OpenCvPeer : public Contender {
public:
    OpenCvPeer(const Frame& mosaic, bool filtered)
        : mosaic_(mosaic),
          filtered_(filtered),
          size_(mosaic.format().width, mosaic.format().height),
          output_(Frame::allocate({"i420",
                                   size_.width,
                                   size_.height,
                                   {.transfer = {Transfer::Srgb}, .matrix = YuvMatrix::Bt601}})),
          unfiltered_(Frame::allocate(output_.format())),
          matrix_(cv::Mat(3, 4, CV_32F, folded_matrix().data()).clone()),
          curve_(1, 256, CV_8U) {
        for (int code = 0; code < 256; ++code)
            curve_.at<uint8_t>(code) = cvRound(255 * reference::apply_curve({Transfer::Srgb}, code / 255.0));
        cv::Mat(sharpen_weights).reshape(1, 3).convertTo(sharpen_, CV_32F, 1.0 / sharpen_divisor);
    }

    double run(int frames) override {
        return time_ms([&] {
            for (int count = 0; count < frames; ++count) process();
        });
    }

    Frame result() override { return output_; }

private:
    cv::Mat plane(const Frame& frame, int index) const {
        return {index == 0 ? size_ : size_ / 2, CV_8U, frame.data(index)};
    }

    void process() {
        // OpenCV names an order by its second row, from the second column.
        cv::demosaicing(cv::Mat(size_, CV_16U, mosaic_.data()), deep_, cv::COLOR_BayerBG2RGB);
        cv::transform(deep_, corrected_, matrix_);
        corrected_.convertTo(rgb_, CV_8U, 1 / 257.0);
        cv::LUT(rgb_, curve_, rgb_);
        cv::Mat yuv(size_.height * 3 / 2, size_.width, CV_8U, (filtered_ ? unfiltered_ : output_).data());
        cv::cvtColor(rgb_, yuv, cv::COLOR_RGB2YUV_I420);
        if (!filtered_) return;
        cv::GaussianBlur(plane(unfiltered_, 0), blurred_, {7, 7}, 1);
        cv::filter2D(blurred_, plane(output_, 0), CV_8U, sharpen_);
        for (const int index : {1, 2})
            cv::GaussianBlur(plane(unfiltered_, index), plane(output_, index), {5, 5}, 0.5);
    }

    Frame mosaic_;
    bool filtered_;
    cv::Size size_;
    Frame output_;
    Frame unfiltered_;
    cv::Mat matrix_;
    cv::Mat curve_;
    cv::Mat sharpen_;
    /// Allocated by the first frame, which is not timed.
    cv::Mat deep_, corrected_, rgb_, blurred_;
};

}  // namespace

Peer opencv_develop(const Frame& mosaic, bool filtered) {
    return {"OpenCV", [=](const Workload&, int threads) {
                cv::setNumThreads(threads);
                return std::make_unique<OpenCvPeer>(mosaic, filtered);
            }};
}

}  // namespace clumen::bench
