#include <algorithm>
#include <optional>

#include <clumen/base/files.h>
#include <clumen/base/text.h>
#include <clumen/cl/embedded_files.h>
#include <clumen/cl/source_lines.h>
#include <clumen/cl/source_text.h>

namespace clumen {
namespace fs = std::filesystem;
namespace {

using Lines = std::vector<SourceLine>;

/// Headers with no guard can double the text at each level.
constexpr size_t max_text_bytes = size_t{32} << 20;

/// Of one file, with all that it includes.
constexpr int max_includes = 10000;
constexpr int max_include_depth = 200;

enum class Place { Memory, Disk, BuiltIn };

struct File {
    CLSource source;
    Place place;
};

bool is_file(const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent);
}

File classify(std::string_view name, std::string_view text) {
    const EmbeddedFile* own = find_embedded_file(name);
    if (own && own->text == text) return {CLSource::builtin(name), Place::BuiltIn};
    return {{std::string(name), normalise_text(name, text)}, is_file(name) ? Place::Disk : Place::Memory};
}

bool opens_conditional(const SourceLine& line) {
    return line.directive == "if" || line.directive == "ifdef" || line.directive == "ifndef";
}

bool starts_other_branch(const SourceLine& line) {
    return line.directive == "else" || line.directive.starts_with("elif");
}

bool is_pragma_once(const SourceLine& line) {
    return line.directive == "pragma" && line.code == "once";
}

/// The `#ifndef` of an include guard that holds the whole file, or null.
const SourceLine* find_guard(const Lines& lines) {
    std::vector<const SourceLine*> code;
    for (const SourceLine& line : lines)
        if (!line.directive.empty() || !line.code.empty()) code.push_back(&line);
    if (code.size() < 3 || code[0]->directive != "ifndef" || code[1]->directive != "define" ||
        code[1]->code.substr(0, code[1]->code.find_first_of(" \t")) != code[0]->code)
        return nullptr;
    for (int depth = 0; const SourceLine* line : code) {
        depth += opens_conditional(*line) - (line->directive == "endif");
        if (depth == 1 && starts_other_branch(*line)) break;
        if (depth == 0) return line == code.back() ? code[0] : nullptr;
    }
    return nullptr;
}

}  // namespace

/// Conditions are left to the compiler, which alone knows its macros. So a file that must appear once is left
/// out only where an earlier copy is sure to be compiled; other copies get a guard.
class SourceText::Expander {
public:
    explicit Expander(SourceText& out) : out_(out) {}

    void add(const File& file, bool once) {
        Record& record = record_of(file);
        record.once |= once || file.place == Place::BuiltIn;
        const auto holds_it = [&](const std::set<size_t>& branch) { return branch.contains(record.id); };
        if (record.once && std::ranges::any_of(out_.branches_, holds_it)) return;
        const Lines lines = source_lines(file.source.text);
        const SourceLine* guard = find_guard(lines);
        record.once |= guard || std::ranges::any_of(lines, is_pragma_once);
        if (record.open)
            return complain(formatted("{} includes itself; give it #pragma once", file.source.name));

        record.conditional |= out_.branches_.size() > 1;
        out_.branches_.back().insert(record.id);
        const bool wrapped = record.once && record.conditional;
        if (wrapped) out_.text_ += formatted("#ifndef CLUMEN_FILE_{0}\n#define CLUMEN_FILE_{0}\n", record.id);
        if (++depth_ > max_include_depth)
            fail(ErrorCode::Build, "{}:{}: includes are nested over {} deep", here_.file, here_.line,
                 max_include_depth);
        record.open = true;
        copy(file, lines, guard);
        --depth_;
        record.open = false;
        if (wrapped) out_.text_ += "#endif\n";
    }

    void add_again(const File& file) {
        out_.branches_.front().erase(record_of(file).id);
        record_of(file).conditional = false;
        add(file, false);
    }

private:
    Record& record_of(const File& file) {
        const CLSource& source = file.source;
        std::error_code gone;
        const std::string name =
            file.place == Place::Disk ? fs::canonical(source.name, gone).string() : source.name;
        const auto [entry, is_new] =
            out_.records_.try_emplace({name, source.text}, Record{out_.records_.size()});
        if (is_new && file.place == Place::Disk &&
            std::ranges::count(out_.files_, fs::path(source.name)) == 0)
            out_.files_.emplace_back(source.name);
        return entry->second;
    }

    void copy(const File& file, const Lines& lines, const SourceLine* guard) {
        auto& branches = out_.branches_;
        const size_t outer = branches.size();
        bool includes = false;
        SourcePosition position{file.source.name};
        out_.text_ += position.directive();
        for (const SourceLine& line : lines) {
            if (line.unclosed)
                fail(ErrorCode::Build, "{}:{}: a comment is never closed", position.file, position.line);
            const bool replaced = line.directive == "include" || is_pragma_once(line);
            if (!replaced) out_.text_ += line.text;
            if (line.directive == "include") {
                here_ = position;
                include(file, line.code);
                includes = true;
            }
            const bool ends_branch = starts_other_branch(line) || line.directive == "endif";
            if (ends_branch && branches.size() > outer) branches.pop_back();
            if ((opens_conditional(line) && &line != guard) || starts_other_branch(line))
                branches.emplace_back();
            position.advance(line);
            // A compiler that skips a branch skips the #line directives in it too.
            if (replaced || (ends_branch && includes)) out_.text_ += position.directive();
        }
        branches.resize(outer);
        if (out_.text_.ends_with("\\\n")) out_.text_ += '\n';
        if (out_.text_.size() > max_text_bytes)
            fail(ErrorCode::Build, "{} and what it includes come to over {} MiB; guard the headers",
                 file.source.name, max_text_bytes >> 20);
    }

    void include(const File& from, const std::string& operand) {
        if (++includes_ > max_includes)
            fail(ErrorCode::Build, "{}:{}: there are over {} includes; guard the headers", here_.file,
                 here_.line, max_includes);
        const size_t end = operand.find(operand.starts_with('<') ? '>' : '"', 1);
        if (end == std::string::npos || (operand[0] != '<' && operand[0] != '"'))
            return complain("#include takes a file's name in quotes");
        const std::string name = operand.substr(1, end - 1);
        if (const auto file = find(from, name))
            add(*file, false);
        else
            complain(formatted("cannot find the included file {}", name));
    }

    std::optional<File> find(const File& from, const std::string& name) const {
        if (from.place != Place::BuiltIn) {
            const fs::path beside = fs::path(from.source.name).parent_path() / name;
            if (from.place == Place::Disk && is_file(beside))
                return File{CLSource::load(beside), Place::Disk};
            for (const fs::path& wanted : {beside, fs::path(name)})
                for (const CLSource& header : out_.headers_)
                    if (fs::path(header.name).lexically_normal() == wanted.lexically_normal())
                        return File{header, Place::Memory};
            for (const fs::path& folder : out_.folders_)
                if (is_file(folder / name)) return File{CLSource::load(folder / name), Place::Disk};
            if (fs::path(name).is_absolute() && is_file(name)) return File{CLSource::load(name), Place::Disk};
        }
        if (find_embedded_file(name)) return File{CLSource::builtin(name), Place::BuiltIn};
        return std::nullopt;
    }

    /// A file's name is part of `message`, and must not end the line or open a comment.
    void complain(std::string message) {
        std::ranges::replace_if(
            message, [](unsigned char c) { return c < ' ' || c == '\\' || c == '*' || c == '?'; }, '_');
        out_.text_ += formatted("{}#error {}\n", here_.directive(), message);
    }

    SourceText& out_;
    /// Of the `#include` at hand.
    SourcePosition here_;
    int depth_ = 0;
    int includes_ = 0;
};

void SourceText::add_header(CLSource header) {
    header.text = normalise_text(header.name, header.text);
    headers_.push_back(std::move(header));
}

void SourceText::add_include_folder(fs::path folder) {
    folders_.push_back(std::move(folder));
}

void SourceText::add_file(const CLSource& source) {
    Expander(*this).add(classify(source.name, source.text), true);
}

void SourceText::add_text(std::string_view name, std::string_view text) {
    Expander(*this).add_again(classify(name, text));
}

}  // namespace clumen
