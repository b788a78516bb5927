#include <clumen/base/text.h>
#include <clumen/cl/binary_container.h>
#include <clumen/cl/program.h>
#include <clumen/cl/query.h>
#include <clumen/cl/source_lines.h>

namespace clumen {

CLProgram::CLProgram(cl_program owned, Ref<CLDevice> device, Origin origin)
    : native_(owned), device_(std::move(device)), origin_(origin) {}

Ref<CLProgram> CLProgram::from_source(cl_context context, Ref<CLDevice> device, const std::string& source,
                                      const std::string& options) {
    const char* text = source.c_str();
    cl_int status = CL_SUCCESS;
    cl_program native = clCreateProgramWithSource(context, 1, &text, nullptr, &status);
    check_cl(status, "creating a program");
    Ref<CLProgram> program(new CLProgram(native, std::move(device), Origin::Source));
    program->build(options);
    return program;
}

Ref<CLProgram> CLProgram::from_binary(cl_context context, Ref<CLDevice> device,
                                      std::span<const uint8_t> binary, const std::string& options) {
    const auto payload = open_binary(binary);
    const uint8_t* data = payload.data();
    const size_t size = payload.size();
    cl_device_id id = device->native();
    cl_int status = CL_SUCCESS;
    cl_program native = clCreateProgramWithBinary(context, 1, &id, &size, &data, nullptr, &status);
    check_cl(status, format("loading a program binary on {}", device->info().name));
    Ref<CLProgram> program(new CLProgram(native, std::move(device), Origin::Binary));
    program->build(options);
    return program;
}

void CLProgram::build(const std::string& options) {
    cl_device_id id = device_->native();
    const cl_int status = clBuildProgram(native(), 1, &id, options.c_str(), nullptr, nullptr);
    if (status != CL_SUCCESS)
        fail(ErrorCode::Build, "building a program for {} failed: {}\n{}", device_->info().name,
             cl_error_name(status), build_log());
}

std::vector<uint8_t> CLProgram::binary() const {
    std::vector<uint8_t> payload(query<size_t>(clGetProgramInfo, native(), CL_PROGRAM_BINARY_SIZES));
    if (payload.empty()) fail(ErrorCode::Unsupported, "{} gives no program binaries", device_->info().name);
    uint8_t* data = payload.data();
    check_cl(clGetProgramInfo(native(), CL_PROGRAM_BINARIES, sizeof data, &data, nullptr),
             "reading a program's binary");
    return seal_binary(payload);
}

std::string CLProgram::build_log() const {
    std::string log = query_text(clGetProgramBuildInfo, native(), device_->native(), CL_PROGRAM_BUILD_LOG);
    if (origin_ != Origin::Source) return log;
    return locate_messages(log, query_text(clGetProgramInfo, native(), CL_PROGRAM_SOURCE));
}

}  // namespace clumen
