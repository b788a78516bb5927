#pragma once

#include "modules/io/ffmpeg/file_bridge.h"

namespace clumen::io {

/// A container that is being read.
class Demuxer {
public:
    explicit Demuxer(InputFile file);

    const InputFile& file() const { return file_; }
    AVFormatContext& container() const { return *container_; }
    std::span<AVStream*> streams() const { return {container_->streams, container_->nb_streams}; }
    Complaints& complaints() { return complaints_; }

    /// Null at the end, or where damage hides the rest; `complaints` then tells of it.
    Av<AVPacket> read();

private:
    InputFile file_;
    FileBridge bridge_{file_};
    Complaints complaints_;
    Av<AVFormatContext> container_;
};

}  // namespace clumen::io
