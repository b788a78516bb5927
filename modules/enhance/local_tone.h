#pragma once

#include <clumen/pipeline/graph.h>

#include "modules/enhance/adaptation.h"

namespace clumen {

/// The local method of `tonemap`, whose settings it reads.
class LocalTone {
public:
    /// Takes RGB in linear light. Its highlights may end above white, up to `peak`.
    Planes compress(Graph& graph, const Picture& picture);
    static double peak(const FrameState& frame) { return frame.notes.at("peak")[0]; }

    void reset() { adaptation_.reset(); }

private:
    Adaptation adaptation_{1, 1};
};

}  // namespace clumen
