#pragma once

#include <set>

#include <clumen/pipeline/stage.h>

namespace clumen {

/// Joins OpenCL C files into one text with no `#include` left, so that the text alone keys the binary cache.
class SourceText {
public:
    /// Adds `source` and the built-in files that it includes, each only the first time.
    void add_file(const CLSource& source);
    void add_text(std::string_view name, std::string_view text);

    const std::string& text() const noexcept { return text_; }

private:
    std::set<std::pair<std::string, std::string>> added_;
    std::string text_;
};

}  // namespace clumen
