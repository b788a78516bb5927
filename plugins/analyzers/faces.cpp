// An analyser that finds upright faces seen from the front, with one of OpenCV's Haar cascades. It needs only
// clumen's header, so it can be copied as the start of another:
//
//     c++ -std=c++20 -shared -fPIC faces.cpp $(pkg-config --cflags clumen opencv4)
//         -lopencv_objdetect -lopencv_imgproc -lopencv_core -o faces.so
#include <algorithm>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include <clumen/clumen_analyzer.h>

#ifndef OPENCV_PREFIX
#define OPENCV_PREFIX "/usr"
#endif

namespace {

constexpr const char* usual_cascade =
    OPENCV_PREFIX "/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml";

/// Runs `work`, and turns what it throws into a message for C.
template <typename Work>
const char* failure_of(Work work) {
    thread_local std::string message;
    try {
        work();
        return nullptr;
    } catch (const std::exception& error) {
        message = error.what();
        return message.c_str();
    }
}

/// `analyzer-options` is the path of another cascade, or empty.
const char* create(const char* options, void** state) {
    return failure_of([&] {
        const std::string path = *options ? options : usual_cascade;
        auto cascade = std::make_unique<cv::CascadeClassifier>();
        if (!std::ifstream(path) || !cascade->load(path))
            throw std::runtime_error("cannot read the cascade " + path +
                                     "; on Debian, install opencv-data, or give analyzer-options=FILE.xml");
        *state = cascade.release();
    });
}

void destroy(void* state) {
    delete static_cast<cv::CascadeClassifier*>(state);
}

const char* analyze(void* state, const clumen_analysis* analysis) {
    return failure_of([&] {
        const cv::Mat rgb(analysis->height, analysis->width, CV_8UC3, const_cast<uint8_t*>(analysis->rgb),
                          analysis->stride);
        cv::Mat gray;
        cv::cvtColor(rgb, gray, cv::COLOR_RGB2GRAY);
        std::vector<cv::Rect> faces;
        std::vector<int> votes;
        static_cast<cv::CascadeClassifier*>(state)->detectMultiScale(gray, faces, votes, 1.1, 3);

        // A cascade has no probability. Real faces are found at many nearby places and sizes, and others at
        // few.
        std::vector<clumen_region> regions;
        regions.reserve(faces.size());
        for (size_t i = 0; const cv::Rect2d face : faces) {
            const double count = votes[i++];
            regions.push_back({"face", face.x, face.y, face.width, face.height, count / (count + 4)});
        }
        // OpenCV's order depends on its threads.
        std::ranges::sort(regions, {}, [](const clumen_region& r) { return std::tuple(r.x, r.y, r.width); });
        for (const clumen_region& region : regions) analysis->report(analysis, &region);
    });
}

}  // namespace

const clumen_analyzer* clumen_analyzer_entry() {
    static const clumen_analyzer analyzer{CLUMEN_ANALYZER_VERSION, create, destroy, analyze};
    return &analyzer;
}
