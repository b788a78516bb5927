#include <clumen/pipeline/stage.h>

namespace clumen {

Coefficients Coefficients::fixed(std::vector<double> values) {
    const size_t count = values.size();
    return {count, [values = std::move(values)](const FrameState&) { return values; }};
}

}  // namespace clumen
