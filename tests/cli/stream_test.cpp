#include "tools/stream.h"

#include <atomic>
#include <thread>

#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

TEST(Stream, ReadingNeverRunsFarAheadOfWriting) {
    constexpr int total = 300;
    const Frame frame = noise_frames({"i420", 17, 9}, 1).at(0);
    Pipeline pipeline(context(), "");
    pipeline.configure(frame.format());
    std::atomic<int> read = 0;
    int written = 0;
    int greatest_lead = 0;
    const auto read_one = [&] {
        return ++read <= total ? std::optional(cli::FrameSet{frame}) : std::nullopt;
    };
    const auto write_slowly = [&](const Frame&) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        greatest_lead = std::max(greatest_lead, read - ++written);
    };
    cli::Stream{read_one, [](const cli::FrameSet&) {}, write_slowly}.run(pipeline, 4);
    EXPECT_EQ(written, total);
    EXPECT_LE(greatest_lead, 10);
}

}  // namespace
}  // namespace clumen::test
