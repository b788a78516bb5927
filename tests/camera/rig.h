// Tests against the stand-in, which fake/machine.h describes.
#pragma once

#include "modules/v4l2/camera.h"
#include "tests/camera/fake/machine.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {

inline constexpr const char* webcam = "/dev/video0";
inline constexpr const char* raw_camera = "/dev/video2";
inline constexpr const char* grabber = "/dev/video3";

class Rig : public Sandbox {
protected:
    Rig() { fake::reset(""); }
    ~Rig() override { EXPECT_EQ(fake::open_files(), 0); }

    /// The start of a script whose commands see the stand-in, in this scene.
    static std::string with_fake(const std::string& scene);
};

/// `settings` are camera options.
io::InputOptions camera_options(std::vector<std::string> settings);

int64_t number_of(const Frame& frame);
/// Passes if every byte of a YUV frame is that of the stand-in's frame `number`.
testing::AssertionResult shows_pattern(const Frame& frame, int64_t number);

/// What the stand-in wrote into a 10-bit raw frame.
int64_t truth_of(const Frame& frame, fake::Truth which);
SensorSettings true_settings(const Frame& frame);
/// Passes if YUV frames are well lit before frame `dimmed`, dark at it, and come back without overshooting.
testing::AssertionResult recovers_from_dimming(const std::vector<Frame>& frames, size_t dimmed);
/// Passes if the same controls are set, to the same values but for rounding.
testing::AssertionResult same_settings(const SensorSettings& actual, const SensorSettings& expected);

}  // namespace clumen::test
