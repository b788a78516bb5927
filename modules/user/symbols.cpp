#include "modules/user/symbols.h"

#include <algorithm>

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

/// Passes over the bracket at `index` and what it holds. Returns how many comma-separated items that is.
int skip_brackets(const std::vector<Token>& tokens, size_t& index) {
    int items = 1;
    for (int depth = 0; index < tokens.size(); ++index) {
        const char c = tokens[index].text[0];
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        items += depth == 1 && c == ',';
        if (depth == 0) break;
    }
    return items;
}

}  // namespace

Symbols Symbols::scan(std::string_view text) {
    Symbols symbols;
    const std::vector<Token> tokens = tokenise(text, symbols.macros);
    const auto at = [&](size_t index) {
        return index < tokens.size() ? tokens[index].text : std::string_view();
    };
    bool in_initialiser = false;
    for (size_t index = 0; index < tokens.size(); ++index) {
        const std::string_view token = at(index);
        const std::string_view next = at(index + 1);
        if (token == "=" || token == "," || token == ";") in_initialiser = token == "=";
        if (token == "(" || token == "[" || token == "{") skip_brackets(tokens, index);
        if (in_initialiser || !is_name(token)) continue;
        if (next == "=" || next == "[" || next == ";" || next == ",") symbols.names.emplace_back(token);
        if (next != "(") continue;
        Function function{std::string(token), std::string(at(index - 1)), 0, tokens[index].line};
        function.arguments = skip_brackets(tokens, ++index);
        if (at(index + 1) != "{") continue;
        symbols.names.push_back(function.name);
        symbols.functions.push_back(std::move(function));
    }
    return symbols;
}

}  // namespace clumen
