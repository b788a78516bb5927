// Programs on drivers that differ from the one at hand.
#include <clumen/base/files.h>
#include <clumen/cl/source_text.h>

#include "tests/layer/fixture.h"
#include "tests/programs/messages.h"
#include "tests/runtime/adder.h"

namespace clumen::test {
namespace {

using enum CLProgram::Origin;

class Driver : public Layered {
protected:
    Ref<CLContext> start(const Diagnostics& diagnostics = {}) const {
        return CLContext::create(CLDevice::select(), ProgramCache(folder.path()), diagnostics);
    }

    /// The least module that is whole: a header, and one instruction of two words.
    std::filesystem::path spirv_file(size_t bytes = 28) const {
        const std::array<uint32_t, 7> words{0x07230203, 0x00010000, 0, 1, 0, 0x00020011, 6};
        replace_file(folder.path() / "add.spv", {reinterpret_cast<const char*>(words.data()), bytes});
        return folder.path() / "add.spv";
    }

    static constexpr unsigned il_version = 0x105B;
    TemporaryFolder folder;
};

TEST_F(Driver, ThatIgnoresLineDirectivesStillGivesTheUsersPositions) {
    disguise().ignores_line_directives = true;
    const auto context = start();
    const char* text = "#line 50 \"named.cl\"\nint broken(void) { return missing; }";
    const CLHandle<cl_program, clRetainProgram, clReleaseProgram> raw(
        clCreateProgramWithSource(context->native(), 1, &text, nullptr, nullptr));
    clBuildProgram(raw.native(), 0, nullptr, "", nullptr, nullptr);
    std::array<char, 4096> log{};
    clGetProgramBuildInfo(raw.native(), context->device()->native(), CL_PROGRAM_BUILD_LOG, log.size(),
                          log.data(), nullptr);
    ASSERT_THAT(log.data(), testing::HasSubstr("<kernel>:2:"));

    expect_located_messages(*context);
    expect_located_messages_in_fused_kernel(context);
}

TEST_F(Driver, ThatForgetsArgumentsStillHasThemCheckedFromTheCache) {
    disguise().forgets_arguments = true;
    start()->program(adder_source);
    const auto kernel = make_ref<CLKernel>(start()->program(adder_source), "add");
    ASSERT_EQ(kernel->program()->origin(), Binary);
    size_t size = 0;
    ASSERT_EQ(clGetKernelArgInfo(kernel->native(), 0, CL_KERNEL_ARG_NAME, 0, nullptr, &size),
              CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    EXPECT_EQ(kernel->argument_index("amount"), 2);
    EXPECT_TRUE(fails([&] { kernel->set_argument("values", cl_ulong{}); }, {"values", "a buffer"}));
}

TEST_F(Driver, OfANewVersionRebuildsAndRefusesOldBinariesByName) {
    const auto old = start();
    const std::vector<uint8_t> binary = old->program(adder_source)->binary();
    EXPECT_EQ(start()->program(adder_source)->origin(), Binary);

    disguise().device_texts[CL_DRIVER_VERSION] = "99.1";
    EXPECT_EQ(start()->program(adder_source)->origin(), Source);
    forget_calls();
    const auto updated = start();
    EXPECT_TRUE(fails([&] { CLProgram::from_binary(updated->native(), updated->device(), binary); },
                      {"driver", old->device()->info().driver, "99.1"}, ErrorCode::Unsupported));

    disguise().device_texts = {{CL_DEVICE_NAME, "Other GPU"}};
    EXPECT_TRUE(fails([&] { start()->import_programs(old->export_programs()); },
                      {old->device()->info().name, "Other GPU"}, ErrorCode::Unsupported));
    EXPECT_EQ(calls("clCreateProgramWithBinary"), 0);
}

TEST_F(Driver, ThatFailsABuildWithNoErrorIsAskedAgain) {
    fail_call("clBuildProgram", 1, CL_BUILD_PROGRAM_FAILURE);
    EXPECT_NO_THROW(start()->program(adder_source));
    forget_calls();
    EXPECT_THROW(start()->program("broken"), Error);
    EXPECT_EQ(calls("clBuildProgram"), 1);
}

TEST_F(Driver, WithoutDoublesRefusesThemBeforeCompiling) {
    disguise().hidden_extensions = {"cl_khr_fp64"};
    const BuildOptions doubles{.precision = BuildOptions::Precision::Double};
    EXPECT_TRUE(fails([&] { start()->program(adder_source, doubles); }, {"no double precision"},
                      ErrorCode::Unsupported));
    EXPECT_EQ(calls("clBuildProgram"), 0);
}

TEST_F(Driver, WithoutSpirvSaysSo) {
    disguise().device_texts[il_version] = "";
    EXPECT_TRUE(fails([&] { start()->load_program(spirv_file()); }, {"add.spv", "takes no SPIR-V"},
                      ErrorCode::Unsupported));
}

TEST_F(Driver, WithSpirvInItsCoreGetsOnlyWholeModulesAndCachesThem) {
    disguise().device_texts[il_version] = "SPIR-V_1.0";
    disguise().hidden_extensions = {"cl_khr_il_program"};
    disguise().source_for_il = adder_source;
    for (const size_t bytes : {4, 20, 24, 27})
        EXPECT_TRUE(
            fails([&] { start()->load_program(spirv_file(bytes)); }, {"cut short"}, ErrorCode::BadData));
    for (const auto origin : {Spirv, Binary}) {
        const auto context = start();
        const auto program = context->load_program(spirv_file());
        EXPECT_EQ(program->origin(), origin);
        EXPECT_EQ(run_adder(*context, program), 42);
    }
    EXPECT_EQ(calls("clCreateProgramWithIL"), 1);
}

TEST_F(Driver, WithSpirvAsAnExtensionGetsItThatWay) {
    disguise().device_texts[il_version] = "SPIR-V_1.0";
    disguise().added_extensions = {"cl_khr_il_program"};
    disguise().source_for_il = adder_source;
    EXPECT_EQ(start()->load_program(spirv_file())->origin(), Spirv);
    EXPECT_EQ(calls("clCreateProgramWithILKHR"), 1);
    EXPECT_EQ(calls("clCreateProgramWithIL"), 0);
}

TEST_F(Driver, WhoseKernelFailsHasItNamedInDebugMode) {
    for (const bool debug : {false, true}) {
        const auto context = start({.wait_for_launches = debug});
        const CLBuffer buffer = context->create_buffer(4, "a number");
        const auto kernel = make_ref<CLKernel>(context->program(adder_source), "add");
        kernel->set_arguments(buffer, 0, 0);
        kernel->rename("brighten");
        disguise().kernel_status = CL_OUT_OF_RESOURCES;
        const auto launch = [&] { context->queue()->launch(*kernel, {}, "left eye"); };
        if (debug)
            EXPECT_TRUE(
                fails(launch, {"running", "brighten", "left eye", "CL_OUT_OF_RESOURCES"}, ErrorCode::Device));
        else
            EXPECT_NO_THROW(launch());
        context->queue()->finish();
    }
}

}  // namespace
}  // namespace clumen::test
