#pragma once

#include "tests/layer/layer.h"
#include "tests/layer/strikes.h"
#include "tests/support/fixtures.h"
#include "tests/support/folders.h"

namespace clumen::test {

/// Runs a test over the layer, and fails it if it leaves an OpenCL object behind. Each test makes its own
/// contexts, after it has set its disguise.
class Layered : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    Disguise& disguise() { return state_->disguise; }
    /// Since the test began, or since `forget_calls`.
    int calls(const std::string& function);
    void forget_calls();
    void fail_call(const std::string& function, int nth, int status);
    /// Runs `work` once to count its calls, and then again for each of `strikes_for` them. It returns its
    /// error, or an empty string once it has checked its result. Each run must pass `is_fair`, and leak
    /// nothing.
    void fail_each_call(Sweep sweep, const std::function<std::string()>& work);
    /// Those of all programs since the process began.
    std::set<std::string> source_files();
    /// Only the kinds that have any.
    std::map<std::string, int> references();
    /// Since the test began, or since `forget_calls`.
    size_t bytes_copied();

private:
    LayerState* state_ = nullptr;
};

}  // namespace clumen::test
