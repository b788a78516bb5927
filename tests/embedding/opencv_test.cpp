#include "modules/opencv/opencv.h"

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "tests/embedding/support.h"

namespace clumen::test {
namespace {

cv::Mat noise(cv::Size size, int type = CV_8UC1) {
    cv::Mat image(size, type);
    cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 200);
    return image;
}

cv::UMat upload(const cv::Mat& image) {
    cv::UMat copy;
    image.copyTo(copy);
    return copy;
}

/// On the host, so that OpenCV compiles no kernel.
double difference(cv::InputArray actual, const cv::Mat& expected) {
    return cv::norm(actual.getMat(), expected, cv::NORM_INF);
}

class OpenCv : public testing::Test {
protected:
    static void SetUpTestSuite() { setenv("OPENCV_OPENCL_DEVICE", ":ALL:0", /*overwrite=*/0); }

    Ref<CLContext> shared = opencv::context();
    Pipeline pipeline{shared, brighten, {.profile = true}};
    cv::Mat picture = noise({64, 20});
};

TEST_F(OpenCv, UMatsGoInAndOutWithNoCopy) {
    EXPECT_EQ(shared->native(), cv::ocl::Context::getDefault().ptr());
    EXPECT_EQ(shared->queue()->native(), cv::ocl::Queue::getDefault().ptr());
    const cv::UMat in = upload(picture);
    const Frame source = opencv::wrap(in);
    pipeline.push(source, opencv::allocate(pipeline.configure(source.format())));
    const Frame result = pipeline.pull().value();
    const cv::UMat out = opencv::umat(result);

    EXPECT_EQ(source.planes()[0].memory->buffer(*shared).native(), in.handle(cv::ACCESS_READ));
    EXPECT_EQ(result.planes()[0].memory->buffer(*shared).native(), out.handle(cv::ACCESS_READ));
    EXPECT_THAT(pipeline.profile(), testing::ElementsAre(testing::Field(&StepTime::is_kernel, true)));
    EXPECT_EQ(difference(out, picture + brighten_codes), 0);

    // The same profile does show a copy, where there is one.
    pipeline.push(opencv::wrap(cv::Mat(picture.size(), CV_8UC1, picture.data)));
    pipeline.drain();
    EXPECT_EQ(pipeline.profile().front().name, "upload");
}

TEST_F(OpenCv, RegionsOfUMatsLeaveTheRestAlone) {
    const cv::Rect from(3, 1, 37, 15);
    const cv::Rect to(20, 4, 37, 15);
    const cv::UMat canvas = upload(picture);
    const Frame source = opencv::wrap(upload(picture)(from));
    pipeline.configure(source.format());
    pipeline.push(source, opencv::wrap(canvas(to)));
    pipeline.drain();

    cv::Mat expected = picture.clone();
    cv::Mat(picture(from) + brighten_codes).copyTo(expected(to));
    EXPECT_EQ(difference(canvas, expected), 0);
}

TEST_F(OpenCv, ThePipelineTakesItsTurnInOpenCvsQueue) {
    const cv::UMat fresh = upload(picture);
    const cv::UMat black = upload(cv::Mat::zeros(picture.size(), CV_8UC1));
    cv::UMat in = black.clone();
    cv::UMat out = black.clone();
    cv::UMat kept = black.clone();
    const Frame source = opencv::wrap(in);
    pipeline.configure(source.format());

    // Nothing runs until all is queued, so only the order between the queues gives the right picture.
    const CLEvent gate(clCreateUserEvent(shared->native(), nullptr));
    shared->queue()->barrier({&gate, 1});
    fresh.copyTo(in);
    pipeline.push(source, opencv::wrap(out));
    black.copyTo(in);
    out.copyTo(kept);
    EXPECT_FALSE(pipeline.try_pull());
    clSetUserEventStatus(gate.native(), CL_COMPLETE);
    EXPECT_EQ(difference(kept, picture + brighten_codes), 0);
}

TEST_F(OpenCv, AFrameKeepsItsUMatFromOpenCvsPool) {
    cv::UMat image = upload(picture);
    const cv::UMatData* data = image.u;
    const Frame frame = opencv::wrap(image);
    image.release();
    EXPECT_EQ(data->urefcount, 1);
    EXPECT_EQ(difference(opencv::umat(frame), picture), 0);
}

TEST_F(OpenCv, MatsAreViewedBothWaysAndAViewKeepsItsFrameFromThePool) {
    const cv::Mat region = picture({3, 1, 37, 15});
    const Frame source = opencv::wrap(region);
    EXPECT_EQ(source.data(), region.data);
    EXPECT_FALSE(source.planes()[0].memory->borrowed());
    pipeline.configure(source.format());
    pipeline.push(source);
    cv::Mat view = opencv::mat(pipeline.pull_queued().value());
    pipeline.drain();

    pipeline.set("adjust", "brightness", 0.0);
    pipeline.push(source);
    EXPECT_NE(pipeline.pull()->data(), view.data);
    EXPECT_EQ(difference(view, region + brighten_codes), 0);

    view = opencv::mat(source);
    const int holders = source.planes()[0].memory->ref_count();
    view.release();
    EXPECT_EQ(source.planes()[0].memory->ref_count(), holders - 1);
}

TEST_F(OpenCv, EveryFormatIsAMatrixAndBack) {
    for (const PixelFormat pixels : PixelFormat::all()) {
        const Frame frame = Frame::allocate({pixels, 12, 6});
        const Frame back = opencv::wrap(opencv::mat(frame), {pixels});
        EXPECT_EQ(back.format(), frame.format());
        for (int plane = 0; plane < pixels.plane_count(); ++plane) {
            EXPECT_EQ(back.data(plane), frame.data(plane)) << pixels.name();
            EXPECT_EQ(back.pitch(plane), frame.pitch(plane)) << pixels.name();
        }
    }
}

TEST_F(OpenCv, MatricesHaveOpenCvsShapes) {
    const auto shape = [](const char* pixels, std::optional<int> plane = {}) {
        const Frame frame = Frame::allocate({pixels, 8, 4});
        const cv::Mat view = plane ? opencv::mat(frame, *plane) : opencv::mat(frame);
        return std::tuple(view.cols, view.rows, view.type());
    };
    EXPECT_EQ(shape("nv12"), std::tuple(8, 6, CV_8UC1));
    EXPECT_EQ(shape("i420"), std::tuple(8, 6, CV_8UC1));
    EXPECT_EQ(shape("p010", 1), std::tuple(4, 2, CV_16UC2));
    EXPECT_EQ(shape("uyvy"), std::tuple(8, 4, CV_8UC2));
    EXPECT_EQ(shape("rgbaf32"), std::tuple(8, 4, CV_32FC4));
    EXPECT_EQ(shape("rggb10p"), std::tuple(10, 4, CV_8UC1));
    EXPECT_EQ(opencv::wrap(noise({8, 4}, CV_8UC3)).format(), FrameFormat({"bgr", 8, 4}));
}

TEST_F(OpenCv, WhatDoesNotFitIsRefusedWithTheCause) {
    EXPECT_TRUE(fails([] { opencv::wrap(cv::UMat()); }, {"empty"}));
    EXPECT_TRUE(fails([] { opencv::wrap(noise({8, 4}, CV_64FC1)); }, {"CV_64FC1", "name one"}));
    EXPECT_TRUE(fails([&] { opencv::wrap(picture, {"rgb"}); }, {"64x20 CV_8UC3", "not 64x20 CV_8UC1"}));
    EXPECT_TRUE(fails([&] { opencv::wrap(picture({0, 0, 8, 6}), {"i420"}); }, {"continuous"}));
    EXPECT_TRUE(fails([] { opencv::allocate({"nv12", 8, 5}); }, {"odd"}));
    EXPECT_TRUE(fails([] { opencv::mat(poisoned_frame({"nv12", 8, 4})); }, {"one at a time"}));
    EXPECT_TRUE(fails([] { opencv::mat(gray_pattern(), 1); }, {"no plane 1"}));
    EXPECT_TRUE(fails([] { opencv::umat(gray_pattern()); }, {"not in a cv::UMat"}));

    const cv::UMat image = upload(picture);
    const Frame frame = opencv::wrap(image);
    Pipeline elsewhere(context(), brighten);
    elsewhere.configure(frame.format());
    EXPECT_TRUE(fails([&] { elsewhere.push(frame); }, {"another OpenCL context"}));
    const cv::Mat mapped = image.getMat(cv::ACCESS_READ);
    EXPECT_TRUE(fails([&] { opencv::wrap(image); }, {"getMat"}));

    cv::ocl::setUseOpenCL(false);
    EXPECT_TRUE(fails([] { opencv::context(); }, {"OPENCV_OPENCL_DEVICE"}, ErrorCode::NoDevice));
    const cv::UMat on_host(4, 4, CV_8UC1);
    cv::ocl::setUseOpenCL(true);
    EXPECT_TRUE(fails([&] { opencv::wrap(on_host); }, {"host memory"}));
}

}  // namespace
}  // namespace clumen::test
