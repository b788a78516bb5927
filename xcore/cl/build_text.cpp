#include <algorithm>
#include <cmath>
#include <limits>

#include <clumen/base/text.h>
#include <clumen/cl/build_text.h>

namespace clumen {
namespace {

using Precision = BuildOptions::Precision;

bool is_identifier(std::string_view name) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto fits = [&](char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z'); };
    return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(lowercase(name), fits);
}

std::string magnitude_literal(double value, Precision precision) {
    const bool single = precision == Precision::Single;
    if (std::isnan(value)) return "NAN";
    if (std::isinf(value) || (single && value > std::numeric_limits<float>::max())) return "INFINITY";
    std::string digits = single ? formatted("{}", static_cast<float>(value)) : formatted("{}", value);
    if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
    return single ? digits + 'f' : digits;
}

/// Negative numbers are bracketed, so that they bind as one value wherever the macro stands.
std::string literal(const BuildOptions::Define& value, Precision precision) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "1" : "0";
    if (const auto* code = std::get_if<std::string>(&value)) return *code;
    if (const auto* whole = std::get_if<int64_t>(&value)) {
        if (*whole == std::numeric_limits<int64_t>::min()) return "LONG_MIN";
        return *whole < 0 ? formatted("({})", *whole) : formatted("{}", *whole);
    }
    const double number = std::get<double>(value);
    const std::string magnitude = magnitude_literal(std::abs(number), precision);
    return std::signbit(number) ? formatted("(-{})", magnitude) : magnitude;
}

}  // namespace

std::string preamble_of(const BuildOptions& options, const DeviceInfo& device) {
    const bool doubles = options.precision == Precision::Double;
    const bool complex = options.elements == BuildOptions::Elements::Complex;
    if (doubles && !device.has_extension("cl_khr_fp64"))
        fail(ErrorCode::Unsupported,
             "{} has no double precision (cl_khr_fp64); use single, or another device", device.name);

    std::string text = "#line 1 \"<build options>\"\n";
    if (doubles) text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    text += formatted(
        "#define CLUMEN 1\n#define {0} 1\n#define CLUMEN_DOUBLE {1:d}\n#define CLUMEN_COMPLEX {2:d}\n"
        "#define CLUMEN_REAL {3}\n#define CLUMEN_ELEMENT {3}{4}\n",
        options.debug ? "DEBUG" : "NDEBUG", doubles, complex, doubles ? "double" : "float",
        complex ? "2" : "");
    for (const auto& [name, value] : options.defines) {
        if (!is_identifier(name))
            fail(ErrorCode::InvalidArgument, "'{}' cannot be the name of a macro", name);
        const std::string code = literal(value, options.precision);
        if (code.find_first_of("\r\n") != std::string::npos || code.ends_with('\\'))
            fail(ErrorCode::InvalidArgument, "the value of the macro {} must be one line", name);
        text += formatted("#define {} {}\n", name, code);
    }
    return text;
}

std::string command_line_of(const BuildOptions& options, const DeviceInfo& device) {
    const std::string& flags = options.flags;
    if (flags.find("-cl-std=") != std::string::npos) return flags;
    const int number = static_cast<int>(options.language);
    const std::string version = formatted("{}.{}", number / 10, number % 10);
    // The standard fixes how a device's version starts: "OpenCL 1.2 ".
    if (device.version.starts_with("OpenCL ") && device.version < "OpenCL " + version)
        fail(ErrorCode::Unsupported, "{} has {}, so it cannot compile OpenCL C {}", device.name,
             device.version, version);
    return formatted("-cl-std=CL{}{}{}", version, flags.empty() ? "" : " ", flags);
}

}  // namespace clumen
