// A short, repeatable part of what libFuzzer does: each seed is read, and each mutation is read or refused.
#include <random>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "tests/fuzz/targets.h"
#include "tests/support/fixtures.h"
#include "tests/support/folders.h"

namespace clumen::test {
namespace {

std::string mutated(std::string bytes, std::mt19937& random) {
    static const std::vector<std::string> tokens = split(
        "0 -1 1e308 1e-320 nan 2147483648 99999999999999999999 \" ' \\ , ; ! = # \n [ ] { } \xff "
        "\xef\xbb\xbf",
        ' ');
    for (unsigned count = 1 + random() % 3; count > 0 && !bytes.empty(); --count) {
        const size_t at = random() % bytes.size();
        const size_t length = 1 + random() % 8;
        const size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size());
        switch (random() % 6) {
            case 0:
                bytes[at] = static_cast<char>(random());
                break;
            case 1:
                bytes.erase(at, length);
                break;
            case 2:
                bytes.insert(at, bytes.substr(random() % bytes.size(), 4 * length));
                break;
            case 3:
                bytes.resize(at);
                break;
            case 4:
                bytes.insert(at, tokens[random() % tokens.size()]);
                break;
            default:
                bytes.replace(digit, bytes.find_first_not_of("0123456789.", digit) - digit,
                              tokens[random() % 7]);
        }
    }
    return bytes;
}

using Mutations = testing::TestWithParam<std::pair<const std::string, FuzzTarget>>;

INSTANTIATE_TEST_SUITE_P(Parsers, Mutations, testing::ValuesIn(fuzz_targets()),
                         [](const auto& run) { return join(split(run.param.first, '-'), "_"); });

TEST_P(Mutations, AreReadOrRefusedWithAMessage) {
    const auto& [name, target] = GetParam();
    int refused = 0;
    for (const auto& seed : std::filesystem::directory_iterator(source_folder / "tests/fuzz/seeds" / name)) {
        SCOPED_TRACE(seed.path());
        const std::string bytes = read_file(seed);
        // These once broke the parser.
        const bool is_bad = seed.path().filename().string().starts_with("bad-");
        std::mt19937 random(bytes.size());
        for (int round = 0; round < 200; ++round) {
            const std::string input = round == 0 ? bytes : mutated(bytes, random);
            try {
                target(input);
                ASSERT_FALSE(round == 0 && is_bad) << "it was read";
            } catch (const Error& error) {
                // A build may lack the library for a type of file.
                ASSERT_TRUE(round > 0 || is_bad || error.code() == ErrorCode::Unsupported) << error.what();
                ASSERT_NE(error.code(), ErrorCode::Internal) << error.what() << '\n' << input;
                ++refused;
            }
        }
    }
    EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace clumen::test
