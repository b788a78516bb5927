#include <thread>

#include <clumen/image/frame_pool.h>

#include "tests/support/fixtures.h"
#include "tests/support/frames.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;

/// Each plane's offset and pitch, then the whole size.
std::vector<size_t> numbers(const FrameFormat& frame, size_t stride = 0) {
    const FrameLayout layout = FrameLayout::of(frame, stride);
    std::vector<size_t> all;
    for (const auto& [offset, pitch] : layout.planes) all.insert(all.end(), {offset, pitch});
    all.push_back(layout.bytes);
    return all;
}

TEST(FrameLayout, ChromaOfOddSizesRoundsUp) {
    EXPECT_THAT(numbers({"i420", 5, 3}), ElementsAre(0, 5, 15, 3, 21, 3, 27));
    EXPECT_THAT(numbers({"nv12", 5, 3}), ElementsAre(0, 5, 15, 6, 27));
    EXPECT_THAT(numbers({"yuy2", 5, 3}), ElementsAre(0, 12, 36));
    EXPECT_THAT(numbers({"rggb10p", 5, 3}), ElementsAre(0, 10, 30));
}

TEST(FrameLayout, OtherPlanesFollowTheStrideInProportion) {
    EXPECT_THAT(numbers({"i420", 6, 4}, 16), ElementsAre(0, 16, 64, 8, 80, 8, 96));
    EXPECT_THAT(numbers({"p010", 6, 4}, 16), ElementsAre(0, 16, 64, 16, 96));
    EXPECT_THAT(numbers({"i444", 6, 2}, 7), ElementsAre(0, 7, 14, 7, 28, 7, 42));
}

TEST(FrameLayout, TheLargestFrameDoesNotOverflow) {
    EXPECT_EQ(FrameLayout::of({"rgbaf32", 16384, 16384}).bytes, size_t{1} << 32);
}

TEST(FrameLayout, AShortStrideIsRefusedWithBothNumbers) {
    EXPECT_TRUE(fails([] { FrameLayout::of({"rggb10p", 1296, 2}, 1296); }, {"1296 bytes", "1620"}));
}

TEST(Frame, CopiesSharePixelsButNotMetadata) {
    const Frame frame = Frame::allocate({"nv12", 4, 4});
    Frame copy = frame;
    copy.metadata["exposure"] = {2};
    EXPECT_EQ(copy.data(1), frame.data(0) + 16);
    EXPECT_TRUE(frame.metadata.empty());
}

TEST(Frame, PlanesMustFitTheirMemoryButTheLastRowNeedsNoPadding) {
    std::array<uint8_t, 24> bytes{};
    const auto memory = make_ref<Memory>(bytes.data(), bytes.size());
    const FrameFormat gray{"gray8", 4, 3};
    const auto make = [&](const std::vector<FramePlane>& planes) { return Frame(gray, planes); };
    EXPECT_EQ(make({{memory, 4, 8}}).row(0, 2), &bytes[20]);
    EXPECT_TRUE(fails([&] { make({{memory, 5, 8}}); }, {"byte 25", "24"}));
    EXPECT_TRUE(fails([&] { make({{memory, SIZE_MAX - 3, 4}}); }, {"plane 0"}));
    EXPECT_TRUE(fails([&] { make({{memory, 0, 3}}); }, {"pitch of 3", "take 4"}));
    EXPECT_TRUE(fails([&] { make({{nullptr, 0, 4}}); }, {"no memory"}));
    EXPECT_TRUE(fails([&] { make({{memory, 0, 4}, {memory, 12, 4}}); }, {"2 were given"}));
}

TEST(Frame, WrappingKeepsTheOwnerAliveOrElseBorrows) {
    auto owner = std::make_shared<std::array<uint8_t, 4>>();
    const std::array planes{HostPlane{owner->data(), 2}};
    const std::weak_ptr<void> watch = owner;
    EXPECT_TRUE(Frame::wrap({"gray8", 2, 2}, planes).planes()[0].memory->borrowed());

    Frame frame = Frame::wrap({"gray8", 2, 2}, planes, std::exchange(owner, nullptr));
    EXPECT_FALSE(frame.planes()[0].memory->borrowed());
    EXPECT_FALSE(watch.expired());
    frame = {};
    EXPECT_TRUE(watch.expired());
}

TEST(Frame, InDeviceMemoryHasNoHostAddress) {
    const Frame frame({"gray8", 2, 2}, make_ref<Memory>(context()->create_buffer(4, "a frame"), 4));
    EXPECT_TRUE(fails([&] { frame.data(); }, {"device memory"}));
}

TEST(FramePool, LendsMemoryAgainOnlyOnceEveryCopyIsGone) {
    const auto pool = make_ref<FramePool>(context(), FrameFormat{"nv12", 6, 4}, 16);
    Frame first = pool->acquire();
    first.metadata["exposure"] = {2};
    const uint8_t* address = first.data();
    Frame copy = std::exchange(first, {});
    const Frame second = pool->acquire();
    EXPECT_NE(second.data(), address);
    EXPECT_EQ(second.pitch(1), 16);

    copy = {};
    const Frame third = pool->acquire();
    EXPECT_EQ(third.data(), address);
    EXPECT_TRUE(third.metadata.empty());
    EXPECT_EQ(pool->allocated(), 2);
}

TEST(FramePool, FramesOutliveItAndItsContext) {
    const Frame source = random_frame({"gray8", 64, 64});
    const Frame frame =
        make_ref<FramePool>(CLContext::create(context()->device()), source.format())->acquire();
    ref::write_codes(ref::read_codes(source), frame);
    EXPECT_TRUE(same_pixels(frame, source));
}

TEST(FramePool, NeverLendsOneFrameToTwoThreads) {
    const auto pool = make_ref<FramePool>(context(), FrameFormat{"gray8", 2, 2});
    in_parallel(4, [&](int thread) {
        for (int round = 0; round < 200; ++round) {
            const Frame frame = pool->acquire();
            *frame.data() = thread;
            std::this_thread::yield();
            ASSERT_EQ(*frame.data(), thread);
        }
    });
    EXPECT_LE(pool->allocated(), 4);
}

}  // namespace
}  // namespace clumen::test
