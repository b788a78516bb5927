#include <clumen/base/files.h>
#include <clumen/cl/binary_container.h>
#include <clumen/cl/bundle.h>
#include <clumen/cl/program_store.h>

#include "tests/runtime/adder.h"

namespace clumen::test {
namespace {

using testing::HasSubstr;

Ref<CLContext> bare_context() {
    return CLContext::create(context()->device(), ProgramCache(""));
}

TEST(Export, HoldsProgramsAndRecalledTuningsForAContextWithNoCache) {
    const TemporaryFolder folder;
    const ProgramCache cache(folder.path());
    for (const char* key : {"used", "unused"})
        ProgramStore::of(*CLContext::create(context()->device(), cache)).remember(key, "wide");
    const auto maker = CLContext::create(context()->device(), cache);
    maker->program(adder_source);
    ProgramStore::of(*maker).recall("used");
    EXPECT_THROW(maker->program("broken"), Error);

    const auto camera = bare_context();
    camera->import_programs(maker->export_programs());
    const CapturedLog log;
    EXPECT_EQ(camera->program(adder_source)->origin(), CLProgram::Origin::Binary);
    EXPECT_EQ(run_adder(*camera, camera->program(adder_source)), 42);
    EXPECT_EQ(ProgramStore::of(*camera).recall("used"), "wide");
    EXPECT_EQ(ProgramStore::of(*camera).recall("unused"), std::nullopt);
    EXPECT_THAT(log.messages(LogLevel::Warning), testing::IsEmpty());

    EXPECT_EQ(run_adder(*camera, camera->program(adder_source, "-DTIMES=5")), 50);
    EXPECT_THAT(log.messages(LogLevel::Warning), testing::ElementsAre(HasSubstr("lack add")));
    EXPECT_TRUE(
        fails([&] { CLProgram::from_binary(camera->native(), camera->device(), camera->export_programs()); },
              {"2 programs"}, ErrorCode::BadData));
}

TEST(Export, AProgramsBinaryLoadsFromItsFileAndDamageNamesTheFile) {
    const TemporaryFolder folder;
    const auto file = folder.path() / "add.bin";
    const std::vector<uint8_t> binary = context()->program(adder_source)->binary();
    replace_file(file, std::string(binary.begin(), binary.end()));
    EXPECT_EQ(run_adder(*context(), context()->load_program(file)), 42);
    EXPECT_TRUE(fails(
        [&] {
            context()->load_program(file, {.defines = {{"TIMES", "5"}}});
        },
        {"add.bin", "already compiled"}));
    std::filesystem::resize_file(file, binary.size() - 1);
    EXPECT_TRUE(
        fails([&] { context()->load_program(file); }, {"add.bin", "should hold"}, ErrorCode::BadData));
    EXPECT_TRUE(fails([&] { bare_context()->import_programs(file); }, {"add.bin"}, ErrorCode::BadData));
}

TEST(Bundle, KeepsEveryFieldAndRefusesAnyPartOfItself) {
    const DeviceInfo device{.name = "D"};
    const KernelInfo kernel{"k", {{"a", "float", ArgumentInfo::Kind::ByValue, 4}}, {1, 2, 3}};
    const auto whole = write_bundle({{{"key", "-w", {kernel}, "code"}}, {{"tuning", "text"}}}, device);
    const Bundle bundle = read_bundle(whole, device);
    EXPECT_EQ(bundle.programs.at(0).kernels.at(0), kernel);
    EXPECT_EQ(write_bundle(bundle, device), whole);
    const auto payload = open_binary(whole);
    for (size_t size = 0; size < payload.size(); ++size)
        EXPECT_TRUE(fails([&] { read_bundle(seal_binary(payload.first(size)), device); }, {"malformed"},
                          ErrorCode::BadData))
            << size;
}

}  // namespace
}  // namespace clumen::test
