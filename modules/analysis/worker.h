#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include <clumen/pipeline/analysis.h>

namespace clumen {

/// The thread that an analyser runs on. Destroying it waits for the job at hand, and for no other.
class AnalysisWorker {
public:
    using Regions = std::vector<RegionOfInterest>;

    std::future<Regions> submit(std::function<Regions()> job) {
        const std::scoped_lock lock(mutex_);
        if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
        changed_.notify_one();
        return jobs_.emplace_back(std::move(job)).get_future();
    }

    /// Drops the jobs that have not begun.
    void cancel() {
        const std::scoped_lock lock(mutex_);
        jobs_.clear();
    }

private:
    void work(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
            auto job = std::move(jobs_.front());
            jobs_.pop_front();
            lock.unlock();
            job();
            lock.lock();
        }
    }

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<std::packaged_task<Regions()>> jobs_;
    /// Last, so that it has ended before the rest go.
    std::jthread thread_;
};

}  // namespace clumen
