#include "modules/tuning/tuning_file.h"

#include <mutex>

#include <clumen/base/files.h>

#include "modules/tuning/dialects.h"

namespace clumen {

Tuning parse_tuning(std::string_view name, std::string_view bytes) {
    const std::string text = normalise_text(name, bytes);
    try {
        const JsonField root = JsonField::parse(text);
        return is_raspberry_pi_tuning(root) ? read_raspberry_pi_tuning(root) : read_own_tuning(root);
    } catch (const Error& error) {
        fail(error.code(), "tuning file {}: {}", name, error.what());
    }
}

std::shared_ptr<const Tuning> load_tuning(const std::filesystem::path& file) {
    static std::mutex mutex;
    static std::string last_bytes;
    static std::shared_ptr<const Tuning> last;

    std::string bytes = read_file(file, JsonField::most_mebibytes);
    const std::scoped_lock lock(mutex);
    if (!last || bytes != last_bytes) {
        last = std::make_shared<Tuning>(parse_tuning(file.string(), bytes));
        last_bytes = std::move(bytes);
    }
    return last;
}

}  // namespace clumen
