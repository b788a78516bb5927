#include "plugins/gstreamer/engine.h"

#include <clumen/pipeline/regions.h>

#include "plugins/gstreamer/allocator.h"
#include "plugins/gstreamer/boundary.h"
#include "plugins/gstreamer/meta.h"
#include "plugins/gstreamer/region_meta.h"

namespace clumen::gst {

Parcel::~Parcel() {
    failure_of([&] { complete(); });
}

void Parcel::complete() {
    const Ref<Engine> maker = std::exchange(engine, nullptr);
    if (!maker) return;
    lent.frame.ready.wait();
    interop::finish(lent.frame);
    lent = {};
    maker->release_inputs();
}

Engine::Engine(const Ref<Recipe>& recipe, Ref<Device> device, const Input& input, const Output& output)
    : recipe_(recipe),
      version_(output.version),
      device_(std::move(device)),
      input_(input),
      request_(output.request),
      geometry_(output.geometry),
      framing_(output.framing),
      pipeline_(recipe->pipeline(device_->context(), input, {.frames_in_flight = frames_in_flight})) {
    std::vector<Link::Values> values;
    for (const Ref<Link>& link : recipe->links()) values.push_back(link->values());
    pipeline_.configure(formats_of(input), request_);
    plan_ = pipeline_.plan();
    if (is_stale()) return;
    for (size_t i = 0; i < values.size(); ++i) recipe->links()[i]->accept(std::move(values[i]));
}

bool Engine::runs(const Ref<Recipe>& recipe, const Input& input, const FrameFormat& request) const {
    return recipe == recipe_ && !is_stale() && input == input_ && request == request_;
}

template <typename Work>
void Engine::flushing_on_error(Work work) {
    try {
        work();
    } catch (...) {
        // The parcels no longer match the results, and nothing may write to them once they have gone.
        flush();
        throw;
    }
}

bool Engine::push(GstBuffer* source, const Window& window, std::vector<Frame> frames,
                  std::unique_ptr<Parcel> parcel) {
    Frame& frame = frames.front();
    read_meta(source, frame);
    copy_annotations(source, parcel->buffer.get(), input_.front().format, plan_.output, geometry_);
    take_regions(source, frame, parcel->buffer.get(),
                 {window.x, window.y, framing_, plan_.output.width, plan_.output.height});

    const std::scoped_lock lock(mutex_);
    bool pushed = false;
    flushing_on_error([&] {
        try {
            pipeline_.push(frames, parcel->lent.frame);
            held_.push_back({std::move(parcel), std::move(frame.metadata)});
            pushed = true;
        } catch (const Error& error) {
            if (error.code() == ErrorCode::Device || !is_stale()) throw;
        }
        // Even a refusal may have brought out the frames held back, which `release_inputs` would drop.
        collect();
    });
    return pushed;
}

void Engine::collect() {
    while (auto result = pipeline_.pull_queued()) {
        Parcel& parcel = *held_.front().parcel;
        result->metadata.erase(live_key);
        parcel.news = describe_news(*result, held_.front().metadata);
        // Regions travel only in the meta that other elements know how to move.
        write_regions(parcel.buffer.get(), *result);
        erase_regions(result->metadata);
        write_meta(parcel.buffer.get(), *result);
        // The next element's kernels wait for device memory, and the host need not.
        if (Block* block = block_of(parcel.buffer.get(), *device_); block && !block->memory->host()) {
            block->ready = result->ready;
            parcel.lent = {};
        } else {
            parcel.lent.frame = std::move(*result);
        }
        queued_.push_back(std::move(held_.front().parcel));
        held_.pop_front();
    }
}

void Engine::end_stream() {
    const std::scoped_lock lock(mutex_);
    flushing_on_error([&] {
        pipeline_.end_stream();
        collect();
    });
}

void Engine::flush() {
    const std::scoped_lock lock(mutex_);
    pipeline_.flush();
    held_.clear();
    queued_.clear();
}

std::unique_ptr<Parcel> Engine::take() {
    if (queued_.empty()) return nullptr;
    std::unique_ptr<Parcel> parcel = std::move(queued_.front());
    queued_.pop_front();
    if (parcel->lent.frame) parcel->engine = Ref(this);
    return parcel;
}

void Engine::release_inputs() {
    const std::scoped_lock lock(mutex_);
    pipeline_.try_pull();
}

}  // namespace clumen::gst
