#include "tools/flags.h"

#include <map>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <clumen/base/text.h>

namespace clumen::cli {
namespace {

/// CLI11 would only list what is left over. Its first word is usually a misspelling.
void refuse_extras(const CLI::App& app, const CLI::App& command) {
    const std::vector<std::string> extras = app.remaining(true);
    if (extras.empty()) return;
    const std::string word = split(extras.front(), '=').front();
    std::vector<std::string> names;
    if (word.starts_with('-')) {
        for (const CLI::Option* option : command.get_options())
            for (Text name : option->get_lnames()) names.push_back("--" + name);
        fail(ErrorCode::InvalidArgument, "unknown flag '{}'; {}", word, suggest(word, names));
    }
    if (command.get_subcommands({}).empty())
        fail(ErrorCode::InvalidArgument,
             "unexpected argument '{}'; files follow -i and -o, and a pipeline goes in quotes",
             extras.front());
    for (const CLI::App* other : command.get_subcommands({})) names.push_back(other->get_name());
    fail(ErrorCode::InvalidArgument, "unknown command '{}'; {}", word, suggest(word, names));
}

/// The subcommand that was given, or null if help was asked for and has been printed.
const CLI::App* parse(CLI::App& app, int argc, char** argv) {
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return nullptr;
    } catch (const CLI::ParseError& error) {
        if (std::string_view(error.what()).starts_with("--pipeline: At Most"))
            fail(ErrorCode::InvalidArgument, "-p is given twice; join the handlers with '!' in one pipeline");
        fail(ErrorCode::InvalidArgument, "{}; see --help", error.what());
    }
    const CLI::App* command = &app;
    while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
    refuse_extras(app, *command);
    return command;
}

Outline outline_of(const CLI::App& app) {
    Outline outline{app.get_name(), app.get_description()};
    for (const CLI::Option* option : app.get_options()) {
        if (option == app.get_help_ptr()) continue;
        Outline::Flag& flag = outline.flags.emplace_back();
        for (Text name : option->get_snames()) flag.names.push_back("-" + name);
        for (Text name : option->get_lnames()) flag.names.push_back("--" + name);
        if (flag.names.empty())
            flag.names = {option->get_name()};
        else if (option->get_expected_max() > 0)
            flag.value = option->get_type_name();
        flag.help = option->get_description();
        flag.heading = option->get_group();
    }
    for (const CLI::App* inner : app.get_subcommands({})) outline.subcommands.push_back(outline_of(*inner));
    return outline;
}

}  // namespace

Group Group::heard_by(Listener listener) const {
    Group heard = *this;
    heard.listener_ = std::move(listener);
    return heard;
}

void Group::option(Text names, Text value_name, Text help, const Take& take, Given given) const {
    const auto take_all = [take, listener = listener_,
                           flag = split(names, ',').back()](const CLI::results_t& values) {
        try {
            for (Text value : values) {
                take(value);
                if (listener) listener(flag, [take, value] { take(value); });
            }
        } catch (const Error& error) {
            fail(ErrorCode::InvalidArgument, "{}: {}", flag, error.what());
        }
        return true;
    };
    CLI::Option* option = app_.add_option(names, take_all, help)->type_name(value_name)->group(heading_);
    if (given == Given::PerhapsBare)
        option->expected(0, 1);
    else if (given != Given::Once || listener_)
        option->take_all();
    if (given == Given::AsList) option->allow_extra_args();
    if (given == Given::InOrder || listener_) option->trigger_on_parse();
}

void Group::flag(Text name, Text help, const std::function<void()>& take) const {
    app_.add_flag_callback(name, take, help)->group(heading_);
}

struct Command::Program {
    struct Entry {
        std::vector<std::string> required;
        std::function<void()> finish;
        std::function<void()> action;
    };

    CLI::App app;
    std::map<const CLI::App*, Entry> entries;
};

Command Command::program(Text name, Text help, Text version, Text footer) {
    const auto program = std::make_shared<Program>();
    CLI::App& app = *program->app.name(name)->description(help)->footer(footer);
    app.set_version_flag("--version", version);
    app.allow_extras()->get_formatter()->column_width(28);
    return {program, app};
}

Command Command::subcommand(Text name, Text help) const {
    return {program_, *app_->require_subcommand(0, 1)->add_subcommand(name, help)};
}

void Command::alias(Text name) const {
    app_->alias(name);
}

void Command::argument(Text name, Text help, std::string& target) const {
    app_->add_option(name, target, help);
}

void Command::arguments(Text name, Text help, std::vector<std::string>& target) const {
    app_->add_option(name, target, help);
}

void Command::require(Text flag) const {
    program_->entries[app_].required.push_back(flag);
}

void Command::on_parsed(std::function<void()> finish) const {
    program_->entries[app_].finish = std::move(finish);
}

void Command::on_run(std::function<void()> action) const {
    program_->entries[app_].action = std::move(action);
}

Outline Command::outline() const {
    return outline_of(*app_);
}

void Command::run(int argc, char** argv) const {
    const CLI::App* command = parse(*app_, argc, argv);
    if (!command) return;
    if (command == app_)
        fail(ErrorCode::InvalidArgument, "name a command, such as run; `clumen --help` lists them");
    const CLI::App* parent = command->get_parent();
    const std::string name = (parent == app_ ? "" : parent->get_name() + " ") + command->get_name();
    const auto& [required, finish, action] = program_->entries[command];
    if (!action) {
        std::vector<std::string> names;
        for (const CLI::App* inner : command->get_subcommands({})) names.push_back(inner->get_name());
        fail(ErrorCode::InvalidArgument, "name what to {0}, as in: clumen {0} {1}", name, join(names, "|"));
    }
    for (Text flag : required)
        if (const CLI::Option* option = command->get_option(flag); option->empty())
            fail(ErrorCode::InvalidArgument, "{} needs -{} (or {}); see --help", name,
                 option->get_snames().front(), flag);
    if (finish) finish();
    action();
}

}  // namespace clumen::cli
