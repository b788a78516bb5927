#include <clumen/base/files.h>
#include <clumen/base/text.h>
#include <clumen/cl/embedded_files.h>
#include <clumen/cl/source.h>

namespace clumen {

const EmbeddedFile* find_embedded_file(std::string_view name) {
    for (const EmbeddedFile& file : embedded_files())
        if (file.name == name) return &file;
    return nullptr;
}

CLSource CLSource::load(const std::filesystem::path& path) {
    constexpr size_t most_mebibytes = 16;
    return {path.string(), normalise_text(path.string(), read_file(path, most_mebibytes))};
}

CLSource CLSource::builtin(std::string_view name) {
    const EmbeddedFile* file = find_embedded_file(name);
    if (!file) fail(ErrorCode::InvalidArgument, "clumen has no kernel source called '{}'", name);
    return {std::string(name), std::string(file->text)};
}

}  // namespace clumen
