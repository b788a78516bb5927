#include <clumen/pipeline/lower/curves.h>

namespace clumen {
namespace {

Planes apply_curve(Graph& graph, std::string label, const Planes& planes, Transfer transfer, bool encode) {
    Stage stage{.label = std::move(label), .source = CLSource::builtin("core/curves.cl")};
    const std::string direction = encode ? "encode_" : "decode_";
    switch (transfer.curve) {
        case Transfer::Srgb:
        case Transfer::Bt709:
            stage.function = direction + "toe";
            stage.coefficients = transfer.curve == Transfer::Srgb
                                     ? Coefficients::fixed({0.0031308, 12.92, 1 / 2.4, 0.055})
                                     : Coefficients::fixed({0.018, 4.5, 0.45, 0.099});
            if (encode) stage.coarse_function = direction + to_string(transfer) + "_coarsely";
            break;
        case Transfer::Power:
            stage.function = "apply_power";
            stage.coefficients = Coefficients::fixed({encode ? 1 / transfer.gamma : transfer.gamma});
            break;
        case Transfer::Pq:
        case Transfer::Hlg:
            stage.function = direction + to_string(transfer);
            break;
        default:
            return planes;
    }
    return graph.add_each(stage, planes);
}

}  // namespace

Planes encode_curve(Graph& graph, std::string label, const Planes& planes, Transfer transfer) {
    return apply_curve(graph, std::move(label), planes, transfer, true);
}

Planes decode_curve(Graph& graph, std::string label, const Planes& planes, Transfer transfer) {
    return apply_curve(graph, std::move(label), planes, transfer, false);
}

}  // namespace clumen
