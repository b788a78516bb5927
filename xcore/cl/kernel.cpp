#include <clumen/base/text.h>
#include <clumen/cl/kernel.h>

namespace clumen {

CLKernel::CLKernel(Ref<CLProgram> program, std::string entry_point)
    : program_(std::move(program)), name_(std::move(entry_point)) {
    cl_int status = CL_SUCCESS;
    native_ = decltype(native_)(clCreateKernel(program_->native(), name_.c_str(), &status));
    check_cl(status, format("creating kernel '{}'", name_));
}

void CLKernel::set_argument_bytes(unsigned index, const void* data, size_t size) {
    if (const cl_int status = clSetKernelArg(native(), index, size, data); status != CL_SUCCESS)
        check_cl(status, format("setting argument {} of kernel '{}'", index, name_));
}

void CLKernel::set_argument(unsigned index, const CLBuffer& buffer) {
    cl_mem memory = buffer.native();
    set_argument_bytes(index, &memory, sizeof(cl_mem));
}

}  // namespace clumen
