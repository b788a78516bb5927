#pragma once

#include <filesystem>

#include <clumen/pipeline/parameter.h>

namespace clumen {

/// Those of the parameters `names` that are set, for `CLImageHandler::files`.
inline std::vector<std::filesystem::path> files_named(const Settings& settings,
                                                      std::initializer_list<std::string_view> names) {
    std::vector<std::filesystem::path> files;
    for (const std::string_view name : names)
        if (settings.is_set(name)) files.emplace_back(settings.text(name));
    return files;
}

}  // namespace clumen
