#include "modules/v4l2/reader.h"

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "config.h"
#include "modules/io/ffmpeg/ffmpeg.h"
#include "modules/v4l2/camera.h"
#include "modules/va/dmabuf.h"

namespace clumen::v4l2 {
namespace {

#ifdef HAVE_FFMPEG
constexpr bool decodes_jpeg = true;
#else
constexpr bool decodes_jpeg = false;
#endif

Options options_from(const io::CameraOptions& given) {
    Options options{.sensor = given.sensor};
    for (const std::string& setting : given.settings) options.set(setting);
    if (given.needs_host_memory) options.memory = MemoryKind::Mmap;
    return options;
}

std::unique_ptr<io::JpegDecoder> open_decoder([[maybe_unused]] const std::string& path) {
#ifdef HAVE_FFMPEG
    return io::open_jpeg_decoder();
#else
    fail(ErrorCode::Unsupported,
         "cannot decode the MJPEG of '{}': this clumen was built without FFmpeg (--with-ffmpeg), so choose "
         "another --format",
         path);
#endif
}

class CameraReader : public io::Reader {
public:
    CameraReader(const std::string& path, const io::InputOptions& options)
        : camera_(path, options_from(options.camera)), stop_(options.stop) {
        if (options.stride != 0)
            log(LogLevel::Warning,
                formatted("the driver of '{}' sets the stride, so --stride is ignored", path));
        ModeRequest request{options.pixels, options.camera.encoding, {}, options.rate, decodes_jpeg};
        if (options.width != 0) request.size = Size{options.width, options.height};
        camera_.configure(request);
        info_.format = camera_.format();
        info_.rate = camera_.rate();
        info_.time_base = Rational{1, 90000};
        info_.endless = info_.live = true;
        info_.interlaced = camera_.is_interlaced();
        info_.repeatable = false;
        if (camera_.encoding().is_jpeg()) sample_jpeg();
    }

    ~CameraReader() override {
        if (drops_.total() == 0) return;
        std::vector<std::string> causes;
        if (drops_.late) causes.push_back(formatted("{} because processing fell behind", drops_.late));
        if (drops_.lost) causes.push_back(formatted("{} lost by the driver", drops_.lost));
        if (drops_.damaged) causes.push_back(formatted("{} damaged", drops_.damaged));
        log(LogLevel::Warning,
            formatted("{} of {} frames from '{}' were dropped: {}", drops_.total(), drops_.total() + given_,
                      camera_.video().path(), join(causes, ", ")));
    }

    std::optional<Frame> read() override {
        if (!camera_.is_running()) start();
        const auto patience = std::chrono::steady_clock::now() + camera_.options().timeout;
        while (const auto shot = camera_.next(stop_)) {
            drops_ += shot->drops;
            if (auto frame = decoder_ ? decode(*shot) : import(*shot)) return stamp(std::move(*frame), *shot);
            ++drops_.damaged;
            if (std::chrono::steady_clock::now() > patience)
                fail(ErrorCode::BadData, "'{}' sends MJPEG that cannot be decoded; try another --format",
                     camera_.video().path());
        }
        return std::nullopt;
    }

private:
    /// Only a decoded picture tells its subsampling. The camera then rests, so that frames do not go stale
    /// while kernels compile.
    void sample_jpeg() {
        decoder_ = open_decoder(camera_.video().path());
        const auto sample = CameraReader::read();
        if (!sample)
            fail(ErrorCode::BadData, "'{}' was stopped before its first frame", camera_.video().path());
        info_.format = sample->format();
        camera_.stop();
        drops_ = {};
        given_ = 0;
    }

    void start() {
        using interop::Route;
        const MemoryKind memory = camera_.options().memory;
        if (context() && !decoder_ && memory == MemoryKind::DmaBuf)
            importer_ = make_ref<interop::Importer>(context());
        // Only a device's own import beats the mapping that we have anyway.
        const auto offers = [&](Route route) { return !interop::obstacle(route, *context()->device()); };
        if (context() && !decoder_ && memory == MemoryKind::Automatic &&
            (offers(Route::Khronos) || offers(Route::Arm)))
            importer_ =
                make_ref<interop::Importer>(context(), interop::ImportOptions{{Route::Khronos, Route::Arm}});
        falling_back([&] { camera_.start(static_cast<bool>(importer_)); });
        if (!camera_.is_running()) camera_.start();
    }

    /// Unless the user asked for dma-bufs, a failure to use them only means using the mapping.
    template <typename Attempt>
    void falling_back(Attempt attempt) {
        try {
            attempt();
        } catch (const Error& error) {
            if (!importer_ || camera_.options().memory == MemoryKind::DmaBuf) throw;
            log(LogLevel::Info, formatted("using the camera's mapped buffers: {}", error.what()));
            importer_ = nullptr;
        }
    }

    std::optional<Frame> import(const Shot& shot) {
        Frame frame = camera_.view(shot);
        if (!importer_ || shot.planes[0].dma_buf < 0) return frame;
        interop::DmaBuf buffer{frame.format()};
        for (const FramePlane& plane : frame.planes())
            buffer.planes.push_back({shot.dma_buf_of(plane), plane.offset, plane.pitch});
        falling_back(
            [&] { frame = importer_->wrap(buffer, interop::Access::Read, std::make_shared<Frame>(frame)); });
        return frame;
    }

    std::optional<Frame> decode(const Shot& shot) {
        const Payload& bytes = shot.planes[0];
        return decoder_->decode({bytes.memory->host() + bytes.offset, bytes.end - bytes.offset});
    }

    Frame stamp(Frame frame, const Shot& shot) {
        if (given_++ == 0) origin_ = shot.time;
        frame.timestamp = shot.time - origin_;
        frame.capture = shot.capture;
        frame.metadata = metadata_of(shot, drops_);
        return frame;
    }

    Camera camera_;
    std::stop_token stop_;
    std::unique_ptr<io::JpegDecoder> decoder_;
    Ref<interop::Importer> importer_;
    io::Time origin_{};
    int64_t given_ = 0;
    Drops drops_;
};

}  // namespace

std::unique_ptr<io::Reader> open_reader(const std::string& path, const io::InputOptions& options) {
    return std::make_unique<CameraReader>(path, options);
}

}  // namespace clumen::v4l2
