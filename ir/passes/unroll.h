// Unrolls the loops marked [unroll] whose trip count is constant, folding each copy as it is made.
#pragma once

#include "ir/module.h"

// Returns whether any loop was unrolled. A loop that would pass the limits stays a loop.
bool unroll_marked_loops(Module *module, LLVMValueRef function);
bool has_marked_loop(LLVMValueRef function);
