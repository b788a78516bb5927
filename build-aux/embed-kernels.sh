#!/bin/sh
# usage: embed-kernels.sh SOURCE_ROOT cl_kernel/FILE...
# Prints the C++ file that holds the OpenCL sources.
set -eu
root=$1
shift
echo '#include <clumen/cl/embedded_files.h>'
echo 'std::span<const clumen::EmbeddedFile> clumen::embedded_files() {'
echo '    static constexpr EmbeddedFile files[] = {'
for file; do
    printf '{"%s", R"clumen(' "${file#cl_kernel/}"
    cat "$root/$file"
    echo ')clumen"},'
done
echo '    };'
echo '    return files;'
echo '}'
