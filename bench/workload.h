// The work that every contender is given.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/contender.h"
#include "tests/reference/image.h"

namespace clumen::bench {

struct Workload;

struct Peer {
    std::string name;
    /// Null where its library is not installed.
    std::function<std::unique_ptr<Contender>(const Workload&, int threads)> make;
    /// Peers have methods of their own. A missing step or a wrong format is further off than this, in codes.
    double worst_rms = 12;
    std::string clock = "host";
};

struct Workload {
    std::string pipeline;
    /// One frame, or a few that play back and forth. They have no padding.
    std::vector<Frame> clip;
    FrameFormat output;
    std::vector<Peer> peers;
    /// What the clip's last frame should ideally become. Without it, that is what clumen's stages make one by
    /// one.
    std::function<reference::Image()> ideal;
    /// clumen must be within a code of `ideal`. Otherwise, it is held to its stages run one by one.
    bool exact = false;
    /// Above one, so many pipelines on one context, each with a thread, are timed beside one alone.
    int streams = 1;
    /// The calling thread's own time is given too.
    bool times_caller = false;

    const FrameFormat& input() const { return clip.front().format(); }

    /// Which of the clip's frames is a stream's frame `index`.
    size_t frame_at(size_t index) const {
        const size_t period = std::max<size_t>(2 * clip.size() - 2, 1);
        return std::min(index % period, period - index % period);
    }

    /// How many inputs and outputs to rotate through, so that none is still in a GPU's cache when it comes
    /// round.
    size_t ring_length() const;
};

struct Size {
    int width = 0;
    int height = 0;
};

struct Recipe {
    std::string name;
    /// Of the input, unless another is asked for.
    Size size;
    std::function<Workload(Size)> make;
};

std::vector<Recipe> developing_recipes();
std::vector<Recipe> converting_recipes();
std::vector<Recipe> enhancing_recipes();
std::vector<Recipe> geometry_recipes();

/// All of those.
const std::vector<Recipe>& recipes();

/// A path in a folder that is removed at exit, for a file that a workload or a peer needs.
std::string scratch_file(const std::string& name);

}  // namespace clumen::bench
