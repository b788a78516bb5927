#include "modules/lens/rig_file.h"

#include <clumen/base/files.h>

#include "modules/lens/dialects.h"

namespace clumen::lens {

Rig parse_rig(std::string_view name, std::string_view bytes) {
    const std::string text = normalise_text(name, bytes);
    try {
        return read_own_rig(JsonField::parse(text));
    } catch (const Error& error) {
        fail(error.code(), "rig file {}: {}", name, error.what());
    }
}

Rig load_rig(const std::filesystem::path& file) {
    return parse_rig(file.string(), read_file(file));
}

}  // namespace clumen::lens
