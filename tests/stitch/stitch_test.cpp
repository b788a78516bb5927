// `stitch`, against the true panoramas of made-up worlds.
#include <fstream>

#include "tests/stitch/rigs.h"
#include "tests/support/cl_calls.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

const ref::World shared_world;

Frame dual_frame(const Cameras& cameras, const FrameFormat& shape = {"i420"},
                 const ref::World& scene = shared_world) {
    return to_frame(ref::photograph(scene, cameras), shape, 3);
}

ref::Difference dual_error(const std::string& options, const Frame& frame,
                           const ref::World& scene = shared_world) {
    return error_of(run("stitch fov=200 width=721 height=359 " + options, frame),
                    ref::true_panorama(scene, 721, 359));
}

/// A cube of pinholes that is turned, so that seams cross the poles' surroundings and the panorama's edges.
Cameras cube() {
    Cameras cameras;
    const lens::Rotation tilt = lens::Rotation::from_angles({20, 35, 10});
    for (const lens::Angles face : {lens::Angles{0}, {90}, {180}, {270}, {0, 90}, {0, -90}}) {
        const auto [yaw, pitch, roll] = (tilt * lens::Rotation::from_angles(face)).angles();
        cameras.push_back({301, 301, 112, true, yaw, pitch, roll});
    }
    return cameras;
}

class StitchRig : public testing::Test {
protected:
    std::string described(const Cameras& cameras, const std::string& options = "") const {
        std::ofstream(folder_.path() / "rig.json") << rig_file_of(cameras);
        return formatted("stitch rig={} {}", (folder_.path() / "rig.json").string(), options);
    }

    static Frame stitched(const std::string& description, const Cameras& cameras,
                          const std::vector<PixelFormat>& pixels) {
        std::vector<Frame> frames;
        std::vector<FrameFormat> formats;
        for (const ref::SphereCamera& camera : cameras) {
            frames.push_back(
                to_frame(ref::photograph(shared_world, {camera}), {pixels[frames.size() % pixels.size()]}));
            formats.push_back(frames.back().format());
        }
        Pipeline pipeline(context(), description);
        pipeline.configure(formats);
        pipeline.push(frames);
        return pipeline.drain().at(0);
    }

private:
    TemporaryFolder folder_;
};

TEST(Stitch, AlignsOneStillFromItsOverlap) {
    const Frame frame = dual_frame(crooked_pair());
    const ref::Difference error = dual_error("", frame);
    EXPECT_LT(error.rms, 0.9);
    EXPECT_LT(error.worst, 7) << error.where;
    EXPECT_GT(dual_error("align=off", frame).rms, 8);
}

TEST(Stitch, EvensOutExposureColourAndVignetting) {
    Cameras cameras = crooked_pair();
    cameras[0].vignetting = cameras[1].vignetting = 0.25;
    cameras[1].gains = {0.86, 0.86, 0.86};
    EXPECT_LT(dual_error("", dual_frame(cameras)).rms, 2);
    EXPECT_GT(dual_error("match=off", dual_frame(cameras)).rms, 10);

    // Neither lens's colour is known to be the right one, so they meet half way.
    cameras = crooked_pair();
    cameras[0].gains = {1.06, 1, 0.94};
    cameras[1].gains = {0.94, 1, 1.06};
    EXPECT_LT(dual_error("", dual_frame(cameras)).rms, 1.5);
    EXPECT_GT(dual_error("match=off", dual_frame(cameras)).rms, 3);
}

TEST(Stitch, SpreadsFlareOverItsBands) {
    const Frame frame = dual_frame({{.flare = 0.1}, {.yaw = 180}}, {"i420"}, {.contrast = 0});
    const auto steepest = [&](int bands) {
        const ref::Plane luma =
            ref::read_codes(run(formatted("stitch fov=200 match=off bands={}", bands), frame))[0];
        double step = 0;
        for (int x = 500; x < 700; ++x) step = std::max(step, std::abs(luma(x + 1, 200) - luma(x, 200)));
        return step;
    };
    EXPECT_GT(steepest(1), 5);
    EXPECT_LE(steepest(5), 2);
}

TEST(Stitch, MakesANearThingMeetOnTheSeam) {
    const ref::World near{.ball = {{{1.5, 0, 0}, 0.5}}};
    const Frame frame = dual_frame({{.ahead = 0.03}, {.yaw = 180, .ahead = 0.03}}, {"i420"}, near);
    const ref::Plane truth = ref::encode(ref::true_panorama(near, 720, 360), frame.format())[0];
    const auto error_on_seam = [&](const std::string& options) {
        const ref::Plane luma =
            ref::read_codes(run("stitch fov=200 width=720 seam=fixed " + options, frame))[0];
        double sum = 0;
        for (int i = 0; i < 16 * 40; ++i)
            sum += std::pow(luma(532 + i % 16, 160 + i / 16) - truth(532 + i % 16, 160 + i / 16), 2);
        return std::sqrt(sum / (16 * 40));
    };
    EXPECT_LT(error_on_seam(""), 2.5);
    EXPECT_GT(error_on_seam("parallax=off"), 10);
}

TEST(Stitch, PutsDeepChromaWhereItIsSited) {
    const ref::Image truth = ref::true_panorama(shared_world, 720, 360);
    for (const ChromaSiting siting : {ChromaSiting::Left, ChromaSiting::TopLeft, ChromaSiting::Center}) {
        const Cameras cameras{{600, 600}, {.width = 600, .height = 600, .yaw = 180}};
        const Frame out = run("stitch fov=200 width=720 method=bicubic",
                              dual_frame(cameras, {"p010", 0, 0, {.siting = siting}}));
        ASSERT_EQ(out.format().color.siting, siting);
        FrameFormat elsewhere = out.format();
        elsewhere.color.siting = siting == ChromaSiting::Left ? ChromaSiting::Center : ChromaSiting::Left;
        EXPECT_LT(error_of(out, truth).rms, 0.35);
        EXPECT_GT(ref::difference(out, ref::encode(truth, elsewhere)).rms / 4, 0.5);
    }
}

TEST(Stitch, AveragesWhatASmallPanoramaCannotHold) {
    const Cameras cameras{{.width = 800, .height = 800, .noise = 0.2},
                          {.width = 800, .height = 800, .yaw = 180, .noise = 0.2, .noise_seed = 1}};
    const Frame frame = dual_frame(cameras, {"gray8"}, {.contrast = 0});
    // Bilinear sampling alone would leave 20 codes of this noise.
    EXPECT_LT(
        error_of(run("stitch fov=200 width=700", frame), ref::true_panorama({.contrast = 0}, 700, 350)).rms,
        12);
}

TEST(Stitch, LeavesNoGapWhereTheLensesBarelyOverlap) {
    const Frame out = run("stitch fov=182 width=400", flat_frame({"i420", 800, 400}, {120, 100, 140}));
    EXPECT_TRUE(same_pixels(out, flat_frame(out.format(), {120, 100, 140}), {1}));
}

TEST(Stitch, AgreesUnfusedAndWritesOnlyItsPixels) {
    const Frame frame = dual_frame(crooked_pair());
    const std::string description = "stitch fov=200 width=721 height=359";
    Pipeline pipeline(context(), description);
    const Frame fused = poisoned_frame(pipeline.configure(frame.format()), 5);
    pipeline.push(frame, fused);
    pipeline.drain();
    EXPECT_TRUE(only_pixels_written(fused));
    EXPECT_TRUE(same_pixels(run(description, frame, {}, {.fuse = false}), fused, {1}));
}

TEST(Stitch, TakesTheLeastSizes) {
    for (const auto& [width, height] : {Size{2, 2}, Size{7, 3}}) {
        const Frame out = run("stitch", flat_frame({"i420", width, height}, {120, 100, 140}));
        EXPECT_TRUE(same_pixels(out, flat_frame(out.format(), {120, 100, 140}), {1})) << width;
    }
}

TEST(Stitch, RepeatsAStreamExactlyAndAllocatesNothingOnceUnderWay) {
    std::vector<Frame> clip;
    for (unsigned seed = 1; seed <= 3; ++seed)
        clip.insert(clip.end(), 4, dual_frame(crooked_pair(), {"i420"}, {seed}));
    Pipeline pipeline(context(), "stitch fov=200", {.frames_in_flight = 1});
    pipeline.configure(clip[0].format());
    const std::vector<Frame> first = run_all(pipeline, clip);
    Pipeline deeper(context(), "stitch fov=200", {.frames_in_flight = 4});
    deeper.configure(clip[0].format());
    for (Pipeline* again : {&pipeline, &deeper}) {
        const std::vector<Frame> second = run_all(*again, clip);
        for (size_t frame = 0; frame < clip.size(); ++frame)
            EXPECT_TRUE(same_pixels(second.at(frame), first.at(frame))) << frame;
    }

    for (int frame = 0; frame < 24; ++frame) {
        if (frame == 12) cl_calls.reset();
        pipeline.push(clip[frame % clip.size()]);
        pipeline.pull();
    }
    EXPECT_EQ(cl_calls.buffers_created, 0);
    EXPECT_EQ(cl_calls.queues_finished, 0);
}

TEST(Stitch, TurnsWhileItRuns) {
    const Frame frame = dual_frame(crooked_pair());
    Pipeline pipeline(context(), "stitch fov=200");
    pipeline.configure(frame.format());
    pipeline.push(frame);
    cl_calls.reset();
    pipeline.set("stitch", "pan", 70.0);
    pipeline.push(frame);
    EXPECT_LT(error_of(pipeline.drain().at(1), ref::true_panorama(shared_world, 800, 400, 70)).rms, 0.9);
    EXPECT_EQ(cl_calls.programs_built, 0);
}

TEST_F(StitchRig, JoinsSixCamerasOfMixedFormatsThatAreNotQuiteWhereItSays) {
    Cameras real = cube();
    for (size_t index = 1; index < real.size(); ++index) {
        real[index].yaw += index % 2 ? 1.5 : -1;
        real[index].roll += index % 3 ? -1 : 2;
        real[index].gains.fill(1 - 0.02 * static_cast<double>(index));
    }
    const Frame out = stitched(described(cube(), "width=720"), real, {"rgb48", "rgb48", "bgra"});
    const ref::Difference error = error_of(out, ref::true_panorama(shared_world, 720, 360));
    EXPECT_LT(error.rms, 1.2);
    EXPECT_LT(error.worst, 10) << error.where;
}

TEST_F(StitchRig, ShowsAllThatAnyCameraSeesAndBlackElsewhere) {
    // The wide camera alone sees some of what is nearer to the narrow one's axis.
    const Cameras cameras{{400, 400, 130, true}, {300, 100, 80, true, 70}};
    const ref::Plane grey = ref::read_codes(stitched(described(cameras, "width=720"), cameras, {"gray8"}))[0];
    const ref::Plane truth = ref::encode(ref::true_panorama(shared_world, 720, 360), {"gray8"})[0];
    for (int x = 360 - 126; x < 360 + 216; ++x) EXPECT_NEAR(grey(x, 180), truth(x, 180), 5) << x;
    for (int y = 180 - 90; y < 180 + 90; ++y) EXPECT_NEAR(grey(360 + 100, y), truth(360 + 100, y), 5) << y;
    for (const auto& [x, y] :
         {std::pair{0, 180}, {360 - 134, 180}, {360 + 224, 180}, {360, 0}, {360 + 180, 130}})
        EXPECT_EQ(grey(x, y), 0) << x << ", " << y;
}

TEST_F(StitchRig, NamesWhatDoesNotFit) {
    const FrameFormat square{"nv12", 602, 602};
    Pipeline six(context(), described(cube()));
    EXPECT_TRUE(fails([&] { six.configure(std::vector(4, square)); }, {"camera 'c4'", "no input"}));
    std::vector formats(6, square);
    formats[2].height = 400;
    EXPECT_TRUE(fails([&] { six.configure(formats); }, {"camera 'c2'", "301x301", "602x400"}));
    EXPECT_TRUE(fails([&] { six.configure(std::vector(7, square)); }, {"7 inputs", "only 6"}));
    EXPECT_TRUE(fails([&] { Pipeline(context(), described({cube()[0]})).configure(square); },
                      {"2 to 6", "has 1 (c0)"}));
    EXPECT_TRUE(fails([&] { Pipeline(context(), described(cube(), "fov=190")); }, {"not both"}));
}

}  // namespace
}  // namespace clumen::test
