#include "tests/va/support.h"

#include <cstdarg>
#include <cstring>
#include <fstream>
#include <thread>

#include <linux/dma-buf.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

extern "C" __attribute__((visibility("default"))) int ioctl(int fd, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void* argument = va_arg(rest, void*);
    va_end(rest);
    if (request == DMA_BUF_IOCTL_SYNC) {
        static std::mutex mutex;
        const std::scoped_lock lock(mutex);
        clumen::test::sync_requests.push_back(static_cast<dma_buf_sync*>(argument)->flags);
        errno = clumen::test::sync_error;
        if (errno != 0) return -1;
    }
    return static_cast<int>(syscall(SYS_ioctl, fd, request, argument));
}

void clumen::interop::PrintTo(Route route, std::ostream* stream) {
    *stream << to_string(route);
}

namespace clumen::test {
namespace {

/// Descriptors and mappings of memfds.
size_t open_files() {
    size_t count = 0;
    std::error_code closed;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
        count += read_symlink(entry, closed).string().starts_with("/memfd:");
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) count += line.find("/memfd:") != std::string::npos;
    return count;
}

}  // namespace

TestDmaBuf::TestDmaBuf(const FrameFormat& format, int padding) : description{format} {
    const Frame model = poisoned_frame(format, padding);
    const size_t size = model.planes()[0].memory->size();
    const int file = memfd_create("dma-buf", MFD_CLOEXEC);
    EXPECT_EQ(write(file, model.planes()[0].memory->host(), size), size);
    const std::shared_ptr<void> mapping(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0),
                                        [size](void* address) { munmap(address, size); });
    const auto memory = make_ref<Memory>(mapping.get(), size, mapping);
    std::vector<FramePlane> planes;
    for (const FramePlane& plane : model.planes()) {
        description.planes.push_back({file, plane.offset, plane.pitch});
        planes.push_back({memory, plane.offset, plane.pitch});
    }
    view = {format, planes};
}

TestDmaBuf::~TestDmaBuf() {
    close(fd());
}

void TestDmaBuf::fill(const Frame& picture) const {
    const FrameFormat& format = picture.format();
    for (int plane = 0; plane < format.pixels.plane_count(); ++plane)
        for (int y = 0; y < format.pixels.rows(plane, format.height); ++y)
            std::memcpy(view.row(plane, y), picture.row(plane, y),
                        format.pixels.row_bytes(plane, format.width));
}

void Interop::SetUp() {
    Layered::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    disguise().added_extensions = {khronos_import, arm_import, intel_sharing};
    disguise().shadows = true;
    sync_requests.clear();
    sync_error = 0;
    files_ = open_files();
}

void Interop::TearDown() {
    Layered::TearDown();
    if (IsSkipped()) return;
    // The driver may destroy a buffer, and so the layer its mapping, on a thread of its own.
    for (int tries = 0; tries < 500 && open_files() != files_; ++tries)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_EQ(open_files(), files_);
}

Pipeline Interop::flipper(const Ref<CLContext>& context, const FrameFormat& format) {
    Pipeline pipeline(context, "flip direction=vertical");
    pipeline.configure(format);
    return pipeline;
}

Frame Interop::process(Pipeline& pipeline, const Frame& input, const Frame& destination) {
    pipeline.push(input, destination);
    return pipeline.pull().value();
}

Frame Interop::flipped(const Frame& frame) {
    const FrameFormat& format = frame.format();
    Frame result = Frame::allocate(format);
    for (int plane = 0; plane < format.pixels.plane_count(); ++plane)
        for (int rows = format.pixels.rows(plane, format.height), y = 0; y < rows; ++y)
            std::memcpy(result.row(plane, y), frame.row(plane, rows - 1 - y),
                        format.pixels.row_bytes(plane, format.width));
    return result;
}

}  // namespace clumen::test
