#pragma once

#include <clumen/pipeline/codegen/signature.h>

namespace clumen {

/// The body of a kernel whose root is a sum. cl_kernel/core/sum.cl has its parts.
std::string write_survey(const Dataflow& flow, const Fusion& fusion, Signature& signature);

}  // namespace clumen
