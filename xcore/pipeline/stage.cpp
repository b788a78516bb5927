#include <clumen/base/text.h>
#include <clumen/pipeline/embedded_files.h>
#include <clumen/pipeline/stage.h>

namespace clumen {

CLSource CLSource::builtin(std::string_view name) {
    for (const EmbeddedFile& file : embedded_files())
        if (file.name == name) return {std::string(name), std::string(file.text)};
    fail(ErrorCode::InvalidArgument, "clumen has no kernel source called '{}'", name);
}

Coefficients Coefficients::fixed(std::vector<double> values) {
    const size_t count = values.size();
    return {count, [values = std::move(values)](const FrameState&) { return values; }};
}

}  // namespace clumen
