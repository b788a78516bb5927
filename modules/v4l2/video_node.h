#pragma once

#include "modules/v4l2/mode.h"
#include "modules/v4l2/node.h"

namespace clumen::v4l2 {

/// A /dev/videoN that captures. Single-planar drivers are shown in the multi-planar API's terms.
class VideoNode : public Node {
public:
    /// Throws if it is another kind of file.
    explicit VideoNode(const std::string& path);

    /// "HD Webcam (uvcvideo)".
    const std::string& name() const { return name_; }
    v4l2_buf_type buffer_type() const { return type_; }
    bool is_multi_planar() const { return type_ == V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE; }

    /// Throws if the driver has only formats that clumen cannot use.
    std::vector<Mode> modes() const;

    v4l2_pix_format_mplane shape() const;
    /// Returns what the driver makes of it, and throws if that is another mode.
    v4l2_pix_format_mplane set_shape(const Choice& choice) const;

    /// Sets the rate, if one is given and the driver can. Returns the rate, if the driver says.
    std::optional<Rational> settle_rate(std::optional<Rational> wanted) const;

private:
    void add_sizes(const Encoding& encoding, std::vector<Mode>& modes) const;
    void add_rates(Mode& mode) const;
    v4l2_pix_format_mplane unify(const v4l2_format& either) const;

    std::string name_;
    v4l2_buf_type type_;
};

/// The reciprocal of one of V4L2's frame intervals, if it is one.
std::optional<Rational> rate_of(v4l2_fract interval);
v4l2_fract interval_of(Rational rate);

}  // namespace clumen::v4l2
