#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

namespace clumen::io {

/// A file, a pipe or, as "-", standard input. Failures throw, with its name.
class InputFile {
public:
    /// Once `stop` is requested, a pipe reads as ended instead of waiting for more.
    explicit InputFile(const std::string& path, std::stop_token stop = {});
    InputFile(InputFile&& other) noexcept;
    InputFile& operator=(InputFile&&) = delete;
    ~InputFile();

    const std::string& path() const { return path_; }
    /// For messages.
    std::string name() const;
    /// Only a regular file has a size, and can seek.
    std::optional<uint64_t> size() const { return size_; }
    uint64_t position() const { return position_; }
    /// Whether opening the path again gives the same bytes.
    bool repeatable() const { return size_ && path_ != "-"; }
    bool stopped() const { return stop_.stop_requested(); }

    /// The next `count` bytes, or all that are left, without consuming them.
    std::string_view peek(size_t count);
    /// Waits only for the first byte. Zero means the end.
    size_t read_some(std::span<uint8_t> bytes);
    /// These two return less than was asked for only at the end.
    size_t read(std::span<uint8_t> bytes);
    size_t skip(size_t count);
    void seek(uint64_t position);

private:
    size_t read_descriptor(void* bytes, size_t count) const;

    std::string path_;
    std::stop_token stop_;
    int descriptor_;
    std::optional<uint64_t> size_;
    uint64_t origin_ = 0;  ///< Standard input may be a file that another program has read a part of.
    uint64_t position_ = 0;
    std::string peeked_;
};

}  // namespace clumen::io
