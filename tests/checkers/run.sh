#!/usr/bin/env bash
# usage: run.sh asan|tsan|oclgrind|rusticl|fuzz|soak|aarch64 [quick]
# Run it in a configured build tree. A checker that needs a build of its own makes one in checkers/.
# CONTRIBUTING.md says what each does. `quick` is the part that CI runs, and GTEST_FILTER picks any other.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
here=$root/tests/checkers
checker=${1:?name a checker}
quick=${2-}
install=$root/build-aux/install-packages.sh
jobs=$(nproc)
unset MAKEFLAGS MAKELEVEL
# Kernels that the ordinary tests have compiled serve these too.
export srcdir=$root POCL_CACHE_DIR=${POCL_CACHE_DIR-$PWD/tests/kernel-cache}

no_peers=(--without-{avfilter,libyuv,halide})
no_adapters=("${no_peers[@]}" --without-{ffmpeg,libraw,opencv,va,v4l2,gstreamer})

# usage: enter CONFIGURE_ARGUMENT...
enter() {
    mkdir -p "checkers/$checker${quick:+-quick}"
    cd "checkers/$checker${quick:+-quick}"
    [[ -f Makefile ]] || "$root/configure" --quiet "$@" >/dev/null
}

build() { make -s -j"$jobs" "$@"; }

# usage: sanitize SANITIZERS QUICK_TESTS QUICK_PROGRAM...
sanitize() {
    local flags="-fsanitize=$1 -fno-sanitize-recover=all"
    # shellcheck source=tests/checkers/options.sh
    source "$here/options.sh"
    # In CXX, so that what the tests compile has them too.
    local compilers=(CC="${CC-gcc} $flags" CXX="${CXX-g++} $flags")
    if [[ $quick ]]; then
        enter --enable-werror --prefix=/usr "${no_adapters[@]}" --without-{yaml,xml,png} "${compilers[@]}" \
            CXXFLAGS='-O0 -g1 -D_GLIBCXX_ASSERTIONS'
        build "${@:3}"
        for program in "${@:3}"; do "$program" --gtest_brief=1 --gtest_filter="$2"; done
        return
    fi
    enter "${no_peers[@]}" "${compilers[@]}" CXXFLAGS='-O1 -g1 -D_GLIBCXX_ASSERTIONS'
    local program runtime status=0
    runtime=$(gcc -print-file-name=libasan.so)
    if [[ $1 == thread ]]; then
        gcc -O1 -shared -fPIC "$here/glib_locks.c" -o glib_locks.so
        export LD_PRELOAD=$PWD/glib_locks.so
        runtime="$LD_PRELOAD $(gcc -print-file-name=libtsan.so)"
    fi
    # GStreamer's own programs lack the runtime that the plug-in now needs, and GLib frees little at exit. Its
    # typefind and its decoders take locks in both orders; the elements' own tests check the order of theirs.
    mkdir -p bin
    for program in gst-{launch,inspect}-1.0; do
        cat >"bin/$program" <<END
#!/bin/sh
export LSAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS="$TSAN_OPTIONS:detect_deadlocks=0"
LD_PRELOAD="$runtime libstdc++.so.6 \$LD_PRELOAD" exec $(command -v "$program") "\$@"
END
        chmod +x "bin/$program"
    done
    PATH=$PWD/bin:$PATH GST_REGISTRY_FORK=no build check || status=$?
    "$root/build-aux/count-tests.sh" . && return "$status"
}

oclgrind() {
    "$install" oclgrind
    build tests/layer/clumen-layer-tests
    local shape tests=All running=() status=0
    [[ -z $quick ]] || tests=Quick
    # Optimised or inlined kernels call intrinsics that it lacks.
    for shape in Gpu Cpu; do
        OCL_ICD_VENDORS=$(dpkg -L oclgrind | grep rt-icd) CLUMEN_DEVICE='' \
            OCLGRIND_CHECK_API=1 OCLGRIND_DATA_RACES=1 OCLGRIND_MAX_ERRORS=10000 \
            OCLGRIND_BUILD_OPTIONS='-w -cl-opt-disable -Dalways_inline=noinline' \
            tests/layer/clumen-layer-tests --gtest_also_run_disabled_tests --gtest_filter="*EveryKernel.$tests/$shape" \
            >"tests/oclgrind-$shape.txt" 2>&1 &
        running+=($!)
    done
    for job in "${running[@]}"; do wait "$job" || status=1; done
    # Oclgrind prints what it finds, and goes on. Each other line is GoogleTest's or the compiler's, or names a chain.
    ! grep -hEv "^(\[|'|$|Note: |[0-9]+ warnings? generated)" tests/oclgrind-{Gpu,Cpu}.txt && grep -h PASSED tests/oclgrind-{Gpu,Cpu}.txt &&
        return "$status"
}

# Debian 12 has rusticl's first release, which miscompiles some kernels. This takes Mesa 25 from Debian 13.
rusticl() {
    "$install" libclc-15
    local sysroot=$PWD/checkers/sysroot-mesa
    local libraries=$sysroot/usr/lib/x86_64-linux-gnu
    [[ -d $sysroot ]] || "$here/unpack.sh" "$sysroot" trixie amd64 mesa-opencl-icd libclang-common-19-dev
    # Where it looks for Clang's headers, from that library's own path.
    ln -sfn . "$sysroot/usr/lib/lib"
    build tests/clumen-tests
    # With LLVM's passes after Mesa's own, it takes twice as long.
    OCL_ICD_VENDORS=$libraries/libRusticlOpenCL.so.1 RUSTICL_ENABLE=llvmpipe CLUMEN_DEVICE=llvmpipe \
        GALLIVM_PERF=${GALLIVM_PERF-nopt} MESA_SHADER_CACHE_DIR=${MESA_SHADER_CACHE_DIR-$PWD/checkers/mesa-cache} \
        "$root/tests/in_shards.sh" "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries"
}

fuzz() {
    "$install" clang-22 libclang-rt-22-dev
    enter "${no_adapters[@]}" CC=clang-22 CXX=clang++-22 \
        CXXFLAGS='-O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'
    build tests/fuzz/clumen-fuzzer
    # shellcheck disable=SC2016 # The inner shell expands them.
    find "$root/tests/fuzz/seeds" -mindepth 1 -maxdepth 1 -name "${FUZZ_TARGETS-*}" -printf '%f\n' | sort |
        xargs -P "$jobs" -I{} bash -c '
            mkdir -p "corpus/$0"
            CLUMEN_LOG=off CLUMEN_FUZZ_TARGET=$0 tests/fuzz/clumen-fuzzer -max_total_time="${FUZZ_SECONDS-600}" \
                -timeout=10 -artifact_prefix="$0-" "corpus/$0" "$srcdir/tests/fuzz/seeds/$0" >"$0.log" 2>&1 ||
                { echo "$0: FAILED; see $PWD/$0.log"; exit 1; }
            echo "$0: $(tail -1 "$0.log")"' {}
}

soak() {
    build tests/layer/clumen-layer-tests
    CLUMEN_TEST_SOAK=1 tests/layer/clumen-layer-tests --gtest_filter='*ALongStream*' --gtest_output=xml:tests/soak.xml
    grep -o 'heap_growth_bytes" value="[^"]*' tests/soak.xml | sed 's/.*"/Bytes that the heap grew by: /'
}

aarch64() {
    "$install" g++-aarch64-linux-gnu qemu-user
    local sysroot=$PWD/checkers/sysroot-arm64
    local libraries=$sysroot/usr/lib/aarch64-linux-gnu
    [[ -d $sysroot ]] || "$here/unpack.sh" "$sysroot" bookworm arm64 \
        ocl-icd-opencl-dev pocl-opencl-icd libgtest-dev libgmock-dev librapidcheck-dev
    # These name the C library by absolute paths, and the cross-compiler has its own.
    rm -f "$libraries"/lib{c,m}.{so,a}
    export PKG_CONFIG_LIBDIR=$libraries/pkgconfig PKG_CONFIG_SYSROOT_DIR=$sysroot
    # Its C library's headers would hide the compiler's. This machine's own copies of the others serve.
    export PKG_CONFIG_SYSTEM_INCLUDE_PATH=$sysroot/usr/include
    enter --host=aarch64-linux-gnu --enable-werror "${no_adapters[@]}" CXX=aarch64-linux-gnu-g++ CXXFLAGS='-O2 -Wno-psabi' \
        LDFLAGS="-L$libraries -Wl,-rpath-link,$libraries"
    build
    build tests/clumen-tests
    # PoCL links each kernel, which takes the cross-compiler's linker and libraries.
    COMPILER_PATH=/usr/aarch64-linux-gnu/bin
    LIBRARY_PATH=/usr/aarch64-linux-gnu/lib:$(dirname "$(aarch64-linux-gnu-g++ -print-libgcc-file-name)")
    export COMPILER_PATH LIBRARY_PATH
    # It finds its files from its own path, and qemu does not redirect every call.
    OCL_ICD_VENDORS=$libraries/libpocl.so.2 QEMU_LD_PREFIX=$sysroot POCL_CACHE_DIR=$PWD/tests/kernel-cache \
        "$root/tests/in_shards.sh" qemu-aarch64
}

case $checker in
asan) sanitize address,undefined '*Statistics/Discrete:*Mutations*' tests/{layer/clumen-layer,fuzz/clumen-parser}-tests ;;
tsan) sanitize thread '*Threads*' tests/layer/clumen-layer-tests ;;
oclgrind | rusticl | fuzz | soak | aarch64) "$checker" ;;
*) sed -n '2s/^# //p' "$0" >&2 && exit 2 ;;
esac
