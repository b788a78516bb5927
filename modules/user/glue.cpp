#include "modules/user/glue.h"

#include <algorithm>
#include <set>

#include <clumen/base/text.h>
#include <clumen/cl/binary_container.h>
#include <clumen/cl/source_lines.h>
#include <clumen/cl/source_text.h>
#include <clumen/pipeline/codegen/type_name.h>

namespace clumen {
namespace {

using Kind = Declaration::Kind;

/// The user's text under its defines, numbered from its own first line.
std::string with_defines(const Declaration& declaration, const Defines& defines) {
    std::string text;
    for (const auto& [name, value] : defines) text += formatted("#define {} {}\n", name, value);
    return formatted("{}#line 1\n{}\n", text, declaration.source.text);
}

/// What follows the first two arguments of the user's function.
std::string trailing_arguments(const Declaration& declaration) {
    std::string text = declaration.pixels == Declaration::Pixels::Bayer ? ", red_site" : "";
    for (size_t index = 0; index < declaration.parameters.size(); ++index)
        text += formatted(", k[{}]", index);
    return text;
}

/// The body of a function from `in` to lanes, which calls the user's `function` with `context` second.
std::string call_body(const Declaration& declaration, const std::string& function, int channels,
                      const std::string& context) {
    const std::string rest = formatted("{}{}", context, trailing_arguments(declaration));
    if (declaration.lane_typed) return formatted("return {}(in, {});", function, rest);
    std::string prepare;
    std::string in = formatted("GET_LANE_{}(in, lane)", channels);
    if (declaration.kind == Kind::Window) {
        const int side = 2 * declaration.radius + 1;
        prepare = formatted("{} taps[{}]; ", type_name("float", channels), side * side);
        if (reads_from_memory(declaration))
            prepare += formatted("gather_{}(taps, {}, {}, {}); ", channels,
                                 channels == 1 ? "in" : "in, in1, in2", context, declaration.radius);
        else
            prepare +=
                formatted("{}for (int i = 0; i < {}; ++i) taps[i] = GET_LANE_{}(in.centre[i - {}], lane); ",
                          declaration.radius <= 2 ? "UNROLL " : "", side * side, channels, side * side / 2);
        in = formatted("({}){{taps + {}, {}}}", type_name("PixelWindow", channels), side * side / 2, side);
    }
    return formatted(
        "{} out; for (int lane = 0; lane < LANES; ++lane) {{ {}set_lane_{}(&out, lane, {}({}, {})); }} "
        "return out;",
        type_name("floatv", channels), prepare, channels, function, in, rest);
}

std::string pixel_adapter(const Declaration& declaration, const std::string& name,
                          const std::string& function) {
    const int channels = declaration.channels();
    std::string operands =
        type_name(declaration.kind == Kind::Window ? "Window" : "floatv", channels) + " in";
    if (reads_from_memory(declaration))
        operands = channels == 1 ? "Source in" : "Source in, Source in1, Source in2";
    return formatted(
        "INLINE {} {}({}, Here at, Coefficients k{}) {{ {} }}\n", type_name("floatv", channels), name,
        operands, declaration.pixels == Declaration::Pixels::Bayer ? ", int red_site" : "",
        call_body(declaration, function, channels, declaration.lane_typed ? "at" : "pixel_of(at, lane)"));
}

std::string warp_adapter(const Declaration& declaration, const std::string& name,
                         const std::string& function) {
    const size_t count = declaration.parameters.size();
    return formatted(
        "INLINE floatv2 {0}_map(floatv2 in, Coefficients k) {{ {1} }} "
        "INLINE floatv4 {0}(floatv4 in, Here at, Coefficients k) {{ "
        "return mapped_place(in, {0}_map((floatv2){{in.x, in.y}}, k), {0}_map((floatv2){{in.x + 1.0f, "
        "in.y}}, k), "
        "{0}_map((floatv2){{in.x, in.y + 1.0f}}, k)); }}\n",
        name, call_body(declaration, function, 2, formatted("(float2)(k[{}], k[{}])", count, count + 1)));
}

}  // namespace

bool reads_from_memory(const Declaration& declaration) {
    return declaration.kind == Kind::Window && !declaration.lane_typed && declaration.radius > 3;
}

Stage fusable_stage(const Declaration& declaration, const Defines& defines) {
    const std::string user_text = with_defines(declaration, defines);
    // Files with one text may still include different headers. Where they lie must not matter, for exports.
    SourceText whole;
    whole.add_text(declaration.source.name, user_text);
    const std::string suffix = digest(without_folders(whole.text())).substr(0, 8);
    std::set<std::string> names(declaration.symbols.names.begin(), declaration.symbols.names.end());
    // A macro would rename these as members too.
    for (const char* member :
         {"x", "y", "z", "w", "width", "height", "first", "step", "site_x", "site_y", "centre", "pitch"})
        names.erase(member);
    const std::string function = names.contains(declaration.function)
                                     ? formatted("{}_{}", declaration.function, suffix)
                                     : declaration.function;

    // Macros are put back as they were afterwards, in case the file has replaced one of clumen's own.
    std::set<std::string> macros(declaration.symbols.macros.begin(), declaration.symbols.macros.end());
    macros.insert(names.begin(), names.end());
    for (const auto& [name, value] : defines) macros.insert(name);
    // Guarded, since a chain may have copies of one file from two folders.
    std::string before =
        formatted("#include \"user/adapters.cl\"\n#ifndef USER_{0}\n#define USER_{0}\n", suffix);
    std::string after = "#pragma pop_macro(\"TAP\")\n";
    before += formatted(
        "#pragma push_macro(\"TAP\")\n#undef TAP\n#define TAP(w, dx, dy) TAP_WITHIN(w, dx, dy, {})\n",
        declaration.radius);
    for (const std::string& macro : macros) {
        before += formatted("#pragma push_macro(\"{}\")\n", macro);
        if (names.contains(macro)) before += formatted("#undef {0}\n#define {0} {0}_{1}\n", macro, suffix);
        after += formatted("#pragma pop_macro(\"{}\")\n", macro);
    }

    // The adapter is one line, numbered as the function's first, where a message about its arguments belongs.
    const auto entry =
        std::ranges::find(declaration.symbols.functions, declaration.function, &Symbols::Function::name);
    const std::string adapter = formatted("user_stage_{}", suffix);
    after += formatted("#line {}\n", entry->line);
    after += (declaration.kind == Kind::Warp ? warp_adapter : pixel_adapter)(declaration, adapter, function);
    return {.source = {declaration.source.name, before + user_text + after + "#endif\n"},
            .function = adapter};
}

CLSource standalone_source(const Declaration& declaration, const Defines& defines) {
    return {declaration.source.name, with_defines(declaration, defines)};
}

}  // namespace clumen
