#pragma once

#include <any>
#include <memory>
#include <typeindex>

#include <clumen/pipeline/picture.h>
#include <clumen/pipeline/registry.h>
#include <clumen/pipeline/survey.h>

namespace clumen {

struct Dataflow;

/// What handlers expand into: stages over planes. Building one needs no device, and work whose result nothing
/// uses is dropped.
class CLUMEN_API Graph {
public:
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;
    ~Graph();

    /// The pipeline's next input that no handler has taken, upright. Throws if there is none.
    Picture take_input();
    const FrameFormat& requested_output() const noexcept;

    /// Converts `picture` to what `handler` accepts, and expands the handler on it.
    Picture apply(const Ref<CLImageHandler>& handler, Picture picture);
    Picture convert(Picture picture, const Accepts& accepts);
    /// Leaves `warp` pending, so that those which follow compose with it.
    Picture warp(Picture picture, Warp warp);

    Planes add(Stage stage);
    /// Adds a point stage once for each of `planes`, as its only input.
    Planes add_each(const Stage& stage, const Planes& planes);

    struct PassResult {
        Planes planes;
        Statistics statistics;
    };
    PassResult add(Pass pass);
    void add(HostStep step);
    Planes add(HostPlanes planes);

    /// The sum over each plane, in units of 2^-16. Samples are clipped to -1..1.
    Statistics sum(const Planes& planes);
    Statistics add(Survey survey);

    /// The graph's one `T`, in which handlers that work together leave things for each other.
    template <typename T>
    T& shared() {
        std::any& slot = shared_slot(typeid(T));
        return slot.has_value() ? std::any_cast<T&>(slot) : slot.emplace<T>();
    }

    /// `plane` as it is `frame_offset` frames on: history below zero, look-ahead above. The stream's first
    /// and last frames stand in for those beyond them.
    Plane at_frame(const Plane& plane, int frame_offset);
    /// For recursive filters: what `feed` is given, one frame later. It is zero in a stream's first frame.
    Plane feedback(const Grid& grid);
    void feed(const Plane& feedback, const Plane& next);

    /// Leaves a choice to `autotune`, among values that give the same picture. Untuned, it is the first.
    int choose(const std::string& name, std::vector<int> values);

    void warn(std::string message);

private:
    friend struct GraphAccess;

    Graph(std::vector<FrameFormat> inputs, const FrameFormat& output, const Registry& registry,
          std::map<std::string, int> choices);
    Dataflow finish(Picture picture);
    std::any& shared_slot(std::type_index type);

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace clumen
