// What tests need around the code under test.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <clumen/base/error.h>
#include <clumen/base/log.h>
#include <clumen/cl/context.h>

namespace clumen::test {

/// On the device that `CLUMEN_DEVICE` chooses. All tests share it, so each kernel is loaded once.
const Ref<CLContext>& context();

/// Whether `CLUMEN_TEST_SOAK` asks for every case where tests otherwise take a sample.
bool is_soaking();

/// Passes if `action` throws an `Error` with this code whose message holds all of `words`.
testing::AssertionResult fails(const std::function<void()>& action, const std::vector<std::string>& words,
                               ErrorCode code = ErrorCode::InvalidArgument);

/// Calls `work(0)` to `work(count - 1)` at once, each on its own thread. An exception fails the test.
void in_parallel(int count, const std::function<void(int)>& work);

/// `text` with its first `from`, which must be there, changed to `to`.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// How many file descriptors this process has open.
ptrdiff_t open_descriptors();

/// Gathers what is logged while it lives.
class CapturedLog {
public:
    CapturedLog();
    ~CapturedLog() { set_log_sink(previous_); }

    std::vector<std::string> messages(LogLevel level) const;

private:
    mutable std::mutex mutex_;
    std::vector<std::pair<LogLevel, std::string>> messages_;
    LogSink previous_;
};

/// Sets, or with no value unsets, an environment variable while it lives.
class ScopedVariable {
public:
    ScopedVariable(std::string name, const std::optional<std::string>& value);
    ~ScopedVariable();

private:
    std::string name_;
    std::optional<std::string> previous_;
};

class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }
    /// Makes or replaces a file in it, and returns its path.
    std::string write(const std::string& name, std::string_view contents) const;

private:
    std::filesystem::path path_;
};

/// Holds back the commands that wait for its event, until it is opened or destroyed.
class Gate {
public:
    Gate();
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() { open(); }

    const CLEvent& event() const { return event_; }
    void open();

private:
    CLEvent event_;
    bool open_ = false;
};

}  // namespace clumen::test
