#pragma once

#include <clumen/pipeline/picture.h>
#include <clumen/pipeline/pipeline.h>

#include "plugins/gstreamer/annotations.h"
#include "plugins/gstreamer/link.h"

namespace clumen::gst {

/// What must be done to a frame before the user's handlers see it.
struct Intake {
    /// Columns and rows to drop at the left and the top.
    int margin_x = 0;
    int margin_y = 0;
    bool drops_alpha = false;

    bool operator==(const Intake&) const = default;
};

/// What comes in at one pad.
struct Source {
    FrameFormat format;
    Intake intake;

    bool operator==(const Source&) const = default;
};

/// What comes in at them all, the first input first.
using Input = std::vector<Source>;

std::vector<FrameFormat> formats_of(const Input& input);

/// What a chain makes of an input.
struct Outline {
    FrameFormat output;
    Geometry geometry = Geometry::Kept;
    std::vector<std::string> warnings;
    /// Unless the chain bends the picture.
    std::optional<Framing> framing;
};

/// How a chain behaves whatever the input, as far as caps queries need to know.
struct Habits {
    enum class Size {
        Kept,     ///< The output is as large as the input.
        Follows,  ///< It is whatever downstream asks for.
        Own,      ///< The handlers decide.
    };

    Size size = Size::Own;
    bool needs_bayer = false;
    bool prefers_bayer = false;
};

/// An element's chain of handlers, which can be examined with no device. Thread-safe.
class Recipe : public RefCounted {
public:
    /// Throws what the parser does.
    explicit Recipe(std::string description);
    /// One handler, whose parameters are yet to be set.
    explicit Recipe(const HandlerInfo& info);

    const std::string& description() const noexcept { return description_; }
    const std::vector<Ref<Link>>& links() const noexcept { return links_; }
    /// Changes whenever the plan might.
    unsigned version() const;

    /// Throws if a handler cannot start, whatever the input.
    void check() const;
    /// Throws if the chain cannot take `input`, or cannot give what `requested` specifies.
    Outline outline(const Input& input, const FrameFormat& requested = {}) const;
    /// Whether it cannot take `input`, but could with more inputs like the last.
    bool wants_more(Input input) const;
    Habits habits() const;

    /// A pipeline that runs these very handlers.
    Pipeline pipeline(const Ref<CLContext>& context, const Input& input,
                      const PipelineOptions& options) const;

private:
    std::vector<Ref<CLImageHandler>> handlers(const Input& input) const;
    Habits probe() const;

    std::string description_;
    Registry registry_ = Registry::standard();
    std::vector<Ref<Link>> links_;
    mutable std::mutex mutex_;
    /// With the version that they were found at.
    mutable std::optional<std::pair<unsigned, Habits>> habits_;
};

}  // namespace clumen::gst
