// dma-bufs as frames, with or without libva. docs/interop.md describes the routes.
#pragma once

#include <clumen/image/frame.h>

namespace clumen::interop {

/// The ways from another API's memory to OpenCL. `all_routes` ranks them.
enum class Route {
    Khronos,  ///< cl_khr_external_memory_dma_buf. No copy.
    Arm,      ///< cl_arm_import_memory_dma_buf. No copy.
    Intel,    ///< cl_intel_va_api_media_sharing. It takes tiled surfaces, with a copy on the device.
    Mapped,   ///< mmap and CL_MEM_USE_HOST_PTR. No copy.
    Derived,  ///< vaDeriveImage and CL_MEM_USE_HOST_PTR. No copy.
    Copy,     ///< vaGetImage and vaPutImage, or mmap, and a copy through the host.
};

/// The best first.
CLUMEN_API std::vector<Route> all_routes();

/// "khronos", "arm", "intel", "mapped", "derived" or "copy".
CLUMEN_API std::string to_string(Route route);
/// Throws on any other name, with the choices.
CLUMEN_API Route parse_route(std::string_view name);

/// Why `device` cannot take `route`, whatever the memory. Nothing if it offers it.
CLUMEN_API std::optional<std::string> obstacle(Route route, const CLDevice& device);

/// Whether a frame is a pipeline's input or its destination.
enum class Access { Read, Write };

/// Where a frame's pixels are copied on their way.
enum class Copying { None, OnDevice, ThroughHost };

/// "no copy", "a copy on the device" or "a copy through the host".
CLUMEN_API std::string to_string(Copying copying);

/// The route that a frame took.
struct RouteReport {
    struct Refusal {
        Route route;
        std::string reason;

        bool operator==(const Refusal&) const = default;
    };

    Route route = Route::Copy;
    Copying copying = Copying::ThroughHost;
    /// The better routes, and why each was not taken.
    std::vector<Refusal> refusals;

    bool operator==(const RouteReport&) const = default;
};

/// "arm (no copy); not khronos: the device lacks cl_khr_external_memory_dma_buf".
CLUMEN_API std::string to_string(const RouteReport& report);

struct ImportOptions {
    /// The routes to try, in this order.
    std::vector<Route> routes = all_routes();
    /// Passes over any route that would copy, even on the device. If none is left, `wrap` throws
    /// `Unsupported` with the reasons.
    bool require_zero_copy = false;
};

struct ImportCounters {
    uint64_t frames = 0;
    /// The dma-bufs and surfaces whose imports are kept now.
    uint64_t cached = 0;
    /// The size of the frames that took a route which copies.
    uint64_t bytes_copied_on_device = 0;
    uint64_t bytes_copied_through_host = 0;
};

/// A picture in one or more dma-bufs. The descriptors stay the caller's, to close at any time.
struct DmaBuf {
    struct Plane {
        int fd = -1;
        size_t offset = 0;
        size_t pitch = 0;
    };

    FrameFormat format;
    std::vector<Plane> planes;
    /// DRM's format modifier. Zero is linear; any other needs a `VaImporter`.
    uint64_t modifier = 0;
};

class Lender;

/// Lends dma-bufs to the pipelines of one context, by the best route that works. Thread-safe. Its frames may
/// outlive it.
class CLUMEN_API Importer : public RefCounted {
public:
    explicit Importer(Ref<CLContext> context, ImportOptions options = {});

    /// A frame in device memory, for one picture: wrap the buffer again whenever it holds, or is to get,
    /// another. The import is cached, so that costs little. `owner` is kept until the last copy of the frame
    /// has been dropped, which a pipeline does once the device is done with it, on any thread that calls it.
    /// A picture that is wrapped for writing cannot be wrapped for anything else meanwhile.
    Frame wrap(const DmaBuf& buffer, Access access, std::shared_ptr<void> owner = {});

    /// Drops the cached import, which holds the dma-buf's memory. Frames that are still in use keep theirs.
    /// Past 128 imports, the one that has been idle longest goes by itself.
    void forget(int fd);
    void forget_all();

    /// Of the last frame that was wrapped for `access`. Each change is also logged, at the info level. Where
    /// threads share the importer, ask `report_of`.
    std::optional<RouteReport> report(Access access) const;
    ImportCounters counters() const;

    const Ref<CLContext>& context() const noexcept;

protected:
    explicit Importer(std::unique_ptr<Lender> lender);
    ~Importer() override;

    Lender& lender() const noexcept { return *lender_; }

private:
    std::unique_ptr<Lender> lender_;
};

/// The route that `wrap` took for this very frame, whatever other threads have wrapped since. Nothing for a
/// frame that no importer made.
CLUMEN_API std::optional<RouteReport> report_of(const Frame& frame);

/// Hands a result that was written to a wrapped destination back to its dma-buf or surface. Call it after
/// the pull and before anyone else reads the memory. It waits for that one frame, which no pipeline will take
/// afterwards. Dropping the last copy of the result does the same, but can only log a failure. It does
/// nothing to a frame that no importer made.
CLUMEN_API void finish(const Frame& result);

}  // namespace clumen::interop
