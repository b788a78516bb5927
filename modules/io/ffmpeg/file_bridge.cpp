#include "modules/io/ffmpeg/file_bridge.h"

extern "C" {
#include <libavutil/opt.h>
}

namespace clumen::io {
namespace {

constexpr int buffer_bytes = 1 << 16;

uint8_t* new_buffer() {
    auto* buffer = static_cast<uint8_t*>(av_malloc(buffer_bytes));
    if (!buffer) throw std::bad_alloc();
    return buffer;
}

int64_t seek_input(InputFile& file, int64_t offset, int whence) {
    const auto size = static_cast<int64_t>(file.size().value_or(0));
    if (whence == AVSEEK_SIZE) return size;
    if (whence == SEEK_END) offset += size;
    if (whence == SEEK_CUR) offset += static_cast<int64_t>(file.position());
    if (offset < 0) return AVERROR(EINVAL);
    // A damaged index can point further than the file system can seek.
    file.seek(std::min(offset, size));
    return offset;
}

}  // namespace

template <typename Call>
int64_t FileBridge::guarded(void* bridge, Call call) noexcept {
    FileBridge& self = *static_cast<FileBridge*>(bridge);
    try {
        return call(self);
    } catch (...) {
        self.failure_ = std::current_exception();
        return AVERROR(EIO);
    }
}

FileBridge::FileBridge(InputFile& file) : input_(&file) {
    const auto read = [](void* bridge, uint8_t* bytes, int count) {
        const int64_t got = guarded(bridge, [&](FileBridge& self) {
            return self.input_->read_some({bytes, static_cast<size_t>(count)});
        });
        return got == 0 ? AVERROR_EOF : static_cast<int>(got);
    };
    const auto seek = [](void* bridge, int64_t offset, int whence) {
        return guarded(bridge, [&](FileBridge& self) { return seek_input(*self.input_, offset, whence); });
    };
    io_ = own(avio_alloc_context(new_buffer(), buffer_bytes, 0, this, read, nullptr,
                                 file.size() ? +seek : nullptr));
}

FileBridge::FileBridge(OutputFile& file) : output_(&file) {
    // `bytes` is const from FFmpeg 7 on.
    const auto write = [](void* bridge, auto* bytes, int count) {
        return static_cast<int>(guarded(bridge, [&](FileBridge& self) {
            self.output_->write({bytes, static_cast<size_t>(count)});
            return count;
        }));
    };
    const auto seek = [](void* bridge, int64_t offset, int whence) -> int64_t {
        if (whence == AVSEEK_SIZE) return AVERROR(ENOSYS);
        return guarded(bridge, [&](FileBridge& self) { return self.output_->seek(offset, whence); });
    };
    io_ = own(avio_alloc_context(new_buffer(), buffer_bytes, 1, this, nullptr, write,
                                 file.is_stream() ? nullptr : +seek));
}

void FileBridge::attach(AVFormatContext& container) {
    container.pb = io_.get();
    container.flags |= AVFMT_FLAG_CUSTOM_IO;
    // Playlists name other files and addresses. No protocol has this name, so none of them opens.
    if (av_opt_set(&container, "protocol_whitelist", "none", 0) < 0) throw std::bad_alloc();
}

void FileBridge::rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
}

}  // namespace clumen::io
