#include <cstring>

#include <clumen/pipeline/prewarm.h>

namespace clumen {

void prewarm(Pipeline& pipeline) {
    std::vector<Frame> blanks(pipeline.plan().inputs.size());
    for (size_t input = 0; Frame & blank : blanks) {
        blank = pipeline.acquire_input(input++);
        for (const FramePlane& plane : blank.planes())
            std::memset(plane.memory->host(), 0, plane.memory->size());
    }
    pipeline.push(blanks);
    pipeline.drain();
}

}  // namespace clumen
