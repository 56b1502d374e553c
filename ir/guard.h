// Builds code that runs only under a condition, in the middle of a block.
#pragma once

#include "ir/build.h"

typedef struct Guard {
    LLVMValueRef anchor;
    LLVMBasicBlockRef otherwise, after;
    LLVMBasicBlockRef guarded_end; // set by guard_otherwise
} Guard;

// The builder must stand before `anchor`. What is built next runs only if `condition` holds.
Guard begin_guard(Module *module, LLVMValueRef anchor, LLVMValueRef condition);

// What is built next runs only if it does not. Returns the instruction that the builder stands before.
LLVMValueRef guard_otherwise(Module *module, Guard *guard);

// Puts the builder before the anchor again. Returns `guarded` or `otherwise`, whichever ran, with
// zero for an `otherwise` of NULL; or NULL if `guarded` is NULL.
LLVMValueRef end_guard(Module *module, Guard *guard, LLVMValueRef guarded, LLVMValueRef otherwise);
