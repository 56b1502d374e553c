// Turns stack slots into values. LLVM's mem2reg walks the dominator tree once for each slot, which is
// quadratic in a long function; this is Cytron's method, with one walk for all.
#pragma once

#include "ir/cfg.h"

// Whether `user` plainly loads or stores a `type` at `pointer`.
bool moves_whole_value(LLVMValueRef user, LLVMValueRef pointer, LLVMTypeRef type);

// Whether the alloca is only loaded and stored, whole.
bool is_promotable(LLVMValueRef slot);

void promote_slots(Module *module, const Cfg *cfg, ValueVec slots);
