// An OpenCL layer for tests. The ICD loader puts it between clumen and the real driver, where it counts calls
// and objects, fails calls on request, and passes the driver off as another.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace clumen::test {

/// How the driver is made to differ from what it is.
struct Disguise {
    /// As NVIDIA's compiler: messages count the lines of the whole text, which they call <kernel>.
    bool ignores_line_directives = false;
    /// As NVIDIA's and others, of a program that was loaded from a binary.
    bool forgets_arguments = false;
    /// Claims memory of its own, so that frames are pinned and copied.
    bool discrete = false;
    /// Answers to clGetDeviceInfo that are text, by their key.
    std::map<unsigned, std::string> device_texts;
    std::vector<std::string> added_extensions;
    std::vector<std::string> hidden_extensions;
    /// Takes any intermediate language, and builds this source in its place.
    std::optional<std::string> source_for_il;
    /// If not zero, kernels end with this status.
    int kernel_status = 0;
};

struct LayerState {
    struct Failure {
        /// Counted from when it was set; 1 is the next.
        int nth = 1;
        int status = 0;
    };

    /// Guards the three maps. The disguise is changed only while no call is being made.
    std::mutex mutex;
    /// By function, such as "clFinish".
    std::map<std::string, int> calls;
    std::map<std::string, Failure> failures;
    /// The references that the program holds, by kind: "context", "queue", "memory", "program", "kernel",
    /// "event", and "mapping" for mapped memory.
    std::map<std::string, int> references;
    Disguise disguise;
};

}  // namespace clumen::test

extern "C" __attribute__((visibility("default"))) clumen::test::LayerState* clumen_layer_state();
