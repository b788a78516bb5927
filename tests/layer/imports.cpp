// Khronos' and Arm's imports of dma-bufs, on any file that can be mapped.
#include "tests/layer/imports.h"

#include <utility>

#include <sys/mman.h>
#include <unistd.h>

namespace clumen::test {
namespace {

struct Registry {
    std::mutex mutex;
    std::map<cl_mem, Imported> imports;
    std::map<std::string, std::pair<const char*, void*>> functions;
};

Registry& registry() {
    static auto* const instance = new Registry;
    return *instance;
}

cl_icd_dispatch below_imports;

struct Mapping {
    void* address;
    size_t size;

    ~Mapping() { munmap(address, size); }
};

/// A buffer that keeps `fd` mapped: on the mapping, or with `shadow` beside it.
cl_mem map_file(cl_context context, cl_mem_flags flags, int fd, size_t size, bool shadow, void*& address,
                cl_int* status) {
    address =
        mmap(nullptr, size, flags & CL_MEM_READ_ONLY ? PROT_READ : PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (address == MAP_FAILED) return refuse(CL_INVALID_PROPERTY, status);
    cl_mem buffer = below.clCreateBuffer(context, shadow ? flags : flags | CL_MEM_USE_HOST_PTR, size,
                                         shadow ? nullptr : address, status);
    below.clSetMemObjectDestructorCallback(
        buffer, [](cl_mem, void* mapping) { delete static_cast<Mapping*>(mapping); },
        new Mapping{address, size});
    return buffer;
}

cl_mem create_with_properties(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                              size_t size, void* host, cl_int* status) {
    if (!listed(khronos_import) || !properties || properties[0] != 0x2067)
        return below_imports.clCreateBufferWithProperties(context, properties, flags, size, host, status);
    if (host) return refuse(CL_INVALID_HOST_PTR, status);
    const int fd = static_cast<int>(properties[1]);
    const bool shadow = clumen_layer_state()->disguise.shadows;
    void* address = nullptr;
    cl_mem buffer = map_file(context, flags, fd, size, shadow, address, status);
    if (!buffer) return nullptr;
    const auto fill = [=](cl_command_queue queue, cl_mem memory) {
        return shadow ? below.clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, size, address, 0, nullptr,
                                                   nullptr)
                      : 0;
    };
    const auto empty = [=](cl_command_queue queue, cl_mem memory) {
        if (!shadow || flags & CL_MEM_READ_ONLY) return 0;
        return below.clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, size, address, 0, nullptr, nullptr);
    };
    add_import(buffer, {khronos_import, fill, empty, [fd] {
                            if (close(fd) != 0) complain("a descriptor that an import took over was closed");
                        }});
    return buffer;
}

cl_mem import_arm(cl_context context, cl_mem_flags flags, const intptr_t* properties, void* memory,
                  size_t size, cl_int* status) {
    if (const cl_int failure = count_call("clImportMemoryARM")) return refuse(failure, status);
    if (!properties || properties[0] != CL_IMPORT_TYPE_ARM || properties[1] != CL_IMPORT_TYPE_DMA_BUF_ARM)
        return refuse(CL_INVALID_PROPERTY, status);
    void* address = nullptr;
    cl_mem buffer = map_file(context, flags, *static_cast<int*>(memory), size, false, address, status);
    if (!buffer) return nullptr;
    count_reference("memory", 1);
    add_import(buffer, {arm_import});
    return buffer;
}

template <bool Acquiring>
cl_int hand_over_khronos(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint waits,
                         const cl_event* wait_list, cl_event* event) {
    return hand_over(
        Acquiring ? "clEnqueueAcquireExternalMemObjectsKHR" : "clEnqueueReleaseExternalMemObjectsKHR",
        khronos_import, Acquiring, CL_INVALID_OPERATION, queue, {objects, count}, waits, wait_list, event);
}

cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                         cl_int* status) {
    const std::scoped_lock lock(registry().mutex);
    const auto found = registry().imports.find(buffer);
    if (found != registry().imports.end() && found->second.extension == arm_import)
        return refuse(CL_INVALID_MEM_OBJECT, status);
    return below_imports.clCreateSubBuffer(buffer, flags, type, region, status);
}

template <int Change>
cl_int count_import(cl_mem memory) {
    {
        const std::scoped_lock lock(registry().mutex);
        const auto found = registry().imports.find(memory);
        if (found != registry().imports.end()) found->second.references += Change;
        if (found != registry().imports.end() && found->second.references == 0) {
            if (found->second.acquired) complain("an import was dropped while it was acquired");
            if (found->second.close) found->second.close();
            registry().imports.erase(found);
        }
    }
    return Change > 0 ? below_imports.clRetainMemObject(memory) : below_imports.clReleaseMemObject(memory);
}

void* find_function(cl_platform_id platform, const char* name) {
    if (std::ranges::count(clumen_layer_state()->disguise.missing_functions, name) > 0) return nullptr;
    const auto found = registry().functions.find(name);
    if (found != registry().functions.end() && listed(found->second.first)) return found->second.second;
    return below_imports.clGetExtensionFunctionAddressForPlatform(platform, name);
}

}  // namespace

void add_import(cl_mem memory, Imported imported) {
    const std::scoped_lock lock(registry().mutex);
    registry().imports[memory] = std::move(imported);
}

bool usable(cl_mem memory) {
    const std::scoped_lock lock(registry().mutex);
    const auto found = registry().imports.find(memory);
    return found == registry().imports.end() || !found->second.fill || found->second.acquired;
}

void complain(const std::string& breach) {
    const std::scoped_lock lock(clumen_layer_state()->mutex);
    clumen_layer_state()->complaints.push_back(breach);
}

void offer_function(const char* extension, const char* name, void* function) {
    registry().functions[name] = {extension, function};
}

cl_int hand_over(const char* function, const char* extension, bool acquiring, cl_int misuse,
                 cl_command_queue queue, std::span<const cl_mem> objects, cl_uint waits,
                 const cl_event* wait_list, cl_event* event) {
    const cl_int failure = count_call(function);
    // A release that fails still counts as one, since the program can do no more.
    if (failure && acquiring) return failure;
    if (waits > 0) below.clEnqueueBarrierWithWaitList(queue, waits, wait_list, nullptr);
    const std::scoped_lock lock(registry().mutex);
    for (cl_mem memory : objects) {
        const auto found = registry().imports.find(memory);
        if (found == registry().imports.end() || found->second.extension != extension)
            return CL_INVALID_MEM_OBJECT;
        Imported& imported = found->second;
        if (std::exchange(imported.acquired, acquiring) == acquiring) {
            complain(std::string(function) + " was called twice");
            return misuse;
        }
        if (failure) continue;
        if (const cl_int status = (acquiring ? imported.fill : imported.empty)(queue, memory)) return status;
    }
    if (failure) return failure;
    if (event) count_reference("event", 1);
    return below.clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
}

void install_imports(cl_icd_dispatch& table) {
    below_imports = table;
    table.clCreateBufferWithProperties = create_with_properties;
    table.clCreateSubBuffer = create_sub_buffer;
    table.clRetainMemObject = count_import<1>;
    table.clReleaseMemObject = count_import<-1>;
    table.clGetExtensionFunctionAddressForPlatform = find_function;
    offer_function(arm_import, "clImportMemoryARM", reinterpret_cast<void*>(import_arm));
    offer_function(khronos_import, "clEnqueueAcquireExternalMemObjectsKHR",
                   reinterpret_cast<void*>(hand_over_khronos<true>));
    offer_function(khronos_import, "clEnqueueReleaseExternalMemObjectsKHR",
                   reinterpret_cast<void*>(hand_over_khronos<false>));
}

}  // namespace clumen::test
