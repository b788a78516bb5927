#pragma once

#include <map>
#include <mutex>

#include <clumen/pipeline/handler.h>

namespace clumen::gst {

/// One of an element's handlers, and what its parameters have been set to. It needs no device, and outlives
/// any number of pipelines. Thread-safe.
class Link : public RefCounted {
public:
    /// `given` is what a pipeline string has already set.
    Link(std::string name, Ref<CLImageHandler> handler,
         const std::vector<std::pair<std::string, std::string>>& given = {});

    const std::string& name() const noexcept { return name_; }
    const Ref<CLImageHandler>& handler() const noexcept { return handler_; }

    /// An empty value unsets it. Throws, and changes nothing, if the handler refuses.
    void set(const std::string& parameter, const Value& value);
    /// Its default, while it is not set.
    Value get(const Parameter& parameter) const;

    /// Makes `check` throw `fault`, until the parameter is set to something better.
    void blame(const std::string& parameter, const std::string& fault);
    /// Throws if it cannot start.
    void check() const;

    using Values = std::map<std::string, Value>;
    Values values() const;

    /// `accept` says that these values have been compiled. `take_back` returns to them, as far as they shape
    /// the plan, and tells whether that changed any.
    void accept(Values compiled);
    bool take_back();

private:
    std::string name_;
    Ref<CLImageHandler> handler_;
    mutable std::recursive_mutex mutex_;
    Values values_;
    Values accepted_;
    std::map<std::string, std::string> faults_;
};

}  // namespace clumen::gst
