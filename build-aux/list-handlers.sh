#!/bin/sh
# usage: list-handlers.sh modules/DIR/NAME.cpp...
# Prints Registry::built_in. Each file defines NAME_handler(), so a handler needs no static constructor, and
# no mention anywhere but the build list.
set -eu
echo '#include <clumen/pipeline/registry.h>'
echo 'namespace clumen {'
for file; do echo "HandlerInfo $(basename "$file" .cpp)_handler();"; done
echo 'Registry Registry::built_in() {'
echo '    Registry registry;'
for file; do echo "    registry.add($(basename "$file" .cpp)_handler());"; done
echo '    return registry;'
echo '}'
echo '}'
