// Puts a pipeline between two OpenCV calls. The picture stays on the device, and the host waits only at the
// end.
//
//     g++ -std=c++20 umat.cpp $(pkg-config --cflags --libs clumen-opencv) -o umat
#include <cstdio>

#include <opencv2/core.hpp>

#include <clumen/clumen.h>
#include <clumen/opencv.h>

int main() {
    try {
        clumen::Pipeline pipeline(clumen::opencv::context(), "adjust brightness=0.2");
        cv::UMat in(480, 640, CV_8UC1);
        const clumen::Frame source = clumen::opencv::wrap(in);
        const clumen::Frame destination = clumen::opencv::allocate(pipeline.configure(source.format()));

        in.setTo(100);
        pipeline.push(source, destination);
        const cv::UMat out = clumen::opencv::umat(pipeline.pull_queued().value());
        std::printf("mean %g\n", cv::mean(out)[0]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
