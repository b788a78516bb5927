#include "modules/tuning/tuned_handler.h"

#include <clumen/base/text.h>

namespace clumen {

Parameter tuning_parameter() {
    return {.name = "tuning",
            .type = Parameter::Type::Text,
            .help = "The sensor's tuning file, clumen's or Raspberry Pi's"};
}

std::vector<std::filesystem::path> TunedHandler::files() const {
    const auto now = settings();
    if (!now->is_set("tuning")) return {};
    return {now->text("tuning")};
}

std::shared_ptr<const Tuning> TunedHandler::tuning(const Settings& settings) {
    if (settings.is_set("tuning")) fail(ErrorCode::InvalidArgument, "this build reads no tuning files");
    return std::make_shared<Tuning>();
}

}  // namespace clumen
