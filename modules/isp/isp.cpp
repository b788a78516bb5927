#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/image/color_math.h>
#include <clumen/pipeline/graph.h>

namespace clumen {

HandlerInfo adjust_handler();
HandlerInfo black_level_handler();
HandlerInfo color_matrix_handler();
HandlerInfo demosaic_handler();
HandlerInfo gamma_handler();
HandlerInfo sharpen_handler();
HandlerInfo white_balance_handler();

namespace {

/// Typical small sensors in daylight need about this, or more. Each row sums to 1, so grey stays grey.
constexpr Matrix3 mild_matrix{{1.50, -0.40, -0.10, -0.25, 1.45, -0.20, -0.05, -0.55, 1.60}};

struct StageInfo {
    HandlerInfo info;
    /// It develops sensor data. The others are finishing touches, which run only when asked for.
    bool develops = true;
};

std::vector<StageInfo> stage_infos() {
    HandlerInfo balance = white_balance_handler();
    std::ranges::find(balance.parameters, "highlights", &Parameter::name)
        ->initial.emplace<std::string>("clip");
    return {{black_level_handler()},   {balance},         {demosaic_handler()},
            {color_matrix_handler()},  {gamma_handler()}, {adjust_handler(), false},
            {sharpen_handler(), false}};
}

class Isp : public CLImageHandler {
public:
    explicit Isp(const HandlerInfo& info) : CLImageHandler(info) {
        for (const auto& [stage, develops] : stage_infos())
            stages_.push_back({stage.create(stage), develops});
    }

    void set(std::string_view name, const Value& value) override {
        CLImageHandler::set(name, value);
        for (const Child& stage : stages_)
            if (const std::string prefix = stage.name() + '.'; name.starts_with(prefix))
                stage.handler->set(name.substr(prefix.size()), value);
    }

    /// Even a live parameter changes the structure if it wakes its stage. Weighted, so no unset can cancel
    /// that.
    unsigned structure_version() const override {
        unsigned version = static_cast<unsigned>(stages_.size()) * CLImageHandler::structure_version();
        for (const Child& stage : stages_) version += !stage.develops && stage.has_settings();
        return version;
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const bool from_sensor = picture.model == ColorModel::Mosaic || picture.applied.contains("demosaic");
        if (from_sensor && !picture.sensor.color_matrix) picture.sensor.color_matrix = mild_matrix.m;
        const size_t applied_before = picture.applied.size();
        for (const Child& stage : stages_) {
            const std::string& name = stage.name();
            if (settings.is_set(name) ? !settings.enabled(name) : !stage.develops && !stage.has_settings())
                continue;
            if (const char* reason = reason_to_skip(stage, picture)) {
                if (stage.has_settings())
                    graph.warn(format("isp: the {} settings have no effect: {}", name, reason));
                continue;
            }
            if (name == "black-level" && !picture.sensor.black_level &&
                !stage.handler->settings()->is_set("level"))
                graph.warn(
                    "isp does not know the black level and assumes 0; if shadows look washed out or purple, "
                    "set it "
                    "in sensor codes, as in: isp black-level.level=64");
            picture = graph.apply(stage.handler, std::move(picture));
        }
        if (!from_sensor && picture.applied.size() == applied_before)
            graph.warn(
                "isp does nothing to a picture that is already developed; for raw data, give its Bayer "
                "format");
        return picture;
    }

private:
    struct Child {
        Ref<CLImageHandler> handler;
        bool develops;

        const std::string& name() const { return handler->info().name; }
        bool has_settings() const {
            const auto settings = handler->settings();
            return std::ranges::any_of(handler->info().parameters, [&](const Parameter& parameter) {
                return settings->is_set(parameter.name);
            });
        }
    };

    static const char* reason_to_skip(const Child& stage, const Picture& picture) {
        if (picture.applied.contains(stage.name())) return "the chain has already applied it";
        if (!stage.develops) return nullptr;
        if (stage.name() == "demosaic")
            return picture.model == ColorModel::Mosaic ? nullptr : "this is not Bayer data";
        if (picture.color.transfer.curve != Transfer::Linear) return "the picture is not in linear light";
        const bool needs_colour = stage.handler->info().accepts.linear;
        if (needs_colour && picture.model == ColorModel::Gray) return "the picture is gray";
        if (stage.name() == "color-matrix" && picture.model == ColorModel::Mosaic) return "demosaic is off";
        return nullptr;
    }

    std::vector<Child> stages_;
};

}  // namespace

HandlerInfo isp_handler() {
    HandlerInfo isp{
        .name = "isp",
        .summary = "Develops sensor data: black level, white balance, demosaic, colour matrix and gamma",
        .accepts = {.composes_warps = true},
        .create = create_handler<Isp>};
    for (const auto& [stage, develops] : stage_infos()) {
        Parameter& on = isp.parameters.emplace_back();
        on.name = stage.name;
        on.type = Parameter::Type::Switch;
        on.help = stage.summary;
        if (develops)
            on.initial.emplace<double>(1);
        else
            on.help += "; else on once one of its parameters is set";
        for (const Parameter& parameter : stage.parameters)
            isp.parameters.emplace_back(parameter).name = format("{}.{}", stage.name, parameter.name);
    }
    return isp;
}

}  // namespace clumen
