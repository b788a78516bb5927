// Each OpenCL call that the library makes, failed in turn.
#include "tests/layer/fixture.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

/// On shared memory, and on a device with its own.
class Faults : public Layered, public testing::WithParamInterface<bool> {
protected:
    void SetUp() override {
        Layered::SetUp();
        if (!IsSkipped()) disguise().discrete = GetParam();
    }

    /// Streams `count` frames through a new pipeline, which must give the same pictures each time that it
    /// works.
    std::string stream(const std::function<Ref<CLContext>()>& context, const std::string& description,
                       const FrameFormat& shape, int count) {
        try {
            Pipeline pipeline(context(), description, {.frames_in_flight = 2, .profile = true});
            pipeline.configure(shape);
            for (int index = 0; index < count; ++index) pipeline.push(random_frame(shape, index + 1));
            const std::vector<Frame> results = pipeline.drain();
            EXPECT_EQ(std::ssize(results), count);
            for (size_t index = 0; index < results.size(); ++index) {
                const ref::Codes codes = ref::read_codes(results[index]);
                if (index == expected_.size()) expected_.push_back(codes);
                EXPECT_EQ(ref::difference(results[index], expected_[index]).worst, 0) << "frame " << index;
            }
            return "";
        } catch (const Error& error) {
            return error.what();
        }
    }

    void sweep_stream(Sweep sweep, const std::string& description, const FrameFormat& shape, int count) {
        Ref<CLContext> shared = CLContext::create();
        fail_each_call(sweep, [&] { return stream([&] { return shared; }, description, shape, count); });
    }

private:
    std::vector<ref::Codes> expected_;
};

INSTANTIATE_TEST_SUITE_P(Memory, Faults, testing::Bool(),
                         [](const auto& run) { return run.param ? "Discrete" : "Native"; });

TEST_P(Faults, InAStreamWithStatistics) {
    sweep_stream(Sweep::Every, "white-balance", {"rggb8", 32, 16}, 3);
}

TEST_P(Faults, InAStreamWithPassesAndLookAhead) {
    sweep_stream(Sweep::Ends, "stabilize lookahead=1", {"gray8", 96, 64}, 2);
}

TEST_P(Faults, InAStreamWithFeedback) {
    sweep_stream(Sweep::Ends, "temporal-denoise quality=fast sigma=10", {"gray8", 32, 16}, 2);
}

TEST_P(Faults, WhileAContextIsMadeAndItsProgramsAreBuilt) {
    const auto context = [] { return CLContext::create(); };
    fail_each_call(Sweep::Ends, [&] { return stream(context, "white-balance r=2", {"rggb8", 32, 16}, 1); });
}

using CacheFaults = Layered;

TEST_F(CacheFaults, CostOnlyACompile) {
    const TemporaryFolder folder;
    const auto origin = [&] {
        return CLContext::create(CLDevice::select(), ProgramCache(folder.path()))
            ->program("kernel void one(global int* out) { *out = 1; }")
            ->origin();
    };
    EXPECT_EQ(origin(), CLProgram::Origin::Source);
    for (const char* function : {"clCreateProgramWithBinary", "clBuildProgram"}) {
        fail_call(function, 1, strike_status);
        EXPECT_EQ(origin(), CLProgram::Origin::Source) << function;
        EXPECT_EQ(origin(), CLProgram::Origin::Binary) << function;
    }
}

}  // namespace
}  // namespace clumen::test
