#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/convert.h>

#include "modules/isp/presets.h"
#include "modules/isp/shading_view.h"
#include "modules/tuning/tuned_handler.h"

namespace clumen {

// NOLINTBEGIN(readability-redundant-declaration): a unit holds the definitions of some.
HandlerInfo adjust_handler();
HandlerInfo bad_pixel_handler();
HandlerInfo black_level_handler();
HandlerInfo chroma_denoise_handler();
HandlerInfo color_matrix_handler();
HandlerInfo demosaic_handler();
HandlerInfo exposure_handler();
HandlerInfo focus_handler();
HandlerInfo gamma_handler();
HandlerInfo hue_handler();
HandlerInfo lens_shading_handler();
HandlerInfo raw_denoise_handler();
HandlerInfo sharpen_handler();
HandlerInfo tone_curve_handler();
HandlerInfo tonemap_handler();
HandlerInfo white_balance_handler();
// NOLINTEND(readability-redundant-declaration)

namespace {

/// Typical small sensors in daylight need about this, or more. Each row sums to 1, so grey stays grey.
constexpr Matrix3 mild_matrix{{1.50, -0.40, -0.10, -0.25, 1.45, -0.20, -0.05, -0.55, 1.60}};

/// What a stage needs of the picture.
enum class Needs { Mosaic, Light, ColouredLight, Display };

struct StageInfo {
    HandlerInfo info;
    Needs needs;
};

/// Stages that take statistics come first, so that their kernels repeat no window's work.
const std::vector<StageInfo>& stage_infos() {
    using enum Needs;
    static const std::vector<StageInfo> stages{{black_level_handler(), Light},
                                               {white_balance_handler(), ColouredLight},
                                               {exposure_handler(), Light},
                                               {focus_handler(), Light},
                                               {raw_denoise_handler(), Mosaic},
                                               {bad_pixel_handler(), Mosaic},
                                               {lens_shading_handler(), Mosaic},
                                               {demosaic_handler(), Mosaic},
                                               {color_matrix_handler(), ColouredLight},
                                               {tonemap_handler(), Light},
                                               {tone_curve_handler(), Light},
                                               {gamma_handler(), Light},
                                               {chroma_denoise_handler(), Display},
                                               {hue_handler(), Display},
                                               {adjust_handler(), Display},
                                               {sharpen_handler(), Display}};
    return stages;
}

bool is_linear(const Picture& picture) {
    return picture.color.transfer.curve == Transfer::Linear;
}

const char* reason_to_skip(const StageInfo& stage, const Picture& picture) {
    if (picture.applied.contains(stage.info.name)) return "the chain has already applied it";
    if (stage.needs == Needs::Display) return nullptr;
    if (stage.needs == Needs::Mosaic)
        return picture.model == ColorModel::Mosaic ? nullptr : "this is not Bayer data";
    if (!is_linear(picture)) return "the picture is not in linear light";
    if (stage.needs != Needs::Light && picture.model == ColorModel::Gray) return "the picture is gray";
    const auto& models = stage.info.accepts.models;
    const bool needs_colour = !models.empty() && !std::ranges::count(models, ColorModel::Mosaic);
    return needs_colour && picture.model == ColorModel::Mosaic ? "demosaic is off" : nullptr;
}

bool has_parameters_set(const Settings& settings, const HandlerInfo& stage) {
    return std::ranges::any_of(stage.parameters, [&](const Parameter& parameter) {
        return parameter.name != "tuning" && settings.is_set(stage.name + '.' + parameter.name);
    });
}

/// Whether the user asks for a stage, by its switch or by a parameter; nothing if they leave it to `isp`.
std::optional<bool> asked_for(const Settings& settings, const HandlerInfo& stage) {
    if (settings.is_set(stage.name)) return settings.enabled(stage.name);
    if (has_parameters_set(settings, stage)) return true;
    return std::nullopt;
}

bool on_by_default(const Settings& settings, const std::string& stage) {
    if (stage == "lens-shading") return settings.is_set("tuning");
    // The two are rivals, so any word on gamma settles it.
    if (stage == "tone-curve" && (settings.is_set("gamma") || settings.is_set("gamma.curve"))) return false;
    return to_string(preset_value(settings, stage)) != "off";
}

ShadingAhead shading_ahead(const Settings& settings) {
    const bool by_tuning = !settings.is_set("lens-shading.radial") &&
                           (!settings.is_set("lens-shading") || settings.enabled("lens-shading"));
    return {settings.list("lens-shading.area"), by_tuning ? settings.number("lens-shading.strength") : 0};
}

/// In the output's own YUV, the last stages need no conversion after them, and 4:2:0 quarters their chroma.
Picture to_output_yuv(Graph& graph, Picture picture) {
    FrameFormat output = graph.requested_output();
    if (!output.pixels || output.pixels.model() != ColorModel::Yuv)
        output = {.pixels = "i444", .color = {.matrix = YuvMatrix::Bt709}};
    output.width = picture.width;
    if (output.height == 0) output.height = picture.height;
    const Colorimetry color = output.with_defaults().color;
    if (!picture.applied.contains("tone-curve")) picture.planes = clip_to_cube(graph, picture.planes);
    return to_yuv(graph, std::move(picture), color.matrix, output.pixels.chroma_subsampling(), color.siting);
}

class Isp : public TunedHandler {
public:
    explicit Isp(const HandlerInfo& info) : TunedHandler(info) {
        for (const StageInfo& stage : stage_infos()) stages_.push_back(stage.info.create(stage.info));
        pass_on({});
    }

    void set(std::string_view name, const Value& value) override {
        const std::scoped_lock lock(setting_);
        TunedHandler::set(name, value);
        pass_on(name.find('.') == std::string_view::npos ? std::string_view() : name);
    }

    std::vector<std::filesystem::path> files() const override {
        std::vector<std::filesystem::path> all;
        for (const auto& stage : stages_) std::ranges::copy(stage->files(), std::back_inserter(all));
        return all;
    }

    /// Even a live parameter changes the structure if it wakes its stage.
    unsigned structure_version() const override {
        unsigned version = TunedHandler::structure_version() + wakings_;
        for (const auto& stage : stages_) version += stage->structure_version();
        return version;
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const bool from_sensor = picture.model == ColorModel::Mosaic || picture.applied.contains("demosaic");
        const bool develops = from_sensor && is_linear(picture);
        if (from_sensor && !picture.sensor.color_matrix) picture.sensor.color_matrix = mild_matrix.m;
        graph.shared<ShadingAhead>() = shading_ahead(settings);
        const size_t applied_before = picture.applied.size();
        for (size_t index = 0; index < stages_.size(); ++index) {
            const StageInfo& stage = stage_infos()[index];
            const std::string& name = stage.info.name;
            const bool finishes = stage.needs == Needs::Display;
            const bool suits =
                !finishes || (develops && !is_linear(picture) && picture.model != ColorModel::Mosaic);
            if (!asked_for(settings, stage.info).value_or(suits && on_by_default(settings, name))) continue;
            if (const char* reason = reason_to_skip(stage, picture)) {
                if (has_parameters_set(settings, stage.info))
                    graph.warn(formatted("isp: the {} settings have no effect: {}", name, reason));
                continue;
            }
            if (finishes && develops && picture.model == ColorModel::Rgb)
                picture = to_output_yuv(graph, graph.convert(std::move(picture), {}));
            picture = graph.apply(stages_[index], std::move(picture));
            // On its own, tonemap ends with a curve. Here that is left to the stages after it.
            if (!finishes) picture.pending_transfer.reset();
        }
        if (!from_sensor && picture.applied.size() == applied_before)
            graph.warn(
                "isp does nothing to a picture that is already developed; for raw data, give its Bayer "
                "format, or if it is gray, a linear transfer");
        return picture;
    }

private:
    /// Gives the stages the value of `STAGE.PARAM`, or with no name, of all.
    void pass_on(std::string_view only) {
        const auto now = settings();
        unsigned asleep = 0;
        for (const auto& stage : stages_) {
            const HandlerInfo& info = stage->info();
            asleep += !asked_for(*now, info).value_or(on_by_default(*now, info.name));
            for (const Parameter& parameter : info.parameters) {
                const std::string name =
                    parameter.name == "tuning" ? "tuning" : info.name + '.' + parameter.name;
                if (only.empty() || name == only)
                    stage->set(parameter.name,
                               now->is_set(name) ? now->value(name) : preset_value(*now, name));
            }
        }
        if (std::exchange(asleep_, asleep) != asleep) ++wakings_;
    }

    std::vector<Ref<CLImageHandler>> stages_;
    std::mutex setting_;
    unsigned asleep_ = 0;
    std::atomic<unsigned> wakings_ = 0;
};

}  // namespace

HandlerInfo isp_handler() {
    HandlerInfo isp{
        .name = "isp",
        .summary = "Develops sensor data into a finished picture, and steers the camera",
        .accepts = {.composes_warps = true},
        .parameters = {{.name = "quality",
                        .type = Parameter::Type::Choice,
                        .help = "How much time to spend on detail and noise",
                        .initial = "balanced",
                        .choices = {"fast", "balanced", "best"}},
                       {.name = "look",
                        .type = Parameter::Type::Choice,
                        .help = "neutral is the sRGB curve, with no added contrast, colour or sharpness",
                        .initial = "pleasing",
                        .choices = {"pleasing", "neutral"}},
                       tuning_parameter()},
        .create = create_handler<Isp>};
    const Settings defaults(isp.parameters);
    for (const auto& [stage, needs] : stage_infos()) {
        isp.parameters.push_back(
            {.name = stage.name,
             .type = Parameter::Type::Switch,
             .help = stage.summary + "; else as quality and look say, or on if a parameter is set"});
        for (Parameter parameter : stage.parameters) {
            if (parameter.name == "tuning") continue;
            const std::string name = formatted("{}.{}", stage.name, parameter.name);
            if (const Value preset = preset_value(defaults, name); preset != Value())
                parameter.initial = parameter.check(preset);
            parameter.name = name;
            isp.parameters.push_back(std::move(parameter));
        }
    }
    return isp;
}

}  // namespace clumen
