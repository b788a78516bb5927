#include "modules/io/y4m.h"

#include <utility>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/io/format_choice.h"
#include "modules/io/uncompressed.h"

namespace clumen::io {
namespace {

constexpr std::string_view frame_marker = "FRAME\n";
constexpr size_t longest_line = 4096;

/// Up to and with the next line feed, which it lacks if the file ends first or the line is too long.
std::string_view peek_line(InputFile& file) {
    // A byte at a time, so as never to wait on a pipe for more than the line.
    for (size_t length = 1;; ++length) {
        const std::string_view line = file.peek(length);
        if (line.size() < length || line.ends_with('\n') || length == longest_line) return line;
    }
}

class Y4mReader : public UncompressedReader {
public:
    Y4mReader(InputFile file, const Y4mHeader& header)
        : UncompressedReader(std::move(file), header.format, 0) {
        info_.rate = header.rate;
        info_.interlaced = header.interlaced;
        file_.skip(peek_line(file_).size());
        const auto length = file_.size();
        if (!length) return;
        const uint64_t left = *length - file_.position();
        info_.frames = left / (frame_marker.size() + frame_bytes_);
        if (info_.frames == 0) report_remainder(0, left - std::min<uint64_t>(left, frame_marker.size()));
    }

private:
    bool next_frame() override {
        const std::string line(peek_line(file_));
        if (line.empty() || file_.stopped()) return false;
        if (line == "FRAME\r\n")
            fail(ErrorCode::BadData,
                 "{} has CR LF line ends: it was written as text, which damages its pixels", file_.name());
        if (!frame_marker.starts_with(line) && !line.starts_with("FRAME "))
            fail(ErrorCode::BadData,
                 "{} has no FRAME line at byte {}: it is damaged, or its frames are not the {} of its header",
                 file_.name(), file_.position(), to_string(info_.format));
        file_.skip(line.size());
        if (line.ends_with('\n') && !file_.peek(1).empty()) return true;
        if (frames_passed_ == 0) report_remainder(0, 0);
        log(LogLevel::Warning,
            formatted("{} is cut off at the start of frame {}", file_.name(), frames_passed_));
        return false;
    }
};

class Y4mWriter : public Writer {
public:
    Y4mWriter(const OutputOptions& options, const StreamInfo& source)
        : file_(options.path, options.overwrite), rate_(source.rate) {}

    FrameFormat choose(const FrameFormat& natural, FrameFormat wanted) const override {
        wanted.pixels =
            choose_pixels(wanted.pixels, ideal_for_video(natural.pixels), Y4mHeader::pixel_formats(), "Y4M");
        return wanted;
    }

    void write(const Frame& frame) override {
        if (!std::exchange(started_, true)) file_.write(Y4mHeader{frame.format(), rate_}.line());
        file_.write(frame_marker);
        write_pixels(file_, frame);
    }

    void finish() override { file_.commit(); }

private:
    OutputFile file_;
    std::optional<Rational> rate_;
    bool started_ = false;
};

}  // namespace

bool is_y4m(InputFile& file) {
    return file.peek(y4m_signature.size()) == y4m_signature;
}

Y4mHeader peek_y4m_header(InputFile& file) {
    const std::string_view line = peek_line(file);
    if (!line.ends_with('\n'))
        fail(ErrorCode::BadData, "the Y4M header of {} has no end in its {} bytes", file.name(), line.size());
    return Y4mHeader::parse(line, file.name());
}

std::unique_ptr<Reader> open_y4m_reader(InputFile file) {
    const Y4mHeader header = peek_y4m_header(file);
    check_input_format(header.format, file.name());
    return std::make_unique<Y4mReader>(std::move(file), header);
}

std::unique_ptr<Writer> open_y4m_writer(const OutputOptions& options, const StreamInfo& source) {
    return std::make_unique<Y4mWriter>(options, source);
}

}  // namespace clumen::io
