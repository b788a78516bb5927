#include "modules/surround/sprite.h"

#include <algorithm>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "config.h"

#ifdef HAVE_PNG
#include <png.h>
#endif

namespace clumen::surround {

#ifdef HAVE_PNG
Sprite Sprite::load_png(const std::filesystem::path& file) {
    constexpr unsigned max_side = 4096;
    const std::string bytes = read_file(file);
    png_image image{.version = PNG_IMAGE_VERSION};
    const auto refuse = [&](std::string_view problem) {
        png_image_free(&image);
        fail(ErrorCode::BadData, "cannot read {} as a PNG picture: {}", file.string(), problem);
    };
    if (!png_image_begin_read_from_memory(&image, bytes.data(), bytes.size())) refuse(image.message);
    if (std::max(image.width, image.height) > max_side)
        refuse(formatted("a side is over {} pixels", max_side));
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    std::vector<std::array<uint8_t, 4>> codes(static_cast<size_t>(image.width) * image.height);
    if (!png_image_finish_read(&image, nullptr, codes.data(), 0, nullptr)) refuse(image.message);

    Sprite sprite{static_cast<int>(image.width), static_cast<int>(image.height)};
    for (const auto& [r, g, b, a] : codes) {
        const float scale = a / (255.0F * 255.0F);
        sprite.pixels.push_back({r * scale, g * scale, b * scale, 255 * scale});
    }
    return sprite;
}
#else
Sprite Sprite::load_png(const std::filesystem::path& file) {
    fail(ErrorCode::Unsupported,
         "cannot read {}: this clumen was built without PNG; install libpng-dev and build it again",
         file.string());
}
#endif

Sprite Sprite::shrunk(double least_width) const {
    const int factor = std::clamp(static_cast<int>(width / std::max(least_width, 1.0)), 1, height);
    Sprite small{width / factor, height / factor};
    small.pixels.resize(static_cast<size_t>(small.width) * small.height);
    for (int y = 0; y < small.height * factor; ++y)
        for (int x = 0; x < small.width * factor; ++x)
            for (int c = 0; c < 4; ++c)
                small.pixels[y / factor * small.width + x / factor][c] +=
                    pixels[y * width + x][c] / (factor * factor);
    return small;
}

std::vector<float> Sprite::table() const {
    std::vector<float> values(4 * static_cast<size_t>(width + 2) * (height + 2));
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            std::ranges::copy(pixels[y * width + x], &values[4 * ((y + 1) * (width + 2) + x + 1)]);
    return values;
}

std::array<double, 3> Sprite::rim_color() const {
    std::array<double, 4> sum{0, 0, 0, 1e-6};
    for (int y = 0; y < height; ++y)
        for (int x = 0; x <= width / 6; ++x)
            for (int c = 0; c < 4; ++c)
                sum[c] += pixels[y * width + x][c] + pixels[y * width + width - 1 - x][c];
    return {sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3]};
}

}  // namespace clumen::surround
