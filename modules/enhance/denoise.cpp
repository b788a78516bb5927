#include "modules/control/metadata_keys.h"
#include "modules/enhance/noise/kernels.h"
#include "modules/enhance/noise/shrinkage.h"

namespace clumen {
namespace {

class Denoise : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const noise::Level level(graph, picture, settings, keys::spatial_noise);
        const Planes channels = noise::unpacked(graph, level.channels().split(graph, picture.planes));
        const auto effort = settings.text("quality") == "best" ? noise::Effort::Best : noise::Effort::Fast;
        picture.planes = level.join(graph, noise::shrink_noise(graph, channels, level, effort));
        return picture;
    }
};

}  // namespace

HandlerInfo denoise_handler() {
    return {
        .name = "denoise",
        .summary = "Removes noise from brightness and colour, one frame at a time",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters = noise::parameters(
            "fast", "fast is for live video; best is cleaner, for about three times the work"),
        .create = create_handler<Denoise>,
    };
}

}  // namespace clumen
