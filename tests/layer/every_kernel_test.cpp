// Small runs that between them use every kernel file, for a checker such as Oclgrind to watch. The other
// tests hold the pictures against references, at sizes that an interpreter would take days over.
#include <clumen/base/text.h>
#include <clumen/cl/embedded_files.h>
#include <clumen/pipeline/analysis.h>

#include "modules/stitch/thumbnail.h"
#include "tests/layer/fixture.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

/// A part of `stitch` that only pictures too large for an interpreter would bring in.
class Thumbnail : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        picture.planes = stitching::add_thumbnail(graph, picture, 4).coarse;
        picture.width = picture.planes[0].grid.width;
        picture.height = picture.planes[0].grid.height;
        return picture;
    }
};

struct Outing {
    /// `@` stands for the folder of `write_files`, and `$` for that of the examples.
    std::string description;
    std::vector<FrameFormat> inputs;
    FrameFormat output;
    int frames = 1;
    Schedule schedule;
};

std::vector<Outing> outings() {
    const FrameFormat bayer{"grbg10", 37, 21};
    const FrameFormat yuv{"nv12", 37, 23};
    const FrameFormat gray{"gray8", 37, 23};
    const FrameFormat rgb{"rgb", 37, 23};
    const FrameFormat hdr{"p010", 37, 23, {Primaries::Bt2020, {Transfer::Pq}, YuvMatrix::Bt2020}};
    const FrameFormat fisheye{"nv12", 33, 33};
    std::vector<Outing> all{
        {"isp quality=fast", {bayer}, {"nv12"}, 3},
        {"scale width=20 ! sharpen coring=2 halo=4", {yuv}, {"rgba"}},
        {"temporal-denoise quality=fast", {yuv}, {}, 2},
        // The three above are the quick subset.
        {"isp black-level.estimate=on lens-shading.radial=0.3,0 focus.measure=on", {bayer}, {"i420"}},
        {"isp quality=best tonemap=on tuning=@/tuning.json", {bayer}, {"rgb48"}},
        {"demosaic method=directional ! tone-curve points=0,0.6,1 ! hue shift=9", {bayer}},
        {"flip ! crop x=1 ! demosaic method=bilinear ! gamma curve=2.2", {bayer}},
        {"adjust hue=9 ! blur ! chroma-denoise", {yuv}},
        {"blur sigma=9", {gray}},
        {"defog", {yuv}},
        {"defog method=retinex", {rgb}},
        {"denoise", {yuv}},
        {"denoise quality=best", {rgb}},
        {"temporal-denoise", {{"nv12", 67, 35}}, {}, 2},
        {"tonemap", {hdr}, {"nv12"}},
        {"tonemap", {{"p010", 37, 23, {Primaries::Bt2020, {Transfer::Hlg}}}}},
        {"tonemap method=local", {{"rgbaf32", 37, 23}}, {"rgb"}},
        {"lut3d file=@/table.cube", {yuv}},
        {"scale width=4 height=31 method=area", {yuv}},
        {"rotate ! scale width=30 method=bilinear", {yuv}},
        {"rotate angle=20", {{"rgba", 37, 23}}},
        {"warp matrix=2,0.1,0,0,0.3,0,0.01,0,1", {yuv}},
        {"dewarp pan=30", {fisheye}},
        {"dewarp projection=cylindrical method=bicubic", {fisheye}},
        {"dewarp projection=equirectangular width=16", {fisheye}},
        {"remap map=@/map.pgm map-y=@/map.pgm width=30", {yuv}},
        {"stabilize lookahead=1 readout=0.02", {{"nv12", 65, 49}}, {}, 2},
        {"stitch fov=200 width=67 height=33", {{"nv12", 66, 33}}, {}, 2},
        {"stitch fov=200 pan=20 tilt=30 method=bicubic width=35 height=17", {{"rgb", 66, 33}}},
        {"thumbnail", {{"gray8", 75, 45}}},
        {"blend bands=3", {yuv, yuv, gray}},
        {"surround rig=@/rig.json width=29 height=37", {fisheye, fisheye}, {}, 2},
        {"surround rig=@/rig.json view=bowl width=37 height=21", {fisheye, fisheye}},
        {"analyze size=16 ! overlay", {yuv}, {}, 2},
        {"analyze size=16 ! overlay style=pixelate", {yuv}, {}, 2},
        {"kernel file=$/edges.cl ! kernel file=$/vignette.cl ! kernel file=$/swirl.cl", {yuv}},
        {"kernel file=$/pixelate.cl", {rgb}},
        {"isp quality=fast", {bayer}, {"nv12"}, 1, {.fuse = false}},
    };
    for (const WindowMode mode : {WindowMode::Inline, WindowMode::Tile, WindowMode::Pass})
        all.push_back({"demosaic ! sharpen", {bayer}, {"nv12"}, 1, {.windows = mode}});
    for (const PixelFormat pixels : PixelFormat::all())
        if (pixels.model() != ColorModel::Mosaic || pixels.bayer_order() == BayerOrder::Rggb)
            all.push_back(
                {"", {{pixels, 37, 7}}, {pixels.sample_type() == SampleType::Packed ? "rggb16" : pixels}});
    return all;
}

void write_files(const TemporaryFolder& folder) {
    folder.write("table.cube",
                 "LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1\n"
                 "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n");
    folder.write("map.pgm", "P2 2 2 255 0 50 9 20\n");
    std::filesystem::copy_file(source_folder / "tests/released/tuning_1.json", folder.path() / "tuning.json");
    const auto camera = [](const char* name, int yaw, int z) {
        return formatted(R"({{"name": "{}", "size": [48, 48], "lens": {{"model": "equidistant", "fov": 200}},
                          "rotation": {{"yaw": {}, "pitch": -30}}, "position": [0, -1, {}]}})",
                         name, yaw, z);
    };
    folder.write("rig.json", formatted(R"({{"format": "clumen-rig", "version": 1, "cameras": [{}, {}]}})",
                                       camera("front", 0, 1), camera("back", 180, -1)));
}

/// In the shapes that the planner gives a GPU, and in those that it gives a CPU.
class EveryKernel : public Layered, public testing::WithParamInterface<bool> {
protected:
    EveryKernel() { write_files(folder_); }

    void take(const Outing& outing) {
        (GetParam() ? disguise().gpu : disguise().cpu) = true;
        std::string description;
        for (const char c : outing.description)
            description += c == '@'   ? folder_.path().string()
                           : c == '$' ? (source_folder / "examples").string()
                                      : std::string(1, c);
        const std::string title = formatted("'{}' on {}", description, to_string(outing.inputs[0]));
        SCOPED_TRACE(title);
        // So that a checker's complaint follows the chain that it is about.
        std::fprintf(stderr, "%s\n", title.c_str());
        Registry registry = Registry::built_in();
        registry.add({.name = "thumbnail", .create = create_handler<Thumbnail>});
        Pipeline pipeline(CLContext::create(), description, {outing.schedule}, registry);
        if (description.starts_with("analyze"))
            set_analyzer(*pipeline.handler("analyze"), [](const Frame&, int64_t) {
                return std::vector<RegionOfInterest>{{"it", 2, 2, 9, 6}};
            });
        const FrameFormat output = pipeline.configure(outing.inputs, outing.output);
        for (int index = 0; index < outing.frames; ++index) {
            std::vector<Frame> frames;
            frames.reserve(outing.inputs.size());
            for (const FrameFormat& input : outing.inputs) frames.push_back(random_frame(input, index + 1));
            pipeline.push(frames, poisoned_frame(output, 16));
        }
        const std::vector<Frame> results = pipeline.drain();
        EXPECT_EQ(std::ssize(results), outing.frames);
        for (const Frame& result : results) EXPECT_TRUE(only_pixels_written(result));
    }

private:
    TemporaryFolder folder_;
};

// `make check-oclgrind` runs these. On a real driver they would only repeat the other tests.
INSTANTIATE_TEST_SUITE_P(DISABLED_Shapes, EveryKernel, testing::Bool(),
                         [](const auto& run) { return run.param ? "Gpu" : "Cpu"; });

TEST_P(EveryKernel, Quick) {
    const std::vector<Outing> all = outings();
    for (const Outing& outing : std::span(all).first(3)) take(outing);
}

TEST_P(EveryKernel, All) {
    for (const Outing& outing : outings()) take(outing);
    const std::set<std::string> used = source_files();
    for (const EmbeddedFile& file : embedded_files()) {
        // One is for users' own programs, and the other only for a CPU.
        if (file.name == "core/element.cl" || (file.name == "core/strip.cl" && GetParam())) continue;
        EXPECT_TRUE(used.contains(std::string(file.name))) << "no chain here uses " << file.name;
    }
}

}  // namespace
}  // namespace clumen::test
