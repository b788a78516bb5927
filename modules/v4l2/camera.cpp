#include "modules/v4l2/camera.h"

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/v4l2/route_formats.h"

namespace clumen::v4l2 {
namespace {

std::optional<Route> route_for(const std::string& path, const std::string& sensor) {
    if (sensor == "none") return std::nullopt;
    auto route = find_route(path, sensor);
    // A sub-device's file serves for the controls even where the graph does not show it.
    if (route || sensor.empty() || sensor.find('/') != std::string::npos) return route;
    const auto other = find_route(path);
    fail(ErrorCode::InvalidArgument, "no sensor called '{}' leads to '{}'{}; a sub-device's file will do too",
         sensor, path, other ? formatted(", but '{}' does", other->sensor().name) : "");
}

}  // namespace

Camera::Camera(const std::string& path, Options options)
    : video_(std::make_shared<VideoNode>(path)),
      options_(std::move(options)),
      route_(route_for(path, options_.sensor)),
      modes_(route_ ? modes_through(*route_, video_->modes()) : video_->modes()) {}

Choice Camera::choose(const ModeRequest& request) const {
    const v4l2_pix_format_mplane now = video_->shape();
    Choice present{find_encoding(now.pixelformat),
                   {static_cast<int>(now.width), static_cast<int>(now.height)}};
    // Where there is a graph, that is what has been set up, and the video node only follows.
    if (const auto bus = route_ ? delivered_by(*route_) : std::nullopt) {
        present.size = bus->size;
        for (const Mode& mode : modes_)
            if (mode.encoding->bus_code == bus->code &&
                (!present.encoding || present.encoding->bus_code != bus->code))
                present.encoding = mode.encoding;
    }
    return choose_mode(modes_, request, present, video_->path());
}

void Camera::configure(const ModeRequest& request) {
    stop();
    sensor_.reset();
    const Choice choice = choose(request);
    shape_ = video_->set_shape(choice);
    // Only now, since some drivers pass the format on to their sub-devices.
    if (route_) check_route(*route_, choice);
    encoding_ = choice.encoding;
    format_ = {encoding_->pixels, choice.size.width, choice.size.height, color_of(shape_, *encoding_)};
    lay_out_planes();

    sensor_.emplace(find_parts(), options_, video_->settle_rate(request.rate), request.rate);
    if (request.rate && !rate())
        log(LogLevel::Warning, formatted("the frame rate of '{}' cannot be set", video_->path()));
    if (request.rate && rate() && !is_about(*rate(), *request.rate))
        fail(ErrorCode::Unsupported, "'{}' cannot give {} frames/s as {} {}; the nearest that it can is {}",
             video_->path(), rate_text(*request.rate), encoding_->name, to_string(choice.size),
             rate_text(*rate()));
    if (!encoding_->is_bayer()) return;

    sensor_->warn_of_unknowns();
    const auto known = sensor_->model().black_level;
    if (options_.black_level || known) {
        const double black =
            options_.black_level ? *options_.black_level : *known / (1 << (16 - format_.pixels.bits()));
        if (black >= (1 << format_.pixels.bits()) - 1)
            fail(ErrorCode::InvalidArgument, "a black level of {} is not below the white of {}", black,
                 encoding_->name);
        format_.sensor.black_level = {black, black, black, black};
    }
}

void Camera::lay_out_planes() {
    planes_.clear();
    least_bytes_.assign(shape_.num_planes, 1);
    if (encoding_->is_jpeg()) return;
    try {
        planes_ = FrameLayout::of(format_, shape_.plane_fmt[0].bytesperline).planes;
    } catch (const Error& error) {
        fail(ErrorCode::BadData, "cannot use '{}': {}", video_->path(), error.what());
    }
    const bool apart = shape_.num_planes > 1;
    if (shape_.num_planes != (apart ? planes_.size() : 1))
        fail(ErrorCode::BadData, "'{}' gives {} in {} planes", video_->path(), encoding_->name,
             shape_.num_planes);
    for (int index = 0; PlaneLayout & plane : planes_) {
        if (apart) plane = {0, shape_.plane_fmt[index].bytesperline};
        least_bytes_[apart ? index : 0] = plane.offset +
                                          plane.pitch * (format_.pixels.rows(index, format_.height) - 1) +
                                          format_.pixels.row_bytes(index, format_.width);
        ++index;
    }
}

SensorParts Camera::find_parts() const {
    SensorParts parts{video_->name(), video_, nullptr, format_.width, format_.height};
    std::optional<Pad> source;
    std::string lens = options_.lens;
    if (route_) {
        source = route_->links.front().source;
        if (lens.empty() && route_->lens) lens = route_->lens->path;
    } else if (!options_.sensor.empty() && options_.sensor != "none") {
        source = Pad{{subdevice_name(options_.sensor), options_.sensor}};
    }
    if (source) {
        parts.name = source->entity.name;
        parts.sensor = std::make_shared<Node>(source->entity.path);
        if (const auto sent = format_on(*source)) {
            parts.width = sent->size.width;
            parts.height = sent->size.height;
        }
    }
    if (!lens.empty()) parts.lens = std::make_shared<Node>(lens);
    if (!options_.lens.empty() && !Control::find(parts.lens, V4L2_CID_FOCUS_ABSOLUTE))
        fail(ErrorCode::InvalidArgument, "'{}' is not a lens: it has no control of focus", lens);
    return parts;
}

void Camera::start(bool exported) {
    stop();
    // Raw frames are for an ISP, which must know their exposure.
    if (encoding_->is_bayer()) sensor_->take_over_exposure();
    Stream::Setup setup{*video_,  *sensor_,     {video_},        options_.buffers,
                        exported, least_bytes_, options_.timeout};
    if (rate()) setup.timeout += std::chrono::duration<double>(2 / to_double(*rate()));
    for (const Link& link : route_ ? route_->links : std::vector<Link>{})
        if (!link.source.entity.path.empty())
            setup.heralds.push_back(std::make_shared<Node>(link.source.entity.path));
    stream_.emplace(std::move(setup));
}

Frame Camera::view(const Shot& shot) const {
    std::vector<FramePlane> planes;
    for (const PlaneLayout& plane : planes_) {
        const Payload& payload = shot.planes[shot.planes.size() > 1 ? planes.size() : 0];
        planes.push_back({payload.memory, payload.offset + plane.offset, plane.pitch});
    }
    return {format_, std::move(planes)};
}

}  // namespace clumen::v4l2
