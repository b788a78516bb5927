#include "modules/va/lender.h"

namespace clumen::interop {

Importer::Importer(Ref<CLContext> context, ImportOptions options)
    : Importer(std::make_unique<Lender>(std::move(context), std::move(options))) {}

Importer::Importer(std::unique_ptr<Lender> lender) : lender_(std::move(lender)) {}

Importer::~Importer() = default;

Frame Importer::wrap(const DmaBuf& buffer, Access access, std::shared_ptr<void> owner) {
    const std::scoped_lock lock(lender_->mutex);
    return lender_->lend(buffer, {buffer.format, access, owner});
}

void Importer::forget(int fd) {
    const FileId id = FileId::of(fd);
    const std::scoped_lock lock(lender_->mutex);
    lender_->forget({Lender::Key::Kind::TiledDmaBuf, id});
    lender_->forget({Lender::Key::Kind::DmaBuf, id});
}

void Importer::forget_all() {
    const std::scoped_lock lock(lender_->mutex);
    lender_->forget_all();
}

std::optional<RouteReport> Importer::report(Access access) const {
    const std::scoped_lock lock(lender_->mutex);
    return lender_->report(access);
}

ImportCounters Importer::counters() const {
    const std::scoped_lock lock(lender_->mutex);
    return lender_->counters();
}

const Ref<CLContext>& Importer::context() const noexcept {
    return lender_->context();
}

std::optional<RouteReport> report_of(const Frame& frame) {
    const Lease* lease = Lease::of(frame);
    return lease ? std::optional(lease->report) : std::nullopt;
}

void finish(const Frame& result) {
    if (Lease* lease = Lease::of(result)) lease->finish();
}

}  // namespace clumen::interop
