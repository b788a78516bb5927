#!/usr/bin/env bash
# Installs what is missing (on Debian and its kin), builds clumen in build/, and then:
#
#   ./quickstart.sh               develops a capture from the simulated sensor into quickstart.png
#   ./quickstart.sh -i IN -o OUT  runs `clumen run` with these arguments instead
#   ./quickstart.sh build         only builds, with all that the tests need
#   ./quickstart.sh check         runs the tests
#
# CONFIGURE_FLAGS is passed to configure.
set -euo pipefail

root=$(cd "$(dirname "$0")" && pwd)
build=$root/build

packages=(
    g++ make autoconf automake libtool pkg-config
    ocl-icd-opencl-dev pocl-opencl-icd
    libcli11-dev libfmt-dev libxxhash-dev nlohmann-json3-dev
    libavcodec-dev libavformat-dev libavutil-dev libswscale-dev libraw-dev
    libva-dev libyaml-dev libtinyxml2-dev libpng-dev
    libgstreamer-plugins-base1.0-dev libgstreamer-plugins-bad1.0-dev gstreamer1.0-tools
)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libopencv-dev opencv-data ffmpeg locales v4l-utils)
test_packages+=(gstreamer1.0-plugins-{base,good} gstreamer1.0-libav cmake parallel)
# Peers in the benchmark.
test_packages+=(libavfilter-dev libyuv-dev)

# Standard output is left to the command, which may be writing frames to it.
set_up() {
    "$root/build-aux/install-packages.sh" "$@"
    [[ -x $root/configure ]] || "$root/autogen.sh"
    mkdir -p "$build"
    # Configure again when the packages or the flags change, so that it finds what is new.
    local wanted="$* ${CONFIGURE_FLAGS-}" flags
    if [[ ! -f $build/Makefile ]] || ! grep -qsxF -- "$wanted" "$build/quickstart.stamp"; then
        read -ra flags <<<"${CONFIGURE_FLAGS-}"
        (cd "$build" && ../configure --quiet "${flags[@]}")
        echo "$wanted" >>"$build/quickstart.stamp"
    fi
    make -s -C "$build" -j"$(nproc)"
} >&2

case ${1-} in
-h | --help)
    sed -n '2,/^set /s/^# \?//p' "$0"
    ;;
build)
    set_up "${packages[@]}" "${test_packages[@]}"
    ;;
check)
    set_up "${packages[@]}" "${test_packages[@]}"
    status=0
    VERBOSE=1 make -s -C "$build" -j"$(nproc)" check || status=$?
    "$root/build-aux/count-tests.sh" "$build" && exit "$status"
    ;;
'')
    set_up "${packages[@]}"
    "$build/tools/clumen" run -i sim: -o quickstart.png
    echo "Wrote quickstart.png. The command is $build/tools/clumen." >&2
    ;;
*)
    [[ $1 != run ]] || shift
    set_up "${packages[@]}"
    exec "$build/tools/clumen" run "$@"
    ;;
esac
