#include "plugins/gstreamer/aggregator.h"

#include <algorithm>

#include <clumen/base/text.h>

#include "plugins/gstreamer/boundary.h"

namespace clumen::gst {
namespace {

using namespace std::chrono_literals;

/// After this, a missing pad is an error and a silent one gets a warning.
constexpr auto long_wait = 5s;
/// How often a wait looks at the pipeline's clock, which may not be the system's.
constexpr auto tick = 2ms;

bool is_past(GstElement* element, GstClockTime running_time) {
    GST_OBJECT_LOCK(element);
    const bool playing = GST_STATE(element) == GST_STATE_PLAYING;
    GST_OBJECT_UNLOCK(element);
    const GstClockTime now = playing ? gst_element_get_current_running_time(element) : GST_CLOCK_TIME_NONE;
    return GST_CLOCK_TIME_IS_VALID(now) && now >= running_time;
}

[[noreturn]] void refuse_empty(GstPad* pad) {
    fail(ErrorCode::BadData, "the input at {} ended before its first frame", GST_PAD_NAME(pad));
}

}  // namespace

void Aggregator::add(GstPad* pad, unsigned number) {
    const Lock lock(mutex_);
    slots_[number].pad = pad;
    changed_.notify_all();
}

void Aggregator::remove(GstPad* pad) {
    const Lock lock(mutex_);
    std::erase_if(slots_, [&](const auto& entry) { return entry.second.pad == pad; });
    changed_.notify_all();
}

std::vector<Owned<GstPad>> Aggregator::pads() const {
    const Lock lock(mutex_);
    std::vector<Owned<GstPad>> all;
    all.reserve(slots_.size());
    for (const auto& [number, slot] : slots_) all.push_back(share(slot.pad));
    return all;
}

size_t Aggregator::count() const {
    const Lock lock(mutex_);
    return slots_.size();
}

Aggregator::Slot* Aggregator::find(GstPad* pad) {
    const auto found = std::ranges::find(slots_, pad, [](const auto& entry) { return entry.second.pad; });
    return found == slots_.end() ? nullptr : &found->second;
}

GstFlowReturn Aggregator::chain(GstPad* pad, Owned<GstBuffer> buffer) {
    Lock lock(mutex_);
    Slot* slot = find(pad);
    if (!slot || !slot->input.video()) return GST_FLOW_NOT_NEGOTIATED;
    changed_.wait(lock, [&] { return slot->flushing || lead_ == Lead::Ended || !slot->input.is_full(); });
    if (slot->flushing) return GST_FLOW_FLUSHING;
    if (lead_ == Lead::Ended) return GST_FLOW_EOS;
    slot->input.add(std::move(buffer));
    changed_.notify_all();
    return GST_FLOW_OK;
}

void Aggregator::event(GstPad* pad, GstEvent* event) {
    const Lock lock(mutex_);
    Slot* slot = find(pad);
    if (!slot) return;
    changed_.notify_all();
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_START) slot->flushing = true;
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP) slot->flushing = false;
    slot->input.note(event);
}

void Aggregator::set_flushing(GstPad* pad, bool flushing) {
    const Lock lock(mutex_);
    if (Slot* slot = find(pad)) slot->flushing = flushing;
    changed_.notify_all();
}

void Aggregator::return_buffers(GstPad* pad) {
    const Lock lock(mutex_);
    if (Slot* slot = find(pad)) slot->input.copy_buffers();
}

bool Aggregator::wait(Lock& lock, const std::function<bool(SideInput&)>& settle,
                      const std::function<bool()>& give_up) {
    const auto warn_at = std::chrono::steady_clock::now() + long_wait;
    bool warned = false;
    for (auto& [number, slot] : slots_) slot.settled = false;
    while (lead_ != Lead::Flushing) {
        std::vector<std::string> awaited;
        for (auto& [number, slot] : slots_) {
            slot.settled = seeks_ == 0 && (slot.settled || settle(slot.input));
            if (!slot.settled) awaited.emplace_back(GST_PAD_NAME(slot.pad));
        }
        changed_.notify_all();
        if (awaited.empty() || (seeks_ == 0 && give_up && give_up())) return true;
        if (!warned && std::chrono::steady_clock::now() >= warn_at) {
            warned = true;
            lock.unlock();
            post_warning(element_,
                         formatted("still waiting for {}; each input needs a thread of its own, so put "
                                   "a queue after a tee or a demuxer",
                                   join(awaited, " and ")));
            lock.lock();
        } else {
            changed_.wait_for(lock, give_up ? tick : long_wait);
        }
    }
    return false;
}

bool Aggregator::await_pad(size_t count) {
    Lock lock(mutex_);
    changed_.wait_for(lock, long_wait, [&] { return lead_ == Lead::Flushing || slots_.size() > count; });
    return slots_.size() > count;
}

Aggregator::Samples Aggregator::await_caps() {
    Lock lock(mutex_);
    if (!wait(lock, [](const SideInput& input) { return input.video() || input.has_ended(); }, {}))
        return std::nullopt;
    std::vector<Sample> samples;
    for (const auto& [number, slot] : slots_) {
        if (!slot.input.video()) refuse_empty(slot.pad);
        samples.push_back({nullptr, *slot.input.video()});
    }
    return samples;
}

GstClockTime Aggregator::upstream_latency() {
    if (const Lock lock(mutex_); latency_) return *latency_;
    const Owned<GstQuery> query(gst_query_new_latency());
    if (!gst_pad_query_default(source_, GST_OBJECT(element_), query.get())) return GST_CLOCK_TIME_NONE;
    gboolean live = FALSE;
    GstClockTime least = 0;
    gst_query_parse_latency(query.get(), &live, &least, nullptr);
    const Lock lock(mutex_);
    return latency_.emplace(live ? least : GST_CLOCK_TIME_NONE);
}

Aggregator::Samples Aggregator::gather(GstClockTime time, GstClockTime patience) {
    if (count() == 0) return std::vector<Sample>();
    std::function<bool()> too_late;
    if (const GstClockTime latency = upstream_latency();
        GST_CLOCK_TIME_IS_VALID(time) && GST_CLOCK_TIME_IS_VALID(latency))
        too_late = [this, deadline = time + latency + patience] { return is_past(element_, deadline); };

    Lock lock(mutex_);
    if (!wait(
            lock, [&](SideInput& input) { return input.advance(time); }, too_late))
        return std::nullopt;
    std::vector<Sample> samples;
    for (const auto& [number, slot] : slots_) {
        if (!slot.input.current().buffer && slot.input.has_ended()) refuse_empty(slot.pad);
        samples.push_back(slot.input.current());
    }
    return samples;
}

void Aggregator::follow(Lead lead) {
    const Lock lock(mutex_);
    lead_ = lead;
    changed_.notify_all();
}

void Aggregator::resume() {
    const Lock lock(mutex_);
    if (lead_ == Lead::Ended) lead_ = Lead::Flowing;
}

bool Aggregator::is_interrupted() const {
    const Lock lock(mutex_);
    return lead_ == Lead::Flushing;
}

bool Aggregator::seek(GstPad* first, Owned<GstEvent> event) {
    GstSeekFlags flags{};
    gst_event_parse_seek(event.get(), nullptr, nullptr, &flags, nullptr, nullptr, nullptr, nullptr);
    const auto count_seek = [&](int change) {
        const Lock lock(mutex_);
        if (flags & GST_SEEK_FLAG_FLUSH) seeks_ += change;
        changed_.notify_all();
    };
    count_seek(1);
    const bool taken = gst_pad_push_event(first, gst_event_ref(event.get()));
    if (taken)
        for (const Owned<GstPad>& pad : pads()) gst_pad_push_event(pad.get(), gst_event_ref(event.get()));
    count_seek(-1);
    return taken;
}

void Aggregator::forget_latency() {
    const Lock lock(mutex_);
    latency_.reset();
}

void Aggregator::stop() {
    const Lock lock(mutex_);
    for (auto& [number, slot] : slots_) slot.input = {};
    lead_ = Lead::Flowing;
    latency_.reset();
}

}  // namespace clumen::gst
