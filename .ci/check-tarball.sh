#!/usr/bin/env bash
# Checks that a `make dist` tarball holds every file. Then builds it with every adapter off, installs it, deletes its
# source, and checks that what is installed works and needs only the OpenCL loader and the C++ runtime. To save
# another build, this one has ASan and UBSan, and runs their quick tests. Needs a configured build/.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export POCL_CACHE_DIR=$root/build/tests/kernel-cache

make -s -C "$root/build" dist
mkdir -p "$work/source/build"
tar -xf "$root"/build/clumen-*.tar.gz -C "$work/source" --strip-components=1
cd "$work/source"
if git -C "$root" ls-files ':!.*' | grep -vxFf <(find . -type f -printf '%P\n'); then
    echo 'The tarball lacks the files above.' >&2
    exit 1
fi

cd build
../tests/checkers/run.sh asan quick
cd checkers/asan-quick
make -s -j"$(nproc)"
make -s install DESTDIR="$work/root" >/dev/null
readelf -d "$work"/root/usr/{bin/clumen,lib/libclumen.so} bench/.libs/clumen-bench | grep NEEDED >"$work/needed"
cd "$work"
rm -rf source

if grep -Ev '\[(libclumen|libOpenCL|libstdc\+\+|libgcc_s|libm|libc|libasan|libubsan|ld-linux[^.]*)\.so' needed; then
    echo 'With the adapters off, the libraries above must not be needed.' >&2
    exit 1
fi
# shellcheck source=tests/checkers/options.sh
source "$root/tests/checkers/options.sh"
CC='gcc -fsanitize=address,undefined' CXX='g++ -fsanitize=address,undefined' \
    "$root/tests/embedding/use_installed.sh" "$work/root" /usr/bin /usr/lib
