#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

namespace clumen {

/// How a program is built. docs/programs.md lists the macros that each field defines.
struct BuildOptions {
    enum class Language { CL1_1 = 11, CL1_2 = 12, CL2_0 = 20, CL3_0 = 30 };
    enum class Precision { Single, Double };
    enum class Elements { Real, Complex };

    /// A `double` becomes a literal of `precision`, whatever the locale. A string is code, as it stands.
    using Define = std::variant<bool, int64_t, double, std::string>;

    std::map<std::string, Define> defines;
    Language language = Language::CL1_2;
    /// Defines DEBUG, and otherwise NDEBUG.
    bool debug = false;
    Precision precision = Precision::Single;
    Elements elements = Elements::Real;
    /// For the compiler's command line, such as "-cl-fast-relaxed-math".
    std::string flags;
    /// Finds the size of structures and typedefs that kernels take by value, so that those arguments are
    /// checked too. Where there are any, that costs a second pass of the compiler's front end.
    bool measure_arguments = true;

    bool operator==(const BuildOptions&) const = default;
};

}  // namespace clumen
