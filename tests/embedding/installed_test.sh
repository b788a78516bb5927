#!/usr/bin/env bash
# Installs clumen into a folder of its own, builds the examples against that as a user would, and checks what they
# make. `make check` runs it, and names the tools and the folders.
set -euo pipefail
examples=$(cd "${srcdir:?}/examples" && pwd)
export POCL_CACHE_DIR=${POCL_CACHE_DIR-$PWD/tests/kernel-cache} CLUMEN_CACHE_DIR=
work=$(mktemp -d "$PWD/tests/embedding/installed.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR

# Without its flags, this make stays out of the job server of the one that runs the tests.
MAKEFLAGS='' ${MAKE:?} -s install-exec install-data DESTDIR="$work" >/dev/null
cd "$work"
sed -i -E "s#^(prefix|exec_prefix|libdir|includedir)=/#\1=$work/#" "$work${libdir:?}"/pkgconfig/*.pc
export PATH=$work${bindir:?}:$PATH
export PKG_CONFIG_PATH=$work$libdir/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export LD_LIBRARY_PATH=$work$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
unset CLUMEN_PLUGIN_PATH CLUMEN_LOG

# usage: build PACKAGE EXAMPLE OUTPUT [FLAG...]
build() {
    local compiler flags
    if [[ $2 == *.c ]]; then
        read -ra compiler <<<"${CC:?} -std=c99 -pedantic -Wextra"
    else
        read -ra compiler <<<"${CXX:?} -std=c++20"
    fi
    read -ra flags <<<"$(${PKG_CONFIG:?} --cflags --libs "$1" | sed "s/-I\([^ ]*opencv4\)/-isystem \1/")"
    "${compiler[@]}" -Wall -Werror "${@:4}" "$examples/$2" "${flags[@]}" -o "$3"
}

echo '== The C++ and C programs make what the command makes'
clumen run -i sim: --frames 3 -p '' -o sensor.raw
clumen run -i sensor.raw --size 1920x1080 --format rggb10 \
    -p 'isp black-level.level=64 ! sharpen amount=0.6' --out-format nv12 -o command.yuv
build clumen develop.cpp develop-cpp
./develop-cpp <sensor.raw | cmp - command.yuv
build clumen develop.c develop-c
./develop-c <sensor.raw 2>times.txt | cmp - command.yuv
printf '%s ms\n' 0 40 80 | diff - times.txt

echo '== A plug-in joins the command, stripped and with its symbols hidden'
mkdir plugins
build clumen plugin/pixelate.cpp plugins/pixelate.so -shared -fPIC -fvisibility=hidden -s -Wl,--gc-sections
clumen handlers | sed -n /^pixelate/p | diff - /dev/null
export CLUMEN_PLUGIN_PATH=plugins
clumen handlers | grep 'pixelate .*mean colour'
clumen handlers pixelate | grep 'size=.*1 to 256; default 16; live'
# 3x3 pixels, so three of the four squares are cut short.
printf '\x10\x20\x80\x30\x40\xa0\x02\x04\xff' >in.raw
clumen run -i in.raw --size 3x3 --format gray8 -p 'pixelate size=2' -o - |
    cmp - <(printf '\x28\x28\x90\x28\x28\x90\x03\x03\xff')

echo '== A bad file beside it is one warning'
echo 'not a library' >plugins/bad.so
clumen plan -i in.raw --size 3x3 --format gray8 -p pixelate 2>warnings.txt | grep pixelate
diff - warnings.txt <<<'clumen: warning: cannot load plug-in plugins/bad.so: it is not a shared object'
unset CLUMEN_PLUGIN_PATH

echo '== A control algorithm in C needs only the header, and sets the gain'
build clumen control/simple.c simple.so -shared -fPIC -fvisibility=hidden
printf '\x11\x11\x11\x11' >in.raw
clumen run -i in.raw --size 2x2 --format rggb8 -p 'exposure algorithm=simple.so algorithm-options=0.2' \
    --out-format rggb8 -o - | cmp - <(printf '\x33\x33\x33\x33')

if [[ -e $work$libdir/pkgconfig/clumen-opencv.pc ]]; then
    echo '== The OpenCV adapter needs only the core of OpenCV, and libclumen none of it'
    readelf -d "$work$libdir"/libclumen{,-opencv}.so | grep -o 'libopencv_[a-z]*' | diff - <(echo libopencv_core)
    build clumen-opencv umat.cpp umat
    OPENCV_OPENCL_CACHE_ENABLE=0 OPENCV_OPENCL_DEVICE=${OPENCV_OPENCL_DEVICE-:ALL:0} ./umat | diff - <(echo 'mean 151')
fi

echo '== Only the VA adapter needs libva, and each importer builds from its own package'
readelf -d "$work$libdir"/libclumen{,-dmabuf}.so | sed -n /libva/p | diff - /dev/null
# usage: import PACKAGE STATEMENT
import() {
    local compiler flags
    read -ra compiler <<<"${CXX:?} -std=c++20"
    read -ra flags <<<"$(${PKG_CONFIG:?} --cflags --libs "clumen-$1")"
    printf '#include <clumen/%s.h>\nusing namespace clumen;\nint main() { %s; }\n' "$1" "$2" >import.cpp
    "${compiler[@]}" -Wall -Werror import.cpp "${flags[@]}" -o import
    ./import
}
import dmabuf 'return make_ref<interop::Importer>(CLContext::create())->counters().frames'
if [[ -e $work$libdir/pkgconfig/clumen-va.pc ]]; then
    import va 'try { interop::create_context(nullptr); } catch (const std::exception&) { return 0; } return 1'
fi
