#include "modules/va/lease.h"

#include <algorithm>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/query.h>

namespace clumen::interop {

class Lease::Block : public Memory {
public:
    Block(const CLBuffer& buffer, const std::shared_ptr<Lease>& held)
        : Memory(buffer, query<size_t>(clGetMemObjectInfo, buffer.native(), CL_MEM_SIZE), held),
          lease(*held) {}

    void acquire(CLCommandQueue& /*queue*/) override {
        const std::scoped_lock lock(lease.mutex_);
        if (lease.ended_)
            fail(ErrorCode::InvalidArgument,
                 "the frame has been finished; wrap its dma-buf or surface again");
    }

    void release(CLCommandQueue& queue) override {
        const std::scoped_lock lock(lease.mutex_);
        if (lease.access == Access::Write) lease.written_ = queue.barrier();
    }

    Lease& lease;
};

Frame Lease::frame(const std::shared_ptr<Lease>& lease) {
    std::map<cl_mem, Ref<Memory>> blocks;
    std::vector<FramePlane> placed;
    for (const BufferPlane& plane : lease->planes) {
        Ref<Memory>& block = blocks[plane.buffer.native()];
        if (!block) block = make_ref<Block>(plane.buffer, lease);
        placed.push_back({block, plane.offset, plane.pitch});
    }
    Frame result(lease->format, std::move(placed));
    result.ready = lease->ready;
    return result;
}

Lease* Lease::of(const Frame& frame) {
    const auto* block = frame ? dynamic_cast<const Block*>(frame.planes()[0].memory.get()) : nullptr;
    return block ? &block->lease : nullptr;
}

void Lease::finish() {
    const std::scoped_lock lock(mutex_);
    if (access != Access::Write)
        fail(ErrorCode::InvalidArgument,
             "the frame was wrapped for reading; wrap a destination with Access::Write");
    if (!written_)
        fail(ErrorCode::InvalidArgument, "no pipeline has written to the frame yet; pull it first");
    end();
}

void Lease::end() {
    if (std::exchange(ended_, true)) return;
    std::optional<Error> failure;
    const auto attempt = [&](const std::function<void()>& step) {
        try {
            step();
        } catch (const Error& error) {
            if (!failure) failure = error;
        }
    };
    attempt([&] { ready.wait(); });
    attempt([&] { written_.wait(); });
    if (!failure && written_ && write_back) attempt(write_back);
    write_back = {};
    planes.clear();
    for (; !steps_.empty(); steps_.pop_back()) attempt(steps_.back());
    claim = {};
    if (!failure) return;
    import_->refuse(route, access, failure->what());
    fail(failure->code(), "handing a frame back by the {} route: {}", to_string(route), failure->what());
}

Lease::~Lease() {
    try {
        end();
    } catch (const std::exception& error) {
        log(LogLevel::Error, error.what());
    }
}

}  // namespace clumen::interop
