#include "modules/common/json_field.h"

#include <cmath>
#include <set>

#include <nlohmann/json.hpp>

namespace clumen {
namespace {

using Json = nlohmann::json;

constexpr size_t max_depth = 64;

/// Finds what the library lets through, and builds nothing. Its parser with a callback would take time in
/// proportion to the square of a list's length.
class Proofreader : public nlohmann::json_sax<Json> {
public:
    bool null() override { return true; }
    bool boolean(bool) override { return true; }
    bool number_integer(number_integer_t) override { return true; }
    bool number_unsigned(number_unsigned_t) override { return true; }
    bool number_float(number_float_t, const string_t&) override { return true; }
    bool string(string_t&) override { return true; }
    bool binary(binary_t&) override { return true; }
    bool start_object(size_t) override { return open(); }
    bool start_array(size_t) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        last_key_ = name;
        if (!keys_.back().insert(name).second) fail(ErrorCode::BadData, "'{:.100}' is given twice", name);
        return true;
    }

    bool parse_error(size_t, const std::string&, const Json::exception& error) override {
        // The library's messages begin with a code in brackets.
        const std::string_view message = error.what();
        fail(ErrorCode::BadData, "it is not valid JSON{}: {:.200}",
             last_key_.empty() ? "" : formatted(" after '{:.100}'", last_key_),
             trim(message.substr(message.find(']') + 1)));
    }

private:
    bool open() {
        if (keys_.size() == max_depth) fail(ErrorCode::BadData, "it is nested over {} deep", max_depth);
        keys_.emplace_back();
        return true;
    }

    bool close() {
        keys_.pop_back();
        return true;
    }

    /// Of each object or list that is open.
    std::vector<std::set<std::string>> keys_;
    std::string last_key_;
};

}  // namespace

JsonField JsonField::parse(const std::string& text) {
    if (trim(text).empty()) fail(ErrorCode::BadData, "it is empty");
    if (text.size() > most_mebibytes << 20)
        fail(ErrorCode::BadData, "it is over the limit of {} MiB", most_mebibytes);
    Proofreader proofreader;
    Json::sax_parse(text, &proofreader, Json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
    return {std::make_shared<Json>(Json::parse(text, nullptr, true, /*ignore_comments=*/true)), ""};
}

bool JsonField::is_list() const {
    return value_->is_array();
}

bool JsonField::is_object() const {
    return value_->is_object();
}

bool JsonField::has(const std::string& key) const {
    expect(is_object(), "an object");
    return value_->contains(key);
}

std::vector<std::string> JsonField::keys() const {
    expect(is_object(), "an object");
    std::vector<std::string> names;
    for (const auto& entry : value_->items()) names.push_back(entry.key());
    return names;
}

void JsonField::allow_only(const std::vector<std::string>& known) const {
    for (const std::string& key : keys())
        if (std::ranges::count(known, key) == 0)
            fail(ErrorCode::BadData, "unknown key '{}'; {}", path_to(key), suggest(key, known));
}

JsonField JsonField::operator[](const std::string& key) const {
    if (!has(key)) fail(ErrorCode::BadData, "{} is missing", path_to(key));
    return {{value_, &value_->at(key)}, path_to(key)};
}

std::optional<JsonField> JsonField::find(const std::string& key) const {
    return has(key) ? std::optional((*this)[key]) : std::nullopt;
}

std::vector<JsonField> JsonField::items() const {
    expect(is_list(), "a list");
    if (value_->empty()) refuse("is empty");
    std::vector<JsonField> fields;
    for (const Json& item : *value_)
        fields.push_back({{value_, &item}, formatted("{}[{}]", path_, fields.size())});
    return fields;
}

std::string JsonField::text() const {
    expect(value_->is_string(), "text");
    return value_->get<std::string>();
}

bool JsonField::flag() const {
    return value_->is_boolean() ? value_->get<bool>() : integer({0, 1}) == 1;
}

double JsonField::number(Limits limits) const {
    expect(value_->is_number(), "a number");
    const auto value = value_->get<double>();
    if (value < limits.least || value > limits.most)
        refuse(formatted("is {}, but must be from {} to {}", value, limits.least, limits.most));
    return value;
}

double JsonField::number_or(const std::string& key, Limits limits, double otherwise) const {
    return has(key) ? (*this)[key].number(limits) : otherwise;
}

int JsonField::integer(Limits limits) const {
    const double value = number(limits);
    expect(value == std::round(value), "a whole number");
    return static_cast<int>(value);
}

std::vector<double> JsonField::numbers(size_t count, Limits limits) const {
    expect(is_list(), formatted("a list of {} numbers", count));
    if (value_->size() != count) refuse(formatted("must have {} numbers, but has {}", count, value_->size()));
    std::vector<double> values;
    for (const JsonField& item : items()) values.push_back(item.number(limits));
    return values;
}

void JsonField::refuse(std::string_view problem) const {
    fail(ErrorCode::BadData, "{} {}", path_.empty() ? "it" : path_, problem);
}

std::string JsonField::path_to(const std::string& key) const {
    return path_.empty() ? key : formatted("{}.{}", path_, key);
}

void JsonField::expect(bool found, std::string_view kind) const {
    if (found) return;
    const std::string given = is_list() ? "a list" : is_object() ? "an object" : value_->dump();
    refuse(formatted("must be {}, not {:.40}", kind, given));
}

}  // namespace clumen
