#include "tests/reference/layout.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace clumen::reference {
namespace {

using enum ColorModel;

int divide_up(int count, int group) {
    return (count + group - 1) / group;
}

/// MIPI CSI-2 sends the high bytes of this many pixels, then all their low bits, the first pixel's lowest.
int packed_group(int bits) {
    return bits == 12 ? 2 : 4;
}

/// One channel of a frame.
class Channel {
public:
    Channel(const Frame& frame, const Layout& layout, char name) : frame_(frame), layout_(layout) {
        while (layout.planes[plane_].find(name) == std::string::npos) ++plane_;
        const std::string& pattern = layout.planes[plane_];
        period_ = static_cast<int>(pattern.size());
        for (int place = 0; place < period_; ++place)
            if (pattern[place] == name) places_.push_back(place);
    }

    /// Samples that a row has room for: one more than an odd width in "YUYV".
    int slots(int width) const {
        const int group = layout_.packed ? packed_group(layout_.bits) : static_cast<int>(places_.size());
        return divide_up(width, group) * group;
    }

    double read(int x, int y) const {
        if (layout_.packed) {
            int code = *high_byte(x, y) << (layout_.bits - 8);
            for (int bit = 0; bit < layout_.bits - 8; ++bit) {
                const auto [byte, place] = low_bit(x, y, bit);
                code |= (*byte >> place & 1) << bit;
            }
            return code;
        }
        const uint8_t* bytes = address(x, y);
        if (layout_.bits == 8) return bytes[0];
        // Dividing keeps stray low bits in sight.
        if (layout_.bits <= 16) return (bytes[0] + 256.0 * bytes[1]) / (1 << layout_.shift);
        float value = 0;
        std::memcpy(&value, bytes, sizeof value);
        return value;
    }

    void write(int x, int y, double sample) const {
        if (layout_.bits == 32) {
            const auto value = static_cast<float>(sample);
            std::memcpy(address(x, y), &value, sizeof value);
            return;
        }
        const long code = std::lround(sample) << layout_.shift;
        if (layout_.packed) {
            *high_byte(x, y) = code >> (layout_.bits - 8);
            for (int bit = 0; bit < layout_.bits - 8; ++bit) {
                const auto [byte, place] = low_bit(x, y, bit);
                *byte = (*byte & ~(1 << place)) | (code >> bit & 1) << place;
            }
            return;
        }
        address(x, y)[0] = code & 255;
        if (layout_.bits > 8) address(x, y)[1] = code >> 8;
    }

private:
    uint8_t* address(int x, int y) const {
        const int count = static_cast<int>(places_.size());
        return frame_.row(plane_, y) +
               (x / count * period_ + places_[x % count]) * divide_up(layout_.bits, 8);
    }

    uint8_t* high_byte(int x, int y) const {
        const int group = packed_group(layout_.bits);
        return frame_.row(0, y) + x / group * (group * layout_.bits / 8) + x % group;
    }

    std::pair<uint8_t*, int> low_bit(int x, int y, int bit) const {
        const int group = packed_group(layout_.bits);
        const int place = x % group * (layout_.bits - 8) + bit;
        return {high_byte(x - x % group, y) + group + place / 8, place % 8};
    }

    const Frame& frame_;
    const Layout& layout_;
    int plane_ = 0;
    int period_ = 1;
    std::vector<int> places_;
};

}  // namespace

Layout Layout::of(PixelFormat pixels) {
    static const std::map<std::string, Layout> layouts{
        {"nv12", {Yuv, {"Y", "UV"}, 8, {1, 1}}},
        {"nv21", {Yuv, {"Y", "VU"}, 8, {1, 1}}},
        {"nv16", {Yuv, {"Y", "UV"}, 8, {1, 0}}},
        {"p010", {Yuv, {"Y", "UV"}, 10, {1, 1}, 6}},
        {"i420", {Yuv, {"Y", "U", "V"}, 8, {1, 1}}},
        {"i422", {Yuv, {"Y", "U", "V"}, 8, {1, 0}}},
        {"i444", {Yuv, {"Y", "U", "V"}, 8}},
        {"i420p10", {Yuv, {"Y", "U", "V"}, 10, {1, 1}}},
        {"i422p10", {Yuv, {"Y", "U", "V"}, 10, {1, 0}}},
        {"i444p10", {Yuv, {"Y", "U", "V"}, 10}},
        {"yuy2", {Yuv, {"YUYV"}, 8, {1, 0}}},
        {"uyvy", {Yuv, {"UYVY"}, 8, {1, 0}}},
        {"gray8", {Gray, {"Y"}, 8}},
        {"gray10", {Gray, {"Y"}, 10}},
        {"gray12", {Gray, {"Y"}, 12}},
        {"gray16", {Gray, {"Y"}, 16}},
        {"rgb", {Rgb, {"RGB"}, 8}},
        {"bgr", {Rgb, {"BGR"}, 8}},
        {"rgba", {Rgb, {"RGBA"}, 8}},
        {"bgra", {Rgb, {"BGRA"}, 8}},
        {"rgb48", {Rgb, {"RGB"}, 16}},
        {"rgbaf32", {Rgb, {"RGBA"}, 32}},
    };
    const std::string name(pixels.name());
    if (layouts.contains(name)) return layouts.at(name);
    return {.model = Mosaic,
            .planes = {"M"},
            .bits = std::stoi(name.substr(4)),
            .packed = name.ends_with('p'),
            .order = name.substr(0, 4)};
}

std::string Layout::channels() const {
    std::string names;
    for (const char name : std::string_view("MYUVRGBA"))
        for (const std::string& pattern : planes)
            if (pattern.find(name) != std::string::npos) names += name;
    return names;
}

Subsampling Layout::subsampling(char channel) const {
    return channel == 'U' || channel == 'V' ? chroma : Subsampling{};
}

size_t Layout::row_bytes(int plane, int width) const {
    if (packed) return divide_up(width, packed_group(bits)) * packed_group(bits) * bits / 8;
    const std::string& pattern = planes[plane];
    const int samples = subsampled(width, subsampling(pattern[0]).x);
    return divide_up(samples, std::ranges::count(pattern, pattern[0])) * pattern.size() * divide_up(bits, 8);
}

int Layout::rows(int plane, int height) const {
    return subsampled(height, subsampling(planes[plane][0]).y);
}

Codes read_codes(const Frame& frame) {
    const Layout layout = Layout::of(frame.format().pixels);
    Codes codes;
    for (const char name : layout.channels()) {
        const Channel channel(frame, layout, name);
        const auto [across, down] = layout.subsampling(name);
        codes.push_back(generate(subsampled(frame.format().width, across),
                                 subsampled(frame.format().height, down),
                                 [&](int x, int y) { return channel.read(x, y); }));
    }
    return codes;
}

void write_codes(const Codes& codes, const Frame& frame) {
    const Layout layout = Layout::of(frame.format().pixels);
    for (size_t index = 0; const char name : layout.channels()) {
        const Channel channel(frame, layout, name);
        const Plane& plane = codes.at(index++);
        for (int y = 0; y < plane.height; ++y)
            for (int x = 0; x < channel.slots(plane.width); ++x)
                channel.write(x, y, plane(std::min(x, plane.width - 1), y));
    }
}

}  // namespace clumen::reference
