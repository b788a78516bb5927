#include "modules/user/declaration.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>
#include <clumen/pipeline/parser.h>

#include "modules/user/declaration_line.h"
#include "modules/user/entry_point.h"

namespace clumen {
namespace {

using Kind = Declaration::Kind;
using Type = Parameter::Type;

const std::vector<std::string> kind_names{"point", "window", "warp", "pass"};
const std::vector<std::string> pixel_names{"rgb", "yuv", "luma", "each", "bayer"};
const std::vector<std::string> type_names{"number", "integer", "switch"};

template <typename Enum>
Enum named(const std::vector<std::string>& names, const std::string& name) {
    return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

Parameter text_field(std::string name) {
    return {.name = std::move(name), .type = Type::Text, .initial = std::string()};
}

Parameter choice_field(std::string name, const std::vector<std::string>& choices) {
    return {.name = std::move(name), .type = Type::Choice, .initial = choices[0], .choices = choices};
}

Parameter number_field(std::string name) {
    return {.name = std::move(name), .minimum = -1e30, .maximum = 1e30};
}

/// A declaration reads like a handler in a pipeline, and is checked like one.
Settings read_fields(const ParsedHandler& line, const std::vector<Parameter>& fields) {
    Settings settings(fields);
    for (const auto& [name, value] : line.parameters) {
        if (settings.is_set(find_parameter(fields, line.name, name).name))
            fail(ErrorCode::InvalidArgument, "{} is given twice", name);
        settings.set(name, find_parameter(fields, line.name, name).check(value));
    }
    return settings;
}

void require(const Settings& settings, const std::string& line, std::initializer_list<const char*> fields) {
    for (const char* field : fields)
        if (!settings.is_set(field)) fail(ErrorCode::InvalidArgument, "{} needs {}=", line, field);
}

void check_name(const std::string& name, std::string_view others, std::string_view what) {
    const std::string letters = "abcdefghijklmnopqrstuvwxyz";
    const std::string plain = lowercase(name);
    if (plain.find_first_of(letters) != 0 ||
        plain.find_first_not_of(formatted("{}0123456789{}", letters, others)) != std::string::npos)
        fail(ErrorCode::InvalidArgument, "'{}' cannot name a {}; use a letter, then letters, digits and {}",
             name, what, others);
}

void read_stage(const ParsedHandler& line, Declaration& declaration) {
    const Kind kind = declaration.kind = named<Kind>(kind_names, line.name);
    std::vector<Parameter> fields{text_field("function")};
    if (kind != Kind::Warp)
        fields.insert(fields.end(),
                      {choice_field("pixels", pixel_names), choice_field("light", {"any", "linear"})});
    if (kind == Kind::Window)
        fields.push_back({.name = "radius",
                          .type = Type::Integer,
                          .initial = 1.0,
                          .minimum = 1,
                          .maximum = Operand::max_radius});
    if (kind == Kind::Pass) fields.push_back(text_field("group"));

    const Settings settings = read_fields(line, fields);
    declaration.function = settings.text("function");
    if (kind == Kind::Warp) return;
    declaration.pixels = named<Declaration::Pixels>(pixel_names, settings.text("pixels"));
    declaration.linear = settings.text("light") == "linear";
    if (kind == Kind::Window) declaration.radius = settings.integer("radius");
    if (kind == Kind::Pass && settings.is_set("group"))
        for (const std::string& side : split(settings.text("group"), ','))
            declaration.group.emplace_back(trim(side));
}

void read_parameter(const ParsedHandler& line, Declaration& declaration) {
    const Settings settings =
        read_fields(line, {text_field("name"), choice_field("type", type_names), text_field("default"),
                           number_field("min"), number_field("max"), text_field("help")});
    require(settings, line.name, {"name", "default"});
    Parameter parameter{.name = settings.text("name"),
                        .type = named<Type>(type_names, settings.text("type")),
                        .help = settings.text("help"),
                        .live = true};
    check_name(parameter.name, "-_", "parameter");
    if (parameter.name == "file" || parameter.name == "watch" || parameter.name == "name" ||
        std::ranges::count(declaration.parameters, parameter.name, &Parameter::name) > 0)
        fail(ErrorCode::InvalidArgument, "the name '{}' is taken", parameter.name);
    if (parameter.type != Type::Switch) {
        require(settings, line.name, {"min", "max"});
        parameter.minimum = settings.number("min");
        parameter.maximum = settings.number("max");
    }
    parameter.initial = parameter.check(settings.text("default"));
    declaration.parameters.push_back(std::move(parameter));
}

void read_tunable(const ParsedHandler& line, Declaration& declaration) {
    const Settings settings = read_fields(line, {text_field("name"), text_field("values")});
    require(settings, line.name, {"name", "values"});
    Declaration::Tunable tunable{settings.text("name")};
    check_name(tunable.name, "_", "define");
    if (std::ranges::count(declaration.tunables, tunable.name, &Declaration::Tunable::name) > 0)
        fail(ErrorCode::InvalidArgument, "the name '{}' is taken", tunable.name);
    const Parameter whole{.name = "values", .type = Type::Integer, .minimum = -1e9, .maximum = 1e9};
    for (const std::string& value : split(settings.text("values"), ','))
        tunable.values.push_back(static_cast<int>(std::get<double>(whole.check(value))));
    declaration.tunables.push_back(std::move(tunable));
}

void check_group(const Declaration& declaration) {
    const auto is_size = [&](const std::string& side) {
        const auto tunable = std::ranges::find(declaration.tunables, side, &Declaration::Tunable::name);
        if (tunable != declaration.tunables.end()) return std::ranges::min(tunable->values) > 0;
        const double size = parse_number(side).value_or(0);
        return size >= 1 && size <= 4096 && size == std::round(size);
    };
    if (!declaration.group.empty() &&
        (declaration.group.size() != 2 || !std::ranges::all_of(declaration.group, is_size)))
        fail(ErrorCode::InvalidArgument,
             "group= takes a width and a height, each a positive number or a tune's name");
}

/// Returns whether the line declares the stage.
bool read_line(std::string_view text, Declaration& declaration) {
    std::vector<ParsedHandler> parsed = parse_pipeline(text);
    if (parsed.size() != 1) fail(ErrorCode::InvalidArgument, "write one declaration a line, and quote a '!'");
    constexpr size_t most_declarations = 256;
    if (declaration.parameters.size() + declaration.tunables.size() > most_declarations)
        fail(ErrorCode::InvalidArgument, "there are over {} parameters and tunes", most_declarations);
    ParsedHandler& line = parsed[0];
    line.name = lowercase(line.name);
    const bool is_stage = std::ranges::count(kind_names, line.name) > 0;
    if (is_stage)
        read_stage(line, declaration);
    else if (line.name == "param")
        read_parameter(line, declaration);
    else if (line.name == "tune")
        read_tunable(line, declaration);
    else
        fail(ErrorCode::InvalidArgument, "unknown declaration '{}'; {}", line.name,
             suggest(line.name, {"point", "window", "warp", "pass", "param", "tune"}));
    return is_stage;
}

}  // namespace

Declaration Declaration::parse(CLSource source) {
    Declaration declaration{.source = std::move(source)};
    const std::string& file = declaration.source.name;
    int number = 0;
    int stage_line = 0;
    try {
        for (const std::string& line : split(declaration.source.text, '\n')) {
            ++number;
            const auto text = declaration_in(line);
            if (text && read_line(*text, declaration) && std::exchange(stage_line, number) != 0)
                fail(ErrorCode::InvalidArgument, "a file holds one stage, and this is its second");
        }
        number = stage_line;
        check_group(declaration);
    } catch (const Error& error) {
        fail(ErrorCode::InvalidArgument, "{}:{}: {}", file, number, error.what());
    }
    if (stage_line == 0)
        fail(ErrorCode::InvalidArgument,
             "{} declares no stage; add a line such as: // clumen: point pixels=rgb", file);
    declaration.symbols = Symbols::scan(declaration.source.text);
    find_entry_point(declaration);
    return declaration;
}

}  // namespace clumen
