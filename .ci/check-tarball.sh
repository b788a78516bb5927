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
if find . -name '*.o' -o -name '*.lo' -o -name .deps | grep .; then
    echo 'The tarball holds the products of a build above.' >&2
    exit 1
fi

cd build
../tests/checkers/run.sh asan quick
cd checkers/asan-quick
make -s -j"$(nproc)" install-exec install-data DESTDIR="$work/root" &>"$work/log" || { cat "$work/log" && exit 1; }
readelf -d "$work"/root/usr/{bin/clumen,lib/libclumen.so} tests/layer/clumen-layer-tests | grep NEEDED >"$work/needed"
cd "$work"
rm -rf source

if grep -Ev '\[(libclumen|libOpenCL|libstdc\+\+|libgcc_s|libm|libc|libasan|libubsan|ld-linux[^.]*)\.so' needed; then
    echo 'With the adapters off, the libraries above must not be needed.' >&2
    exit 1
fi
# shellcheck source=tests/checkers/options.sh
source "$root/tests/checkers/options.sh"
export PATH=$work/root/usr/bin:$PATH LD_LIBRARY_PATH=$work/root/usr/lib CLUMEN_CACHE_DIR=
printf 'abcdefgh' | clumen run -i - --size 4x2 --format gray8 -p flip -o - | cmp - <(printf 'dcbahgfe')
