// OpenCL's atomic functions, as relaxed integer atomics with fences around them where order is asked for.
#include "ir/builtins/lowering.h"

#include "ir/passes/memory/buffers_to_pointers.h"

#include <string.h>

enum { MEMORY_ORDER_RELAXED = 0, MEMORY_SCOPE_ALL_DEVICES = 3 };
#define RELAXED LLVMAtomicOrderingMonotonic

// Where the operand comes from.
typedef enum Operand { OPERAND_GIVEN, OPERAND_ZERO, OPERAND_ONE } Operand;

static const struct {
    const char *name;
    LLVMAtomicRMWBinOp on_signed, on_unsigned;
    Operand operand;
} UPDATES[] = {
    {"add", LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpAdd},
    {"sub", LLVMAtomicRMWBinOpSub, LLVMAtomicRMWBinOpSub},
    {"inc", LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpAdd, OPERAND_ONE},
    {"dec", LLVMAtomicRMWBinOpSub, LLVMAtomicRMWBinOpSub, OPERAND_ONE},
    {"and", LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpAnd},
    {"or", LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpOr},
    {"xor", LLVMAtomicRMWBinOpXor, LLVMAtomicRMWBinOpXor},
    {"min", LLVMAtomicRMWBinOpMin, LLVMAtomicRMWBinOpUMin},
    {"max", LLVMAtomicRMWBinOpMax, LLVMAtomicRMWBinOpUMax},
    {"xchg", LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpXchg},
    {"exchange", LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpXchg},
    {"store", LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpXchg},
    {"load", LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpOr, OPERAND_ZERO},
    {"flag_test_and_set", LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpXchg, OPERAND_ONE},
    {"flag_clear", LLVMAtomicRMWBinOpXchg, LLVMAtomicRMWBinOpXchg, OPERAND_ZERO},
};

// The argument of this mangled type, or NULL.
static LLVMValueRef argument_of_type(const BuiltinCall *call, const char *type) {
    for (uint32_t i = 0; i < call->name.parameter_count; i++)
        if (strcmp(call->name.parameters[i].scalar, type) == 0)
            return call->arguments.items[i];
    return NULL;
}

// Without pointers there is no memory that the host shares while a kernel runs.
uint32_t scope_beyond_device(const BuiltinCall *call) {
    LLVMValueRef scope = argument_of_type(call, "12memory_scope");
    bool may_be_all =
        scope && (!LLVMIsAConstantInt(scope) || scope == const_i32(call->module, MEMORY_SCOPE_ALL_DEVICES));
    return may_be_all && call->module->target->has_pointers ? BARRIER_ALL_DEVICES : 0;
}

static LLVMValueRef with_scope(const BuiltinCall *call, LLVMValueRef atomic) {
    return scope_beyond_device(call) ? atomic : with_device_scope(call->module, atomic);
}

static LLVMTypeRef word_type(BuiltinCall *call) {
    return strchr("lmd", call->name.parameters[0].scalar[0]) ? call->module->i64 : call->module->i32;
}

static LLVMValueRef word_argument(BuiltinCall *call, unsigned index) {
    return LLVMBuildBitCast(call->module->builder, call->arguments.items[index], word_type(call), "");
}

static LLVMValueRef as_result(BuiltinCall *call, LLVMValueRef word) {
    Module *module = call->module;
    if (call->type == module->i1)
        return LLVMBuildIsNotNull(module->builder, word, "");
    return call->type == module->void_type ? word : LLVMBuildBitCast(module->builder, word, call->type, "");
}

static LLVMValueRef compare_and_swap(BuiltinCall *call, LLVMValueRef expected) {
    LLVMBuilderRef builder = call->module->builder;
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(builder, call->arguments.items[0], expected,
                                               word_argument(call, 2), RELAXED, RELAXED, false);
    return LLVMBuildExtractValue(builder, with_scope(call, pair), 0, "");
}

static LLVMValueRef compare_and_exchange(BuiltinCall *call) {
    LLVMBuilderRef builder = call->module->builder;
    LLVMValueRef expected = LLVMBuildLoad2(builder, word_type(call), call->arguments.items[1], "");
    LLVMValueRef found = compare_and_swap(call, expected);
    LLVMBuildStore(builder, found, call->arguments.items[1]);
    return LLVMBuildICmp(builder, LLVMIntEQ, found, expected, "");
}

static LLVMValueRef update(BuiltinCall *call, const char *operation) {
    LLVMBuilderRef builder = call->module->builder;
    for (size_t i = 0; i < COUNT_OF(UPDATES); i++) {
        if (strcmp(operation, UPDATES[i].name) != 0 ||
            (UPDATES[i].operand == OPERAND_GIVEN && call->arguments.count < 2))
            continue;
        LLVMValueRef value = UPDATES[i].operand == OPERAND_GIVEN
                                 ? word_argument(call, 1)
                                 : const_int(word_type(call), UPDATES[i].operand == OPERAND_ONE);
        LLVMAtomicRMWBinOp kind =
            is_mangled_signed(call->name.parameters[0]) ? UPDATES[i].on_signed : UPDATES[i].on_unsigned;
        if (kind == LLVMAtomicRMWBinOpSub) { // DXIL has no atomic subtraction
            kind = LLVMAtomicRMWBinOpAdd;
            value = LLVMBuildNeg(builder, value, "");
        }
        return as_result(call, with_scope(call, LLVMBuildAtomicRMW(builder, kind, call->arguments.items[0],
                                                                   value, RELAXED, false)));
    }
    return NULL;
}

static LLVMValueRef build_operation(BuiltinCall *call, const char *operation) {
    if (strcmp(operation, "cmpxchg") == 0 && call->arguments.count == 3)
        return compare_and_swap(call, word_argument(call, 1));
    if (strstr(operation, "compare_exchange_") && call->arguments.count >= 3)
        return compare_and_exchange(call);
    return update(call, operation);
}

static void fence_unless_relaxed(BuiltinCall *call) {
    if (argument_of_type(call, "12memory_order") != const_i32(call->module, MEMORY_ORDER_RELAXED))
        build_barrier(call->module, BARRIER_DEVICE_MEMORY | BARRIER_GROUP_MEMORY | scope_beyond_device(call));
}

static LLVMValueRef lower_legacy_atomic(BuiltinCall *call) {
    return build_operation(call, call->suffix);
}

// The row's number says how much of the name precedes the operation.
static LLVMValueRef lower_c11_atomic(BuiltinCall *call) {
    Module *module = call->module;
    char *operation = arena_strdup(module->arena, call->name.base + call->row->number);
    char *explicit = strstr(operation, "_explicit");
    if (explicit)
        *explicit = '\0';
    fence_unless_relaxed(call);
    LLVMValueRef result = build_operation(call, operation);
    fence_unless_relaxed(call);
    return result;
}

static LLVMValueRef lower_atomic_init(BuiltinCall *call) {
    return LLVMBuildStore(call->module->builder, call->arguments.items[1], call->arguments.items[0]);
}

#define LENGTH_OF(text) (sizeof(text) - 1)

const Builtin ATOMIC_BUILTINS[] = {
    {"atomic_init", lower_atomic_init, 2},
    {"atomic_fetch_*", lower_c11_atomic, 2, LENGTH_OF("atomic_fetch_")},
    {"atomic_load*", lower_c11_atomic, 1, LENGTH_OF("atomic_")},
    {"atomic_store*", lower_c11_atomic, 2, LENGTH_OF("atomic_")},
    {"atomic_exchange*", lower_c11_atomic, 2, LENGTH_OF("atomic_")},
    {"atomic_compare_exchange_*", lower_c11_atomic, 3, LENGTH_OF("atomic_")},
    {"atomic_flag_*", lower_c11_atomic, 1, LENGTH_OF("atomic_")},
    {"atomic_*", lower_legacy_atomic, 1},
    {"atom_*", lower_legacy_atomic, 1},
    {0},
};
