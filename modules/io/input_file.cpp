#include "modules/io/input_file.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <clumen/base/text.h>

#include "modules/io/path.h"

namespace clumen::io {

InputFile::InputFile(const std::string& path, std::stop_token stop)
    : path_(path),
      stop_(std::move(stop)),
      // Without O_NONBLOCK, opening a named pipe would wait for its writer beyond the reach of `stop`.
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) fail_system("open", name());
    struct stat status {};
    if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return;
    origin_ = lseek(descriptor_, 0, SEEK_CUR);
    size_ = status.st_size - origin_;
}

InputFile::InputFile(InputFile&& other) noexcept
    : path_(std::move(other.path_)),
      stop_(std::move(other.stop_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      size_(other.size_),
      origin_(other.origin_),
      position_(other.position_),
      peeked_(std::move(other.peeked_)) {}

InputFile::~InputFile() {
    if (descriptor_ >= 0) close(descriptor_);
}

std::string InputFile::name() const {
    return input_name(path_);
}

size_t InputFile::read_descriptor(void* bytes, size_t count) const {
    constexpr int stop_check_ms = 100;
    while (size_ || !stopped()) {
        pollfd readable{descriptor_, POLLIN, 0};
        if (!size_ && poll(&readable, 1, stop_check_ms) <= 0) continue;
        const ssize_t got = ::read(descriptor_, bytes, count);
        if (got == 0 && count > 0 && size_ &&
            std::cmp_less(lseek(descriptor_, 0, SEEK_CUR), origin_ + *size_))
            fail(ErrorCode::Io, "{} shrank while it was being read", name());
        if (got >= 0) return got;
        if (errno != EINTR && errno != EAGAIN) fail_system("read", name());
    }
    return 0;
}

std::string_view InputFile::peek(size_t count) {
    while (peeked_.size() < count) {
        std::string more(count - peeked_.size(), '\0');
        const size_t got = read_descriptor(more.data(), more.size());
        if (got == 0) break;
        peeked_.append(more, 0, got);
    }
    return std::string_view(peeked_).substr(0, count);
}

size_t InputFile::read_some(std::span<uint8_t> bytes) {
    size_t got = std::min(peeked_.size(), bytes.size());
    if (got > 0) {
        std::memcpy(bytes.data(), peeked_.data(), got);
        peeked_.erase(0, got);
    } else {
        got = read_descriptor(bytes.data(), bytes.size());
    }
    position_ += got;
    return got;
}

size_t InputFile::read(std::span<uint8_t> bytes) {
    size_t total = 0;
    while (total < bytes.size()) {
        const size_t got = read_some(bytes.subspan(total));
        if (got == 0) break;
        total += got;
    }
    return total;
}

size_t InputFile::skip(size_t count) {
    if (size_) {
        count = std::min<uint64_t>(count, *size_ - std::min(position_, *size_));
        seek(position_ + count);
        return count;
    }
    std::vector<uint8_t> dropped(count);
    return read(dropped);
}

void InputFile::seek(uint64_t position) {
    if (lseek(descriptor_, static_cast<off_t>(origin_ + position), SEEK_SET) < 0)
        fail_system("seek in", name());
    position_ = position;
    peeked_.clear();
}

}  // namespace clumen::io
