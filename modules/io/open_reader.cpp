// Tells what an input is, and picks its reader.
#include <algorithm>
#include <filesystem>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "config.h"
#include "modules/io/ffmpeg/ffmpeg.h"
#include "modules/io/headerless.h"
#include "modules/io/libraw/camera_file.h"
#include "modules/io/path.h"
#include "modules/io/radiance.h"
#include "modules/io/sequence.h"
#include "modules/io/simulated_sensor.h"
#include "modules/io/y4m.h"
#include "modules/v4l2/discovery.h"
#include "modules/v4l2/reader.h"

namespace clumen::io {
namespace {

bool is_camera_file(InputFile& file) {
    const std::string extension = extension_of(file.path());
    // Some cameras call their files .raw; those are built on TIFF.
    if (extension == "raw") return file.peek(4) == std::string_view("IIU\0", 4);
    const auto known = split(
        "3fr arw cr2 cr3 crw dcr dng erf fff iiq kdc mef mos mrw nef nrw orf pef raf rw2 rwl sr2 srf srw x3f",
        ' ');
    return std::ranges::count(known, extension) > 0;
}

std::unique_ptr<Reader> open_with_libraw(const InputFile& file) {
#ifdef HAVE_LIBRAW
    return open_camera_file(file.path());
#else
    fail(ErrorCode::Unsupported,
         "{} is a camera file, and this clumen was built without LibRaw (--with-libraw)", file.name());
#endif
}

std::unique_ptr<Reader> open_with_ffmpeg(InputFile&& file, [[maybe_unused]] const InputOptions& options) {
#ifdef HAVE_FFMPEG
    return open_media_reader(std::move(file), options);
#else
    fail(ErrorCode::Unsupported,
         "cannot read {}: this clumen was built without FFmpeg (--with-ffmpeg), so it reads only Y4M of up "
         "to 10 bits and, given --size and --format, headerless frames",
         file.name());
#endif
}

std::unique_ptr<Reader> open_file(const std::string& path, const InputOptions& options) {
    InputFile file(path, options.stop);
    if (file.peek(1).empty()) fail(ErrorCode::BadData, "{} is empty", file.name());
    const bool described = options.pixels || options.width != 0 || options.stride != 0;
    if (is_y4m(file)) {
        if (described)
            log(LogLevel::Warning,
                formatted("{} has a Y4M header, so --size, --format and --stride are ignored", file.name()));
        const bool is_native = static_cast<bool>(peek_y4m_header(file).format.pixels);
        return is_native ? open_y4m_reader(std::move(file)) : open_with_ffmpeg(std::move(file), options);
    }
    if (!described && is_camera_file(file)) return open_with_libraw(file);
    if (described || is_headerless_extension(extension_of(path)))
        return open_headerless_reader(std::move(file), options);
    if (is_radiance(file)) return open_radiance_reader(std::move(file));
    return open_with_ffmpeg(std::move(file), options);
}

}  // namespace

std::unique_ptr<Reader> open_reader(const std::string& path, const InputOptions& options) {
#ifdef HAVE_V4L2
    if (v4l2::is_camera(path)) return v4l2::open_reader(path, options);
#else
    if (path.starts_with("/dev/video"))
        fail(ErrorCode::Unsupported, "'{}' is a camera, and this clumen was built without V4L2 (--with-v4l2)",
             path);
#endif
    if (const CameraOptions& camera = options.camera;
        !camera.sensor.empty() || !camera.settings.empty() || !camera.encoding.empty())
        log(LogLevel::Warning,
            formatted(
                "{} is no V4L2 camera, so --sensor, --camera-option and a camera's --format are ignored",
                input_name(path)));
    if (path.starts_with("sim:"))
        return std::make_unique<SimulatedSensor>(options, SensorModel::parse(path.substr(4)));
    std::error_code unreadable;
    const auto numbered = NumberedName::parse(path);
    if (!numbered || std::filesystem::exists(path, unreadable)) return open_file(path, options);
    std::vector<std::string> files = numbered->existing();
    if (files.empty()) fail(ErrorCode::Io, "no file matches '{}', such as '{}'", path, numbered->path(1));
    return open_sequence_reader(std::move(files),
                                [options](const std::string& file) { return open_file(file, options); });
}

}  // namespace clumen::io
