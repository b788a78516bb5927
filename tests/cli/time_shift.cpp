// A loadable handler with a bounded reach in time: the mean of the frame two before and the next one.
#include <clumen/plugin.h>

namespace {

class Straddle : public clumen::CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    clumen::Picture expand(clumen::Graph& graph, clumen::Picture picture, const clumen::Settings&) override {
        const clumen::Plane now = picture.planes[0];
        picture.planes = graph.add(clumen::Stage{
            .source =
                {"mean.cl",
                 "INLINE floatv mean(floatv2 in, Here at, Coefficients k) { return (in.x + in.y) / 2; }"},
            .function = "mean",
            .inputs = {clumen::Operand::point({graph.at_frame(now, -2), graph.at_frame(now, 1)})}});
        return picture;
    }
};

}  // namespace

CLUMEN_PLUGIN(registry) {
    registry.add({.name = "straddle", .create = clumen::create_handler<Straddle>});
}
