#include "modules/user/symbols.h"

#include <algorithm>
#include <span>

#include <clumen/base/text.h>

namespace clumen {
namespace {

struct Token {
    std::string_view text;
    int line;
};

bool in_word(char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_name(std::string_view text) {
    return !text.empty() && in_word(text[0]) && text[0] > '9' && !text.starts_with("__");
}

/// The length of the comment, literal, word or single character that `text` starts with.
size_t lexeme_length(std::string_view text) {
    if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
    if (text.starts_with("\\\n")) return 2;
    size_t length = 1;
    if (text[0] == '"' || text[0] == '\'') {
        while (length < text.size() && text[length] != text[0] && text[length] != '\n')
            length += 1 + (text[length] == '\\');
        return std::min(length + 1, text.size());
    }
    while (in_word(text[0]) && length < text.size() && in_word(text[length])) ++length;
    return length;
}

/// The tokens outside directives. The names that `#define` gives go to `macros`.
std::vector<Token> tokenise(std::string_view text, std::vector<std::string>& macros) {
    std::vector<Token> tokens;
    std::vector<std::string_view> directive;
    for (int line = 1; !text.empty();) {
        const std::string_view lexeme = text.substr(0, lexeme_length(text));
        text.remove_prefix(lexeme.size());
        line += static_cast<int>(std::ranges::count(lexeme, '\n'));
        if (lexeme == "\n") directive.clear();
        if (lexeme[0] <= ' ' || lexeme[0] == '\\' || (lexeme[0] == '/' && lexeme.size() > 1)) continue;
        if (lexeme != "#" && directive.empty()) {
            tokens.push_back({lexeme, line});
            continue;
        }
        directive.push_back(lexeme);
        if (directive.size() == 3 && directive[1] == "define") macros.emplace_back(lexeme);
    }
    return tokens;
}

using Item = std::span<const Token>;

/// Passes over the bracket at `index` and what it holds. Returns that, split at its commas.
std::vector<Item> read_brackets(const std::vector<Token>& tokens, size_t& index) {
    std::vector<Item> items;
    size_t start = index + 1;
    for (int depth = 0; index < tokens.size(); ++index) {
        const char c = tokens[index].text[0];
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        if (depth != 0 && (depth != 1 || c != ',')) continue;
        if (index > start) items.emplace_back(&tokens[start], index - start);
        start = index + 1;
        if (depth == 0) break;
    }
    return items;
}

void find_farthest_tap(const std::vector<Token>& tokens, Symbols& symbols) {
    for (size_t index = 0; index + 1 < tokens.size(); ++index) {
        if (tokens[index].text != "TAP" || tokens[index + 1].text != "(") continue;
        size_t bracket = index + 1;
        for (Item offset : read_brackets(tokens, bracket)) {
            if (offset[0].text == "-") offset = offset.subspan(1);
            const double distance = offset.size() == 1 ? parse_number(offset[0].text).value_or(0) : 0;
            if (distance <= symbols.farthest_tap) continue;
            symbols.farthest_tap = static_cast<int>(std::min(distance, 1e6));
            symbols.farthest_tap_line = tokens[index].line;
        }
    }
}

/// At the name before a bracket, which starts a function if a body follows.
void read_function(const std::vector<Token>& tokens, size_t& index, Symbols& symbols) {
    Symbols::Function function{std::string(tokens[index].text),
                               index ? std::string(tokens[index - 1].text) : "",
                               {},
                               tokens[index].line};
    for (const Item item : read_brackets(tokens, ++index))
        function.arguments.push_back(
            {item.size() > 1 ? std::string(item[item.size() - 2].text) : "", std::string(item.back().text)});
    if (index + 1 >= tokens.size() || tokens[index + 1].text != "{") return;
    symbols.names.push_back(function.name);
    symbols.functions.push_back(std::move(function));
}

}  // namespace

Symbols Symbols::scan(std::string_view text) {
    Symbols symbols;
    const std::vector<Token> tokens = tokenise(text, symbols.macros);
    find_farthest_tap(tokens, symbols);
    const auto at = [&](size_t index) {
        return index < tokens.size() ? tokens[index].text : std::string_view();
    };
    const auto is_one_of = [](std::string_view token, std::string_view marks) {
        return token.size() == 1 && marks.find(token) != std::string_view::npos;
    };
    bool in_initialiser = false;
    for (size_t index = 0; index < tokens.size(); ++index) {
        const std::string_view token = at(index);
        if (is_one_of(token, "=,;")) in_initialiser = token == "=";
        if (is_one_of(token, "([{")) {
            const bool enumerators = token == "{" && (at(index - 1) == "enum" || at(index - 2) == "enum");
            for (const Item item : read_brackets(tokens, index))
                if (enumerators) symbols.names.emplace_back(item[0].text);
        }
        if (in_initialiser || !is_name(token) || token == "struct" || token == "union" || token == "enum")
            continue;
        if (is_one_of(at(index + 1), "=[;,{")) symbols.names.emplace_back(token);
        if (at(index + 1) == "(") read_function(tokens, index, symbols);
    }
    return symbols;
}

}  // namespace clumen
