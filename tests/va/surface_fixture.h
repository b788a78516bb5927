#pragma once

#include "modules/va/va.h"
#include "tests/va/display.h"
#include "tests/va/support.h"

namespace clumen::test {

using interop::VaImporter;

class Surfaces : public Interop {
protected:
    void SetUp() override {
        Interop::SetUp();
        display_.emplace();
        driver().shadows = true;
    }

    void TearDown() override {
        display_.reset();
        Interop::TearDown();
    }

    TestDisplay& display() { return *display_; }
    VaDriver& driver() { return display_->driver(); }

    Ref<VaImporter> new_importer(const ImportOptions& options = {}) {
        return make_ref<VaImporter>(interop::create_context(display().native()), display().native(), options);
    }

    /// Sends a new picture from one surface to another, and passes if it arrives, by `route` at both ends.
    testing::AssertionResult carries(VaImporter& importer, Pipeline& pipeline, VASurfaceID in,
                                     VASurfaceID out, Route route) {
        const FrameFormat format = pipeline.plan().output;
        const Frame picture = random_frame(format, ++seed_);
        display().decode(in, picture);
        const Frame input = importer.wrap(in, format, Access::Read);
        const Frame result = process(pipeline, input, importer.wrap(out, format, Access::Write));
        interop::finish(result);
        for (const Access access : {Access::Read, Access::Write})
            if (importer.report(access)->route != route)
                return testing::AssertionFailure() << to_string(*importer.report(access));
        return same_pixels(display().contents(out, format), flipped(picture));
    }

    /// The same between two new surfaces.
    testing::AssertionResult carries(VaImporter& importer, Route route, const FrameFormat& format = small) {
        Pipeline pipeline = flipper(importer.context(), format);
        return carries(importer, pipeline, display().create_surface(format), display().create_surface(format),
                       route);
    }

private:
    std::optional<TestDisplay> display_;
    unsigned seed_ = 0;
};

}  // namespace clumen::test
