// Checks that compiler messages give the user's file, line and column, for any driver to be held to.
#pragma once

#include <clumen/cl/context.h>

namespace clumen::test {

void expect_located_messages(CLContext& context);
void expect_located_messages_in_fused_kernel(const Ref<CLContext>& context);

}  // namespace clumen::test
