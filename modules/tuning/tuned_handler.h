#pragma once

#include <clumen/pipeline/handler.h>

#include "modules/tuning/tuning.h"

namespace clumen {

/// The `tuning=FILE` parameter of a `TunedHandler`.
Parameter tuning_parameter();

/// A handler that takes its defaults from a tuning file. `isp` passes its own file on to each such stage.
class TunedHandler : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    std::vector<std::filesystem::path> files() const override;

protected:
    /// Reads the file that `settings` names. With none, the tuning is empty.
    static std::shared_ptr<const Tuning> tuning(const Settings& settings);
};

}  // namespace clumen
