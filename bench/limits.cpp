#include "bench/limits.h"

#include <clumen/clumen.h>

namespace clumen::bench {
namespace {

/// Each group reads its share of one buffer and fills its share of the other with what it found.
constexpr const char* move_source = R"(
kernel void move_bytes(global const uint4* in, uint in_count, global uint4* out, uint out_count) {
    const uint group = get_group_id(0), item = get_local_id(0), step = get_local_size(0);
    const uint reads = (in_count - 1) / (uint)get_num_groups(0) + 1;
    const uint writes = (out_count - 1) / (uint)get_num_groups(0) + 1;
    uint4 seen = 0;
    for (uint i = group * reads + item; i < min((group + 1) * reads, in_count); i += step) seen ^= in[i];
    for (uint i = group * writes + item; i < min((group + 1) * writes, out_count); i += step) out[i] = seen;
})";

size_t bytes_of(const Frame& frame) {
    return FrameLayout::of(frame.format()).bytes;
}

class Limit : public Contender {
public:
    Limit(Ref<CLContext> context, DeviceFrames frames)
        : context_(std::move(context)), frames_(std::move(frames)) {}

    Frame result() override { return {}; }

protected:
    CLBuffer input(int index) const { return buffer(frames_.inputs, index); }
    CLBuffer output(int index) const { return buffer(frames_.outputs, index); }

    Ref<CLContext> context_;
    DeviceFrames frames_;

private:
    CLBuffer buffer(const std::vector<Frame>& ring, int index) const {
        return ring[index % ring.size()].planes()[0].memory->buffer(*context_);
    }
};

class MemoryLimit : public Limit {
public:
    using Limit::Limit;

    double run(int frames) override {
        const bool on_cpu = context_->device()->info().type == DeviceType::Cpu;
        const size_t group = on_cpu ? 1 : 256;
        const auto reads = static_cast<cl_uint>(bytes_of(frames_.inputs[0]) / 16);
        const auto writes = static_cast<cl_uint>(bytes_of(frames_.outputs[0]) / 16);
        kernel_->set_shape({{(reads / (on_cpu ? 4096 : 512) + 1) * group, 1, 1}, {group, 1, 1}});
        std::vector<CLEvent> launches;
        for (int index = 0; index < frames; ++index) {
            kernel_->set_arguments(input(index), reads, output(index), writes);
            launches.push_back(queue_->launch(*kernel_));
        }
        queue_->finish();
        double total = 0;
        for (const CLEvent& launch : launches) total += launch.milliseconds();
        return total;
    }

private:
    Ref<CLCommandQueue> queue_ = context_->create_queue(true);
    Ref<CLKernel> kernel_ = make_ref<CLKernel>(context_->program(move_source), "move_bytes");
};

class BusLimit : public Limit {
public:
    using Limit::Limit;

    double run(int frames) override {
        return time_ms([&] {
            for (int index = 0; index < frames; ++index) {
                up_->write(input(index), from_.data(), {bytes_of(from_)});
                down_->read(output(index), to_.data(), {bytes_of(to_)});
                up_->flush();
                down_->flush();
            }
            up_->finish();
            down_->finish();
        });
    }

private:
    Frame pinned(const Frame& like) const { return make_ref<FramePool>(context_, like.format())->acquire(); }

    Frame from_ = pinned(frames_.inputs[0]);
    Frame to_ = pinned(frames_.outputs[0]);
    Ref<CLCommandQueue> up_ = context_->create_queue();
    Ref<CLCommandQueue> down_ = context_->create_queue();
};

}  // namespace

std::unique_ptr<Contender> memory_limit(const Ref<CLContext>& context, DeviceFrames frames) {
    return std::make_unique<MemoryLimit>(context, std::move(frames));
}

std::unique_ptr<Contender> bus_limit(const Ref<CLContext>& context, DeviceFrames frames) {
    return std::make_unique<BusLimit>(context, std::move(frames));
}

}  // namespace clumen::bench
