// What `white-balance`, `exposure` and `focus` have in common.
#pragma once

#include <clumen/pipeline/graph.h>

#include "modules/control/vendor_algorithm.h"
#include "modules/control/zone_shading.h"
#include "modules/isp/probe.h"
#include "modules/tuning/tuned_handler.h"

namespace clumen {

/// A handler's work on the host for each frame of one stream. It has statistics only if it asked for them.
using ControlLoop = std::function<void(const FrameState&, const FrameStatistics*)>;

/// Runs the user's `algorithm=` on a frame. Empty if there is none.
using VendorStep =
    std::function<VendorAlgorithm::Result(const FrameState&, const FrameStatistics&, const SensorLimits&)>;

/// One handler's part in a graph. Control handlers that follow each other directly share one `Probe`, on the
/// picture that came to the first.
class ControlLink {
public:
    ControlLink(Graph& graph, const Picture& input, std::string name);

    Probe& probe() { return *probe_; }
    /// Whether the picture has been through the handler called `name` since it was measured.
    bool comes_after(std::string_view name) const { return members_.contains(name); }
    ZoneShading shading(std::shared_ptr<const Tuning> tuning) const;
    /// Call it before `add_loop`.
    VendorStep vendor_step(const Settings& settings, VendorAlgorithm::Step step);
    /// Warns of each of these parameters that is set, since only the built-in algorithm reads them.
    void warn_of_unused(const Settings& settings, std::initializer_list<const char*> names);

    /// Each stream starts with a fresh copy of `loop`, and a new plan starts a stream. What must outlast that
    /// belongs to the handler, and only a running loop may touch it: `expand` also runs just to explain a
    /// plan. A loop `adapts` if the picture that it makes of a frame depends on earlier frames.
    void add_loop(ControlLoop loop, bool measured, bool adapts);
    /// Offers the probe to the next handler, if it gets `output` as it is.
    Picture pass_on(Picture output);

private:
    Graph& graph_;
    const Picture input_;
    std::string name_;
    std::optional<Probe> probe_;
    std::set<std::string, std::less<>> members_;
    /// If this is the first handler to use it, and so the one to start it.
    std::shared_ptr<VendorAlgorithm> own_algorithm_;
};

/// A handler whose `mode` is live. A plan that began in a mode that needs no statistics has no kernel for
/// them, so a change to one that does makes a new plan.
class ControlHandler : public TunedHandler {
public:
    using TunedHandler::TunedHandler;

    void set(std::string_view name, const Value& value) override;
    unsigned structure_version() const override;
    std::vector<std::filesystem::path> files() const override;

protected:
    /// For `expand` to say which modes its plan cannot take.
    void replan_for(std::set<std::string> modes);

private:
    mutable std::mutex mutex_;
    std::set<std::string> unplanned_modes_;
    unsigned replans_ = 0;
};

/// Of the frame's camera. With none, all are unset.
SensorLimits limits_of(const FrameState& frame);

/// `own`, and then `algorithm`, `algorithm-options` and `tuning`.
std::vector<Parameter> with_control_parameters(std::vector<Parameter> own);

/// A live `region=x,y,width,height`.
Parameter region_parameter(std::string help, const Region& initial);
Region region_of(const Settings& settings);

}  // namespace clumen
