#pragma once

#include "modules/enhance/noise/channels.h"

namespace clumen::noise {

/// A denoiser's `sigma`, `strength` and `quality`.
std::vector<Parameter> parameters(std::string quality, std::string quality_help);

/// How much noise each frame has: the handler's `sigma`, or else an estimate for each channel.
class Level {
public:
    /// Adds the estimate if it is needed. The level goes out in each frame's metadata, under `key`.
    Level(Graph& graph, const Picture& picture, const Settings& settings, const char* key);

    const Channels& channels() const { return channels_; }

    /// The standard deviation to filter for, with white at 1 and `strength` applied. It is never zero, and
    /// any channel that the picture lacks has the first one's.
    double sigma(const FrameState& frame, size_t channel) const;

    /// As `Channels::join`.
    Planes join(Graph& graph, Planes channels) const;

private:
    Channels channels_;
};

}  // namespace clumen::noise
