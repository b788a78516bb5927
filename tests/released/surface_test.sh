#!/usr/bin/env bash
# Every command, flag, format, handler, parameter and element property in surface.txt is still there, and the
# generated references are up to date. With `add`, puts what is new in surface.txt instead. Run it in a build tree.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
promised=$root/tests/released/surface.txt
reference=tools/reference/clumen-reference
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C
unset CLUMEN_PLUGIN_PATH

has_elements() { [[ -e plugins/gstreamer/.libs/libgstclumen.so ]] && command -v gst-inspect-1.0 >/dev/null; }

# An element's other properties are its handler's parameters, which are listed already.
elements() {
    export GST_PLUGIN_PATH=plugins/gstreamer/.libs GST_PLUGIN_SYSTEM_PATH='' GST_REGISTRY=$work/registry.bin
    gst-inspect-1.0 clumen | sed -nE 's/^  (clumen[a-z0-9]*): .*/element \1/p'
    local element
    for element in clumenfilter clumenisp clumensrc; do
        gst-inspect-1.0 "$element" | sed -nE "/^Element Properties/,\$s/^  ([a-z][a-z0-9-]*) *: .*/element $element \1/p"
    done
}

surface() {
    "$reference" surface
    if has_elements; then elements; else grep '^element ' "$promised" || true; fi
}

now=$(surface | sort -u)
if [[ ${1-} == add ]]; then
    sort -u -o "$promised" "$promised" - <<<"$now"
    exit
fi

if comm -23 "$promised" - <<<"$now" | grep .; then
    echo 'The names above have been promised to users, and are gone.' >&2
    exit 1
fi
if comm -13 "$promised" - <<<"$now" | grep .; then
    echo "The names above are new. If they are to last for ever, run: $0 add" >&2
    exit 1
fi

trap 'echo "The generated references are stale; run: make reference" >&2' ERR
"$reference" man | diff "$root/docs/clumen.1" -
"$reference" completion | diff "$root/tools/completion/clumen" -
"$reference" handlers | diff "$root/docs/parameters.md" -
trap - ERR

# usage: completes EXPECTED WORD...
completes() {
    COMP_WORDS=(clumen "${@:2}") COMP_CWORD=$(($# - 1))
    _clumen tools/clumen
    diff <(echo "$1") - <<<"${COMPREPLY[*]}"
}
# shellcheck source=tools/completion/clumen
source "$root/tools/completion/clumen"
completes 'calibrate cache' ca
completes 'surround stitch' calibrate s
completes '--out-format' run -i a.png --out-f
completes 'nv12 nv16' run --format nv1
completes 'limited full' plan --range ''
completes 'h264 hevc' run --codec h
completes 'pinhole fisheye' calibrate stitch --model ''
completes 'sharpen' handlers sha
completes '' run -i ''
