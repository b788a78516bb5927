#include <algorithm>
#include <charconv>

#include <clumen/base/text.h>
#include <clumen/cl/source_lines.h>

namespace clumen {
namespace {

constexpr size_t npos = std::string_view::npos;

bool skip(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

/// Takes the digits at the start of `text`. Zero if there are none.
int take_number(std::string_view& text) {
    int number = 0;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
    return number;
}

/// Takes a string or character literal, or as much of one as the line holds: prose has lone apostrophes.
std::string_view take_literal(std::string_view& text) {
    size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    const std::string_view literal = text.substr(0, end + (end < text.size() && text[end] == text[0]));
    text.remove_prefix(literal.size());
    return literal;
}

/// Takes one line, and returns its code.
std::string take_code(std::string_view& text, bool& unclosed) {
    std::string code;
    while (!text.empty() && !skip(text, "\n")) {
        if (skip(text, "\\\n")) continue;
        if (skip(text, "/*")) {
            const size_t end = text.find("*/");
            unclosed = end == npos;
            text.remove_prefix(unclosed ? text.size() : end + 2);
            code += ' ';
        } else if (skip(text, "//")) {
            size_t end = text.find('\n');
            while (end != npos && end > 0 && text[end - 1] == '\\') end = text.find('\n', end + 1);
            text.remove_prefix(std::min(end, text.size()));
        } else if (text[0] == '"' || text[0] == '\'') {
            code += take_literal(text);
        } else {
            const auto is_special = [](char c) {
                return c == '\n' || c == '/' || c == '\\' || c == '"' || c == '\'';
            };
            const size_t plain = std::find_if(text.begin() + 1, text.end(), is_special) - text.begin();
            code += text.substr(0, plain);
            text.remove_prefix(plain);
        }
    }
    return code;
}

}  // namespace

std::vector<SourceLine> source_lines(std::string_view text) {
    std::vector<SourceLine> lines;
    while (!text.empty()) {
        SourceLine& line = lines.emplace_back(SourceLine{text});
        const std::string whole = take_code(text, line.unclosed);
        line.text.remove_suffix(text.size());
        line.height = static_cast<int>(std::ranges::count(line.text, '\n'));
        std::string_view code = trim(whole);
        if (skip(code, "#")) {
            code = trim(code);
            line.directive = code.substr(0, code.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
            code.remove_prefix(line.directive.size());
        }
        line.code = trim(code);
    }
    return lines;
}

void SourcePosition::advance(const SourceLine& passed) {
    std::string_view rest = passed.code;
    const int number = passed.directive == "line" ? take_number(rest) : 0;
    line = number > 0 ? number : line + passed.height;
    rest = trim(rest);
    if (number <= 0 || !skip(rest, "\"")) return;
    file.clear();
    while (!rest.empty() && rest[0] != '"') {
        if (rest.size() > 1) skip(rest, "\\");
        file += rest[0];
        rest.remove_prefix(1);
    }
}

std::string SourcePosition::directive() const {
    std::string escaped;
    for (const char c : file) {
        if (c == '"' || c == '\\') escaped += '\\';
        // Two question marks would begin a trigraph, one of which is a backslash.
        const bool is_unsafe = static_cast<unsigned char>(c) < ' ' || (c == '?' && escaped.ends_with('?'));
        escaped += is_unsafe ? ' ' : c;
    }
    return formatted("#line {} \"{}\"\n", line, escaped);
}

std::string without_folders(std::string_view source) {
    if (source.find("__FILE__") != npos) return std::string(source);
    std::string text;
    for (const std::string& line : split(source, '\n')) {
        const size_t quote = line.find('"');
        const size_t slash = line.rfind('/');
        const bool has_folder =
            line.starts_with("#line ") && line.ends_with('"') && slash != npos && slash > quote;
        text += (has_folder ? line.substr(0, quote + 1) + line.substr(slash + 1) : line) + '\n';
    }
    return text;
}

std::string locate_messages(std::string_view log, std::string_view source) {
    constexpr std::string_view nvidia_name = "<kernel>:";
    if (log.find(nvidia_name) == npos) return std::string(log);

    std::vector<std::string> positions;
    SourcePosition position{"<source>"};
    for (const SourceLine& line : source_lines(source)) {
        for (int row = 0; row < std::max(line.height, 1); ++row)
            positions.push_back(formatted("{}:{}", position.file, position.line + row));
        position.advance(line);
    }

    std::string located;
    for (size_t start = 0; (start = log.find(nvidia_name)) != npos;) {
        located += log.substr(0, start);
        log.remove_prefix(start + nvidia_name.size());
        std::string_view rest = log;
        if (const int line = take_number(rest); line >= 1 && line <= std::ssize(positions)) {
            located += positions[line - 1];
            log = rest;
        } else {
            located += nvidia_name;
        }
    }
    return located.append(log);
}

}  // namespace clumen
