#include "modules/v4l2/stream.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include <poll.h>
#include <sys/eventfd.h>

#include <clumen/base/text.h>

namespace clumen::v4l2 {
namespace {

/// A receiver must know its next buffer while it fills one.
constexpr int driver_needs = 2;

}  // namespace

Drops& Drops::operator+=(const Drops& more) {
    lost += more.lost;
    damaged += more.damaged;
    late += more.late;
    return *this;
}

int Shot::dma_buf_of(const FramePlane& plane) const {
    return std::ranges::find(planes, plane.memory, &Payload::memory)->dma_buf;
}

Metadata metadata_of(const Shot& shot, const Drops& so_far) {
    return {{"camera.number", {static_cast<double>(shot.number)}},
            {"camera.time", {std::chrono::duration<double>(shot.time).count()}},
            {"camera.dropped", {static_cast<double>(so_far.total())}}};
}

Stream::Stream(Setup setup)
    : setup_(std::move(setup)),
      steering_(setup_.sensor, setup_.heralds),
      buffers_(setup_.video, setup_.buffers, setup_.exported),
      ending_(eventfd(0, EFD_CLOEXEC)) {
    if (ending_.get() < 0) setup_.video.fail_to("start");
    thread_ = std::thread(&Stream::serve, this);
}

Stream::~Stream() {
    eventfd_write(ending_.get(), 1);
    thread_.join();
}

void Stream::serve() noexcept try {
    while (await_driver()) {
        const bool any_ended = collect_buffers();
        if (const auto started = steering_.take_start())
            steering_.begin_frame(number_of(*started));
        else if (any_ended && !steering_.hears_starts())
            steering_.begin_frame(last_number_ + 1, setup_.sensor.blanking());
    }
} catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
}

bool Stream::await_driver() const {
    std::array<pollfd, 3> awaited{
        {{ending_.get(), POLLIN}, {setup_.video.descriptor(), POLLIN}, {steering_.herald(), POLLPRI}}};
    while (poll(awaited.data(), awaited.size(), -1) < 0)
        if (errno != EINTR) setup_.video.fail_to("wait for");
    if (awaited[0].revents) return false;
    if ((awaited[1].revents & (POLLERR | POLLIN)) == POLLERR) buffers_.fail_stream();
    return true;
}

bool Stream::collect_buffers() {
    const std::scoped_lock lock(mutex_);
    const int64_t before = last_number_;
    while (auto filled = buffers_.dequeue()) accept(std::move(*filled));
    // A caller that lags loses the oldest frames, and the driver goes on with the newest.
    while (buffers_.requeue() < driver_needs && ready_.size() > 1) {
        ready_[1].drops += ready_[0].drops;
        ++ready_[1].drops.late;
        ready_.pop_front();
    }
    changed_.notify_all();
    return last_number_ != before;
}

int64_t Stream::number_of(uint32_t sequence) const {
    return last_number_ + static_cast<int32_t>(sequence - last_sequence_);
}

void Stream::accept(Filled filled) {
    // Some drivers do not count, and a few stamp two frames alike.
    const int64_t number = std::max(number_of(filled.sequence), last_number_ + 1);
    if (last_number_ >= 0) drops_.lost += number - last_number_ - 1;
    last_sequence_ = filled.sequence;
    last_number_ = number;
    last_time_ = std::max(filled.time, last_time_ + std::chrono::microseconds(100));

    const auto is_whole = [](const Payload& plane, size_t least) {
        return plane.end - plane.offset >= least;
    };
    if (filled.damaged || !std::ranges::equal(filled.planes, setup_.least_bytes, is_whole)) {
        ++drops_.damaged;
        return;
    }
    ready_.push_back({std::move(filled.planes), number, last_time_, steering_.capture_of(number),
                      std::exchange(drops_, {})});
}

std::optional<Shot> Stream::next(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    // After a failure, the shots that came before it are still good.
    const auto requeue = [&] {
        try {
            if (!failure_) return buffers_.requeue();
        } catch (const Error&) {
            failure_ = std::current_exception();
        }
        return 0;
    };
    requeue();
    changed_.wait_for(lock, stop, setup_.timeout, [&] { return !ready_.empty() || failure_; });
    if (stop.stop_requested()) return std::nullopt;
    if (ready_.empty() && failure_) std::rethrow_exception(failure_);
    if (ready_.empty())
        fail(
            ErrorCode::Io, "'{}' has sent {} for {:g} s; check its cable, or raise the camera option timeout",
            setup_.video.path(), drops_.damaged ? "only damaged frames" : "no frame", setup_.timeout.count());

    Shot shot = std::move(ready_.front());
    ready_.pop_front();
    // One more than the driver needs, for the frame that waits to be taken.
    if (requeue() + std::ssize(ready_) > driver_needs) return shot;
    lock.unlock();
    shot = copy_of(std::move(shot));
    lock.lock();
    requeue();
    return shot;
}

Shot Stream::copy_of(Shot shot) {
    for (Payload& plane : shot.planes) {
        const auto spare = std::ranges::find_if(spares_, [&](const Ref<Memory>& block) {
            return block->ref_count() == 1 && block->size() >= plane.memory->size();
        });
        const Ref<Memory> copy =
            spare != spares_.end() ? *spare : spares_.emplace_back(Memory::allocate(plane.memory->size()));
        std::copy_n(plane.memory->host(), plane.end, copy->host());
        plane.memory = copy;
        plane.dma_buf = -1;
    }
    return shot;
}

}  // namespace clumen::v4l2
