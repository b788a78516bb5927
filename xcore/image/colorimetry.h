// What sample values mean. `Unspecified` is filled in by `FrameFormat::with_defaults`.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include <clumen/base/api.h>

namespace clumen {

enum class Primaries { Unspecified, Bt709, Bt601_625, Bt601_525, Bt2020, DisplayP3 };
enum class YuvMatrix { Unspecified, Bt601, Bt709, Bt2020 };
enum class Range { Unspecified, Limited, Full };

/// Where a subsampled chroma sample lies among the pixels that share it.
enum class ChromaSiting { Unspecified, Center, Left, Top, TopLeft };

/// The curve from linear light to sample values.
struct Transfer {
    enum Curve { Unspecified, Linear, Srgb, Bt709, Power, Pq, Hlg };

    Curve curve = Unspecified;
    double gamma = 0;  ///< Of `Power`: value = light ^ (1 / gamma).

    bool operator==(const Transfer&) const = default;
};

struct Colorimetry {
    Primaries primaries = Primaries::Unspecified;
    Transfer transfer;
    YuvMatrix matrix = YuvMatrix::Unspecified;
    Range range = Range::Unspecified;
    ChromaSiting siting = ChromaSiting::Unspecified;

    bool operator==(const Colorimetry&) const = default;
};

/// What a camera file or driver says of its raw data. Handlers use it where no parameter is set.
struct SensorInfo {
    /// In sensor codes, for the sites of the top-left 2x2 block, row by row.
    std::optional<std::array<double, 4>> black_level;
    std::optional<double> white_level;
    /// Gains for R, G and B.
    std::optional<std::array<double, 3>> white_balance;
    /// White-balanced camera RGB to linear sRGB, by rows.
    std::optional<std::array<double, 9>> color_matrix;

    bool operator==(const SensorInfo&) const = default;
};

/// The names that users type, such as `bt709`, `limited` and `srgb`. A number is a power curve. These throw
/// on any other name, with the choices.
CLUMEN_API Primaries parse_primaries(std::string_view name);
CLUMEN_API YuvMatrix parse_yuv_matrix(std::string_view name);
CLUMEN_API Range parse_range(std::string_view name);
CLUMEN_API Transfer parse_transfer(std::string_view name);

CLUMEN_API std::string to_string(Primaries primaries);
CLUMEN_API std::string to_string(YuvMatrix matrix);
CLUMEN_API std::string to_string(Range range);
CLUMEN_API std::string to_string(ChromaSiting siting);
CLUMEN_API std::string to_string(Transfer transfer);

}  // namespace clumen
