// Each parser that clumen has of its own, as a function of any bytes.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace clumen::test {

/// Throws `Error` for bytes that it refuses. It also puts what it has parsed to use, and aborts if that
/// breaks a rule.
using FuzzTarget = void (*)(std::string_view bytes);

/// By the name of their folder in seeds/.
const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace clumen::test
