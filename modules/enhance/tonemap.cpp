#include <cmath>

#include <clumen/pipeline/lower/convert.h>
#include <clumen/pipeline/lower/curves.h>

#include "modules/color/shoulder.h"
#include "modules/color/spline.h"
#include "modules/control/metadata_keys.h"
#include "modules/enhance/dynamic_range.h"
#include "modules/enhance/local_tone.h"

namespace clumen {
namespace {

/// In cd/m2: what most HDR10 is graded for, and HLG's reference display.
constexpr double usual_peak = 1000;
constexpr double pq_peak = 10000;

Stage stage(std::string function, const Planes& rgb, Coefficients coefficients) {
    return {.source = CLSource::builtin("enhance/tonemap.cl"),
            .function = std::move(function),
            .inputs = {Operand::point(rgb)},
            .outputs = static_cast<int>(rgb.size()),
            .coefficients = std::move(coefficients)};
}

/// BT.2100's perceptual quantiser.
struct Pq {
    static constexpr double m1 = 2610.0 / 16384, m2 = 2523.0 / 32;
    static constexpr double c1 = 3424.0 / 4096, c2 = 2413.0 / 128, c3 = 2392.0 / 128;

    static double value(double nits) {
        const double y = std::pow(nits / pq_peak, m1);
        return std::pow((c1 + c2 * y) / (1 + c3 * y), m2);
    }
    static double nits(double value) {
        const double y = std::pow(value, 1 / m2);
        return pq_peak * std::pow(std::max(y - c1, 0.0) / (c2 - c3 * y), 1 / m1);
    }
};

/// In cd/m2. Streams often say nothing, or that they are brighter than the display that they were graded on.
double source_peak(const FrameState& frame, Transfer transfer) {
    if (frame.settings.is_set("peak")) return frame.settings.number("peak");
    std::optional<double> peak;
    for (const char* key : {keys::content_peak, keys::mastering_peak}) {
        const auto entry = frame.metadata.find(key);
        if (transfer.curve == Transfer::Pq && entry != frame.metadata.end() && entry->second.size() == 1 &&
            entry->second[0] >= 100)
            peak = std::min(peak.value_or(pq_peak), entry->second[0]);
    }
    return peak.value_or(usual_peak);
}

/// The coefficients of `roll_off_by_spline`, for a curve that leaves light alone up to `knee` and takes
/// `peak` to 1.
std::vector<double> fit_roll_off(double knee, double peak, const std::function<double(double)>& curve) {
    const double first = std::pow(peak, -0.25);
    // The spline runs on a little past the knee, so that rounding cannot take a place out of it.
    std::vector<double> k = fit_spline([&](double place) { return curve(std::pow(place, -4)); }, first,
                                       1.00001 * std::pow(knee, -0.25));
    k.insert(k.begin(), {knee, first});
    return k;
}

/// BT.2390's EETF: a Hermite spline in PQ values, which comes to rest at the display's white.
std::vector<double> fit_eetf(double peak, double white) {
    if (peak < 1.01 * white) return fit_roll_off(0.5, 1, std::identity());
    const double top = Pq::value(peak);
    const double end = Pq::value(white);
    const double knee = std::max(1.5 * end - 0.5 * top, 0.1 * end);
    return fit_roll_off(Pq::nits(knee) / white, peak / white, [=](double light) {
        const double left = 1 - std::min((Pq::value(light * white) - knee) / (top - knee), 1.0);
        return Pq::nits(end - (end - knee) * left * left * left) / white;
    });
}

/// From PQ or HLG values to the light that an HDR display would give, against the SDR display's white.
Planes display_light(Graph& graph, const Picture& picture, bool takes_exposure) {
    const auto per_nit = [=](const Settings& now) {
        return std::exp2(takes_exposure ? now.number("compensation") : 0) / now.number("white");
    };
    const Transfer transfer = picture.color.transfer;
    if (transfer.curve == Transfer::Pq) {
        const auto scale = [=](const FrameState& frame) {
            return std::vector{pq_peak * per_nit(frame.settings)};
        };
        return graph.add_each(stage("pq_light", {picture.planes[0]}, {1, scale}), picture.planes);
    }
    const auto ootf = [=, weights = rgb_to_xyz(picture.color.primaries).rows(1, 1)](const FrameState& frame) {
        const double peak = source_peak(frame, transfer);
        const double gamma = 1.2 * std::pow(1.111, std::log2(peak / usual_peak));
        return std::vector{weights[0], weights[1], weights[2], gamma - 1, peak * per_nit(frame.settings)};
    };
    return graph.add(stage("hlg_light", decode_curve(graph, {}, picture.planes, transfer), {5, ootf}));
}

Stage local_roll_off(const Planes& rgb) {
    const auto derive = [](const FrameState& frame) {
        return std::vector{shoulder_knee, shoulder_bend(LocalTone::peak(frame))};
    };
    return stage("roll_off_by_shoulder", rgb, {2, derive});
}

Stage bt2390_roll_off(const Planes& rgb, Transfer source) {
    const auto derive = [=](const FrameState& frame) {
        const Settings& now = frame.settings;
        const double white = now.number("white");
        const double over = source_peak(frame, source) * std::exp2(now.number("compensation")) / white;
        return fit_eetf(std::min(white * std::pow(over, now.number("strength")), 4 * pq_peak), white);
    };
    return stage("roll_off_by_spline", rgb, {2 + spline_coefficients, derive});
}

void fit_to_gamut(Graph& graph, Picture& picture, Primaries primaries) {
    const Primaries from = std::exchange(picture.color.primaries, primaries);
    if (from != primaries)
        picture.planes = apply_matrix(graph, {}, picture.planes,
                                      Coefficients::fixed(gamut_matrix(from, primaries).rows()));
    // Floats are often far outside the gamut. Stopping short of its edge leaves such colours some texture.
    std::vector<double> gamut = rgb_to_xyz(primaries).rows(1, 1);
    gamut.push_back(is_unbounded(picture) ? 0.97 : 1);
    picture.planes = graph.add(stage("into_gamut", picture.planes, Coefficients::fixed(gamut)));
}

class Tonemap : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const ColorModel model = picture.model;
        const Transfer source = picture.color.transfer;
        const bool is_local =
            settings.text("method") == "auto" ? !is_hdr(source) : settings.text("method") == "local";
        const Colorimetry& asked = graph.requested_output().color;

        picture = to_rgb(graph, std::move(picture));
        picture.planes = is_hdr(source) ? display_light(graph, picture, !is_local)
                                        : decode_curve(graph, {}, picture.planes, source);
        if (is_local) {
            picture.planes = local_.compress(graph, picture);
        } else if (!is_hdr(source)) {
            const auto gain = [](const FrameState& frame) {
                const double by = std::exp2(frame.settings.number("compensation"));
                return std::vector<double>{by, 0, 0, 0, by, 0, 0, 0, by};
            };
            picture.planes = apply_matrix(graph, {}, picture.planes, {9, gain});
        }
        Primaries primaries = is_hdr(source) ? Primaries::Bt709 : picture.color.primaries;
        if (asked.primaries != Primaries::Unspecified) primaries = asked.primaries;
        fit_to_gamut(graph, picture, primaries);
        picture.planes =
            graph.add(is_local ? local_roll_off(picture.planes) : bt2390_roll_off(picture.planes, source));
        if (model == ColorModel::Gray) {
            picture.planes.resize(1);
            picture.model = model;
        }
        if (is_hdr(source) && primaries == Primaries::Bt709) picture.color.matrix = YuvMatrix::Bt709;

        // SDR video is tagged with the camera's curve, BT.709, but is shown through BT.1886.
        const bool is_video = asked.transfer.curve == Transfer::Unspecified
                                  ? model == ColorModel::Yuv
                                  : asked.transfer.curve == Transfer::Bt709;
        if (is_hdr(source) && is_video) {
            picture.planes = graph.add_each(stage("encode_bt1886", {picture.planes[0]}, {}), picture.planes);
            picture.color.transfer = {Transfer::Bt709};
        } else {
            picture.color.transfer = {Transfer::Linear};
            picture.pending_transfer =
                is_hdr(source) || source.curve == Transfer::Linear ? Transfer{Transfer::Srgb} : source;
        }
        return picture;
    }

    void reset() override { local_.reset(); }

private:
    LocalTone local_;
};

}  // namespace

HandlerInfo tonemap_handler() {
    return {
        .name = "tonemap",
        .summary = "Fits a wide range of light, or HDR10 or HLG video, to a standard display",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters =
            {{.name = "method",
              .type = Parameter::Type::Choice,
              .help = "local adapts to the scene; bt2390 is a fixed curve, which auto takes for PQ and HLG",
              .initial = "auto",
              .choices = {"auto", "local", "bt2390"}},
             {.name = "strength",
              .help = "How much of the compression to do",
              .initial = 1.0,
              .maximum = 1,
              .live = true},
             {.name = "compensation",
              .help = "Stops to add",
              .initial = 0.0,
              .minimum = -8,
              .maximum = 8,
              .live = true},
             {.name = "detail",
              .help = "For local: how much of the compressed contrast to give back to small things",
              .initial = 1.0,
              .maximum = 2,
              .live = true},
             {.name = "peak",
              .help = "The source's brightest light, in cd/m2; else as its metadata says, or 1000",
              .minimum = 100,
              .maximum = pq_peak,
              .live = true},
             {.name = "white",
              .help = "The light, in cd/m2, that the standard display's white stands for",
              .initial = 203.0,
              .minimum = 50,
              .maximum = 1000,
              .live = true}},
        .create = create_handler<Tonemap>,
    };
}

}  // namespace clumen
