// Runs each import route on a real display, against vaGetImage.
#include <cstring>
#include <random>

#include <fcntl.h>
#include <va/va_drm.h>
#include <va/va_drmcommon.h>

#include "modules/va/surface.h"
#include "modules/va/va.h"
#include "tools/commands.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

using namespace interop;

class Display {
public:
    explicit Display(const std::string& node) : node_(open(node.c_str(), O_RDWR | O_CLOEXEC)) {
        if (node_.get() < 0)
            fail(ErrorCode::Io, "cannot open {}: {}; name a render node with --display", node,
                 std::strerror(errno));
        native_.reset(vaGetDisplayDRM(node_.get()));
        if (!native_) fail(ErrorCode::NoDevice, "{} is not a DRM render node", node);
        vaSetInfoCallback(native(), nullptr, nullptr);
        int major = 0;
        int minor = 0;
        if (const VAStatus status = vaInitialize(native(), &major, &minor))
            fail(ErrorCode::NoDevice, "no VA driver starts on {} ({}); on Debian, install va-driver-all",
                 node, vaErrorStr(status));
    }

    VADisplay native() const { return native_.get(); }

private:
    Descriptor node_;
    std::unique_ptr<void, VAStatus (*)(VADisplay)> native_{nullptr, vaTerminate};
};

/// Calls `visit(plane, y, bytes)` for each row.
template <typename Visit>
void for_each_row(const FrameFormat& shape, Visit visit) {
    for (int plane = 0; plane < shape.pixels.plane_count(); ++plane)
        for (int y = 0; y < shape.pixels.rows(plane, shape.height); ++y)
            visit(plane, y, shape.pixels.row_bytes(plane, shape.width));
}

bool same(const Frame& a, const Frame& b) {
    bool equal = true;
    for_each_row(a.format(), [&](int plane, int y, size_t bytes) {
        equal = equal && std::memcmp(a.row(plane, y), b.row(plane, y), bytes) == 0;
    });
    return equal;
}

struct Verdict {
    enum { Right, Unavailable, Wrong } outcome = Right;
    std::string note;
};

/// One size and kind of surface.
class Trial {
public:
    Trial(const Ref<CLContext>& context, VADisplay display, const FrameFormat& shape, bool linear)
        : shape_(shape), image_(make_ref<VaImage>(display, shape)), pipeline_(context, "flip") {
        uint64_t modifier = 0;
        VADRMFormatModifierList modifiers{1, &modifier};
        std::vector<VASurfaceAttrib> attributes;
        if (linear) attributes.push_back(pointer_attribute(VASurfaceAttribDRMFormatModifiers, &modifiers));
        surface_ = create_surface(display, shape, attributes);
        pipeline_.configure(shape);
    }

    /// Of several pictures in turn, since a stale cache shows only in a later one.
    Verdict run(const Ref<VaImporter>& importer, Access access) {
        for (int picture = 0; picture < 3; ++picture) {
            const Frame source = put_noise();
            const Frame expected = process(source);
            Frame wrapped;
            try {
                wrapped = importer->wrap(*surface_, shape_, access);
            } catch (const Error& error) {
                return {Verdict::Unavailable, error.what()};
            }
            try {
                if (access == Access::Write) finish(process(source, wrapped));
                if (!same(access == Access::Read ? process(wrapped) : get(), expected))
                    return {Verdict::Wrong,
                            formatted("picture {} of {} differs", picture + 1, to_string(shape_))};
            } catch (const Error& error) {
                return {Verdict::Wrong, error.what()};
            }
        }
        return {Verdict::Right, to_string(importer->report(access)->copying)};
    }

private:
    Frame process(const Frame& input, const Frame& destination = {}) {
        pipeline_.push(input, destination);
        return *pipeline_.pull();
    }

    /// Returns what vaGetImage then finds.
    Frame put_noise() {
        const Frame mapped = Frame::wrap(shape_, image_->planes());
        for_each_row(shape_, [&](int plane, int y, size_t bytes) {
            std::generate_n(mapped.row(plane, y), bytes, std::ref(random_));
        });
        image_->unmap();
        image_->put(*surface_);
        return get();
    }

    Frame get() {
        image_->get(*surface_);
        const Frame mapped = Frame::wrap(shape_, image_->planes());
        Frame copy = Frame::allocate(shape_);
        for_each_row(shape_, [&](int plane, int y, size_t bytes) {
            std::memcpy(copy.row(plane, y), mapped.row(plane, y), bytes);
        });
        image_->unmap();
        return copy;
    }

    FrameFormat shape_;
    Ref<VaImage> image_;
    std::shared_ptr<VASurfaceID> surface_;
    Pipeline pipeline_;
    std::minstd_rand random_;
};

/// The worst over all trials.
Verdict judge(std::vector<Trial>& trials, const Ref<CLContext>& context, VADisplay display, Route route,
              Access access) {
    Verdict worst;
    for (Trial& trial : trials) {
        Verdict verdict = trial.run(make_ref<VaImporter>(context, display, ImportOptions{{route}}), access);
        if (worst.note.empty() || verdict.outcome > worst.outcome) worst = std::move(verdict);
    }
    // Of the reasons for all routes, this one's is the last.
    const std::string label = formatted("; {}: ", to_string(route));
    if (const size_t at = worst.note.rfind(label); at != std::string::npos)
        worst.note.erase(0, at + label.size());
    return worst;
}

}  // namespace

void check_interop(const std::string& node, const std::string& device) {
    const Display display(node);
    const Ref<CLContext> context = create_context(display.native(), device);
    print("VA: {}\nOpenCL: {}, driver {}\n\n", vaQueryVendorString(display.native()),
          context->device()->info().name, context->device()->info().driver);

    std::vector<std::vector<std::string>> rows{{"surface", "route", "input", "output", "note"}};
    int wrong = 0;
    int right = 0;
    for (const bool linear : {false, true}) {
        const char* kind = linear ? "linear" : "default";
        std::vector<Trial> trials;
        try {
            for (const auto& [width, height] : {std::pair(320, 240), {480, 480}, {1920, 1080}})
                trials.emplace_back(context, display.native(), FrameFormat{"nv12", width, height}, linear);
        } catch (const Error& error) {
            if (!linear) throw;
            rows.push_back({kind, "all", "-", "-", error.what()});
            continue;
        }
        for (const Route route : all_routes()) {
            const Verdict in = judge(trials, context, display.native(), route, Access::Read);
            const Verdict out = judge(trials, context, display.native(), route, Access::Write);
            constexpr std::array words{"ok", "-", "WRONG"};
            rows.push_back({kind, to_string(route), words.at(in.outcome), words.at(out.outcome),
                            out.outcome > in.outcome ? out.note : in.note});
            wrong += in.outcome == Verdict::Wrong || out.outcome == Verdict::Wrong;
            right += in.outcome == Verdict::Right || out.outcome == Verdict::Right;
        }
    }
    print("{}", table(rows));
    flush_output();
    if (wrong > 0)
        fail(ErrorCode::Device, "{} went wrong; leave their routes out of the import options",
             counted(wrong, "check"));
    if (right == 0) fail(ErrorCode::Device, "no route works on this display");
}

}  // namespace clumen::cli
