#!/usr/bin/env bash
# usage: tidy.sh [FILE...]
# Runs clang-tidy on these files, or on all. Needs a configured build/.
# Version 22 passes over the system headers, which makes it three times as fast as those before it.
set -euo pipefail
cd "$(dirname "$0")/.."

# The examples include the adapters' headers by their installed names.
installed=$(mktemp -d)
trap 'rm -rf "$installed"' EXIT
mkdir "$installed/clumen"
ln -s "$PWD"/modules/{opencv/opencv,va/va,va/dmabuf}.h "$installed/clumen"
# tests/manual includes the manual's fragments.
awk -v work="$installed" -f tests/manual/blocks.awk README.md docs/*.md >/dev/null

read -ra libraries <<<"$(pkg-config --cflags opencv4 libraw_r libavformat libva gstreamer-va-1.0 gtest | sed 's/-I/-isystem /g')"
flags=(-DHAVE_CONFIG_H -DGST_USE_UNSTABLE_API -Ibuild -Ibuild/include -I. -isystem "$installed"
    -isystem /usr/include/halide14 "${libraries[@]}")

# The project installs neither NPP nor SYCL. To check their users, name the headers' folder in CPLUS_INCLUDE_PATH.
can_parse() {
    local header
    for header in npp.h sycl/sycl.hpp; do
        if grep -qF "#include <$header>" "$1" && ! g++ -std=c++20 -M -xc++ - <<<"#include <$header>" &>/dev/null; then
            echo "Skipping $1, as <$header> is not installed." >&2
            return 1
        fi
    done
}

# usage: tidy STANDARD NAME_PATTERN
tidy() {
    local file
    for file in "${files[@]}"; do
        if [[ $file =~ $2 ]] && can_parse "$file"; then echo "$file"; fi
    done | xargs -P "$(nproc)" -I{} clang-tidy-22 --quiet --config-file=.clang-tidy {} -- "-std=$1" "${flags[@]}" \
        2> >(grep -v ' generated\.$' >&2)
}

# The build's units, the largest first, and the files that are in none.
everything() {
    local units
    make -s -C build units
    mapfile -t units < <(find build/units -name '*.cpp' -printf '%s %p\n' | sort -rn | cut -d' ' -f2)
    printf '%s\n' "${units[@]}"
    git ls-files '*.cpp' '*.c' | grep -vxFf <(cut -d'"' -f2 "${units[@]}")
}

files=("$@")
(($#)) || mapfile -t files < <(everything)
status=0
tidy c99 '\.c$' || status=$?
tidy c++20 '\.(cpp|h)$' || status=$?
exit "$status"
