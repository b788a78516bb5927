#pragma once

#include "tests/layer/layer.h"
#include "tests/support/fixtures.h"

namespace clumen::test {

/// Where the shared objects of tests/NAME are, from any program in the build tree.
std::filesystem::path stand_in_folder(const std::string& name);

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
    /// Only the kinds that have any.
    std::map<std::string, int> references();
    /// Since the test began, or since `forget_calls`.
    size_t bytes_copied();

private:
    LayerState* state_ = nullptr;
};

}  // namespace clumen::test
