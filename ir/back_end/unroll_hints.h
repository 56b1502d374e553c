// Keeps LLVM's unroller within Kiln's limits: it follows "unroll fully" and "unroll N times" at any size.
#pragma once

#include "ir/module.h"

void bound_unroll_hints(Module *module);
