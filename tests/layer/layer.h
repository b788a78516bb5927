// An OpenCL layer for tests. The ICD loader puts it between clumen and the real driver, where it counts calls
// and objects, fails calls on request, and passes the driver off as another.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clumen::test {

// The layer implements these once they are among `added_extensions`. Another process takes them from
// CLUMEN_TEST_EXTENSIONS, separated by spaces. Intel's needs the VA driver of tests/va/.
inline constexpr const char* khronos_import = "cl_khr_external_memory_dma_buf";
inline constexpr const char* arm_import = "cl_arm_import_memory_dma_buf";
inline constexpr const char* intel_sharing = "cl_intel_va_api_media_sharing";

// Another process takes a failure from CLUMEN_TEST_FAILURE, as "FUNCTION NTH STATUS IS_LATE". As it ends, it
// writes to the file CLUMEN_TEST_REPORT a line "FUNCTION COUNT" for each that was called, and "leaked KIND"
// for each kind of object that is left.

/// How the driver is made to differ from what it is.
struct Disguise {
    /// As NVIDIA's compiler: messages count the lines of the whole text, which they call <kernel>.
    bool ignores_line_directives = false;
    /// As NVIDIA's and others, of a program that was loaded from a binary.
    bool forgets_arguments = false;
    /// Claims memory of its own, so that frames are pinned and copied.
    bool discrete = false;
    bool gpu = false;
    /// Claims to be a CPU with vectors of eight floats.
    bool cpu = false;
    /// Answers to clGetDeviceInfo that are text, by their key.
    std::map<unsigned, std::string> device_texts;
    std::vector<std::string> added_extensions;
    std::vector<std::string> hidden_extensions;
    /// Takes any intermediate language, and builds this source in its place.
    std::optional<std::string> source_for_il;
    /// If not zero, kernels end with this status.
    int kernel_status = 0;
    /// Entry points that are null, although their extension is listed.
    std::vector<std::string> missing_functions;
    /// Buffers on the host's memory or on a dma-buf work on a copy of it, which only a write, a read, an
    /// acquire or a release brings up to date. CPU drivers otherwise hide a missing one.
    bool shadows = false;
};

struct LayerState {
    struct Failure {
        /// Counted from when it was set; 1 is the next.
        int nth = 1;
        int status = 0;
        /// The call succeeds, and the command that it queued ends with the status.
        bool is_late = false;
    };

    /// Guards all but the disguise, which is changed only while no call is being made.
    std::mutex mutex;
    /// By function, such as "clFinish".
    std::map<std::string, int> calls;
    std::map<std::string, Failure> failures;
    /// The references that the program holds, by kind: "context", "queue", "memory", "program", "kernel",
    /// "event", and "mapping" for mapped memory.
    std::map<std::string, int> references;
    /// By every command that reads, writes or copies, but for a buffer's onto the host memory that it is on.
    size_t bytes_copied = 0;
    /// The files that `#line` directives name in the sources of programs.
    std::set<std::string> source_files;
    /// Breaches of an extension's rules that no status could report.
    std::vector<std::string> complaints;
    Disguise disguise;
};

}  // namespace clumen::test

extern "C" __attribute__((visibility("default"))) clumen::test::LayerState* clumen_layer_state();
