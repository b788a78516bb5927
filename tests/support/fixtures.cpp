#include "tests/support/fixtures.h"

#include <cstdlib>
#include <latch>
#include <thread>

#include <clumen/base/files.h>

namespace clumen::test {
namespace {

void assign(const std::string& name, const std::optional<std::string>& value) {
    if (value)
        setenv(name.c_str(), value->c_str(), /*overwrite=*/1);
    else
        unsetenv(name.c_str());
}

}  // namespace

const Ref<CLContext>& context() {
    static const Ref<CLContext> shared = CLContext::create();
    return shared;
}

bool is_soaking() {
    return std::getenv("CLUMEN_TEST_SOAK") != nullptr;
}

testing::AssertionResult fails(const std::function<void()>& action, const std::vector<std::string>& words,
                               ErrorCode code) {
    try {
        action();
    } catch (const Error& error) {
        const std::string message = error.what();
        for (const std::string& word : words)
            if (message.find(word) == std::string::npos)
                return testing::AssertionFailure() << '"' << word << "\" is not in: " << message;
        if (error.code() == code) return testing::AssertionSuccess();
        return testing::AssertionFailure()
               << "the code is " << static_cast<int>(error.code()) << ": " << message;
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

void in_parallel(int count, const std::function<void(int)>& work) {
    std::latch start(count);
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int index = 0; index < count; ++index) {
        threads.emplace_back([&, index] {
            start.arrive_and_wait();
            EXPECT_NO_THROW(work(index));
        });
    }
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

ptrdiff_t open_descriptors() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

CapturedLog::CapturedLog()
    : previous_(set_log_sink([this](LogLevel level, std::string_view message) {
          const std::scoped_lock lock(mutex_);
          messages_.emplace_back(level, message);
      })) {}

std::vector<std::string> CapturedLog::messages(LogLevel level) const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> found;
    for (const auto& [its_level, message] : messages_)
        if (its_level == level) found.push_back(message);
    return found;
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)) {
    if (const char* previous = std::getenv(name_.c_str())) previous_ = previous;
    assign(name_, value);
}

ScopedVariable::~ScopedVariable() {
    assign(name_, previous_);
}

TemporaryFolder::TemporaryFolder() {
    std::string name = testing::TempDir() + "clumen-XXXXXX";
    if (!mkdtemp(name.data())) throw Error(ErrorCode::Io, "cannot make " + name);
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view contents) const {
    replace_file(path_ / name, contents);
    return path_ / name;
}

Gate::Gate() : event_(clCreateUserEvent(context()->native(), nullptr)) {}

void Gate::open() {
    if (!std::exchange(open_, true)) clSetUserEventStatus(event_.native(), CL_COMPLETE);
}

}  // namespace clumen::test
