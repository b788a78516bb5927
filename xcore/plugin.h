// Everything that a plug-in needs: a shared object whose handlers clumen finds through CLUMEN_PLUGIN_PATH.
//
//     CLUMEN_PLUGIN(registry) {
//         registry.add({.name = "mine", .summary = "...", .create = clumen::create_handler<Mine>});
//     }
#pragma once

#include <array>
#include <cstdint>

#include <clumen/pipeline/graph.h>

namespace clumen {

/// What a plug-in was built against, as an ELF note. clumen reads it from the file, so that a plug-in that
/// does not match is refused before any of its code runs, static constructors included. This layout never
/// changes.
struct PluginStamp {
    uint32_t owner_bytes = 7;
    uint32_t contents_bytes = 8;
    uint32_t type = 1;
    std::array<char, 8> owner{"clumen"};

    /// Rises with each release that changes a type or a virtual function in the installed headers.
    uint32_t version = 1;
    /// Tells apart standard libraries, and modes of one, that lay the same types out differently.
    uint32_t layout = sizeof(CLImageHandler) + 31 * sizeof(CLImageKernel) + 977 * sizeof(Picture);
};

}  // namespace clumen

extern "C" CLUMEN_API void clumen_register_handlers(clumen::Registry& registry);

/// Stamps the shared object and begins its entry point. `registry` holds the handlers known so far.
#define CLUMEN_PLUGIN(registry)                                                   \
    [[gnu::used, gnu::section(".note.clumen"),                                    \
      gnu::aligned(4)]] static constexpr clumen::PluginStamp clumen_plugin_stamp; \
    void clumen_register_handlers(clumen::Registry&(registry))
