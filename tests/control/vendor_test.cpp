// Algorithms that load through clumen_control.h.
#include <clumen/base/text.h>

#include "modules/control/metadata_keys.h"
#include "tests/cli/sandbox.h"
#include "tests/control/camera.h"

namespace clumen::test {
namespace {

std::string algorithm(const char* file, const std::string& options = "") {
    return format(" algorithm='{}' algorithm-options='{}'", (build_folder() / file).string(), options);
}

std::string example(const std::string& options = "") {
    return algorithm("examples/control/.libs/simple.so", options);
}

std::string faulty(const std::string& options = "") {
    return algorithm("tests/control/.libs/faulty.so", options);
}

TEST(VendorAlgorithm, TheExampleClosesAllThreeLoops) {
    Camera camera("light=-3,focus=0.5,temperature=3000",
                  format("white-balance{0} ! exposure{0} ! focus{0}", example("0.1")));
    const ref::Plane picture = ref::read_codes(camera.frame(45)).at(0);
    std::array<double, 4> means{};
    for (int y = 0; y < 360; ++y)
        for (int x = 0; x < 640; ++x) means[y % 2 * 2 + x % 2] += picture(x, y) / 65535 / (320 * 180);
    EXPECT_THAT(means, testing::Each(testing::DoubleNear(0.1, 0.005)));
    EXPECT_EQ(camera.value(45, keys::digital_gain), 1);
    EXPECT_NEAR(camera.lens(45), 0.5, 0.01);
}

TEST(VendorAlgorithm, HandlersShareOneStateForEachStreamAndRequestsAreKeptInRange) {
    Camera camera("", format("white-balance{0} ! exposure{0}", faulty()));
    EXPECT_EQ(camera.value(3, keys::white_balance_gains), 7);
    EXPECT_EQ(camera.value(3, keys::digital_gain), 8);
    EXPECT_NEAR(camera.exposure(3), 16.0 / 30, 1e-3);
    camera.pipeline.drain();
    EXPECT_EQ(camera.value(4, keys::digital_gain), 2);
}

TEST(VendorAlgorithm, EachFaultIsAMessage) {
    const auto filming = [](const std::string& handlers) { return [=] { Camera("", handlers).frame(2); }; };
    EXPECT_TRUE(fails(filming("exposure algorithm=absent.so"), {"cannot load", "absent.so"}, ErrorCode::Io));
    EXPECT_TRUE(fails(filming("exposure" + algorithm(".libs/libclumen.so")), {"clumen_control_entry"},
                      ErrorCode::BadData));
    EXPECT_TRUE(fails(filming("focus" + faulty()), {"faulty.so does not do focus"}));
    EXPECT_TRUE(fails(filming("exposure" + example("bright")), {"refuses", "'bright'"}));
    EXPECT_TRUE(fails(filming("exposure" + faulty("fail")), {"frame 1", "status 7"}, ErrorCode::BadData));
    EXPECT_TRUE(fails(filming("white-balance" + faulty("negative")), {"red gain of -1"}, ErrorCode::BadData));
    const ScopedVariable version("FAULTY_VERSION", "2");
    EXPECT_TRUE(fails(filming("exposure" + faulty()), {"version 2", "has version 1", "build it again"},
                      ErrorCode::BadData));
}

}  // namespace
}  // namespace clumen::test
