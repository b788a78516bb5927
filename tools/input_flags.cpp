#include "tools/input_flags.h"

#include <algorithm>

#include <clumen/base/text.h>

#include "modules/io/headerless.h"
#include "modules/io/path.h"

namespace clumen::cli {
namespace {

bool needs_layout(const std::string& path) {
    const std::string extension = io::extension_of(path);
    return extension.empty() || io::is_headerless_extension(extension) || path.starts_with("sim:") ||
           path.starts_with("/dev/");
}

}  // namespace

void InputFlags::add(const std::string& flag, std::function<void()> apply) {
    flags_.push_back({flag, paths_.size(), std::move(apply)});
}

bool InputFlags::has_own(size_t input, std::string_view name) const {
    return std::ranges::any_of(flags_, [&](const Flag& flag) {
        return flag.name == name && flag.place == input + 1 && !is_shared(flag);
    });
}

bool InputFlags::takes_shared(size_t input, const std::string& name) const {
    if (has_own(input, name) || (name == "--stride" && has_own(input, "--size"))) return false;
    if (name != "--size" && name != "--format" && name != "--stride") return true;
    if (needs_layout(paths_[input])) return true;
    // With no other input to describe, the flag is for the last and its like, whatever their extension.
    for (size_t other = 0; other < paths_.size(); ++other)
        if (needs_layout(paths_[other]) && !has_own(other, "--size")) return false;
    return io::extension_of(paths_[input]) == io::extension_of(paths_.back());
}

void InputFlags::check() const {
    for (auto flag = flags_.begin(); flag != flags_.end(); ++flag) {
        for (auto earlier = flags_.begin(); earlier != flag; ++earlier) {
            if (earlier->name != flag->name || flag->name == "--camera-option") continue;
            // FFmpeg's users put each flag before its input, which would describe the wrong one here.
            if (earlier->place == flag->place || earlier->place == 0)
                fail(ErrorCode::InvalidArgument,
                     "{} is given twice; for several inputs, put each after its own -i", flag->name);
        }
    }
}

void InputFlags::resolve(JobOptions& job) const {
    check();
    for (size_t input = 0; input < paths_.size(); ++input) {
        job.input = {};
        job.selection = {.frames = job.selection.frames, .loop = job.selection.loop};
        for (const Flag& flag : flags_)
            if (is_shared(flag) ? takes_shared(input, flag.name) : flag.place == input + 1) flag.apply();
        job.inputs.push_back({paths_[input], job.input, job.selection});
    }
}

}  // namespace clumen::cli
