#include "modules/stabilize/gyro_file.h"

#include <clumen/base/files.h>

#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

using namespace stabilize;

/// Passes if the log runs for 10 ms, turning at 0.5, -1.5 and 2.5 of its units.
testing::AssertionResult reads(const std::string& text, double unit = 0, const std::string& columns = "") {
    const GyroLog log = parse_gyro_log("log", text, columns);
    const Vec3 angle = log.angle(log.end());
    if (std::abs(log.end() - log.start() - 0.01) < 1e-6 &&
        length(angle * 100 - Vec3{0.5, -1.5, 2.5}) < 1e-3 && log.unit() == unit)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << log.end() - log.start() << " s, " << angle.x << ", " << angle.y
                                       << ", " << angle.z << ", unit " << log.unit();
}

TEST(GyroFile, ReadsLogsAsLoggersAndSpreadsheetsSaveThem) {
    EXPECT_TRUE(reads("0.5,-1.5,2.5,4.32804319e+06\n0.5,-1.5,2.5,4.3280432e+06\n"));
    EXPECT_TRUE(
        reads("\xEF\xBB\xBFRide "
              "3\r\n\r\nZeit;gx;gy;gz\r\n0,01;0,5;-1,5;2,5\r\n;;;\r\n0,02;0,5;-1,5;2,5\r\nend\r\n"));
    EXPECT_TRUE(reads("# t x y z\n  100   0.5 -1.5  2.5\n# lap\n  110   0.5 -1.5  2.5\n  12"));
    EXPECT_TRUE(reads(
        "\"t\",\"x\",\"y\",\"z\"\n\"0\",\"0,5\",\"-1,5\",\"2,5\"\n\"10000\",\"0,5\",\"-1,5\",\"2,5\"\n"));
    EXPECT_TRUE(
        reads("time,seconds_elapsed,z,y,x\n1700000000000000000,0,2.5,-1.5,0.5\n1700000000010000000,0.01,2.5,-"
              "1.5,0.5\n"));
    EXPECT_TRUE(
        reads("#timestamp [ns],w_RS_S_x [rad s^-1],w_RS_S_y [rad s^-1],w_RS_S_z [rad "
              "s^-1],a_RS_S_x,a_RS_S_y,a_RS_S_z\n"
              "0,0.5,-1.5,2.5,9,9,9\n10000000,0.5,-1.5,2.5,9,9,9\n",
              1));
    EXPECT_TRUE(
        reads("Time\tAcc X\tAcc Y\tAcc Z\tGyro X\tGyro Y\tGyro Z\nms\tg\tg\tg\tdeg/s\tdeg/s\tdeg/s\n"
              "0\t9\t9\t9\t0.5\t-1.5\t2.5\n10\t9\t9\t9\t0.5\t-1.5\t2.5\n",
              lens::radians(1)));
    EXPECT_TRUE(
        reads("GYROFLOW IMU LOG\nversion,1.3\ntscale,0.0025\ngscale,0.002\nt,gx,gy,gz,ax,ay,az\n"
              "0,0.5,-1.5,2.5,9,9,9\n4,0.5,-1.5,2.5,9,9,9\n",
              0.002));
}

TEST(GyroFile, TakesColumnsByNameOrNumberWhereTheyAreUnclear) {
    const std::string text = "n,clock,a,b,c\n1,5.01,2.5,0.5,-1.5\n2,5.02,2.5,0.5,-1.5\n";
    EXPECT_TRUE(reads(text, 0, "Clock, b,5,a"));
    EXPECT_TRUE(fails([&] { reads(text); }, {"5 columns", "gyro-columns=TIME,X,Y,Z"}, ErrorCode::BadData));
    EXPECT_TRUE(fails([&] { reads(text, 0, "clok,a,b,c"); }, {"did you mean 'clock'"}));
    EXPECT_TRUE(fails([&] { reads(text, 0, "2,3,4,6"); }, {"1 to 5"}));
    EXPECT_TRUE(fails([&] { reads(text, 0, "2,3"); }, {"four"}));
}

TEST(GyroFile, NamesTheLineOfAFault) {
    const auto refused = [](const std::string& text, const std::vector<std::string>& words) {
        return fails([&] { reads(text); }, words, ErrorCode::BadData);
    };
    EXPECT_TRUE(refused("", {"log needs lines of at least 4 numbers"}));
    EXPECT_TRUE(refused("t,x,y,z\n0,1,1,1\n1,1,oops,1\n2,1,1,1\n", {"log:3", "column 3"}));
    EXPECT_TRUE(refused("t,x,y,z\n0,1,1,1\n5,1,1,1\n4,1,1,1\n", {"log:4", "goes back"}));
    EXPECT_TRUE(refused("t,x,y,z\n0,1,,1\n1,1,,1\n", {"at least 4 numbers", "line 2 has 3: '0,1,,1'"}));
    EXPECT_TRUE(refused("t,x,y,z\n0,1,1,1\n1,1,1,1,5\n2,1,1,1\n", {"log:3", "5 columns"}));
    EXPECT_TRUE(refused("t,x,y,z\n1,1,1,1\n1,1,1,1\n", {"does not rise"}));
    EXPECT_TRUE(refused("t,x,y,z\n#N/A,1,1,1\n1,1,1,1\n2,1,1,1\n", {"log:2", "not a number"}));
    EXPECT_TRUE(refused("t,x,y,z,a\n0 ms,1,1,1,1\n1 ms,1,1,1,1\n", {"column 1 is not a number"}));
    EXPECT_TRUE(
        fails([] { parse_frame_times("times", "0\n40\nlost\n120\n"); }, {"times:3"}, ErrorCode::BadData));
}

TEST(GyroFile, ReadsFrameTimesInAnyUnit) {
    for (const char* text : {"1\n1.04\n1.08", "# timestamp format v2\n1000\n1040\n1080\n",
                             "frame,us\n7,1000000\n8,1040000\n9,1080000\n", "1,00;\n1,04;\n1,08;\n"})
        EXPECT_THAT(parse_frame_times("times", text),
                    testing::Pointwise(testing::DoubleNear(1e-9), {1.0, 1.04, 1.08}))
            << text;
}

TEST(GyroFile, IsReadAgainOnlyOnceItHasChanged) {
    const TemporaryFolder folder;
    const std::string file = (folder.path() / "log.csv").string();
    replace_file(file, "t,x,y,z\n0,1,1,1\n0.01,1,1,1\n");
    GyroLoader loader;
    const auto first = loader.load(file, "");
    EXPECT_EQ(loader.load(file, ""), first);
    replace_file(file, "t,x,y,z\n0,1,1,1\n0.025,1,1,1\n");
    EXPECT_EQ(loader.load(file, "")->end(), 0.025);
}

TEST(GyroLog, IntegratesRatesThatChangeSteadilyAndStandsStillOutside) {
    const GyroLog log({1, 2, 2, 4}, {{0, 0, 1}, {2, 0, 1}, {2, 0, 1}, {6, 0, 1}}, 0);
    for (const double t : {1.0, 1.5, 2.0, 3.25, 4.0}) EXPECT_NEAR(log.angle(t).x, (t - 1) * (t - 1), 1e-12);
    EXPECT_EQ(log.angle(0).z, 0);
    EXPECT_EQ(log.angle(9).z, 3);
}

TEST(GyroAxes, AreSpeltAsTheLogsAxesForRightDownAndForward) {
    EXPECT_EQ(GyroAxes::parse("-Y, z,+x")({1, 2, 3}), (Vec3{-2, 3, 1}));
    EXPECT_EQ(GyroAxes::parse("-Y, z,+x").text(), "-y,z,x");
    for (const char* wrong : {"x,y", "x,x,z", "xyz", "x,y,w", "x,y,--z"})
        EXPECT_TRUE(fails([&] { GyroAxes::parse(wrong); }, {"each once", wrong}));
}

}  // namespace
}  // namespace clumen::test
