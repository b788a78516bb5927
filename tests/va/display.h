#pragma once

#include <clumen/image/frame.h>

#include "tests/va/driver.h"

namespace clumen::test {

/// An initialised display of the real libva, on the test driver. It fails the test if a surface or an image
/// outlives it, or if the driver has a complaint. A program that uses it lists display.cpp and
/// tests/layer/fixture.cpp, and depends on `$(va_stand_ins)`.
class TestDisplay {
public:
    TestDisplay();
    TestDisplay(const TestDisplay&) = delete;
    TestDisplay& operator=(const TestDisplay&) = delete;
    ~TestDisplay();

    VADisplay native() const noexcept { return native_; }
    VaDriver& driver() const { return VaDriver::of(native_); }

    /// It lives until `destroy`, or as long as the display.
    VASurfaceID create_surface(const FrameFormat& format);
    void destroy(VASurfaceID surface);

    // These two go behind libva's back, and work on any surface of the display.

    /// As a decoder: the pixels, which must fill the surface, arrive only once somebody waits for them.
    void decode(VASurfaceID surface, const Frame& picture) const;
    /// What the surface's memory holds now, untiled.
    Frame contents(VASurfaceID surface, const FrameFormat& format) const;

private:
    void* library_ = nullptr;
    VADisplay native_ = nullptr;
    std::vector<VASurfaceID> surfaces_;
};

}  // namespace clumen::test
