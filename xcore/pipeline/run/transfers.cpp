#include <algorithm>

#include <clumen/image/host_memory.h>
#include <clumen/pipeline/run/transfers.h>

namespace clumen {
namespace {

/// What generated kernels assume of rows on a GPU; see ALIGNED in core/words.cl.
constexpr size_t row_alignment = 16;

Rows rows_of(const Frame& frame, int plane, const DevicePlane& device) {
    const FrameFormat& format = frame.format();
    return {format.pixels.row_bytes(plane, format.width),
            static_cast<size_t>(format.pixels.rows(plane, format.height)), frame.pitch(plane), device.pitch,
            device.offset};
}

bool has_hooks(const Memory& memory) {
    return typeid(memory) != typeid(Memory);
}

/// Calls `visit` for each block that holds planes of `frame`, once; `in_place` tells if kernels use it
/// directly.
template <typename Visit>
void for_each_block(const DeviceFrame& frame, Visit visit) {
    const auto planes = frame.frame.planes();
    for (size_t i = 0; i < planes.size(); ++i)
        if (std::ranges::count(planes.first(i), planes[i].memory, &FramePlane::memory) == 0)
            visit(*planes[i].memory, frame.planes[i].buffer, !frame.staging[i]);
}

}  // namespace

Ref<Memory> BlockPool::acquire(size_t bytes) {
    const auto is_free = [](const Ref<Memory>& block) { return block->ref_count() == 1; };
    for (const Ref<Memory>& block : blocks_)
        if (is_free(block) && block->size() >= bytes && block->size() < bytes + bytes / 4 + 4096)
            return block;
    // A stream whose strides keep changing must not gather blocks of every size.
    constexpr ptrdiff_t max_spare = 32;
    if (std::ranges::count_if(blocks_, is_free) > max_spare) std::erase_if(blocks_, is_free);
    return blocks_.emplace_back(allocate_(bytes));
}

void DeviceFrame::move_holds_to(Holds& holds) {
    for (const FramePlane& plane : frame.planes()) holds.push_back(plane.memory);
    holds.insert(holds.end(), staging.begin(), staging.end());
    *this = {};
}

Transfers::Transfers(Ref<CLContext> context, bool profiling)
    : context_(std::move(context)),
      compute_(context_->create_queue(profiling, "kernels")),
      upload_(context_->create_queue(profiling, "uploads")),
      download_(context_->device()->info().unified_memory ? compute_
                                                          : context_->create_queue(profiling, "downloads")),
      device_blocks_([context = context_](size_t bytes) {
          return make_ref<Memory>(context->create_buffer(bytes, "a frame's plane"), bytes);
      }),
      host_blocks_([context = context_](size_t bytes) { return allocate_host_memory(*context, bytes); }) {}

bool Transfers::usable_in_place(const FramePlane& plane, bool input) const {
    const DeviceInfo& device = context_->device()->info();
    const Memory& memory = *plane.memory;
    if (memory.host() && (!device.unified_memory || (input && memory.borrowed()))) return false;
    const size_t address = reinterpret_cast<uintptr_t>(memory.host()) + plane.offset;
    return device.type == DeviceType::Cpu || (address | plane.pitch) % row_alignment == 0;
}

DeviceFrame Transfers::place(const Frame& frame, bool input) {
    const FrameFormat& format = frame.format();
    const auto planes = frame.planes();
    // All or none, so that a block is never both aliased by a buffer and copied behind its back.
    const bool in_place =
        std::ranges::all_of(planes, [&](const FramePlane& plane) { return usable_in_place(plane, input); });
    DeviceFrame placed{frame, {}, Holds(planes.size())};
    for (int index = 0; const FramePlane& plane : planes) {
        if (in_place) {
            placed.planes.push_back({plane.memory->buffer(*context_), plane.offset, plane.pitch});
        } else {
            const size_t row = format.pixels.row_bytes(index, format.width);
            const size_t pitch = (row + row_alignment - 1) / row_alignment * row_alignment;
            placed.staging[index] = device_block(pitch * format.pixels.rows(index, format.height));
            placed.planes.push_back({placed.staging[index]->buffer(*context_), 0, pitch});
        }
        placed.planes.back().width = format.width;
        placed.planes.back().height = format.height;
        ++index;
    }
    return placed;
}

// A buffer that aliases host memory is brought up to date by writing or reading it onto itself, which OpenCL
// provides for and which copies nothing where the memory is truly shared.

DeviceFrame Transfers::upload(const Frame& frame, std::vector<CLEvent>& events) {
    DeviceFrame placed = place(frame, true);
    const bool staged = static_cast<bool>(placed.staging[0]);
    CLCommandQueue& queue = staged ? *upload_ : *compute_;
    if (frame.ready) issued(queue.barrier({&frame.ready, 1}));
    for_each_block(placed, [&](Memory& memory, const CLBuffer& buffer, bool in_place) {
        memory.acquire(queue);
        if (in_place && memory.host()) issued(queue.write(buffer, memory.host(), {memory.size()}));
    });
    if (!staged) return placed;

    for (int index = 0; const FramePlane& plane : frame.planes()) {
        const DevicePlane& to = placed.planes[index];
        Rows rows = rows_of(frame, index, to);
        if (plane.memory->host()) {
            events.push_back(issued(queue.write(to.buffer, frame.data(index), rows)));
        } else {
            rows.buffer_pitch = plane.pitch;
            rows.buffer_offset = plane.offset;
            events.push_back(
                issued(queue.copy(plane.memory->buffer(*context_), rows, to.buffer, 0, to.pitch)));
        }
        ++index;
    }
    for_each_block(placed, [&](Memory& memory, const CLBuffer&, bool) { memory.release(queue); });
    queue.flush();
    if (std::ranges::any_of(frame.planes(), [](const FramePlane& plane) { return plane.memory->borrowed(); }))
        events.back().wait();
    return placed;
}

CLEvent Transfers::release(const DeviceFrame& input) {
    bool hooked = false;
    for_each_block(input, [&](Memory& memory, const CLBuffer&, bool in_place) {
        if (in_place) memory.release(*compute_);
        hooked |= in_place && has_hooks(memory);
    });
    return hooked ? issued(compute_->barrier()) : CLEvent{};
}

DeviceFrame Transfers::prepare_output(const Frame& frame, bool pooled) {
    DeviceFrame placed = place(frame, false);
    CLCommandQueue& queue = placed.staging[0] ? *download_ : *compute_;
    if (frame.ready) issued(queue.barrier({&frame.ready, 1}));
    for_each_block(placed, [&](Memory& memory, const CLBuffer& buffer, bool in_place) {
        memory.acquire(queue);
        if (in_place && memory.host() && !pooled) issued(queue.write(buffer, memory.host(), {memory.size()}));
    });
    return placed;
}

std::vector<CLEvent> Transfers::download(const DeviceFrame& output, const CLEvent& written) {
    const Frame& frame = output.frame;
    const bool staged = static_cast<bool>(output.staging[0]);
    CLCommandQueue& queue = staged ? *download_ : *compute_;
    const WaitList after{&written, 1};
    std::vector<CLEvent> events;
    for (int index = 0; staged && index < std::ssize(frame.planes()); ++index) {
        const FramePlane& plane = frame.planes()[index];
        const DevicePlane& from = output.planes[index];
        const Rows rows = rows_of(frame, index, from);
        events.push_back(plane.memory->host()
                             ? issued(queue.read(from.buffer, frame.data(index), rows, after))
                             : issued(queue.copy(from.buffer, rows, plane.memory->buffer(*context_),
                                                 plane.offset, plane.pitch, after)));
    }
    bool hooked = false;
    for_each_block(output, [&](Memory& memory, const CLBuffer& buffer, bool in_place) {
        if (in_place && memory.host())
            events.push_back(issued(queue.read(buffer, memory.host(), {memory.size()})));
        memory.release(queue);
        hooked |= has_hooks(memory);
    });
    // The frame is done only after whatever a subclass's hook has queued.
    if (hooked) events.push_back(issued(queue.barrier(after)));
    return events;
}

Ref<Memory> Transfers::read_back(const Ref<Memory>& device, size_t bytes, CLEvent& read) {
    Ref<Memory> host = host_block(bytes);
    read = issued(compute_->read(device->buffer(*context_), host->host(), {bytes}));
    return host;
}

void Transfers::flush() {
    compute_->flush();
    if (download_ != compute_) download_->flush();
}

void Transfers::settle() noexcept {
    // Memory is freed after this, so a refusal, as for want of the host's memory, is worth a second try.
    for (const auto& queue : {upload_, compute_, download_})
        if (clFinish(queue->native()) != CL_SUCCESS) clFinish(queue->native());
    issued_.clear();
}

}  // namespace clumen
