#pragma once

#include <clumen/image/color_math.h>
#include <clumen/pipeline/graph.h>

namespace clumen::noise {

/// The channels that a picture is filtered in: brightness, and two of colour unless it is gray. YUV has them
/// already. RGB is rotated into opponent colours, which gathers detail in the first and leaves noise as
/// strong as it was.
class Channels {
public:
    explicit Channels(const Picture& picture);

    size_t count() const { return model_ == ColorModel::Gray ? 1 : 3; }
    /// From the picture's planes to the channels.
    Matrix3 rotation() const;
    /// The value of one 8-bit code.
    double code(size_t channel) const;
    /// Where the input's first plane, or any of RGB, was clipped. Empty if it was not, or has been changed
    /// since.
    const std::optional<std::array<double, 2>>& limits() const { return limits_; }

    Planes split(Graph& graph, const Planes& planes) const;
    /// The picture's planes again. Noise that was clipped has lifted shadows and dulled highlights, which
    /// this undoes; `sigma` gives its standard deviation.
    Planes join(Graph& graph, Planes channels, const std::function<double(const FrameState&)>& sigma) const;

private:
    ColorModel model_;
    bool limited_range_;
    std::optional<std::array<double, 2>> limits_;
};

}  // namespace clumen::noise
