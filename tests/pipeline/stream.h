// A stream whose frames can be told apart at a glance.
#pragma once

#include "tests/support/run.h"

namespace clumen::test {

/// Flat gray frames through a handler that adds 51 to each code.
class Stream : public testing::Test {
protected:
    static constexpr const char* description = "adjust brightness=0.2";
    static inline const FrameFormat gray{"gray8", 38, 10};

    static Pipeline start(const PipelineOptions& options = {}, const Ref<CLContext>& on = context()) {
        Pipeline started(on, description, options);
        started.configure(gray);
        return started;
    }

    static Frame frame(int code, const FrameFormat& shape = gray) { return flat_frame(shape, {1.0 * code}); }

    /// The code that fills a result, or -1.
    static int code_of(const std::optional<Frame>& result) {
        if (!result) return -1;
        const int code = *result->data();
        return same_pixels(*result, frame(code, result->format())) ? code : -1;
    }

    static std::vector<int> codes_of(const std::vector<Frame>& results) {
        std::vector<int> codes(results.size());
        std::ranges::transform(results, codes.begin(), code_of);
        return codes;
    }

    Pipeline pipeline = start();
};

}  // namespace clumen::test
