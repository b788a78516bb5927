#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

namespace clumen {
namespace fs = std::filesystem;
namespace {

struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

/// Far above any source, binary or tuning, and a stop for a device that never ends.
constexpr size_t max_bytes = size_t{256} << 20;

[[noreturn]] void refuse(std::string_view action, const fs::path& path, int error) {
    fail(ErrorCode::Io, "cannot {} {}: {}", action, path.string(), std::generic_category().message(error));
}

}  // namespace

std::string read_file(const fs::path& path) {
    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) refuse("read", path, errno);
    std::string contents;
    std::array<char, 65536> block{};
    while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        if (contents.size() + count > max_bytes) refuse("read", path, EFBIG);
        contents.append(block.data(), count);
    }
    if (std::ferror(file.get())) refuse("read", path, errno);
    return contents;
}

void replace_file(const fs::path& path, std::string_view contents) {
    const fs::path temporary = format("{}.{:08x}", path.string(), std::random_device{}());
    std::error_code ignored;  // Opening the file reports whatever matters.
    fs::create_directories(path.parent_path(), ignored);
    File file(std::fopen(temporary.c_str(), "wbe"));
    if (file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
        std::fclose(file.release()) == 0 && std::rename(temporary.c_str(), path.c_str()) == 0)
        return;
    const int error = errno;
    fs::remove(temporary, ignored);
    refuse("write", path, error);
}

}  // namespace clumen
