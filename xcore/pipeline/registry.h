#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <clumen/pipeline/handler.h>

namespace clumen {

/// The handlers that a pipeline string can name. A value: copy `standard()` and add your own.
class CLUMEN_API Registry {
public:
    /// The handlers that come with clumen.
    static Registry built_in();
    /// Those, and the handlers of the plug-ins in `CLUMEN_PLUGIN_PATH`. A plug-in that cannot be loaded is
    /// left out with a warning. The path is searched again only when the variable changes.
    static Registry standard();

    /// Throws if the name is taken, or is one that a pipeline string cannot spell.
    void add(HandlerInfo info);
    /// Adds all of a plug-in's handlers, or throws and adds none. Its code stays loaded until the process
    /// ends.
    void load(const std::filesystem::path& plugin);

    /// Throws, suggesting the nearest name, if there is none.
    const HandlerInfo& find(std::string_view name) const;
    Ref<CLImageHandler> create(std::string_view name) const;

    /// Sorted by name.
    const std::vector<HandlerInfo>& handlers() const noexcept { return handlers_; }

private:
    std::vector<HandlerInfo> handlers_;
};

}  // namespace clumen
