#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/build_text.h>
#include <clumen/cl/cache_entries.h>
#include <clumen/cl/program_store.h>
#include <clumen/cl/source_lines.h>
#include <clumen/cl/source_text.h>

namespace clumen {
namespace {

using Clock = std::chrono::steady_clock;

std::string kernel_names(const CLProgram& program) {
    std::vector<std::string> names;
    for (const KernelInfo& kernel : program.kernels()) names.push_back(kernel.name);
    return join(names, ", ");
}

}  // namespace

ProgramStore::ProgramStore(CLNativeContext context, Ref<CLDevice> device, ProgramCache cache,
                           Ref<Trace> trace)
    : context_(std::move(context)),
      device_(std::move(device)),
      cache_(std::move(cache)),
      trace_(std::move(trace)) {}

Ref<CLProgram> ProgramStore::from_source(const std::string& source, const BuildOptions& options) {
    const DeviceInfo& info = device_->info();
    SourceText expanded;
    expanded.add_text("<source>", source);
    const std::string text = preamble_of(options, info) + expanded.text();
    const std::string flags = command_line_of(options, info);
    const bool measure = options.measure_arguments;
    // The same files in another folder, as on a deployed camera, are the same program.
    return obtain(cache_key(info, without_folders(text), formatted("{} {}", flags, measure)),
                  [this, text, flags, measure] {
                      return CLProgram::from_source(context_.native(), device_, text, flags, measure);
                  });
}

Ref<CLProgram> ProgramStore::from_spirv(std::span<const uint8_t> module, const std::string& flags) {
    return obtain(cache_key(device_->info(), std::string(module.begin(), module.end()), flags),
                  [this, copy = std::vector(module.begin(), module.end()), flags] {
                      return CLProgram::from_spirv(context_.native(), device_, copy, flags);
                  });
}

ProgramStore::Slot& ProgramStore::slot(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    return slots_[key];
}

Ref<CLProgram> ProgramStore::obtain(const std::string& key, Compile compile) {
    Slot& found = slot(key);
    const std::scoped_lock lock(found.mutex);
    if (found.program) return found.program;

    const auto start = Clock::now();
    Ref<CLProgram> program =
        found.imported ? CLProgram::restore(context_.native(), device_, *found.imported) : load_cached(key);
    const bool loaded = static_cast<bool>(program);
    if (!loaded) program = compile_and_cache(key, compile);
    if (trace_)
        trace_->add({.kind = loaded ? Span::Kind::Load : Span::Kind::Compile, .name = kernel_names(*program)},
                    start);
    found.compile = std::move(compile);
    return found.program = program;
}

Ref<CLProgram> ProgramStore::load_cached(const std::string& key) const {
    const auto binary = load_entry(cache_, key);
    if (!binary) return nullptr;
    try {
        auto program = CLProgram::from_binary(context_.native(), device_, *binary);
        log(LogLevel::Debug, formatted("program {} came from the cache", key));
        return program;
    } catch (const Error& error) {
        log(LogLevel::Info, formatted("replacing cache entry {}: {}", key, error.what()));
        return nullptr;
    }
}

Ref<CLProgram> ProgramStore::compile_and_cache(const std::string& key, const Compile& compile) const {
    const auto start = Clock::now();
    auto program = compile();
    try {
        if (!cache_.directory().empty()) store_entry(cache_, key, program->binary());
    } catch (const Error& error) {
        log(LogLevel::Info, formatted("program {} is not cached: {}", key, error.what()));
    }
    const std::chrono::duration<double> took = Clock::now() - start;
    log(LogLevel::Info, formatted("compiled program {} in {:.2f} s", key, took.count()));
    if (has_imports_)
        log(LogLevel::Warning,
            formatted("the imported programs lack {}, so it was compiled; export them with the "
                      "same pipeline, formats and version of clumen",
                      kernel_names(*program)));
    return program;
}

std::filesystem::path ProgramStore::remember(std::string_view key, const std::string& text) {
    const std::string name = cache_key(device_->info(), key, {});
    const std::scoped_lock lock(mutex_);
    tunings_[name] = text;
    return store_autotuning(cache_, name, text);
}

std::optional<std::string> ProgramStore::recall(std::string_view key) {
    const std::string name = cache_key(device_->info(), key, {});
    const std::scoped_lock lock(mutex_);
    if (const auto known = tunings_.find(name); known != tunings_.end()) return known->second;
    auto text = load_autotuning(cache_, name);
    if (text) tunings_[name] = *text;
    return text;
}

std::vector<uint8_t> ProgramStore::export_all() {
    Bundle bundle;
    std::vector<std::string> keys;
    {
        const std::scoped_lock lock(mutex_);
        bundle.tunings = tunings_;
        for (const auto& entry : slots_) keys.push_back(entry.first);
    }
    for (const std::string& key : keys) {
        Slot& found = slot(key);
        const std::scoped_lock lock(found.mutex);
        if (found.imported) {
            bundle.programs.push_back(*found.imported);
        } else if (found.program) {
            // PoCL compiles a kernel again at its first launch, but a program's binary stays as it was first
            // read, which for the cache is before any launch. A new program finds that code in PoCL's own
            // cache.
            const bool binary_was_read = !cache_.directory().empty();
            bundle.programs.push_back((binary_was_read ? found.compile() : found.program)->stored(key));
        }
    }
    return write_bundle(bundle, device_->info());
}

void ProgramStore::import(std::span<const uint8_t> exported) {
    Bundle bundle = read_bundle(exported, device_->info());
    for (StoredProgram& program : bundle.programs) {
        Slot& found = slot(program.key);
        const std::scoped_lock lock(found.mutex);
        found.imported = std::move(program);
    }
    const std::scoped_lock lock(mutex_);
    for (const auto& [key, text] : bundle.tunings) tunings_[key] = text;
    has_imports_ = true;
}

}  // namespace clumen
