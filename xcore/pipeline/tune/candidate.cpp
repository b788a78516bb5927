#include <algorithm>
#include <cmath>
#include <cstring>

#include <clumen/base/text.h>
#include <clumen/pipeline/tune/candidate.h>

namespace clumen {
namespace {

/// Sample `index` of a row, on the 8-bit scale.
double sample_at(const uint8_t* row, size_t index, PixelFormat pixels) {
    if (pixels.sample_type() == SampleType::U8) return row[index];
    if (pixels.sample_type() == SampleType::U16)
        return std::ldexp(row[2 * index] + 256 * row[2 * index + 1], 8 - pixels.bits() - pixels.bit_shift());
    float value = 0;
    std::memcpy(&value, row + sizeof value * index, sizeof value);
    return std::isnan(value) ? -1e30 : 255.0 * value;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double kernel_time(const Pipeline& pipeline) {
    double total = 0;
    for (const StepTime& step : pipeline.profile()) total += step.is_kernel ? step.total_ms : 0;
    return total;
}

}  // namespace

Candidate::Candidate(Pipeline pipeline, Schedule schedule, const std::vector<Frame>& sample,
                     const FrameFormat& output)
    : pipeline_(std::move(pipeline)), schedule_(std::move(schedule)), sample_(sample) {
    std::vector<FrameFormat> formats;
    formats.reserve(sample.size());
    for (const Frame& frame : sample) formats.push_back(frame.format());
    pipeline_.configure(formats, output);
    run();  // Some drivers finish compiling at the first launch.
    constexpr double round_ms = 10;
    frames_ = static_cast<size_t>(std::clamp(round_ms / run(), 1.0, 8.0));
}

double Candidate::run() {
    const double before = kernel_time(pipeline_);
    for (size_t frame = 0; frame < frames_; ++frame) pipeline_.push(sample_);
    picture_ = pipeline_.drain().front();
    return std::max(kernel_time(pipeline_) - before, 1e-9) / static_cast<double>(frames_);
}

std::string Candidate::difference_from(const Candidate& other) const {
    const FrameFormat& shape = picture_.format();
    const PixelFormat pixels = shape.pixels;
    if (shape != other.picture_.format()) return formatted("it makes {}", to_string(shape));
    size_t samples = 0;
    size_t wrong = 0;
    for (int plane = 0; plane < pixels.plane_count(); ++plane) {
        const size_t bytes = pixels.row_bytes(plane, shape.width);
        const size_t count = bytes / ((pixels.bits() + 7) / 8);
        for (int y = 0; y < pixels.rows(plane, shape.height); ++y) {
            const uint8_t* own = picture_.row(plane, y);
            const uint8_t* others = other.picture_.row(plane, y);
            samples += count;
            if (std::memcmp(own, others, bytes) == 0) continue;
            for (size_t i = 0; i < count; ++i)
                wrong += std::abs(sample_at(own, i, pixels) - sample_at(others, i, pixels)) > 1;
        }
    }
    // A stage that decides on a threshold may tip the other way now and then.
    return wrong * 10000 <= samples
               ? ""
               : formatted("{} of {} samples are off by more than one code", wrong, samples);
}

Candidate::Race Candidate::race(Candidate& rival, int rounds) {
    constexpr double margin = 0.97;
    std::vector<double> own;
    std::vector<double> rivals;
    std::vector<double> ratios;
    for (int round = 0; round < rounds; ++round) {
        // Each goes first in turn, so that neither always finds the caches as the other left them.
        if (round % 2 == 0) own.push_back(run());
        rivals.push_back(rival.run());
        if (round % 2 == 1) own.push_back(run());
        ratios.push_back(own.back() / rivals.back());
    }
    const auto wins = std::ranges::count_if(ratios, [](double ratio) { return ratio < 1; });
    return {median(own), median(rivals), median(ratios) < margin && 4 * wins >= 3 * rounds};
}

}  // namespace clumen
