// `-E *` on a line of a manifest stands for each kernel of its source.
#pragma once

#include "tools/build/plan.h"

bool lists_kernels(const Plan *plan);

// Needs the full program. A source that does not compile keeps its `*`, so that its own job says why.
void expand_kernel_lists(Diagnostics *diagnostics, Plan *plan);
