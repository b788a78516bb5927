#pragma once

#include <algorithm>
#include <vector>

#include <clumen/base/ref.h>

namespace clumen::interop {

/// Lends objects, each of which is free again once nobody else holds it. Not thread-safe.
template <typename T>
class Recycler {
public:
    template <typename Fits, typename Make>
    Ref<T> take(Fits fits, Make make) {
        const auto is_free = [](const Ref<T>& object) { return object->ref_count() == 1; };
        for (const Ref<T>& object : objects_)
            if (is_free(object) && fits(*object)) return object;
        // A stream whose size keeps changing must not gather objects of every size.
        constexpr ptrdiff_t max_spare = 16;
        if (std::ranges::count_if(objects_, is_free) > max_spare) std::erase_if(objects_, is_free);
        return objects_.emplace_back(make());
    }

private:
    std::vector<Ref<T>> objects_;
};

}  // namespace clumen::interop
