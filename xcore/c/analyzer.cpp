#include <clumen/base/text.h>
#include <clumen/c/analyzer.h>

namespace clumen::c {
namespace {

void collect(const clumen_analysis* analysis, const clumen_region* region) noexcept {
    if (!region) return;
    static_cast<std::vector<RegionOfInterest>*>(analysis->reserved)
        ->push_back({region->label ? region->label : "", region->x, region->y, region->width, region->height,
                     region->confidence});
}

}  // namespace

Analyzer to_analyzer(clumen_analyze_step step, std::shared_ptr<void> state, std::string name) {
    return [step, state = std::move(state), name = std::move(name)](const Frame& picture, int64_t number) {
        std::vector<RegionOfInterest> found;
        const FrameFormat& shape = picture.format();
        const clumen_analysis analysis{number,         shape.width, shape.height, picture.pitch(),
                                       picture.data(), collect,     &found};
        if (const char* message = step(state.get(), &analysis))
            fail(ErrorCode::BadData, "{} failed at frame {}: {}", name, number, message);
        return found;
    };
}

}  // namespace clumen::c
