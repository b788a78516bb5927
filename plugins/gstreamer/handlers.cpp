#include "plugins/gstreamer/handlers.h"

#include <algorithm>

#include <clumen/base/text.h>

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/child.h"
#include "plugins/gstreamer/properties.h"

namespace clumen::gst {
namespace {

std::vector<Owned<GstObject>> share_all(const std::vector<Owned<GstObject>>& objects) {
    std::vector<Owned<GstObject>> shared;
    shared.reserve(objects.size());
    for (const auto& object : objects) shared.push_back(share(object.get()));
    return shared;
}

}  // namespace

Handlers::~Handlers() {
    for (const auto& child : children_) gst_object_unparent(child.get());
}

void Handlers::replace(const std::string& description, const std::function<Ref<Recipe>()>& make) {
    Ref<Recipe> made;
    const std::string fault = failure_of([&] { made = make(); });
    if (!made && is_running(element_))
        return post_warning(element_, formatted("{}; the old pipeline keeps running", fault));
    {
        const std::scoped_lock lock(mutex_);
        description_ = description;
        recipe_ = made;
        fault_ = fault;
    }
    // GObject calls this, and a loaded handler may throw when asked for its parameters.
    guarded(element_, [&] { children(); });
}

std::string Handlers::description() const {
    const std::scoped_lock lock(mutex_);
    return description_;
}

Ref<Recipe> Handlers::recipe() const {
    const std::scoped_lock lock(mutex_);
    return recipe_;
}

Ref<Recipe> Handlers::parsed_recipe() const {
    const std::scoped_lock lock(mutex_);
    if (!recipe_) throw Error(ErrorCode::InvalidArgument, fault_);
    return recipe_;
}

bool Handlers::take_back(const Ref<Recipe>& failed, const Ref<Recipe>& running) {
    if (failed == running)
        return std::ranges::count_if(running->links(),
                                     [](const Ref<Link>& link) { return link->take_back(); }) > 0;
    {
        const std::scoped_lock lock(mutex_);
        // The application may have replaced it again since.
        if (recipe_ != failed) return true;
        recipe_ = running;
        description_ = running->description();
    }
    children();
    g_object_notify(G_OBJECT(element_), "pipeline");
    return true;
}

std::vector<Owned<GstObject>> Handlers::children() {
    std::vector<Owned<GstObject>> added;
    std::vector<Owned<GstObject>> removed;
    std::vector<Owned<GstObject>> now;
    {
        const std::scoped_lock lock(mutex_);
        for (const Ref<Link>& link : recipe_ ? recipe_->links() : std::vector<Ref<Link>>()) {
            const auto kept = std::ranges::find_if(children_, [&](const Owned<GstObject>& child) {
                return child && child_shows(child.get(), *link);
            });
            now.push_back(kept == children_.end() ? create_child(link) : std::move(*kept));
            if (kept != children_.end()) continue;
            gst_object_set_parent(now.back().get(), GST_OBJECT(element_));
            added.push_back(share(now.back().get()));
        }
        removed = std::exchange(children_, share_all(now));
    }
    std::erase(removed, nullptr);
    auto* const proxy = GST_CHILD_PROXY(element_);
    for (const auto& child : removed) {
        gst_object_unparent(child.get());
        gst_child_proxy_child_removed(proxy, G_OBJECT(child.get()), GST_OBJECT_NAME(child.get()));
    }
    for (const auto& child : added)
        gst_child_proxy_child_added(proxy, G_OBJECT(child.get()), GST_OBJECT_NAME(child.get()));
    return now;
}

void Handlers::sync_values(GstClockTime stream_time) {
    if (!GST_CLOCK_TIME_IS_VALID(stream_time)) return;
    std::unique_lock lock(mutex_);
    const std::vector<Owned<GstObject>> now = share_all(children_);
    lock.unlock();
    gst_object_sync_values(GST_OBJECT(element_), stream_time);
    for (const auto& child : now) gst_object_sync_values(child.get(), stream_time);
}

}  // namespace clumen::gst
