#!/usr/bin/env bash
# usage: abi.sh [update]
# Compares the libraries of the build tree that it is run in with the baselines in abi/, or writes those again.
# Additions pass. The baselines are for x86-64, and the build needs every adapter, and --enable-abi-info or -g.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
baselines=$root/tests/released/abi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A type that no installed header defines is the library's own business.
MAKEFLAGS='' make -s DESTDIR="$work" includedir=/include install-{pkginclude,{base,cl,image,pipeline}_include}HEADERS >/dev/null

status=0
for name in libclumen{,-dmabuf,-va,-opencv}; do
    if ! readelf -S ".libs/$name.so" | grep -q debug_info; then
        echo "$name has no debugging information; configure with --enable-abi-info." >&2
        exit 1
    fi
    abidw --headers-dir "$work/include" --drop-private-types --exported-interfaces-only --drop-undefined-syms \
        --no-show-locs --no-comp-dir-path --no-corpus-path --short-locs --no-elf-needed --no-parameter-names \
        --suppressions "$baselines/private.ini" --out-file "$work/$name.xml" ".libs/$name.so"
    if [[ ${1-} == update ]]; then
        xz -9 <"$work/$name.xml" >"$baselines/$name.xml.xz"
        continue
    fi
    xz -d <"$baselines/$name.xml.xz" >"$work/baseline.xml"
    abidiff --no-added-syms --suppressions "$baselines/private.ini" "$work/baseline.xml" "$work/$name.xml" || status=1
done
((status == 0)) || echo 'The binary interface has changed. See CONTRIBUTING.md.' >&2
exit "$status"
