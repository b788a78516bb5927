// What holds on every route for VA surfaces.
#include "tests/va/surface_fixture.h"

namespace clumen::test {
namespace {

class SurfaceRoute : public Surfaces, public testing::WithParamInterface<Route> {
protected:
    Ref<VaImporter> new_importer() { return Surfaces::new_importer({{GetParam()}}); }
};

INSTANTIATE_TEST_SUITE_P(All, SurfaceRoute, testing::ValuesIn(interop::all_routes()),
                         testing::PrintToStringParamName());

TEST_P(SurfaceRoute, EqualsVaGetImageAndVaPutImage) {
    const auto importer = new_importer();
    const auto copier =
        make_ref<VaImporter>(importer->context(), display().native(), ImportOptions{{Route::Copy}});
    for (const FrameFormat& format : {FrameFormat{"nv12", 320, 240}, {"nv12", 480, 480}}) {
        Pipeline pipeline = flipper(importer->context(), format);
        const VASurfaceID in = display().create_surface(format);
        const VASurfaceID out = display().create_surface(format);
        const VASurfaceID copied = display().create_surface(format);
        for (int picture = 0; picture < 2; ++picture) {
            ASSERT_TRUE(carries(*importer, pipeline, in, out, GetParam()));
            interop::finish(process(pipeline, copier->wrap(in, format, Access::Read),
                                    copier->wrap(copied, format, Access::Write)));
            EXPECT_TRUE(same_pixels(display().contents(out, format), display().contents(copied, format)));
        }
    }
}

TEST_P(SurfaceRoute, TakesOtherFormats) {
    EXPECT_TRUE(carries(*new_importer(), GetParam(), {"p010", 66, 50}));
    if (GetParam() == Route::Intel) return;
    for (const char* pixels : {"i420", "yuy2", "rgba"})
        EXPECT_TRUE(carries(*new_importer(), GetParam(), {pixels, 66, 50}));
}

TEST_P(SurfaceRoute, ReachesTheLastRowAndColumnOfAnOddSize) {
    const auto importer = new_importer();
    const FrameFormat odd{"nv12", 321, 241};
    const VASurfaceID in = display().create_surface(odd);
    const VASurfaceID out = display().create_surface(odd);
    display().decode(in, random_frame(odd));
    Pipeline pipeline(importer->context(), "");
    pipeline.configure(odd);
    interop::finish(
        process(pipeline, importer->wrap(in, odd, Access::Read), importer->wrap(out, odd, Access::Write)));
    EXPECT_TRUE(same_pixels(display().contents(out, odd), random_frame(odd)));
}

TEST_P(SurfaceRoute, CopiesWhatItSaysAndInSteadyStateMakesNothing) {
    const auto importer = new_importer();
    Pipeline pipeline = flipper(importer->context(), small);
    const VASurfaceID in = display().create_surface(small);
    const VASurfaceID out = display().create_surface(small);
    ASSERT_TRUE(carries(*importer, pipeline, in, out, GetParam()));
    const auto held = references();
    forget_calls();
    driver().calls.clear();
    driver().bytes_copied = 0;
    for (int picture = 0; picture < 9; ++picture)
        ASSERT_TRUE(carries(*importer, pipeline, in, out, GetParam()));

    const size_t both = 2 * FrameLayout::of(small).bytes;
    const bool on_device = GetParam() == Route::Intel;
    const bool through_host = GetParam() == Route::Copy;
    EXPECT_EQ(bytes_copied(), 9 * both * (on_device || through_host));
    EXPECT_EQ(driver().bytes_copied, 9 * both * through_host);
    EXPECT_EQ(importer->counters().bytes_copied_on_device, 10 * both * on_device);
    EXPECT_EQ(importer->counters().bytes_copied_through_host, 10 * both * through_host);
    EXPECT_EQ(importer->counters().frames, 20);

    for (const char* function : {"clFinish", "clCreateBufferWithProperties", "clImportMemoryARM",
                                 "clCreateFromVA_APIMediaSurfaceINTEL"})
        EXPECT_EQ(calls(function), 0) << function;
    EXPECT_EQ(calls("clCreateBuffer"), GetParam() == Route::Derived ? 18 : 0);
    EXPECT_EQ(driver().calls["vaExportSurfaceHandle"] + driver().calls["vaCreateImage"], 0);
    EXPECT_EQ(references(), held);
}

TEST_P(SurfaceRoute, UsesTheTopLeftOfALargerSurface) {
    const auto importer = new_importer();
    const FrameFormat stored{"nv12", 80, 64};
    const VASurfaceID in = display().create_surface(stored);
    const VASurfaceID out = display().create_surface(stored);
    display().decode(in, random_frame(stored));
    Pipeline pipeline = flipper(importer->context(), small);
    interop::finish(process(pipeline, importer->wrap(in, small, Access::Read),
                            importer->wrap(out, small, Access::Write)));
    EXPECT_TRUE(same_pixels(display().contents(out, small), flipped(display().contents(in, small))));
    const Frame whole = display().contents(out, stored);
    EXPECT_EQ(whole.row(0, 0)[64], 0xa5);
    EXPECT_EQ(whole.row(0, 48)[0], 0xa5);
}

TEST_P(SurfaceRoute, KeepsASurfaceUntilTheDeviceIsDoneAndImportsNoLonger) {
    auto importer = new_importer();
    Pipeline pipeline = flipper(importer->context(), small);
    const VASurfaceID in = display().create_surface(small);
    const Frame picture = random_frame(small);
    display().decode(in, picture);
    // The driver complains if an image outlives its surface.
    std::shared_ptr<void> owner(nullptr, [&](void*) { display().destroy(in); });
    cl_event gate = clCreateUserEvent(importer->context()->native(), nullptr);
    {
        Frame input = importer->wrap(in, small, Access::Read, std::move(owner));
        input.ready.wait();
        input.ready = CLEvent(gate);
        clRetainEvent(gate);
        pipeline.push(input);
    }
    importer->forget_surface(in);
    importer = {};
    EXPECT_FALSE(pipeline.try_pull());
    EXPECT_TRUE(driver().surface(in));
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    EXPECT_TRUE(same_pixels(pipeline.pull().value(), flipped(picture)));
    EXPECT_FALSE(driver().surface(in));
}

TEST_P(SurfaceRoute, LetsAnOwnerForgetItsSurfaceWhoseNumberIsThenReused) {
    const auto importer = new_importer();
    Pipeline pipeline = flipper(importer->context(), small);
    for (unsigned seed = 0; seed < 3; ++seed) {
        const VASurfaceID in = display().create_surface(small);
        ASSERT_EQ(in, 1);
        display().decode(in, random_frame(small, seed));
        std::shared_ptr<void> owner(nullptr, [&](void*) {
            importer->forget_surface(in);
            display().destroy(in);
        });
        const Frame result = process(pipeline, importer->wrap(in, small, Access::Read, std::move(owner)));
        EXPECT_TRUE(same_pixels(result, flipped(random_frame(small, seed))));
    }
    EXPECT_EQ(importer->counters().cached, 0);
}

TEST_P(SurfaceRoute, HasSeveralFramesInFlightAndASurfaceInTwoOfThem) {
    const auto importer = new_importer();
    Pipeline pipeline = flipper(importer->context(), small);
    const std::array in{display().create_surface(small), display().create_surface(small)};
    for (unsigned i = 0; i < 2; ++i) display().decode(in[i], random_frame(small, i));
    std::vector<Frame> inputs;
    std::vector<VASurfaceID> out;
    for (int i = 0; i < 4; ++i) {
        inputs.push_back(importer->wrap(in[i % 2], small, Access::Read));
        out.push_back(display().create_surface(small));
        pipeline.push(inputs.back(), importer->wrap(out.back(), small, Access::Write));
    }
    inputs.clear();
    interop::finish(pipeline.pull_queued().value());
    EXPECT_TRUE(same_pixels(display().contents(out[0], small), flipped(random_frame(small, 0))));
    // Dropped, which finishes them too.
    pipeline.drain();
    for (unsigned i = 0; i < 4; ++i)
        EXPECT_TRUE(same_pixels(display().contents(out[i], small), flipped(random_frame(small, i % 2))));
}

TEST_P(SurfaceRoute, LeavesAnUnusedDestinationAloneAndSurvivesAFlush) {
    const auto importer = new_importer();
    Pipeline pipeline = flipper(importer->context(), small);
    const VASurfaceID in = display().create_surface(small);
    const VASurfaceID out = display().create_surface(small);
    display().decode(out, random_frame(small));
    importer->wrap(out, small, Access::Write);
    EXPECT_TRUE(same_pixels(display().contents(out, small), random_frame(small)));
    pipeline.push(importer->wrap(in, small, Access::Read), importer->wrap(out, small, Access::Write));
    pipeline.flush();
    EXPECT_TRUE(carries(*importer, pipeline, in, out, GetParam()));
}

TEST_P(SurfaceRoute, ServesSeveralThreads) {
    const auto importer = new_importer();
    const VASurfaceID in = display().create_surface(small);
    const Frame picture = random_frame(small);
    display().decode(in, picture);
    std::array<VASurfaceID, 4> out{};
    for (VASurfaceID& surface : out) surface = display().create_surface(small);
    in_parallel(4, [&](int thread) {
        Pipeline pipeline = flipper(importer->context(), small);
        for (int frame = 0; frame < 50; ++frame)
            interop::finish(process(pipeline, importer->wrap(in, small, Access::Read),
                                    importer->wrap(out.at(thread), small, Access::Write)));
    });
    for (const VASurfaceID surface : out)
        EXPECT_TRUE(same_pixels(display().contents(surface, small), flipped(picture)));
}

}  // namespace
}  // namespace clumen::test
