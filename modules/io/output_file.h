#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace clumen::io {

/// Where output goes. A regular file is written with no name, or else a temporary one, and takes its own only
/// at `commit`, so a failure leaves what was there. Devices, pipes and "-" (standard output) are written in
/// place.
class OutputFile {
public:
    /// Without `overwrite`, refuses a regular file that exists.
    OutputFile(const std::string& path, bool overwrite);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    /// For messages.
    const std::string& name() const { return name_; }
    /// Written in place, so it cannot seek.
    bool is_stream() const { return target_.empty(); }

    void write(std::span<const uint8_t> bytes);
    void write(std::string_view text);
    /// As `lseek`.
    int64_t seek(int64_t offset, int whence);
    void commit();

    /// For a process that is about to end without unwinding: removes every unfinished file, and blocks any
    /// thread that would start or finish another.
    static void abandon_all();

private:
    void open_in_place(const std::string& path, bool is_standard_output);
    void open_temporary(const std::string& path);

    std::string name_;
    bool overwrite_;
    /// It gets the temporary name only at `commit`.
    bool is_unnamed_ = false;
    std::string target_;
    std::string temporary_;
    int descriptor_ = -1;
};

/// Throws the error for an output that exists and may not be overwritten.
[[noreturn]] void fail_exists(const std::string& name);

}  // namespace clumen::io
