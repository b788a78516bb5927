// The part of Stream that follows changes of caps, of the chain, and of what downstream wants.
#include <algorithm>

#include <clumen/base/text.h>

#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/colorimetry.h"
#include "plugins/gstreamer/stream.h"
#include "plugins/gstreamer/va_memory.h"

namespace clumen::gst {
namespace {

/// The one being filled included.
unsigned inputs_kept(const Engine& engine) {
    return engine.plan().input_lifetime + Engine::frames_in_flight + 1;
}

}  // namespace

void Stream::set_caps(GstCaps* caps) {
    if (now_.input_caps && gst_caps_is_equal(caps, now_.input_caps.get())) return;
    now_.input_caps.reset();
    now_.input.video = VideoCaps(caps);
    now_.frame_duration = now_.input.video.frame_duration;
    now_.light_levels = read_light_levels(caps);
    const char* interlacing = gst_structure_get_string(gst_caps_get_structure(caps, 0), "interlace-mode");
    if (interlacing && !g_str_equal(interlacing, "progressive"))
        post_warning(element_,
                     "the video is interlaced, and its fields will be mixed; put deinterlace first");
    now_.input_caps.reset(gst_caps_ref(caps));
    follow_caps();
}

void Stream::follow_caps() {
    try {
        if (const auto input = await_input()) negotiate(*input);
    } catch (...) {
        now_.input_caps.reset();
        throw;
    }
}

void Stream::negotiate(const Input& input) {
    for (;;) {
        const Ref<Recipe> recipe = handlers_.parsed_recipe();
        const unsigned version = recipe->version();
        try {
            recipe->check();
            return adopt(recipe, input);
        } catch (const Error& error) {
            gst_pad_mark_reconfigure(source_);
            if (GST_PAD_IS_FLUSHING(source_)) return;
            // Another thread has changed a parameter under it.
            if (recipe->version() != version) continue;
            if (!now_.engine || error.code() == ErrorCode::Device ||
                !handlers_.take_back(recipe, now_.engine->recipe()))
                throw naming_inputs(error, input);
            post_warning(element_, formatted("{}; the old pipeline keeps running", error.what()));
        }
    }
}

Output Stream::choose(const Recipe& recipe, const Input& input, const std::set<MemoryKind>& ruled_out) const {
    const auto within = [&](GstCaps* allowed) {
        return choose_output(recipe, input, now_.input_caps.get(), allowed, ruled_out);
    };
    try {
        return within(Owned<GstCaps>(gst_pad_peer_query_caps(source_, nullptr)).get());
    } catch (const Error&) {
        // Downstream may want something new, yet take the frames that are already on their way.
        Output as_before;
        const Owned<GstCaps> before(gst_pad_get_current_caps(source_));
        if (before && gst_pad_peer_query_accept_caps(source_, before.get()))
            failure_of([&] { as_before = within(before.get()); });
        if (!as_before.caps) throw;
        return as_before;
    }
}

void Stream::adopt(const Ref<Recipe>& recipe, const Input& input) {
    gst_pad_check_reconfigure(source_);
    std::set<MemoryKind> ruled_out;
    for (Output output = choose(*recipe, input, ruled_out);;) {
        install(recipe, input, output);
        const Ref<Device>& device = now_.output.device;
        const unsigned filling =
            now_.engine->plan().latency + 1 + (device->is_discrete() ? Outlet::capacity : 0);
        try {
            now_.pool = std::make_unique<OutputPool>(source_, output.caps.get(), device, filling);
            break;
        } catch (const Error& error) {
            // Only the allocation query can tell that downstream lends no surfaces or dma-bufs.
            ruled_out.insert(now_.output.video.memory);
            if (ruled_out.contains(MemoryKind::System) ||
                !failure_of([&] { output = choose(*recipe, input, ruled_out); }).empty())
                throw;
            GST_INFO_OBJECT(element_, "%s", error.what());
        }
    }
    // Caps and queries get nowhere during a flush.
    if (GST_PAD_IS_FLUSHING(source_)) gst_pad_mark_reconfigure(source_);
    handlers_.children();
    announce();
}

void Stream::install(const Ref<Recipe>& recipe, const Input& input, const Output& output) {
    const VideoCaps video(output.caps.get());
    open_device(video.memory);
    const Ref<Device>& device = now_.input.device;
    // Compiled first, so that the old one is untouched if that fails.
    const bool same_engine = now_.engine && now_.engine->runs(recipe, input, output.request);
    const Ref<Engine> engine = same_engine ? now_.engine : make_ref<Engine>(recipe, device, input, output);
    const Owned<GstCaps> sent(gst_pad_get_current_caps(source_));
    const bool same_caps = sent && gst_caps_is_equal(sent.get(), output.caps.get());
    if (!same_engine || !same_caps) drain();
    catch_up();
    now_.engine = engine;
    now_.pool.reset();
    now_.output.video = video;
    if (!same_caps) gst_pad_push_event(source_, gst_event_new_caps(output.caps.get()));
    // Where the device shares the host's memory there is no transfer for the kernels to overlap.
    outlet_.use_thread(device->is_discrete());
}

void Stream::open_device(MemoryKind output) {
    const auto is_foreign = [](const Sample& other) { return other.video.memory != MemoryKind::System; };
    const bool foreign = now_.input.video.memory != MemoryKind::System || output != MemoryKind::System ||
                         std::ranges::any_of(now_.others, is_foreign);
    if (foreign && !now_.input.display) now_.input.display = find_va_display(element_);
    now_.output.display = share(now_.input.display.get());
    if (now_.input.device) return;
    now_.input.device = now_.output.device =
        find_device(element_, options.get().device, now_.input.display.get());
    status.set(&Status::device, now_.input.device);
}

void Stream::announce() {
    const GstClockTime duration = GST_CLOCK_TIME_IS_VALID(now_.frame_duration) ? now_.frame_duration : 0;
    const GstClockTime waiting = now_.others.empty() ? 0 : patience();
    if (status.set(&Status::latency, now_.engine->plan().latency * duration + waiting))
        gst_element_post_message(element_, gst_message_new_latency(GST_OBJECT(element_)));
    if (now_.declared_inputs != 0 && now_.declared_inputs < inputs_kept(*now_.engine))
        gst_pad_push_event(first_pad().get(), gst_event_new_reconfigure());
    if (status.set(&Status::inputs_kept, inputs_kept(*now_.engine)))
        for (const Owned<GstPad>& pad : aggregator.pads())
            gst_pad_push_event(pad.get(), gst_event_new_reconfigure());
}

bool Stream::propose_allocation(GstQuery* query) {
    GstCaps* caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    if (!caps || !now_.engine) return false;
    now_.declared_inputs = inputs_kept(*now_.engine);
    return failure_of([&] { gst::propose_allocation(query, now_.input.device, now_.declared_inputs); })
        .empty();
}

}  // namespace clumen::gst
