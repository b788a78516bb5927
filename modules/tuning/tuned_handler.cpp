#include "modules/tuning/tuned_handler.h"

#include "modules/common/files_named.h"
#include "modules/tuning/tuning_file.h"

namespace clumen {

Parameter tuning_parameter() {
    return {.name = "tuning",
            .type = Parameter::Type::Text,
            .help = "The sensor's tuning file, clumen's or Raspberry Pi's"};
}

std::vector<std::filesystem::path> TunedHandler::files() const {
    return files_named(*settings(), {"tuning"});
}

std::shared_ptr<const Tuning> TunedHandler::tuning(const Settings& settings) {
    return settings.is_set("tuning") ? load_tuning(settings.text("tuning")) : std::make_shared<Tuning>();
}

}  // namespace clumen
