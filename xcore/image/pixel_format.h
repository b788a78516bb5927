#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <clumen/base/api.h>

namespace clumen {

enum class ColorModel { Mosaic, Gray, Yuv, Rgb };

/// "Bayer", "gray", "YUV" or "RGB".
CLUMEN_API std::string to_string(ColorModel model);

/// Names the top-left 2x2 block. Bit 0 of the value is red's column, and bit 1 its row.
enum class BayerOrder { Rggb, Grbg, Gbrg, Bggr };

/// How samples lie in memory. Words are little-endian; `Packed` is MIPI CSI-2.
enum class SampleType { U8, U16, F32, Packed };

/// Where one channel lives: sample `offset + x * step` of a row of `plane`.
struct Component {
    int plane = 0;
    int offset = 0;
    int step = 1;
};

/// Resolution against the full picture's, as a power of two: {1, 1} is the chroma of 4:2:0.
struct Subsampling {
    int x = 0;
    int y = 0;
    bool operator==(const Subsampling&) const = default;
};

/// A memory layout of pixels, such as `nv12` or `rggb10p`. Cheap to copy.
class CLUMEN_API PixelFormat {
public:
    struct Description;

    /// No format: false as a bool, and only `name` may be asked of it.
    PixelFormat() = default;
    /// Takes clumen's, V4L2's, libcamera's and FFmpeg's spellings in any letter case. Throws on others.
    PixelFormat(std::string_view name);
    PixelFormat(const char* name) : PixelFormat(std::string_view(name)) {}

    static std::optional<PixelFormat> find(std::string_view name);
    static PixelFormat bayer(BayerOrder order, int bits, bool packed = false);
    static std::vector<PixelFormat> all();

    std::string_view name() const noexcept;
    ColorModel model() const noexcept;
    SampleType sample_type() const noexcept;
    /// Significant bits of a sample, and how far above the word's lowest bit they lie.
    int bits() const noexcept;
    int bit_shift() const noexcept;
    BayerOrder bayer_order() const noexcept;
    bool has_alpha() const noexcept;
    Subsampling chroma_subsampling() const noexcept;

    /// In the model's order, whatever the order in memory: Y, U, V or R, G, B, then alpha.
    std::span<const Component> components() const noexcept;
    Subsampling subsampling(int component) const noexcept;

    int plane_count() const noexcept;
    /// Bytes that the pixels of one row take. Odd sizes round up to whole chroma samples and packed groups.
    size_t row_bytes(int plane, int width) const noexcept;
    int rows(int plane, int height) const noexcept;

    explicit operator bool() const noexcept { return description_ != nullptr; }
    bool operator==(const PixelFormat&) const = default;

private:
    explicit PixelFormat(const Description* description) : description_(description) {}

    const Description* description_ = nullptr;
};

}  // namespace clumen
