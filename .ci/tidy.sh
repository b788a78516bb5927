#!/usr/bin/env bash
# usage: tidy.sh [FILE...]
# Runs clang-tidy on these files, or on all. Needs a configured build/.
set -euo pipefail
cd "$(dirname "$0")/.."

read -ra libraries <<<"$(pkg-config --cflags opencv4 libraw_r libavformat gtest | sed 's/-I/-isystem /g')"
flags=(-std=c++20 -DHAVE_CONFIG_H -Ibuild -Ibuild/include -I. "${libraries[@]}")

# The NPP peer needs CUDA's headers, which Debian's main archive lacks.
if (($#)); then printf '%s\n' "$@"; else git ls-files '*.cpp' ':!bench/npp_peer.cpp'; fi |
    xargs -P "$(nproc)" -I{} clang-tidy --quiet {} -- "${flags[@]}" 2> >(grep -v ' generated\.$' >&2)
