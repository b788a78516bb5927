// defog and tonemap through the command, on real pictures and on HDR10 files.
#include <cstring>

#include <clumen/base/text.h>

#include "modules/io/ffmpeg/muxer.h"
#include "tests/cli/sandbox.h"
#include "tests/tone/scenes.h"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

namespace clumen::test {
namespace {

class RealTones : public DataSandbox {
protected:
    static ref::Image through(const char* pipeline, const char* file) {
        const Outcome outcome = shell(formatted("clumen run -i data/{} -p '{}' -o out.png", file, pipeline));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return ref::decode(read_all("out.png").at(0));
    }
};

/// The share of pixels with any channel at `value`.
double share_at(const ref::Image& image, double value) {
    const size_t pixels = image.planes[0].samples.size();
    double count = 0;
    for (size_t i = 0; i < pixels; ++i)
        count += std::ranges::any_of(image.planes,
                                     [&](const ref::Plane& plane) { return plane.samples[i] == value; });
    return count / static_cast<double>(pixels);
}

TEST_F(RealTones, OpenExrAndRadiancePicturesFitTheDisplay) {
    for (const char* file : {"hdr/Desk.exr", "hdr/venice_sunset_1k.hdr"}) {
        const ref::Image out = through("tonemap", file);
        EXPECT_LT(share_at(out, 0), 0.01) << file;
        EXPECT_LT(share_at(out, 1), 0.01) << file;
        EXPECT_NEAR(mean_code(read_all("out.png").at(0)), 115, 25) << file;
    }
}

TEST_F(RealTones, RealHazeIsRemoved) {
    const ref::Image truth = through("", "haze/ohaze35_gt.jpg");
    for (const char* pipeline : {"defog", "defog method=retinex"})
        EXPECT_GT(psnr(through(pipeline, "haze/ohaze35_hazy.jpg"), truth), 21) << pipeline;
}

TEST_F(RealTones, ADistantHazeIsFoundButABeachIsNotTakenForOne) {
    const ref::Image square = through("defog", "haze/tiananmen.png");
    EXPECT_LT(psnr(square, through("", "haze/tiananmen.png")), 24);
    EXPECT_LT(share_at(square, 0) + share_at(square, 1), 0.001);
    EXPECT_GT(psnr(through("defog", "kodak/kodim12.png"), through("", "kodak/kodim12.png")), 35);
}

using Hdr10File = Sandbox;

TEST_F(Hdr10File, BringsItsLightLevels) {
    {
        io::Muxer muxer({"in.mkv"}, io::find_container("matroska"));
        const auto video = io::own(avcodec_parameters_alloc());
        video->codec_type = AVMEDIA_TYPE_VIDEO;
        video->codec_id = AV_CODEC_ID_RAWVIDEO;
        video->codec_tag = MKTAG('I', '4', '2', '0');
        video->format = AV_PIX_FMT_YUV420P;
        video->width = video->height = 16;
        AVStream& stream = muxer.add_stream(*video, {1, 10});
        const auto attach = [&](AVPacketSideDataType type, const auto& data) {
            std::memcpy(av_stream_new_side_data(&stream, type, sizeof data), &data, sizeof data);
        };
        attach(AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AVContentLightMetadata{700, 200});
        attach(AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
               AVMasteringDisplayMetadata{
                   .min_luminance = {1, 200}, .max_luminance = {4000, 1}, .has_luminance = 1});
        muxer.start();
        const auto packet = io::own(av_packet_alloc());
        av_new_packet(packet.get(), 16 * 24);
        std::memset(packet->data, 128, packet->size);
        packet->pts = packet->dts = 0;
        packet->flags = AV_PKT_FLAG_KEY;
        muxer.write(*packet, stream, {1, 10});
        muxer.finish();
    }
    const Metadata metadata = read_all("in.mkv").at(0).metadata;
    EXPECT_THAT(metadata.at("hdr.content-peak"), ElementsAre(700));
    EXPECT_THAT(metadata.at("hdr.mastering-peak"), ElementsAre(4000));
}

}  // namespace
}  // namespace clumen::test
