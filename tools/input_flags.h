#pragma once

#include <functional>

#include "tools/commands.h"

namespace clumen::cli {

/// Works out which input each flag describes. One that stands between two `-i` belongs to the first of them.
/// Any other holds for every input that lacks its own, though a layout only for those with no header.
class InputFlags {
public:
    /// In the command line's order. `apply` sets `job.input` or `job.selection`.
    void add_input(const std::string& path) { paths_.push_back(path); }
    void add(const std::string& flag, std::function<void()> apply);

    /// Fills in `job.inputs`. Throws if it is not clear what a flag describes.
    void resolve(JobOptions& job) const;

private:
    struct Flag {
        std::string name;
        /// How many inputs come before it.
        size_t place = 0;
        std::function<void()> apply;
    };

    bool is_shared(const Flag& flag) const { return flag.place == 0 || flag.place == paths_.size(); }
    bool has_own(size_t input, std::string_view name) const;
    bool takes_shared(size_t input, const std::string& name) const;
    void check() const;

    std::vector<std::string> paths_;
    std::vector<Flag> flags_;
};

}  // namespace clumen::cli
