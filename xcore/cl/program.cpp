#include <algorithm>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/bundle.h>
#include <clumen/cl/program.h>
#include <clumen/cl/query.h>
#include <clumen/cl/reflection.h>
#include <clumen/cl/source_lines.h>
#include <clumen/cl/spirv.h>

namespace clumen {
namespace {

/// A build that failed early may have no log to ask for, and that must not hide its status.
std::string driver_log(cl_program program, cl_device_id device) {
    try {
        return query_text(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

CLProgram::CLProgram(cl_program owned, Ref<CLDevice> device, Origin origin, std::string flags)
    : native_(owned), device_(std::move(device)), origin_(origin), flags_(std::move(flags)) {}

Ref<CLProgram> CLProgram::from_source(cl_context context, Ref<CLDevice> device, const std::string& source,
                                      const std::string& flags, bool measure_arguments) {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    cl_program native = clCreateProgramWithSource(context, 1, &text, nullptr, &status);
    check_cl(status, "creating a program");
    Ref<CLProgram> program(new CLProgram(native, std::move(device), Origin::Source, flags));
    program->build(source);
    if (measure_arguments) program->measure_types(context, source);
    return program;
}

Ref<CLProgram> CLProgram::from_binary(cl_context context, Ref<CLDevice> device,
                                      std::span<const uint8_t> binary) {
    const Bundle bundle = read_bundle(binary, device->info());
    if (bundle.programs.size() != 1)
        fail(ErrorCode::BadData, "the program binary holds {} programs, not one; import it into a context",
             bundle.programs.size());
    return restore(context, std::move(device), bundle.programs.front());
}

Ref<CLProgram> CLProgram::from_spirv(cl_context context, Ref<CLDevice> device,
                                     std::span<const uint8_t> module, const std::string& flags) {
    cl_program native = create_spirv_program(context, *device, module);
    Ref<CLProgram> program(new CLProgram(native, std::move(device), Origin::Spirv, flags));
    program->build({});
    return program;
}

Ref<CLProgram> CLProgram::restore(cl_context context, Ref<CLDevice> device, const StoredProgram& stored) {
    const auto* data = reinterpret_cast<const uint8_t*>(stored.driver_binary.data());
    const size_t size = stored.driver_binary.size();
    cl_device_id id = device->native();
    cl_int status = CL_SUCCESS;
    cl_program native = clCreateProgramWithBinary(context, 1, &id, &size, &data, nullptr, &status);
    check_cl(status, formatted("loading a program binary on {}", device->info().name));
    Ref<CLProgram> program(new CLProgram(native, std::move(device), Origin::Binary, stored.flags));
    program->kernels_ = stored.kernels;
    program->build({});
    return program;
}

void CLProgram::build(std::string_view source) {
    const auto start = std::chrono::steady_clock::now();
    cl_device_id id = device_->native();
    std::string flags = origin_ == Origin::Source ? flags_ + " -cl-kernel-arg-info" : flags_;
    cl_int status = CL_SUCCESS;
    // PoCL now and then fails a build, finding no error in the source, when another process is putting the
    // same program into PoCL's own cache.
    for (int attempts = 4; attempts > 0; --attempts) {
        status = clBuildProgram(native(), 1, &id, flags.c_str(), nullptr, nullptr);
        log_ = locate_messages(driver_log(native(), id), source);
        if (status != CL_BUILD_PROGRAM_FAILURE) break;
        // Asked for argument information, NVIDIA's compiler writes broken PTX for a kernel with no arguments.
        if (flags != flags_ && log_.find("ptxas") != std::string::npos)
            flags = flags_;
        else if (lowercase(log_).find("error") != std::string::npos)
            break;
    }
    if (status != CL_SUCCESS)
        fail(ErrorCode::Build, "building a program for {} failed: {}\n{}", device_->info().name,
             cl_error_name(status), log_);
    if (origin_ != Origin::Binary) kernels_ = reflect_kernels(native(), id);
    build_time_ = std::chrono::steady_clock::now() - start;
}

void CLProgram::measure_types(cl_context context, const std::string& source) {
    const std::string measuring = measuring_kernels(kernels_);
    if (measuring.empty()) return;
    try {
        const auto second = from_source(context, device_, source + measuring, flags_ + " -w", false);
        take_measurements(kernels_, second->kernels());
        build_time_ += second->build_time();
    } catch (const Error& error) {
        log(LogLevel::Debug,
            formatted("the sizes of structures are left to the driver to check: {}", error.what()));
    }
}

const KernelInfo& CLProgram::kernel(std::string_view name) const {
    if (const auto found = std::ranges::find(kernels_, name, &KernelInfo::name); found != kernels_.end())
        return *found;
    std::vector<std::string> names(kernels_.size());
    std::ranges::transform(kernels_, names.begin(), &KernelInfo::name);
    fail(ErrorCode::InvalidArgument, "the program has no kernel '{}'; {}", name,
         names.empty() ? "it has none at all" : suggest(name, names));
}

StoredProgram CLProgram::stored(std::string key) const {
    // A program has a binary for each device of its context, and an adopted context may have several.
    const auto count = query<cl_uint>(clGetProgramInfo, native(), CL_PROGRAM_NUM_DEVICES);
    const auto devices = query_list<cl_device_id>(count, clGetProgramInfo, native(), CL_PROGRAM_DEVICES);
    const auto sizes = query_list<size_t>(count, clGetProgramInfo, native(), CL_PROGRAM_BINARY_SIZES);
    const size_t own = count == 1 ? 0 : std::ranges::find(devices, device_->native()) - devices.begin();
    if (own == count || sizes[own] == 0)
        fail(ErrorCode::Unsupported, "{} gives no program binaries", device_->info().name);

    std::vector<std::string> binaries(count);
    std::vector<char*> targets(count);
    for (size_t i = 0; i < count; ++i) targets[i] = binaries[i].assign(sizes[i], '\0').data();
    check_cl(clGetProgramInfo(native(), CL_PROGRAM_BINARIES, count * sizeof(char*), targets.data(), nullptr),
             "reading a program's binary");
    return {std::move(key), flags_, kernels_, std::move(binaries[own])};
}

std::vector<uint8_t> CLProgram::binary() const {
    return write_bundle({{stored({})}}, device_->info());
}

}  // namespace clumen
