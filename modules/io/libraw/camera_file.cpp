#include "modules/io/libraw/camera_file.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <libraw/libraw.h>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/io/path.h"

namespace clumen::io {
namespace {

/// By LibRaw's `flip`.
constexpr std::array<Orientation, 8> orientations{
    {{0, false}, {0, true}, {2, true}, {2, false}, {3, true}, {3, false}, {1, false}, {1, true}}};

/// The order at the active area's corner, if the sensor has a Bayer filter at all.
std::optional<BayerOrder> bayer_order(LibRaw& raw) {
    const libraw_iparams_t& sensor = raw.imgdata.idata;
    // `filters` holds eight rows of two sites; small values stand for other patterns.
    const bool repeats_2x2 = sensor.filters >= 1000 && sensor.filters == std::rotl(sensor.filters, 8);
    if (!repeats_2x2 || raw.is_fuji_rotated()) return std::nullopt;
    std::string block;
    for (int site = 0; site < 4; ++site) block += sensor.cdesc[raw.COLOR(site / 2, site % 2)];
    const auto pixels = PixelFormat::find(block + "16");
    return pixels ? std::optional(pixels->bayer_order()) : std::nullopt;
}

/// LibRaw splits it into a common part, a part for each colour, and a repeating pattern.
std::array<double, 4> black_levels(LibRaw& raw) {
    const libraw_colordata_t& color = raw.imgdata.color;
    const unsigned rows = color.cblack[4];
    const unsigned columns = color.cblack[5];
    std::array<double, 4> levels{};
    for (int site = 0; site < 4; ++site) {
        levels[site] = color.black + color.cblack[raw.COLOR(site / 2, site % 2)];
        for (unsigned y = 0; y < rows; ++y)
            for (unsigned x = 0; x < columns; ++x)
                levels[site] +=
                    color.cblack[6 + (2 * y + site / 2) % rows * columns + (2 * x + site % 2) % columns] /
                    static_cast<double>(rows * columns);
    }
    return levels;
}

SensorInfo sensor_info(LibRaw& raw) {
    const libraw_colordata_t& color = raw.imgdata.color;
    SensorInfo sensor{black_levels(raw), color.maximum};
    if (color.cam_mul[0] > 0 && color.cam_mul[1] > 0 && color.cam_mul[2] > 0)
        sensor.white_balance = {color.cam_mul[0] / color.cam_mul[1], 1, color.cam_mul[2] / color.cam_mul[1]};
    std::array<double, 9> matrix{};
    for (int i = 0; i < 9; ++i) matrix[i] = color.rgb_cam[i / 3][i % 3];
    // The identity is what LibRaw gives for a camera that it does not know.
    if (matrix != std::array<double, 9>{1, 0, 0, 0, 1, 0, 0, 0, 1}) sensor.color_matrix = matrix;
    return sensor;
}

std::span<const uint16_t> active_row(const LibRaw& raw, int y) {
    const libraw_image_sizes_t& sizes = raw.imgdata.sizes;
    const size_t pitch = sizes.raw_pitch / sizeof(uint16_t);
    return {raw.imgdata.rawdata.raw_image + (sizes.top_margin + y) * pitch + sizes.left_margin, sizes.width};
}

/// The least of clumen's 16-bit formats that holds every sample; some lie above the white level.
int depth(const LibRaw& raw) {
    unsigned greatest = raw.imgdata.color.maximum;
    for (int y = 0; y < raw.imgdata.sizes.height; ++y)
        greatest = std::max<unsigned>(greatest, std::ranges::max(active_row(raw, y)));
    return std::clamp(static_cast<int>(std::bit_width(greatest) + 1) / 2 * 2, 10, 16);
}

class CameraFileReader : public Reader {
public:
    explicit CameraFileReader(const std::string& path) : name_(input_name(path)) {
        // LibRaw would print its own message.
        raw_->set_dataerror_handler([](void*, const char*, auto) {}, nullptr);
        check(raw_->open_file(path.c_str()));
        const auto order = bayer_order(*raw_);
        if (!order) fail_not_bayer();
        const libraw_image_sizes_t& sizes = raw_->imgdata.sizes;
        check_input_format({"rggb16", sizes.width, sizes.height}, name_);
        check(raw_->unpack());
        if (!raw_->imgdata.rawdata.raw_image) fail_not_bayer();
        if (sizes.left_margin + sizes.width > sizes.raw_width ||
            sizes.top_margin + sizes.height > sizes.raw_height)
            fail(ErrorCode::BadData, "the active area of {} lies outside its picture", name_);
        if (raw_->error_count() > 0)
            log(LogLevel::Warning, formatted("{} is damaged, so a part of the picture may be wrong", name_));

        info_.format = {PixelFormat::bayer(*order, depth(*raw_)), sizes.width, sizes.height};
        info_.format.orientation = orientations[sizes.flip & 7];
        info_.format.sensor = sensor_info(*raw_);
        info_.frames = 1;
        info_.files = {path};
    }

    std::optional<Frame> read() override {
        const std::unique_ptr<LibRaw> raw = std::move(raw_);
        if (!raw) return std::nullopt;
        Frame frame = blank_frame(info_.format);
        for (int y = 0; y < info_.format.height; ++y) {
            const auto row = active_row(*raw, y);
            std::memcpy(frame.row(0, y), row.data(), row.size_bytes());
        }
        return frame;
    }

private:
    void check(int status) const {
        if (status == LIBRAW_SUCCESS) return;
        const bool ends_early = status == LIBRAW_IO_ERROR;
        fail(ErrorCode::BadData, "cannot read {} as a camera file: {}", name_,
             ends_early ? "it is cut off or damaged" : LibRaw::strerror(status));
    }

    [[noreturn]] void fail_not_bayer() const {
        fail(ErrorCode::Unsupported,
             "{} does not hold integer Bayer data; X-Trans, Foveon, monochrome, floating-point and "
             "demosaiced files are not supported",
             name_);
    }

    std::string name_;
    std::unique_ptr<LibRaw> raw_ = std::make_unique<LibRaw>();
};

}  // namespace

std::unique_ptr<Reader> open_camera_file(const std::string& path) {
    return std::make_unique<CameraFileReader>(path);
}

}  // namespace clumen::io
