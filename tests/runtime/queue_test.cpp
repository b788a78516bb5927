#include "tests/runtime/adder.h"

namespace clumen::test {
namespace {

using testing::Each;

class Queue : public testing::Test {
protected:
    Queue() {
        queue->zero(buffer, bytes).wait();
        kernel->set_arguments(buffer, count, 7);
        kernel->set_shape({.global = {count, 1, 1}});
    }

    std::vector<int> contents(WaitList after = {}) {
        std::vector<int> values(count, -1);
        context()->queue()->read(buffer, values.data(), {bytes}, after).wait();
        return values;
    }

    static constexpr int count = 100;
    static constexpr size_t bytes = count * sizeof(int);
    Ref<CLCommandQueue> queue = context()->create_queue(/*profiling=*/true);
    CLBuffer buffer = context()->create_buffer(bytes, "numbers");
    Ref<CLKernel> kernel = make_ref<CLKernel>(context()->program(adder_source), "add");
};

TEST_F(Queue, ALaunchWaitsForItsListButTheCallerDoesNot) {
    Gate gate;
    const CLEvent done = queue->launch(*kernel, std::array{CLEvent(), gate.event()});
    queue->flush();
    EXPECT_FALSE(done.complete());
    gate.open();
    EXPECT_THAT(contents(std::array{done}), Each(7));
    EXPECT_TRUE(done.complete());
    EXPECT_GT(done.milliseconds(), 0);
}

TEST_F(Queue, ABarrierHoldsBackWhatFollows) {
    Gate gate;
    queue->barrier(std::array{gate.event()});
    const CLEvent done = queue->launch(*kernel);
    queue->flush();
    EXPECT_FALSE(done.complete());
    gate.open();
    queue->finish();
    EXPECT_TRUE(done.complete());
}

TEST_F(Queue, RoundsTheLaunchUpToWholeGroups) {
    kernel->set_shape({.global = {count, 1, 1}, .local = {16, 0, 0}});
    queue->launch(*kernel).wait();
    EXPECT_THAT(contents(), Each(7));
}

TEST_F(Queue, ALaunchKeepsTheArgumentsThatItWasGiven) {
    Gate gate;
    queue->launch(*kernel, std::array{gate.event()});
    kernel->set_argument(2, 100);
    queue->launch(*kernel);
    gate.open();
    queue->finish();
    EXPECT_THAT(contents(), Each(107));
}

TEST_F(Queue, CopiesRowsWithoutTheBytesBetweenThem) {
    const std::string rows = "ab-cd-ef";
    queue->write(buffer, rows.data(),
                 {.bytes = 2, .count = 3, .host_pitch = 3, .buffer_pitch = 4, .buffer_offset = 5});
    std::string whole(16, '?');
    queue->read(buffer, whole.data(), {whole.size()}).wait();
    EXPECT_EQ(whole, std::string("\0\0\0\0\0ab\0\0cd\0\0ef\0", 16));

    std::string back(13, '.');
    queue
        ->read(buffer, back.data(),
               {.bytes = 2, .count = 3, .host_pitch = 5, .buffer_pitch = 4, .buffer_offset = 5})
        .wait();
    EXPECT_EQ(back, "ab...cd...ef.");
}

TEST(Event, AFailedOneThrowsItsStatus) {
    const CLEvent event(clCreateUserEvent(context()->native(), nullptr));
    clSetUserEventStatus(event.native(), CL_OUT_OF_RESOURCES);
    EXPECT_TRUE(fails([&] { event.complete(); }, {"CL_OUT_OF_RESOURCES"}, ErrorCode::Device));
    EXPECT_TRUE(fails([&] { event.wait(); }, {"CL_OUT_OF_RESOURCES"}, ErrorCode::Device));
}

TEST(Event, AnEmptyOneIsComplete) {
    EXPECT_TRUE(CLEvent().complete());
    EXPECT_NO_THROW(CLEvent().wait());
}

TEST(Buffer, PastTheAllocationLimitIsRefusedByName) {
    const uint64_t limit = context()->device()->info().max_allocation_bytes;
    EXPECT_TRUE(fails([&] { context()->create_buffer(limit + 1, "a huge table"); },
                      {"a huge table", std::to_string(limit)}, ErrorCode::Unsupported));
}

}  // namespace
}  // namespace clumen::test
