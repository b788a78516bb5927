#include "modules/io/output_file.h"

#include <cstdio>
#include <filesystem>
#include <mutex>
#include <random>
#include <set>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <clumen/base/text.h>

#include "modules/io/path.h"

namespace clumen::io {
namespace fs = std::filesystem;
namespace {

std::mutex unfinished_mutex;
std::set<std::string> unfinished;

/// Replacing a link would cut it, so the file that it leads to is replaced, even one that is yet to be made.
fs::path follow_links(fs::path path) {
    constexpr int most_links = 40;
    std::error_code unreadable;
    for (int links = 0; links < most_links && fs::is_symlink(path, unreadable); ++links)
        path = path.parent_path() / fs::read_symlink(path, unreadable);
    return path;
}

std::string path_of(int descriptor) {
    return formatted("/proc/self/fd/{}", descriptor);
}

}  // namespace

void fail_exists(const std::string& name) {
    fail(ErrorCode::Io, "{} exists, and --no-clobber keeps it", name);
}

OutputFile::OutputFile(const std::string& path, bool overwrite)
    : name_(output_name(path)), overwrite_(overwrite) {
    struct stat status {};
    const bool exists = stat(path.c_str(), &status) == 0;
    if (!exists && errno != ENOENT) fail_system("write", name_);
    // /dev/stdout leads to a regular file when the shell redirects it, perhaps to append.
    const bool is_standard_output = path == "-" || find_same_file({path}, {"-"});
    if (is_standard_output || (exists && !S_ISREG(status.st_mode))) {
        open_in_place(path, is_standard_output);
        return;
    }
    if (exists && !overwrite) fail_exists(name_);
    if (exists && access(path.c_str(), W_OK) != 0) fail_system("write", name_);
    open_temporary(path);
    if (exists) fchmod(descriptor_, status.st_mode & ACCESSPERMS);
}

void OutputFile::open_in_place(const std::string& path, bool is_standard_output) {
    if (is_standard_output && isatty(STDOUT_FILENO))
        fail(ErrorCode::InvalidArgument, "standard output is a terminal; redirect it, or give -o a file");
    descriptor_ = is_standard_output ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail_system("write", name_);
}

void OutputFile::open_temporary(const std::string& path) {
    const fs::path target = follow_links(path);
    target_ = target;
    // Beside the target, since a rename cannot cross file systems.
    temporary_ = target.parent_path() / formatted(".clumen-{:08x}.part", std::random_device{}());
    // A file with no name goes with its process, however that ends. Not every file system has them.
    descriptor_ = open((target.parent_path() / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, DEFFILEMODE);
    is_unnamed_ = descriptor_ >= 0 && access(path_of(descriptor_).c_str(), F_OK) == 0;
    if (is_unnamed_) return;
    if (descriptor_ >= 0) close(descriptor_);
    const std::scoped_lock lock(unfinished_mutex);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (descriptor_ < 0) fail_system("write", name_);
    unfinished.insert(temporary_);
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) close(descriptor_);
    const std::scoped_lock lock(unfinished_mutex);
    if (unfinished.erase(temporary_) > 0) unlink(temporary_.c_str());
}

void OutputFile::write(std::span<const uint8_t> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail_system("write", name_);
        if (written > 0) bytes = bytes.subspan(written);
    }
}

void OutputFile::write(std::string_view text) {
    write({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

int64_t OutputFile::seek(int64_t offset, int whence) {
    const int64_t position = lseek(descriptor_, offset, whence);
    if (position < 0) fail_system("seek in", name_);
    return position;
}

void OutputFile::commit() {
    // After a power cut, the name might otherwise have lost the old contents and not have the new.
    if (!is_stream() && access(target_.c_str(), F_OK) == 0 && fdatasync(descriptor_) != 0 && errno != EINVAL)
        fail_system("write", name_);
    if (is_unnamed_) {
        // A link cannot replace a file, so it takes the temporary name first.
        const std::scoped_lock lock(unfinished_mutex);
        if (linkat(AT_FDCWD, path_of(descriptor_).c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) !=
            0)
            fail_system("write", name_);
        unfinished.insert(temporary_);
    }
    // Network file systems report a full disk as late as this.
    if (close(std::exchange(descriptor_, -1)) != 0) fail_system("write", name_);
    if (is_stream()) return;
    const std::scoped_lock lock(unfinished_mutex);
    int result =
        renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD, target_.c_str(), overwrite_ ? 0 : RENAME_NOREPLACE);
    const bool lacks_noreplace = result != 0 && errno == EINVAL;
    if (lacks_noreplace) result = rename(temporary_.c_str(), target_.c_str());
    if (result != 0 && errno == EEXIST) fail_exists(name_);
    if (result != 0) fail_system("replace", name_);
    unfinished.erase(temporary_);
}

void OutputFile::abandon_all() {
    unfinished_mutex.lock();
    for (const std::string& path : unfinished) unlink(path.c_str());
}

}  // namespace clumen::io
