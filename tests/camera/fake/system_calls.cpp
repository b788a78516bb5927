// Stands between the program and the C library, and passes on whatever is not about a camera.
#undef _FORTIFY_SOURCE

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <span>

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "tests/camera/fake/machine.h"

namespace fake {
namespace {

std::recursive_mutex mutex;
/// Never freed, since files are closed until the process is gone.
Machine* current = nullptr;
/// By descriptor.
std::array<std::atomic<Device*>, 1024> files;

Device* device_at(int descriptor) {
    return descriptor >= 0 && descriptor < std::ssize(files) ? files[descriptor].load() : nullptr;
}

bool is_ours(std::string_view path) {
    return path.starts_with("/dev/video") || path.starts_with("/dev/v4l") || path.starts_with("/dev/media");
}

int refuse(int cause) {
    errno = cause;
    return -1;
}

#define REAL(name) reinterpret_cast<decltype(&::name)>(dlsym(RTLD_NEXT, #name))

/// Sets the events of our files, and returns how many have any.
int poll_ours(std::span<pollfd> all) {
    const Inspection held;
    int count = 0;
    for (pollfd& one : all) {
        Device* device = device_at(one.fd);
        if (!device) continue;
        const int events = device == device->clock ? device->clock->advance() : 0;
        one.revents = static_cast<short>((events | (device->clock->events.empty() ? 0 : POLLPRI)) &
                                         (one.events | POLLERR));
        count += one.revents != 0;
    }
    return count;
}

}  // namespace

Inspection::Inspection() : lock(mutex), machine(current) {
    const char* words = std::getenv("FAKE_CAMERA");
    if (!machine) machine = current = new Machine(words ? words : "");
}

void reset(const std::string& words) {
    const std::scoped_lock lock(mutex);
    delete current;
    current = new Machine(words);
}

int open_files() {
    return static_cast<int>(std::ranges::count_if(files, [](const auto& file) { return file.load(); }));
}

}  // namespace fake

using namespace fake;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
#pragma GCC visibility push(default)
extern "C" {

int stat(const char* path, struct stat* status) noexcept {
    if (!is_ours(path)) return fstatat(AT_FDCWD, path, status, 0);
    const Inspection machine;
    const auto found = machine->devices.find(path);
    if (found == machine->devices.end()) return refuse(ENOENT);
    *status = {};
    status->st_mode = S_IFCHR | 0660;
    status->st_rdev = makedev(found->second->major, found->second->minor);
    return 0;
}

/// media-ctl finds a device's name through sysfs.
ssize_t readlink(const char* path, char* target, size_t size) noexcept {
    if (std::string_view(path).starts_with("/sys/dev/char/81:")) {
        const Inspection machine;
        for (const auto& [name, device] : machine->devices)
            if (path == "/sys/dev/char/81:" + std::to_string(device->minor))
                return static_cast<ssize_t>(name.copy(target, size));
    }
    return readlinkat(AT_FDCWD, path, target, size);
}

int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    if (!is_ours(path)) return openat(AT_FDCWD, path, flags, mode);
    const Inspection machine;
    if (!machine->devices.contains(path)) return refuse(ENOENT);
    if (machine->scene.has("forbidden")) return refuse(EACCES);
    const int descriptor = eventfd(0, EFD_CLOEXEC);
    files.at(descriptor) = machine->devices.at(path).get();
    return descriptor;
}

int close(int descriptor) {
    static const auto real = REAL(close);
    if (Device* device = device_at(descriptor)) {
        const Inspection held;
        files[descriptor] = nullptr;
        device->closed(descriptor);
    }
    return real(descriptor);
}

int ioctl(int descriptor, unsigned long request, ...) noexcept {
    static const auto real = REAL(ioctl);
    va_list rest;
    va_start(rest, request);
    void* argument = va_arg(rest, void*);
    va_end(rest);
    Device* device = device_at(descriptor);
    if (!device) return real(descriptor, request, argument);
    const Inspection machine;
    const int cause = machine->unplugged ? ENODEV : device->call(request, argument, descriptor);
    if (request == VIDIOC_SUBDEV_S_FMT || request == MEDIA_IOC_SETUP_LINK) machine->keep_state(true);
    return cause ? refuse(cause) : 0;
}

void* mmap(void* address, size_t length, int protection, int flags, int descriptor, off_t offset) noexcept {
    if (device_at(descriptor))
        return mmap64(address, length, protection, flags, static_cast<int>(offset >> 12), 0);
    return mmap64(address, length, protection, flags, descriptor, offset);
}

int poll(pollfd* first, nfds_t count, int timeout) {
    static const auto real = REAL(poll);
    const std::span all(first, count);
    if (std::ranges::none_of(all, device_at, &pollfd::fd)) return real(first, count, timeout);
    // Our descriptors are never ready by themselves, so this only waits a little for the others.
    for (int wait = 0;; wait = 1) {
        if (const int ready = real(first, count, wait)) return ready;
        if (const int ready = poll_ours(all)) return ready;
    }
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
