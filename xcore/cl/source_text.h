#pragma once

#include <map>
#include <set>
#include <vector>

#include <clumen/cl/source.h>

namespace clumen {

/// Joins OpenCL C files into one text with no `#include` left, so that the text alone keys the binary cache.
/// `#line` directives in it lead compiler messages back to the files.
///
/// An included name is looked for beside the including file, then among the headers given in memory, then in
/// the include folders, then among clumen's own files. One that is not found becomes an `#error`, so it does
/// no harm in a branch that the compiler skips.
class CLUMEN_API SourceText {
public:
    /// Both hold for the files added afterwards.
    void add_header(CLSource header);
    void add_include_folder(std::filesystem::path folder);

    /// Adds `source` unless it is there already.
    void add_file(const CLSource& source);
    /// Adds `text` whether or not it is.
    void add_text(std::string_view name, std::string_view text);

    const std::string& text() const noexcept { return text_; }
    /// The files on disk that are in the text, each once.
    const std::vector<std::filesystem::path>& files() const noexcept { return files_; }

private:
    class Expander;

    /// What is known of a file that has been met.
    struct Record {
        size_t id = 0;
        bool once = false;
        /// A copy of it lies in a branch that the compiler may skip.
        bool conditional = false;
        bool open = false;
    };

    std::vector<CLSource> headers_;
    std::vector<std::filesystem::path> folders_;
    /// By real path or name, and text.
    std::map<std::pair<std::string, std::string>, Record> records_;
    /// The files in the text: first outside all conditionals, then in each branch that is open.
    std::vector<std::set<size_t>> branches_{1};
    std::vector<std::filesystem::path> files_;
    std::string text_;
};

}  // namespace clumen
