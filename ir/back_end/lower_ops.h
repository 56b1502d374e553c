// Replaces operations by table, for the targets that end in one of LLVM's back ends.
#pragma once

#include "ir/ops.h"

// `lower` finds the builder before the call and returns its replacement, or anything if that is void.
typedef struct OpLowering {
    Op op;
    LLVMValueRef (*lower)(Module *module, LLVMValueRef call);
} OpLowering;

// Goes row by row, so a lowering may build the operations of later rows.
void lower_ops(Module *module, const OpLowering *lowerings, size_t count);

// Reports each operation that is left, but for `allowed`, and removes unused handles. `advice` ends the
// message.
void refuse_remaining_ops(Module *module, Op allowed, const char *advice);

// Lowerings that several targets share. The first two build group_id, group_size and local_id.
LLVMValueRef derive_global_id(Module *module, LLVMValueRef call);
LLVMValueRef derive_local_index(Module *module, LLVMValueRef call);
LLVMValueRef drop_loop_pin(Module *module, LLVMValueRef call); // where there are no waves

// The entry point that `instruction` is part of, or NULL.
EntryPoint *entry_around(Module *module, LLVMValueRef instruction);

// Reports an entry point of another stage. `who` names the target.
void require_compute_entries(Module *module, const char *who);
