#pragma once

#include <utility>

#include <unistd.h>

namespace clumen {

/// Owns a file descriptor, unless that is negative.
class Descriptor {
public:
    explicit Descriptor(int owned) noexcept : fd_(owned) {}
    Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
    Descriptor& operator=(Descriptor&&) = delete;
    ~Descriptor() {
        if (fd_ >= 0) close(fd_);
    }

    int get() const noexcept { return fd_; }
    int release() noexcept { return std::exchange(fd_, -1); }

private:
    int fd_;
};

}  // namespace clumen
