#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <clumen/base/api.h>

namespace clumen {

/// A parameter's value: nothing, a number (a switch is 0 or 1), a list of numbers, or text.
using Value = std::variant<std::monostate, double, std::vector<double>, std::string>;

/// As a pipeline string would spell it; empty for no value.
CLUMEN_API std::string to_string(const Value& value);

/// The one declaration of a handler's parameter, from which parsing, checking and help all come.
struct CLUMEN_API Parameter {
    enum class Type {
        Number,
        Integer,
        Switch,  ///< on or off.
        Choice,  ///< One of `choices`; if `minimum < maximum`, a number in that range too.
        List,    ///< As many numbers as one of `lengths` says.
        Text,
    };

    std::string name;
    Type type = Type::Number;
    std::string help;
    /// The default. With none, `help` says what the handler does while the parameter is not set.
    Value initial;
    double minimum = 0;
    double maximum = 0;
    /// Add a new one last: GStreamer's enumerations number them by their place.
    std::vector<std::string> choices;
    std::vector<size_t> lengths;
    /// A live parameter changes from the next frame with no compile. The others rebuild the pipeline.
    bool live = false;
    /// For a rule that the fields above cannot state. It gets a value that has passed them, and returns what
    /// is wrong with it, such as "has no inverse", or an empty string.
    std::function<std::string(const Value&)> objection;

    /// Returns `value`, parsed if it is text, or throws with what would be right, after the name of `owner`.
    Value check(const Value& value, std::string_view owner = {}) const;

    /// What it takes, for help: "0 to 4", "bilinear, malvar", "9 numbers, -16 to 16".
    std::string accepts() const;
};

/// Throws, naming `owner` and suggesting the nearest name, if there is no such parameter.
CLUMEN_API const Parameter& find_parameter(const std::vector<Parameter>& parameters, std::string_view owner,
                                           std::string_view name);

/// A handler's parameter values at one moment.
class CLUMEN_API Settings {
public:
    Settings() = default;
    explicit Settings(const std::vector<Parameter>& parameters);

    /// Whether the user gave a value, as against the default.
    bool is_set(std::string_view name) const;
    const Value& value(std::string_view name) const;

    double number(std::string_view name) const;
    int integer(std::string_view name) const { return static_cast<int>(number(name)); }
    bool enabled(std::string_view name) const { return number(name) != 0; }
    const std::string& text(std::string_view name) const;
    const std::vector<double>& list(std::string_view name) const;

    void set(const std::string& name, Value value);
    void unset(const Parameter& parameter) { entries_[parameter.name] = {parameter.initial}; }

private:
    struct Entry {
        Value value;
        bool is_set = false;
    };
    CLUMEN_LOCAL const Entry& entry(std::string_view name) const;

    std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace clumen
