// The names that users give encoders and their options.
#pragma once

#include "modules/io/ffmpeg/av.h"
#include "modules/io/writer.h"

namespace clumen::io {

/// By the name of an encoder (`libx265`) or of a codec (`hevc`), or else the usual one's.
const AVCodec& find_encoder(const std::string& name, AVCodecID usual);

/// Sets the user's options, after those that make the encoder visually lossless unless one of theirs sets
/// the quality. Throws on a wrong name or value.
void set_encoder_options(AVCodecContext& encoder, const CodecOptions& options);

}  // namespace clumen::io
