#!/usr/bin/env bash
# usage: run.sh [PART...]
#
# Runs what the manual shows, against an installed clumen. A part is a page, such as docs/isp.md, or `links`, or `code`
# for the C and C++ fragments. With none, it runs all. blocks.awk says what each kind of block means.
#
# It needs $srcdir and $builddir, and writes only in a temporary folder and in $POCL_CACHE_DIR.
set -euo pipefail
srcdir=$(cd "${srcdir:?}" && pwd)
builddir=$(cd "${builddir:?}" && pwd)
here=$srcdir/tests/manual
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export srcdir builddir here work HOME=$work TMPDIR=$work XDG_CACHE_HOME=$work GST_REGISTRY=$work/registry.bin
export POCL_CACHE_DIR=${POCL_CACHE_DIR:-$work/kernels} CLUMEN_CACHE_DIR='' CCACHE_DISABLE=1
export CC=${CC:-gcc} CXX=${CXX:-g++} PKG_CONFIG=${PKG_CONFIG:-pkg-config}
unset CLUMEN_PLUGIN_PATH CLUMEN_LOG

skip() {
    echo "The manual's commands need $1."
    exit 77
}

# usage: quietly FOLDER COMMAND...
quietly() {
    (cd "$1" && "${@:2}") </dev/null >"$work/output" 2>&1 && return
    tail -n 40 "$work/output"
    return 1
}

check_tools() {
    local name
    for name in clumen ffmpeg ffprobe gst-launch-1.0 gst-inspect-1.0 parallel; do
        command -v "$name" >/dev/null || skip "the program $name"
    done
    for name in tools/scene/clumen-scene tests/camera/.libs/fake-camera.so; do
        [[ -e $builddir/$name ]] || skip "$name to be built"
    done
    for name in clumen-opencv clumen-va; do
        $PKG_CONFIG --exists "$name" || skip "the adapter $name"
    done
    for name in clumensrc videotestsrc vp8enc avdec_h264; do
        gst-inspect-1.0 --exists --atleast-version=0.1 "$name" || skip "the GStreamer element $name"
    done
}

check_adapters() {
    local name message
    for name in in.mp4 photo.dng front.yaml; do
        case $name in
        *.yaml) set -- in.mp4 -p "dewarp rig=$name" ;;
        *) set -- "$name" ;;
        esac
        message=$(cd "$work/inputs" && clumen plan -i "$@" 2>&1) && continue
        [[ $message != *built\ without* ]] || skip "another adapter: $message"
    done
}

run_page() {
    local name
    name=$(basename "$1" .md)
    [[ " ${pages[*]} " == *" $1 "* ]] || { echo "There is no page $1." && return 1; }
    [[ -e $work/$name.sh ]] || return 0
    cp -R "$work/inputs" "$work/$name"
    quietly "$work/$name" bash "$here/inputs.sh" "$name" &&
        page=$1 PATH=$work/bin:$PATH quietly "$work/$name" bash -eE -o pipefail "$work/$name.sh"
}

run_code() {
    local fragment flags
    for fragment in "$work"/*.inc; do
        grep -qF "#include \"${fragment##*/}\"" "$here"/fragments.c{,pp} && continue
        echo "$(head -n 1 "$fragment"): tests/manual/fragments.c and .cpp do not include this block"
        return 1
    done
    read -ra flags <<<"$($PKG_CONFIG --cflags --libs clumen clumen-va clumen-opencv | sed 's/-I\([^ ]*opencv4\)/-isystem \1/')"
    # A compiler's name may have several words.
    # shellcheck disable=SC2086
    quietly "$work" $CC -std=c99 -Wall -Werror -I. -c "$here/fragments.c" "${flags[@]}" -o c.o &&
        quietly "$work" $CXX -std=c++20 -Wall -Werror -I. "$here/fragments.cpp" c.o "${flags[@]}" -o fragments &&
        OPENCV_OPENCL_CACHE_ENABLE=0 OPENCV_OPENCL_DEVICE=${OPENCV_OPENCL_DEVICE-:ALL:0} quietly "$work/inputs" ../fragments
}

cd "$srcdir"
pages=(README.md docs/*.md)
(($#)) || set -- links "${pages[@]}" code
awk -v work="$work" -f "$here/blocks.awk" "${pages[@]}" >"$work/blocks"

check_tools
real_clumen=$(command -v clumen)
export real_clumen
mkdir "$work/bin" "$work/inputs"
ln -s "$here/clumen.sh" "$work/bin/clumen"
quietly "$work/inputs" bash "$here/inputs.sh" common
check_adapters

failed=()
for part; do
    TIMEFORMAT="$part: %1U s user, %1S s system"
    time case $part in
    links) "$here/links.sh" "${pages[@]}" CONTRIBUTING.md ;;
    code) run_code ;;
    *) run_page "$part" ;;
    esac || failed+=("$part")
done

printf '%s\n' "$@" | awk '
    NR == FNR { chosen[$1]; next }
    $1 in chosen { count[$2]++; if ($2 == "not-run") { sub(/^[^ ]+ [^ ]+ /, ""); print "Left out: " $0 } }
    END {
        printf "%d blocks ran, %d C and C++ fragments were compiled, and %d blocks were left out.\n",
            count["run"], count["fragment"], count["not-run"]
    }' - "$work/blocks"
((${#failed[@]} == 0)) || {
    echo "Failed: ${failed[*]}"
    exit 1
}
