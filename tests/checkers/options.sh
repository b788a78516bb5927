# shellcheck shell=bash
# What a sanitized program needs in its environment.
suppressions=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# Other drivers leak as they load.
export OCL_ICD_VENDORS=${OCL_ICD_VENDORS-pocl.icd}
# Tests preload stand-ins before the runtime, hidden helpers have a copy in each library, and a driver's compiler sets
# its own signal stack. That compiler also allocates so much that long traces would triple its time.
export ASAN_OPTIONS=verify_asan_link_order=0:detect_odr_violation=0:use_sigaltstack=0:malloc_context_size=8:quarantine_size_mb=32
# NVIDIA's driver maps memory there.
ASAN_OPTIONS+=:protect_shadow_gap=0
# The leak checker can crash on the thread-local data of a library that was loaded late.
ASAN_OPTIONS+=:intercept_tls_get_addr=0
export LSAN_OPTIONS=suppressions=$suppressions/lsan.supp:print_suppressions=0
export UBSAN_OPTIONS=print_stacktrace=1
export TSAN_OPTIONS=suppressions=$suppressions/tsan.supp
