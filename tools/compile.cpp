#include <algorithm>

#include <clumen/cl/source_text.h>
#include <clumen/pipeline/prewarm.h>

#include "modules/io/path.h"
#include "modules/user/declaration_line.h"
#include "tools/job.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

/// With no `-o`, a compile only checks.
class Destination {
public:
    Destination(const std::string& path, const std::vector<std::string>& inputs) {
        if (path.empty()) return;
        io::refuse_overwriting(inputs, {path});
        file_.emplace(path, true);
    }

    void finish(const std::function<std::vector<uint8_t>()>& contents, const CLContext& context,
                const std::vector<std::string>& kernels) {
        std::string outcome = "compiled";
        if (file_) {
            const std::vector<uint8_t> bytes = contents();
            file_->write(bytes);
            file_->commit();
            outcome = formatted("{} in {}", byte_size(bytes.size()), file_->name());
        }
        // Standard output may be the file.
        if (file_ && file_->is_stream()) return;
        for (const std::string& kernel : kernels) print("{}\n", kernel);
        print("{} for {}: {}\n", counted(kernels.size(), "kernel"), context.device()->info().name, outcome);
    }

private:
    std::optional<io::OutputFile> file_;
};

std::string signature(const KernelInfo& kernel) {
    std::vector<std::string> arguments;
    arguments.reserve(kernel.arguments.size());
    for (const ArgumentInfo& argument : kernel.arguments)
        arguments.push_back(
            argument.type.empty()
                ? "?"
                : std::string(trim(formatted("{} {} {}", argument.space, argument.type, argument.name))));
    return formatted("{}({})", kernel.name, join(arguments, ", "));
}

bool is_stage(const CLSource& source) {
    return std::ranges::any_of(split(source.text, '\n'),
                               [](const std::string& line) { return declaration_in(line).has_value(); });
}

/// Compiles it as a pipeline would, since it is no program by itself.
void check_stage(const std::string& file, const Ref<CLContext>& context) {
    std::string description = "kernel file='";
    for (const char c : file) description += c == '\'' || c == '\\' ? std::string{'\\', c} : std::string{c};
    Pipeline pipeline(context, description + '\'');
    try {
        pipeline.configure({"rgb", 64, 64});
    } catch (const Error& error) {
        // Any stage but one on a mosaic can take RGB.
        if (error.code() != ErrorCode::InvalidArgument) throw;
        pipeline.configure({"rggb16", 64, 64});
    }
    print("{} for {}: the stage compiles\n", file, context->device()->info().name);
}

void check_stages(const CompileOptions& options, const std::string& stage, const std::string& device) {
    if (!options.output.empty())
        fail(ErrorCode::InvalidArgument,
             "{0} is a stage, which has no binary of its own; drop -o to check it, or export a pipeline: -p "
             "'kernel file={0}'",
             stage);
    if (options.build != BuildOptions{} || !options.include_folders.empty())
        fail(ErrorCode::InvalidArgument, "{} is a stage, which takes no -D, -I or other build flags", stage);
    const auto context = CLContext::create(device);
    for (const std::string& file : options.sources) check_stage(file, context);
}

void compile_sources(const CompileOptions& options, const std::string& device) {
    const bool is_spirv = options.sources.size() == 1 && io::extension_of(options.sources.front()) == "spv";
    SourceText text;
    for (const std::string& folder : options.include_folders) text.add_include_folder(folder);
    for (const std::string& file : is_spirv ? std::vector<std::string>() : options.sources) {
        const CLSource source = CLSource::load(file);
        if (is_stage(source)) return check_stages(options, file, device);
        text.add_file(source);
    }
    std::vector<std::string> inputs = options.sources;
    inputs.insert(inputs.end(), text.files().begin(), text.files().end());
    Destination destination(options.output, inputs);

    // With no cache, so that warnings show every time.
    const auto context = CLContext::create(CLDevice::select(device), ProgramCache(""));
    const auto program = is_spirv ? context->load_program(options.sources.front(), options.build)
                                  : context->program(text.text(), options.build);
    if (!program->build_log().empty()) std::fprintf(stderr, "%s\n", program->build_log().c_str());
    if (program->kernels().empty())
        fail(ErrorCode::BadData,
             "there is no kernel in {}; write a 'kernel void' function, or declare a stage with a '// "
             "clumen:' line",
             join(options.sources, ", "));
    std::vector<std::string> kernels;
    for (const KernelInfo& kernel : program->kernels()) kernels.push_back(signature(kernel));
    destination.finish([&] { return program->binary(); }, *context, kernels);
}

void export_pipeline(const CompileOptions& options, JobOptions job_options) {
    // Only the input's format matters, and the camera may not be at hand.
    if (job_options.inputs.empty()) job_options.inputs = {{"/dev/zero", job_options.input}};
    Inputs inputs(job_options);
    Destination destination(options.output, inputs.info().files);
    Job job(job_options, inputs);
    job.pipeline.configure(inputs.formats(), job.foreseen_output(job_options, inputs));
    prewarm(job.pipeline);

    std::vector<std::string> kernels;
    for (const PlanSummary::Step& step : job.pipeline.plan().steps)
        if (step.kind != PlanSummary::Step::Kind::Host) kernels.push_back(step.name);
    destination.finish([&] { return job.context->export_programs(); }, *job.context, kernels);
}

}  // namespace

void compile(const CompileOptions& options, const JobOptions& job) {
    const bool has_input = !job.inputs.empty() || (job.input.pixels && job.input.width > 0);
    if (!options.sources.empty()) {
        if (has_input || job.description)
            fail(ErrorCode::InvalidArgument, "compile takes either source files or a pipeline, not both");
        return compile_sources(options, job.device);
    }
    if (!has_input)
        fail(ErrorCode::InvalidArgument,
             "compile needs source files, or a pipeline's input: -i, or --size and --format; see --help");
    if (options.build != BuildOptions{} || !options.include_folders.empty())
        fail(ErrorCode::InvalidArgument,
             "-D, -I and the other build flags are for source files, not for a pipeline");
    export_pipeline(options, job);
}

}  // namespace clumen::cli
