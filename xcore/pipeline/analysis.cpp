#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>
#include <clumen/pipeline/regions.h>

namespace clumen {

std::vector<RegionOfInterest> regions_of(const Metadata& metadata) {
    constexpr size_t length = 6;
    std::vector<RegionOfInterest> regions;
    for (const auto& [name, numbers] : metadata) {
        if (!name.starts_with(regions_prefix)) continue;
        if (numbers.size() % length != 0 || !std::ranges::all_of(numbers, is_region_number))
            fail(ErrorCode::InvalidArgument,
                 "the metadata '{}' must hold x, y, width, height, confidence and age for each region, all "
                 "finite",
                 name);
        for (auto n = numbers.begin(); n != numbers.end(); n += length)
            regions.push_back({name.substr(regions_prefix.size()), n[0], n[1], n[2], n[3], n[4],
                               static_cast<int>(std::max(n[5], 0.0))});
    }
    return regions;
}

void add_region(Metadata& metadata, const RegionOfInterest& region) {
    std::vector<double>& numbers = metadata[std::string(regions_prefix) + region.label];
    numbers.insert(numbers.end(),
                   {region.x, region.y, region.width, region.height, region.confidence, 1.0 * region.age});
}

void set_analyzer(CLImageHandler& handler, Analyzer analyzer) {
    auto* taker = dynamic_cast<TakesAnalyzer*>(&handler);
    if (!taker)
        fail(ErrorCode::InvalidArgument, "only analyze takes an analyser, and not {}", handler.info().name);
    taker->take(std::move(analyzer));
}

}  // namespace clumen
