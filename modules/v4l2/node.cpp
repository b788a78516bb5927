#include "modules/v4l2/node.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <clumen/base/text.h>

namespace clumen::v4l2 {

Node::Node(const std::string& path)
    : path_(path), descriptor_(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)) {
    if (descriptor() < 0) fail_to("open");
}

bool Node::ask(unsigned long request, void* argument) const {
    int result = 0;
    do result = ioctl(descriptor(), request, argument);
    while (result < 0 && errno == EINTR);
    if (result < 0 && errno == ENODEV) fail_to("use");
    return result >= 0;
}

void Node::demand(unsigned long request, void* argument, std::string_view deed) const {
    if (!ask(request, argument)) fail_to(deed);
}

void Node::fail_to(std::string_view deed) const {
    const int cause = errno;
    if (cause == ENODEV) fail(ErrorCode::Io, "'{}' has been unplugged", path_);
    if (cause == EBUSY)
        fail(ErrorCode::Io, "'{0}' is busy: another program is using it, and `fuser -v {0}` says which",
             path_);
    std::string_view hint;
    if (cause == ENOENT) hint = "; `clumen devices` lists the cameras";
    if (cause == EACCES) hint = "; join its group with `sudo usermod -aG video $USER`, and log in again";
    if (cause == ENOSPC) hint = "; its USB bus is full, so try a smaller size, a lower rate or mjpeg";
    if (cause == EPIPE) hint = "; the formats along its media graph disagree, as `media-ctl -p` will show";
    fail(ErrorCode::Io, "cannot {} '{}': {}{}", deed, path_, std::generic_category().message(cause), hint);
}

dev_t device_number(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && S_ISCHR(status.st_mode) ? status.st_rdev : 0;
}

bool is_v4l2_device(dev_t number) {
    constexpr unsigned video4linux_major = 81;
    return major(number) == video4linux_major;
}

std::string subdevice_name(const std::string& path) {
    const dev_t number = device_number(path);
    if (!is_v4l2_device(number))
        fail(ErrorCode::InvalidArgument, "'{}' is not a sub-device, such as /dev/v4l-subdev0", path);
    std::string name;
    std::getline(std::ifstream(formatted("/sys/dev/char/{}:{}/name", major(number), minor(number))), name);
    return name.empty() ? path : name;
}

std::vector<NodeName> find_nodes(std::string_view stem) {
    constexpr int kernel_limit = 256;
    std::vector<NodeName> nodes;
    for (int index = 0; index < kernel_limit; ++index) {
        std::string path = formatted("/dev/{}{}", stem, index);
        if (const dev_t number = device_number(path)) nodes.push_back({std::move(path), number});
    }
    return nodes;
}

}  // namespace clumen::v4l2
