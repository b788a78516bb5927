// GStreamer's objects, with their lifetimes handled.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include <gst/gst.h>

namespace clumen::gst {

struct Release {
    void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
    void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
    void operator()(GstContext* context) const { gst_context_unref(context); }
    void operator()(GstEvent* event) const { gst_event_unref(event); }
    void operator()(GstMemory* memory) const { gst_memory_unref(memory); }
    void operator()(GstMessage* message) const { gst_message_unref(message); }
    void operator()(GstQuery* query) const { gst_query_unref(query); }
    void operator()(GstStructure* structure) const { gst_structure_free(structure); }
    void operator()(gchar* text) const { g_free(text); }

    /// Any kind of `GstObject`.
    template <typename T>
    void operator()(T* object) const {
        gst_object_unref(object);
    }
};

/// Takes over one reference.
template <typename T>
using Owned = std::unique_ptr<T, Release>;

/// Adds a reference to a `GstObject`, which may be null.
template <typename T>
Owned<T> share(T* object) {
    return Owned<T>(object ? static_cast<T*>(gst_object_ref(object)) : nullptr);
}

/// Frees what a `_to_string` function gave. Null is empty.
inline std::string take_text(gchar* text) {
    const Owned<gchar> owned(text);
    return text ? text : "";
}

/// Lets a C++ value ride in a `GstStructure`, as a boxed type called `Name`.
template <typename T, const char* Name>
struct Boxed {
    static GType type() {
        static const GType registered = g_boxed_type_register_static(
            Name, [](gpointer held) -> gpointer { return new T(*static_cast<T*>(held)); },
            [](gpointer held) { delete static_cast<T*>(held); });
        return registered;
    }

    static void set(GstStructure* structure, const char* field, const T& value) {
        gst_structure_set(structure, field, type(), &value, nullptr);
    }

    /// An empty value if there is no such field.
    static T get(const GstStructure* structure, const char* field) {
        const GValue* value = structure ? gst_structure_get_value(structure, field) : nullptr;
        const void* held = value && G_VALUE_HOLDS(value, type()) ? g_value_get_boxed(value) : nullptr;
        return held ? *static_cast<const T*>(held) : T();
    }
};

}  // namespace clumen::gst
