#include <sys/stat.h>

#include <clumen/base/files.h>
#include <clumen/plugin.h>

#include "tests/embedding/support.h"

namespace clumen::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string bytes_of(const PluginStamp& stamp) {
    return {reinterpret_cast<const char*>(&stamp), sizeof stamp};
}

/// Each test has its own copies of the plug-in, so none is loaded yet.
class Plugin : public testing::Test {
protected:
    std::string altered(const std::string& from, const std::string& to) const {
        std::string bytes = probe;
        return folder.write("altered.so", bytes.replace(bytes.find(from), to.size(), to));
    }

    /// Passes if the file is refused, by name, and no handler is added.
    static testing::AssertionResult refused(const std::string& file, const std::string& cause,
                                            ErrorCode code) {
        Registry registry = Registry::built_in();
        const size_t before = registry.handlers().size();
        auto result = fails([&] { registry.load(file); }, {file, cause}, code);
        EXPECT_EQ(registry.handlers().size(), before);
        return result;
    }

    static bool ran() { return std::getenv("PROBE_RAN") != nullptr; }

    TemporaryFolder folder;
    ScopedVariable not_run{"PROBE_RAN", std::nullopt};
    std::string probe = read_file(probe_plugin());
};

TEST_F(Plugin, InAFolderOnThePathJoinsPipelinesButNotTheBuiltIns) {
    folder.write("probe.so", probe);
    folder.write("notes.txt", "not a plug-in");
    const CapturedLog log;
    {
        const ScopedVariable path("CLUMEN_PLUGIN_PATH", folder.path());
        EXPECT_NO_THROW(Pipeline::parse("blur ! ahead"));
        EXPECT_TRUE(ran());
        EXPECT_TRUE(fails([] { Registry::built_in().find("ahead"); }, {"unknown handler"}));
    }
    EXPECT_TRUE(fails([] { Pipeline::parse("ahead"); }, {"unknown handler"}));
    EXPECT_THAT(log.messages(LogLevel::Warning), IsEmpty());
}

TEST_F(Plugin, ReachedSeveralWaysIsLoadedOnce) {
    const std::string file = folder.write("probe.so", probe);
    std::filesystem::create_symlink(file, folder.path() / "link.so");
    const CapturedLog log;
    const ScopedVariable path("CLUMEN_PLUGIN_PATH", ":" + file + "::" + folder.path().string() + ":");
    EXPECT_NO_THROW(Pipeline::parse("ahead"));
    EXPECT_THAT(log.messages(LogLevel::Warning), IsEmpty());
}

TEST_F(Plugin, BadOnesAreReportedOnceAndTheRestLoad) {
    folder.write("a.so", "");
    folder.write("b.so", probe);
    folder.write("c.so", probe);
    const CapturedLog log;
    const ScopedVariable path("CLUMEN_PLUGIN_PATH",
                              folder.path().string() + "/absent:" + folder.path().string());
    in_parallel(4, [](int) { Pipeline::parse("ahead"); });
    EXPECT_THAT(
        log.messages(LogLevel::Warning),
        ElementsAre(HasSubstr("absent: it cannot be read"), HasSubstr("a.so: it is not a shared object"),
                    AllOf(HasSubstr("c.so"), HasSubstr("already a handler called 'ahead'"))));
}

TEST_F(Plugin, OfAnotherVersionIsRefusedBeforeItsCodeRuns) {
    EXPECT_TRUE(
        refused(altered(bytes_of({}), bytes_of({.version = 999})), "version 999", ErrorCode::Unsupported));
    EXPECT_TRUE(refused(altered(bytes_of({}), bytes_of({.layout = 1})), "another C++ library",
                        ErrorCode::Unsupported));
    EXPECT_FALSE(ran());
}

TEST_F(Plugin, AnotherSharedObjectIsRefusedBeforeItsCodeRuns) {
    EXPECT_TRUE(refused(altered(bytes_of({}), bytes_of({.owner = {"others"}})), "not a clumen plug-in",
                        ErrorCode::BadData));
    EXPECT_FALSE(ran());
}

TEST_F(Plugin, FilesThatCannotBeLoadedAreRefusedWithTheCause) {
    EXPECT_TRUE(refused(folder.write("page.so", probe.substr(0, 4096)), "cut short", ErrorCode::BadData));
    EXPECT_TRUE(refused(folder.write("head.so", probe.substr(0, 100)), "cut short", ErrorCode::BadData));
    EXPECT_TRUE(refused(altered("ELF", "ELF\3"), "processor", ErrorCode::Unsupported));
    EXPECT_TRUE(refused(altered("libclumen.so", "libabsent.so"), "libabsent.so", ErrorCode::BadData));
    EXPECT_TRUE(refused(altered("take_input", "lose_input"), "lose_input", ErrorCode::BadData));
    const std::string pipe = folder.path() / "pipe.so";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    EXPECT_TRUE(refused(pipe, "as a file", ErrorCode::Io));
}

TEST_F(Plugin, ARegistrationThatFailsHalfWayAddsNothing) {
    const auto refused_for = [&](const char* fault, const char* cause, ErrorCode code) {
        const ScopedVariable asked("PROBE_FAULT", fault);
        return refused(probe_plugin(), cause, code);
    };
    EXPECT_TRUE(refused_for("exception", "no licence", ErrorCode::Internal));
    EXPECT_TRUE(refused_for("other", "not a std::exception", ErrorCode::Internal));
    EXPECT_TRUE(refused_for("clash", "already a handler called 'blur'", ErrorCode::InvalidArgument));
    EXPECT_TRUE(refused_for("name", "'two words' cannot name", ErrorCode::InvalidArgument));
}

TEST_F(Plugin, MayUseTheStandardRegistryWhileItRegisters) {
    const ScopedVariable fault("PROBE_FAULT", "reenter");
    const ScopedVariable path("CLUMEN_PLUGIN_PATH", folder.write("probe.so", probe));
    EXPECT_NO_THROW(Pipeline::parse("ahead"));
}

TEST_F(Plugin, ItsCodeOutlivesTheRegistryAndTheFile) {
    HandlerInfo info;
    {
        Registry registry;
        const std::string file = folder.write("probe.so", probe);
        registry.load(file);
        info = registry.find("ahead");
        std::filesystem::remove(file);
        EXPECT_TRUE(
            fails([&] { registry.create("nothing"); }, {"'nothing' gave nothing"}, ErrorCode::Internal));
    }
    EXPECT_EQ(info.create(info)->info().name, "ahead");
}

}  // namespace
}  // namespace clumen::test
