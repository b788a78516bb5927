#include "tools/subcommands.h"
#include "tools/values.h"

namespace clumen::cli {

void add_compile_command(const Command& program) {
    const auto all = std::make_shared<std::pair<CompileOptions, JobOptions>>();
    CompileOptions& options = all->first;
    const Command command = add_planning_command(
        program, "compile", "Compile OpenCL C, or all that a pipeline needs", all->second);
    command.on_run([=] { compile(all->first, all->second); });
    command.arguments("SOURCES", "OpenCL C files, or one .spv file; none for a pipeline", options.sources);
    const Group output = command.group("Output");
    output.option("-o,--output", "OUT", "The binary; without it, only check",
                  [&](Text v) { options.output = v; });

    const Group sources = command.group("Source files");
    BuildOptions& build = options.build;
    const auto define = [&](Text v) {
        const auto [name, value] = parse_setting(v.find('=') == std::string::npos ? v + "=1" : v);
        build.defines[name] = value;
    };
    sources.option("-D,--define", "NAME[=VALUE]", "A macro", define, Given::Repeatedly);
    sources.option(
        "-I,--include", "FOLDER", "Where to look for included files",
        [&](Text v) { options.include_folders.push_back(v); }, Given::Repeatedly);
    sources.option("--std", "VERSION", "Of OpenCL C (1.2)",
                   [&](Text v) { build.language = parse_language(v); });
    sources.flag("--debug", "Define DEBUG rather than NDEBUG", build.debug);
    sources.flag("--double", "Double-precision elements", build.precision, BuildOptions::Precision::Double);
    sources.flag("--complex", "Complex elements", build.elements, BuildOptions::Elements::Complex);
    sources.option("--flags", "TEXT", "For the compiler's command line", [&](Text v) { build.flags = v; });
}

}  // namespace clumen::cli
