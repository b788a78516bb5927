// Writes views of the town to standard output, as headerless rgbaf32, for docs/pictures/make.sh.
#include <cstdio>
#include <map>
#include <numbers>
#include <random>

#include <clumen/base/text.h>
#include <clumen/image/color_math.h>

#include "tools/scene/town.h"

namespace clumen::scene {
namespace {

using Options = std::map<std::string, float>;

constexpr float degree = std::numbers::pi_v<float> / 180;

/// docs/pictures/make.sh says what each means.
Options parse(int argc, char** argv) {
    Options options{{"width", 360}, {"height", 240}, {"frames", 1}, {"x", 0},      {"y", 1.9f},
                    {"z", 0},       {"yaw", 0},      {"pitch", 4},  {"roll", 0},   {"fov", 75},
                    {"fisheye", 0}, {"panorama", 0}, {"pan", 0},    {"shake", 0},  {"haze", 0},
                    {"light", 0},   {"noise", 0},    {"linear", 0}, {"barrel", 0}, {"portraits", 0}};
    for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
        const std::vector<std::string> sides = split(argument, '=');
        const auto value = sides.size() == 2 ? parse_number(sides[1]) : std::nullopt;
        if (!value || !options.contains(sides[0]))
            fail(ErrorCode::InvalidArgument, "'{}' is not KEY=NUMBER with a key that make.sh lists",
                 argument);
        options[sides[0]] = static_cast<float>(*value);
    }
    return options;
}

void turn(float& from, float& towards, float degrees) {
    const float sine = std::sin(degrees * degree);
    const float cosine = std::cos(degrees * degree);
    const float turned = from * cosine - towards * sine;
    towards = from * sine + towards * cosine;
    from = turned;
}

/// Where a camera that faces +z looks, for a place in its picture that runs from -1 to 1 across. Nothing
/// outside a fisheye's circle.
std::optional<Vec> line_of_sight(const Options& options, float right, float up) {
    if (options.at("panorama") != 0) {
        Vec along{0, 0, 1};
        turn(along.z, along.y, 180 * up);
        turn(along.z, along.x, 180 * right);
        return along;
    }
    const float half_view = options.at("fov") / 2 * degree;
    const float lenses = options.at("fisheye");
    if (lenses == 0) {
        const float spread = std::tan(half_view) * (1 + options.at("barrel") * (right * right + up * up));
        return Vec{right * spread, up * spread, 1}.unit();
    }
    const float facing = lenses == 2 && right > 0 ? -1 : 1;
    if (lenses == 2) right = 2 * right + facing;
    const float radius = std::hypot(right, up * lenses) + 1e-6f;
    if (radius > 1) return std::nullopt;
    const float out = std::sin(radius * half_view) / radius;
    return Vec{facing * right * out, up * lenses * out, facing * std::cos(radius * half_view)};
}

/// `pose` is yaw, pitch and roll.
Vec light_on_pixel(const Town& town, const Options& options, Vec pose, int x, int y) {
    constexpr int samples = 8;
    const float width = options.at("width");
    const Vec place{options.at("x"), options.at("y"), options.at("z")};
    Vec sum;
    for (int i = 0; i < samples; ++i) {
        // A lattice in which no two samples share a row or a column.
        const float across = x + (i + 0.5f) / samples;
        const float down = y + (i * 3 % samples + 0.5f) / samples;
        auto along =
            line_of_sight(options, 2 * across / width - 1, (options.at("height") - 2 * down) / width);
        if (!along) continue;
        turn(along->y, along->x, pose.z);
        turn(along->z, along->y, pose.y);
        turn(along->z, along->x, pose.x);
        sum = sum + town.light_along({place, *along});
    }
    return sum * (std::exp2(options.at("light")) / samples);
}

std::vector<float> render(const Town& town, const Options& options, Vec pose) {
    const bool linear = options.at("linear") != 0;
    std::vector<float> samples;
    for (int y = 0; y < static_cast<int>(options.at("height")); ++y) {
        for (int x = 0; x < static_cast<int>(options.at("width")); ++x) {
            const Vec light = light_on_pixel(town, options, pose, x, y);
            for (const float value : {light.x, light.y, light.z})
                samples.push_back(linear ? value : static_cast<float>(srgb_value(std::min(value, 1.0f))));
            samples.push_back(1);
        }
    }
    return samples;
}

void film(const Options& options) {
    const Town town(options.at("haze"), options.at("portraits") != 0);
    std::mt19937 random(1);  // NOLINT(cert-msc*): the pictures are to be the same each time.
    std::normal_distribution<float> normal;
    const auto draw = [&] { return normal(random); };
    std::vector<float> clean;
    for (int frame = 0; frame < static_cast<int>(options.at("frames")); ++frame) {
        const Vec aim{options.at("yaw") + options.at("pan") * frame, options.at("pitch"), options.at("roll")};
        if (frame == 0 || options.at("pan") != 0 || options.at("shake") != 0)
            clean = render(town, options, aim + Vec{draw(), draw(), draw()} * options.at("shake"));
        std::vector<float> samples = clean;
        for (size_t i = 0; i < samples.size(); ++i)
            if (i % 4 != 3) samples[i] += draw() * options.at("noise") / 255;
        if (std::fwrite(samples.data(), sizeof(float), samples.size(), stdout) != samples.size())
            fail(ErrorCode::Io, "cannot write standard output");
    }
}

}  // namespace
}  // namespace clumen::scene

int main(int argc, char** argv) try {
    clumen::scene::film(clumen::scene::parse(argc, argv));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "clumen-scene: %s\n", error.what());
    return 1;
}
