#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/cl/binary_container.h>

#include "tests/runtime/adder.h"

namespace clumen::test {
namespace {

Ref<CLProgram> from_source(const std::string& source, const std::string& options = {}) {
    return CLProgram::from_source(context()->native(), context()->device(), source, options);
}

Ref<CLProgram> from_binary(std::span<const uint8_t> binary) {
    return CLProgram::from_binary(context()->native(), context()->device(), binary);
}

TEST(Program, BuildsFromSourceWithOptions) {
    const auto program = from_source(adder_source, "-DTIMES=5");
    EXPECT_EQ(program->origin(), CLProgram::Origin::Source);
    EXPECT_EQ(run_adder(*context(), program), 50);
}

TEST(Program, LoadsItsOwnBinary) {
    const auto program = from_binary(from_source(adder_source)->binary());
    EXPECT_EQ(program->origin(), CLProgram::Origin::Binary);
    EXPECT_EQ(run_adder(*context(), program), 42);
}

TEST(Program, ATruncatedBinaryNeverReachesTheDriver) {
    const auto binary = from_source(adder_source)->binary();
    for (const size_t size :
         {size_t{0}, size_t{7}, size_t{31}, size_t{32}, binary.size() / 2, binary.size() - 1})
        EXPECT_TRUE(
            fails([&] { from_binary(std::span(binary).first(size)); }, {"binary"}, ErrorCode::BadData))
            << size;
}

TEST(Program, AFailedBuildGivesTheWholeLog) {
    // Long names take the log past any fixed buffer, within the count of errors at which compilers stop.
    std::string body;
    std::vector<std::string> names{"CL_BUILD_PROGRAM_FAILURE"};
    for (int index = 0; index < 12; ++index) {
        names.push_back(formatted("missing_{}_{}", index, std::string(800, 'x')));
        body += formatted("out[{}] = {};\n", index, names.back());
    }
    EXPECT_TRUE(fails([&] { from_source("__kernel void f(__global int* out) {\n" + body + "}"); }, names,
                      ErrorCode::Build));
}

TEST(Program, IsSharedWithinAContextBySourceAndOptions) {
    const auto program = context()->program(adder_source);
    EXPECT_EQ(context()->program(adder_source), program);
    EXPECT_EQ(run_adder(*context(), context()->program(adder_source, "-DTIMES=5")), 50);
    EXPECT_EQ(run_adder(*context(), program), 42);
}

TEST(Program, AndItsKernelsOutliveTheirContext) {
    auto owner = CLContext::create(context()->device());
    int value = 1;
    const CLBuffer buffer = owner->create_buffer(sizeof value, "a number", CL_MEM_COPY_HOST_PTR, &value);
    const auto kernel = make_ref<CLKernel>(owner->program(adder_source), "add");
    const auto queue = owner->create_queue();
    ASSERT_EQ(owner->ref_count(), 1);
    owner = nullptr;
    kernel->set_arguments(buffer, 1, 2);
    queue->launch(*kernel);
    queue->read(buffer, &value, {sizeof value}).wait();
    EXPECT_EQ(value, 3);
}

TEST(ClError, HasAName) {
    EXPECT_EQ(cl_error_name(-5), "CL_OUT_OF_RESOURCES");
    EXPECT_EQ(cl_error_name(-1001), "CL_PLATFORM_NOT_FOUND_KHR");
    EXPECT_EQ(cl_error_name(-9999), "OpenCL error -9999");
    // OpenCL 1.2 leaves -20 to -29 unused.
    for (int status = 0; status >= -68; --status)
        EXPECT_EQ(cl_error_name(status).starts_with("CL_"), status > -20 || status < -29) << status;
}

TEST(BinaryContainer, NoticesAChangeToAnyByteAndAnyExtraByte) {
    const std::vector<uint8_t> payload{1, 2, 3, 4, 5};
    auto container = seal_binary(payload);
    EXPECT_TRUE(std::ranges::equal(open_binary(container), payload));
    for (uint8_t& byte : container) {
        byte ^= 0x10;
        EXPECT_TRUE(fails([&] { open_binary(container); }, {}, ErrorCode::BadData))
            << &byte - container.data();
        byte ^= 0x10;
    }
    container.push_back(0);
    EXPECT_TRUE(fails([&] { open_binary(container); }, {"5 bytes", "holds 6"}, ErrorCode::BadData));
}

}  // namespace
}  // namespace clumen::test
