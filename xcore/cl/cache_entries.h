// The files in a `ProgramCache`. With the cache off, nothing is stored and nothing is found.
#pragma once

#include <optional>
#include <span>

#include <clumen/cl/device.h>
#include <clumen/cl/program_cache.h>

namespace clumen {

/// Names the binary that `device` and its driver make of this source.
std::string cache_key(const DeviceInfo& device, std::string_view source, std::string_view options);

std::optional<std::vector<uint8_t>> load_entry(const ProgramCache& cache, const std::string& key);
/// A failure is only logged.
void store_entry(const ProgramCache& cache, const std::string& key, std::span<const uint8_t> binary);

std::optional<std::string> load_autotuning(const ProgramCache& cache, const std::string& key);
/// Returns the file, or throws.
std::filesystem::path store_autotuning(const ProgramCache& cache, const std::string& key,
                                       std::string_view text);

}  // namespace clumen
