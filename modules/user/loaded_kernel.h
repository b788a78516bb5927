#pragma once

#include <clumen/pipeline/graph.h>

#include "modules/user/declaration.h"

namespace clumen {

/// One version of a user's file, as a handler whose parameters are the file's.
class LoadedKernel : public CLImageHandler {
public:
    explicit LoadedKernel(Declaration declaration);

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override;

private:
    Declaration declaration_;
};

}  // namespace clumen
