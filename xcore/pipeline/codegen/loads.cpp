#include <algorithm>

#include <clumen/pipeline/codegen/loads.h>
#include <clumen/pipeline/codegen/place.h>

namespace clumen {

std::string Loads::add(const std::string& source, const Grid& grid, int x, int y) {
    Samples& samples = sources_.try_emplace(source, Samples{grid}).first->second;
    const auto [entry, fresh] = samples.names.try_emplace({y, x}, formatted("s{}", names_.size()));
    if (fresh) names_.push_back(entry->second);
    const Extent block = Place(grid, x, y).block;
    low_ = {std::min(low_.x, block.x), std::min(low_.y, block.y)};
    high_ = {std::max(high_.x, block.x), std::max(high_.y, block.y)};
    return entry->second;
}

std::string Loads::inner(const std::string& source, const Samples& samples) {
    std::string text;
    for (const auto& [at, name] : samples.names) {
        const auto [y, x] = at;
        const Place place(samples.grid, x, y);
        text += formatted("            {} = source_site({}, {}, {}, {}, {});\n", name, source,
                          linear(place.sites.x, "bx", x - place.site.x), place.sites.x, place.site.x,
                          linear(place.sites.y, "by", y));
    }
    return text;
}

std::string Loads::edge(const std::string& source, const Samples& samples) const {
    const Extent sites = sites_of(samples.grid);
    const auto arguments = [&](int x, int y) {
        return formatted("{}, {}, {}, {}", source, linear(sites.x, "bx", x), sites.x,
                         linear(sites.y, "by", y));
    };
    std::string text;
    if (!shape_.on_cpu) {
        for (const auto& [at, name] : samples.names)
            text +=
                formatted("            {} = source_mirrored({});\n", name, arguments(at.second, at.first));
        return text;
    }
    const auto column_of = [](const auto& sample) { return sample.first.second; };
    const auto [leftmost, rightmost] = std::ranges::minmax_element(samples.names, {}, column_of);
    const Extent corner{column_of(*leftmost), samples.names.begin()->first.first};
    const Extent size{column_of(*rightmost) - corner.x + 1,
                      samples.names.rbegin()->first.first - corner.y + 1};
    text = formatted(
        "            floatv {0}_patch[{1} * {2}];\n            source_patch({3}, {1}, {2}, {0}_patch);\n",
        source, size.x, size.y, arguments(corner.x, corner.y));
    for (const auto& [at, name] : samples.names)
        text += formatted("            {} = {}_patch[{}];\n", name, source,
                          (at.first - corner.y) * size.x + at.second - corner.x);
    return text;
}

std::string Loads::text() const {
    if (names_.empty()) return {};
    std::string inside;
    std::string at_edges;
    for (const auto& [source, samples] : sources_) {
        inside += inner(source, samples);
        at_edges += edge(source, samples);
    }
    return formatted(
        "        floatv {};\n"
        "        if (USUALLY(bx >= {} && by >= {} && {} <= whole_blocks.x && {} < whole_blocks.y)) {{\n"
        "{}        }} else {{\n{}        }}\n",
        join(names_, ", "), -low_.x, -low_.y, linear(1, "bx + LANES", high_.x), linear(1, "by", high_.y),
        inside, at_edges);
}

}  // namespace clumen
