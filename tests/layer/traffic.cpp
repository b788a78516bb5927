// Counts the bytes that commands copy, and keeps the shadows of CL_MEM_USE_HOST_PTR buffers.
#include "tests/layer/imports.h"

namespace clumen::test {
namespace {

cl_icd_dispatch below_traffic;

/// The memory that each buffer was made on, if any. An entry is replaced when its handle is used again.
struct Origins {
    std::mutex mutex;
    std::map<cl_mem, const char*> of;
};

Origins& origins() {
    static auto* const instance = new Origins;
    return *instance;
}

void count(size_t bytes) {
    const std::scoped_lock lock(clumen_layer_state()->mutex);
    clumen_layer_state()->bytes_copied += bytes;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
    const bool on_host = flags & CL_MEM_USE_HOST_PTR;
    if (on_host && clumen_layer_state()->disguise.shadows)
        flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    cl_mem buffer = below_traffic.clCreateBuffer(context, flags, size, host, status);
    const std::scoped_lock lock(origins().mutex);
    origins().of[buffer] = on_host ? static_cast<const char*>(host) : nullptr;
    return buffer;
}

template <auto Entry, typename Host, typename... Rest>
cl_int transfer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                Host host, Rest... rest) {
    const auto onto_itself = [&] {
        const std::scoped_lock lock(origins().mutex);
        const auto found = origins().of.find(buffer);
        return found != origins().of.end() && found->second && found->second + offset == host;
    };
    if (!onto_itself()) count(size);
    return (below_traffic.*Entry)(queue, buffer, blocking, offset, size, host, rest...);
}

/// For the calls whose sixth argument is a region of bytes.
template <auto Entry, typename... Args>
cl_int transfer_region(Args... args) {
    const size_t* region = std::get<5>(std::tie(args...));
    count(region[0] * region[1] * region[2]);
    return (below_traffic.*Entry)(args...);
}

template <typename... Args>
cl_int copy_buffer(Args... args) {
    count(std::get<5>(std::tie(args...)));
    return below_traffic.clEnqueueCopyBuffer(args...);
}

template <auto Entry, size_t Image, size_t Region, typename... Args>
cl_int copy_image(Args... args) {
    cl_mem image = std::get<Image>(std::tie(args...));
    const size_t* region = std::get<Region>(std::tie(args...));
    if (!usable(image)) complain("an image was copied while it was not acquired");
    size_t element = 0;
    below.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof element, &element, nullptr);
    count(element * region[0] * region[1] * region[2]);
    return (below_traffic.*Entry)(args...);
}

}  // namespace

void install_traffic(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    below_traffic = table;
    table.clCreateBuffer = create_buffer;
    table.clEnqueueReadBuffer = transfer<&Table::clEnqueueReadBuffer>;
    table.clEnqueueWriteBuffer = transfer<&Table::clEnqueueWriteBuffer>;
    table.clEnqueueReadBufferRect = transfer_region<&Table::clEnqueueReadBufferRect>;
    table.clEnqueueWriteBufferRect = transfer_region<&Table::clEnqueueWriteBufferRect>;
    table.clEnqueueCopyBufferRect = transfer_region<&Table::clEnqueueCopyBufferRect>;
    table.clEnqueueCopyBuffer = copy_buffer;
    table.clEnqueueCopyImageToBuffer = copy_image<&Table::clEnqueueCopyImageToBuffer, 1, 4>;
    table.clEnqueueCopyBufferToImage = copy_image<&Table::clEnqueueCopyBufferToImage, 2, 5>;
}

}  // namespace clumen::test
