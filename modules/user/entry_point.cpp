#include "modules/user/entry_point.h"

#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/codegen/type_name.h>

namespace clumen {
namespace {

using Kind = Declaration::Kind;

struct Signature {
    std::string result;
    std::vector<std::string> arguments;
};

Signature pass_signature(int channels) {
    Signature signature{"void"};
    for (const char* side : {"global const float* in", "global float* out"})
        for (int channel = 0; channel < channels; ++channel)
            signature.arguments.push_back(channels == 1 ? side : formatted("{}{}", side, channel));
    signature.arguments.insert(signature.arguments.end(), {"int width", "int height", "int pitch"});
    return signature;
}

Signature expected_signature(const Declaration& declaration) {
    const bool lanes = declaration.lane_typed;
    const int channels = declaration.kind == Kind::Warp ? 2 : declaration.channels();
    const std::string value = type_name(lanes ? "floatv" : "float", channels);
    Signature signature{value, {value + " in", lanes ? "Here at" : "Pixel at"}};
    if (declaration.kind == Kind::Window)
        signature.arguments[0] = type_name(lanes ? "Window" : "PixelWindow", channels) + " in";
    if (declaration.kind == Kind::Warp) signature.arguments = {value + " place", "float2 size"};
    if (declaration.kind == Kind::Pass) signature = pass_signature(channels);
    if (declaration.pixels == Declaration::Pixels::Bayer) signature.arguments.emplace_back("int red_site");
    for (const Parameter& parameter : declaration.parameters) {
        std::string name = parameter.name;
        std::ranges::replace(name, '-', '_');
        signature.arguments.push_back(
            formatted("{} {}", parameter.type == Parameter::Type::Number ? "float" : "int", name));
    }
    return signature;
}

/// Parameters go by position, so a name in another's place is a mistake. A pass gets their bytes unconverted.
bool fits(const Symbols::Function& function, const Signature& expected, const Declaration& declaration) {
    if (function.return_type != expected.result || function.arguments.size() != expected.arguments.size())
        return false;
    const size_t first = expected.arguments.size() - declaration.parameters.size();
    for (size_t place = first; place < expected.arguments.size(); ++place) {
        const Symbols::Argument& argument = function.arguments[place];
        const bool wants_float = expected.arguments[place].starts_with("float");
        if (declaration.kind == Kind::Pass && wants_float != (argument.type == "float")) return false;
        for (size_t other = first; other < expected.arguments.size(); ++other)
            if (other != place && expected.arguments[other].ends_with(' ' + argument.name)) return false;
    }
    return true;
}

}  // namespace

void find_entry_point(Declaration& declaration) {
    const std::string& file = declaration.source.name;
    const auto& functions = declaration.symbols.functions;
    if (functions.empty())
        fail(ErrorCode::InvalidArgument, "{} defines no function, or leaves a bracket open", file);
    if (declaration.function.empty()) declaration.function = functions.back().name;
    const auto found = std::ranges::find(functions, declaration.function, &Symbols::Function::name);
    if (found == functions.end()) {
        std::vector<std::string> names;
        names.reserve(functions.size());
        for (const auto& function : functions) names.push_back(function.name);
        fail(ErrorCode::InvalidArgument, "{} has no function '{}'; {}", file, declaration.function,
             suggest(declaration.function, names));
    }

    declaration.lane_typed = found->return_type.starts_with("floatv");
    const Signature expected = expected_signature(declaration);
    if (const Symbols& symbols = declaration.symbols;
        declaration.kind == Kind::Window && symbols.farthest_tap > declaration.radius)
        fail(ErrorCode::InvalidArgument,
             "{}:{}: this TAP reaches {} pixels, but the window declares radius={}", file,
             symbols.farthest_tap_line, symbols.farthest_tap, declaration.radius);
    if (!fits(*found, expected, declaration))
        fail(ErrorCode::InvalidArgument,
             "{}:{}: by the file's declarations, this function must be: {}{} {}({})", file, found->line,
             declaration.kind == Kind::Pass ? "kernel " : "", expected.result, found->name,
             join(expected.arguments, ", "));
}

}  // namespace clumen
