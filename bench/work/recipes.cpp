#include <algorithm>

#include "bench/workload.h"

namespace clumen::bench {

const std::vector<Recipe>& recipes() {
    static const std::vector<Recipe> all = [] {
        std::vector<Recipe> list;
        for (const auto family :
             {developing_recipes, converting_recipes, enhancing_recipes, geometry_recipes})
            std::ranges::move(family(), std::back_inserter(list));
        return list;
    }();
    return all;
}

}  // namespace clumen::bench
