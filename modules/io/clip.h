#pragma once

#include <variant>

#include "modules/io/reader.h"

namespace clumen::io {

/// The part of an input that the user wants.
struct Selection {
    /// A frame's number, counted from 0, or the time since the first frame.
    std::variant<int64_t, Time> start = int64_t{0};
    std::optional<int64_t> frames;
    /// Goes back to `start` at the end.
    bool loop = false;
};

/// The metadata in which a frame of a timed input keeps the timestamp that it had there, in seconds.
inline constexpr std::string_view source_time_key = "source.time";

/// The selected frames of an input, with the user's colorimetry, each with a timestamp and a duration.
/// Timestamps are the input's own, but start from zero after a cut and go on rising through a loop.
class Clip {
public:
    Clip(std::string path, InputOptions options, Selection selection);

    /// Always has a rate, and counts the selected frames.
    const StreamInfo& info() const { return info_; }
    /// Whether the input or the user gave that rate.
    bool is_timed() const { return reader_->info().rate || options_.rate; }
    bool is_still() const { return is_still_; }
    /// In place of the constructor's, before the first `read`.
    void select(const Selection& selection);
    void use_device(Ref<CLContext> context);

    /// Throws, rather than end, if there is not even one frame.
    std::optional<Frame> read();
    /// Whether `read` has come to the end of the input itself.
    bool reached_end() const { return reached_end_; }

private:
    int64_t start_index() const;
    Time time_of(int64_t index) const;
    std::optional<Frame> read_first();
    Frame finish(const Frame& frame, bool is_first_of_pass);

    std::string path_;
    InputOptions options_;
    Selection selection_;
    Ref<CLContext> context_;
    std::unique_ptr<Reader> reader_;
    StreamInfo info_;
    Rational rate_;
    bool is_still_ = false;
    int64_t given_ = 0;
    Time shift_{};
    Time end_{};
    bool reached_end_ = false;
};

}  // namespace clumen::io
