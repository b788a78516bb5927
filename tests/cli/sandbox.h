#pragma once

#include <string>
#include <vector>

#include "modules/io/clip.h"
#include "modules/io/writer.h"
#include "tests/support/fixtures.h"
#include "tests/support/folders.h"
#include "tests/support/frames.h"
#include "tests/support/shell.h"

namespace clumen::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Runs a test in an empty folder of its own, so that plain file names will do.
class Sandbox : public testing::Test {
protected:
    Sandbox();
    ~Sandbox() override;

    /// Passes if the script exits 0 and prints no message.
    static testing::AssertionResult succeeds(const std::string& script);
    /// Passes if it exits with `status` and one line that holds all of `words`, and leaves the folder as it
    /// was.
    static testing::AssertionResult refuses(const std::string& script, int status,
                                            const std::vector<std::string>& words);

    /// What the readers and writers in this process have warned of.
    std::vector<std::string> warnings() const { return log_.messages(LogLevel::Warning); }

private:
    TemporaryFolder folder_;
    std::filesystem::path previous_ = std::filesystem::current_path();
    CapturedLog log_;
};

/// With the real captures linked as `data`. It skips the test where they are absent.
class DataSandbox : public Sandbox {
protected:
    void SetUp() override;
};

void save(const std::string& path, std::string_view bytes);
std::string load(const std::string& path);
/// In the current folder, hidden ones too, sorted.
std::vector<std::string> file_names();

std::vector<Frame> read_all(const std::string& path, const io::InputOptions& options = {},
                            const io::Selection& selection = {});
void write_all(const io::OutputOptions& output, const std::vector<Frame>& frames,
               const io::StreamInfo& source = {});

/// Frames of noise, all different, with default colorimetry and the timestamps of 30 frames a second.
std::vector<Frame> noise_frames(const FrameFormat& shape, int count);
/// Passes if the frames are as many and have the same pixels.
testing::AssertionResult same_frames(const std::vector<Frame>& actual, const std::vector<Frame>& expected);
std::vector<int64_t> milliseconds_of(const std::vector<Frame>& frames);

}  // namespace clumen::test
