#include <array>
#include <cstring>

#include "modules/io/ffmpeg/demuxer.h"
#include "modules/io/ffmpeg/muxer.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

using namespace std::chrono_literals;
using Video = Sandbox;

const FrameFormat small{"i420", 16, 16};

/// Ten frames at 10 a second, each with a tenth of a second of 8-bit audio whose samples are its number.
/// `turned` adds a display matrix for a quarter turn clockwise.
void make_movie(const std::string& path, bool turned = false) {
    io::Muxer muxer({path}, io::find_container("mov"));
    const auto video = io::own(avcodec_parameters_alloc());
    video->codec_type = AVMEDIA_TYPE_VIDEO;
    video->codec_id = AV_CODEC_ID_RAWVIDEO;
    video->format = AV_PIX_FMT_RGB24;
    video->bits_per_coded_sample = 24;
    video->width = 16;
    video->height = 8;
    const auto audio = io::own(avcodec_parameters_alloc());
    audio->codec_type = AVMEDIA_TYPE_AUDIO;
    audio->codec_id = AV_CODEC_ID_PCM_U8;
    audio->sample_rate = 8000;
    av_channel_layout_default(&audio->ch_layout, 1);
    const std::array streams{&muxer.add_stream(*video, {1, 10}), &muxer.add_stream(*audio, {1, 8000})};
    const std::array<int32_t, 9> quarter_turn{0, 1 << 16, 0, -(1 << 16), 0, 0, 0, 0, 1 << 30};
    if (turned)
        std::memcpy(av_stream_new_side_data(streams[0], AV_PKT_DATA_DISPLAYMATRIX, sizeof quarter_turn),
                    quarter_turn.data(), sizeof quarter_turn);
    muxer.start();
    for (int index = 0; index < 10; ++index) {
        for (const AVStream* stream : streams) {
            const auto packet = io::own(av_packet_alloc());
            av_new_packet(packet.get(), stream == streams[0] ? 16 * 8 * 3 : 800);
            std::memset(packet->data, index, packet->size);
            packet->pts = packet->dts = index;
            packet->duration = 1;
            packet->flags = AV_PKT_FLAG_KEY;
            muxer.write(*packet, *stream, {1, 10});
        }
    }
    muxer.finish();
}

/// The sample in the middle of each tenth of a second of audio, as a digit.
std::string audio_digits(const std::string& path) {
    io::Demuxer demuxer{io::InputFile(path)};
    std::string digits;
    while (const auto packet = demuxer.read()) {
        if (packet->stream_index != 1) continue;
        const int64_t first = av_rescale_q(packet->pts, demuxer.streams()[1]->time_base, {1, 8000});
        for (int sample = 0; sample < packet->size; ++sample) {
            if ((first + sample) % 800 != 400) continue;
            digits.resize((first + sample) / 800, '-');
            digits += static_cast<char>('0' + packet->data[sample]);
        }
    }
    return digits;
}

TEST_F(Video, PixelsTagsAndAspectComeBack) {
    const Colorimetry hdr{
        Primaries::Bt2020, {Transfer::Pq}, YuvMatrix::Bt2020, Range::Full, ChromaSiting::TopLeft};
    const FrameFormat shape{"i420p10", 16, 16, hdr, {4, 3}};
    const auto frames = noise_frames(shape, 3);
    write_all({.path = "a.mkv", .codec = "ffv1"}, frames);
    const auto back = read_all("a.mkv");
    EXPECT_TRUE(same_frames(back, frames));
    EXPECT_EQ(back.at(0).format(), shape);
}

TEST_F(Video, UnevenTimestampsAreKeptAndCutByTime) {
    auto frames = noise_frames(small, 5);
    const std::vector<int64_t> times{0, 31, 100, 4007, 4040};
    for (size_t index = 0; index < frames.size(); ++index) frames[index].timestamp = 1ms * times[index];
    write_all({"a.mp4"}, frames, {.time_base = Rational{1, 1000}});
    EXPECT_EQ(milliseconds_of(read_all("a.mp4")), times);
    EXPECT_TRUE(same_frames(read_all("a.mp4", {}, {4s}), read_all("a.mp4", {}, {3})));
    EXPECT_THAT(milliseconds_of(read_all("a.mp4", {}, {4s})), ElementsAre(0, 33));
    ASSERT_TRUE(succeeds("clumen run -i a.mp4 -o b.mkv"));
    EXPECT_EQ(milliseconds_of(read_all("b.mkv")), times);
}

TEST_F(Video, OnlyAStreamWithNoContainerTakesTheUsersRate) {
    for (const char* name : {"a.m2v", "a.mkv"}) write_all({name}, noise_frames(small, 3));
    EXPECT_THAT(milliseconds_of(read_all("a.m2v")), ElementsAre(0, 33, 67));
    EXPECT_THAT(milliseconds_of(read_all("a.m2v", {.rate = Rational{10, 1}})), ElementsAre(0, 100, 200));
    EXPECT_THAT(warnings(), IsEmpty());
    EXPECT_THAT(milliseconds_of(read_all("a.mkv", {.rate = Rational{10, 1}})), ElementsAre(0, 33, 67));
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("--fps is ignored")));
}

TEST_F(Video, ASeekLandsOnTheFrameThatDecodingReaches) {
    write_all({.path = "a.mp4", .codec_options = {{"g", "12"}}}, noise_frames(small, 120));
    EXPECT_TRUE(same_frames(read_all("a.mp4", {}, {3500ms}), read_all("a.mp4", {}, {105})));
}

TEST_F(Video, TheDefaultIsVisuallyLosslessAndOptionsOverrideIt) {
    const Frame ramp = paint(FrameFormat{"i420", 64, 64}.with_defaults(),
                             [](int, int x, int y) { return 60 + x + 30 * std::sin(x * y / 150.0); });
    const auto error = [&](const io::OutputOptions& output) {
        write_all(output, {ramp});
        return ref::difference(read_all(output.path).at(0), ref::read_codes(ramp)).rms;
    };
    for (const char* name : {"a.mp4", "a.mkv", "a.avi", "a.webm"}) EXPECT_LT(error({name}), 2) << name;
    EXPECT_GT(error({.path = "a.avi", .codec_options = {{"q", "31"}}}), 3);
}

TEST_F(Video, AudioFollowsTheFrames) {
    make_movie("in.mov");
    const auto copied = [&](const std::string& flags) {
        EXPECT_TRUE(succeeds("clumen run -i in.mov -o out.mkv " + flags));
        return audio_digits("out.mkv");
    };
    EXPECT_EQ(copied(""), "0123456789");
    EXPECT_EQ(copied("--start 3 --frames 4"), "3456");
    EXPECT_EQ(copied("--start 0:00.8 --loop --frames 5"), "89898");
    EXPECT_EQ(copied("--no-audio"), "");
}

TEST_F(Video, AudioThatCannotBeKeptIsWarnedOf) {
    make_movie("in.mov");
    const Outcome outcome = shell("clumen run -i in.mov -o out.webm");
    EXPECT_THAT(outcome.err, HasSubstr("warning: 'out.webm' cannot hold pcm_u8 audio"));
    EXPECT_EQ(read_all("out.webm").size(), 10);
    EXPECT_THAT(shell("clumen run -i - -o out.mkv < in.mov").err,
                HasSubstr("audio is copied only from files"));
}

TEST_F(Video, ATurnedVideoComesOutUpright) {
    make_movie("in.mov", true);
    EXPECT_EQ(read_all("in.mov").at(0).format().orientation, (Orientation{1, false}));
    ASSERT_TRUE(succeeds("clumen run -i in.mov -o out.mov"));
    const FrameFormat shape = read_all("out.mov").at(0).format();
    EXPECT_EQ(to_string(shape), "8x16 i420 (bt601, limited)");
    EXPECT_EQ(shape.orientation, Orientation{});
}

TEST_F(Video, Mp4GoesThroughAPipe) {
    write_all({"a.y4m"}, noise_frames(small, 4));
    EXPECT_TRUE(succeeds("clumen run -i a.y4m -o - --container mp4 | clumen run -i - -o b.y4m"));
    EXPECT_EQ(read_all("b.y4m").size(), 4);
}

TEST_F(Video, ACutOffFileGivesItsWholeFrames) {
    auto frames = noise_frames(small, 10);
    write_all({.path = "a.mkv", .codec = "ffv1"}, frames);
    std::filesystem::resize_file("a.mkv", load("a.mkv").size() - 300);
    frames.pop_back();
    EXPECT_TRUE(same_frames(read_all("a.mkv"), frames));
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("cut off")));
}

TEST_F(Video, WrongRequestsAreNamed) {
    save("text.mp4", "not a video");
    save("noise.dat", std::string(5000, '\x01'));
    EXPECT_TRUE(refuses("clumen run -i text.mp4 -o a.mkv", 1, {"'text.mp4'"}));
    EXPECT_TRUE(refuses("clumen run -i noise.dat -o a.mkv", 1, {"--size and --format"}));
    EXPECT_TRUE(refuses("clumen run -i sim: -o a.pgn", 2, {"'png'"}));
    EXPECT_TRUE(refuses("clumen run -i sim: -p demosaic -o a.gif", 1, {"only gray"}));
    EXPECT_TRUE(refuses("clumen run -i sim: -o a.wav", 2, {"no video"}));
    EXPECT_TRUE(refuses("clumen run -i sim: -o a.mkv --codec ffv2", 2, {"'ffv1'"}));
    EXPECT_TRUE(refuses("clumen run -i sim: -o a.webm --codec ffv1", 2, {"cannot hold ffv1"}));
    EXPECT_TRUE(refuses("clumen run -i sim: -o a.avi --codec-option qmaxx=3", 2, {"'qmax'"}));
    EXPECT_TRUE(refuses("clumen run -i sim: -o a.avi --codec-option g=1 qmax=high", 2, {"'high'", "qmax"}));
}

}  // namespace
}  // namespace clumen::test
