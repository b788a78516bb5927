// Tables that say, for each pixel of an output, where to look in the input.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clumen::lens {

struct NumberArray {
    std::string name;
    int width = 0;
    int height = 0;
    int channels = 1;
    bool is_integer = false;
    /// By rows, with the channels together.
    std::vector<float> values;
};

/// A NumPy array, a PGM picture, or the large matrices in an OpenCV FileStorage, in alphabetical order.
/// Throws `BadData`, naming the file.
std::vector<NumberArray> parse_arrays(std::string_view name, std::string_view bytes);

/// One array of x and y, from any pair of maps that `cv::remap` takes.
NumberArray remap_table(std::vector<NumberArray> arrays);

}  // namespace clumen::lens
