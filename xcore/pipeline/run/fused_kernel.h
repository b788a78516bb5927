#pragma once

#include <clumen/pipeline/plan/plan.h>

namespace clumen {

/// A generated kernel, built and ready to launch.
class FusedKernel : public CLImageKernel {
public:
    FusedKernel(CLContext& context, const Dataflow& flow, const Step& step);

    void prepare(const KernelCall& call) override;

private:
    std::vector<CLBuffer> tables_;
    cl_int2 size_;
    cl_int strip_height_;
    CLBuffer tickets_;
};

}  // namespace clumen
