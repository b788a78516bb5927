#include <algorithm>

#include <clumen/pipeline/combined_coefficients.h>
#include <clumen/pipeline/lower/endpoints.h>
#include <clumen/pipeline/lower/linear.h>
#include <clumen/pipeline/plan/folding.h>

namespace clumen {
namespace {

Numbers gains_after_gains(const Numbers& first, Numbers second) {
    for (size_t gain = 0; gain < second.size(); gain += 2) {
        second[gain + 1] += second[gain] * first[(gain + 1) % first.size()];
        second[gain] *= first[gain % first.size()];
    }
    return second;
}

Numbers matrix_after_matrix(const Numbers& first, Numbers second) {
    Numbers product(second.size());
    for (size_t row = 0; row < second.size(); row += 4) {
        product[row + 3] = second[row + 3];
        for (size_t column = 0; column < 4; ++column)
            for (size_t i = 0; i < 3; ++i) product[row + column] += second[row + i] * first[4 * i + column];
    }
    return product;
}

/// `gains` has a gain and an offset for each row.
Numbers gains_after_matrix(const Numbers& gains, Numbers rows) {
    for (size_t i = 0; i < rows.size(); ++i)
        rows[i] = rows[i] * gains[i / 4 * 2] + (i % 4 == 3 ? gains[i / 4 * 2 + 1] : 0);
    return rows;
}

/// `gain` is a gain and an offset for the first channel.
Numbers matrix_after_gain(const Numbers& gain, Numbers rows) {
    for (size_t row = 0; row < rows.size(); row += 4) {
        rows[row + 3] += rows[row] * gain[1];
        rows[row] *= gain[0];
    }
    return rows;
}

bool calls(const Node& node, std::string_view function) {
    return node.is<Stage>() && node.as<Stage>()->function == function;
}

bool is_matrix(const Node& node) {
    return calls(node, matrix_function(node.outputs.size())) || calls(node, from_yuv_function);
}

Coefficients& coefficients_of(Node& node) {
    return std::get<Stage>(node.work).coefficients;
}

class Folder {
public:
    explicit Folder(Dataflow& flow) : flow_(flow), readers_(flow.planes.size()) {
        for (const Node& node : flow.nodes)
            for (const int plane : planes_read(node)) ++readers_[plane];
        for (const PlaneInfo& plane : flow.planes)
            if (plane.frame_offset != 0) ++readers_[plane.source];
    }

    void run() {
        for (Node& node : flow_.nodes) {
            if (calls(node, gains_function)) {
                fold_gains(node);
                fold_input_codes(node, gains_after_gains);
            } else if (calls(node, from_yuv_function)) {
                fold_input_codes(node, matrix_after_gain);
            } else if (is_matrix(node)) {
                fold_matrix(node);
            }
        }
        for (Node& node : flow_.nodes)
            if (is_matrix(node)) fold_output_codes(node, flow_.nodes.back());
    }

private:
    bool is_stored(const Node& node) const {
        return std::ranges::any_of(node.outputs,
                                   [&](int plane) { return flow_.stored_planes.contains(plane); });
    }

    bool is_read_once(const Node& node) const {
        return !is_stored(node) &&
               std::ranges::all_of(node.outputs, [&](int plane) { return readers_[plane] == 1; });
    }

    void absorb(Node& node, int index, decltype(Combination::join) join) {
        Node& earlier = flow_.nodes[index];
        coefficients_of(node) = combine(coefficients_of(earlier), coefficients_of(node), std::move(join));
        node.inputs = earlier.inputs;
        node.absorbed = earlier.absorbed;
        node.absorbed.push_back(index);
    }

    /// For the node's first plane.
    void fold_input_codes(Node& node, decltype(Combination::join) join) {
        Plane& input = node.inputs[0].planes[0];
        PlaneInfo info = flow_.planes[input.id];
        if (info.origin != PlaneInfo::Origin::Input || std::exchange(info.as_stored, true)) return;
        const CodeScale stored = stored_scale(flow_.inputs[info.source], info.component);
        coefficients_of(node) =
            combine(Coefficients::fixed({stored.scale, stored.bias}), coefficients_of(node), std::move(join));
        input.id = static_cast<int>(flow_.planes.size());
        flow_.planes.push_back(info);
    }

    void fold_gains(Node& node) {
        const int index = flow_.producer(planes_read(node)[0]);
        if (index < 0 || !calls(flow_.nodes[index], gains_function)) return;
        // Going round a stage that others read must not put its own input in memory too.
        const Node& earlier = flow_.nodes[index];
        if (is_read_once(earlier) || (!is_stored(earlier) && flow_.producer(planes_read(earlier)[0]) < 0))
            absorb(node, index, gains_after_gains);
    }

    void fold_matrix(Node& node) {
        const std::vector<int> read = planes_read(node);
        const int index = flow_.producer(read[0]);
        if (index < 0) return;
        const Node& earlier = flow_.nodes[index];
        if (is_matrix(earlier) && earlier.outputs == read && is_read_once(earlier))
            absorb(node, index, matrix_after_matrix);
    }

    void fold_output_codes(Node& node, Node& pack) {
        if (flow_.output.pixels.sample_type() == SampleType::F32 || !is_read_once(node)) return;
        const std::vector<int> packed = planes_read(pack);
        std::vector<int> components;
        Numbers gains;
        for (const int plane : node.outputs) {
            const auto place = std::ranges::find(packed, plane);
            if (place == packed.end()) return;
            components.push_back(static_cast<int>(place - packed.begin()));
            const CodeScale rounding = to_rounded_code(flow_.output, components.back());
            gains.insert(gains.end(), {rounding.scale, rounding.bias});
        }
        coefficients_of(node) =
            combine(Coefficients::fixed(gains), coefficients_of(node), gains_after_matrix);
        std::get<Node::Pack>(pack.work).scaled.insert(components.begin(), components.end());
    }

    Dataflow& flow_;
    std::vector<int> readers_;
};

}  // namespace

void fold_linear_stages(Dataflow& flow) {
    Folder(flow).run();
}

}  // namespace clumen
