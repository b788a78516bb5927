#include "modules/v4l2/control.h"

#include <algorithm>
#include <cmath>

#include <linux/videodev2.h>

#include <clumen/base/text.h>

namespace clumen::v4l2 {

std::optional<Control> Control::find(const std::shared_ptr<const Node>& node, uint32_t id) {
    v4l2_query_ext_ctrl about{.id = id};
    if (!node || !node->ask(VIDIOC_QUERY_EXT_CTRL, &about) || about.flags & V4L2_CTRL_FLAG_DISABLED)
        return std::nullopt;
    Control control;
    control.node_ = node;
    control.name_ = text_of(about.name);
    control.id_ = id;
    control.least_ = about.minimum;
    control.most_ = std::max(about.minimum, about.maximum);
    control.step_ = std::max<int64_t>(static_cast<int64_t>(about.step), 1);
    control.is_wide_ = about.type == V4L2_CTRL_TYPE_INTEGER64;
    control.writable_ = !(about.flags & V4L2_CTRL_FLAG_READ_ONLY);
    return control;
}

int64_t Control::nearest(double value) const {
    const int64_t last = (most_ - least_) / step_;
    const double steps = (value - static_cast<double>(least_)) / static_cast<double>(step_);
    // Written so that a NaN gives the least.
    return least_ + step_ * (steps > 0 ? std::llround(std::min(steps, static_cast<double>(last))) : 0);
}

int64_t Control::get() const {
    return transfer(VIDIOC_G_EXT_CTRLS, 0, "read");
}

int64_t Control::set(int64_t code) const {
    return transfer(VIDIOC_S_EXT_CTRLS, code, "set");
}

int64_t Control::transfer(unsigned long request, int64_t code, std::string_view verb) const {
    v4l2_ext_control one{.id = id_};
    if (is_wide_)
        one.value64 = code;
    else
        one.value = static_cast<int32_t>(code);
    v4l2_ext_controls list{.count = 1, .controls = &one};
    node_->demand(request, &list, formatted("{} the control '{}' of", verb, name_));
    return is_wide_ ? one.value64 : one.value;
}

}  // namespace clumen::v4l2
