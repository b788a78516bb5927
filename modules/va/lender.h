#pragma once

#include "modules/va/dma_routes.h"
#include "modules/va/recycler.h"

namespace clumen::interop {

/// The inside of an `Importer`: the cache, and the choice of route. The caller holds `mutex` for every call
/// that is not constant.
class Lender {
public:
    struct Key {
        enum class Kind { DmaBuf, TiledDmaBuf, Surface };

        Kind kind;
        /// A surface has its number as the inode.
        FileId id;

        // NOLINTNEXTLINE(modernize-use-nullptr): as for `FileId`.
        auto operator<=>(const Key&) const = default;
    };

    /// What a frame is wanted for. The owner stays here until a route has worked, so that it is never dropped
    /// under the lock: its destructor may call the importer.
    struct Request {
        const FrameFormat& format;
        Access access;
        std::shared_ptr<void>& owner;
    };

    Lender(Ref<CLContext> context, ImportOptions options);
    virtual ~Lender() = default;

    Frame lend(const DmaBuf& buffer, const Request& request);
    void forget(const Key& key) { imports_.erase(key); }
    virtual void forget_all();

    /// Gives the lease planes in device memory of its own, with rows that are multiples of `row_alignment`.
    void stage(Lease& lease, size_t row_alignment = 64);

    const Ref<CLContext>& context() const noexcept { return context_; }
    /// Carries only imports, so waiting for one of its commands never waits for a pipeline.
    const Ref<CLCommandQueue>& queue() const noexcept { return queue_; }

    std::optional<RouteReport> report(Access access) { return reports_[access]; }
    ImportCounters counters();

    std::mutex mutex;

protected:
    /// Throws, as only a VA driver can make sense of the layout.
    virtual Frame lend_tiled(const DmaPicture& picture, const Request& request);

    /// Tries `open` with each route that the options allow and the memory `has`, until one does not throw.
    /// `offset` tells the pictures of one import apart.
    Frame choose(const std::shared_ptr<Import>& import, size_t offset, const std::vector<Route>& has,
                 const Request& request, const std::function<void(Lease&)>& open);

    template <typename T, typename... Args>
    std::shared_ptr<T> cached(const Key& key, const Args&... args) {
        auto found = imports_.find(key);
        if (found == imports_.end()) {
            make_room();
            found = imports_.emplace(key, std::make_shared<T>(args...)).first;
        }
        found->second->last_use = counters_.frames;
        return std::static_pointer_cast<T>(found->second);
    }

    /// Routes that are closed to all memory, and why.
    std::map<Route, std::string> obstacles;

private:
    void make_room();
    Copying copying_of(const Lease& lease) const;
    void record(Lease& lease, RouteReport report);

    Ref<CLContext> context_;
    ImportOptions options_;
    Ref<CLCommandQueue> queue_;
    std::map<Key, std::shared_ptr<Import>> imports_;
    std::map<Access, Recycler<Memory>> staging_;
    std::map<Access, std::optional<RouteReport>> reports_;
    ImportCounters counters_;
};

}  // namespace clumen::interop
