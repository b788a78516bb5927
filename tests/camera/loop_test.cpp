// Pipelines that steer a camera.
#include <clumen/base/text.h>

#include "tests/camera/rig.h"

namespace clumen::test {
namespace {

class ClosedLoop : public Rig {};

TEST_F(ClosedLoop, BayerGetsTheIsp) {
    const Outcome outcome = shell(with_fake("") + "clumen plan -i /dev/video2");
    EXPECT_THAT(outcome.out,
                testing::AllOf(HasSubstr("rggb10p"), HasSubstr("exposure"), HasSubstr("demosaic")));
}

TEST_F(ClosedLoop, TheCommandFollowsTheLightWithTheSensorAlone) {
    const Outcome outcome =
        shell(with_fake("dim=60 lose=64 lose=70 lose=71") +
              "clumen run -i /dev/video2 -p 'isp quality=fast exposure.max-digital-gain=1' "
              "--frames 120 --out-format nv12 -o out.raw");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(recovers_from_dimming(read_all("out.raw", {"nv12", 64, 48}), 60));
}

TEST_F(ClosedLoop, TheExampleOfAnotherStackSettles) {
    const Outcome outcome = shell(formatted("'{}/tests/camera/own-camera'", build_folder().string()));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    std::vector<double> levels;
    for (const std::string& line : split(trim(outcome.out), '\n'))
        levels.push_back((std::stod(line.substr(line.rfind(' '))) - 64) / 959);
    ASSERT_EQ(levels.size(), 30U);
    EXPECT_LT(levels.front(), 0.01);
    // Mid grey.
    EXPECT_THAT(std::vector(levels.begin() + 15, levels.end()),
                testing::Each(testing::DoubleNear(0.18, 0.02)));
}

}  // namespace
}  // namespace clumen::test
