#include <clumen/base/text.h>
#include <clumen/cl/source_text.h>
#include <clumen/cl/vector_cpu.h>
#include <clumen/pipeline/lower/pass_program.h>

namespace clumen {

Ref<CLProgram> pass_program(CLContext& context, const CLSource& source, int lanes,
                            const std::string& preamble) {
    SourceText text;
    text.add_text("shape", formatted("#define ON_CPU {:d}\n#define LANES {}\n{}",
                                     is_vector_cpu(context.device()->info()), lanes, preamble));
    text.add_file(source);
    return context.program(text.text(), lane_build_options());
}

}  // namespace clumen
