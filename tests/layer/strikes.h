// Which OpenCL calls to fail, one at a time, and what must come of each.
#pragma once

#include <map>

#include "tests/support/fixtures.h"

namespace clumen::test {

inline constexpr int strike_status = CL_OUT_OF_RESOURCES;

struct Strike {
    std::string function;
    /// From 1.
    int nth = 1;
    /// The call succeeds, and its event ends in an error.
    bool is_late = false;

    /// As CLUMEN_TEST_FAILURE takes it.
    std::string text() const;
    /// Whether it is the call that would have freed something.
    bool leaks() const { return function == "clEnqueueUnmapMemObject"; }
};

/// `Ends` takes the first and the last call of each function, unless the tests are soaking.
enum class Sweep { Every, Ends };

/// `calls` counts each function's in a run with no failure.
std::vector<Strike> strikes_for(const std::map<std::string, int>& calls, Sweep sweep);

/// Passes if `error` names the status, or is empty where the work could do without the call. `calls` is how
/// many of that function the run made, which timing may leave short of the strike.
testing::AssertionResult is_fair(const Strike& strike, int calls, const std::string& error);

}  // namespace clumen::test
