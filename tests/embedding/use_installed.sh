#!/usr/bin/env bash
# usage: use_installed.sh ROOT BINDIR LIBDIR
# Builds the examples against a clumen that was installed or unpacked under ROOT, and checks what they, the command
# and the elements make.
set -euo pipefail
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
work=$1 bindir=$2 libdir=$3
: "${CC=cc}" "${CXX=c++}" "${PKG_CONFIG=pkg-config}"
trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR

cd "$work"
sed -i -E "s#^(prefix|exec_prefix|libdir|includedir)=/#\1=$work/#" "$work$libdir"/pkgconfig/*.pc
export PATH=$work$bindir:$PATH CLUMEN_CACHE_DIR=
export PKG_CONFIG_PATH=$work$libdir/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export LD_LIBRARY_PATH=$work$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export GST_PLUGIN_PATH=$work$libdir/gstreamer-1.0 GST_REGISTRY=$work/registry.bin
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

if command -v cmake >/dev/null; then
    echo '== So does one built with CMake'
    cmake -S "$examples/cmake" -B with-cmake -Dclumen_DIR="$work$libdir/cmake/clumen" >/dev/null
    MAKEFLAGS='' cmake --build with-cmake >/dev/null
    with-cmake/develop <sensor.raw | cmp - command.yuv
fi

if [[ -e $GST_PLUGIN_PATH/libgstclumen.so ]] && command -v gst-launch-1.0 >/dev/null; then
    echo '== So does an element'
    gst-launch-1.0 -q filesrc location=sensor.raw blocksize=$((1920 * 1080 * 2)) \
        ! video/x-bayer,format=rggb10le,width=1920,height=1080,framerate=30/1 \
        ! clumenfilter qos=false pipeline='isp black-level.level=64 ! sharpen amount=0.6' \
        ! video/x-raw,format=NV12,chroma-site=jpeg,colorimetry=2:3:7:1 ! filesink location=element.yuv
    cmp element.yuv command.yuv
fi

echo '== The headers need none that is not installed, and the manual page and the completion are in place'
read -ra flags <<<"$($PKG_CONFIG --cflags clumen)"
find "$($PKG_CONFIG --variable=includedir clumen)" -name '*.h' ! -name opencv.h ! -name va.h -printf '#include <%P>\n' |
    $CXX -std=c++20 -fsyntax-only -xc++ - "${flags[@]}"
ls "$work$bindir"/../share/{man/man1/clumen.1*,bash-completion/completions/clumen}

echo '== The installed manual has no dead link'
(cd "$work$bindir/../share/doc/clumen" && "$examples/../tests/manual/links.sh" ./*.md docs/*.md)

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

# Only a build tree has the stand-ins that the manual needs, and only a full build its adapters.
if [[ ${builddir-} ]]; then
    echo '== The manual'
    "$examples/../tests/manual/run.sh" || (($? == 77))
fi
