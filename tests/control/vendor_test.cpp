// Algorithms that load through clumen_control.h.
#include <clumen/base/text.h>
#include <clumen/clumen_control.h>

#include "modules/control/metadata_keys.h"
#include "tests/cli/sandbox.h"
#include "tests/control/camera.h"

namespace clumen::test {
namespace {

std::string algorithm(const char* file, const std::string& options = "") {
    return formatted(" algorithm='{}' algorithm-options='{}'", (build_folder() / file).string(), options);
}

std::string example(const std::string& options = "") {
    return algorithm("examples/control/.libs/simple.so", options);
}

std::string faulty(const std::string& options = "") {
    return algorithm("tests/control/.libs/faulty.so", options);
}

TEST(VendorAlgorithm, TheExampleClosesAllThreeLoops) {
    Camera camera("light=-3,focus=0.5,temperature=3000",
                  formatted("white-balance{0} ! exposure{0} ! focus{0}", example("0.1")));
    const ref::Plane picture = ref::read_codes(camera.frame(45)).at(0);
    std::array<double, 4> means{};
    for (int y = 0; y < 360; ++y)
        for (int x = 0; x < 640; ++x) means[y % 2 * 2 + x % 2] += picture(x, y) / 65535 / (320 * 180);
    EXPECT_THAT(means, testing::Each(testing::DoubleNear(0.1, 0.005)));
    EXPECT_EQ(camera.value(45, keys::digital_gain), 1);
    EXPECT_NEAR(camera.lens(45), 0.5, 0.01);
}

TEST(VendorAlgorithm, HandlersShareOneStateForEachStreamAndRequestsAreKeptInRange) {
    Camera camera("", formatted("white-balance{0} ! exposure{0}", faulty()));
    EXPECT_EQ(camera.value(3, keys::white_balance_gains), 7);
    EXPECT_EQ(camera.value(3, keys::digital_gain), 8);
    EXPECT_NEAR(camera.exposure(3), 16.0 / 30, 1e-3);
    camera.pipeline.drain();
    EXPECT_EQ(camera.value(4, keys::digital_gain), 2);
}

TEST(VendorAlgorithm, KeepsToTheUsersLimitsAndCompensation) {
    Camera limited("", "exposure max-time=0.004 max-gain=3 max-digital-gain=2 compensation=-2" + faulty());
    EXPECT_EQ(limited.settings(5), (SensorSettings{0.004, 3}));
    EXPECT_EQ(limited.value(5, keys::digital_gain), 0.5);

    // The example is told what is fixed, and reaches the same exposure with the other control.
    const double usual = Camera("", "exposure" + example("0.1")).exposure(15);
    Camera timed("", "exposure time=0.001" + example("0.1"));
    Camera gained("", "exposure gain=4" + example("0.1"));
    EXPECT_EQ(timed.settings(15).exposure, 0.001);
    EXPECT_EQ(gained.settings(15).gain, 4);
    for (Camera* camera : {&timed, &gained}) EXPECT_NEAR(camera->exposure(15) / usual, 1, 0.03);
}

TEST(VendorAlgorithm, WarnsOfSettingsThatItCannotBeGiven) {
    const CapturedLog log;
    const Camera camera(
        "",
        formatted("exposure flicker=50 metering=spot max-gain=2{0} ! focus region=0,0,1,1{0}", example()));
    using testing::StartsWith;
    EXPECT_THAT(log.messages(LogLevel::Warning),
                testing::ElementsAre(StartsWith("exposure: metering has no effect"),
                                     StartsWith("exposure: flicker"), StartsWith("focus: region")));
}

// Algorithms that are already built rely on these.
TEST(VendorAlgorithm, TheFirstVersionsFieldsStayWhereTheyAre) {
    EXPECT_EQ(sizeof(clumen_zone), 32);
    EXPECT_EQ(sizeof(clumen_sensor_settings), 24);
    EXPECT_EQ(offsetof(clumen_control_input, bin_edges), 120 + 3 * sizeof(void*));
    EXPECT_EQ(offsetof(clumen_control_result, request), 32);
    EXPECT_EQ(offsetof(clumen_control_algorithm, focus), 5 * sizeof(void*));
    const ScopedVariable version("FAULTY_VERSION", "1");
    EXPECT_EQ(Camera("", "exposure" + faulty()).value(1, keys::digital_gain), 2);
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
