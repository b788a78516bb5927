#!/usr/bin/env bash
# Builds the Debian packages from a release tarball, deletes the source, unpacks them into a folder, and uses them
# from there. Run it in a configured build tree; it leaves the packages in checkers/packages/.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/build-aux/install-packages.sh" build-essential debhelper lintian cmake
unset MAKEFLAGS MAKELEVEL
export POCL_CACHE_DIR=${POCL_CACHE_DIR-$PWD/tests/kernel-cache}

work=$PWD/checkers/packages
rm -rf "$work"
mkdir -p "$work/source"
make -s dist
tar -xf clumen-*.tar.gz -C "$work/source" --strip-components=1
cd "$work/source"
dpkg-buildpackage --build=binary --no-sign >../build.log 2>&1 || { tail -30 ../build.log && exit 1; }
cd ..
rm -rf source
# The project has no address of its own to give as the maintainer's.
lintian --fail-on error --suppress-tags bogus-mail-host,bogus-mail-host-in-debian-changelog ./*.changes

for package in ./*[a-z0-9]_*.deb; do dpkg -x "$package" root; done
"$root/tests/embedding/use_installed.sh" "$work/root" /usr/bin "/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)"
