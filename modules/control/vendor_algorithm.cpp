#include "modules/control/vendor_algorithm.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <dlfcn.h>

#include <clumen/base/text.h>

namespace clumen {
namespace {

clumen_sensor_settings to_c(const SensorSettings& settings) {
    return {settings.exposure.value_or(NAN), settings.gain.value_or(NAN), settings.focus.value_or(NAN)};
}

std::optional<double> within(double value, double least, double most) {
    if (std::isnan(value) || std::isnan(least) || std::isnan(most)) return std::nullopt;
    return std::max(std::min(value, most), least);
}

}  // namespace

VendorAlgorithm::VendorAlgorithm(std::string path, std::string options)
    : path_(std::move(path)), options_(std::move(options)) {
    void* library = dlopen(std::filesystem::absolute(path_).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library) fail(ErrorCode::Io, "cannot load the algorithm {}: {}", path_, dlerror());
    library_.reset(library, dlclose);
    const auto entry =
        reinterpret_cast<decltype(&clumen_control_entry)>(dlsym(library, "clumen_control_entry"));
    algorithm_ = entry ? entry() : nullptr;
    if (!algorithm_)
        fail(ErrorCode::BadData,
             "{} is not a control algorithm: it has no clumen_control_entry that gives one", path_);
    if (algorithm_->version == 0 || algorithm_->version > CLUMEN_CONTROL_VERSION)
        fail(ErrorCode::BadData,
             "{} is for version {} of the control interface, but this clumen has version {}; build it again "
             "with this clumen's clumen_control.h",
             path_, algorithm_->version, CLUMEN_CONTROL_VERSION);
}

void VendorAlgorithm::require(Step step, std::string_view name) const {
    if (!(algorithm_->*step))
        fail(ErrorCode::InvalidArgument, "{0}: the algorithm {1} does not do {0}", name, path_);
}

void VendorAlgorithm::restart() {
    state_.reset();
    if (!algorithm_->create) return;
    void* state = algorithm_->create(options_.c_str());
    if (!state)
        fail(ErrorCode::InvalidArgument, "the algorithm {} refuses the options '{}'", path_, options_);
    state_.reset(state, [destroy = algorithm_->destroy](void* made) {
        if (destroy) destroy(made);
    });
}

VendorAlgorithm::Result VendorAlgorithm::run(Step step, int64_t frame, const SensorSettings& taken,
                                             const FrameStatistics& statistics, const SensorLimits& limits) {
    std::vector<clumen_zone> zones;
    zones.reserve(statistics.zones.size());
    for (const auto& [x, y, area, colour, clipped, sharpness] : statistics.zones)
        zones.push_back({x, y, area, colour[0], colour[1], colour[2], clipped, sharpness});
    std::array<double, Histogram::bins> shares{};
    std::array<double, Histogram::bins + 1> edges{};
    for (int bin = 0; bin < Histogram::bins; ++bin) {
        shares[bin] = statistics.histogram.share_of(bin);
        edges[bin + 1] = Histogram::edge(bin + 1);
    }
    const clumen_control_input in{frame,
                                  statistics.frame,
                                  to_c(taken),
                                  to_c(statistics.taken),
                                  to_c(limits.least),
                                  to_c(limits.most),
                                  statistics.columns,
                                  statistics.rows,
                                  zones.data(),
                                  Histogram::bins,
                                  shares.data(),
                                  edges.data()};

    clumen_control_result out{NAN, NAN, NAN, NAN, to_c({})};
    if (const int status = (algorithm_->*step)(state_.get(), &in, &out); status != 0)
        fail(ErrorCode::BadData, "the algorithm {} failed at frame {}, with status {}", path_, frame, status);
    const auto positive = [&](double value, std::string_view name) -> std::optional<double> {
        if (std::isnan(value)) return std::nullopt;
        if (value > 0 && std::isfinite(value)) return value;
        fail(ErrorCode::BadData, "the algorithm {} gave a {} of {} at frame {}", path_, name, value, frame);
    };
    return {positive(out.red_gain, "red gain"),
            positive(out.blue_gain, "blue gain"),
            positive(out.temperature, "temperature"),
            positive(out.digital_gain, "digital gain"),
            {within(out.request.exposure, in.least.exposure, in.most.exposure),
             within(out.request.gain, in.least.gain, in.most.gain),
             within(out.request.focus, in.least.focus, in.most.focus)}};
}

}  // namespace clumen
