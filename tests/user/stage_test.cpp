// What the `kernel` handler makes of a file.
#include "tests/compiler/custom.h"
#include "tests/user/user_file.h"

namespace clumen::test {
namespace {

TEST(UserStage, TakesScalarColourCodeAsWindowsSavesIt) {
    const UserFile file(
        "\xEF\xBB\xBF//Clumen : Window pixels=RGB\r\n"
        "// clumen: param name=lift type=integer default=1 min=0 max=9\r\n"
        "// clumen: param name=swap type=switch default=off\r\n"
        "float3 f(PixelWindow3 in, Pixel at, int lift, int swap) {\r\n"
        "    const float3 c = TAP(in, 1, -1) + (lift + at.x % 2 + 2 * (at.y % 2)) / 255.0f;\r\n"
        "    return swap ? c.zyx : c;\r\n}");
    const auto code = [](int c, int x, int y) { return 60 * c + 3 * x + 5 * y; };
    const FrameFormat rgb{"rgb", 21, 7};
    const Frame out = run(file.handler() + " lift=4 swap=on", paint(rgb, code));
    EXPECT_TRUE(same_pixels(out, paint(out.format(), [&](int c, int x, int y) {
                                return code(2 - c, ref::mirror(x + 1, 21), ref::mirror(y - 1, 7)) + 4 +
                                       x % 2 + 2 * (y % 2);
                            })));
}

TEST(UserStage, GetsThePixelsThatItDeclares) {
    const auto on = [](const std::string& pixels, const std::string& function, const Frame& in) {
        return run(UserFile("// clumen: point pixels=" + pixels + "\n" + function).handler(), in);
    };
    const auto is = [](const Frame& out, const std::vector<double>& codes) {
        return same_pixels(out, flat_frame(out.format(), codes));
    };
    const Frame yuv = flat_frame({"nv12", 20, 6}, {116, 108, 168});
    const std::string halve = "INLINE floatv f(floatv in, Here at) { return 0.5f * in; }";
    EXPECT_TRUE(is(on("luma", halve, yuv), {66, 108, 168}));
    EXPECT_TRUE(is(on("each", halve, yuv), {66, 118, 148}));
    EXPECT_TRUE(is(on("yuv", "float3 f(float3 in, Pixel at) { return in.xzy; }", yuv), {116, 168, 108}));
    // Code 200 is 0.578 in linear light, and half of that is code 146.
    EXPECT_TRUE(is(on("each light=linear", halve, flat_frame({"gray8", 20, 6}, {200})), {146}));

    const Frame red =
        on("bayer", "float f(float in, Pixel at, int red) { return 2 * at.site_y + at.site_x == red; }",
           flat_frame({"gbrg8", 20, 6}, {9}));
    EXPECT_TRUE(gray_equals(red, [](int x, int y) { return x % 2 == 0 && y % 2 == 1 ? 255 : 0; }));
}

TEST(UserStage, TwoFilesFuseThoughTheyUseTheSameNamesAndClumensOwn) {
    const auto file = [](const std::string& step, const std::string& sign) {
        return "// clumen: point pixels=luma\n#define STEP " + step + "\nconstant float unit = " + sign +
               "1.0f / 255;\ntypedef struct Tag { float by; } Tile;\nenum Way { UP, DOWN = 2 };\n"
               "float mirror(float v, Tile t) { return v + t.by * unit; }\n"
               "float run(float in, Pixel at) { return mirror(in, (Tile){STEP}); }\n";
    };
    const UserFile up(file("30", ""));
    const UserFile down(file("7", "-"));
    Pipeline pipeline(context(), up.handler() + " ! " + down.handler() + " ! " + up.handler());
    pipeline.configure({"gray8", 20, 6});
    EXPECT_EQ(pipeline.plan().steps.size(), 1U);
    EXPECT_EQ(gray_at(run_all(pipeline, {flat_frame({"gray8", 20, 6}, {100})}).at(0), 5, 5), 153);
}

TEST(UserStage, AComputedTapStaysWithinTheRadius) {
    const UserFile file(
        "// clumen: window pixels=luma\nfloat f(PixelWindow in, Pixel at) { return TAP(in, at.y, 0); }");
    const Frame in = random_frame({"gray8", 20, 6});
    EXPECT_TRUE(gray_equals(run(file.handler(), in),
                            [&](int x, int y) { return gray_at(in, x + std::min(y, 1), y); }));
}

TEST(UserStage, AWideScalarWindowIsMirroredLikeANarrowOne) {
    const UserFile wide(
        "// clumen: window radius=16\nfloat3 f(PixelWindow3 in, Pixel at) { return TAP(in, 16, -9); }");
    const UserFile narrow(
        "// clumen: window\nfloat3 f(PixelWindow3 in, Pixel at) { return TAP(in, -1, 1); }");
    const auto code = [](int c, int x, int y) { return 60 * c + 3 * x + 5 * y; };
    const Frame out = run(wide.handler() + " ! " + narrow.handler(), paint({"rgb", 21, 11}, code));
    EXPECT_TRUE(same_pixels(out, paint(out.format(), [&](int c, int x, int y) {
                                return code(c, ref::mirror(ref::mirror(x - 1, 21) + 16, 21),
                                            ref::mirror(ref::mirror(y + 1, 11) - 9, 11));
                            })));
}

TEST(UserStage, FilesWithOneTextKeepTheirOwnHeaders) {
    const std::string text =
        "// clumen: point pixels=luma\n#undef K\n#include \"k.h\"\nfloat f(float in, Pixel at) { return in + "
        "K / 255; }";
    UserFile first(text);
    UserFile second(text);
    first.save_beside("k.h", "#define K 1.0f");
    second.save_beside("k.h", "#define K 10.0f");
    EXPECT_EQ(
        gray_at(run(first.handler() + " ! " + second.handler(), flat_frame({"gray8", 8, 8}, {100})), 0, 0),
        111);
}

TEST(UserStage, CompilerMessagesGiveTheUsersFileLineAndColumn) {
    const auto building = [](const UserFile& file) {
        return [&file] { run("adjust ! " + file.handler() + " ! blur", random_frame({"gray8", 8, 8})); };
    };
    UserFile file(
        "// clumen: point pixels=luma\n\nfloat f(float in, Pixel at) {\n    return in + nothing;\n}\n");
    EXPECT_TRUE(fails(building(file), {file.path() + ":4:17", "nothing"}, ErrorCode::Build));

    file.save_beside("help.h", "// A header.\nfloat g(float v) { return missing; }\n");
    file.save(
        "// clumen: point pixels=luma\n#include \"help.h\"\nfloat f(float in, Pixel at) { return g(in); }\n");
    EXPECT_TRUE(fails(building(file), {"help.h:2:27", "missing"}, ErrorCode::Build));

    file.save(
        "// clumen: pass pixels=luma\n// clumen: tune name=N values=1,2\n"
        "kernel void f(global const float* in, global float* out, int w, int h, int pitch) {\n  oops = "
        "N;\n}\n");
    EXPECT_TRUE(fails(building(file), {file.path() + ":4:3", "oops"}, ErrorCode::Build));
}

TEST(UserStage, AWrongDeclarationIsNamedWithItsLine) {
    const std::string point = "// clumen: point pixels=luma\n";
    const std::string function = "float f(float in, Pixel at) { return in; }\n";
    const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
        {function, {"declares no stage", "// clumen: point"}},
        {"\n// clumen: piont\n" + function, {".cl:2:", "did you mean 'point'"}},
        {"// clumen: point pixel=rgb\n" + function, {".cl:1:", "did you mean 'pixels'"}},
        {"// clumen: window radius=99\n" + function, {".cl:1:", "radius=99", "1 to 16"}},
        {point + point + function, {".cl:2:", "one stage"}},
        {point + "// clumen: param name=a default=1\n" + function, {".cl:2:", "needs min="}},
        {point + "// clumen: param name=a default=5 min=0 max=1\n" + function, {".cl:2:", "a=5", "0 to 1"}},
        {point + "// clumen: param name=file default=0 min=0 max=1\n" + function, {".cl:2:", "taken"}},
        {point + "// clumen: tune name=A(x) values=1\n" + function, {".cl:2:", "cannot name a define"}},
        {"// clumen: pass group=8\n" + function, {".cl:1:", "width and a height"}},
        {point + "// clumen: param name=top-left default=0 min=0 max=1\n" + function,
         {".cl:3:", "float f(float in, Pixel at, float top_left)"}},
        {"// clumen: point\n" + function, {".cl:2:", "float3 f(float3 in, Pixel at)"}},
        {"// clumen: window pixels=luma\nfloat f(PixelWindow in, Pixel at) {\nreturn TAP(in, 0, -3); }",
         {".cl:3:", "reaches 3", "radius=1"}},
        {point +
             "// clumen: param name=a default=0 min=0 max=1\n// clumen: param name=b default=0 min=0 max=1\n"
             "float f(float in, Pixel at, float b, float a) { return a; }",
         {".cl:4:", "float a, float b"}},
        {"// clumen: pass pixels=luma\n// clumen: param name=a default=0 min=0 max=1\n"
         "kernel void f(global const float* in, global float* out, int w, int h, int p, int a) {}",
         {".cl:3:", "float a"}},
        {"// clumen: point function=g\n" + function, {"no function 'g'"}},
        {point + "/* " + function + " */", {"defines no function"}},
    };
    for (const auto& wrong : cases)
        EXPECT_TRUE(fails([&] { Pipeline::parse(UserFile(wrong.first).handler()); }, wrong.second))
            << wrong.first;
}

TEST(UserStage, ParametersAreCheckedInAnyOrder) {
    const std::string file = example("vignette.cl").substr(std::string("kernel").size());
    EXPECT_NO_THROW(Pipeline::parse("kernel strength=1" + file));
    EXPECT_TRUE(fails([&] { Pipeline::parse("kernel strength=2" + file); }, {"strength=2", "0 to 1"}));
    EXPECT_TRUE(
        fails([&] { Pipeline::parse("kernel" + file + " strenght=1"); }, {"did you mean 'strength'"}));
    EXPECT_TRUE(fails([] { Pipeline::parse("kernel strength=1"); }, {"needs file="}));
    EXPECT_TRUE(fails([] { Pipeline::parse("kernel file=absent.cl"); }, {"absent.cl"}, ErrorCode::Io));
}

}  // namespace
}  // namespace clumen::test
