// The kernel's device files: /dev/videoN, /dev/v4l-subdevN and /dev/mediaN.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "modules/va/descriptor.h"

namespace clumen::v4l2 {

/// An open device file, which never blocks. Its errors name the cause and the remedy.
class Node {
public:
    explicit Node(const std::string& path);

    const std::string& path() const { return path_; }
    int descriptor() const { return descriptor_.get(); }

    /// An ioctl that a driver may lack or decline; `errno` then says why. Throws only if the device is gone.
    bool ask(unsigned long request, void* argument) const;
    /// An ioctl that must succeed. `deed` completes "cannot ... 'PATH'".
    void demand(unsigned long request, void* argument, std::string_view deed) const;
    /// Throws for `errno`.
    [[noreturn]] void fail_to(std::string_view deed) const;

private:
    std::string path_;
    Descriptor descriptor_;
};

struct NodeName {
    std::string path;
    dev_t number;
};

/// The files /dev/`stem`N that there are, by rising N.
std::vector<NodeName> find_nodes(std::string_view stem);

/// Zero unless `path` is a character device.
dev_t device_number(const std::string& path);

/// What the kernel calls the sub-device at `path`, or else the path. Throws if it is no V4L2 device.
std::string subdevice_name(const std::string& path);

bool is_v4l2_device(dev_t number);

/// Of a fixed array in one of the kernel's structures.
template <typename Char, size_t N>
std::string text_of(const Char (&characters)[N]) {  // NOLINT(modernize-avoid-c-arrays)
    const auto* start = reinterpret_cast<const char*>(characters);
    return {start, strnlen(start, N)};
}

}  // namespace clumen::v4l2
