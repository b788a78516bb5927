#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>
#include <clumen/pipeline/parameter.h>

namespace clumen {
namespace {

using Type = Parameter::Type;

[[noreturn]] void refuse(const Parameter& parameter, const Value& value, std::string_view fault) {
    fail(ErrorCode::InvalidArgument, "{}={} {}; it takes {}", parameter.name, to_string(value), fault,
         parameter.accepts());
}

/// The numbers in `value`, each within range.
std::vector<double> numbers_in(const Parameter& parameter, const Value& value) {
    std::vector<double> numbers;
    if (const auto* number = std::get_if<double>(&value)) numbers = {*number};
    if (const auto* list = std::get_if<std::vector<double>>(&value)) numbers = *list;
    if (const auto* text = std::get_if<std::string>(&value)) {
        for (const std::string& part : split(*text, ',')) {
            const auto number = parse_number(trim(part));
            if (!number)
                refuse(parameter, value,
                       parameter.type == Type::List ? "is not all numbers" : "is not a number");
            numbers.push_back(*number);
        }
    }
    if (parameter.type != Type::List && numbers.size() != 1)
        refuse(parameter, value, "is not one number (decimals take a point)");
    if (!std::ranges::all_of(numbers,
                             [&](double x) { return x >= parameter.minimum && x <= parameter.maximum; }))
        refuse(parameter, value, "is out of range");
    return numbers;
}

Value check_switch(const Parameter& parameter, const Value& value) {
    const std::string text = lowercase(to_string(value));
    if (text == "on" || text == "true" || text == "yes" || text == "1") return 1.0;
    if (text == "off" || text == "false" || text == "no" || text == "0") return 0.0;
    refuse(parameter, value, "is neither");
}

Value check_choice(const Parameter& parameter, const Value& value) {
    std::string text = lowercase(to_string(value));
    if (std::ranges::count(parameter.choices, text) > 0) return text;
    const bool takes_numbers = parameter.minimum < parameter.maximum;
    if (takes_numbers && parse_number(split(text, ',')[0])) return numbers_in(parameter, value).front();
    const std::string advice = suggest(text, parameter.choices);
    fail(ErrorCode::InvalidArgument, "unknown {} '{}'; {}", parameter.name, to_string(value),
         advice.ends_with('?') ? advice : "choose from " + parameter.accepts());
}

template <typename T>
const T& typed(const Value& value, std::string_view name) {
    if (const auto* held = std::get_if<T>(&value)) return *held;
    fail(ErrorCode::Internal, "parameter '{}' has no value of the type asked for", name);
}

Value check_by_type(const Parameter& parameter, const Value& value) {
    const Type type = parameter.type;
    if (std::holds_alternative<std::monostate>(value)) refuse(parameter, value, "has no value");
    if (type == Type::Text) return to_string(value);
    if (type == Type::Switch) return check_switch(parameter, value);
    if (type == Type::Choice) return check_choice(parameter, value);
    std::vector<double> numbers = numbers_in(parameter, value);
    if (type == Type::List) {
        if (std::ranges::count(parameter.lengths, numbers.size()) == 0)
            refuse(parameter, value, formatted("has {} values", numbers.size()));
        return numbers;
    }
    if (type == Type::Integer && numbers[0] != std::round(numbers[0]))
        refuse(parameter, value, "is not a whole number");
    return numbers[0];
}

}  // namespace

std::string to_string(const Value& value) {
    if (const auto* number = std::get_if<double>(&value)) return formatted("{}", *number);
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    std::vector<std::string> parts;
    if (const auto* list = std::get_if<std::vector<double>>(&value))
        for (const double number : *list) parts.push_back(formatted("{}", number));
    return join(parts, ",");
}

Value Parameter::check(const Value& value, std::string_view owner) const {
    try {
        Value checked = check_by_type(*this, value);
        if (const std::string problem = objection ? objection(checked) : ""; !problem.empty())
            fail(ErrorCode::InvalidArgument, "{}={} {}", name, to_string(checked), problem);
        return checked;
    } catch (const Error& error) {
        if (owner.empty()) throw;
        fail(error.code(), "{}: {}", owner, error.what());
    }
}

std::string Parameter::accepts() const {
    std::string range = formatted("{} to {}", minimum, maximum);
    if (type == Type::Text) return "text";
    if (type == Type::Switch) return "on, off";
    if (type == Type::Choice) return join(choices, ", ") + (minimum < maximum ? ", or " + range : "");
    if (type != Type::List) return range;
    std::vector<std::string> counts;
    counts.reserve(lengths.size());
    for (const size_t length : lengths) counts.push_back(std::to_string(length));
    return formatted("{} numbers, {}", join(counts, " or "), range);
}

const Parameter& find_parameter(const std::vector<Parameter>& parameters, std::string_view owner,
                                std::string_view name) {
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters) {
        if (parameter.name == name) return parameter;
        names.push_back(parameter.name);
    }
    fail(ErrorCode::InvalidArgument, "{} has no parameter '{}'; {}", owner, name,
         names.empty() ? "it takes none" : suggest(name, names));
}

Settings::Settings(const std::vector<Parameter>& parameters) {
    for (const Parameter& parameter : parameters) entries_[parameter.name] = {parameter.initial};
}

const Settings::Entry& Settings::entry(std::string_view name) const {
    const auto found = entries_.find(name);
    if (found == entries_.end()) fail(ErrorCode::InvalidArgument, "there is no parameter '{}'", name);
    return found->second;
}

bool Settings::is_set(std::string_view name) const {
    return entry(name).is_set;
}

const Value& Settings::value(std::string_view name) const {
    return entry(name).value;
}

double Settings::number(std::string_view name) const {
    return typed<double>(value(name), name);
}

const std::string& Settings::text(std::string_view name) const {
    return typed<std::string>(value(name), name);
}

const std::vector<double>& Settings::list(std::string_view name) const {
    return typed<std::vector<double>>(value(name), name);
}

void Settings::set(const std::string& name, Value value) {
    entries_[name] = {std::move(value), true};
}

}  // namespace clumen
