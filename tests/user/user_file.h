#pragma once

#include <fstream>

#include "tests/support/folders.h"
#include "tests/support/run.h"

namespace clumen::test {

/// The `kernel` handler on a file of examples/.
inline std::string example(const std::string& name) {
    return "kernel file='" + (source_folder / "examples" / name).string() + "'";
}

/// A user's file in a folder of its own.
class UserFile {
public:
    explicit UserFile(const std::string& text) { save(text); }

    void save(const std::string& text) { save_as(path_, text); }
    void save_beside(const std::string& name, const std::string& text) {
        save_as(folder_.path() / name, text);
    }

    std::string path() const { return path_; }
    std::string handler() const { return "kernel file='" + path() + "'"; }

private:
    /// Each save gets a later time, however coarse the file system's clock is.
    void save_as(const std::filesystem::path& path, const std::string& text) {
        std::ofstream(path, std::ios::binary) << text;
        time_ += std::chrono::seconds(2);
        std::filesystem::last_write_time(path, time_);
    }

    TemporaryFolder folder_;
    std::filesystem::path path_ = folder_.path() / "my stage.cl";
    std::filesystem::file_time_type time_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace clumen::test
