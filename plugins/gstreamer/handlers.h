#pragma once

#include "plugins/gstreamer/recipe.h"

namespace clumen::gst {

/// An element's recipe as the application sees and changes it, with a `GstChildProxy` child for each handler.
/// Thread-safe.
class Handlers {
public:
    explicit Handlers(GstElement* element) : element_(element) {}
    Handlers(const Handlers&) = delete;
    Handlers& operator=(const Handlers&) = delete;
    ~Handlers();

    /// Takes the recipe that `make` gives. If it throws, a running element warns and keeps its recipe, and
    /// any other is left with none.
    void replace(const std::string& description, const std::function<Ref<Recipe>()>& make);
    std::string description() const;

    /// Null if the description was wrong.
    Ref<Recipe> recipe() const;
    /// Throws, with the fault, if there is none.
    Ref<Recipe> parsed_recipe() const;

    /// After `failed` could not be configured: goes back to `running`, as it was last configured. Tells
    /// whether anything has changed that makes another try worth while.
    bool take_back(const Ref<Recipe>& failed, const Ref<Recipe>& running);

    /// A handler whose parameters have changed, as with its file, gets a new child here.
    std::vector<Owned<GstObject>> children();
    /// Brings controlled properties, the element's and its children's, to `stream_time`.
    void sync_values(GstClockTime stream_time);

private:
    GstElement* element_;
    mutable std::mutex mutex_;
    std::string description_;
    Ref<Recipe> recipe_;
    std::string fault_;
    std::vector<Owned<GstObject>> children_;
};

}  // namespace clumen::gst
