#include "modules/lens/document.h"

#include <cmath>

#include <clumen/base/text.h>

namespace clumen::lens {
namespace {

std::string plain(std::string_view key) {
    std::string letters = lowercase(key);
    std::erase(letters, '_');
    return letters;
}

/// OpenCV puts C++'s comments in its JSON.
std::string with_yaml_comments(std::string_view json) {
    std::string text(json);
    for (size_t at = text.find(" //"); at != std::string::npos; at = text.find(" //", at)) text[++at] = '#';
    return text;
}

}  // namespace

const std::vector<double>& Document::Entry::numbers() const {
    if (word.starts_with("$base64$")) refuse("is in Base64; save it without FileStorage::BASE64");
    if (!word.empty()) refuse(formatted("has '{:.40}', which is not a number", word));
    return values;
}

int Document::Entry::integer(int least, int most) const {
    if (numbers().size() != 1 || values[0] != std::round(values[0]) || values[0] < least || values[0] > most)
        refuse(formatted("must be a whole number from {} to {}", least, most));
    return static_cast<int>(values[0]);
}

void Document::Entry::refuse(std::string_view problem) const {
    fail(ErrorCode::BadData, "line {}: {} {}", line, key, problem);
}

Document Document::parse(std::string_view text) {
    Document document;
    if (trim(text).starts_with('<'))
        read_xml(text, document);
    else
        read_yaml(trim(text).starts_with('{') ? with_yaml_comments(text) : text, document);
    document.latest_ = nullptr;
    return document;
}

const Document::Entry* Document::find(const std::vector<std::string>& keys) const {
    for (const std::string& key : keys)
        for (const std::string& spelling : {plain(key) + ".data", plain(key)})
            if (const auto found = entries_.find(spelling); found != entries_.end()) return &found->second;
    return nullptr;
}

std::vector<std::string> Document::matrices() const {
    std::vector<std::string> keys;
    for (const auto& [key, entry] : entries_) {
        const std::string parent = entry.key.substr(0, entry.key.rfind('.'));
        if (key.ends_with(".data") && find({parent + ".rows"}) && find({parent + ".cols"}))
            keys.push_back(parent);
    }
    return keys;
}

void Document::add(const std::string& key, int line, std::string_view value) {
    if (!latest_ || latest_->key != key)
        latest_ = &entries_.try_emplace(plain(key), Entry{key, line}).first->second;
    if (const auto number = parse_number(value)) return latest_->values.push_back(*number);
    if (const std::string word = lowercase(value); word == ".nan" || word == ".inf" || word == "-.inf")
        return latest_->values.push_back(NAN);
    if (latest_->word.empty()) latest_->word = value;
}

}  // namespace clumen::lens
