// Appends scalar instructions to a function. It folds constants and simple identities, and reuses
// an equal instruction that dominates, so that splitting vectors leaves no waste behind.
#pragma once

#include "targets/dxil/module/module.h"

typedef struct DxBuilder {
    DxModule *module;
    DxBlock *block;
    LLVMValueRef origin;
    bool is_fast;     // new floating-point instructions may be reassociated
    bool is_precise;  // new calls are marked dx.precise
    bool keeps_order; // of fast arithmetic too, which only a driver may then change
    DxValue **known;  // a hash table of the pure instructions so far
    uint32_t known_count, known_capacity;
    uint32_t narrowing_depth;
    KeyMap declarations;
} DxBuilder;

// Forgets the instructions of the previous function.
void dx_begin_function(DxBuilder *builder);

// Appends without folding or reuse.
DxValue *dx_append(DxBuilder *builder, DxKind kind, DxType *type, uint64_t bits, DxValue *const *operands,
                   uint32_t count);
// Appends an instruction that only computes, unless there is one like it.
DxValue *dx_compute(DxBuilder *builder, DxKind kind, DxType *type, uint64_t bits, DxValue *const *operands,
                    uint32_t count);

DxValue *dx_binary(DxBuilder *builder, uint32_t operation, DxValue *left, DxValue *right);
DxValue *dx_binary_by(DxBuilder *builder, uint32_t operation, DxValue *left, uint64_t right);
// `predicate` is an LLVMIntPredicate or an LLVMRealPredicate.
DxValue *dx_compare(DxBuilder *builder, uint32_t predicate, DxValue *left, DxValue *right);
DxValue *dx_cast(DxBuilder *builder, uint32_t operation, DxValue *value, DxType *type);
// Truncates or extends an integer or a float.
DxValue *dx_resize(DxBuilder *builder, DxValue *value, DxType *type, bool is_signed);
DxValue *dx_select(DxBuilder *builder, DxValue *condition, DxValue *if_true, DxValue *if_false);
DxValue *dx_member(DxBuilder *builder, DxValue *aggregate, uint32_t index);
// `operands` are the base and the indices.
DxValue *dx_address(DxBuilder *builder, DxValue *const *operands, uint32_t count);
DxValue *dx_load(DxBuilder *builder, DxValue *address);
DxValue *dx_store(DxBuilder *builder, DxValue *address, DxValue *value);
// Gives the old value.
DxValue *dx_compare_exchange(DxBuilder *builder, DxValue *address, DxValue *expected, DxValue *value);
void dx_attach(DxValue *instruction, DxAttachment kind, DxNode *node);

// The type that a letter of opcodes.def stands for.
DxType *dx_operand_type(DxModule *module, char letter, DxType *overload);

// Calls an operation. NULL arguments, and those left off the end, are undef.
DxValue *dx_call_array(DxBuilder *builder, DxOp op, DxType *overload, DxValue *const *arguments,
                       uint32_t count);
#define dx_call(builder, op, overload, ...) \
    dx_call_array(builder, op, overload, DX_LIST(DxValue *, __VA_ARGS__))
#define dx_nullary_call(builder, op, overload) dx_call_array(builder, op, overload, NULL, 0)

// What a call of `op` gives if that is known without calling; otherwise NULL.
DxValue *dx_fold_call(DxBuilder *builder, DxOp op, DxValue *const *arguments, uint32_t count);

static inline DxOp dx_op_of(const DxValue *value) {
    return value->kind == DX_CALL ? (DxOp)value->bits : DXOP_NONE;
}

// Removes the instructions that nothing needs.
void dx_remove_dead_code(Arena *arena, DxSymbol *function);

#define each_dx_instruction(item, function) \
    vec_each(item##_block, &(function)->blocks) \
        vec_each(item##_place, &(*item##_block)->instructions) \
            for (DxValue *item = *item##_place; item; item = NULL)
