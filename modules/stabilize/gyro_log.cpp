#include "modules/stabilize/gyro_log.h"

#include <algorithm>

#include <clumen/base/text.h>

namespace clumen::stabilize {

GyroLog::GyroLog(std::vector<double> times, std::vector<Vec3> rates, double unit)
    : times_(std::move(times)), rates_(std::move(rates)), angles_(times_.size()), unit_(unit) {
    for (size_t i = 1; i < times_.size(); ++i)
        angles_[i] = angles_[i - 1] + (rates_[i - 1] + rates_[i]) * (0.5 * (times_[i] - times_[i - 1]));
}

Vec3 GyroLog::angle(double time) const {
    const size_t next = std::ranges::upper_bound(times_, time) - times_.begin();
    if (next == 0 || next == times_.size()) return next == 0 ? angles_.front() : angles_.back();
    const double since = time - times_[next - 1];
    const Vec3 change = (rates_[next] - rates_[next - 1]) * (since / (times_[next] - times_[next - 1]));
    return angles_[next - 1] + (rates_[next - 1] + change * 0.5) * since;
}

GyroAxes GyroAxes::parse(std::string_view text) {
    const std::vector<std::string> words = split(lowercase(text), ',');
    GyroAxes axes{.index = {-1, -1, -1}};
    for (size_t i = 0; words.size() == 3 && i < 3; ++i) {
        std::string_view word = trim(words[i]);
        axes.sign[i] = word.starts_with('-') ? -1 : 1;
        if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
        if (word.size() == 1) axes.index[i] = word[0] - 'x';
    }
    if (!std::ranges::is_permutation(axes.index, GyroAxes().index))
        fail(
            ErrorCode::InvalidArgument,
            "stabilize: gyro-axes names the gyro's axes that point right, down and forward, each once, as in "
            "-y,-x,-z; not '{}'",
            text);
    return axes;
}

std::string GyroAxes::text() const {
    const auto one = [&](size_t i) { return formatted("{}{}", sign[i] < 0 ? "-" : "", "xyz"[index[i]]); };
    return join({one(0), one(1), one(2)}, ",");
}

Vec3 GyroAxes::operator()(Vec3 turn) const {
    const std::array parts{turn.x, turn.y, turn.z};
    return {sign[0] * parts[index[0]], sign[1] * parts[index[1]], sign[2] * parts[index[2]]};
}

bool GyroAxes::is_mirrored() const {
    return dot(cross((*this)({1, 0, 0}), (*this)({0, 1, 0})), (*this)({0, 0, 1})) < 0;
}

}  // namespace clumen::stabilize
