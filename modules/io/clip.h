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

/// The metadata in which a frame keeps the time that it had in its input, in seconds.
inline constexpr std::string_view source_time_key = "source.time";
/// The metadata that marks a frame outside the selection. See `Clip::widen`.
inline constexpr std::string_view margin_key = "source.margin";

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
    /// Also gives `before` frames before the selection and up to `after` after it, marked with `margin_key`.
    /// Timestamps then start at the first of them. Call it before the first `read`, and not for a loop.
    void widen(int64_t before, int64_t after);
    /// How many frames come before the selection, at the nominal rate.
    int64_t start_index() const;
    void use_device(Ref<CLContext> context);

    /// Throws, rather than end, if there is not even one frame.
    std::optional<Frame> read();
    /// Whether `read` has come to the end of the input itself.
    bool reached_end() const { return reached_end_; }

private:
    Time time_of(int64_t index) const;
    /// Where the selection starts at a time and the frames have their own: the least that is in it.
    std::optional<Time> start_time() const;
    std::optional<Frame> read_first();
    std::optional<Frame> read_next();
    bool is_selected(const Frame& frame) const;
    Frame finish(const Frame& frame);

    std::string path_;
    InputOptions options_;
    Selection selection_;
    Ref<CLContext> context_;
    std::unique_ptr<Reader> reader_;
    StreamInfo info_;
    Rational rate_;
    bool is_still_ = false;
    int64_t before_ = 0;
    int64_t after_ = 0;
    /// All frames, those that are selected, and those since the input was last opened.
    int64_t given_ = 0;
    int64_t selected_ = 0;
    int64_t given_in_pass_ = 0;
    Time shift_{};
    Time end_{};
    bool reached_end_ = false;
};

}  // namespace clumen::io
