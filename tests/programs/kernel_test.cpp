#include <clumen/cl/query.h>

#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using enum ArgumentInfo::Kind;

constexpr const char* kernel_source = R"(
typedef struct { int offset; char tag; int unused; } Settings;
kernel void mix_in(global int* values, local int* scratch, float gain, int3 step, Settings settings) {
    scratch[get_local_id(0)] = gain * step.z + settings.offset;
    values[get_global_id(0)] += scratch[get_local_id(0)];
}
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void count_groups(global int* values) {
    values[get_global_id(0)] = get_num_groups(0);
})";

struct Settings {
    int offset;
    char tag;
    int unused;
};

/// From the source, and from its binary.
class Kernels : public testing::TestWithParam<bool> {
protected:
    Kernels() { queue->zero(buffer, bytes); }

    static Ref<CLProgram> load() {
        static const auto compiled =
            CLProgram::from_source(context()->native(), context()->device(), kernel_source);
        return GetParam()
                   ? CLProgram::from_binary(context()->native(), context()->device(), compiled->binary())
                   : compiled;
    }

    void set_all() {
        kernel->set_argument("settings", Settings{100});
        kernel->set_argument("step", cl_int3{{0, 0, 5}});
        kernel->set_argument(2, 2.0F);
        kernel->set_argument("scratch", LocalMemory{4 * sizeof(int)});
        kernel->set_argument("values", buffer);
        kernel->set_shape(LaunchShape::groups({2}, {4}));
    }

    std::array<int, 12> contents() {
        std::array<int, 12> values{};
        queue->read(buffer, values.data(), {bytes}).wait();
        return values;
    }

    static constexpr size_t bytes = 12 * sizeof(int);
    Ref<CLProgram> program = load();
    Ref<CLKernel> kernel = make_ref<CLKernel>(program, "mix_in");
    Ref<CLCommandQueue> queue = context()->create_queue();
    CLBuffer buffer = context()->create_buffer(bytes, "numbers");
};

INSTANTIATE_TEST_SUITE_P(From, Kernels, testing::Bool(),
                         [](const auto& run) { return run.param ? "Binary" : "Source"; });

TEST_P(Kernels, AreListedWithTheirArguments) {
    const KernelInfo counter{"count_groups", {{"values", "int*", Buffer, 0, "global"}}, {4, 1, 1}};
    const KernelInfo mixer{"mix_in",
                           {{"values", "int*", Buffer, 0, "global"},
                            {"scratch", "int*", Local, 0, "local"},
                            {"gain", "float", ByValue, 4},
                            {"step", "int3", ByValue, 16},
                            {"settings", "Settings", ByValue, 12}}};
    EXPECT_THAT(program->kernels(), ElementsAre(counter, mixer));
    EXPECT_GT(program->build_time().count(), 0);
    EXPECT_TRUE(fails([&] { program->kernel("mixin"); }, {"'mixin'", "did you mean 'mix_in'"}));
}

TEST_P(Kernels, TakeArgumentsByNameAndLaunchByGroups) {
    set_all();
    queue->launch(*kernel);
    EXPECT_THAT(contents(), ElementsAre(110, 110, 110, 110, 110, 110, 110, 110, 0, 0, 0, 0));
}

TEST_P(Kernels, RefuseArgumentsOfTheWrongKindOrSize) {
    kernel->rename("mixer");
    const auto refused = [&](const auto& key, const auto& value, const std::vector<std::string>& words) {
        return fails([&] { kernel->set_argument(key, value); }, words);
    };
    EXPECT_TRUE(refused("gian", 1.0F, {"'mixer'", "did you mean 'gain'"}));
    EXPECT_TRUE(refused(5, 1.0F, {"no argument 5", "takes 5"}));
    EXPECT_TRUE(refused("gain", 1.0, {"float gain", "4 bytes, not 8"}));
    EXPECT_TRUE(refused("gain", 1, {"float gain", "an integer"}));
    EXPECT_TRUE(refused("gain", buffer, {"takes a value, not a buffer"}));
    EXPECT_TRUE(refused("values", cl_ulong{1}, {"takes a buffer, not a value"}));
    EXPECT_TRUE(refused("values", LocalMemory{8}, {"not local memory"}));
    EXPECT_TRUE(refused("scratch", buffer, {"takes local memory"}));
    EXPECT_TRUE(refused("step", std::array{1, 2, 3}, {"16 bytes, not 12"}));
    EXPECT_TRUE(refused("step", cl_float3{}, {"int3 step", "a floating-point number"}));
    EXPECT_TRUE(refused("step", std::array<float, 4>{}, {"int3 step", "a floating-point number"}));
    EXPECT_TRUE(refused("step", cl_short8{}, {"numbers of 4 bytes, not 2"}));
    EXPECT_TRUE(refused("values", CLContext::create(context()->device())->create_buffer(bytes, "numbers"),
                        {"another context"}));
    EXPECT_TRUE(refused("settings", std::array{1, 2}, {"12 bytes, not 8"}));
    EXPECT_TRUE(fails([&] { kernel->set_argument("scratch", LocalMemory{size_t{1} << 40}); },
                      {"local memory"}, ErrorCode::Unsupported));
}

TEST_P(Kernels, NameTheArgumentThatIsNotSet) {
    kernel->set_arguments(buffer, LocalMemory{16});
    EXPECT_TRUE(fails([&] { queue->launch(*kernel); }, {"float gain", "'mix_in'", "not set"}));
}

TEST_P(Kernels, HoldTheirBuffersUntilTheyAreReplacedOrDropped) {
    const auto holders = [&] {
        return query<cl_uint>(clGetMemObjectInfo, buffer.native(), CL_MEM_REFERENCE_COUNT);
    };
    buffer = context()->create_buffer(bytes, "numbers");
    set_all();
    EXPECT_EQ(holders(), 2);
    kernel->set_argument("values", context()->create_buffer(bytes, "a temporary"));
    EXPECT_EQ(holders(), 1);
    EXPECT_EQ(queue->launch(*kernel).outcome(), CL_SUCCESS);

    set_all();
    kernel->drop_buffer(buffer);
    EXPECT_EQ(holders(), 1);
    EXPECT_TRUE(fails([&] { queue->launch(*kernel); }, {"int* values", "dropped"}));
}

TEST_P(Kernels, GetTheGroupSizeThatTheyRequire) {
    const auto counter = make_ref<CLKernel>(program, "count_groups");
    counter->set_arguments(buffer);
    counter->set_shape({.global = {0}});
    queue->launch(*counter);
    EXPECT_THAT(contents(), Each(0));
    counter->set_shape({.global = {9}});
    queue->launch(*counter);
    EXPECT_THAT(contents(), Each(3));
    counter->set_shape({.global = {12}, .local = {6}});
    EXPECT_TRUE(fails([&] { queue->launch(*counter, {}, "second try"); },
                      {"count_groups", "second try", "groups of 6x1x1", "requires groups of 4x1x1"},
                      ErrorCode::Device));
}

TEST_P(Kernels, PrewarmWithoutTouchingTheirBuffers) {
    const auto trace = make_ref<Trace>();
    queue->finish();
    queue = make_ref<CLCommandQueue>(context()->native(), *context()->device(), false, Diagnostics{trace});
    set_all();
    queue->prewarm(*kernel);
    EXPECT_THAT(trace->spans(), ElementsAre(testing::Field(&Span::label, "prewarm")));
    EXPECT_THAT(contents(), Each(0));
    queue->launch(*kernel);
    EXPECT_EQ(contents().front(), 110);
}

}  // namespace
}  // namespace clumen::test
