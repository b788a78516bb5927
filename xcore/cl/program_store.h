#pragma once

#include <functional>
#include <mutex>

#include <clumen/cl/bundle.h>
#include <clumen/cl/context.h>

namespace clumen {

/// A context's programs and tunings, wherever they come from: memory, an import, the disk cache or the
/// compiler. Thread-safe. `CLContext` describes the calls that it passes on.
class ProgramStore {
public:
    static ProgramStore& of(CLContext& context);

    ProgramStore(CLNativeContext context, Ref<CLDevice> device, ProgramCache cache, Ref<Trace> trace);

    Ref<CLProgram> from_source(const std::string& source, const BuildOptions& options);
    Ref<CLProgram> from_spirv(std::span<const uint8_t> module, const std::string& flags);

    /// What autotune found for this device and driver, as text under a key of any length. It is kept in
    /// memory and beside the cached programs. `remember` returns the file, or throws if a cache is on and
    /// cannot be written.
    std::filesystem::path remember(std::string_view key, const std::string& text);
    std::optional<std::string> recall(std::string_view key);

    std::vector<uint8_t> export_all();
    void import(std::span<const uint8_t> exported);

private:
    using Compile = std::function<Ref<CLProgram>()>;

    /// Each has its own lock, so that one thread's compile holds up only those that want the same program.
    struct Slot {
        std::mutex mutex;
        Ref<CLProgram> program;
        Compile compile;
        std::optional<StoredProgram> imported;
    };

    Slot& slot(const std::string& key);
    Ref<CLProgram> obtain(const std::string& key, Compile compile);
    Ref<CLProgram> load_cached(const std::string& key) const;
    Ref<CLProgram> compile_and_cache(const std::string& key, const Compile& compile) const;

    CLNativeContext context_;
    Ref<CLDevice> device_;
    ProgramCache cache_;
    Ref<Trace> trace_;
    std::atomic<bool> has_imports_ = false;

    std::mutex mutex_;
    std::map<std::string, Slot> slots_;
    std::map<std::string, std::string> tunings_;
};

}  // namespace clumen
