#include <algorithm>
#include <span>

#include <clumen/base/text.h>
#include <clumen/image/colorimetry.h>

namespace clumen {
namespace {

/// For each enumerator in order: its name, then other spellings.
using Names = std::span<const std::string_view>;
template <size_t N>
using Table = std::array<std::string_view, N>;

constexpr Table<6> primaries_names{"unspecified",         "bt709 709 bt.709 srgb", "bt601-625 bt470bg",
                                   "bt601-525 smpte170m", "bt2020 2020 bt.2020",   "display-p3 smpte432"};
constexpr Table<4> matrix_names{"unspecified", "bt601 601 bt.601 smpte170m bt470bg", "bt709 709 bt.709",
                                "bt2020 2020 bt.2020 bt2020nc"};
constexpr Table<3> range_names{"unspecified", "limited tv mpeg", "full pc jpeg"};
constexpr Table<5> siting_names{"unspecified", "center", "left", "top", "top-left"};
constexpr Table<7> curve_names{
    "unspecified",  "linear",          "srgb iec61966-2-1", "bt709 709 bt.709 bt601 bt2020", "",
    "pq smpte2084", "hlg arib-std-b67"};

template <typename Enum>
std::string name_of(Names names, Enum value) {
    return split(names[static_cast<size_t>(value)], ' ').front();
}

template <typename Enum>
Enum parse_name(Names names, std::string_view name, std::string_view what) {
    std::vector<std::string> choices;
    for (size_t value = 1; value < names.size(); ++value) {
        if (names[value].empty()) continue;
        const auto spellings = split(names[value], ' ');
        if (std::ranges::count(spellings, lowercase(name)) > 0) return static_cast<Enum>(value);
        choices.push_back(spellings.front());
    }
    fail(ErrorCode::InvalidArgument, "unknown {} '{}'; {}", what, name, suggest(name, choices));
}

}  // namespace

Primaries parse_primaries(std::string_view name) {
    return parse_name<Primaries>(primaries_names, name, "primaries");
}

YuvMatrix parse_yuv_matrix(std::string_view name) {
    return parse_name<YuvMatrix>(matrix_names, name, "YUV matrix");
}

Range parse_range(std::string_view name) {
    return parse_name<Range>(range_names, name, "range");
}

Transfer parse_transfer(std::string_view name) {
    const auto gamma = parse_number(name);
    if (!gamma || name == "709") return {parse_name<Transfer::Curve>(curve_names, name, "transfer curve")};
    if (*gamma < 0.1 || *gamma > 10)
        fail(ErrorCode::InvalidArgument, "a gamma of {} is out of range; use 0.1 to 10", name);
    return *gamma == 1 ? Transfer{Transfer::Linear} : Transfer{Transfer::Power, *gamma};
}

std::string to_string(Primaries primaries) {
    return name_of(primaries_names, primaries);
}

std::string to_string(YuvMatrix matrix) {
    return name_of(matrix_names, matrix);
}

std::string to_string(Range range) {
    return name_of(range_names, range);
}

std::string to_string(ChromaSiting siting) {
    return name_of(siting_names, siting);
}

std::string to_string(Transfer transfer) {
    if (transfer.curve == Transfer::Power) return formatted("gamma {}", transfer.gamma);
    return name_of(curve_names, transfer.curve);
}

}  // namespace clumen
