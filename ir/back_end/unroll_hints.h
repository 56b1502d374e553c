// Keeps LLVM's unroller within Kiln's limits: it follows "unroll fully" and "unroll N times" at any size.
#pragma once

#include "ir/pass.h"

extern const Pass bound_unroll_hints_pass;
