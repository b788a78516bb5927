#include "modules/io/path.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

#include <clumen/base/text.h>

namespace clumen::io {
namespace fs = std::filesystem;
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> regular_file_identity(const std::string& path, int standard) {
    struct stat status {};
    const int result = path == "-" ? fstat(standard, &status) : stat(path.c_str(), &status);
    if (result != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
}

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

}  // namespace

std::string extension_of(const std::string& path) {
    const std::string extension = fs::path(path).extension().string();
    return extension.empty() ? extension : lowercase(extension.substr(1));
}

std::string input_name(const std::string& path) {
    return path == "-" ? "standard input" : formatted("'{}'", path);
}

std::string output_name(const std::string& path) {
    return path == "-" ? "standard output" : formatted("'{}'", path);
}

void fail_system(std::string_view verb, const std::string& name) {
    fail(ErrorCode::Io, "cannot {} {}: {}", verb, name, std::generic_category().message(errno));
}

std::optional<std::string> find_same_file(const std::vector<std::string>& inputs,
                                          const std::vector<std::string>& outputs) {
    std::set<FileIdentity> identities;
    for (const std::string& input : inputs)
        if (const auto identity = regular_file_identity(input, STDIN_FILENO)) identities.insert(*identity);
    for (const std::string& output : outputs) {
        const auto identity = regular_file_identity(output, STDOUT_FILENO);
        if (identity && identities.contains(*identity)) return output;
    }
    return std::nullopt;
}

void refuse_overwriting(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs,
                        std::string_view role) {
    if (const auto both = find_same_file(inputs, outputs))
        fail(ErrorCode::InvalidArgument, "the {}, {}, is also the input; choose another name", role,
             output_name(*both));
}

bool same_place(const std::string& a, const std::string& b) {
    const auto resolved = [](const std::string& path) {
        std::error_code unreadable;
        const fs::path whole = fs::weakly_canonical(fs::absolute(path, unreadable), unreadable);
        return unreadable ? path : whole.string();
    };
    return resolved(a) == resolved(b);
}

std::optional<NumberedName> NumberedName::parse(const std::string& path) {
    const size_t file_name = path.rfind('/') + 1;  // Wraps to zero where there is no slash.
    for (size_t at = path.find('%', file_name); at != std::string::npos; at = path.find('%', at + 1)) {
        NumberedName name;
        size_t end = at + 1;
        if (path[end] == '0' && path[end + 1] >= '1' && path[end + 1] <= '9') {
            name.digits_ = path[end + 1] - '0';
            end += 2;
        }
        if (path[end] != 'd' || is_letter(path[end + 1])) continue;
        name.before_ = path.substr(0, at);
        name.after_ = path.substr(end + 1);
        return name;
    }
    return std::nullopt;
}

std::string NumberedName::path(int64_t number) const {
    return formatted("{}{:0{}}{}", before_, number, digits_, after_);
}

std::vector<std::string> NumberedName::existing() const {
    const std::string folder = before_.substr(0, before_.rfind('/') + 1);
    std::vector<int64_t> numbers;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, absent)) {
        const std::string candidate = folder + entry.path().filename().string();
        if (candidate.size() <= before_.size() + after_.size()) continue;
        int64_t number = -1;
        std::from_chars(&candidate[before_.size()], &candidate[candidate.size() - after_.size()], number);
        if (number >= 0 && path(number) == candidate) numbers.push_back(number);
    }
    std::ranges::sort(numbers);
    std::vector<std::string> paths;
    paths.reserve(numbers.size());
    for (const int64_t number : numbers) paths.push_back(path(number));
    return paths;
}

}  // namespace clumen::io
