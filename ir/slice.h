// All that some values depend on: through operands, through variables, and through the branches that decide
// whether they are computed.
#pragma once

#include "ir/module.h"

// Zero-initialize all but the arena.
typedef struct Slice {
    Arena *arena;
    ValueVec values; // a block counts as one
    Map seen;
    // For each variable, a ValueVec of what writes it; for each block, of the branches that decide whether it
    // runs.
    Map causes;
} Slice;

void slice_survey(Slice *slice, LLVMValueRef function); // before any of its values is added
void slice_add(Slice *slice, LLVMValueRef value);
bool slice_holds(const Slice *slice, LLVMValueRef value);

typedef void CauseVisitor(void *user, LLVMValueRef effect, LLVMValueRef cause);
void slice_each_cause(const Slice *slice, LLVMValueRef value, CauseVisitor *visit, void *user);
