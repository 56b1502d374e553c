// Unrolls the loops marked [unroll] whose trip count is constant, folding each copy as it is made.
#pragma once

#include "ir/module.h"

enum { MOST_UNROLLED_ITERATIONS = 16 * 1024, MOST_UNROLLED_INSTRUCTIONS = 1000 * 1000 };

// Returns whether any loop was unrolled. A loop that would pass the limits stays a loop, and if none was
// unrolled, `too_long` is the branch that closes it, or else NULL. Without `needs_all`, a few are left to the
// driver.
bool unroll_marked_loops(Module *module, LLVMValueRef function, bool needs_all, LLVMValueRef *too_long);
void warn_of_unroll_limit(Module *module, LLVMValueRef too_long);
bool has_marked_loop(LLVMValueRef function);
