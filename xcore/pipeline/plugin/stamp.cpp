#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <link.h>

#include <clumen/base/text.h>
#include <clumen/pipeline/plugin/stamp.h>
#include <clumen/plugin.h>

namespace clumen {
namespace {

using FileHeader = ElfW(Ehdr);
using Segment = ElfW(Phdr);
using NoteHeader = ElfW(Nhdr);

constexpr PluginStamp ours;

class ElfFile {
public:
    explicit ElfFile(const std::filesystem::path& path) {
        std::error_code error;
        // Before opening it, which would wait for ever on a pipe.
        size_ = std::filesystem::file_size(path, error);
        if (error) fail(ErrorCode::Io, "it cannot be read as a file: {}", error.message());
        stream_.open(path, std::ios::binary);
        if (!stream_) fail(ErrorCode::Io, "it cannot be opened: {}", std::strerror(errno));
    }

    std::vector<Segment> segments() {
        const auto header = size_ < sizeof(FileHeader) ? FileHeader{} : read<FileHeader>(0);
        if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
            fail(ErrorCode::BadData, "it is not a shared object");
        if (header.e_ident[EI_CLASS] != (sizeof(void*) == 8 ? ELFCLASS64 : ELFCLASS32) ||
            header.e_ident[EI_DATA] !=
                (std::endian::native == std::endian::little ? ELFDATA2LSB : ELFDATA2MSB))
            fail(ErrorCode::Unsupported, "it was built for another kind of processor");
        std::vector<Segment> all;
        for (size_t index = 0; index < header.e_phnum; ++index) {
            all.push_back(read<Segment>(header.e_phoff + index * sizeof(Segment)));
            // The dynamic loader would map the missing part and die on touching it.
            require(all.back().p_offset, all.back().p_filesz);
        }
        return all;
    }

    std::optional<PluginStamp> find_stamp(const Segment& notes) {
        const uint64_t alignment = notes.p_align == 8 ? 8 : 4;
        const auto aligned = [&](uint64_t bytes) { return (bytes + alignment - 1) / alignment * alignment; };
        for (uint64_t at = 0; at + sizeof(PluginStamp) <= notes.p_filesz;) {
            const auto note = read<PluginStamp>(notes.p_offset + at);
            if (note.owner_bytes == ours.owner_bytes && note.owner == ours.owner && note.type == ours.type)
                return note;
            at += aligned(sizeof(NoteHeader) + uint64_t{note.owner_bytes}) + aligned(note.contents_bytes);
        }
        return std::nullopt;
    }

private:
    void require(uint64_t offset, uint64_t bytes) const {
        if (bytes > 0 && (offset > size_ || bytes > size_ - offset))
            fail(ErrorCode::BadData, "it is cut short, at {} bytes", size_);
    }

    template <typename T>
    T read(uint64_t offset) {
        require(offset, sizeof(T));
        T value{};
        if (!stream_.seekg(static_cast<std::streamoff>(offset))
                 .read(reinterpret_cast<char*>(&value), sizeof value))
            fail(ErrorCode::Io, "it cannot be read: {}", std::strerror(errno));
        return value;
    }

    std::ifstream stream_;
    uint64_t size_ = 0;
};

}  // namespace

void check_stamp(const std::filesystem::path& file) {
    ElfFile elf(file);
    for (const Segment& segment : elf.segments()) {
        const auto stamp = segment.p_type == PT_NOTE ? elf.find_stamp(segment) : std::nullopt;
        if (!stamp) continue;
        if (stamp->version != ours.version)
            fail(ErrorCode::Unsupported,
                 "it was built for version {} of the plug-in interface, and this clumen has version {}; "
                 "rebuild it",
                 stamp->version, ours.version);
        if (stamp->layout != ours.layout)
            fail(
                ErrorCode::Unsupported,
                "it was built with other clumen headers or another C++ library than this clumen; rebuild it");
        return;
    }
    fail(ErrorCode::BadData, "it is not a clumen plug-in, as it has no CLUMEN_PLUGIN");
}

}  // namespace clumen
