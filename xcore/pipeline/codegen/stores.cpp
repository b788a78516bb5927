#include <algorithm>
#include <cmath>
#include <numeric>

#include <clumen/base/text.h>
#include <clumen/pipeline/codegen/stores.h>
#include <clumen/pipeline/lower/endpoints.h>

namespace clumen {

void Stores::add_plane(int plane) {
    add_memory_plane(binding_of(flow_, plane), {{{plane, flow_.planes[plane].grid}}}, sizeof(float));
}

void Stores::add_output_frame(const Node& pack) {
    const PixelFormat pixels = flow_.output.pixels;
    for (int memory_plane = 0; memory_plane < pixels.plane_count(); ++memory_plane) {
        std::vector<Channel> channels;
        for (int c = 0; c < std::ssize(pixels.components()); ++c) {
            if (pixels.components()[c].plane != memory_plane) continue;
            channels.push_back({pack.inputs[c].planes[0], pixels.components()[c], {}, pixels.bit_shift()});
            if (pixels.sample_type() == SampleType::F32) continue;
            const CodeScale codes = code_scale(flow_.output, c);
            channels.back().quantiser = signature_.coefficients(Coefficients::fixed(
                {1 / codes.scale, 0.5 - codes.bias / codes.scale, std::ldexp(1, pixels.bits()) - 1}));
        }
        add_memory_plane({Binding::Kind::Output, 0, memory_plane}, channels, (pixels.bits() + 7) / 8);
    }
}

std::string Stores::code(const Channel& channel, int x, int y, bool repeat_edge) {
    const int plane = channel.plane.id;
    const std::string value = repeat_edge ? phase_.value_in_frame(plane, x, y) : phase_.value(plane, x, y);
    if (channel.quantiser.empty()) return format("as_uintv({})", value);
    return format("quantise({}, {})", value, channel.quantiser);
}

void Stores::add_memory_plane(const Binding& binding, const std::vector<Channel>& channels,
                              int sample_bytes) {
    const Extent sites = sites_of(channels[0].plane.grid);
    const int group_bytes = sites.x * channels[0].place.step * sample_bytes;
    const int word_bytes = std::gcd(group_bytes, 4);
    // With subsampled chroma in it, a row is whole groups even at an odd width.
    const bool whole_groups = std::ranges::any_of(
        channels, [](const Channel& channel) { return channel.plane.grid.subsampling.x; });
    const std::string bytes_left = whole_groups ? format("(blocks.x - bx) * {}", group_bytes)
                                                : format("(size.x - 2 * bx) * {}", group_bytes / 2);
    const std::string name = signature_.output(binding);

    for (int y = 0; y < sites.y; ++y) {
        std::vector<std::vector<std::string>> fields(group_bytes / word_bytes);
        for (const Channel& channel : channels) {
            for (int x = 0; x < sites_of(channel.plane.grid).x; ++x) {
                const int byte = (channel.place.offset + x * channel.place.step) * sample_bytes;
                const int shift = byte % word_bytes * 8 + channel.bit_shift;
                const std::string field = code(channel, x, y, whole_groups && x == 1);
                fields[byte / word_bytes].push_back(shift ? format("{} << {}", field, shift) : field);
            }
        }
        std::vector<std::string> words;
        words.reserve(fields.size());
        for (const auto& word : fields) words.push_back(phase_.bind("uintv", join(word, " | ")));
        const std::string arguments =
            format("{0} + {0}_offset + (size_t)({1} * by + {2}) * {0}_shape.x + bx * {3}, {4}, {5}, words",
                   name, sites.y, y, group_bytes, word_bytes, words.size());
        const std::string array = format("const uintv words[] = {{{}}};", join(words, ", "));
        inner_.push_back(format("{{ {} store_words({}); }}", array, arguments));
        edge_.push_back(format("{}{{ {} store_some_words({}, {}); }}", y ? "if (by < whole_blocks.y) " : "",
                               array, arguments, bytes_left));
    }
}

void Stores::finish() {
    if (inner_.empty()) return;
    phase_.add_line(format("if ({}) {{", run_is_whole));
    for (const std::string& line : inner_) phase_.add_line("    " + line);
    phase_.add_line("} else {");
    for (const std::string& line : edge_) phase_.add_line("    " + line);
    phase_.add_line("}");
}

}  // namespace clumen
