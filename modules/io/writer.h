#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "modules/io/reader.h"

namespace clumen::io {

using CodecOptions = std::vector<std::pair<std::string, std::string>>;

/// What the user says of an output.
struct OutputOptions {
    std::string path;
    /// The type of file, where the extension does not give it.
    std::string container;
    std::string codec;
    CodecOptions codec_options;
    bool overwrite = true;
    bool with_audio = true;
};

/// Takes frames, and makes an output of them at `finish`. Dropped before that, it leaves any file as it was.
class Writer {
public:
    virtual ~Writer() = default;

    /// What to ask of a pipeline that would give `natural` if left alone: what the user `wanted`, with the
    /// pixel format and whatever colorimetry this output dictates. Throws if it cannot hold what is wanted.
    virtual FrameFormat choose(const FrameFormat& natural, FrameFormat wanted) const = 0;
    /// Whether each frame may have a format of its own.
    virtual bool takes_changes() const { return false; }
    /// Whether a second frame would be an error.
    virtual bool holds_one_picture() const { return false; }

    virtual void write(const Frame& frame) = 0;
    /// Audio is cut off after the last frame, unless this is called before `finish`.
    virtual void copy_remaining_audio() {}
    virtual void finish() = 0;
};

/// Opens an output of any type that this build writes. `source` is the `Clip::info` of the input that times
/// the frames. Refuses an output that is one of `source.files`.
std::unique_ptr<Writer> open_writer(const OutputOptions& options, const StreamInfo& source);

}  // namespace clumen::io
