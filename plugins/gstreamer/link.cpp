#include "plugins/gstreamer/link.h"

#include "plugins/gstreamer/boundary.h"

namespace clumen::gst {

Link::Link(std::string name, Ref<CLImageHandler> handler,
           const std::vector<std::pair<std::string, std::string>>& given)
    : name_(std::move(name)), handler_(std::move(handler)) {
    const std::vector<Parameter> parameters = handler_->parameters();
    for (const auto& [parameter, text] : given)
        if (parameter != "name")
            values_[parameter] = find_parameter(parameters, handler_->info().name, parameter).check(text);
    accepted_ = values_;
}

void Link::set(const std::string& parameter, const Value& value) {
    const std::scoped_lock lock(mutex_);
    handler_->set(parameter, value);
    values_[parameter] = value;
    faults_.erase(parameter);
}

Value Link::get(const Parameter& parameter) const {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(parameter.name);
    return found == values_.end() || found->second == Value() ? parameter.initial : found->second;
}

void Link::blame(const std::string& parameter, const std::string& fault) {
    const std::scoped_lock lock(mutex_);
    faults_[parameter] = fault;
}

void Link::check() const {
    const std::scoped_lock lock(mutex_);
    if (!faults_.empty()) throw Error(ErrorCode::InvalidArgument, faults_.begin()->second);
    handler_->check();
}

Link::Values Link::values() const {
    const std::scoped_lock lock(mutex_);
    return values_;
}

void Link::accept(Values compiled) {
    const std::scoped_lock lock(mutex_);
    accepted_ = std::move(compiled);
}

bool Link::take_back() {
    const std::scoped_lock lock(mutex_);
    bool changed = false;
    for (const Parameter& parameter : handler_->parameters()) {
        const Value now = values_[parameter.name];
        const Value& before = accepted_[parameter.name];
        // Setting or unsetting even a live parameter may change the plan.
        if (now == before || (parameter.live && now != Value() && before != Value())) continue;
        // It may be one that a `kernel` has just lost, with its file.
        changed |= failure_of([&] { set(parameter.name, before); }).empty();
    }
    return changed;
}

}  // namespace clumen::gst
