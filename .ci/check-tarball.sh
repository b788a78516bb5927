#!/usr/bin/env bash
# Builds a `make dist` tarball with every adapter off, installs it, deletes its source, and checks that what is
# installed works and needs only the OpenCL loader and the C++ runtime. Needs a configured build/.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

make -s -C "$root/build" dist
mkdir -p "$work/source/build"
tar -xf "$root"/build/clumen-*.tar.gz -C "$work/source" --strip-components=1
cd "$work/source/build"
../configure --quiet --enable-werror --prefix="$work/prefix" --without-ffmpeg --without-libraw --without-opencv \
    --without-avfilter --without-libyuv --without-halide \
    --without-yaml --without-xml --without-png --without-va --without-v4l2 --without-gstreamer
make -s -j"$(nproc)"
make -s -j"$(nproc)" tests/clumen-tests
make -s install >/dev/null
readelf -d "$work/prefix/bin/clumen" "$work/prefix/lib/libclumen.so" bench/.libs/clumen-bench tests/clumen-tests |
    grep NEEDED >"$work/needed"
cd "$work"
rm -rf source

if grep -Ev '\[(libclumen|libOpenCL|libstdc\+\+|libgcc_s|libm|libc|ld-linux[^.]*)\.so' needed; then
    echo 'With the adapters off, the libraries above must not be needed.' >&2
    exit 1
fi

export PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig LD_LIBRARY_PATH=$work/prefix/lib CLUMEN_CACHE_DIR=$work/cache
read -ra flags <<<"$(pkg-config --cflags --libs clumen)"
find prefix/include -name '*.h' -printf '#include <%P>\n' | g++ -std=c++20 -fsyntax-only -xc++ - "${flags[@]}"
g++ -std=c++20 -Wall -Werror "$root/examples/develop.cpp" "${flags[@]}" -o develop

prefix/bin/clumen run -i sim: --frames 3 -p '' -o sensor.raw
prefix/bin/clumen run -i sensor.raw --size 1920x1080 --format rggb10 \
    -p 'isp black-level.level=64 ! sharpen amount=0.6' --out-format nv12 -o command.yuv
./develop <sensor.raw | cmp - command.yuv
