#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/plan/storage.h>

namespace clumen {
namespace {

struct Lifetime {
    size_t writer = 0;
    size_t last_reader = 0;
    int ring = 1;
    bool feedback = false;
};

/// How many pushes after a frame's own a step may read it, looking `frame_offset` away. Looking ahead does
/// not shorten that, since a stream's last frame stands in for those after it.
int age_when_read(const Step& step, int frame_offset) {
    return step.delay - std::min(frame_offset, 0);
}

std::map<int, Lifetime> find_lifetimes(Plan& plan) {
    std::map<int, Lifetime> lifetimes;
    for (size_t index = 0; index < plan.steps.size(); ++index)
        for (const Binding& output : plan.steps[index].outputs)
            if (output.kind == Binding::Kind::Buffer) lifetimes[output.index] = {index, index};

    for (size_t index = 0; index < plan.steps.size(); ++index) {
        const Step& step = plan.steps[index];
        const auto* host = plan.flow.nodes[step.node].as<HostStep>();
        plan.statistics_lifetime = std::max(
            plan.statistics_lifetime, age_when_read(step, host && host->statistics ? host->frame_offset : 0));
        for (const Binding& input : step.inputs) {
            const int age = age_when_read(step, input.frame_offset);
            if (input.kind == Binding::Kind::Input) {
                plan.input_lifetime = std::max(plan.input_lifetime, age);
                continue;
            }
            Lifetime& lifetime = lifetimes.at(input.index);
            const int written = plan.steps[lifetime.writer].delay;
            if (written > step.delay)
                fail(ErrorCode::Internal, "{}: a feedback loop cannot look ahead", step.summary.name);
            lifetime.last_reader = index;
            lifetime.ring = std::max(lifetime.ring, age - written + 1);
            lifetime.feedback |= input.feedback;
        }
    }
    return lifetimes;
}

}  // namespace

void plan_storage(Plan& plan) {
    const std::map<int, Lifetime> lifetimes = find_lifetimes(plan);
    // For each buffer that holds nothing from frame to frame, the last step that reads it so far.
    std::map<size_t, size_t> busy_until;
    for (size_t index = 0; index < plan.steps.size(); ++index) {
        Step& step = plan.steps[index];
        step.keeps_results = step.generated && !step.statistics.written() &&
                             std::ranges::all_of(step.outputs,
                                                 [&](const Binding& output) {
                                                     return output.kind == Binding::Kind::Buffer &&
                                                            lifetimes.at(output.index).ring == 1;
                                                 }) &&
                             step.inputs.empty();
        for (const Binding& output : step.outputs) {
            if (output.kind != Binding::Kind::Buffer) continue;
            const Lifetime& lifetime = lifetimes.at(output.index);
            const bool shared = lifetime.ring == 1 && !step.keeps_results;
            const Grid& grid = plan.flow.planes[output.index].grid;
            const size_t bytes = float_pitch(grid) * grid.rows();
            const auto spare = std::ranges::find_if(busy_until, [&](const auto& entry) {
                return shared && entry.second < index && plan.buffers[entry.first].bytes >= bytes;
            });
            const size_t buffer = spare == busy_until.end() ? plan.buffers.size() : spare->first;
            if (buffer == plan.buffers.size())
                plan.buffers.push_back({bytes, lifetime.ring, lifetime.feedback});
            if (shared) busy_until[buffer] = lifetime.last_reader;
            plan.buffer_of[output.index] = buffer;
        }
    }
}

}  // namespace clumen
