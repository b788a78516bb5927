#pragma once

#include <string_view>
#include <vector>

#include <clumen/pipeline/handler.h>

namespace clumen {

/// The handlers that a pipeline string can name. A value: copy `standard()` and add your own.
class CLUMEN_API Registry {
public:
    /// The handlers that come with clumen.
    static Registry standard();

    /// Throws if the name is taken.
    void add(HandlerInfo info);

    /// Throws, suggesting the nearest name, if there is none.
    const HandlerInfo& find(std::string_view name) const;
    Ref<CLImageHandler> create(std::string_view name) const;

    /// Sorted by name.
    const std::vector<HandlerInfo>& handlers() const noexcept { return handlers_; }

private:
    std::vector<HandlerInfo> handlers_;
};

}  // namespace clumen
