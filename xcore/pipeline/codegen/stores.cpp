#include <algorithm>
#include <numeric>

#include <clumen/base/text.h>
#include <clumen/pipeline/codegen/stores.h>
#include <clumen/pipeline/lower/endpoints.h>

namespace clumen {
namespace {

/// Whether a plane is sure to be within a few times white: it comes from codes or from a clip, by the
/// planner's own stages that only weigh and add.
bool is_bounded(const Dataflow& flow, int plane) {
    const PlaneInfo& info = flow.planes[plane];
    if (info.origin == PlaneInfo::Origin::Input)
        return flow.inputs[info.source].pixels.sample_type() != SampleType::F32;
    if (flow.producer(plane) < 0) return false;
    const Node& node = flow.nodes[info.source];
    const auto* stage = node.as<Stage>();
    if (!stage) return false;
    if (stage->function == output_clip_function || stage->function == stage->coarse_function) return true;
    const auto is_own = [&](int index) { return flow.nodes[index].handler < 0; };
    static const std::set<std::string> weighing{"block_mean",  "copy_value",   "fill_value",
                                                "halve_block", "resized_site", "matrix_2_rows",
                                                "matrix_row",  "resite",       "yuv_to_rgb"};
    return is_own(info.source) && std::ranges::all_of(node.absorbed, is_own) &&
           weighing.contains(stage->function) &&
           std::ranges::all_of(planes_read(node), [&](int read) { return is_bounded(flow, read); });
}

}  // namespace

void Stores::add_plane(int plane) {
    // Its samples are as those of any format of floats.
    add_memory_plane(binding_of(flow_, plane), {{{plane, flow_.planes[plane].grid}}}, "rgbaf32");
}

void Stores::add_output_frame(const Node& pack) {
    const PixelFormat pixels = flow_.output.pixels;
    bounded_ = std::ranges::all_of(planes_read(pack), [&](int plane) { return is_bounded(flow_, plane); });
    for (int memory_plane = 0; memory_plane < pixels.plane_count(); ++memory_plane) {
        std::vector<Channel> channels;
        for (int c = 0; c < std::ssize(pixels.components()); ++c) {
            if (pixels.components()[c].plane != memory_plane) continue;
            channels.push_back({pack.inputs[c].planes[0], pixels.components()[c]});
            if (pixels.sample_type() == SampleType::F32 || pack.as<Node::Pack>()->scaled.contains(c))
                continue;
            const CodeScale rounding = to_rounded_code(flow_.output, c);
            channels.back().scale =
                signature_.coefficients(Coefficients::fixed({rounding.scale, rounding.bias}));
        }
        add_memory_plane({Binding::Kind::Output, 0, memory_plane}, channels, pixels);
    }
}

std::string Stores::number(const Channel& channel, int x, int y, bool repeat_edge) {
    const int plane = channel.plane.id;
    const std::string value = repeat_edge ? phase_.value_in_frame(plane, x, y) : phase_.value(plane, x, y);
    return channel.scale.empty() ? value : formatted("{0} * *({1}) + *({1} + 1)", value, channel.scale);
}

std::string Stores::word(const std::vector<std::string>& numbers, PixelFormat pixels) {
    if (pixels.sample_type() == SampleType::F32) return formatted("as_uintv({})", numbers[0]);
    if (pixels.bits() == 8)
        return formatted("word_of_bytes({}, {}, {:d})",
                         phase_.bind("floatv", formatted("{{{}}}", join(numbers, ", "))), numbers.size(),
                         bounded_);
    std::vector<std::string> fields;
    fields.reserve(numbers.size());
    for (const std::string& each : numbers)
        fields.push_back(formatted("clipped_code({}, {}.0f) << {}", each, (1 << pixels.bits()) - 1,
                                   16 * fields.size() + pixels.bit_shift()));
    return join(fields, " | ");
}

void Stores::add_memory_plane(const Binding& binding, const std::vector<Channel>& channels,
                              PixelFormat pixels) {
    const int sample_bytes = (pixels.bits() + 7) / 8;
    const Extent sites = sites_of(channels[0].plane.grid);
    const int group_bytes = sites.x * channels[0].place.step * sample_bytes;
    const int word_bytes = std::gcd(group_bytes, 4);
    // With subsampled chroma in it, a row is whole groups even at an odd width.
    const bool whole_groups = std::ranges::any_of(
        channels, [](const Channel& channel) { return channel.plane.grid.subsampling.x; });
    const std::string bytes_left = whole_groups ? formatted("(blocks.x - bx) * {}", group_bytes)
                                                : formatted("(size.x - 2 * bx) * {}", group_bytes / 2);
    const std::string name = signature_.output(binding);
    // Whoever reads a frame with planes this large would find little of it in the cache anyway.
    const std::string past_cache = binding.kind == Binding::Kind::Output && phase_.shape().by_rows()
                                       ? formatted("(long){}_shape.x * size.y >= 1 << 22", name)
                                       : "0";

    for (int y = 0; y < sites.y; ++y) {
        const int per_word = word_bytes / sample_bytes;
        std::vector<std::vector<std::string>> numbers(group_bytes / word_bytes,
                                                      std::vector<std::string>(per_word, "0.0f"));
        for (const Channel& channel : channels) {
            for (int x = 0; x < sites_of(channel.plane.grid).x; ++x) {
                const int sample = channel.place.offset + x * channel.place.step;
                numbers[sample / per_word][sample % per_word] = number(channel, x, y, whole_groups && x == 1);
            }
        }
        std::vector<std::string> words;
        words.reserve(numbers.size());
        for (const auto& each : numbers) words.push_back(phase_.bind("uintv", word(each, pixels)));
        const std::string arguments = formatted(
            "{0} + {0}_offset + (size_t)(uint)({1} * by + {2}) * (uint){0}_shape.x + bx * {3}, {4}, {5}, "
            "words",
            name, sites.y, y, group_bytes, word_bytes, words.size());
        const std::string array = formatted("const uintv words[] = {{{}}};", join(words, ", "));
        inner_.push_back(formatted("{{ {} store_words({}, {}); }}", array, arguments, past_cache));
        edge_.push_back(formatted("{}{{ {} store_some_words({}, {}); }}",
                                  y ? "if (by < whole_blocks.y) " : "", array, arguments, bytes_left));
    }
}

void Stores::finish() {
    if (inner_.empty()) return;
    phase_.add_line(formatted("if ({}) {{", run_is_whole));
    for (const std::string& line : inner_) phase_.add_line("    " + line);
    phase_.add_line("} else {");
    for (const std::string& line : edge_) phase_.add_line("    " + line);
    phase_.add_line("}");
}

}  // namespace clumen
