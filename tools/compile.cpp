#include <clumen/cl/source_text.h>
#include <clumen/pipeline/prewarm.h>

#include "modules/io/path.h"
#include "tools/job.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

/// With no `-o`, a compile only checks.
class Destination {
public:
    Destination(const std::string& path, const std::vector<std::string>& inputs) {
        if (path.empty()) return;
        if (io::find_same_file(inputs, {path}))
            fail(ErrorCode::InvalidArgument, "the output, {}, is also an input; choose another name", path);
        file_.emplace(path, true);
    }

    void finish(const std::function<std::vector<uint8_t>()>& contents, const CLContext& context,
                const std::vector<std::string>& kernels) {
        std::string outcome = "compiled";
        if (file_) {
            const std::vector<uint8_t> bytes = contents();
            file_->write(bytes);
            file_->commit();
            outcome = format("{} in {}", byte_size(bytes.size()), file_->name());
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
    for (const ArgumentInfo& argument : kernel.arguments)
        arguments.push_back(argument.type.empty() ? "?" : format("{} {}", argument.type, argument.name));
    return format("{}({})", kernel.name, join(arguments, ", "));
}

void compile_sources(const CompileOptions& options, const std::string& device) {
    const bool is_spirv = options.sources.size() == 1 && io::extension_of(options.sources.front()) == "spv";
    SourceText text;
    for (const std::string& folder : options.include_folders) text.add_include_folder(folder);
    if (!is_spirv)
        for (const std::string& source : options.sources) text.add_file(CLSource::load(source));
    std::vector<std::string> inputs = options.sources;
    inputs.insert(inputs.end(), text.files().begin(), text.files().end());
    Destination destination(options.output, inputs);

    // With no cache, so that warnings show every time.
    const auto context = CLContext::create(CLDevice::select(device), ProgramCache(""));
    const auto program = is_spirv ? context->load_program(options.sources.front(), options.build)
                                  : context->program(text.text(), options.build);
    if (!program->build_log().empty()) std::fprintf(stderr, "%s\n", program->build_log().c_str());
    std::vector<std::string> kernels;
    for (const KernelInfo& kernel : program->kernels()) kernels.push_back(signature(kernel));
    destination.finish([&] { return program->binary(); }, *context, kernels);
}

/// The format that `run` would ask for. The writer is dropped unfinished, so it leaves no file.
FrameFormat output_format(const CompileOptions& options, const JobOptions& job, const Pipeline& pipeline,
                          const Inputs& inputs) {
    io::OutputOptions unwritten = options.run_output;
    unwritten.path = std::filesystem::temp_directory_path() / "clumen-output";
    return io::open_writer(unwritten, inputs.info())
        ->choose(pipeline.explain(inputs.formats()).output, job.output);
}

void export_pipeline(const CompileOptions& options, JobOptions job_options) {
    // Only the input's format matters, and the camera may not be at hand.
    if (job_options.inputs.empty()) job_options.inputs = {"/dev/zero"};
    Inputs inputs(job_options);
    Destination destination(options.output, inputs.info().files);
    Job job(job_options, inputs);
    job.pipeline.configure(inputs.formats(), output_format(options, job_options, job.pipeline, inputs));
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
