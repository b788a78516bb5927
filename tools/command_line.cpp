#include "config.h"
#include "tools/subcommands.h"

namespace clumen::cli {

void run_command_line(int argc, char** argv) {
    const Command program =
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

#ifdef HAVE_VA
    std::string node = "/dev/dri/renderD128";
    std::string device;
    const Command check =
        program.subcommand("check-interop", "Check each route for VA surfaces on this machine");
    const Group hardware = check.group("Hardware");
    hardware.option("--display", "NODE", "The VA driver's render node (/dev/dri/renderD128)",
                    [&](Text v) { node = v; });
    hardware.option("--device", "D", "The OpenCL device: gpu, cpu, an index or part of a name",
                    [&](Text v) { device = v; });
    check.on_run([&] { check_interop(node, device); });
#endif

    std::string word;
    const Command listing = program.subcommand("handlers", "List the handlers, or one's parameters");
    listing.argument("NAME", "A handler", word);
    listing.on_run([&] { handlers(word); });
    const Command caching = program.subcommand("cache", "Show or empty the cache of compiled kernels");
    caching.argument("clear", "Empty it", word);
    caching.on_run([&] { cache(word); });

    program.run(argc, argv);
}

}  // namespace clumen::cli
