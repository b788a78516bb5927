#include "modules/io/clip.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/io/path.h"

namespace clumen::io {
namespace {

using Seconds = std::chrono::duration<double>;

/// Containers and users round times, so a frame this much before the start still counts.
constexpr Time start_tolerance = std::chrono::microseconds(500);

FrameFormat with_color(FrameFormat shape, const Colorimetry& color) {
    if (color.matrix != YuvMatrix::Unspecified) shape.color.matrix = color.matrix;
    if (color.range != Range::Unspecified) shape.color.range = color.range;
    if (color.primaries != Primaries::Unspecified) shape.color.primaries = color.primaries;
    if (color.transfer.curve != Transfer::Unspecified) shape.color.transfer = color.transfer;
    return shape;
}

}  // namespace

Clip::Clip(std::string path, InputOptions options, Selection selection)
    : path_(std::move(path)),
      options_(std::move(options)),
      selection_(selection),
      reader_(open_reader(path_, options_)),
      info_(reader_->info()),
      rate_(info_.rate.value_or(options_.rate.value_or(default_rate))) {
    const std::string name = input_name(path_);
    if (selection_.loop && !info_.repeatable)
        fail(ErrorCode::InvalidArgument, "--loop needs a file, but {} can be read only once", name);
    if (info_.rate && options_.rate && !info_.live)
        log(LogLevel::Warning, formatted("{} has its own frame rate, so --fps is ignored", name));
    if (info_.interlaced)
        log(LogLevel::Warning, formatted("{} is interlaced; its fields are processed as one picture", name));
    info_.format = with_color(info_.format, options_.color);
    info_.rate = rate_;
    is_still_ = info_.frames == 1;
    select(selection);
}

void Clip::select(const Selection& selection) {
    selection_ = selection;
    if (info_.endless && !info_.live && !selection_.loop && !selection_.frames) selection_.frames = 1;
    info_.frames = reader_->info().frames;
    if (selection_.loop || info_.endless)
        info_.frames = selection_.frames;
    else if (info_.frames)
        info_.frames =
            std::clamp<int64_t>(*info_.frames - start_index(), 0, selection_.frames.value_or(INT64_MAX));
}

void Clip::use_device(Ref<CLContext> context) {
    context_ = std::move(context);
    reader_->use_device(context_);
}

int64_t Clip::start_index() const {
    const Time* time = std::get_if<Time>(&selection_.start);
    if (!time) return std::get<int64_t>(selection_.start);
    const double index = std::ceil(Seconds(*time - start_tolerance).count() * rate_.num / rate_.den);
    return static_cast<int64_t>(std::max(index, 0.0));
}

Time Clip::time_of(int64_t index) const {
    return Time(std::llround(1e9L * index * rate_.den / rate_.num));
}

void Clip::widen(int64_t before, int64_t after) {
    before_ = std::min(before, start_index());
    after_ = after;
}

std::optional<Time> Clip::start_time() const {
    const Time* time = std::get_if<Time>(&selection_.start);
    if (!time || !info_.time_base) return std::nullopt;
    return info_.first_timestamp + *time - start_tolerance;
}

std::optional<Frame> Clip::read_first() {
    given_in_pass_ = 0;
    if (const auto start = start_time()) {
        // Counted from the first selected frame, not from a start between two, so that several inputs get the
        // same margin. Timestamps are rounded, so it has half a frame to spare.
        const Time from =
            before_ > 0 ? info_.first_timestamp + time_of(start_index() - before_) - time_of(1) / 2 : *start;
        reader_->approach(from);
        auto frame = reader_->read();
        while (frame && frame->timestamp < from && !options_.stop.stop_requested()) frame = reader_->read();
        return frame;
    }
    for (int64_t left = start_index() - before_; left > 0; --left)
        if (options_.stop.stop_requested() || !reader_->skip()) return std::nullopt;
    return reader_->read();
}

std::optional<Frame> Clip::read_next() {
    if (given_ == 0) return read_first();
    if (auto frame = reader_->read(); frame || !selection_.loop) return frame;
    reader_ = open_reader(path_, options_);
    reader_->use_device(context_);
    return read_first();
}

std::optional<Frame> Clip::read() {
    const bool has_all = selected_ == selection_.frames;
    if ((has_all && after_-- <= 0) || options_.stop.stop_requested()) return std::nullopt;
    if (const auto frame = read_next()) return finish(*frame);
    if (has_all || options_.stop.stop_requested()) return std::nullopt;
    reached_end_ = selected_ > 0 && !selection_.loop;
    if (reached_end_) return std::nullopt;
    const auto length = reader_->info().frames;
    if (start_index() == 0) fail(ErrorCode::BadData, "{} has no frame", input_name(path_));
    fail(ErrorCode::BadData, "--start is past the end of {}{}", input_name(path_),
         length ? formatted(", whose frames are 0 to {}", *length - 1) : "");
}

bool Clip::is_selected(const Frame& frame) const {
    if (selected_ > 0) return selected_ != selection_.frames;
    const auto start = start_time();
    return start ? frame.timestamp >= *start : given_ >= before_;
}

Frame Clip::finish(const Frame& frame) {
    Frame result(with_color(frame.format(), options_.color), {frame.planes().begin(), frame.planes().end()});
    result.metadata = frame.metadata;
    result.capture = frame.capture;
    result.ready = frame.ready;
    Time timestamp = time_of(given_);
    Time duration = time_of(given_ + 1) - timestamp;
    Time source_time = time_of(start_index() - before_ + given_in_pass_);
    if (info_.time_base && frame.timestamp) {
        if (given_in_pass_ == 0 && (given_ > 0 || start_index() > 0)) shift_ = end_ - *frame.timestamp;
        timestamp = *frame.timestamp + shift_;
        duration = frame.duration.value_or(duration);
        source_time = *frame.timestamp;
    }
    result.metadata[std::string(source_time_key)] = {Seconds(source_time).count()};
    if (is_selected(frame))
        ++selected_;
    else
        result.metadata[std::string(margin_key)] = {1};
    result.timestamp = timestamp;
    result.duration = duration;
    end_ = timestamp + duration;
    ++given_;
    ++given_in_pass_;
    return result;
}

}  // namespace clumen::io
