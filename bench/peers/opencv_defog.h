// The dark-channel method of `defog` (docs/defog.md), as a user of OpenCV would write it for speed.
#pragma once

#include <array>

#include <opencv2/core.hpp>

namespace clumen::bench {

class OpenCvDefog {
public:
    /// For limited-range BT.709 NV12 of an even size, at 30 frames a second.
    OpenCvDefog(int width, int height);

    /// Both have `height * 3 / 2` rows of bytes. After the first call, no frame-sized buffer is allocated.
    void process(const cv::Mat& nv12, cv::Mat& result);

private:
    struct Haze {
        cv::Vec3f airlight;
        float certainty = 0;
        float thinnest = 0;
        float thickest = 0;
    };

    void summarise(const cv::Mat& luma, const cv::Mat& chroma);
    Haze estimate() const;
    void fit_lines();
    void find_limit(const cv::Mat& luma, const cv::Mat& chroma);
    void find_gain();

    cv::Size size_;
    int cell_ = 2;
    bool started_ = false;
    Haze haze_;

    // At half size, then one sample a cell.
    cv::Mat half_luma_, half_yuv_, half_rgb_, padded_, eroded_;
    cv::Mat least_, mean_, depth_, slope_, offset_;
    // At full size.
    cv::Mat rgb_, limit_bytes_;
    std::array<cv::Mat, 3> channels_;
    cv::Mat luma_, wide_slope_, wide_offset_, limit_, veil_, close_, gain_;
    // At the chroma's size.
    cv::Mat half_gain_, pair_gain_, chroma_;
};

}  // namespace clumen::bench
