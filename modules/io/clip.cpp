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
        log(LogLevel::Warning, format("{} has its own frame rate, so --fps is ignored", name));
    if (info_.interlaced)
        log(LogLevel::Warning, format("{} is interlaced; its fields are processed as one picture", name));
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

std::optional<Frame> Clip::read_first() {
    const Time* time = std::get_if<Time>(&selection_.start);
    if (time && info_.time_base) {
        const Time start = info_.first_timestamp + *time - start_tolerance;
        reader_->approach(start);
        auto frame = reader_->read();
        while (frame && frame->timestamp < start && !options_.stop.stop_requested()) frame = reader_->read();
        return frame;
    }
    for (int64_t left = start_index(); left > 0; --left)
        if (options_.stop.stop_requested() || !reader_->skip()) return std::nullopt;
    return reader_->read();
}

std::optional<Frame> Clip::read() {
    if (given_ == selection_.frames || options_.stop.stop_requested()) return std::nullopt;
    if (given_ > 0) {
        if (const auto frame = reader_->read()) return finish(*frame, false);
        reached_end_ = !selection_.loop;
        if (reached_end_) return std::nullopt;
        reader_ = open_reader(path_, options_);
        reader_->use_device(context_);
    }
    const auto frame = read_first();
    if (options_.stop.stop_requested()) return std::nullopt;
    if (frame) return finish(*frame, true);
    const auto length = reader_->info().frames;
    if (start_index() == 0) fail(ErrorCode::BadData, "{} has no frame", input_name(path_));
    fail(ErrorCode::BadData, "--start is past the end of {}{}", input_name(path_),
         length ? format(", whose frames are 0 to {}", *length - 1) : "");
}

Frame Clip::finish(const Frame& frame, bool is_first_of_pass) {
    Frame result(with_color(frame.format(), options_.color), {frame.planes().begin(), frame.planes().end()});
    result.metadata = frame.metadata;
    result.capture = frame.capture;
    result.ready = frame.ready;
    Time timestamp = time_of(given_);
    Time duration = time_of(given_ + 1) - timestamp;
    if (info_.time_base && frame.timestamp) {
        if (is_first_of_pass && (given_ > 0 || start_index() > 0)) shift_ = end_ - *frame.timestamp;
        timestamp = *frame.timestamp + shift_;
        duration = frame.duration.value_or(duration);
        result.metadata[std::string(source_time_key)] = {Seconds(*frame.timestamp).count()};
    }
    result.timestamp = timestamp;
    result.duration = duration;
    end_ = timestamp + duration;
    ++given_;
    return result;
}

}  // namespace clumen::io
