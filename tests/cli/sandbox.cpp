#include "tests/cli/sandbox.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include <clumen/base/text.h>

namespace clumen::test {
namespace fs = std::filesystem;
namespace {

std::map<std::string, std::string> folder_contents() {
    std::map<std::string, std::string> contents;
    for (const std::string& name : file_names()) contents[name] = fs::is_regular_file(name) ? load(name) : "";
    return contents;
}

}  // namespace

void DataSandbox::SetUp() {
    if (!std::filesystem::exists(data_folder / "raw"))
        GTEST_SKIP() << "there are no real captures in " << data_folder << "; set CLUMEN_TEST_DATA";
    std::filesystem::create_directory_symlink(data_folder, "data");
}

Sandbox::Sandbox() {
    fs::current_path(folder_.path());
}

Sandbox::~Sandbox() {
    fs::current_path(previous_);
}

testing::AssertionResult Sandbox::succeeds(const std::string& script) {
    const Outcome outcome = shell(script);
    if (outcome.status == 0 && outcome.err.empty()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << script << "\nexited " << outcome.status << ": " << outcome.err;
}

testing::AssertionResult Sandbox::refuses(const std::string& script, int status,
                                          const std::vector<std::string>& words) {
    const auto before = folder_contents();
    const Outcome outcome = shell(script);
    auto failure = testing::AssertionFailure()
                   << script << "\nexited " << outcome.status << ": " << outcome.err;
    if (outcome.status != status) return failure << "but should exit " << status;
    if (std::ranges::count(outcome.err, '\n') != 1) return failure << "which is not one line";
    for (const std::string& word : words)
        if (outcome.err.find(word) == std::string::npos) return failure << "which lacks: " << word;
    if (folder_contents() != before) return failure << "and changed files: " << join(file_names(), ", ");
    return testing::AssertionSuccess();
}

void save(const std::string& path, std::string_view bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
}

std::string load(const std::string& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

std::vector<std::string> file_names() {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(".")) names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
}

std::vector<Frame> read_all(const std::string& path, const io::InputOptions& options,
                            const io::Selection& selection) {
    io::Clip clip(path, options, selection);
    std::vector<Frame> frames;
    while (const auto frame = clip.read()) frames.push_back(*frame);
    return frames;
}

void write_all(const io::OutputOptions& output, const std::vector<Frame>& frames,
               const io::StreamInfo& source) {
    const auto writer = io::open_writer(output, source);
    for (const Frame& frame : frames) writer->write(frame);
    writer->finish();
}

std::vector<Frame> noise_frames(const FrameFormat& shape, int count) {
    std::vector<Frame> frames;
    const io::Time period = io::Time(std::chrono::seconds(1)) / 30;
    for (int index = 0; index < count; ++index) {
        frames.push_back(random_frame(shape.with_defaults(), index + 1, 8));
        frames.back().timestamp = index * period;
        frames.back().duration = period;
    }
    return frames;
}

testing::AssertionResult same_frames(const std::vector<Frame>& actual, const std::vector<Frame>& expected) {
    if (actual.size() != expected.size())
        return testing::AssertionFailure() << actual.size() << " frames instead of " << expected.size();
    for (size_t index = 0; index < actual.size(); ++index) {
        if (actual[index].format().pixels != expected[index].format().pixels)
            return testing::AssertionFailure()
                   << "frame " << index << " is " << to_string(actual[index].format());
        const auto difference = ref::difference(actual[index], ref::read_codes(expected[index]));
        if (difference.worst > 0)
            return testing::AssertionFailure() << "frame " << index << ": " << difference.where;
    }
    return testing::AssertionSuccess();
}

std::vector<int64_t> milliseconds_of(const std::vector<Frame>& frames) {
    std::vector<int64_t> times(frames.size());
    std::ranges::transform(frames, times.begin(), [](const Frame& frame) {
        return std::chrono::round<std::chrono::milliseconds>(frame.timestamp.value_or(io::Time::min()))
            .count();
    });
    return times;
}

}  // namespace clumen::test
