// Names of files, as users give them. "-" is standard input or output; nothing is ever a URL.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clumen::io {

/// In lower case, without the dot.
std::string extension_of(const std::string& path);

/// For messages.
std::string input_name(const std::string& path);
std::string output_name(const std::string& path);

/// Throws "cannot `verb` `name`", with the reason that `errno` gives.
[[noreturn]] void fail_system(std::string_view verb, const std::string& name);

/// The first of `outputs` that is, under whatever name, the same regular file as one of `inputs`.
std::optional<std::string> find_same_file(const std::vector<std::string>& inputs,
                                          const std::vector<std::string>& outputs);

/// Throws if there is such an output. `role` is what the message calls it.
void refuse_overwriting(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs,
                        std::string_view role = "output");

/// For outputs, which may not exist yet.
bool same_place(const std::string& a, const std::string& b);

/// A file name with a place for a frame's number, such as `shot%04d.png`.
class NumberedName {
public:
    /// The place is `%d` or `%0Nd` in the last part of the path, with no letter after it. So `100%done.png`
    /// and `my%20dog.png` are plain names.
    static std::optional<NumberedName> parse(const std::string& path);

    std::string path(int64_t number) const;
    /// The files that there are, by rising number.
    std::vector<std::string> existing() const;

private:
    std::string before_;
    std::string after_;
    int digits_ = 1;
};

}  // namespace clumen::io
