#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/registry.h>

// Registry::built_in is written by build-aux/list-handlers.sh, so that xcore names no handler.

namespace clumen {

void Registry::add(HandlerInfo info) {
    if (info.name.empty() || info.name.find_first_of(" \t\r\n!=") != std::string::npos)
        fail(ErrorCode::InvalidArgument, "'{}' cannot name a handler; give one word, without '!' or '='",
             info.name);
    const auto place = std::ranges::lower_bound(handlers_, info.name, {}, &HandlerInfo::name);
    if (place != handlers_.end() && place->name == info.name)
        fail(ErrorCode::InvalidArgument, "there is already a handler called '{}'", info.name);
    if (!info.create)
        fail(ErrorCode::InvalidArgument, "handler '{}' has no function to create it", info.name);
    handlers_.insert(place, std::move(info));
}

const HandlerInfo& Registry::find(std::string_view name) const {
    const auto found = std::ranges::find(handlers_, name, &HandlerInfo::name);
    if (found != handlers_.end()) return *found;
    std::vector<std::string> names;
    names.reserve(handlers_.size());
    for (const HandlerInfo& info : handlers_) names.push_back(info.name);
    fail(ErrorCode::InvalidArgument,
         "unknown handler '{}'; {} (a plug-in's handlers are found through CLUMEN_PLUGIN_PATH)", name,
         suggest(name, names));
}

Ref<CLImageHandler> Registry::create(std::string_view name) const {
    const HandlerInfo& info = find(name);
    Ref<CLImageHandler> handler = info.create(info);
    if (!handler) fail(ErrorCode::Internal, "the function that creates handler '{}' gave nothing", name);
    return handler;
}

}  // namespace clumen
