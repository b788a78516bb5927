#include "plugins/gstreamer/negotiation.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/colorimetry.h"
#include "plugins/gstreamer/drm_caps.h"

namespace clumen::gst {
namespace {

/// How bad it is to write `natural` pixels as `spelling`. Losing anything costs more than any waste.
int loss(PixelFormat natural, const Spelling& spelling) {
    const PixelFormat pixels = spelling.pixels;
    const auto change = [](int had, int has, int per_lost) {
        return has < had ? per_lost * (had - has) : has - had;
    };
    const auto chroma = [](PixelFormat p) { return -p.chroma_subsampling().x - p.chroma_subsampling().y; };
    int total = change(natural.bits(), pixels.bits(), 100) + change(chroma(natural), chroma(pixels), 50) +
                change(natural.has_alpha(), pixels.has_alpha() && !spelling.ignores_alpha, 500);
    if (pixels.model() != natural.model()) total += 20;
    if (pixels.model() != natural.model() && (pixels.model() == ColorModel::Gray || spelling.is_bayer()))
        total += 5000;
    return 2 * total + (pixels != natural);
}

int fixate(GstStructure* fields, const char* side, int wanted) {
    gst_structure_fixate_field_nearest_int(fields, side, wanted);
    gst_structure_get_int(fields, side, &wanted);
    return wanted;
}

int nearest(const GstStructure* allowed, const char* side, int wanted) {
    return fixate(Owned<GstStructure>(gst_structure_copy(allowed)).get(), side, wanted);
}

/// Exact if it can be, and otherwise even, as most encoders take no other.
int whole_side(double side) {
    const double rounded =
        std::abs(side - std::round(side)) < 1e-6 ? std::round(side) : 2 * std::round(side / 2);
    return static_cast<int>(std::clamp<double>(rounded, min_frame_size, max_frame_size));
}

/// The allowed size and pixel aspect that look most like `natural`.
FrameFormat nearest_shape(const GstStructure* allowed, const FrameFormat& natural) {
    FrameFormat shape{.pixel_aspect = natural.pixel_aspect};
    Rational& aspect = shape.pixel_aspect;
    const Owned<GstStructure> fields(gst_structure_copy(allowed));
    if (gst_structure_has_field(allowed, "pixel-aspect-ratio"))
        gst_structure_fixate_field_nearest_fraction(fields.get(), "pixel-aspect-ratio", aspect.num,
                                                    aspect.den);
    gst_structure_get_fraction(fields.get(), "pixel-aspect-ratio", &aspect.num, &aspect.den);
    const double columns_per_row = 1.0 * natural.width / natural.height * natural.pixel_aspect.num /
                                   natural.pixel_aspect.den * aspect.den / aspect.num;
    const int width = nearest(allowed, "width", whole_side(natural.height * columns_per_row));
    const bool fits = width == whole_side(natural.height * columns_per_row);
    const int rows = fits ? natural.height : whole_side(width / columns_per_row);
    shape.height = nearest(allowed, "height", rows);
    shape.width =
        shape.height == rows ? width : nearest(allowed, "width", whole_side(shape.height * columns_per_row));
    return shape;
}

struct Candidate {
    /// One structure of downstream's.
    Owned<GstCaps> allowed;
    const Spelling* spelling;
    FrameFormat shape;
    std::tuple<bool, ptrdiff_t, int> rank;
};

std::vector<Candidate> rank_candidates(const GstCaps* allowed, const FrameFormat& natural,
                                       const std::set<MemoryKind>& ruled_out) {
    std::vector<Candidate> candidates;
    std::vector<MemoryKind> memories;
    for (guint i = 0; i < gst_caps_get_size(allowed); ++i) {
        const GstStructure* fields = gst_caps_get_structure(allowed, i);
        const MemoryKind memory = memory_kind(gst_caps_get_features(allowed, i));
        if (ruled_out.contains(memory)) continue;
        memories.push_back(memory);
        const FrameFormat shape = nearest_shape(fields, natural);
        const bool resized = shape.width != natural.width || shape.height != natural.height;
        for (const std::string& name : field_strings(fields, "format")) {
            const Spelling* spelling = find_spelling(std::string_view(name));
            candidates.push_back({Owned<GstCaps>(gst_caps_copy_nth(allowed, i)),
                                  spelling,
                                  shape,
                                  {resized, std::ranges::find(memories, memory) - memories.begin(),
                                   loss(natural.pixels, *spelling)}});
        }
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::rank);
    return candidates;
}

/// If downstream names colorimetries or sitings, moves `fields` and `color` to the nearest.
void meet_color(const GstStructure* allowed, GstStructure* fields, Colorimetry& color) {
    if (const auto offers = field_strings(allowed, "colorimetry"); !offers.empty()) {
        const char* ours = gst_structure_get_string(fields, "colorimetry");
        const std::string best = std::ranges::min(offers, {}, [&](const std::string& offer) {
            const Colorimetry other = parse_colorimetry(offer.c_str());
            return 8 * (other.transfer != color.transfer) + 8 * (other.primaries != color.primaries) +
                   2 * (other.matrix != color.matrix) + 2 * (other.range != color.range) +
                   (g_strcmp0(ours, offer.c_str()) != 0);
        });
        set_field_strings(fields, "colorimetry", {best});
        const ChromaSiting siting = color.siting;
        color = parse_colorimetry(best.c_str());
        color.siting = siting;
    }
    if (const auto offers = field_strings(allowed, "chroma-site"); !offers.empty()) {
        const std::string best = std::ranges::min(offers, {}, [&](const std::string& offer) {
            return parse_chroma_site(offer.c_str()) != color.siting;
        });
        set_field_strings(fields, "chroma-site", {best});
        color.siting = parse_chroma_site(best.c_str());
    }
}

Output complete(const Candidate& candidate, const Recipe& recipe, const Input& input,
                const GstCaps* input_caps) {
    const FrameFormat& shape = candidate.shape;
    const Outline outline = recipe.outline(input, {candidate.spelling->pixels, shape.width, shape.height});
    FrameFormat request = outline.output;
    const Rational& made = request.pixel_aspect;
    if (gst_util_fraction_compare(made.num, made.den, shape.pixel_aspect.num, shape.pixel_aspect.den) != 0 &&
        recipe.habits().size != Habits::Size::Follows)
        fail(ErrorCode::Unsupported, "the pipeline keeps a pixel aspect of {}:{}; end it with 'scale'",
             made.num, made.den);

    // What we do not change, such as the frame rate, is passed on.
    GstStructure* fields = gst_structure_copy(gst_caps_get_structure(input_caps, 0));
    const Owned<GstCaps> ours(gst_caps_new_full(fields, nullptr));
    gst_caps_set_features(ours.get(), 0,
                          gst_caps_features_copy(gst_caps_get_features(candidate.allowed.get(), 0)));
    gst_structure_set_name(fields, candidate.spelling->media_type());
    gst_structure_remove_fields(fields, "colorimetry", "chroma-site", "drm-format", nullptr);
    gst_structure_set(fields, "format", G_TYPE_STRING, candidate.spelling->name.c_str(), "width", G_TYPE_INT,
                      shape.width, "height", G_TYPE_INT, shape.height, "pixel-aspect-ratio",
                      GST_TYPE_FRACTION, shape.pixel_aspect.num, shape.pixel_aspect.den, nullptr);
    write_color(fields, request, input_caps);
    write_black_level(fields, request);
    if (!candidate.spelling->is_bayer())
        meet_color(gst_caps_get_structure(candidate.allowed.get(), 0), fields, request.color);
    if (request.color.transfer != input.front().format.with_defaults().color.transfer)
        gst_structure_remove_fields(fields, "mastering-display-info", "content-light-level", nullptr);

    Owned<GstCaps> agreed(gst_caps_intersect(ours.get(), candidate.allowed.get()));
    if (gst_caps_is_empty(agreed.get()))
        fail(ErrorCode::Unsupported, "the pipeline would give {}", take_text(gst_caps_to_string(ours.get())));
    return {Owned<GstCaps>(gst_caps_fixate(agreed.release())), request, outline.geometry, outline.framing};
}

}  // namespace

Output choose_output(const Recipe& recipe, const Input& input, const GstCaps* input_caps,
                     const GstCaps* downstream, const std::set<MemoryKind>& ruled_out) {
    const unsigned version = recipe.version();
    const FrameFormat natural = recipe.outline(input).output;
    const Owned<GstCaps> allowed(gst_caps_intersect_full(
        without_drm(downstream).get(), supported_caps(GST_PAD_SRC).get(), GST_CAPS_INTERSECT_FIRST));
    std::string first_fault;
    for (const Candidate& candidate : rank_candidates(allowed.get(), natural, ruled_out)) {
        Output output;
        const std::string fault =
            failure_of([&] { output = complete(candidate, recipe, input, input_caps); });
        if (first_fault.empty()) first_fault = fault;
        if (!fault.empty()) continue;
        output.version = version;
        // Of the two spellings of a dma-buf, the first that downstream takes.
        output.caps.reset(gst_caps_fixate(gst_caps_intersect_full(
            with_drm(output.caps.get()).get(), const_cast<GstCaps*>(downstream), GST_CAPS_INTERSECT_FIRST)));
        return output;
    }
    fail(ErrorCode::Unsupported, "{}; downstream takes only {}",
         first_fault.empty() ? "the pipeline has no format to give" : first_fault,
         take_text(gst_caps_to_string(downstream)));
}

}  // namespace clumen::gst
