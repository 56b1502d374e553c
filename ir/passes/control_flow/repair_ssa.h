// Restores SSA form after a pass has rewired edges.
#pragma once

#include "ir/cfg.h"

// Promotes `slots`, and gives phis to the values that no longer dominate their uses. A pointer or
// handle is computed again at such a use instead, as no target can merge them.
void repair_ssa(Module *module, const Cfg *cfg, ValueVec slots);
