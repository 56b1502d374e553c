// Brings printf calls to the form that the C library's printf takes.
#pragma once

#include "ir/pass.h"

typedef struct FlatPrintf {
    const char *format;
    ValueVec arguments; // one for each conversion: an i32, an i64 (with %l), a float or a double
} FlatPrintf;

// Spells out vector conversions, writes string arguments into the format, and drops spare arguments.
// The builder must stand before `call`. Reports a format that does not fit its arguments.
FlatPrintf flatten_printf(Module *module, LLVMValueRef call, const char *format,
                          const LLVMValueRef *arguments, unsigned count);

// The same for a kiln.printf operation. Positions the builder.
FlatPrintf flatten_printf_op(Module *module, LLVMValueRef call);
FlatPrintf promoted_printf_op(Module *module, LLVMValueRef call); // with floats as doubles, as C passes them

// Replaces each kiln.printf with a call to C's printf, whose format lies in `format_space`.
void call_c_printf(Module *module, unsigned format_space);
extern const Pass call_c_printf_pass; // with formats in constant memory
