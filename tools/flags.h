// How subcommands declare their flags. Only flags.cpp has to compile the parser.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tools/outline.h"

namespace CLI {
class App;
}

namespace clumen::cli {

using Text = const std::string&;
/// Called with each of a flag's values. What it throws is put down to the flag.
using Take = std::function<void(Text)>;

enum class Given {
    Once,
    /// Once, with its value or with none, which is taken as empty.
    PerhapsBare,
    Repeatedly,
    /// Repeatedly, and with any number of values each time, as from a shell's wildcard.
    AsList,
    /// Repeatedly, and taken as it comes, since it belongs with the flags around it.
    InOrder,
};

/// Adds flags to a subcommand, under a heading of its help.
class Group {
public:
    /// Told of an option once it is taken, with the means to take it again.
    using Listener = std::function<void(Text flag, std::function<void()> take_again)>;

    Group(CLI::App& app, std::string heading) : app_(app), heading_(std::move(heading)) {}

    /// Its options may all be repeated, and are taken as they come.
    Group heard_by(Listener listener) const;

    void option(Text names, Text value_name, Text help, const Take& take, Given given = Given::Once) const;
    void flag(Text name, Text help, const std::function<void()>& take) const;

    template <typename T>
    void flag(Text name, Text help, T& target, T value = true) const {
        flag(name, help, [&target, value] { target = value; });
    }

private:
    CLI::App& app_;
    std::string heading_;
    Listener listener_;
};

/// A handle on the program or one of its subcommands.
class Command {
public:
    static Command program(Text name, Text help, Text version, Text footer);

    Command subcommand(Text name, Text help) const;
    void alias(Text name) const;
    Group group(Text heading) const { return {*app_, heading}; }
    /// A word that follows no flag.
    void argument(Text name, Text help, std::string& target) const;
    void arguments(Text name, Text help, std::vector<std::string>& target) const;
    /// Refuses a command line without this flag, which has a short name too.
    void require(Text flag) const;

    /// Finishes what the flags began, before `on_run`.
    void on_parsed(std::function<void()> finish) const;
    /// What the subcommand does once its flags are taken. It should own what they fill in.
    void on_run(std::function<void()> action) const;
    /// Runs the subcommand that the arguments name, or prints help. Wrong usage throws `InvalidArgument`.
    void run(int argc, char** argv) const;
    Outline outline() const;

private:
    struct Program;

    Command(std::shared_ptr<Program> program, CLI::App& app) : program_(std::move(program)), app_(&app) {}

    std::shared_ptr<Program> program_;
    CLI::App* app_;
};

}  // namespace clumen::cli
