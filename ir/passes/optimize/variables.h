// Shrinks the variables that SROA must leave whole because some index is not constant.
#pragma once

#include "ir/addresses.h"
#include "ir/cfg.h"

// A variable that is only loaded and stored.
typedef struct PlainVariable {
    LLVMValueRef slot;
    uint64_t size;
    ValueVec accesses; // each after all that dominate it
} PlainVariable;

typedef Vec(PlainVariable) PlainVariables;

typedef struct Span {
    uint64_t begin, end;
} Span;

// Whether it moves a scalar or a vector of whole bytes, and no handle, bool or aggregate.
static inline bool is_numeric(const Access *access) {
    return component_bits(access->type) >= 8;
}

// The bytes that an access may reach.
Span span_of(Module *module, const PlainVariable *variable, const Access *access);

// Forwards copies, and then makes each group of overlapping accesses a variable of its own. Returns
// whether anything changed.
bool shrink_variables(Module *module, LLVMValueRef function);

// forward_copies.c: a load from an array that holds only constants, or a copy of a buffer's or an input's
// array, reads a table or the original. The replaced loads stay, unused.
bool forward_copies(Module *module, const Cfg *cfg, const PlainVariables *variables);
