// Tells what an output is to be, and picks its writer.
#include <clumen/base/text.h>

#include "config.h"
#include "modules/io/ffmpeg/ffmpeg.h"
#include "modules/io/headerless.h"
#include "modules/io/output_file.h"
#include "modules/io/path.h"
#include "modules/io/sequence.h"
#include "modules/io/y4m.h"

namespace clumen::io {
namespace {

struct OutputType {
    std::function<std::unique_ptr<Writer>(const OutputOptions&)> open;
    /// Whether a numbered name means a file for each frame.
    bool can_be_numbered = false;
};

OutputType type_of(const OutputOptions& options, const StreamInfo& source) {
    const std::string name =
        options.container.empty() ? extension_of(options.path) : lowercase(options.container);
    const bool is_y4m = name == "y4m" || name == "yuv4mpegpipe";
    const bool is_headerless = name.empty() || name == "rawvideo" || is_headerless_extension(name);
    if ((is_y4m || is_headerless) && (!options.codec.empty() || !options.codec_options.empty()))
        fail(ErrorCode::InvalidArgument,
             "{} is {}, which has no codec; give it another extension, or --container",
             output_name(options.path), is_y4m ? "Y4M" : "headerless");
    if (is_y4m) return {[&](const OutputOptions& file) { return open_y4m_writer(file, source); }};
    if (is_headerless)
        return {[=](const OutputOptions& file) { return open_headerless_writer(file, name); }, true};
#ifdef HAVE_FFMPEG
    if (is_picture_type(name))
        return {[=](const OutputOptions& file) { return open_picture_writer(file, name); }, true};
    return {[&, name](const OutputOptions& file) { return open_video_writer(file, name, source); }};
#else
    fail(ErrorCode::Unsupported,
         "cannot write {} files: this clumen was built without FFmpeg (--with-ffmpeg), so it writes only "
         ".y4m, .yuv and .raw",
         name);
#endif
}

}  // namespace

std::unique_ptr<Writer> open_writer(const OutputOptions& options, const StreamInfo& source) {
    if (options.path.empty()) fail(ErrorCode::InvalidArgument, "the output's name is empty");
    const OutputType type = type_of(options, source);
    const auto numbered = type.can_be_numbered ? NumberedName::parse(options.path) : std::nullopt;
    if (!numbered) {
        refuse_overwriting(source.files, {options.path});
        return type.open(options);
    }
    const std::vector<std::string> existing = numbered->existing();
    refuse_overwriting(source.files, existing);
    if (!existing.empty() && !options.overwrite) fail_exists(output_name(existing.front()));
    return open_sequence_writer([=](int64_t number) {
        OutputOptions file = options;
        file.path = numbered->path(number);
        return type.open(file);
    });
}

}  // namespace clumen::io
