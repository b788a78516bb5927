#include "modules/analysis/loader.h"

#include <dlfcn.h>

#include <clumen/base/text.h>
#include <clumen/c/analyzer.h>

namespace clumen {
namespace {

bool is_path(const std::string& name) {
    return name.find_first_of("./") != std::string::npos;
}

const clumen_analyzer& entry_of(const std::string& name) {
    const std::filesystem::path path = std::filesystem::absolute(analyzer_path(name));
    // Never unloaded: libraries for inference leave threads behind.
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library)
        fail(ErrorCode::Io, "cannot load the analyser {}: {}{}", name, dlerror(),
             is_path(name) ? "" : "; name one that is not installed by its path");
    const auto entry =
        reinterpret_cast<decltype(&clumen_analyzer_entry)>(dlsym(library, "clumen_analyzer_entry"));
    const clumen_analyzer* analyzer = entry ? entry() : nullptr;
    if (analyzer && (analyzer->version == 0 || analyzer->version > CLUMEN_ANALYZER_VERSION))
        fail(ErrorCode::BadData,
             "{} is for version {} of clumen_analyzer.h, but this clumen has version {}; build it again",
             name, analyzer->version, CLUMEN_ANALYZER_VERSION);
    if (!analyzer || !analyzer->analyze)
        fail(ErrorCode::BadData, "{} is not an analyser: it has no clumen_analyzer_entry that gives one",
             name);
    return *analyzer;
}

}  // namespace

std::filesystem::path analyzer_path(const std::string& name) {
    Dl_info own{};
    if (is_path(name) || !dladdr(reinterpret_cast<void*>(&entry_of), &own)) return name;
    return std::filesystem::path(own.dli_fname).parent_path() / "clumen/analyzers" / (name + ".so");
}

Analyzer load_analyzer(const std::string& name, const std::string& options) {
    const clumen_analyzer& analyzer = entry_of(name);
    void* state = nullptr;
    if (const char* message = analyzer.create ? analyzer.create(options.c_str(), &state) : nullptr)
        fail(ErrorCode::InvalidArgument, "the analyser {} cannot start: {}", name, message);
    const auto destroy = [&analyzer](void* made) {
        if (analyzer.create && analyzer.destroy) analyzer.destroy(made);
    };
    return c::to_analyzer(analyzer.analyze, {state, destroy}, "the analyser " + name);
}

}  // namespace clumen
