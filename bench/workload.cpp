#include "bench/workload.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <clumen/base/text.h>

namespace clumen::bench {
namespace {

struct ScratchFolder {
    ScratchFolder() {
        if (!mkdtemp(path.data())) fail(ErrorCode::Io, "cannot make {}", path);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::string path = std::filesystem::temp_directory_path() / "clumen-bench-XXXXXX";
};

}  // namespace

size_t Workload::ring_length() const {
    constexpr size_t past_any_cache = 256 << 20;
    return std::clamp<size_t>(past_any_cache / FrameLayout::of(input()).bytes, 8, 256);
}

std::string scratch_file(const std::string& name) {
    static const ScratchFolder folder;
    return formatted("{}/{}", folder.path, name);
}

}  // namespace clumen::bench
