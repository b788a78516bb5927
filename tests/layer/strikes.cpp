#include "tests/layer/strikes.h"

#include <clumen/base/text.h>

namespace clumen::test {

std::string Strike::text() const {
    return formatted("{} {} {} {:d}", function, nth, strike_status, is_late);
}

std::vector<Strike> strikes_for(const std::map<std::string, int>& calls, Sweep sweep) {
    std::vector<Strike> strikes;
    for (const auto& [function, count] : calls) {
        if (function.starts_with("clRetain") || function.starts_with("clRelease")) continue;
        const bool gives_event = function.starts_with("clEnqueue") && function != "clEnqueueMapBuffer" &&
                                 function != "clEnqueueUnmapMemObject";
        for (int nth = 1; nth <= count; ++nth) {
            if (sweep == Sweep::Ends && nth != 1 && nth != count && !is_soaking()) continue;
            strikes.push_back({function, nth});
            if (gives_event) strikes.push_back({function, nth, true});
        }
    }
    return strikes;
}

testing::AssertionResult is_fair(const Strike& strike, int calls, const std::string& error) {
    if (error.find(cl_error_name(strike_status)) != std::string::npos) return testing::AssertionSuccess();
    if (!error.empty()) return testing::AssertionFailure() << "the status is not named in: " << error;
    const std::string& function = strike.function;
    // Questions and waits are asked again or done without, and nothing can report on a freeing.
    const bool is_optional = function.starts_with("clGet") || function == "clWaitForEvents" ||
                             function == "clFinish" || function == "clFlush" || strike.leaks();
    if (is_optional || calls < strike.nth) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "no error was reported";
}

}  // namespace clumen::test
