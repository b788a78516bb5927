#include <clumen/base/text.h>
#include <clumen/pipeline/codegen/source_text.h>

namespace clumen {
namespace {

/// The name in `#include "name"`.
std::optional<std::string_view> included_file(std::string_view line) {
    constexpr std::string_view directive = "#include \"";
    line = trim(line);
    if (!line.starts_with(directive)) return std::nullopt;
    line.remove_prefix(directive.size());
    return line.substr(0, line.find('"'));
}

std::string line_directive(std::string_view name, int line) {
    std::string printable(name);
    std::erase_if(printable, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; });
    return format("#line {} \"{}\"\n", line, printable);
}

}  // namespace

void SourceText::add_file(const CLSource& source) {
    if (added_.emplace(source.name, source.text).second) add_text(source.name, source.text);
}

void SourceText::add_text(std::string_view name, std::string_view text) {
    text_ += line_directive(name, 1);
    for (int number = 1; const std::string& line : split(text, '\n')) {
        ++number;
        if (const auto file = included_file(line)) {
            add_file(CLSource::builtin(*file));
            text_ += line_directive(name, number);
        } else {
            text_ += line + '\n';
        }
    }
}

}  // namespace clumen
