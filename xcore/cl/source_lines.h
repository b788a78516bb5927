// OpenCL C as the preprocessor sees it: lines, comments and directives.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clumen {

/// A line, with those that backslashes and block comments join to it.
struct SourceLine {
    std::string_view text;
    /// How many lines of the file it takes.
    int height = 0;
    /// "include" for `#  include "a.h" // why`. Empty for all but directives.
    std::string directive;
    /// What is left without comments, the directive's name and the blanks at either end.
    std::string code;
    /// The text ends inside a block comment.
    bool unclosed = false;
};

/// The lines point into `text`.
std::vector<SourceLine> source_lines(std::string_view text);

/// A line of a file, as compiler messages name it.
struct SourcePosition {
    std::string file;
    int line = 1;

    /// Moves on to what follows `passed`, which may be a `#line`.
    void advance(const SourceLine& passed);
    /// The `#line` that gives the next line this position.
    std::string directive() const;
};

/// `source` with no folders in its `#line` directives, unless it could tell through `__FILE__`.
std::string without_folders(std::string_view source);

/// Some compilers ignore `#line`, and count the lines of the whole text under a name of their own. This puts
/// the positions that the `#line` directives of `source` give into such a compiler's `log`.
std::string locate_messages(std::string_view log, std::string_view source);

}  // namespace clumen
