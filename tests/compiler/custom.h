// Handlers written in a line or two, and gray pictures as plain numbers.
#pragma once

#include <clumen/pipeline/graph.h>

#include "tests/support/run.h"

namespace clumen::test {

using Expand = std::function<Picture(Graph&, Picture)>;

/// The standard handlers and one called `custom`, which has a live `amount`.
Registry with_custom(const Expand& expand);

/// A stage of `function`, which `code` defines.
Stage stage_of(std::string function, const std::string& code, std::vector<Operand> inputs);

/// The handler's `amount`, as the one coefficient.
Coefficients amount_coefficient();

/// A gray8 frame of `code(x, y)`.
Frame gray_frame(Size size, const std::function<double(int, int)>& code);

/// Sample (x, y) of a gray8 frame, mirrored outside it.
double gray_at(const Frame& frame, int x, int y);

/// Passes if every sample of a gray8 frame is the nearest code to `expected(x, y)`, give or take floats.
testing::AssertionResult gray_equals(const Frame& frame, const std::function<double(int, int)>& expected);

}  // namespace clumen::test
