#include "tests/fuzz/targets.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <sys/mman.h>
#include <unistd.h>

#include <clumen/base/files.h>
#include <clumen/base/text.h>
#include <clumen/cl/binary_container.h>
#include <clumen/cl/bundle.h>
#include <clumen/pipeline/chain.h>
#include <clumen/pipeline/parser.h>
#include <clumen/pipeline/plan/plan.h>
#include <clumen/pipeline/tune/stored_schedule.h>

#include "modules/color/cube.h"
#include "modules/io/radiance.h"
#include "modules/io/sensor_model.h"
#include "modules/io/y4m.h"
#include "modules/lens/remap_table.h"
#include "modules/lens/rig_file.h"
#include "modules/stabilize/gyro_file.h"
#include "modules/tuning/tuning_file.h"
#include "modules/user/glue.h"

namespace clumen::test {
namespace {

void require(bool holds, const char* rule) {
    if (holds) return;
    std::fprintf(stderr, "broken: %s\n", rule);
    std::abort();
}

const Registry& registry() {
    static const Registry built_in = Registry::built_in();
    return built_in;
}

void plan(std::string_view description, const FrameFormat& input, const Schedule& schedule = {}) {
    const DeviceInfo device{.type = DeviceType::Gpu,
                            .max_allocation_bytes = 1 << 30,
                            .local_memory_bytes = 48 << 10,
                            .max_group_size = 256};
    const Plan made =
        make_plan(Chain(description, registry()).expand({input}, {}, schedule.choices), device, schedule);
    require(!made.summary().steps.empty(), "a plan has a step");
}

void pipeline(std::string_view text) {
    // Text is the name of a file to read or to load, and none but the input may be touched.
    for (const ParsedHandler& handler : parse_pipeline(text))
        for (const auto& [name, value] : handler.parameters)
            if (name != "name" &&
                find_parameter(registry().find(handler.name).parameters, handler.name, name).type ==
                    Parameter::Type::Text)
                return;
    plan(text, {text.size() % 2 ? "nv12" : "rggb10", 66, 34});
}

/// Puts `bytes` in a regular file, the same one each time, and returns its name.
std::string as_file(std::string_view bytes) {
    static const int descriptor = memfd_create("input", MFD_CLOEXEC);
    require(ftruncate(descriptor, 0) == 0 &&
                pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
            "the input fits in memory");
    return formatted("/proc/self/fd/{}", descriptor);
}

void read_to_end(const std::unique_ptr<io::Reader>& reader) {
    while (const auto frame = reader->read()) frame->format().validate();
}

void y4m(std::string_view bytes) {
    io::InputFile file(as_file(bytes));
    if (io::is_y4m(file)) read_to_end(io::open_y4m_reader(std::move(file)));
}

void radiance(std::string_view bytes) {
    read_to_end(io::open_radiance_reader(io::InputFile(as_file(bytes))));
}

void cube(std::string_view bytes) {
    const auto [curves, lattice] = parse_cube("input", bytes);
    require(std::ssize(curves.entries) == curves.size, "a curve has all its entries");
    require(std::ssize(lattice.entries) == lattice.size * lattice.size * lattice.size,
            "a lattice has all its entries");
}

void tuning(std::string_view bytes) {
    write_tuning(parse_tuning("input", bytes));
    Chain("isp quality=fast tuning=" + as_file(bytes), registry()).expand({{"rggb10", 66, 34}}, {});
}

void rig(std::string_view bytes) {
    const lens::Rig parsed = lens::parse_rig("input", bytes);
    require(!parsed.cameras.empty(), "a rig has a camera");
    for (const lens::Camera& camera : parsed.cameras) {
        camera.unproject({1, 1});
        require(std::ranges::all_of(camera.coefficients(), [](double k) { return std::isfinite(k); }),
                "a camera's coefficients are finite");
    }
    lens::write_rig(parsed);
}

void remap(std::string_view bytes) {
    const lens::NumberArray table = lens::remap_table(lens::parse_arrays("input", bytes));
    require(table.values.size() == size_t{2} * table.width * table.height,
            "a table has x and y for each pixel");
}

void gyro(std::string_view bytes) {
    stabilize::parse_gyro_log("input", bytes);
}

void frame_times(std::string_view bytes) {
    require(std::ranges::is_sorted(stabilize::parse_frame_times("input", bytes)), "frame times rise");
}

void stage(std::string_view bytes) {
    // An absolute name would be read from the disk.
    if (bytes.find("\"/") != std::string_view::npos || bytes.find("</") != std::string_view::npos) return;
    const Declaration declaration = Declaration::parse({"input", normalise_text("input", bytes)});
    if (declaration.kind != Declaration::Kind::Pass) fusable_stage(declaration, {});
}

/// A checksum would stop nearly every mutation, so the bytes are tried as a payload too.
void cache_entry(std::string_view text) {
    const std::vector<uint8_t> bytes(text.begin(), text.end());
    const Bundle bundle = read_bundle(is_binary_container(bytes) ? bytes : seal_binary(bytes), {});
    require(read_bundle(write_bundle(bundle, {}), {}).programs.size() == bundle.programs.size(),
            "a bundle survives being written");
}

void autotune(std::string_view bytes) {
    plan("demosaic ! sharpen", {"rggb10", 66, 34}, decode_autotuning(std::string(bytes)));
}

void simulation(std::string_view text) {
    io::SensorModel::parse(text);
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
    static const std::map<std::string, FuzzTarget> targets{{"autotune", autotune},
                                                           {"cache-entry", cache_entry},
                                                           {"cube", cube},
                                                           {"frame-times", frame_times},
                                                           {"gyro", gyro},
                                                           {"pipeline", pipeline},
                                                           {"radiance", radiance},
                                                           {"remap", remap},
                                                           {"rig", rig},
                                                           {"simulation", simulation},
                                                           {"stage", stage},
                                                           {"tuning", tuning},
                                                           {"y4m", y4m}};
    return targets;
}

}  // namespace clumen::test
