#!/usr/bin/env bash
# Installs clumen into a folder of its own, and uses it from there as a user and as the manual would. `make check`
# runs it, and names the tools and the folders.
set -euo pipefail
srcdir=$(cd "${srcdir:?}" && pwd)
export POCL_CACHE_DIR=${POCL_CACHE_DIR-$PWD/tests/kernel-cache} builddir=$PWD srcdir
work=$(mktemp -d "$PWD/tests/embedding/installed.XXXXXX")
trap 'rm -rf "$work"' EXIT

# Without its flags, this make stays out of the job server of the one that runs the tests.
MAKEFLAGS='' ${MAKE:?} -s install-exec install-data DESTDIR="$work" >/dev/null
"$srcdir/tests/embedding/use_installed.sh" "$work" "${bindir:?}" "${libdir:?}"
