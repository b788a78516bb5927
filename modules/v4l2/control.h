#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "modules/v4l2/node.h"

namespace clumen::v4l2 {

/// One of a device's integer, menu or boolean controls.
class Control {
public:
    /// Nothing if the device lacks it. The range is that of this moment.
    static std::optional<Control> find(const std::shared_ptr<const Node>& node, uint32_t id);

    int64_t least() const { return least_; }
    int64_t most() const { return most_; }
    bool is_writable() const { return writable_; }
    /// The valid code that is nearest to `value`.
    int64_t nearest(double value) const;

    int64_t get() const;
    /// Returns the code that the driver took.
    int64_t set(int64_t code) const;

private:
    int64_t transfer(unsigned long request, int64_t code, std::string_view verb) const;

    std::shared_ptr<const Node> node_;
    std::string name_;
    uint32_t id_ = 0;
    int64_t least_ = 0;
    int64_t most_ = 0;
    int64_t step_ = 1;
    bool is_wide_ = false;
    bool writable_ = false;
};

}  // namespace clumen::v4l2
