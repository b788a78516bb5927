#include "bench/peers/opencv_defog.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include <opencv2/imgproc.hpp>

namespace clumen::bench {
namespace {

const cv::Vec3f luma_weights(0.299F, 0.587F, 0.114F);
/// From Y, U and V less their zeros, in codes, to R, G and B in codes.
const cv::Matx33f to_rgb(1.1644F, 0, 1.7927F, 1.1644F, -0.2132F, -0.5329F, 1.1644F, 2.1124F, 0);
const cv::Vec3f zeros(16, 128, 128);

float smooth_step(float value, float from, float to) {
    const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

/// Of values from 0 to 2.
float quantile(const cv::Mat& values, const cv::Mat& weights, double share) {
    std::vector<double> bins(1024);
    for (int i = 0; i < static_cast<int>(values.total()); ++i)
        bins[std::clamp(static_cast<int>(values.at<float>(i) * 512), 0, 1023)] += weights.at<float>(i);
    double left = share * cv::sum(weights)[0];
    const auto bin = std::ranges::find_if(bins, [&](double weight) { return (left -= weight) <= 0; });
    return (static_cast<float>(bin - bins.begin()) + 0.5F) / 512;
}

cv::Mat luma_of(const cv::Mat& rgb) {
    cv::Mat luma;
    cv::transform(rgb, luma, luma_weights.t());
    return luma;
}

cv::Mat dark_channel(const cv::Mat& rgb, const cv::Vec3f& tint) {
    std::array<cv::Mat, 3> parts;
    cv::split(rgb, parts.data());
    for (int c = 0; c < 3; ++c) parts[c] /= tint[c];
    return cv::min(cv::Mat(cv::min(parts[0], parts[1])), parts[2]);
}

cv::Mat clamped(const cv::Mat& values, double low, double high) {
    return cv::min(cv::max(values, low), high);
}

cv::Mat square(int side) {
    return cv::Mat::ones(side, side, CV_8U);
}

cv::Mat blurred(const cv::Mat& values, double sigma) {
    cv::Mat result;
    cv::GaussianBlur(values, result, {}, sigma);
    return result;
}

}  // namespace

OpenCvDefog::OpenCvDefog(int width, int height) : size_(width, height) {
    while (std::sqrt(size_.area()) > 100 * cell_) cell_ *= 2;
}

void OpenCvDefog::summarise(const cv::Mat& luma, const cv::Mat& chroma) {
    cv::resize(luma, half_luma_, chroma.size(), 0, 0, cv::INTER_AREA);
    cv::merge(std::vector{half_luma_, chroma}, half_yuv_);
    cv::Mat affine;
    cv::hconcat(cv::Mat(to_rgb), cv::Mat(-(to_rgb * zeros)), affine);
    cv::transform(half_yuv_, half_rgb_, affine);

    const int side = cell_ / 2;
    const cv::Size cells((size_.width + cell_ - 1) / cell_, (size_.height + cell_ - 1) / cell_);
    cv::copyMakeBorder(half_rgb_, padded_, 0, cells.height * side - chroma.rows, 0,
                       cells.width * side - chroma.cols, cv::BORDER_REFLECT_101);
    cv::erode(padded_, eroded_, square(side), {0, 0});
    cv::Mat bytes;
    cv::resize(eroded_, bytes, cells, 0, 0, cv::INTER_NEAREST);
    bytes.convertTo(least_, CV_32F, 1.0 / 255);
    cv::resize(padded_, bytes, cells, 0, 0, cv::INTER_AREA);
    bytes.convertTo(mean_, CV_32F, 1.0 / 255);
    mean_ = luma_of(mean_);
    depth_ = mean_ - luma_of(least_);
}

OpenCvDefog::Haze OpenCvDefog::estimate() const {
    cv::Mat least;
    cv::Mat most;
    cv::erode(least_, least, square(5));
    cv::dilate(mean_, most, square(5));
    cv::Mat filled;
    cv::pow(dark_channel(least, cv::Vec3f::all(1)), 4, filled);
    cv::cvtColor(filled, filled, cv::COLOR_GRAY2RGB);
    const cv::Scalar sum = cv::sum(least.mul(filled)) + cv::Scalar::all(1e-9);
    cv::Vec3f tint = cv::Vec3d(sum[0], sum[1], sum[2]);
    tint /= tint.dot(luma_weights);
    for (float& channel : tint.val) channel = std::clamp(channel, 0.75F, 1.25F);

    const cv::Mat texture = clamped((depth_ - 0.004) / 0.08, 1e-4, 1);
    const cv::Mat dark = dark_channel(least, tint);
    const float darkest = quantile(dark, texture, 0.03);
    const float contrast = quantile(most - luma_of(least), texture, 0.9);
    const float bright = std::max(quantile(mean_, cv::Mat::ones(mean_.size(), CV_32F), 0.99), 0.1F);
    const float murk = quantile(dark, texture, 0.5) / std::max(contrast, 0.02F);
    const float lightest =
        std::lerp(darkest, quantile(dark, texture, 0.9), 0.9F * smooth_step(murk, 0.75F, 1.25F));

    const auto added = static_cast<float>(cv::mean(cv::min(dark, lightest))[0]);
    const float gain =
        std::max(0.26F / std::max(static_cast<float>(cv::mean(mean_)[0]) - added, 1e-3F), 1.0001F);
    const float dimmest = 0.88F * bright;
    const float air = std::lerp(
        dimmest, std::clamp((gain * added - 0.13F) / (gain - 1), dimmest, std::max(dimmest, 0.86F)), 0.7F);
    const auto veil = [&](float clear, float seen) {
        return std::clamp((seen - clear) / std::max(air - clear, 0.05F), 0.0F, 0.8F);
    };
    const float thickest =
        std::max(std::min(veil(0.13F, lightest), 1 - contrast / 0.645F), veil(0.13F, darkest));
    return {air * tint, std::max(smooth_step(darkest / bright, 0.1F, 0.27F), smooth_step(murk, 0.55F, 1)),
            std::min(veil(0.09F, darkest), thickest), thickest};
}

void OpenCvDefog::fit_lines() {
    const float air = haze_.airlight.dot(luma_weights);
    const cv::Mat dark = dark_channel(least_, haze_.airlight / air);
    cv::Mat black;
    cv::erode(dark, black, square(5));
    cv::dilate(black, black, square(3));
    cv::Mat veil = clamped((black - 0.09) / std::max(air - 0.09, 0.05), haze_.thinnest, haze_.thickest);
    const cv::Mat sky = clamped((dark / air - 0.75) / 0.15, 0, 1).mul(clamped(2 - 100 * depth_, 0, 1));
    veil -= sky.mul(cv::max(veil - std::clamp(haze_.thinnest, 0.4F, 0.5F), 0));

    const cv::Mat mean_veil = blurred(veil, 2.5);
    const cv::Mat mean_luma = blurred(mean_, 2.5);
    const cv::Mat slope = (blurred(veil.mul(mean_), 2.5) - mean_veil.mul(mean_luma)) /
                          (blurred(mean_.mul(mean_), 2.5) - mean_luma.mul(mean_luma) + 0.02 * air * air);
    // For luma in codes, and with the certainty folded in while the planes are small.
    slope_ = blurred(slope, 1.3) * (haze_.certainty / 219);
    offset_ = blurred(mean_veil - slope.mul(mean_luma), 1.3) * haze_.certainty - 16 * slope_;
}

/// The veil at which a channel would clip, by tables on bytes. OpenCV's conversion knows only BT.601, which
/// is near enough for a limit.
void OpenCvDefog::find_limit(const cv::Mat& luma, const cv::Mat& chroma) {
    cv::cvtColorTwoPlane(luma, chroma, rgb_, cv::COLOR_YUV2RGB_NV12);
    cv::Mat table(1, 256, CV_8UC3);
    for (int code = 0; code < 256; ++code)
        for (int c = 0; c < 3; ++c)
            table.at<cv::Vec3b>(code)[c] = cv::saturate_cast<uchar>(
                std::min(0.97 * code / haze_.airlight[c],
                         0.85 * (255 - code) / std::max(1.0 - haze_.airlight[c], 0.02)));
    cv::LUT(rgb_, table, rgb_);
    cv::split(rgb_, channels_.data());
    cv::min(channels_[0], channels_[1], limit_bytes_);
    cv::min(limit_bytes_, channels_[2], limit_bytes_);
    limit_bytes_.convertTo(limit_, CV_32F, 1.0 / 255);
}

void OpenCvDefog::find_gain() {
    constexpr double softness = 0.08;
    const cv::Rect picture({}, size_);
    cv::resize(slope_, wide_slope_, {}, cell_, cell_);
    cv::resize(offset_, wide_offset_, {}, cell_, cell_);
    cv::Mat wanted = wide_offset_(picture);
    cv::accumulateProduct(wide_slope_(picture), luma_, wanted);
    cv::min(wanted, haze_.thickest * haze_.certainty, wanted);

    cv::absdiff(wanted, limit_, close_);
    cv::subtract(softness, close_, close_);
    cv::max(close_, 0, close_);
    cv::multiply(close_, close_, close_, 0.25 / softness);
    cv::min(wanted, limit_, veil_);
    cv::addWeighted(veil_, -1, close_, 1, 1, gain_);
    cv::min(gain_, 1, gain_);
    cv::divide(1, gain_, gain_);
}

void OpenCvDefog::process(const cv::Mat& nv12, cv::Mat& result) {
    result.create(nv12.size(), CV_8U);
    const auto chroma_of = [&](const cv::Mat& frame) {
        return frame.rowRange(size_.height, frame.rows).reshape(2);
    };
    const cv::Mat luma = nv12.rowRange(0, size_.height);
    const cv::Mat chroma = chroma_of(nv12);

    summarise(luma, chroma);
    const Haze now = estimate();
    const float share = started_ ? 1.0F / 60 : 1;
    haze_ = {haze_.airlight + share * (now.airlight - haze_.airlight),
             std::lerp(haze_.certainty, now.certainty, share), std::lerp(haze_.thinnest, now.thinnest, share),
             std::lerp(haze_.thickest, now.thickest, share)};
    started_ = true;
    fit_lines();
    find_limit(luma, chroma);
    luma.convertTo(luma_, CV_32F);
    find_gain();

    const cv::Vec3f air = to_rgb.inv() * (255 * haze_.airlight) + zeros;
    cv::subtract(luma_, air[0], luma_);
    cv::multiply(luma_, gain_, luma_);
    luma_.convertTo(result.rowRange(0, size_.height), CV_8U, 1, air[0]);

    cv::resize(gain_, half_gain_, chroma.size(), 0, 0, cv::INTER_AREA);
    cv::merge(std::vector{half_gain_, half_gain_}, pair_gain_);
    const cv::Scalar tint(air[1], air[2]);
    chroma.convertTo(chroma_, CV_32F);
    cv::subtract(chroma_, tint, chroma_);
    cv::multiply(chroma_, pair_gain_, chroma_);
    cv::add(chroma_, tint, chroma_);
    chroma_.convertTo(chroma_of(result), CV_8U);
}

}  // namespace clumen::bench
