#include "modules/lens/remap_table.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include <clumen/base/files.h>
#include <clumen/base/text.h>
#include <clumen/image/frame_format.h>

#include "modules/lens/document.h"

namespace clumen::lens {
namespace {

int read_count(std::string_view word, std::string_view what, int least, int most) {
    const auto value = parse_number(trim(word));
    if (!value || *value < least || *value > most || *value != std::floor(*value))
        fail(ErrorCode::BadData, "its {} is '{:.20}', but must be a whole number from {} to {}", what,
             trim(word), least, most);
    return static_cast<int>(*value);
}

size_t count_of(const NumberArray& array) {
    return static_cast<size_t>(array.width) * array.height * array.channels;
}

template <typename T>
void read_values(std::string_view bytes, NumberArray& array) {
    if (bytes.size() < count_of(array) * sizeof(T))
        fail(ErrorCode::BadData, "it is cut short: {}x{} needs {} bytes of data, but it has {}", array.width,
             array.height, count_of(array) * sizeof(T), bytes.size());
    array.is_integer = std::is_integral_v<T>;
    array.values.resize(count_of(array));
    for (size_t i = 0; i < array.values.size(); ++i) {
        T value;
        std::memcpy(&value, bytes.data() + i * sizeof(T), sizeof(T));
        array.values[i] = static_cast<float>(value);
    }
}

NumberArray read_npy(std::string_view bytes) {
    // The header is a Python dictionary on one line.
    const size_t end = bytes.find('\n', bytes.find('}', 10));
    const std::string_view header = bytes.substr(0, end);
    const auto value_of = [&](std::string_view key, char open, char close) {
        const size_t start = header.find(open, header.find(':', header.find(key)));
        if (start == std::string_view::npos || end == std::string_view::npos)
            fail(ErrorCode::BadData, "its NumPy header has no {}", key);
        return header.substr(start + 1, header.find(close, start + 1) - start - 1);
    };
    const std::vector<std::string> shape = split(value_of("shape", '(', ')'), ',');
    if (shape.size() != 2 && shape.size() != 3)
        fail(ErrorCode::BadData, "its shape must be (rows, columns) or (rows, columns, 2)");
    if (header.find("True") != std::string_view::npos)
        fail(ErrorCode::BadData, "it is in Fortran's order; save numpy.ascontiguousarray of it");
    NumberArray array{.width = read_count(shape[1], "width", min_frame_size, max_frame_size),
                      .height = read_count(shape[0], "height", min_frame_size, max_frame_size),
                      .channels = shape.size() == 3 ? read_count(shape[2], "last dimension", 1, 2) : 1};

    const std::map<std::string_view, void (*)(std::string_view, NumberArray&)> readers{
        {"<f4", read_values<float>},    {"<f8", read_values<double>},  {"<i2", read_values<int16_t>},
        {"<u2", read_values<uint16_t>}, {"<i4", read_values<int32_t>}, {"<i8", read_values<int64_t>}};
    const std::string_view type = value_of("descr", '\'', '\'');
    if (!readers.contains(type)) fail(ErrorCode::BadData, "its type is '{:.20}'; save it as float32", type);
    readers.at(type)(bytes.substr(end + 1), array);
    return array;
}

/// Takes the next word of a PGM file off `bytes`, with the one space after it.
std::string_view take_word(std::string_view& bytes) {
    const auto skip_to = [&](size_t place) { bytes.remove_prefix(std::min(place, bytes.size())); };
    constexpr std::string_view spaces = " \t\r\n";
    for (skip_to(bytes.find_first_not_of(spaces)); bytes.starts_with('#');
         skip_to(bytes.find_first_not_of(spaces)))
        skip_to(bytes.find('\n'));
    const std::string_view word = bytes.substr(0, bytes.find_first_of(spaces));
    skip_to(word.size() + 1);
    return word;
}

NumberArray read_pgm(std::string_view bytes) {
    const bool is_text = take_word(bytes) == "P2";
    NumberArray array{.width = read_count(take_word(bytes), "width", min_frame_size, max_frame_size),
                      .height = read_count(take_word(bytes), "height", min_frame_size, max_frame_size),
                      .is_integer = true};
    const int greatest = read_count(take_word(bytes), "greatest value", 1, UINT16_MAX);
    if (is_text) {
        while (array.values.size() < count_of(array))
            array.values.push_back(read_count(take_word(bytes), "next value", 0, UINT16_MAX));
    } else if (greatest <= UINT8_MAX) {
        read_values<uint8_t>(bytes, array);
    } else {
        read_values<uint16_t>(bytes, array);
        for (float& value : array.values) value = __builtin_bswap16(static_cast<uint16_t>(value));
    }
    return array;
}

std::vector<NumberArray> read_storage(const Document& document) {
    std::vector<NumberArray> arrays;
    for (const std::string& key : document.matrices()) {
        const Document::Entry& data = *document.find({key});
        const Document::Entry* type = document.find({key + ".dt"});
        NumberArray array{key,
                          document.find({key + ".cols"})->integer(0, max_frame_size),
                          document.find({key + ".rows"})->integer(0, max_frame_size),
                          type && type->word.starts_with('2') ? 2 : 1,
                          type && type->word.find_first_of("fdh") == std::string::npos,
                          {data.numbers().begin(), data.numbers().end()}};
        // A camera's matrices are often kept beside its maps.
        if (std::min(array.width, array.height) < min_frame_size || array.width * array.height <= 16)
            continue;
        if (array.values.size() != count_of(array))
            data.refuse(formatted("has {} numbers, not {}", array.values.size(), count_of(array)));
        arrays.push_back(std::move(array));
    }
    if (arrays.empty())
        fail(ErrorCode::BadData, "it holds no map; it must be OpenCV's YAML or XML, .npy or PGM");
    return arrays;
}

}  // namespace

std::vector<NumberArray> parse_arrays(std::string_view name, std::string_view bytes) {
    const bool is_npy = bytes.starts_with("\x93NUMPY");
    const bool is_pgm = bytes.starts_with("P2") || bytes.starts_with("P5");
    if (bytes.starts_with("PK\x03") || bytes.starts_with("\x1f\x8b"))
        fail(ErrorCode::BadData, "map {} is an archive; unpack it first", name);
    const std::string text = is_npy || is_pgm ? "" : normalise_text(name, bytes);
    try {
        if (!is_npy && !is_pgm) return read_storage(Document::parse(text));
        std::vector<NumberArray> arrays(1);
        arrays[0] = is_npy ? read_npy(bytes) : read_pgm(bytes);
        arrays[0].name = name;
        return arrays;
    } catch (const Error& error) {
        fail(error.code(), "map {}: {}", name, error.what());
    }
}

NumberArray remap_table(std::vector<NumberArray> arrays) {
    const NumberArray& first = arrays.front();
    const NumberArray& second = arrays.back();
    if (arrays.size() == 1 && first.channels == 2) return std::move(arrays[0]);
    const bool is_fixed_point = first.channels == 2 && first.is_integer && second.is_integer;
    if (arrays.size() != 2 || first.width != second.width || first.height != second.height ||
        second.channels != 1 || (first.channels != 1 && !is_fixed_point)) {
        std::vector<std::string> found;
        found.reserve(arrays.size());
        for (const NumberArray& array : arrays)
            found.push_back(
                formatted("{} ({}x{}x{})", array.name, array.width, array.height, array.channels));
        fail(ErrorCode::BadData,
             "a table is one map of x and y, or a map of x and a map-y of the same size; found {}",
             join(found, ", "));
    }

    NumberArray table{first.name, first.width, first.height, 2};
    table.values.reserve(count_of(table));
    for (size_t i = 0; i < second.values.size(); ++i) {
        // OpenCV's second fixed-point map has five bits of x's fraction, and above them five of y's.
        const float code = second.values[i];
        const int bits = is_fixed_point && std::abs(code) <= UINT16_MAX ? static_cast<int>(code) : 0;
        table.values.push_back(first.values[i * first.channels] + (bits & 31) / 32.0F);
        table.values.push_back(is_fixed_point ? first.values[2 * i + 1] + (bits >> 5 & 31) / 32.0F
                                              : second.values[i]);
    }
    return table;
}

}  // namespace clumen::lens
