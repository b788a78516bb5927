#include "tools/inputs.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/pipeline/regions.h>

#include "modules/io/path.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

/// The greatest `--start` is past the integers once it is a double.
int64_t whole_frames(double frames) {
    return std::llround(std::min(frames, 1e18));
}

}  // namespace

std::vector<FrameFormat> formats_of(const FrameSet& frames) {
    std::vector<FrameFormat> formats(frames.size());
    std::ranges::transform(frames, formats.begin(), &Frame::format);
    return formats;
}

Inputs::Inputs(const JobOptions& options) {
    auto handlers_files = Pipeline::files(options.description.value_or(""));
    std::ranges::copy(Pipeline::files(options.compare.value_or("")), std::back_inserter(handlers_files));
    if (std::ranges::count(options.inputs, "-", &InputChoice::path) > 1)
        fail(ErrorCode::InvalidArgument, "standard input can be only one of the inputs");
    if (constexpr size_t most_inputs = 64; options.inputs.size() > most_inputs)
        fail(ErrorCode::InvalidArgument, "there are {} inputs, over the limit of {}", options.inputs.size(),
             most_inputs);
    for (const InputChoice& input : options.inputs) {
        names_.push_back(io::input_name(input.path));
        clips_.emplace_back(input.path, input.options, input.selection);
        stop_ = input.options.stop;
    }
    choose_leader(options.inputs);
    info_ = clips_[leader_].info();
    info_.format = clips_.front().info().format;
    for (const auto& [index, follower] : followers_) {
        const io::StreamInfo& other = clips_[index].info();
        info_.in_step |= other.in_step;
        info_.live |= other.live;
        info_.files.insert(info_.files.end(), other.files.begin(), other.files.end());
    }
    has_margins_ = !options.inputs[leader_].selection.loop && !info_.live && !info_.endless;
    info_.files.insert(info_.files.end(), handlers_files.begin(), handlers_files.end());
    if (!options.programs.empty()) info_.files.push_back(options.programs);
}

void Inputs::choose_leader(const std::vector<InputChoice>& choices) {
    const auto moving = std::ranges::find_if_not(clips_, &io::Clip::is_still);
    leader_ = moving == clips_.end() ? 0 : moving - clips_.begin();
    for (size_t index = 0; index < clips_.size(); ++index) {
        if (index == leader_) continue;
        io::Clip& clip = clips_[index];
        // --frames counts the leader's, and a faster input gives more in that time.
        io::Selection selection = choices[index].selection;
        selection.frames = INT64_MAX;
        clip.select(clip.is_still() ? io::Selection{} : selection);
        followers_.try_emplace(index, clip, clip.is_timed() && clips_[leader_].is_timed());
    }
}

std::vector<FrameFormat> Inputs::formats() const {
    std::vector<FrameFormat> formats(clips_.size());
    std::ranges::transform(clips_, formats.begin(), [](const io::Clip& clip) { return clip.info().format; });
    return formats;
}

double Inputs::pace_of(size_t input) const {
    const auto rate = [&](size_t index) {
        const Rational given = *clips_[index].info().rate;
        return 1.0 * given.num / given.den;
    };
    return clips_[input].is_timed() && clips_[leader_].is_timed() ? rate(input) / rate(leader_) : 1;
}

int64_t Inputs::frames_before() const {
    int64_t least = has_margins_ ? clips_[leader_].start_index() : 0;
    for (const auto& [index, follower] : followers_)
        if (!clips_[index].is_still())
            least = std::min(least, whole_frames(clips_[index].start_index() / pace_of(index)));
    return least;
}

void Inputs::widen(int64_t before, int64_t after) {
    if (!has_margins_) return;
    before = std::min(before, frames_before());
    for (size_t index = 0; index < clips_.size(); ++index)
        if (!clips_[index].is_still()) clips_[index].widen(whole_frames(before * pace_of(index)), after);
}

void Inputs::use_device(const Ref<CLContext>& context) {
    for (io::Clip& clip : clips_) clip.use_device(context);
}

std::optional<FrameSet> Inputs::read() {
    const auto lead = clips_[leader_].read();
    if (!lead) return std::nullopt;
    const io::Time time = lead->timestamp.value_or(io::Time{});
    if (!origin_) origin_ = time;
    const bool is_margin = lead->metadata.contains(io::margin_key);
    FrameSet frames(clips_.size());
    frames[leader_] = *lead;
    for (auto& [index, follower] : followers_) {
        auto frame = follower.at(time - *origin_);
        if (!frame && !stop_.stop_requested() && !(is_margin && frames_read_ > 0))
            log(LogLevel::Warning, formatted("{} ends before {}, so the output ends after {}", names_[index],
                                             names_[leader_], counted(frames_read_, "frame")));
        if (!frame) return std::nullopt;
        frames[index] = std::move(*frame);
    }
    // A pipeline takes these from its first input.
    frames.front().timestamp = lead->timestamp;
    frames.front().duration = lead->duration;
    for (const auto& [key, numbers] : lead->metadata) frames.front().metadata[key] = numbers;
    if (info_.live) frames.front().metadata[live_key] = {1};
    frames_read_ += !is_margin;
    return frames;
}

void Inputs::naming(const std::function<void()>& work, std::vector<FrameFormat> formats) const {
    try {
        work();
    } catch (const Error& error) {
        const bool may_be_about_them =
            error.code() == ErrorCode::InvalidArgument || error.code() == ErrorCode::Unsupported;
        if (clips_.size() == 1 || !may_be_about_them) throw;
        if (formats.empty()) formats = this->formats();
        std::vector<std::string> each(clips_.size());
        for (size_t i = 0; i < each.size(); ++i)
            each[i] = formatted("{} ({})", names_[i], to_string(formats[i]));
        fail(error.code(), "{}; the inputs are {}", error.what(), join(each, ", "));
    }
}

}  // namespace clumen::cli
