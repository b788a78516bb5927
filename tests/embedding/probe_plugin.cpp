// A plug-in that tells when its code runs, and misbehaves as PROBE_FAULT asks.
#include <cstdlib>

#include <clumen/plugin.h>

namespace {

using namespace clumen;

const int announced = setenv("PROBE_RAN", "yes", /*overwrite=*/1);

struct NotAnException {};

/// Gives each frame the picture of the next, so it holds one back.
class Ahead : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        picture.planes[0] = graph.at_frame(picture.planes[0], 1);
        return picture;
    }
};

class Second : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture /*first*/, const Settings& /*settings*/) override {
        return graph.take_input();
    }
};

}  // namespace

CLUMEN_PLUGIN(registry) {
    registry.add({.name = "ahead", .create = create_handler<Ahead>});
    registry.add({.name = "second", .create = create_handler<Second>});
    registry.add({.name = "throws",
                  .create = [](const HandlerInfo&) -> Ref<CLImageHandler> { throw NotAnException(); }});
    registry.add({.name = "nothing", .create = [](const HandlerInfo&) { return nullptr; }});

    const char* setting = std::getenv("PROBE_FAULT");
    const std::string_view fault = setting ? setting : "";
    if (fault == "exception") throw std::runtime_error("no licence");
    if (fault == "other") throw NotAnException();
    if (fault == "clash") registry.add({.name = "blur", .create = create_handler<Ahead>});
    if (fault == "name") registry.add({.name = "two words", .create = create_handler<Ahead>});
    if (fault == "reenter") Registry::standard().find("blur");
}
