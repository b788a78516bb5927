// What the files of the test driver share.
#pragma once

#include "tests/va/driver.h"

namespace clumen::test {

struct TestFormat {
    struct Plane {
        /// Of one element, and the elements against the picture's pixels as powers of two.
        size_t bytes;
        int x_shift;
        int y_shift;
        const char* drm_format;
    };

    VAImageFormat image;
    uint32_t rt_format;
    const char* drm_format;
    std::vector<Plane> planes;

    static const std::vector<TestFormat>& all();
    static const TestFormat* find(uint32_t fourcc);

    /// The planes, one after another, and their whole size in pages. Rows are padded to `pitch_unit` bytes,
    /// and their number to `row_unit`.
    std::vector<TestPlane> lay_out(unsigned width, unsigned height, size_t pitch_unit, size_t row_unit,
                                   size_t& bytes) const;
};

std::shared_ptr<TestObject> allocate_object(size_t bytes);
void finish_decoding(TestSurface& surface);

/// The least number that is free, so that they are reused as soon as can be.
template <typename Map>
unsigned free_id(const Map& taken) {
    unsigned id = 1;
    while (taken.contains(id)) ++id;
    return id;
}

/// Makes `Body`, which takes the driver in place of libva's context, an entry point that locks, counts and
/// fails on request.
template <auto Body>
struct Entry;

template <typename... Args, VAStatus (*Body)(VaDriver&, Args...)>
struct Entry<Body> {
    static auto named(const char* function) {
        name = function;
        return call;
    }

private:
    static VAStatus call(VADriverContextP context, Args... args) {
        auto& driver = *static_cast<VaDriver*>(context->pDriverData);
        const std::scoped_lock lock(driver.mutex);
        ++driver.calls[name];
        return driver.failures.contains(name) ? driver.failures[name] : Body(driver, args...);
    }

    static inline const char* name;
};

void install_surfaces(VADriverVTable& table);
void install_images(VADriverVTable& table);

}  // namespace clumen::test
