#include "modules/va/lender.h"

#include <clumen/base/log.h>

namespace clumen::interop {
namespace {

/// More than a decoder's and an encoder's pools together. It bounds a caller who never reuses a buffer.
constexpr size_t max_imports = 128;

constexpr const char* left_out = "the options leave it out";

template <typename T>
bool contains(const std::vector<T>& list, const T& value) {
    return std::ranges::find(list, value) != list.end();
}

Copying inherent_copying(Route route) {
    if (route == Route::Copy) return Copying::ThroughHost;
    return route == Route::Intel ? Copying::OnDevice : Copying::None;
}

std::string forbidden(Copying copying) {
    return formatted("it makes {}, and zero copy is required", to_string(copying));
}

[[noreturn]] void fail_all(const FrameFormat& picture, const RouteReport& tried) {
    std::vector<std::string> reasons;
    reasons.reserve(tried.refusals.size());
    for (const auto& [route, reason] : tried.refusals)
        reasons.push_back(formatted("{}: {}", to_string(route), reason));
    fail(ErrorCode::Unsupported, "no route can import {}; {}", to_string(picture), join(reasons, "; "));
}

}  // namespace

Lender::Lender(Ref<CLContext> context, ImportOptions options)
    : context_(std::move(context)), options_(std::move(options)) {
    if (!context_) fail(ErrorCode::InvalidArgument, "an importer needs a context");
    if (options_.routes.empty()) fail(ErrorCode::InvalidArgument, "an importer needs at least one route");
    queue_ = context_->create_queue(false, "imports");
    // The routes that are left out go first, so that every report says so.
    std::vector<Route> order;
    for (const Route route : all_routes()) {
        if (!contains(options_.routes, route)) {
            obstacles[route] = left_out;
            order.push_back(route);
        } else if (const auto reason = obstacle(route, *context_->device())) {
            obstacles[route] = *reason;
        } else if (options_.require_zero_copy && inherent_copying(route) != Copying::None) {
            obstacles[route] = forbidden(inherent_copying(route));
        }
    }
    options_.routes.insert(options_.routes.begin(), order.begin(), order.end());
}

Frame Lender::lend(const DmaBuf& buffer, const Request& request) {
    buffer.format.validate();
    DmaPicture picture{.modifier = buffer.modifier};
    for (const DmaBuf::Plane& plane : buffer.planes) {
        const Key key{Key::Kind::DmaBuf, FileId::of(plane.fd)};
        if (request.access == Access::Write && !cached<DmaObject>(key, plane.fd)->writable()) {
            // It may have been imported through another descriptor, which allowed less.
            forget(key);
            if (!cached<DmaObject>(key, plane.fd)->writable())
                fail(ErrorCode::InvalidArgument,
                     "the dma-buf is read-only; export a destination with O_RDWR");
        }
        picture.planes.push_back({cached<DmaObject>(key, plane.fd), plane.offset, plane.pitch});
    }
    if (picture.modifier != 0) return lend_tiled(picture, request);
    picture.check_layout(buffer.format);
    using enum Route;
    return choose(picture.planes[0].object, picture.planes[0].offset, {Khronos, Arm, Mapped, Copy}, request,
                  [&](Lease& lease) { lend_dma_picture(*this, picture, lease); });
}

Frame Lender::lend_tiled(const DmaPicture& picture, const Request& /*request*/) {
    fail(
        ErrorCode::Unsupported,
        "the dma-buf's layout is not linear (modifier {:#018x}); have it made linear, or import it with a VA "
        "display",
        picture.modifier);
}

Frame Lender::choose(const std::shared_ptr<Import>& import, size_t offset, const std::vector<Route>& has,
                     const Request& request, const std::function<void(Lease&)>& open) {
    const std::shared_ptr<void> claim = import->claim(offset, request.access);
    RouteReport report;
    for (const Route route : options_.routes) {
        if (!contains(has, route)) continue;
        auto reason =
            obstacles.contains(route) ? obstacles.at(route) : import->refusal(route, request.access);
        if (!reason) {
            try {
                const auto lease = std::make_shared<Lease>(import, route, request.format, request.access);
                open(*lease);
                report.copying = copying_of(*lease);
                queue_->flush();
                Frame frame = Lease::frame(lease);
                record(*lease, std::move(report));
                lease->claim = claim;
                lease->owner = std::move(request.owner);
                return frame;
            } catch (const Error& error) {
                if (error.code() == ErrorCode::InvalidArgument) throw;
                import->refuse(route, request.access, reason.emplace(error.what()));
            }
        }
        report.refusals.push_back({route, *reason});
    }
    import->forgive();
    fail_all(request.format, report);
}

Copying Lender::copying_of(const Lease& lease) const {
    // A pipeline copies a GPU's rows to aligned ones.
    const auto unaligned = [](const BufferPlane& plane) { return (plane.offset | plane.pitch) % 16 != 0; };
    if (inherent_copying(lease.route) != Copying::None ||
        context_->device()->info().type == DeviceType::Cpu || std::ranges::none_of(lease.planes, unaligned))
        return inherent_copying(lease.route);
    if (options_.require_zero_copy)
        fail(ErrorCode::Unsupported, "the rows are not aligned to 16 bytes, so {}",
             forbidden(Copying::OnDevice));
    return Copying::OnDevice;
}

void Lender::record(Lease& lease, RouteReport report) {
    report.route = lease.route;
    // A route that was left out is worth a word only if it is a better one.
    std::erase_if(report.refusals, [&](const RouteReport::Refusal& refusal) {
        return refusal.route > lease.route && refusal.reason == left_out;
    });
    lease.report = report;
    const size_t bytes = FrameLayout::of(lease.format).bytes;
    ++counters_.frames;
    if (report.copying == Copying::OnDevice) counters_.bytes_copied_on_device += bytes;
    if (report.copying == Copying::ThroughHost) counters_.bytes_copied_through_host += bytes;

    std::optional<RouteReport>& last = reports_[lease.access];
    if (last == report) return;
    log(LogLevel::Info,
        formatted("{} route: {}", lease.access == Access::Read ? "input" : "output", to_string(report)));
    last = std::move(report);
}

void Lender::stage(Lease& lease, size_t row_alignment) {
    const auto round_up = [](size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; };
    const FrameFormat& picture = lease.format;
    size_t bytes = 0;
    lease.planes.clear();
    for (int plane = 0; plane < picture.pixels.plane_count(); ++plane) {
        const size_t pitch = round_up(picture.pixels.row_bytes(plane, picture.width), row_alignment);
        lease.planes.push_back({{}, bytes, pitch});
        bytes += round_up(pitch * picture.pixels.rows(plane, picture.height), 64);
    }
    const cl_mem_flags flags = lease.access == Access::Read ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    const Ref<Memory> block = staging_[lease.access].take(
        [&](const Memory& free) { return free.size() == bytes; },
        [&] { return make_ref<Memory>(context_->create_buffer(bytes, "an imported frame", flags), bytes); });
    for (BufferPlane& plane : lease.planes) plane.buffer = block->buffer(*context_);
    lease.hold(block);
}

void Lender::make_room() {
    if (imports_.size() < max_imports) return;
    const auto age = [](const auto& entry) {
        return std::pair(entry.second.use_count() > 1, entry.second->last_use);
    };
    const auto oldest = std::ranges::min_element(imports_, {}, age);
    if (oldest->second.use_count() == 1) imports_.erase(oldest);
}

void Lender::forget_all() {
    imports_.clear();
    staging_.clear();
}

ImportCounters Lender::counters() {
    counters_.cached = imports_.size();
    return counters_;
}

}  // namespace clumen::interop
