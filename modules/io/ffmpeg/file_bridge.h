#pragma once

#include <exception>

#include "modules/io/ffmpeg/av.h"
#include "modules/io/input_file.h"
#include "modules/io/output_file.h"

namespace clumen::io {

/// Lets a container read or write one of clumen's files, and no other.
class FileBridge {
public:
    explicit FileBridge(InputFile& file);
    explicit FileBridge(OutputFile& file);
    FileBridge(const FileBridge&) = delete;
    FileBridge& operator=(const FileBridge&) = delete;

    void attach(AVFormatContext& container);

    /// Throws what the file threw, which could not pass through FFmpeg.
    void rethrow() const;

private:
    template <typename Call>
    static int64_t guarded(void* bridge, Call call) noexcept;

    InputFile* input_ = nullptr;
    OutputFile* output_ = nullptr;
    std::exception_ptr failure_;
    Av<AVIOContext> io_;
};

}  // namespace clumen::io
