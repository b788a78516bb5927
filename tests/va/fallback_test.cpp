// Which route is taken, and what happens when one fails.
#include "tests/va/surface_fixture.h"

namespace clumen::test {
namespace {

std::string reason(const VaImporter& importer, Route route, Access access = Access::Read) {
    const interop::RouteReport report = importer.report(access).value();
    for (const auto& refusal : report.refusals)
        if (refusal.route == route) return refusal.reason;
    return {};
}

TEST_F(Surfaces, TakeTheBestRouteThatIsLeft) {
    EXPECT_TRUE(carries(*new_importer(), Route::Khronos));
    disguise().missing_functions = {"clEnqueueReleaseExternalMemObjectsKHR"};
    EXPECT_TRUE(carries(*new_importer(), Route::Arm));
    disguise().added_extensions = {khronos_import, intel_sharing};
    EXPECT_TRUE(carries(*new_importer(), Route::Intel));
    disguise().missing_functions.emplace_back("clCreateFromVA_APIMediaSurfaceINTEL");
    EXPECT_TRUE(carries(*new_importer(), Route::Mapped));
    driver().failures["vaExportSurfaceHandle"] = VA_STATUS_ERROR_UNIMPLEMENTED;
    EXPECT_TRUE(carries(*new_importer(), Route::Derived));
    driver().failures["vaDeriveImage"] = VA_STATUS_ERROR_OPERATION_FAILED;
    const auto importer = new_importer();
    EXPECT_TRUE(carries(*importer, Route::Copy));

    EXPECT_THAT(reason(*importer, Route::Khronos), HasSubstr("has no clEnqueueReleaseExternalMemObjectsKHR"));
    EXPECT_THAT(reason(*importer, Route::Arm), HasSubstr("lacks cl_arm_import_memory_dma_buf"));
    EXPECT_THAT(reason(*importer, Route::Intel), HasSubstr("has no clCreateFromVA_APIMediaSurfaceINTEL"));
    EXPECT_THAT(reason(*importer, Route::Mapped), HasSubstr("vaExportSurfaceHandle failed"));
    EXPECT_THAT(reason(*importer, Route::Derived), HasSubstr("vaDeriveImage failed"));
}

TEST_F(Surfaces, FallBackWhenAnyCallOfARouteFailsAndLoseNoPicture) {
    const std::vector<std::pair<Route, const char*>> steps{
        {Route::Khronos, "clCreateBufferWithProperties"},
        {Route::Khronos, "clEnqueueAcquireExternalMemObjectsKHR"},
        {Route::Arm, "clImportMemoryARM"},
        {Route::Intel, "clCreateFromVA_APIMediaSurfaceINTEL"},
        {Route::Intel, "clEnqueueAcquireVA_APIMediaSurfacesINTEL"},
        {Route::Intel, "clEnqueueCopyImageToBuffer"},
        {Route::Intel, "clEnqueueReleaseVA_APIMediaSurfacesINTEL"},
        {Route::Mapped, "clCreateBuffer"},
        {Route::Mapped, "clEnqueueWriteBuffer"},
        {Route::Derived, "clCreateBuffer"},
        {Route::Derived, "clEnqueueWriteBuffer"}};
    const Ref<CLContext> context = interop::create_context(display().native());
    Pipeline pipeline = flipper(context, small);
    for (const auto& [route, function] : steps) {
        for (const Access access : {Access::Read, Access::Write}) {
            const auto wrap = [&](VaImporter& importer, VASurfaceID id) {
                return importer.wrap(id, small, access);
            };
            const auto fresh = [&, first = route] {
                return make_ref<VaImporter>(context, display().native(), ImportOptions{{first, Route::Copy}});
            };
            const VASurfaceID surface = display().create_surface(small);
            int count = 0;
            {
                const auto importer = fresh();
                forget_calls();
                const Frame frame = wrap(*importer, surface);
                count = calls(function);
            }
            EXPECT_TRUE(count > 0 || access == Access::Write) << function;
            for (int nth = 1; nth <= count; ++nth) {
                SCOPED_TRACE(to_string(route) + ' ' + function + ' ' + std::to_string(nth));
                const auto importer = fresh();
                const Frame picture = random_frame(small, surface + nth);
                display().decode(surface, access == Access::Read ? picture : random_frame(small, 0));
                fail_call(function, nth, CL_OUT_OF_RESOURCES);
                const Frame frame = wrap(*importer, surface);
                const Frame result =
                    access == Access::Read ? process(pipeline, frame) : process(pipeline, picture, frame);
                interop::finish(result);
                EXPECT_TRUE(same_pixels(access == Access::Read ? result : display().contents(surface, small),
                                        flipped(picture)));
                // The route is not tried again.
                wrap(*importer, surface);
                EXPECT_THAT(reason(*importer, route, access), HasSubstr("CL_OUT_OF_RESOURCES"));
            }
        }
    }
}

TEST_F(Surfaces, FallBackInMidStream) {
    const auto importer = new_importer();
    Pipeline pipeline = flipper(importer->context(), small);
    const VASurfaceID in = display().create_surface(small);
    const VASurfaceID out = display().create_surface(small);
    EXPECT_TRUE(carries(*importer, pipeline, in, out, Route::Khronos));
    for (const auto& [surface, access] : {std::pair(in, Access::Read), {out, Access::Write}}) {
        fail_call("clEnqueueAcquireExternalMemObjectsKHR", 1, CL_OUT_OF_RESOURCES);
        importer->wrap(surface, small, access);
    }
    EXPECT_TRUE(carries(*importer, pipeline, in, out, Route::Arm));
    importer->forget_all();
    EXPECT_TRUE(carries(*importer, pipeline, in, out, Route::Khronos));
}

TEST_F(Surfaces, ThatCannotBeHandedBackAreAnErrorAndThenTakeTheNextRoute) {
    const std::vector<std::pair<Route, const char*>> steps{
        {Route::Khronos, "clEnqueueReleaseExternalMemObjectsKHR"},
        {Route::Intel, "clEnqueueCopyBufferToImage"},
        {Route::Intel, "clEnqueueReleaseVA_APIMediaSurfacesINTEL"},
        {Route::Mapped, "clEnqueueReadBuffer"},
        {Route::Derived, "clEnqueueReadBuffer"}};
    for (const auto& [route, function] : steps) {
        const auto importer = new_importer({{route, Route::Copy}});
        Pipeline pipeline = flipper(importer->context(), small);
        const VASurfaceID out = display().create_surface(small);
        const Frame picture = random_frame(small);
        const Frame result = process(pipeline, picture, importer->wrap(out, small, Access::Write));
        fail_call(function, 1, CL_OUT_OF_RESOURCES);
        EXPECT_TRUE(fails([&] { interop::finish(result); }, {to_string(route), "CL_OUT_OF_RESOURCES"},
                          ErrorCode::Device));
        interop::finish(process(pipeline, picture, importer->wrap(out, small, Access::Write)));
        EXPECT_EQ(importer->report(Access::Write)->route, Route::Copy);
        EXPECT_TRUE(same_pixels(display().contents(out, small), flipped(picture)));
    }
}

TEST_F(Surfaces, ReportEachFailureOfTheLastRouteAndRecover) {
    for (const char* call : {"vaSyncSurface", "vaQueryImageFormats", "vaCreateImage", "vaGetImage",
                             "vaMapBuffer", "vaPutImage"}) {
        const auto importer = new_importer({{Route::Copy}});
        Pipeline pipeline = flipper(importer->context(), small);
        const VASurfaceID in = display().create_surface(small);
        const VASurfaceID out = display().create_surface(small);
        driver().failures[call] = VA_STATUS_ERROR_ALLOCATION_FAILED;
        EXPECT_THAT([&] { carries(*importer, pipeline, in, out, Route::Copy); },
                    testing::ThrowsMessage<Error>(HasSubstr(call)));
        driver().failures.clear();
        EXPECT_TRUE(carries(*importer, pipeline, in, out, Route::Copy));
    }
}

TEST_F(Surfaces, ThatAreTiledAreNeverReadAsLinear) {
    driver().tiled = true;
    EXPECT_TRUE(carries(*new_importer(), Route::Intel));
    const VASurfaceID surface = display().create_surface(small);
    EXPECT_TRUE(fails([&] { new_importer({.require_zero_copy = true})->wrap(surface, small, Access::Read); },
                      {"khronos: the layout is not linear", "intel: it makes a copy on the device"},
                      ErrorCode::Unsupported));
    disguise().added_extensions = {khronos_import, arm_import};
    const auto importer = new_importer();
    EXPECT_TRUE(carries(*importer, Route::Copy));
    for (const Route route : {Route::Khronos, Route::Arm, Route::Mapped, Route::Derived})
        EXPECT_EQ(reason(*importer, route), "the layout is not linear (modifier 0x0100000000000002)");
}

TEST_F(Surfaces, LetTheirDriverUntileADmaBuf) {
    driver().tiled = true;
    const auto exported = [&](VASurfaceID id) {
        const auto surface = driver().surface(id);
        interop::DmaBuf buffer{small, {}, surface->modifier};
        for (const TestPlane& plane : surface->planes)
            buffer.planes.push_back({surface->objects[0]->fd, plane.offset, plane.pitch});
        return buffer;
    };
    for (const Route route : {Route::Intel, Route::Copy}) {
        const auto importer = new_importer({{Route::Khronos, Route::Mapped, route}});
        Pipeline pipeline = flipper(importer->context(), small);
        const VASurfaceID in = display().create_surface(small);
        const VASurfaceID out = display().create_surface(small);
        driver().calls.clear();
        for (unsigned seed = 0; seed < 2; ++seed) {
            display().decode(in, random_frame(small, seed));
            vaSyncSurface(display().native(), in);
            interop::finish(process(pipeline, importer->wrap(exported(in), Access::Read),
                                    importer->wrap(exported(out), Access::Write)));
            EXPECT_TRUE(same_pixels(display().contents(out, small), flipped(random_frame(small, seed))));
        }
        EXPECT_EQ(importer->report(Access::Read)->route, route);
        EXPECT_EQ(driver().calls["vaCreateSurfaces"], 2);
        importer->forget(exported(in).planes[0].fd);
        EXPECT_EQ(driver().calls["vaDestroySurfaces"], 1);

        interop::DmaBuf unknown = exported(out);
        unknown.modifier = 7;
        EXPECT_TRUE(fails([&] { importer->wrap(unknown, Access::Read); },
                          {"cannot take", "0x0000000000000007"}, ErrorCode::Unsupported));
    }
}

TEST_F(Surfaces, AreNeverMappedForADeviceWithItsOwnMemory) {
    disguise().discrete = true;
    EXPECT_TRUE(carries(*new_importer(), Route::Khronos));
    disguise().added_extensions = {};
    EXPECT_TRUE(carries(*new_importer(), Route::Copy));
}

TEST_F(Surfaces, MayHaveAnObjectForEachPlane) {
    driver().object_per_plane = true;
    for (const Route route : {Route::Khronos, Route::Arm, Route::Mapped})
        EXPECT_TRUE(carries(*new_importer({{route}}), route));
}

TEST_F(Surfaces, HaveNoIntelRouteInAnotherContextOrFormat) {
    const ImportOptions options{{Route::Intel, Route::Copy}};
    const auto plain = make_ref<VaImporter>(CLContext::create(), display().native(), options);
    EXPECT_TRUE(carries(*plain, Route::Copy));
    EXPECT_THAT(reason(*plain, Route::Intel), HasSubstr("create_context"));
    EXPECT_EQ(reason(*plain, Route::Arm), "the options leave it out");

    const auto shared = new_importer(options);
    EXPECT_TRUE(carries(*shared, Route::Copy, {"rgba", 64, 48}));
    EXPECT_THAT(reason(*shared, Route::Intel), HasSubstr("only nv12 and p010"));

    const CapturedLog log;
    fail_call("clCreateContext", 1, CL_INVALID_PROPERTY);
    EXPECT_TRUE(carries(*new_importer(options), Route::Copy));
    EXPECT_THAT(log.messages(LogLevel::Warning), testing::ElementsAre(HasSubstr("CL_INVALID_PROPERTY")));
}

TEST_F(Surfaces, ThatAreWronglyDescribedAreRefusedByName) {
    const VASurfaceID surface = display().create_surface(small);
    for (const Route route : interop::all_routes()) {
        const auto importer = new_importer({{route}});
        EXPECT_TRUE(fails([&] { importer->wrap(99, small, Access::Read); }, {"no surface 99"}));
        EXPECT_TRUE(fails(
            [&] {
                importer->wrap(surface, {"rggb8", 64, 48}, Access::Read);
            },
            {"rggb8", "nv12"}));
        for (const Access access : {Access::Read, Access::Write})
            EXPECT_TRUE(fails(
                [&] {
                    importer->wrap(surface, {"nv12", 64, 50}, access);
                },
                {"64x48", "too small"}));
        EXPECT_TRUE(fails(
            [&] {
                importer->wrap(surface, {"p010", 32, 48}, Access::Read);
            },
            {"no route"}, ErrorCode::Unsupported));
    }
    EXPECT_TRUE(fails([] { interop::create_context(nullptr); }, {"display is not valid"}));
}

}  // namespace
}  // namespace clumen::test
