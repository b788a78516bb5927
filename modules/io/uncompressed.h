// What headerless and Y4M files share: planes one after another, as they lie in memory.
#pragma once

#include "modules/io/input_file.h"
#include "modules/io/output_file.h"
#include "modules/io/reader.h"

namespace clumen::io {

class UncompressedReader : public Reader {
public:
    std::optional<Frame> read() override;
    bool skip() override;

protected:
    UncompressedReader(InputFile file, const FrameFormat& shape, size_t stride);

    /// Moves to the first byte of the next frame's pixels. False at the end.
    virtual bool next_frame() = 0;
    /// Ends the message about `length` bytes of pixels that are not whole frames.
    virtual std::string advice(uint64_t /*length*/) const { return {}; }

    /// Bytes left over after whole frames are a warning, and with no whole frame an error.
    void report_remainder(int64_t whole_frames, size_t remainder) const;

    InputFile file_;
    size_t stride_;
    size_t frame_bytes_;
    int64_t frames_passed_ = 0;

private:
    bool count_frame(size_t bytes_got);
    void check_depth(const Frame& frame);

    bool warned_of_depth_ = false;
};

/// Without padding.
void write_pixels(OutputFile& file, const Frame& frame);

}  // namespace clumen::io
