// The part of Registry that finds and loads plug-ins.
#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/pipeline/plugin/stamp.h>
#include <clumen/plugin.h>

namespace clumen {
namespace {

namespace fs = std::filesystem;

using EntryPoint = decltype(&clumen_register_handlers);

EntryPoint open_plugin(const fs::path& file) {
    check_stamp(file);
    // Never closed: a handler, a kernel, a std::function or an exception from it may live anywhere, and even
    // the last of them returns into the plug-in's code from its destructor. RTLD_NOW turns a missing symbol
    // into a message here, where it would be an abort in mid-stream.
    void* library = dlopen(fs::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library) fail(ErrorCode::BadData, "{}", dlerror());
    void* entry = dlsym(library, "clumen_register_handlers");
    if (!entry) fail(ErrorCode::BadData, "it does not export clumen_register_handlers");
    return reinterpret_cast<EntryPoint>(entry);
}

/// The files that one entry of the path stands for, in an order that does not depend on the file system.
std::vector<fs::path> files_at(const fs::path& place) {
    std::error_code error;
    if (!fs::is_directory(place, error)) return {place};
    std::vector<fs::path> files;
    for (fs::directory_iterator entry(place, error), end; !error && entry != end; entry.increment(error))
        if (entry->path().extension() == ".so") files.push_back(entry->path());
    if (error)
        log(LogLevel::Warning,
            formatted("cannot list the plug-ins in {}: {}", place.string(), error.message()));
    std::ranges::sort(files);
    return files;
}

void load_all(Registry& registry, const std::string& search_path) {
    std::set<fs::path> seen;
    for (const std::string& place : split(search_path, ':')) {
        // Not the current folder, as it is for a shell: `PATH=$PATH:x` makes such entries by accident.
        if (place.empty()) continue;
        for (const fs::path& file : files_at(place)) {
            std::error_code missing;
            const fs::path real = fs::canonical(file, missing);
            if (!missing && !seen.insert(real).second) continue;
            try {
                registry.load(file);
            } catch (const Error& error) {
                log(LogLevel::Warning, error.what());
            }
        }
    }
}

}  // namespace

void Registry::load(const fs::path& plugin) {
    const auto refuse = [&](ErrorCode code, std::string_view cause) {
        fail(code, "cannot load plug-in {}: {}", plugin.string(), cause);
    };
    Registry extended = *this;
    try {
        open_plugin(plugin)(extended);
    } catch (const Error& error) {
        refuse(error.code(), error.what());
    } catch (const std::exception& error) {
        refuse(ErrorCode::Internal, error.what());
    } catch (...) {
        refuse(ErrorCode::Internal, "it threw something that is not a std::exception");
    }
    *this = std::move(extended);
    log(LogLevel::Debug, formatted("loaded plug-in {}", plugin.string()));
}

Registry Registry::standard() {
    // A privileged program must not run code of the user's choosing.
    const char* search_path = secure_getenv("CLUMEN_PLUGIN_PATH");
    if (!search_path) return built_in();

    // Remembered, so that a bad plug-in is reported once and not for every pipeline. A plug-in that calls
    // this while it registers gets the handlers so far.
    static std::recursive_mutex mutex;
    static std::optional<std::string> searched;
    static Registry found;
    const std::scoped_lock lock(mutex);
    if (searched != search_path) {
        found = built_in();
        searched = search_path;
        load_all(found, search_path);
    }
    return found;
}

}  // namespace clumen
