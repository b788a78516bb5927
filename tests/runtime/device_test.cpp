#include <cstdlib>
#include <iostream>

#include <clumen/cl/device_choice.h>

#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

DeviceInfo device(std::string name, std::string platform, DeviceType type, int units, bool unified) {
    return {.name = std::move(name),
            .platform = std::move(platform),
            .type = type,
            .compute_units = units,
            .clock_mhz = 1500,
            .unified_memory = unified};
}

const DeviceInfo cpu = device("pthread-EPYC", "Portable Computing Language", DeviceType::Cpu, 256, true);
const DeviceInfo integrated = device("Iris Xe", "Intel OpenCL", DeviceType::Gpu, 96, true);
const DeviceInfo small_card = device("GeForce GT 1030", "NVIDIA CUDA", DeviceType::Gpu, 3, false);
const DeviceInfo large_card = device("GeForce RTX 4090", "NVIDIA CUDA", DeviceType::Gpu, 128, false);
const DeviceInfo emulator = device("FPGA emulator", "Intel FPGA", DeviceType::Other, 512, true);
const std::vector<DeviceInfo> machine{cpu, integrated, small_card, large_card, emulator};

TEST(DeviceChoice, PrefersTheBestGpuOnAnyPlatformThenTheCpu) {
    EXPECT_EQ(choose_device(machine, ""), 3);
    EXPECT_EQ(choose_device(std::vector{cpu, integrated, small_card}, ""), 2);
    EXPECT_EQ(choose_device(std::vector{cpu, integrated}, ""), 1);
    EXPECT_EQ(choose_device(std::vector{emulator, cpu}, ""), 1);
}

TEST(DeviceChoice, TakesAKindAnIndexOrPartOfAName) {
    const std::vector<std::pair<std::string, size_t>> choices{{"gpu", 3},     {" CPU ", 0},   {"0", 0},
                                                              {"2", 2},       {"iris", 1},    {"1030", 2},
                                                              {"geforce", 3}, {"portable", 0}};
    for (const auto& [choice, index] : choices) EXPECT_EQ(choose_device(machine, choice), index) << choice;
}

TEST(DeviceChoice, ListsTheDevicesWhenNoneMatches) {
    for (const char* choice : {"gpu", "1", "radeon"})
        EXPECT_TRUE(fails([&] { choose_device(std::vector{cpu}, choice); }, {choice, "0 (pthread-EPYC)"},
                          ErrorCode::NoDevice));
}

TEST(Device, TheEnvironmentChoosesUnlessTheCallerDoes) {
    const ScopedVariable choice("CLUMEN_DEVICE", "no such device");
    EXPECT_TRUE(fails([] { CLDevice::select(); }, {"no such device"}, ErrorCode::NoDevice));
    EXPECT_EQ(CLDevice::select("0")->native(), CLDevice::all().front()->native());
}

TEST(Device, DescribesItselfWithoutStrayCharacters) {
    const DeviceInfo& info = context()->device()->info();
    for (const std::string& text : {info.name, info.platform, info.driver}) {
        ASSERT_FALSE(text.empty());
        EXPECT_GT(text.back(), ' ') << text;
    }
    EXPECT_THAT(info.version, testing::StartsWith("OpenCL "));
    EXPECT_THAT(info.extensions, testing::Contains("cl_khr_byte_addressable_store"));
    EXPECT_GE(info.memory_bytes, info.max_allocation_bytes);
    EXPECT_GE(info.local_memory_bytes, 1024);
}

/// The loader reads its vendors once, so this needs a new process.
[[noreturn]] void report_without_vendors() {
    {
        const TemporaryFolder empty;
        setenv("OCL_ICD_VENDORS", empty.path().c_str(), /*overwrite=*/1);
        unsetenv("OCL_ICD_FILENAMES");
        std::cerr << fails([] { CLContext::create(); }, {"no OpenCL platform", "pocl-opencl-icd"},
                           ErrorCode::NoDevice)
                         .failure_message()
                  << "done";
    }
    std::_Exit(0);
}

TEST(Device, WithNoPlatformTheMessageSaysWhatToInstall) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(report_without_vendors(), testing::ExitedWithCode(0), "^done$");
}

}  // namespace
}  // namespace clumen::test
