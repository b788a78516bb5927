#pragma once

#include <filesystem>

namespace clumen {

/// Throws, saying why, unless `file` is a whole shared object with this build's `PluginStamp`. It only reads.
void check_stamp(const std::filesystem::path& file);

}  // namespace clumen
