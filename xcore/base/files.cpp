#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include <iconv.h>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

namespace clumen {
namespace fs = std::filesystem;
namespace {

struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void refuse(std::string_view action, const fs::path& path, int error) {
    fail(ErrorCode::Io, "cannot {} {}: {}", action, path.string(), std::generic_category().message(error));
}

std::string from_utf16(std::string_view name, std::string bytes) {
    std::string text(2 * bytes.size(), '\0');
    char* in = bytes.data();
    char* out = text.data();
    size_t in_left = bytes.size();
    size_t out_left = text.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<intptr_t>(converter) != -1) {
        iconv(converter, &in, &in_left, &out, &out_left);
        iconv_close(converter);
    }
    if (in_left != 0) fail(ErrorCode::BadData, "{} cannot be read as UTF-16; save it as UTF-8", name);
    text.resize(text.size() - out_left);
    return text;
}

}  // namespace

std::string read_file(const fs::path& path, size_t most_mebibytes) {
    const auto check_size = [&](uintmax_t bytes) {
        if (bytes > most_mebibytes << 20)
            fail(ErrorCode::Io, "cannot read {}: it is over the limit of {} MiB", path.string(),
                 most_mebibytes);
    };
    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) refuse("read", path, errno);
    std::string contents;
    std::error_code has_none;
    if (const uintmax_t size = fs::file_size(path, has_none); !has_none) {
        check_size(size);
        contents.reserve(size);
    }
    std::array<char, 65536> block{};
    while (const size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
        check_size(contents.size() + count);
        contents.append(block.data(), count);
    }
    if (std::ferror(file.get())) refuse("read", path, errno);
    return contents;
}

std::string normalise_text(std::string_view name, std::string_view bytes) {
    const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    const std::string narrowed = is_wide ? from_utf16(name, std::string(bytes)) : "";
    std::string_view text = is_wide ? narrowed : bytes;
    if (text.find('\0') != std::string_view::npos)
        fail(ErrorCode::BadData, "{} is not text: it holds a zero byte", name);
    if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark))
        text.remove_prefix(mark.size());
    std::string result;
    result.reserve(text.size() + 1);
    for (size_t i = 0; i < text.size(); ++i)
        if (!text.substr(i).starts_with("\r\n")) result += text[i] == '\r' ? '\n' : text[i];
    if (!result.ends_with('\n')) result += '\n';
    return result;
}

void replace_file(const fs::path& path, std::string_view contents) {
    const fs::path temporary = formatted("{}.{:08x}", path.string(), std::random_device{}());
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
