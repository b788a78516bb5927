#include <cmath>
#include <locale>

#include <clumen/cl/build_text.h>

#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;
using enum BuildOptions::Precision;

const DeviceInfo old_device{.name = "Old", .version = "OpenCL 1.2 vendor", .extensions = {"cl_khr_fp64"}};

std::string value_of(const BuildOptions::Define& value, BuildOptions::Precision precision = Single) {
    const std::string text =
        preamble_of(BuildOptions{.defines = {{"X", value}}, .precision = precision}, old_device);
    const size_t start = text.rfind("#define X ") + 10;
    return text.substr(start, text.size() - 1 - start);
}

/// What a kernel makes of the options: a product of elements, then facts about the build.
template <typename Real>
std::array<Real, 6> report(BuildOptions options) {
    options.defines = {{"GAIN", -0.1}, {"SUM", "1 + 2"}};
    const auto program = context()->program(R"(
        #include "core/element.cl"
        kernel void report(global CLUMEN_REAL* out) {
            const CLUMEN_ELEMENT three = SUM;
            *(global CLUMEN_ELEMENT*)out = element_multiply(three, element_conjugate(three + 1));
            out[2] = 1-GAIN;
            out[3] = element_magnitude(three) > 4;
            out[4] = CLUMEN * __OPENCL_C_VERSION__;
        #if defined(DEBUG) && !defined(NDEBUG)
            out[5] = 1;
        #endif
        })",
                                            options);
    std::array<Real, 6> values{};
    const CLBuffer buffer =
        context()->create_buffer(sizeof values, "numbers", CL_MEM_COPY_HOST_PTR, values.data());
    const auto kernel = make_ref<CLKernel>(program, "report");
    kernel->set_arguments(buffer);
    context()->queue()->launch(*kernel);
    context()->queue()->read(buffer, values.data(), {sizeof values}).wait();
    return values;
}

TEST(BuildOptions, DefaultToARealSinglePrecisionRelease) {
    EXPECT_THAT(report<float>({}), ElementsAre(12, 0, 1 + 0.1F, 0, 120, 0));
}

TEST(BuildOptions, ChangeTheElementsAndTheMode) {
    if (!context()->device()->info().has_extension("cl_khr_fp64"))
        GTEST_SKIP() << "the device has no doubles";
    // (3 + 3i)(4 - 4i) is 24.
    EXPECT_THAT(
        report<double>({.debug = true, .precision = Double, .elements = BuildOptions::Elements::Complex}),
        ElementsAre(24, 0, 1 + 0.1, 1, 120, 1));
}

TEST(BuildOptions, WriteLiteralsThatIgnoreTheLocale) {
    struct Comma : std::numpunct<char> {
    protected:
        char do_decimal_point() const override { return ','; }
        std::string do_grouping() const override { return "\3"; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
    EXPECT_THAT((std::array{value_of(1234.5), value_of(2.0), value_of(1e-9), value_of(1.0 / 3),
                            value_of(1.0 / 3, Double), value_of(-1e300), value_of(std::nan("")),
                            value_of(-123456), value_of(true), value_of("a b")}),
                ElementsAre("1234.5f", "2.0f", "1e-09f", "0.33333334f", "0.3333333333333333", "(-INFINITY)",
                            "NAN", "(-123456)", "1", "a b"));
    std::locale::global(before);
}

TEST(BuildOptions, RefuseWhatIsNoMacro) {
    for (const char* name : {"", "2x", "a b", "a-b"})
        EXPECT_TRUE(fails(
            [&] {
                preamble_of(BuildOptions{.defines = {{name, 1}}}, old_device);
            },
            {"macro"}))
            << name;
    EXPECT_TRUE(fails([] { value_of("1\n2"); }, {"X", "one line"}));
}

TEST(BuildOptions, AskOnlyForALanguageThatTheDeviceHas) {
    using enum BuildOptions::Language;
    EXPECT_EQ((command_line_of(BuildOptions{.language = CL1_1, .flags = "-w"}, old_device)),
              "-cl-std=CL1.1 -w");
    EXPECT_EQ(command_line_of(BuildOptions{.language = CL3_0}, {.version = "OpenCL 3.0 CUDA"}),
              "-cl-std=CL3.0");
    EXPECT_TRUE(fails([] { command_line_of(BuildOptions{.language = CL2_0}, old_device); },
                      {"Old", "OpenCL C 2.0"}, ErrorCode::Unsupported));
}

}  // namespace
}  // namespace clumen::test
