// The passes that every pipeline draws on. docs/shared-ir.md says what holds after each.
#pragma once

#include "ir/ops.h"
#include "ir/pass.h"

// Inlines all calls into the entry points, callees first, and drops what they do not reach. Private
// globals become allocas. Then it promotes variables and settles `precise`. Recursion is an error.
extern const Pass inline_all_pass;

// The short optimizer for targets whose drivers optimize again, by Options.opt_level. At any level
// it unrolls the loops marked [unroll] and folds what must be constant.
extern const Pass optimize_pass;

// Turns the variables that -O0 and -Og left in memory into values too.
extern const Pass promote_unoptimized_pass;

// Makes every handle operand a direct handle or ray_query operation. Where the resource is chosen
// at run time, the use is repeated under a switch. Checks each operation against its stage.
extern const Pass resolve_handles_pass;

// Rewrites buffer_load, _store and _atomic on bound buffers to their raw_ forms, and buffer_stride to
// a constant, by each resource's layout. Payloads keep their paths.
extern const Pass lower_buffer_paths_pass;

// Replaces specialization constants with their defaults.
extern const Pass fold_spec_constants_pass;

// Sets Resource.is_used and has_counter from the operations that remain.
extern const Pass mark_used_resources_pass;

// Rewrites the arithmetic operations of ops.def to plain LLVM, but for those
// calls that `is_native` accepts. NULL accepts none. Calls with constant operands always fold.
void expand_math(Module *module, bool (*is_native)(Module *module, LLVMValueRef call));
extern const Pass expand_math_pass; // with the target's has_math

// Extends the marks of ir/minimum_precision.h to phis and moves.
extern const Pass spread_minimum_precision_pass;

// See common_values.h.
extern const Pass common_values_pass;

// Turns switches into branches.
extern const Pass lower_switch_pass;

// Gives every loop one way in.
extern const Pass make_reducible_pass;
