#include "modules/enhance/noise/block_levels.h"

#include <cmath>

#include "modules/control/noise_tracker.h"

namespace clumen::noise {
namespace {

constexpr double unit = 1.0 / 32768;
constexpr double flat_share = 0.05;
constexpr size_t least_blocks = 12;
/// Of 64. Noise on pure black or white leaves about half.
constexpr int most_clipped = 36;

/// Root mean squares of three bands of frequencies, and a count of samples.
struct BlockLevels {
    uint16_t detail, middle, high, clipped;

    explicit BlockLevels(int64_t word)
        : detail(word), middle(word >> 16), high(word >> 32), clipped(word >> 48) {}

    /// Under a fiftieth of a code, which no camera is.
    bool is_blank() const { return detail < 3; }
};

/// Those that are neither mostly clipped, nor in the bars around a picture of another shape.
std::vector<BlockLevels> blocks_of_picture(std::span<const int64_t> words, size_t columns) {
    std::vector<uint8_t> busy_row(words.size() / columns);
    std::vector<uint8_t> busy_column(columns);
    for (size_t y = 0; y < busy_row.size(); ++y)
        for (size_t x = 0; x < columns; ++x)
            if (!BlockLevels(words[y * columns + x]).is_blank()) busy_row[y] = busy_column[x] = 1;
    std::vector<BlockLevels> blocks;
    blocks.reserve(words.size());
    for (size_t y = 0; y < busy_row.size(); ++y)
        for (size_t x = 0; x < columns; ++x)
            if (const BlockLevels block(words[y * columns + x]);
                busy_row[y] && busy_column[x] && block.clipped <= most_clipped)
                blocks.push_back(block);
    return blocks;
}

}  // namespace

std::optional<double> sigma_of_blocks(std::span<const int64_t> words, size_t columns) {
    std::vector<BlockLevels> blocks = blocks_of_picture(words, columns);
    if (blocks.empty()) return std::nullopt;
    // A few blank blocks are a caption or a mask. Many are a drawing, which has no noise.
    if (4 * std::ranges::count_if(blocks, &BlockLevels::is_blank) < std::ssize(blocks))
        std::erase_if(blocks, std::mem_fn(&BlockLevels::is_blank));
    // Clipping hides noise, so only the blocks with about the least of it count.
    const int clipped = flattest(blocks, 0.25, least_blocks, &BlockLevels::clipped).back().clipped;
    std::erase_if(blocks, [&](const BlockLevels& block) { return block.clipped > 2 * clipped + 2; });

    // Those that are rougher than the flattest only by chance make the estimate steadier.
    const int detail = flattest(blocks, flat_share, least_blocks, &BlockLevels::detail).back().detail;
    std::erase_if(blocks, [&](const BlockLevels& block) { return block.detail > 1.15 * detail; });
    const auto level = [&](uint16_t BlockLevels::*band) {
        double squares = 0;
        // Clipping a share p of Gaussian noise at one end leaves about 1 - 0.83 p of its deviation.
        for (const BlockLevels& block : blocks)
            squares += std::pow(block.*band / (1 - 0.83 * block.clipped / 64), 2);
        return unit * std::sqrt(squares / blocks.size());
    };
    // The high band has the least detail in it, and all that there is to know of white noise. Demosaicing and
    // scaling leave noise that is weak there, and then the middle band takes over.
    const double high = level(&BlockLevels::high);
    return std::max(high, 1.1 * level(&BlockLevels::middle) - 0.65 * high);
}

}  // namespace clumen::noise
