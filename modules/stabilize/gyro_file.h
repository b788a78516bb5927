// Gyro logs and lists of frame times. docs/stabilize.md says what they may look like.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string_view>

#include "modules/stabilize/gyro_log.h"

namespace clumen::stabilize {

/// `columns` names or numbers those of the time, x, y and z, between commas; if it is empty, they are looked
/// for. Both throw `BadData`, naming the file and the line.
GyroLog parse_gyro_log(std::string_view name, std::string_view bytes, std::string_view columns = {});
/// In seconds, rising.
std::vector<double> parse_frame_times(std::string_view name, std::string_view bytes);

/// Keeps the log that it read last while the file stays as it is, since a chain is expanded many times to
/// settle its formats. Thread-safe.
class GyroLoader {
public:
    std::shared_ptr<const GyroLog> load(const std::string& file, const std::string& columns);

private:
    std::mutex mutex_;
    std::tuple<std::string, std::string, std::filesystem::file_time_type, uintmax_t> key_;
    std::shared_ptr<const GyroLog> log_;
};

}  // namespace clumen::stabilize
