// What the CPU target needs of LLVM and its C API lacks.
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

bool is_known_processor(const char *triple, const char *name);

// Visits the features that `processor` has, with the changes in `features`, and `baseline` has not.
void each_feature_beyond(const char *triple, const char *processor, const char *features,
                         const char *baseline, void (*visit)(void *user, const char *name), void *user);

// Returns a new access group, whose members the loop may run in any order of iterations.
LLVMMetadataRef llvm_mark_loop_parallel(LLVMValueRef back_branch);

// Appends to `block` the debug records that stand before `original`, about the values that `translate` gives.
typedef LLVMValueRef ValueTranslator(const void *user, LLVMValueRef value);
void llvm_copy_debug_records(LLVMValueRef original, LLVMBasicBlockRef block, ValueTranslator *translate,
                             const void *user);
