#include <clumen/base/text.h>
#include <clumen/pipeline/handler.h>

namespace clumen {

CLImageHandler::CLImageHandler(HandlerInfo info)
    : info_(std::move(info)), settings_(std::make_shared<Settings>(info_.parameters)) {}

const Parameter& CLImageHandler::parameter(std::string_view name) const {
    return find_parameter(info_.parameters, info_.name, name);
}

void CLImageHandler::set(std::string_view name, const Value& value) {
    const Parameter& declared = parameter(name);
    Value checked;
    try {
        checked = declared.check(value);
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", info_.name, error.what());
    }
    const std::scoped_lock lock(mutex_);
    if (settings_->is_set(name) && settings_->value(name) == checked) return;
    auto changed = std::make_shared<Settings>(*settings_);
    changed->set(declared.name, std::move(checked));
    settings_ = std::move(changed);
    if (!declared.live) ++structure_version_;
}

std::shared_ptr<const Settings> CLImageHandler::settings() const {
    const std::scoped_lock lock(mutex_);
    return settings_;
}

unsigned CLImageHandler::structure_version() const {
    const std::scoped_lock lock(mutex_);
    return structure_version_;
}

}  // namespace clumen
