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
    Value checked = value == Value() ? value : declared.check(value, info_.name);
    const std::scoped_lock lock(mutex_);
    const bool unsetting = checked == Value();
    if (settings_->is_set(name) ? settings_->value(name) == checked && !unsetting : unsetting) return;
    auto changed = std::make_shared<Settings>(*settings_);
    if (unsetting)
        changed->unset(declared);
    else
        changed->set(declared.name, std::move(checked));
    settings_ = std::move(changed);
    // What a handler does with a parameter unset may differ in kind, not just in value.
    if (!declared.live || unsetting) ++structure_version_;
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
