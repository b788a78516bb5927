#!/usr/bin/env bash
# usage: install-packages.sh DEBIAN_PACKAGE...
# Installs those that are missing.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. If the build fails, install its equivalents of: $*" >&2
    exit 0
fi

missing=()
for package; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "As root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    as_root=(sudo "${as_root[@]}")
fi
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >/dev/null
