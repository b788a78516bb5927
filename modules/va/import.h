#pragma once

#include <map>
#include <mutex>

#include "modules/va/dmabuf.h"

namespace clumen::interop {

/// What is cached of one dma-buf or surface. Subclasses hold each route's objects, which they make on first
/// use, under the importer's lock. This part is thread-safe.
class Import {
public:
    Import() = default;
    Import(const Import&) = delete;
    Import& operator=(const Import&) = delete;
    virtual ~Import() = default;

    /// A route that has failed is not tried again for this memory, until all have.
    void refuse(Route route, Access access, std::string reason);
    std::optional<std::string> refusal(Route route, Access access) const;
    void forgive();

    /// Marks the picture at `offset` as in use while the result lives. Throws if one of two uses would write.
    std::shared_ptr<void> claim(size_t offset, Access access);

    /// The importer's count of frames when this was last wrapped.
    uint64_t last_use = 0;

private:
    using Claim = std::pair<size_t, Access>;

    mutable std::mutex mutex_;
    std::map<std::pair<Route, Access>, std::string> refusals_;
    std::vector<std::weak_ptr<Claim>> claims_;
};

}  // namespace clumen::interop
