// libFuzzer's entry, for the target that CLUMEN_FUZZ_TARGET names. `make check-fuzz` builds and runs it.
#include <cstdlib>

#include <clumen/base/error.h>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
    static const char* const name = std::getenv("CLUMEN_FUZZ_TARGET");
    static const clumen::test::FuzzTarget target = clumen::test::fuzz_targets().at(name ? name : "");
    try {
        target({bytes, size});
    } catch (const clumen::Error& error) {
        if (error.code() == clumen::ErrorCode::Internal) throw;
    }
    return 0;
}
