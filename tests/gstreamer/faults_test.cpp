// Each OpenCL call that the elements make, failed in turn.
#include "tests/gstreamer/rig.h"

namespace clumen::test {
namespace {

using ElementFaults = Elements;

TEST_F(ElementFaults, EndTheStreamWithAnErrorThatNamesTheStatus) {
    // The second element takes the first one's device memory.
    disguise().discrete = true;
    fail_each_call(Sweep::Ends, [] {
        return Bin("videotestsrc num-buffers=3 ! video/x-raw,format=GRAY8,width=16,height=8 ! "
                   "clumenfilter name=it pipeline=time-shift ! clumentotal ! fakesink")
            .play();
    });
}

}  // namespace
}  // namespace clumen::test
