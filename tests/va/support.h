#pragma once

#include <clumen/clumen.h>

#include "modules/va/dmabuf.h"
#include "tests/layer/fixture.h"
#include "tests/support/frames.h"

namespace clumen::interop {

void PrintTo(Route route, std::ostream* stream);

}  // namespace clumen::interop

namespace clumen::test {

using interop::Access;
using interop::Copying;
using interop::ImportOptions;
using interop::Route;
using testing::HasSubstr;

inline const FrameFormat small{"nv12", 64, 48};

/// A memfd in place of a dma-buf, laid out and filled as `poisoned_frame` does.
class TestDmaBuf {
public:
    explicit TestDmaBuf(const FrameFormat& format, int padding = 32);
    TestDmaBuf(const TestDmaBuf&) = delete;
    ~TestDmaBuf();

    int fd() const { return description.planes[0].fd; }
    void fill(const Frame& picture) const;

    interop::DmaBuf description;
    /// The same memory.
    Frame view;
};

/// The flags of each DMA_BUF_IOCTL_SYNC so far. The program has an `ioctl` of its own, which notes them.
inline std::vector<uint64_t> sync_requests;
/// If not zero, they fail with this `errno`.
inline int sync_error = 0;

/// All extensions are there, shadows are on, and no descriptor or mapping may be left behind.
class Interop : public Layered {
protected:
    void SetUp() override;
    void TearDown() override;

    /// Turns frames over, so that the result shows that a kernel has run.
    static Pipeline flipper(const Ref<CLContext>& context, const FrameFormat& format);
    static Frame process(Pipeline& pipeline, const Frame& input, const Frame& destination = {});
    /// What `flipper` must make, worked out on the host.
    static Frame flipped(const Frame& frame);

private:
    size_t files_ = 0;
};

}  // namespace clumen::test
