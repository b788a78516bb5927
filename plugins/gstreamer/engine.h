#pragma once

#include <deque>

#include "plugins/gstreamer/frames.h"
#include "plugins/gstreamer/negotiation.h"

namespace clumen::gst {

class Engine;

/// What goes downstream next: an output buffer, an event, or a buffer and the events that followed it.
struct Parcel {
    Parcel() = default;
    Parcel(const Parcel&) = delete;
    Parcel& operator=(const Parcel&) = delete;
    /// Waits for the device, which may still be writing the buffer.
    ~Parcel();

    /// Waits until others can use the buffer. Throws if the device failed.
    void complete();

    Owned<GstBuffer> buffer;
    std::vector<Owned<GstEvent>> events;
    /// To post just before the buffer is pushed.
    Owned<GstStructure> news;

    /// The buffer as the pipeline's destination, and then as its result.
    LentFrame lent;
    /// Set while the device's work on the buffer may be unfinished.
    Ref<Engine> engine;
};

/// A recipe that has been compiled for its inputs and an output, and the frames that it holds back.
class Engine : public RefCounted {
public:
    /// How many frames a discrete GPU works on at once: one each way over the bus, and one in the kernels.
    static constexpr int frames_in_flight = 3;

    Engine(const Ref<Recipe>& recipe, Ref<Device> device, const Input& input, const Output& output);

    /// Whether another engine would be just like it.
    bool runs(const Ref<Recipe>& recipe, const Input& input, const FrameFormat& request) const;
    /// Whether a parameter has changed that calls for another plan.
    bool is_stale() const { return recipe_->version() != version_; }

    const Ref<Recipe>& recipe() const noexcept { return recipe_; }
    const Input& input() const noexcept { return input_; }
    const PlanSummary& plan() const noexcept { return plan_; }

    /// Queues the work that fills `parcel->buffer` from `frames`, of which the first is `window` of `source`.
    /// Returns false, having queued nothing, if a parameter that has just changed does not allow it.
    bool push(GstBuffer* source, const Window& window, std::vector<Frame> frames,
              std::unique_ptr<Parcel> parcel);
    /// Brings out the frames held back. History starts again.
    void end_stream();
    /// Drops them instead.
    void flush();

    /// The next parcel whose work has been queued, or null.
    std::unique_ptr<Parcel> take();
    /// The last of those that are held back, or null.
    Parcel* last_held() { return held_.empty() ? nullptr : held_.back().parcel.get(); }

    /// Lets go of the inputs that the device has finished with. From any thread.
    void release_inputs();

private:
    struct Held {
        std::unique_ptr<Parcel> parcel;
        /// What the frame came with.
        Metadata metadata;
    };

    template <typename Work>
    void flushing_on_error(Work work);
    void collect();

    Ref<Recipe> recipe_;
    unsigned version_;
    Ref<Device> device_;
    Input input_;
    FrameFormat request_;
    Geometry geometry_;
    std::optional<Framing> framing_;
    std::deque<Held> held_;
    std::deque<std::unique_ptr<Parcel>> queued_;
    /// Keeps `release_inputs` from pulling a result.
    std::recursive_mutex mutex_;
    /// After the parcels, so that it has waited for the device before they go.
    Pipeline pipeline_;
    PlanSummary plan_;
};

}  // namespace clumen::gst
