#include "modules/io/y4m_header.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

namespace clumen::io {
namespace {

struct ColorSpace {
    std::string_view tag;
    std::string_view pixels;
    ChromaSiting siting = ChromaSiting::Unspecified;
};

/// Of those with one pixel format, the first is written unless another has the right siting.
constexpr std::array<ColorSpace, 13> color_spaces{{
    {"420jpeg", "i420", ChromaSiting::Center},
    {"420mpeg2", "i420", ChromaSiting::Left},
    {"420paldv", "i420", ChromaSiting::TopLeft},
    {"420", "i420", ChromaSiting::Center},
    {"422", "i422"},
    {"444", "i444"},
    {"420p10", "i420p10"},
    {"422p10", "i422p10"},
    {"444p10", "i444p10"},
    {"mono", "gray8"},
    {"mono10", "gray10"},
    {"mono12", "gray12"},
    {"mono16", "gray16"},
}};

constexpr std::string_view foreign_color_spaces =
    "411 444alpha mono9 420p9 422p9 444p9 420p12 422p12 444p12 420p14 422p14 444p14 420p16 422p16 444p16";

int parse_count(std::string_view text) {
    int value = -1;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end() || value < 0)
        fail(ErrorCode::BadData, "'{}' is not a whole number", text);
    return value;
}

/// Zeros mean that it is not known.
std::optional<Rational> parse_ratio(std::string_view text) {
    const auto parts = split(text, ':');
    if (parts.size() != 2) fail(ErrorCode::BadData, "it should be a ratio, such as 30:1");
    const Rational ratio{parse_count(parts[0]), parse_count(parts[1])};
    return ratio.num > 0 && ratio.den > 0 ? std::optional(ratio) : std::nullopt;
}

void parse_color_space(const std::string& tag, FrameFormat& frame) {
    const auto known = std::ranges::find(color_spaces, tag, &ColorSpace::tag);
    if (known != color_spaces.end()) {
        frame.pixels = known->pixels;
        frame.color.siting = known->siting;
        return;
    }
    if (std::ranges::count(split(foreign_color_spaces, ' '), tag) == 0)
        fail(ErrorCode::BadData, "there is no such colour space");
    frame.pixels = {};
}

void parse_extension(const std::string& text, Colorimetry& color) {
    const auto parts = split(text, '=');
    if (parts.size() != 2) return;
    if (parts[0] == "colorrange") color.range = parse_range(parts[1]);
    if (parts[0] == "matrix") color.matrix = parse_yuv_matrix(parts[1]);
    if (parts[0] == "primaries") color.primaries = parse_primaries(parts[1]);
    if (parts[0] == "curve") color.transfer = parse_transfer(parts[1]);
}

void parse_field(const std::string& field, Y4mHeader& header) {
    const std::string value = lowercase(field.substr(1));
    switch (field.front()) {
        case 'W':
            header.format.width = parse_count(value);
            break;
        case 'H':
            header.format.height = parse_count(value);
            break;
        case 'F':
            header.rate = parse_ratio(value);
            break;
        case 'A':
            header.format.pixel_aspect = parse_ratio(value).value_or(Rational{});
            break;
        case 'I':
            header.interlaced = value == "t" || value == "b" || value == "m";
            break;
        case 'C':
            parse_color_space(value, header.format);
            break;
        case 'X':
            parse_extension(value, header.format.color);
            break;
        // Passing over a misspelt colour space would misread every frame.
        default:
            fail(ErrorCode::BadData, "fields begin with W, H, F, I, A, C or X");
    }
}

std::string_view color_space_tag(const FrameFormat& frame) {
    std::string_view tag;
    for (const ColorSpace& space : color_spaces) {
        if (space.pixels != frame.pixels.name()) continue;
        if (space.siting == frame.color.siting) return space.tag;
        if (tag.empty()) tag = space.tag;
    }
    return tag;
}

/// Y4M has no field for the matrix or the curve, so clumen's own name those that a reader would not assume.
std::vector<std::string> color_extensions(const FrameFormat& frame) {
    const Colorimetry& color = frame.color;
    const Colorimetry assumed = FrameFormat{frame.pixels, frame.width, frame.height}.with_defaults().color;
    std::vector<std::string> fields{color.range == Range::Full ? "XCOLORRANGE=FULL" : "XCOLORRANGE=LIMITED"};
    if (frame.pixels.model() == ColorModel::Yuv && color.matrix != assumed.matrix)
        fields.push_back("XMATRIX=" + to_string(color.matrix));
    if (color.transfer.curve == Transfer::Power)
        fields.push_back(formatted("XCURVE={:.3g}", color.transfer.gamma));
    else if (color.transfer != assumed.transfer)
        fields.push_back("XCURVE=" + to_string(color.transfer));
    FrameFormat untagged = frame;
    untagged.color.primaries = Primaries::Unspecified;
    if (color.primaries != untagged.with_defaults().color.primaries)
        fields.push_back("XPRIMARIES=" + to_string(color.primaries));
    return fields;
}

}  // namespace

Y4mHeader Y4mHeader::parse(std::string_view line, const std::string& name) {
    Y4mHeader header;
    header.format.pixels = "i420";
    for (const std::string& field : split(trim(line.substr(y4m_signature.size())), ' ')) {
        try {
            if (!field.empty()) parse_field(field, header);
        } catch (const Error& error) {
            fail(ErrorCode::BadData, "the Y4M header of {} has the field '{}': {}", name, field,
                 error.what());
        }
    }
    if (header.format.width == 0 || header.format.height == 0)
        fail(ErrorCode::BadData, "the Y4M header of {} gives no {}", name,
             header.format.width == 0 ? "width (W)" : "height (H)");
    return header;
}

std::string Y4mHeader::line() const {
    constexpr size_t longest_line = 95;  // FFmpeg 5 refuses a longer one.
    const FrameFormat frame = format.with_defaults();
    const Rational fps = rate.value_or(Rational{0, 0});
    std::string text =
        formatted("{} W{} H{} F{}:{} Ip A{}:{} C{}", y4m_signature, frame.width, frame.height, fps.num,
                  fps.den, frame.pixel_aspect.num, frame.pixel_aspect.den, color_space_tag(frame));
    for (const std::string& field : color_extensions(frame)) {
        if (text.size() + 1 + field.size() <= longest_line)
            text += ' ' + field;
        else
            log(LogLevel::Warning, "the Y4M header has no room for " + field);
    }
    return text + '\n';
}

std::vector<PixelFormat> Y4mHeader::pixel_formats() {
    std::vector<PixelFormat> formats;
    formats.reserve(color_spaces.size());
    for (const ColorSpace& space : color_spaces) formats.emplace_back(space.pixels);
    return formats;
}

}  // namespace clumen::io
