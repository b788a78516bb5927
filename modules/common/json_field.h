// JSON that a person may have edited, read so that each complaint names the key.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include <nlohmann/json_fwd.hpp>

#include <clumen/base/text.h>

namespace clumen {

/// Both ends included.
struct Limits {
    double least;
    double most;
};

/// A value, and the way to it from the top of its file. Whatever is wrong throws `BadData`.
class JsonField {
public:
    /// Of a document. A number takes up to 50 times as much memory as text.
    static constexpr size_t most_mebibytes = 16;

    /// Allows comments, and refuses a key that is given twice.
    static JsonField parse(const std::string& text);

    bool is_list() const;
    bool is_object() const;
    bool has(const std::string& key) const;
    std::vector<std::string> keys() const;
    /// Refuses any other key, suggesting the nearest.
    void allow_only(const std::vector<std::string>& known) const;

    JsonField operator[](const std::string& key) const;
    std::optional<JsonField> find(const std::string& key) const;
    /// There must be at least one.
    std::vector<JsonField> items() const;

    std::string text() const;
    /// Also from 0 or 1.
    bool flag() const;
    double number(Limits limits) const;
    double number_or(const std::string& key, Limits limits, double otherwise) const;
    int integer(Limits limits) const;
    std::vector<double> numbers(size_t count, Limits limits) const;

    template <size_t Count>
    std::array<double, Count> array(Limits limits) const {
        std::array<double, Count> values{};
        std::ranges::copy(numbers(Count, limits), values.begin());
        return values;
    }

    /// `problem` follows the field's name: "must be a number".
    [[noreturn]] void refuse(std::string_view problem) const;

private:
    JsonField(std::shared_ptr<const nlohmann::json> value, std::string path)
        : value_(std::move(value)), path_(std::move(path)) {}

    std::string path_to(const std::string& key) const;
    void expect(bool found, std::string_view kind) const;

    /// Keeps the whole document alive.
    std::shared_ptr<const nlohmann::json> value_;
    std::string path_;
};

}  // namespace clumen
