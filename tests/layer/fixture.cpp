#include "tests/layer/fixture.h"

#include <dlfcn.h>

#include <clumen/base/files.h>

namespace clumen::test {
namespace {

namespace fs = std::filesystem;

/// Null if the loader passed the layer over, which it does silently.
LayerState* load_layer() {
    const fs::path file = stand_in_folder("layer") / "test-layer.so";
    // The loader reads this at the process's first OpenCL call.
    setenv("OPENCL_LAYERS", file.c_str(), /*overwrite=*/1);
    CLDevice::all();
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD);
    if (!library) return nullptr;
    return reinterpret_cast<decltype(&clumen_layer_state)>(dlsym(library, "clumen_layer_state"))();
}

bool loader_has_layers() {
    Dl_info loader{};
    dladdr(dlsym(RTLD_NEXT, "clGetPlatformIDs"), &loader);
    return read_file(loader.dli_fname).find("OPENCL_LAYERS") != std::string::npos;
}

}  // namespace

void Layered::SetUp() {
    static LayerState* const loaded = load_layer();
    if (!loaded && !loader_has_layers())
        GTEST_SKIP() << "this OpenCL loader has no layers; ocl-icd has them from version 2.3";
    ASSERT_TRUE(loaded) << "the loader did not load " << std::getenv("OPENCL_LAYERS");
    state_ = loaded;
    forget_calls();
}

void Layered::TearDown() {
    if (!state_) return;
    EXPECT_THAT(references(), testing::IsEmpty());
    EXPECT_THAT(std::exchange(state_->complaints, {}), testing::IsEmpty());
    state_->references.clear();
    state_->failures.clear();
    state_->disguise = {};
}

int Layered::calls(const std::string& function) {
    const std::scoped_lock lock(state_->mutex);
    return state_->calls[function];
}

void Layered::forget_calls() {
    const std::scoped_lock lock(state_->mutex);
    state_->calls.clear();
    state_->bytes_copied = 0;
}

size_t Layered::bytes_copied() {
    const std::scoped_lock lock(state_->mutex);
    return state_->bytes_copied;
}

void Layered::fail_call(const std::string& function, int nth, int status) {
    const std::scoped_lock lock(state_->mutex);
    state_->failures[function] = {nth, status};
}

void Layered::fail_each_call(Sweep sweep, const std::function<std::string()>& work) {
    ASSERT_EQ(work(), "");
    const auto held = references();
    forget_calls();
    ASSERT_EQ(work(), "");
    for (const Strike& strike : strikes_for(std::exchange(state_->calls, {}), sweep)) {
        SCOPED_TRACE(strike.text());
        {
            const std::scoped_lock lock(state_->mutex);
            state_->failures = {{strike.function, {strike.nth, strike_status, strike.is_late}}};
        }
        forget_calls();
        const std::string error = work();
        EXPECT_TRUE(is_fair(strike, calls(strike.function), error));
        if (!strike.leaks()) {
            EXPECT_EQ(references(), held);
        }
        const std::scoped_lock lock(state_->mutex);
        state_->failures.clear();
        state_->references = held;
    }
    EXPECT_EQ(work(), "");
}

std::set<std::string> Layered::source_files() {
    const std::scoped_lock lock(state_->mutex);
    return state_->source_files;
}

std::map<std::string, int> Layered::references() {
    const std::scoped_lock lock(state_->mutex);
    std::erase_if(state_->references, [](const auto& entry) { return entry.second == 0; });
    return state_->references;
}

}  // namespace clumen::test
