#include "plugins/gstreamer/outlet.h"

#include "plugins/gstreamer/boundary.h"

namespace clumen::gst {

GstFlowReturn Outlet::deliver(Parcel& parcel) {
    GstElement* element = GST_PAD_PARENT(pad_);
    GstFlowReturn flow = GST_FLOW_OK;
    if (!guarded(element, [&] { parcel.complete(); })) return GST_FLOW_ERROR;
    if (parcel.news)
        gst_element_post_message(element,
                                 gst_message_new_element(GST_OBJECT(element), parcel.news.release()));
    if (parcel.buffer) flow = gst_pad_push(pad_, parcel.buffer.release());
    for (Owned<GstEvent>& event : parcel.events) gst_pad_push_event(pad_, event.release());
    return flow;
}

void Outlet::deliver_next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return flushing_ || !parcels_.empty(); });
    if (flushing_) {
        gst_pad_pause_task(pad_);
        return;
    }
    Parcel& parcel = *parcels_.front();
    lock.unlock();
    const GstFlowReturn flow = deliver(parcel);
    lock.lock();
    parcels_.pop_front();
    if (flow_ == GST_FLOW_OK) flow_ = flow;
    changed_.notify_all();
}

GstFlowReturn Outlet::take_flow() {
    return flushing_ ? GST_FLOW_FLUSHING : std::exchange(flow_, GST_FLOW_OK);
}

GstFlowReturn Outlet::send(std::unique_ptr<Parcel> parcel) {
    if (!threaded_) return deliver(*parcel);
    if (gst_pad_get_task_state(pad_) != GST_TASK_STARTED && !GST_PAD_IS_FLUSHING(pad_))
        gst_pad_start_task(
            pad_, [](gpointer self) { static_cast<Outlet*>(self)->deliver_next(); }, this, nullptr);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return flushing_ || parcels_.size() < capacity; });
    parcels_.push_back(std::move(parcel));
    changed_.notify_all();
    return take_flow();
}

GstFlowReturn Outlet::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return flushing_ || parcels_.empty(); });
    return take_flow();
}

void Outlet::start_flushing() {
    const std::scoped_lock lock(mutex_);
    flushing_ = true;
    changed_.notify_all();
}

void Outlet::reset() {
    start_flushing();
    gst_pad_stop_task(pad_);
    std::unique_lock lock(mutex_);
    const auto dropped = std::exchange(parcels_, {});
    flow_ = GST_FLOW_OK;
    flushing_ = false;
    lock.unlock();
}

}  // namespace clumen::gst
