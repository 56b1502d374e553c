// Minimum precision in code. Values have 32 bits, and a mark on an instruction says that it may cut its
// operands and its result to 16. Losing a mark is always safe.
#pragma once

#include "ir/module.h"

// One of the minimum-precision scalars, or SCALAR_VOID if `value` has no mark.
Scalar minimum_of(LLVMValueRef value);
void set_minimum(LLVMValueRef instruction, Scalar scalar); // SCALAR_VOID takes it off

// Whether it is a scalar or a vector of the type that holds `scalar` in code.
bool holds_minimum(Module *module, LLVMTypeRef type, Scalar scalar);
// Whether it is arithmetic, a choice or a read of texels, of that type.
bool can_have_minimum(Module *module, LLVMValueRef instruction, Scalar scalar);
// Whether a mark on the instruction covers that operand: not a condition, an index or a coordinate.
bool is_cut_operand(Module *module, LLVMValueRef instruction, unsigned index);

// Replaces each kiln.minimum_integer. A comparison in 16 bits then holds of the converted value too.
void settle_minimum_integers(Module *module);

// To mark the arithmetic that the builder makes between these two calls, within one block.
typedef struct MinimumSpan {
    Scalar scalar; // any other than a minimum-precision one marks nothing
    LLVMValueRef before;
} MinimumSpan;
MinimumSpan begin_minimum(Module *module, Scalar scalar);
LLVMValueRef end_minimum(Module *module, MinimumSpan span, LLVMValueRef result); // returns `result`
