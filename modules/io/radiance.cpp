#include "modules/io/radiance.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include <clumen/base/text.h>
#include <clumen/image/color_math.h>

namespace clumen::io {
namespace {

using Rgbe = std::array<uint8_t, 4>;

std::vector<std::string> words_of(std::string_view line) {
    std::vector<std::string> words = split(trim(line), ' ');
    std::erase(words, "");
    return words;
}

class RadianceReader : public Reader {
public:
    explicit RadianceReader(InputFile file) : file_(std::move(file)) {
        read_header();
        info_.format = shape_;
        info_.frames = 1;
        info_.files = {file_.path()};
        info_.repeatable = file_.repeatable();
        // Now, so that damage is reported at once. Memory grows only as far as the file really goes.
        for (int y = 0; y < shape_.height; ++y) read_row(y);
    }

    std::optional<Frame> read() override {
        if (pixels_.empty()) return std::nullopt;
        const std::vector<Rgbe> pixels = std::exchange(pixels_, {});
        Frame frame = blank_frame(shape_);
        auto next = pixels.begin();
        for (int y = 0; y < shape_.height; ++y) {
            for (size_t x = 0; x < static_cast<size_t>(shape_.width); ++x) {
                const std::array<float, 4> rgba = light_of(*next++);
                std::memcpy(frame.row(0, y) + x * sizeof rgba, rgba.data(), sizeof rgba);
            }
        }
        return frame;
    }

private:
    [[noreturn]] void refuse(const std::string& reason) const {
        fail(ErrorCode::BadData, "{} is not a sound Radiance picture: {}", file_.name(), reason);
    }

    uint8_t byte() {
        if (next_ == filled_) {
            filled_ = file_.read_some(buffer_);
            next_ = 0;
            if (filled_ == 0)
                refuse(pixels_.empty() ? "it ends in its header"
                                       : formatted("it ends in row {} of {}", pixels_.size() / shape_.width,
                                                   shape_.height));
        }
        return buffer_[next_++];
    }

    std::string line() {
        constexpr size_t longest_header = 1 << 20;
        std::string text;
        for (uint8_t letter = 0; letter != '\n'; text += static_cast<char>(letter)) {
            letter = byte();
            if (++header_bytes_ > longest_header) refuse("its header has no end");
        }
        ++line_number_;
        return std::string(trim(text));
    }

    void read_header() {
        for (std::string text = line(); !text.empty(); text = line()) {
            if (!text.starts_with("FORMAT=")) continue;
            const std::string_view kind = trim(std::string_view(text).substr(text.find('=') + 1));
            if (kind == "32-bit_rle_xyze")
                to_rgb_ = rgb_to_xyz(Primaries::Bt709).inverse();
            else if (kind != "32-bit_rle_rgbe")
                refuse(formatted("line {} gives the format '{:.40}', not 32-bit_rle_rgbe or 32-bit_rle_xyze",
                                 line_number_, kind));
        }
        read_resolution(words_of(line()));
    }

    /// Such as "-Y 480 +X 640": the axis from row to row, and then that along a row. Y points up.
    void read_resolution(const std::vector<std::string>& words) {
        // By quarter turns clockwise, and then the same after a mirroring.
        const auto layouts = split("-Y+X -X-Y +Y-X +X+Y -Y-X -X+Y +Y+X +X-Y", ' ');
        const auto size = [&](size_t word) {
            const double number = words.size() == 4 ? parse_number(words[word]).value_or(0) : 0;
            return number >= 1 && number < 1e9 && number == std::floor(number) ? static_cast<int>(number) : 0;
        };
        const auto layout =
            size(1) && size(3) ? std::ranges::find(layouts, words[0] + words[2]) : layouts.end();
        if (layout == layouts.end())
            refuse(formatted("line {} is not a size such as '-Y 480 +X 640'", line_number_));
        const auto index = static_cast<int>(layout - layouts.begin());
        shape_ = {"rgbaf32", size(3), size(1), {.transfer = {Transfer::Linear}}};
        shape_.orientation = {index % 4, index >= 4};
        check_input_format(shape_, file_.name());
    }

    void read_row(int y) {
        pixels_.resize(pixels_.size() + shape_.width);
        const std::span row = std::span(pixels_).last(shape_.width);
        const Rgbe first{byte(), byte(), byte(), byte()};
        if (shape_.width < 8 || first[0] != 2 || first[1] != 2 || first[2] >= 128)
            return read_pixels(row, first, y);
        if (const int length = first[2] << 8 | first[3]; length != shape_.width)
            refuse(formatted("row {} says that it has {} pixels, not {}", y + 1, length, shape_.width));
        for (size_t channel = 0; channel < 4; ++channel) {
            for (size_t x = 0; x < row.size();) {
                const uint8_t code = byte();
                const bool repeats = code > 128;
                const size_t end = x + (repeats ? code - 128 : code);
                if (end == x || end > row.size()) refuse(formatted("a run does not fit row {}", y + 1));
                for (row[x++][channel] = byte(); x < end; ++x)
                    row[x][channel] = repeats ? row[x - 1][channel] : byte();
            }
        }
    }

    /// The older coding: whole pixels, of which 1, 1, 1, N repeats the last, with further ones as higher
    /// bytes of N.
    void read_pixels(std::span<Rgbe> row, Rgbe pixel, int y) {
        for (size_t x = 0, shift = 0;; pixel = {byte(), byte(), byte(), byte()}) {
            const bool repeats = pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1;
            const size_t count = repeats ? size_t{pixel[3]} << shift : 1;
            if ((repeats && x == 0) || shift > 16 || count > row.size() - x)
                refuse(formatted("a run does not fit row {}", y + 1));
            std::ranges::fill(row.subspan(x, count), repeats ? Rgbe(row[x - 1]) : pixel);
            shift = repeats ? shift + 8 : 0;
            x += count;
            if (x == row.size()) return;
        }
    }

    std::array<float, 4> light_of(Rgbe pixel) const {
        std::array<float, 4> rgba{0, 0, 0, 1};
        if (pixel[3] == 0) return rgba;
        // Writers round down, so a mantissa stands for the middle of its step.
        const double unit = std::ldexp(1, pixel[3] - 136);
        for (size_t c = 0; c < 3; ++c) {
            const double* row = &to_rgb_.m[3 * c];
            rgba[c] = static_cast<float>(
                unit * (row[0] * (pixel[0] + 0.5) + row[1] * (pixel[1] + 0.5) + row[2] * (pixel[2] + 0.5)));
        }
        return rgba;
    }

    InputFile file_;
    std::vector<uint8_t> buffer_ = std::vector<uint8_t>(1 << 16);
    size_t filled_ = 0;
    size_t next_ = 0;
    size_t header_bytes_ = 0;
    int line_number_ = 0;
    FrameFormat shape_;
    Matrix3 to_rgb_;
    std::vector<Rgbe> pixels_;
};

}  // namespace

bool is_radiance(InputFile& file) {
    return file.peek(2) == "#?";
}

std::unique_ptr<Reader> open_radiance_reader(InputFile file) {
    return std::make_unique<RadianceReader>(std::move(file));
}

}  // namespace clumen::io
