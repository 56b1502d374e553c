// The source's variables, for targets that keep none in memory as it was declared. The operations
// debug_declare and debug_value say what each holds, so every pass keeps that right like any other effect.
#pragma once

#include "ir/debug/types.h"
#include "ir/ops.h"
#include "ir/pass.h"

// One declaration, in one inlined call.
typedef struct DebugVariable {
    LLVMMetadataRef node;
    const DebugType *type;
    const struct DebugVariable *same_as; // it has no values of its own; see has_debug_copies
    const char *global_name;             // of group-shared memory, which has no operations
    bool is_indexed;                     // some path into it is not constant
} DebugVariable;

typedef struct DebugVariables {
    Vec(DebugVariable *) locals; // by the operations' first operand
    Vec(DebugVariable) shared;
} DebugVariables;

// Operations whose location is that of a declaration, and no step of the program.
static inline bool is_about_variable(Op op) {
    return op == OP_DEBUG_DECLARE || op == OP_DEBUG_VALUE;
}

static inline bool is_debug_op(Op op) {
    return is_about_variable(op) || op == OP_DEBUG_STEP;
}

// NULL in saved IR, which has no table.
const DebugVariable *variable_of_op(Module *module, LLVMValueRef call);
// The type at the end of a debug_value's path.
const DebugType *type_at_path(const DebugVariable *variable, LLVMValueRef call);
// The variable that a flattened global stands for, if its scalars still lie as they would if packed.
const DebugVariable *shared_variable_of(Module *module, LLVMValueRef global);

// Optimized code has no such operations, but LLVM's records, which name values without using them. Gives the
// type of the scalar or vector that this one names; or NULL.
const DebugType *named_value_type(Module *module, const DebugRecord *record);

// Whether the source's variables are to stay in memory, as they do at -O0 and -Og unless they are tracked.
static inline bool keeps_variables_in_memory(const Module *module) {
    return module->options->opt_level <= OPT_DEBUG && !module->debug_variables;
}

// Whether a value that only a debugger would see may be dropped.
static inline bool prunes_variables(const Module *module) {
    return module->debug_variables &&
           (module->options->opt_level == OPT_DEBUG || !module->target->has_debug_copies);
}

extern const Pass track_variables_pass, prune_variables_pass;
