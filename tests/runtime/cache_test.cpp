#include <fstream>
#include <set>

#include <unistd.h>

#include <clumen/cl/binary_container.h>
#include <clumen/cl/cache_entries.h>

#include "tests/runtime/adder.h"

namespace clumen::test {
namespace {

namespace fs = std::filesystem;
using enum CLProgram::Origin;

class Cache : public testing::Test {
protected:
    /// Starts as a new process would, checks that the program works, and says where it came from.
    static CLProgram::Origin start(const ProgramCache& from) {
        const auto fresh = CLContext::create(context()->device(), from);
        const auto program = fresh->program(adder_source);
        EXPECT_EQ(run_adder(*fresh, program), 42);
        return program->origin();
    }

    std::vector<fs::path> files() const { return {fs::directory_iterator(cache.directory()), {}}; }

    TemporaryFolder folder;
    ProgramCache cache{folder.path() / "not" / "yet"};
    DeviceInfo device = context()->device()->info();
};

TEST_F(Cache, TheSecondStartHitsIt) {
    EXPECT_EQ(start(cache), Source);
    EXPECT_EQ(start(cache), Binary);
    EXPECT_EQ(cache.usage().entries, 1);
    EXPECT_EQ(cache.usage().bytes, fs::file_size(files().at(0)));
}

TEST_F(Cache, TheKeyHoldsAllThatShapesABinary) {
    std::set keys{cache_key(device, "ab", ""), cache_key(device, "b", "a"), cache_key(device, "a", "b"),
                  cache_key(device, "ab", "-DX")};
    for (const auto field : {&DeviceInfo::name, &DeviceInfo::version, &DeviceInfo::driver,
                             &DeviceInfo::platform, &DeviceInfo::platform_version}) {
        DeviceInfo other = device;
        other.*field += '2';
        keys.insert(cache_key(other, "ab", ""));
    }
    EXPECT_EQ(keys.size(), 9);
}

TEST_F(Cache, ADamagedEntryIsReplacedAndThenHit) {
    start(cache);
    const fs::path entry = files().at(0);
    const std::vector<std::function<void()>> damages{
        [&] { fs::resize_file(entry, fs::file_size(entry) / 2); },
        [&] { fs::resize_file(entry, 0); },
        [&] { std::fstream(entry).seekp(100) << "not what was here"; },
    };
    for (const auto& damage : damages) {
        damage();
        EXPECT_EQ(start(cache), Source);
        EXPECT_EQ(start(cache), Binary);
    }
}

TEST_F(Cache, AFolderThatCannotBeWrittenOnlyCostsTime) {
    // Permissions do not stop root, but nobody can make a folder inside a file.
    std::ofstream(folder.path() / "file") << "text";
    const ProgramCache unwritable(folder.path() / "file" / "cache");
    const CapturedLog log;
    EXPECT_EQ(start(unwritable), Source);
    EXPECT_EQ(start(unwritable), Source);
    EXPECT_THAT(log.messages(LogLevel::Warning), testing::IsEmpty());
}

TEST_F(Cache, AReadOnlyFolderOnlyCostsTime) {
    fs::create_directories(cache.directory());
    fs::permissions(cache.directory(), fs::perms::owner_read | fs::perms::owner_exec);
    if (access(cache.directory().c_str(), W_OK) == 0) GTEST_SKIP() << "permissions do not stop this user";
    const CapturedLog log;
    EXPECT_EQ(start(cache), Source);
    EXPECT_EQ(start(cache), Source);
    EXPECT_THAT(log.messages(LogLevel::Warning), testing::IsEmpty());
}

TEST_F(Cache, AnEmptyPathTurnsItOff) {
    const ProgramCache off("");
    store_entry(off, digest("key"), seal_binary({}));
    EXPECT_FALSE(load_entry(off, digest("key")));
}

TEST_F(Cache, EightColdStartsAtOnceAllSucceed) {
    in_parallel(8, [&](int) { start(cache); });
    EXPECT_EQ(files().size(), 1);
    EXPECT_EQ(start(cache), Binary);
}

TEST_F(Cache, AReaderNeverSeesHalfAnEntry) {
    const std::string key = digest("contested");
    in_parallel(4, [&](int thread) {
        const auto binary = seal_binary(std::vector<uint8_t>(100'000 + 50'000 * thread, thread));
        for (int round = 0; round < 100; ++round) {
            store_entry(cache, key, binary);
            EXPECT_NO_THROW(open_binary(load_entry(cache, key).value()));
        }
    });
}

TEST_F(Cache, ThreadsOfOneContextCompileOnce) {
    const auto shared = CLContext::create(context()->device(), cache);
    std::array<Ref<CLProgram>, 4> programs;
    in_parallel(programs.size(), [&](int thread) { programs.at(thread) = shared->program(adder_source); });
    EXPECT_THAT(programs, testing::Each(shared->program(adder_source)));
}

TEST_F(Cache, ClearRemovesNoOtherFile) {
    store_entry(cache, digest("key"), seal_binary({}));
    const fs::path notes = cache.directory() / "notes.clbin";
    std::ofstream(notes) << "mine";
    EXPECT_EQ(cache.clear().entries, 1);
    EXPECT_THAT(files(), testing::ElementsAre(notes));
}

TEST_F(Cache, TheDefaultFolderFollowsTheEnvironment) {
    const ScopedVariable home("HOME", "/home/someone");
    const ScopedVariable no_xdg("XDG_CACHE_HOME", std::nullopt);
    const ScopedVariable no_choice("CLUMEN_CACHE_DIR", std::nullopt);
    EXPECT_EQ(ProgramCache::default_directory(), "/home/someone/.cache/clumen");
    const ScopedVariable xdg("XDG_CACHE_HOME", "/var/cache");
    EXPECT_EQ(ProgramCache::default_directory(), "/var/cache/clumen");
    const ScopedVariable choice("CLUMEN_CACHE_DIR", "/scratch");
    EXPECT_EQ(ProgramCache::default_directory(), "/scratch");
}

}  // namespace
}  // namespace clumen::test
