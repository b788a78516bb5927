#include <clumen/base/text.h>

#include "config.h"
#include "tools/subcommands.h"

namespace clumen::cli {
namespace {

void add_check_interop_command(const Command& program) {
    struct Hardware {
        std::string node = "/dev/dri/renderD128";
        std::string device;
    };
    const auto chosen = std::make_shared<Hardware>();
    const Command check =
        program.subcommand("check-interop", "Check each route for VA surfaces on this machine");
    const Group hardware = check.group("Hardware");
    hardware.option("--display", "NODE", "The VA driver's render node (/dev/dri/renderD128)",
                    [=](Text v) { chosen->node = v; });
    hardware.option("--device", "D", "The OpenCL device: gpu, cpu, an index or part of a name",
                    [=](Text v) { chosen->device = v; });
#ifdef HAVE_VA
    check.on_run([=] { check_interop(chosen->node, chosen->device); });
#else
    check.on_run([] { fail(ErrorCode::Unsupported, "this clumen was built without libva (--with-va)"); });
#endif
}

Command define_program() {
    Command program =
        Command::program("clumen", "Turns sensor data and video into finished pictures on any OpenCL device.",
                         PACKAGE_STRING, "Try: clumen run -i sim: -o demo.png\n");
    add_job_commands(program);
    add_compile_command(program);
    const Command calibrate = program.subcommand("calibrate", "Measure a camera from its pictures");
    add_calibrate_color_command(calibrate);
    add_calibrate_lens_command(calibrate);
    add_calibrate_surround_command(calibrate);
    add_calibrate_stitch_command(calibrate);
    program.subcommand("devices", "List the OpenCL devices and the cameras").on_run(devices);
    add_check_interop_command(program);

    const auto word = std::make_shared<std::string>();
    const Command listing = program.subcommand("handlers", "List the handlers, or one's parameters");
    listing.argument("NAME", "A handler", *word);
    listing.on_run([=] { handlers(*word); });
    const Command caching = program.subcommand("cache", "Show or empty the cache of compiled kernels");
    caching.argument("clear", "Empty it", *word);
    caching.on_run([=] { cache(*word); });
    return program;
}

}  // namespace

void run_command_line(int argc, char** argv) {
    define_program().run(argc, argv);
}

Outline command_outline() {
    return define_program().outline();
}

}  // namespace clumen::cli
