// A VA driver for tests, which the real libva loads. It decodes nothing: its surfaces are memfds that a test
// fills. This header is its inside, for tests and for the OpenCL layer; display.h opens a display on it.
#pragma once

#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <va/va_backend.h>

namespace clumen::test {

using Bytes = std::vector<uint8_t>;

/// I915_FORMAT_MOD_Y_TILED. Here it only shuffles rows, which is enough to spoil a linear read.
inline constexpr uint64_t tiled_modifier = 0x0100000000000002;

/// A mapped file.
struct TestObject {
    /// Takes the descriptor over.
    explicit TestObject(int owned);
    TestObject(const TestObject&) = delete;
    ~TestObject();

    int fd;
    size_t size;
    uint8_t* data;
};

struct TestPlane {
    size_t element_bytes = 1;
    size_t row_bytes = 0;
    size_t rows = 0;
    size_t offset = 0;
    size_t pitch = 0;
    size_t object = 0;
};

struct TestSurface {
    uint32_t fourcc = 0;
    unsigned width = 0;
    unsigned height = 0;
    uint64_t modifier = 0;
    std::vector<std::shared_ptr<TestObject>> objects;
    std::vector<TestPlane> planes;
    /// The planes that a decoder is still making. They arrive with vaSyncSurface or vaGetImage.
    std::vector<Bytes> decoding;
    /// Whether OpenCL has an image of each plane.
    std::array<std::atomic<bool>, 2> shared{};

    uint8_t* row(size_t plane, size_t y) const {
        const TestPlane& where = planes.at(plane);
        return objects[where.object]->data + where.offset + (modifier ? y ^ 3 : y) * where.pitch;
    }

    /// A plane's pixels, with no padding.
    Bytes read(size_t plane) const {
        Bytes pixels;
        for (size_t y = 0; y < planes.at(plane).rows; ++y)
            pixels.insert(pixels.end(), row(plane, y), row(plane, y) + planes[plane].row_bytes);
        return pixels;
    }

    void write(size_t plane, const Bytes& pixels) const {
        const size_t bytes = planes.at(plane).row_bytes;
        for (size_t y = 0; y < planes[plane].rows; ++y)
            std::memcpy(row(plane, y), &pixels.at(y * bytes), bytes);
    }
};

struct TestImage {
    VAImage description{};
    /// Set if it is derived.
    std::shared_ptr<TestSurface> surface;
    /// The pixels of an image of its own, or the shadow of a derived one.
    std::shared_ptr<TestObject> memory;
    bool mapped = false;
};

/// One for each display. Change it only while no call is being made.
struct VaDriver {
    static VaDriver& of(VADisplay display) {
        return *static_cast<VaDriver*>(static_cast<VADisplayContextP>(display)->pDriverContext->pDriverData);
    }

    std::shared_ptr<TestSurface> surface(VASurfaceID id) {
        const std::scoped_lock lock(mutex);
        return surfaces.contains(id) ? surfaces[id] : nullptr;
    }

    // Another process takes these from the words in CLUMEN_TEST_VA: their names, and those of calls to fail.

    /// For the surfaces that are made from now on.
    bool tiled = false;
    bool object_per_plane = false;
    /// Mapping a derived image gives a copy, which unmapping writes back.
    bool shadows = false;
    /// Calls that fail until they are taken out, such as "vaDeriveImage".
    std::map<std::string, VAStatus> failures;

    std::mutex mutex;
    std::map<std::string, int> calls;
    /// By vaGetImage and vaPutImage.
    size_t bytes_copied = 0;
    /// Breaches of libva's or OpenCL's rules that no status could report.
    std::vector<std::string> complaints;
    std::map<VASurfaceID, std::shared_ptr<TestSurface>> surfaces;
    /// An image's buffer has the same number.
    std::map<VAImageID, TestImage> images;
};

}  // namespace clumen::test
