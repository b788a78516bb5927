#include "modules/io/headerless.h"

#include <clumen/base/text.h>

#include "modules/io/format_choice.h"
#include "modules/io/uncompressed.h"

namespace clumen::io {
namespace {

FrameFormat described_format(const InputFile& file, const InputOptions& options) {
    std::vector<std::string> missing;
    if (options.width == 0) missing.emplace_back("--size WxH");
    if (!options.pixels) missing.emplace_back("--format");
    if (!missing.empty())
        fail(ErrorCode::InvalidArgument, "to read {} as headerless frames, give {}", file.name(),
             join(missing, " and "));
    return {options.pixels, options.width, options.height};
}

class HeaderlessReader : public UncompressedReader {
public:
    HeaderlessReader(InputFile file, const FrameFormat& shape, size_t stride)
        : UncompressedReader(std::move(file), shape, stride) {
        const auto length = file_.size();
        if (!length) return;
        // Said now, since a wrong description may well end the run before the last frame.
        const int64_t whole_frames = *length / frame_bytes_;
        const size_t remainder = *length % frame_bytes_;
        if (remainder != 0 && is_one_larger_frame(shape, *length))
            report_remainder(0, *length);
        else
            report_remainder(whole_frames, remainder);
        info_.frames = whole_frames;
    }

private:
    bool next_frame() override {
        return info_.frames ? frames_passed_ < *info_.frames : !file_.peek(1).empty();
    }

    std::string advice(uint64_t length) const override {
        return likely_layouts(info_.format, stride_, length);
    }
};

class HeaderlessWriter : public Writer {
public:
    HeaderlessWriter(const OutputOptions& options, std::string extension)
        : file_(options.path, options.overwrite), extension_(std::move(extension)) {}

    FrameFormat choose(const FrameFormat& natural, FrameFormat wanted) const override {
        if (!wanted.pixels)
            wanted.pixels = extension_ == "yuv" ? ideal_for_video(natural.pixels)
                                                : PixelFormat::find(extension_).value_or(natural.pixels);
        return wanted;
    }

    void write(const Frame& frame) override { write_pixels(file_, frame); }
    void finish() override { file_.commit(); }

private:
    OutputFile file_;
    std::string extension_;
};

}  // namespace

bool is_headerless_extension(const std::string& extension) {
    return extension == "raw" || extension == "yuv" || extension == "bin" || PixelFormat::find(extension);
}

std::unique_ptr<Reader> open_headerless_reader(InputFile file, const InputOptions& options) {
    const FrameFormat shape = described_format(file, options);
    return std::make_unique<HeaderlessReader>(std::move(file), shape, options.stride);
}

std::unique_ptr<Writer> open_headerless_writer(const OutputOptions& options, const std::string& extension) {
    return std::make_unique<HeaderlessWriter>(options, extension);
}

}  // namespace clumen::io
