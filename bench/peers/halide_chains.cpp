// usage: halide-chains basic|corrected OBJECT
// Compiles a developing chain in Halide, for this machine or for HL_TARGET. It is a program of its own
// because Halide's LLVM and PoCL's cannot share a process.
//
// Each chain is one parallel loop over strips, with the mosaic split into its four sites so that every vector
// load is dense, and with sliding windows of rows between the stages. The numbers are compiled in, and every
// linear step is folded into its neighbour.
#include <Halide.h>

#include "bench/work/develop.h"

namespace clumen::bench {
namespace {

using Halide::Expr;
using Halide::Func;
using Halide::Tuple;
using Halide::Var;
using Rgb = std::array<Expr, 3>;

/// In rows of 2x2 blocks. Shorter strips, narrower tiles, half vectors and whole tiles between the stages
/// were all slower.
constexpr int strip_height = 64;

/// The sample at (dx, dy) from a block's corner, in a function whose values are the block's four sites.
struct Sites {
    Func blocks;
    Var x, y;

    Expr operator()(int dx, int dy) const {
        return blocks(x + (dx >> 1), y + (dy >> 1))[(dy & 1) * 2 + (dx & 1)];
    }
};

template <typename Site>
Tuple each_site(Site site) {
    return {site(0, 0), site(1, 0), site(0, 1), site(1, 1)};
}

/// Finds suspects as `bad-pixel` does, but only clamps them to their neighbours.
Expr mend(const Sites& in, int x, int y) {
    const int near = x != y ? 1 : 2;
    const auto extreme = [&](auto pick) {
        return pick(pick(pick(in(x - 2, y), in(x + 2, y)), pick(in(x, y - 2), in(x, y + 2))),
                    pick(pick(in(x - near, y - near), in(x + near, y - near)),
                         pick(in(x - near, y + near), in(x + near, y + near))));
    };
    const Expr high = extreme([](const Expr& a, const Expr& b) { return max(a, b); });
    const Expr low = extreme([](const Expr& a, const Expr& b) { return min(a, b); });
    const Expr tame = max(min(in(x, y), high), low);
    const Expr excess = in(x, y) - tame;
    return select(excess * excess > (abs(high) + 0.01F) * (0.08F * 0.08F), tame, in(x, y));
}

Rgb malvar(const Sites& in, int x, int y) {
    const auto across = [&](int by) { return in(x - by, y) + in(x + by, y); };
    const auto down = [&](int by) { return in(x, y - by) + in(x, y + by); };
    const Expr own = in(x, y);
    const Expr far = across(2) + down(2);
    const Expr corners = (in(x - 1, y - 1) + in(x + 1, y - 1)) + (in(x - 1, y + 1) + in(x + 1, y + 1));
    if (x == y) {
        const Expr laplacian = own - 0.25F * far;
        const Expr green = 0.25F * (across(1) + down(1)) + 0.5F * laplacian;
        const Expr other = 0.25F * corners + 0.75F * laplacian;
        return x == 0 ? Rgb{own, green, other} : Rgb{other, green, own};
    }
    const Expr detail = 0.625F * own - 0.125F * corners + 0.0625F * far;
    const Expr in_row = 0.5F * across(1) + (detail - 0.1875F * across(2));
    const Expr in_column = 0.5F * down(1) + (detail - 0.1875F * down(2));
    return y == 0 ? Rgb{in_row, own, in_column} : Rgb{in_column, own, in_row};
}

/// clumen's own approximation for 8-bit output, which is faster here too than a table or a square root.
Expr srgb(const Expr& light) {
    const Expr x = clamp(light, 0.0F, 1.0F);
    const Expr r = fast_inverse_sqrt(x + 0.00766667F);
    return x * min((0.03435111F * r + 1.0754838F) * r - 0.10589273F, 12.92F);
}

Expr dot(const Rgb& color, double a, double b, double c) {
    return color[0] * static_cast<float>(a) + color[1] * static_cast<float>(b) +
           color[2] * static_cast<float>(c);
}

Expr sharpened(const Sites& luma, int x, int y) {
    const auto column = [&](int at) { return luma(at, y - 1) + luma(at, y + 1) + 2 * luma(at, y); };
    return 1.5F * luma(x, y) - (column(x - 1) + column(x + 1) + 2 * column(x)) * (0.5F / 16);
}

/// Two codes that have their rounding added, as neighbouring bytes.
Expr pair(const Expr& first, const Expr& second) {
    return Halide::cast<uint16_t>(Halide::cast<int>(first) | Halide::cast<int>(second) << 8);
}

class Developer {
public:
    explicit Developer(bool corrected) {
        const Sites balanced = unpack(corrected);
        std::vector<Expr> codes;
        Rgb sum;
        for (int site = 0; site < 4; ++site) {
            const Rgb sensed = malvar(balanced, site % 2, site / 2);
            Rgb color;
            for (int c = 0; c < 3; ++c) {
                color[c] =
                    srgb(dot(sensed, color_matrix[3 * c], color_matrix[3 * c + 1], color_matrix[3 * c + 2]));
                sum[c] = site ? sum[c] + color[c] : color[c];
            }
            codes.push_back(dot(color, 219 * 0.2126, 219 * 0.7152, 219 * 0.0722) + 16.5F);
        }
        codes.push_back(dot(sum, 56 * -0.114572, 56 * -0.385428, 56 * 0.5) + 128.5F);
        codes.push_back(dot(sum, 56 * 0.5, 56 * -0.454153, 56 * -0.045847) + 128.5F);
        if (corrected) {
            const Sites yuv = keep(Tuple(codes));
            for (int site = 0; site < 4; ++site)
                codes[site] = clamp(sharpened(yuv, site % 2, site / 2), 16, 235);
            for (const int chroma : {4, 5}) codes[chroma] = yuv.blocks(x_, y_)[chroma];
        }
        out_(x_, y_) = Tuple(pair(codes[0], codes[1]), pair(codes[2], codes[3]), pair(codes[4], codes[5]));
        schedule();
    }

    void compile(const std::string& name, const std::string& object) {
        out_.compile_to_object(object, {rows_[0], rows_[1]}, name, target_);
    }

private:
    /// Stores `values` for each block, for the windows of the next stage.
    Sites keep(const Tuple& values) {
        Func& stage = kept_.emplace_back();
        stage(x_, y_) = values;
        return {stage, x_, y_};
    }

    Sites unpack(bool corrected) {
        Sites levelled = keep(each_site([&](int x, int y) {
            const Expr word = Halide::BoundaryConditions::repeat_edge(rows_[y])(x_, y_);
            const Expr code = Halide::cast<float>(Halide::cast<int>(x ? word >> 16 : word & 0xffff));
            const double gain = (corrected ? 1 : gains[x + y]) / (white_level - black_level);
            return code * static_cast<float>(gain) - static_cast<float>(black_level * gain);
        }));
        if (!corrected) return levelled;
        return keep(
            each_site([&](int x, int y) { return mend(levelled, x, y) * static_cast<float>(gains[x + y]); }));
    }

    void schedule() {
        const int lanes = target_.natural_vector_size<float>();
        const Var strip;
        const Var row;
        out_.output_buffers().front().dim(0).set_min(0).dim(1).set_min(0);
        for (Halide::ImageParam& image : rows_) image.dim(0).set_min(0).dim(1).set_min(0);
        out_.split(y_, strip, row, min(strip_height, rows_[0].height())).parallel(strip).vectorize(x_, lanes);
        for (Func& stage : kept_)
            stage.store_at(out_, strip)
                .compute_at(out_, row)
                .align_storage(x_, lanes)
                .vectorize(x_, lanes, Halide::TailStrategy::RoundUp);
    }

    Halide::Target target_ = Halide::get_target_from_environment();
    Var x_, y_;
    /// The mosaic's even rows and its odd ones, two samples to a word.
    std::array<Halide::ImageParam, 2> rows_{{{Halide::UInt(32), 2}, {Halide::UInt(32), 2}}};
    std::vector<Func> kept_;
    Func out_;
};

}  // namespace
}  // namespace clumen::bench

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const std::string chain = argv[1];
    clumen::bench::Developer(chain == "corrected").compile("halide_" + chain, argv[2]);
}
