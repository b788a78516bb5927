// cl_intel_va_api_media_sharing, on the VA driver of tests/va/. An image is always a shadow of its plane.
#include "tests/layer/imports.h"
#include "tests/va/driver.h"

// After the layer's headers, which choose the version of OpenCL.
#include <CL/cl_va_api_media_sharing_intel.h>

namespace clumen::test {
namespace {

cl_icd_dispatch below_sharing;

/// What each context was made with, if that named a display. An entry is replaced when its handle is used
/// again.
std::map<cl_context, std::vector<cl_context_properties>> shared_contexts;
std::mutex contexts_mutex;

cl_context create_context(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                          void (*notify)(const char*, const void*, size_t, void*), void* data,
                          cl_int* status) {
    std::vector<cl_context_properties> given;
    std::vector<cl_context_properties> passed;
    for (; properties && *properties; properties += 2) {
        given.insert(given.end(), properties, properties + 2);
        const bool ours =
            *properties == CL_CONTEXT_VA_API_DISPLAY_INTEL || *properties == CL_CONTEXT_INTEROP_USER_SYNC;
        if (!ours || !listed(intel_sharing)) passed.insert(passed.end(), properties, properties + 2);
    }
    given.push_back(0);
    passed.push_back(0);
    cl_context context = below_sharing.clCreateContext(properties ? passed.data() : nullptr, count, devices,
                                                       notify, data, status);
    const std::scoped_lock lock(contexts_mutex);
    shared_contexts.erase(context);
    if (given != passed) shared_contexts[context] = given;
    return context;
}

std::vector<cl_context_properties> properties_of(cl_context context) {
    const std::scoped_lock lock(contexts_mutex);
    return shared_contexts.contains(context) ? shared_contexts[context]
                                             : std::vector<cl_context_properties>{};
}

cl_int get_context_info(cl_context context, cl_context_info key, size_t room, void* value, size_t* size) {
    const auto given = properties_of(context);
    if (key != CL_CONTEXT_PROPERTIES || given.empty())
        return below_sharing.clGetContextInfo(context, key, room, value, size);
    return answer(given[0], room, value, size, given.size() * sizeof given[0]);
}

cl_int get_devices(cl_platform_id platform, cl_uint /*source*/, void* /*display*/, cl_uint /*set*/,
                   cl_uint room, cl_device_id* devices, cl_uint* count) {
    if (const cl_int failure = count_call("clGetDeviceIDsFromVA_APIMediaAdapterINTEL")) return failure;
    return below.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, devices, count);
}

/// PoCL has no two-channel images, so chroma is one channel of twice the size. Copies cannot tell.
cl_image_format format_for(size_t element_bytes) {
    if (element_bytes == 4) return {CL_RGBA, CL_UNORM_INT8};
    return {CL_R, element_bytes == 1 ? cl_channel_type{CL_UNORM_INT8} : cl_channel_type{CL_UNORM_INT16}};
}

// NOLINTNEXTLINE(readability-non-const-parameter): the extension's signature.
cl_mem create_from_surface(cl_context context, cl_mem_flags flags, VASurfaceID* id, cl_uint plane,
                           cl_int* status) {
    if (const cl_int failure = count_call("clCreateFromVA_APIMediaSurfaceINTEL"))
        return refuse(failure, status);
    const auto given = properties_of(context);
    const auto key = std::ranges::find(given, CL_CONTEXT_VA_API_DISPLAY_INTEL);
    if (key == given.end()) return refuse(CL_INVALID_CONTEXT, status);
    VaDriver& driver =
        VaDriver::of(reinterpret_cast<VADisplay>(key[1]));  // NOLINT(performance-no-int-to-ptr)
    const std::shared_ptr<TestSurface> surface = driver.surface(*id);
    if (!surface) return refuse(CL_INVALID_VA_API_MEDIA_SURFACE_INTEL, status);
    if (surface->planes.size() != 2 || plane > 1) return refuse(CL_INVALID_VALUE, status);
    if (surface->shared.at(plane).exchange(true))
        return refuse(CL_INVALID_VA_API_MEDIA_SURFACE_INTEL, status);

    const TestPlane layout = surface->planes[plane];
    const cl_image_format format = format_for(layout.element_bytes);
    const std::array<size_t, 3> region{layout.row_bytes / layout.element_bytes, layout.rows, 1};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, region[0], region[1]};
    cl_mem image = below.clCreateImage(context, flags, &format, &shape, nullptr, status);
    static constexpr std::array<size_t, 3> origin{};
    const auto fill = [=, number = *id](cl_command_queue queue, cl_mem memory) {
        if (*id != number) complain("the VASurfaceID that an image was made from has moved");
        return below.clEnqueueWriteImage(queue, memory, CL_TRUE, origin.data(), region.data(), 0, 0,
                                         surface->read(plane).data(), 0, nullptr, nullptr);
    };
    const auto empty = [=](cl_command_queue queue, cl_mem memory) {
        Bytes pixels(layout.row_bytes * layout.rows);
        const cl_int read = below.clEnqueueReadImage(queue, memory, CL_TRUE, origin.data(), region.data(), 0,
                                                     0, pixels.data(), 0, nullptr, nullptr);
        surface->write(plane, pixels);
        return read;
    };
    count_reference("memory", 1);
    add_import(image, {intel_sharing, fill, empty, [=] { surface->shared.at(plane) = false; }});
    return image;
}

template <bool Acquiring>
cl_int hand_over_surfaces(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint waits,
                          const cl_event* wait_list, cl_event* event) {
    return hand_over(
        Acquiring ? "clEnqueueAcquireVA_APIMediaSurfacesINTEL" : "clEnqueueReleaseVA_APIMediaSurfacesINTEL",
        intel_sharing, Acquiring,
        Acquiring ? CL_VA_API_MEDIA_SURFACE_ALREADY_ACQUIRED_INTEL
                  : CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL,
        queue, {objects, count}, waits, wait_list, event);
}

}  // namespace

void install_intel_sharing(cl_icd_dispatch& table) {
    below_sharing = table;
    table.clCreateContext = create_context;
    table.clGetContextInfo = get_context_info;
    const auto offer = [](const char* name, auto* function) {
        offer_function(intel_sharing, name, reinterpret_cast<void*>(function));
    };
    offer("clGetDeviceIDsFromVA_APIMediaAdapterINTEL", &get_devices);
    offer("clCreateFromVA_APIMediaSurfaceINTEL", &create_from_surface);
    offer("clEnqueueAcquireVA_APIMediaSurfacesINTEL", &hand_over_surfaces<true>);
    offer("clEnqueueReleaseVA_APIMediaSurfacesINTEL", &hand_over_surfaces<false>);
}

}  // namespace clumen::test
