#include "modules/va/import.h"

#include <clumen/base/text.h>

namespace clumen::interop {

void Import::refuse(Route route, Access access, std::string reason) {
    const std::scoped_lock lock(mutex_);
    // The last resort is always worth another try.
    if (route != Route::Copy) refusals_[{route, access}] = std::move(reason);
}

std::optional<std::string> Import::refusal(Route route, Access access) const {
    const std::scoped_lock lock(mutex_);
    const auto found = refusals_.find({route, access});
    return found == refusals_.end() ? std::nullopt : std::optional(found->second);
}

void Import::forgive() {
    const std::scoped_lock lock(mutex_);
    refusals_.clear();
}

std::shared_ptr<void> Import::claim(size_t offset, Access access) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(claims_, [](const auto& held) { return held.expired(); });
    for (const auto& held : claims_) {
        const auto other = held.lock();
        if (!other || other->first != offset) continue;
        if (other->second == Access::Write)
            fail(ErrorCode::InvalidArgument,
                 "the picture is already wrapped as a destination; first finish that frame, or drop it");
        if (access == Access::Write)
            fail(ErrorCode::InvalidArgument,
                 "the picture is still wrapped as an input, so it cannot be a destination; a pipeline cannot "
                 "work in place");
    }
    auto made = std::make_shared<Claim>(offset, access);
    claims_.push_back(made);
    return made;
}

}  // namespace clumen::interop
