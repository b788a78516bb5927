#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <clumen/base/error.h>
#include <clumen/base/ref.h>
#include <clumen/image/pixel_format.h>
#include <clumen/pipeline/parameter.h>

namespace clumen {

class CLImageHandler;
class Graph;
struct Picture;

/// The pixels that a handler works on. The planner converts any others first.
struct Accepts {
    /// Empty for any. A picture in none of them is converted to the first that is not `Mosaic`.
    std::vector<ColorModel> models;
    /// The handler needs values in proportion to light. The picture's curve is restored after it.
    bool linear = false;
    /// The handler only calls `Graph::warp` or `Graph::apply`, so earlier warps may stay pending and compose.
    bool composes_warps = false;
};

/// A kind of handler: what `clumen handlers` shows, and how to make one.
struct HandlerInfo {
    std::string name;
    std::string summary;
    Accepts accepts;
    std::vector<Parameter> parameters;
    std::function<Ref<CLImageHandler>(const HandlerInfo&)> create;
    /// The planner puts this handler in where a mosaic meets something that needs colour.
    bool develops_mosaic = false;
};

/// One step of a pipeline, as users see it. A subclass turns its settings into stages.
class CLUMEN_API CLImageHandler : public RefCounted {
public:
    explicit CLImageHandler(HandlerInfo info);

    const HandlerInfo& info() const noexcept { return info_; }

    /// Sets a parameter from a value or its text, from any thread. It holds from the next frame pushed. An
    /// empty `Value` unsets it.
    virtual void set(std::string_view name, const Value& value);

    /// Those of `info()`, and any that this instance has gained, as from a file.
    virtual std::vector<Parameter> parameters() const { return info_.parameters; }

    /// The files that it reads, so that nothing writes over them.
    virtual std::vector<std::filesystem::path> files() const { return {}; }

    /// The values now. Later changes leave the snapshot as it is.
    std::shared_ptr<const Settings> settings() const;

    /// Adds this handler's stages to `graph` and returns the picture that they make. It runs with no device,
    /// again whenever the formats or a structural parameter change, and may run just to explain a plan.
    virtual Picture expand(Graph& graph, Picture input, const Settings& settings) = 0;

    /// Called at the start of a stream, to forget what host steps have learnt.
    virtual void reset() {}

    /// Counts the changes that call for a new plan.
    virtual unsigned structure_version() const;

    /// Called once a pipeline string's parameters are all set, and before each plan, to refuse what is
    /// missing or does not fit.
    virtual void check() const {}

    /// For a handler that changes by itself, such as by watching a file. `poll` comes before each frame.
    /// `configured` says that the plan from its last `expand` is now running. `roll_back` says that planning
    /// or compiling failed: return true after going back to the version that is running, and the stream goes
    /// on.
    virtual void poll() {}
    virtual void configured() {}
    virtual bool roll_back(const Error& /*failure*/) { return false; }

protected:
    /// Throws, suggesting the nearest name, if there is no such parameter.
    const Parameter& parameter(std::string_view name) const;

private:
    HandlerInfo info_;
    mutable std::mutex mutex_;
    std::shared_ptr<const Settings> settings_;
    unsigned structure_version_ = 0;
};

/// For `HandlerInfo::create`.
template <typename Handler>
Ref<CLImageHandler> create_handler(const HandlerInfo& info) {
    return make_ref<Handler>(info);
}

}  // namespace clumen
