#include <algorithm>
#include <cmath>
#include <numbers>

#include <clumen/pipeline/lower/curves.h>

namespace clumen {
namespace {

/// The quintic that meets m^power at Chebyshev's nodes from 1 to 2, lowest term first. For the standard
/// curves it is within 2 parts in a million.
std::array<double, 6> mantissa_polynomial(double power) {
    std::array<double, 6> sum{};
    const auto node = [](size_t i) { return 1.5 + 0.5 * std::cos(std::numbers::pi * (i + 0.5) / 6); };
    for (size_t i = 0; i < sum.size(); ++i) {
        std::array<double, 6> term{std::pow(node(i), power)};
        for (size_t j = 0; j < sum.size(); ++j)
            for (size_t n = term.size(); j != i && n-- > 0;)
                term[n] = ((n ? term[n - 1] : 0) - node(j) * term[n]) / (node(i) - node(j));
        for (size_t n = 0; n < sum.size(); ++n) sum[n] += term[n];
    }
    return sum;
}

/// For `encode_toe` or `decode_toe` in core/curves.cl.
Coefficients toe_coefficients(Transfer::Curve curve, bool encode) {
    const auto [knee, slope, power, lift] = curve == Transfer::Srgb
                                                ? std::array{0.0031308, 12.92, 1 / 2.4, 0.055}
                                                : std::array{0.018, 4.5, 0.45, 0.099};
    std::vector k =
        encode ? std::vector{knee, slope, lift, power, 1 + lift}
               : std::vector{knee * slope, 1 / slope, lift, 1 / power, std::pow(1 + lift, -1 / power)};
    const double exponent = k[3];
    const double gain = k[4];
    for (int low = 0; low < 8; ++low) k.push_back(gain * std::exp2(exponent * low));
    // A float's exponent has 127 added, so 2^-31 has the high bits 4, and 2^1 has 0.
    for (int high = 0; high < 8; ++high)
        k.push_back(std::exp2(exponent * (8 * (high < 4 ? high : high - 8) + 1)));
    std::ranges::copy(mantissa_polynomial(exponent), std::back_inserter(k));
    return Coefficients::fixed(k);
}

Planes apply_curve(Graph& graph, std::string label, const Planes& planes, Transfer transfer, bool encode) {
    Stage stage{.label = std::move(label), .source = CLSource::builtin("core/curves.cl")};
    const std::string direction = encode ? "encode_" : "decode_";
    switch (transfer.curve) {
        case Transfer::Srgb:
        case Transfer::Bt709:
            stage.function = direction + "toe";
            stage.coefficients = toe_coefficients(transfer.curve, encode);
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
