#include <algorithm>
#include <filesystem>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/source_text.h>

#include "modules/user/loaded_kernel.h"

namespace clumen {
namespace {

namespace fs = std::filesystem;

/// Files as they were when they were last looked at.
class Watch {
public:
    void add(const fs::path& file) { stamps_.try_emplace(file, stamp(file)); }

    /// An editor may empty or remove a file on its way to saving it. That is not a change yet.
    bool poll() {
        bool changed = false;
        for (auto& [file, last] : stamps_)
            if (const Stamp now = stamp(file); now.second > 0) changed |= std::exchange(last, now) != now;
        return changed;
    }

private:
    using Stamp = std::pair<fs::file_time_type, uintmax_t>;

    static Stamp stamp(const fs::path& file) {
        std::error_code missing;
        const Stamp found{fs::last_write_time(file, missing), fs::file_size(file, missing)};
        return missing ? Stamp{} : found;
    }

    std::map<fs::path, Stamp> stamps_;
};

/// Stands for whichever version of a file is current. A new one is on trial until a pipeline has compiled it.
class Kernel : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    void set(std::string_view name, const Value& value) override {
        const std::scoped_lock lock(mutex_);
        if (name == "file") take(load(std::get<std::string>(parameter(name).check(value, info().name))));
        if (name == "file" || name == "watch") return CLImageHandler::set(name, value);
        // Until there is a file, nothing says what its parameters are.
        if (latest_) latest_->set(name, value);
        if (running_ && running_ != latest_) offer(*running_, name, value);
        values_[std::string(name)] = value;
    }

    std::vector<Parameter> parameters() const override {
        std::vector<Parameter> all = info().parameters;
        const std::scoped_lock lock(mutex_);
        if (latest_)
            all.insert(all.end(), latest_->info().parameters.begin(), latest_->info().parameters.end());
        return all;
    }

    std::vector<fs::path> files() const override {
        const std::scoped_lock lock(mutex_);
        return files_;
    }

    void check() const override {
        if (!settings()->is_set("file"))
            fail(ErrorCode::InvalidArgument, "kernel needs file=, the path of a .cl file");
    }

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        check();
        std::unique_lock lock(mutex_);
        const Ref<CLImageHandler> version = expanded_ = latest_;
        lock.unlock();
        return graph.apply(version, std::move(picture));
    }

    void poll() override {
        const auto now = settings();
        const std::scoped_lock lock(mutex_);
        if (!now->enabled("watch") || !watch_.poll()) return;
        try {
            take(load(now->text("file")));
            log(LogLevel::Info, formatted("reloading {}", now->text("file")));
        } catch (const Error& error) {
            keep_running(error);
        }
    }

    unsigned structure_version() const override {
        const std::scoped_lock lock(mutex_);
        return version_;
    }

    void configured() override {
        const std::scoped_lock lock(mutex_);
        if (expanded_ != latest_) return;
        running_ = latest_;
        running_version_ = version_;
    }

    bool roll_back(const Error& failure) override {
        const std::scoped_lock lock(mutex_);
        if (!running_ || running_ == latest_) return false;
        latest_ = running_;
        version_ = running_version_;
        keep_running(failure);
        return true;
    }

private:
    static void keep_running(const Error& failure) {
        log(LogLevel::Warning, formatted("kernel: the last good version keeps running; {}", failure.what()));
    }

    /// An edit may drop a parameter or narrow its range, and should work all the same, with the default.
    static void offer(CLImageHandler& handler, std::string_view name, const Value& value) {
        try {
            handler.set(name, value);
        } catch (const Error& error) {
            log(LogLevel::Warning, error.what());
        }
    }

    Ref<CLImageHandler> load(const std::string& file) {
        // Stamped first, so that a save during the read is seen next time.
        watch_.add(file);
        const CLSource source = CLSource::load(file);
        SourceText expanded;
        expanded.add_file(source);
        for (const auto& included : expanded.files()) watch_.add(included);

        Ref<CLImageHandler> loaded = make_ref<LoadedKernel>(Declaration::parse(source));
        for (const auto& [name, value] : values_) {
            if (latest_)
                offer(*loaded, name, value);
            else
                loaded->set(name, value);
        }
        files_ = expanded.files();
        return loaded;
    }

    void take(Ref<CLImageHandler> loaded) {
        latest_ = std::move(loaded);
        ++version_;
    }

    mutable std::mutex mutex_;
    std::map<std::string, Value> values_;
    Watch watch_;
    std::vector<fs::path> files_;
    Ref<CLImageHandler> latest_;
    Ref<CLImageHandler> expanded_;
    Ref<CLImageHandler> running_;
    unsigned version_ = 0;
    unsigned running_version_ = 0;
};

}  // namespace

HandlerInfo kernel_handler() {
    return {
        .name = "kernel",
        .summary = "Runs a stage of your own from an OpenCL C file, which declares its further parameters",
        .accepts = {.composes_warps = true},
        .parameters =
            {{.name = "file", .type = Parameter::Type::Text, .help = "The .cl file"},
             {.name = "watch",
              .type = Parameter::Type::Switch,
              .help = "Reload the file when it is saved; a broken edit leaves the last good one running",
              .initial = 0.0,
              .live = true}},
        .create = create_handler<Kernel>,
    };
}

}  // namespace clumen
