// Lets a pass rewire edges freely: phis go to memory before, and all comes back to SSA form after.
#pragma once

#include "ir/cfg.h"

// Replaces each phi with a stack slot, and returns the slots.
ValueVec demote_phis(Module *module, LLVMValueRef function);

// Promotes `slots`, and gives phis to the values that no longer dominate their uses. A pointer or
// handle is computed again at such a use instead, as no target can merge them.
void repair_ssa(Module *module, const Cfg *cfg, ValueVec slots);
