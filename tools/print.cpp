#include "tools/print.h"

#include <algorithm>
#include <array>

#include "modules/io/path.h"

namespace clumen::cli {

void flush_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout)) io::fail_system("write", "standard output");
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
    std::vector<size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (size_t column = 0; column < row.size(); ++column)
            line += formatted("{:{}}", row[column], widths[column] + 2);
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

std::string counted(uint64_t count, std::string_view noun) {
    return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string byte_size(uint64_t bytes) {
    constexpr std::array<std::string_view, 4> units{"KiB", "MiB", "GiB", "TiB"};
    if (bytes < 1024) return counted(bytes, "byte");
    double size = static_cast<double>(bytes) / 1024;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < units.size(); ++unit) size /= 1024;
    return formatted("{:.1f} {}", size, units[unit]);
}

double mean_ms(const StepTime& step) {
    return step.total_ms / static_cast<double>(std::max<size_t>(step.frames, 1));
}

std::string profile_table(const std::vector<StepTime>& steps) {
    double total = 0;
    for (const StepTime& step : steps) total += mean_ms(step);
    std::vector<std::vector<std::string>> rows{{"ms/frame", "share", "frames", "step"}};
    for (const StepTime& step : steps)
        rows.push_back({formatted("{:8.3f}", mean_ms(step)),
                        formatted("{:4.0f}%", total > 0 ? 100 * mean_ms(step) / total : 0),
                        formatted("{:6}", step.frames), (step.is_kernel ? "kernel " : "") + step.name});
    rows.push_back({formatted("{:8.3f}", total), "", "", "total on the device"});
    return table(rows);
}

}  // namespace clumen::cli
