// YAML and XML as OpenCV and ROS write them, reduced to what is under each key.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clumen::lens {

/// Whatever is wrong throws `BadData`, with the line.
class Document {
public:
    static constexpr int max_depth = 32;

    struct Entry {
        /// As the file spells it, with a dot after each key that it is under.
        std::string key;
        int line = 0;
        /// Of a list, or of lists in a list, in order. OpenCV's `.Nan` and `.Inf` are not a number.
        std::vector<double> values;
        /// The first value that is no number.
        std::string word;

        const std::vector<double>& numbers() const;
        /// There must be just one.
        int integer(int least, int most) const;
        /// `problem` follows the line and the key.
        [[noreturn]] void refuse(std::string_view problem) const;
    };

    /// XML if it begins as that does, and otherwise YAML, of which JSON is a part.
    static Document parse(std::string_view text);

    /// The first of `keys` that is there, whatever its letter case and underscores. For a matrix, its data.
    const Entry* find(const std::vector<std::string>& keys) const;
    /// The keys of the matrices, in alphabetical order.
    std::vector<std::string> matrices() const;

    /// For the parsers.
    void add(const std::string& key, int line, std::string_view value);

private:
    std::map<std::string, Entry> entries_;
    /// A table may have millions of values under one key.
    Entry* latest_ = nullptr;
};

/// Each throws `Unsupported` in a build without its library.
void read_yaml(std::string_view text, Document& document);
void read_xml(std::string_view text, Document& document);

}  // namespace clumen::lens
