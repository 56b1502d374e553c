// Appends instructions and calls to DXIL's operations, and reuses equal ones.
#include "targets/dxil/module/builder.h"

#include <string.h>

enum { MOST_PARAMETERS = 20, FIRST_TABLE_SIZE = 512, ROW_BITS = 128 };

void dx_begin_function(DxBuilder *builder) {
    builder->known = arena_array(builder->module->arena, DxValue *, FIRST_TABLE_SIZE);
    builder->known_capacity = FIRST_TABLE_SIZE;
    builder->known_count = 0;
}

static DxValue *append_copy(DxBuilder *builder, const DxValue *model) {
    Arena *arena = builder->module->arena;
    size_t operands_size = model->operand_count * sizeof(DxValue *);
    DxValue *value = arena_alloc(arena, sizeof *value + operands_size);
    *value = *model;
    value->operands = (DxValue **)(value + 1);
    if (model->operands)
        memcpy(value->operands, model->operands, operands_size);
    value->block = builder->block;
    value->origin = builder->origin;
    vec_push(arena, &builder->block->instructions, value);
    return value;
}

static DxValue describe(DxKind kind, DxType *type, uint64_t bits, DxValue *const *operands, uint32_t count) {
    return (DxValue){
        .kind = kind, .type = type, .bits = bits, .operand_count = count, .operands = (DxValue **)operands};
}

DxValue *dx_append(DxBuilder *builder, DxKind kind, DxType *type, uint64_t bits, DxValue *const *operands,
                   uint32_t count) {
    DxValue model = describe(kind, type, bits, operands, count);
    return append_copy(builder, &model);
}

static bool are_twins(const DxValue *a, const DxValue *b) {
    return a->kind == b->kind && a->bits == b->bits && a->type == b->type && a->is_fast == b->is_fast &&
           a->attachment_kind == b->attachment_kind && a->operand_count == b->operand_count &&
           memcmp(a->operands, b->operands, a->operand_count * sizeof *a->operands) == 0;
}

static DxValue **place_of(const DxBuilder *builder, const DxValue *value) {
    const uint64_t spread = 0x9e3779b97f4a7c15;
    uint64_t hash = (value->bits << 8 | value->kind) * spread;
    for (uint32_t i = 0; i < value->operand_count; i++)
        hash = (hash ^ (uintptr_t)value->operands[i]) * spread;
    for (uint32_t at = hash >> 32;; at++) {
        DxValue **place = &builder->known[at & (builder->known_capacity - 1)];
        if (!*place || are_twins(*place, value))
            return place;
    }
}

static void grow_table(DxBuilder *builder) {
    DxValue **old = builder->known;
    uint32_t old_capacity = builder->known_capacity;
    builder->known_capacity *= 4;
    builder->known = arena_array(builder->module->arena, DxValue *, builder->known_capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i])
            *place_of(builder, old[i]) = old[i];
}

// Blocks are filled in the dominator tree's preorder, so a twin that does not dominate never will again.
static DxValue *reuse_or_append(DxBuilder *builder, const DxValue *model) {
    if (builder->known_count * 2 >= builder->known_capacity)
        grow_table(builder);
    DxValue **place = place_of(builder, model);
    const DxBlock *here = builder->block, *there = *place ? (*place)->block : NULL;
    if (there && there->tree_entry <= here->tree_entry && here->tree_entry <= there->tree_exit)
        return *place;
    builder->known_count += !there;
    return *place = append_copy(builder, model);
}

DxValue *dx_compute(DxBuilder *builder, DxKind kind, DxType *type, uint64_t bits, DxValue *const *operands,
                    uint32_t count) {
    DxValue model = describe(kind, type, bits, operands, count);
    model.is_fast =
        builder->is_fast && (kind == DX_BINARY || kind == DX_COMPARE) && operands[0]->type->kind == DX_FLOAT;
    return reuse_or_append(builder, &model);
}

DxValue *dx_member(DxBuilder *builder, DxValue *aggregate, uint32_t index) {
    return dx_compute(builder, DX_EXTRACT_VALUE, aggregate->type->members[index], index, &aggregate, 1);
}

DxValue *dx_address(DxBuilder *builder, DxValue *const *operands, uint32_t count) {
    DxType *target = operands[0]->type->element;
    bool is_constant = operands[0]->kind == DX_GLOBAL;
    for (uint32_t i = 2; i < count; i++) {
        target = target->kind == DX_STRUCT ? target->members[operands[i]->bits] : target->element;
        is_constant &= dx_is_constant(operands[i]);
    }
    DxType *type = dx_derived_type(builder->module, DX_POINTER, target, operands[0]->type->size);
    return is_constant ? dx_constant(builder->module, DX_CONSTANT_GEP, type, operands, count)
                       : dx_compute(builder, DX_GEP, type, 0, operands, count);
}

DxValue *dx_load(DxBuilder *builder, DxValue *address) {
    DxType *type = address->type->element;
    return dx_append(builder, DX_LOAD, type, dx_alignment_of(builder->module, type), &address, 1);
}

DxValue *dx_store(DxBuilder *builder, DxValue *address, DxValue *value) {
    return dx_append(builder, DX_STORE, builder->module->void_type,
                     dx_alignment_of(builder->module, value->type), DX_LIST(DxValue *, address, value));
}

DxValue *dx_compare_exchange(DxBuilder *builder, DxValue *address, DxValue *expected, DxValue *value) {
    DxType *pair = dx_struct_type(builder->module, "", DX_LIST(DxType *, value->type, builder->module->i1));
    return dx_member(
        builder,
        dx_append(builder, DX_COMPARE_EXCHANGE, pair, 0, DX_LIST(DxValue *, address, expected, value)), 0);
}

void dx_attach(DxValue *instruction, DxAttachment kind, DxNode *node) {
    instruction->attachment_kind = kind;
    instruction->node = node;
}

static const char *overload_name(DxModule *module, const DxType *type) {
    if (type->kind == DX_POINTER)
        type = type->element;
    return type->name ? type->name
                      : arena_printf(module->arena, "%c%u", type->kind == DX_FLOAT ? 'f' : 'i', type->size);
}

static DxType *row_type(DxModule *module, DxType *overload) {
    uint32_t count = ROW_BITS / 8 / dx_size_of(module, overload);
    DxType *members[ROW_BITS / 16];
    for (uint32_t i = 0; i < count; i++)
        members[i] = overload;
    const char *name = arena_printf(module->arena, "dx.types.CBufRet.%s%s", overload_name(module, overload),
                                    count == COUNT_OF(members) ? ".8" : "");
    return dx_struct_type(module, name, members, count);
}

DxType *dx_operand_type(DxModule *module, char letter, DxType *overload) {
    DxType *i32 = module->i32;
#define STRUCT(name, ...) dx_struct_type(module, name, DX_LIST(DxType *, __VA_ARGS__))
    switch (letter) {
    case 'v': return module->void_type;
    case '1': return module->i1;
    case '8': return module->i8;
    case 'i': return i32;
    case 'h': return module->f16;
    case 'f': return module->f32;
    case 'H': return STRUCT("dx.types.Handle", dx_derived_type(module, DX_POINTER, module->i8, 0));
    case 'R':
        return STRUCT(arena_printf(module->arena, "dx.types.ResRet.%s", overload_name(module, overload)),
                      overload, overload, overload, overload, i32);
    case 'C': return row_type(module, overload);
    case 'D': return STRUCT("dx.types.Dimensions", i32, i32, i32, i32);
    case 'P': return STRUCT("dx.types.SamplePos", module->f32, module->f32);
    case 'S': return STRUCT("dx.types.splitdouble", i32, i32);
    case '4': return STRUCT("dx.types.fouri32", i32, i32, i32, i32);
    case 'B': return STRUCT("dx.types.ResBind", i32, i32, i32, module->i8);
    case 'A': return STRUCT("dx.types.ResourceProperties", i32, i32);
    case 'N': return STRUCT("dx.types.NodeHandle", dx_derived_type(module, DX_POINTER, module->i8, 0));
    case 'n': return STRUCT("dx.types.NodeInfo", i32, i32);
    case 'E': return STRUCT("dx.types.NodeRecordHandle", dx_derived_type(module, DX_POINTER, module->i8, 0));
    case 'e': return STRUCT("dx.types.NodeRecordInfo", i32, i32);
    case 'J': return STRUCT("dx.types.HitObject", dx_derived_type(module, DX_POINTER, module->i8, 0));
    default: return overload;
    }
}

static DxSymbol *declare(DxModule *module, const DxOpInfo *info, DxType *overload) {
    const char *name = arena_printf(module->arena, "dx.op.%s%s%s", info->function, overload ? "." : "",
                                    overload ? overload_name(module, overload) : "");
    DxSymbol *function = dx_find_symbol(module, name);
    if (function)
        return function;
    DxType *parameters[MOST_PARAMETERS] = {module->i32};
    uint32_t count = 1;
    for (; info->types[count]; count++)
        parameters[count] = dx_operand_type(module, info->types[count], overload);
    DxType *result = dx_operand_type(module, info->types[0], overload);
    function = dx_add_function(module, name, dx_signature_type(module, result, parameters, count));
    function->attributes = info->attributes;
    return function;
}

static DxSymbol *declaration_of(DxBuilder *builder, DxOp op, DxType *overload) {
    uintptr_t key[] = {op, (uintptr_t)overload};
    DxSymbol *function = keymap_get(&builder->declarations, key, sizeof key);
    if (!function) {
        function = declare(builder->module, dxop_info(op), overload);
        keymap_put(builder->module->arena, &builder->declarations, key, sizeof key, function);
    }
    return function;
}

// Whether two calls with equal arguments give equal results. A derivative's depends on the active lanes.
static bool is_repeatable(DxOp op) {
    if (dxop_info(op)->attributes == DX_READ_NONE)
        return !dxop_takes_derivatives(op);
    return op == DXOP_CBUFFER_LOAD || op == DXOP_GET_DIMENSIONS;
}

DxValue *dx_call_array(DxBuilder *builder, DxOp op, DxType *overload, DxValue *const *arguments,
                       uint32_t count) {
    DxValue *folded = dx_fold_call(builder, op, arguments, count);
    if (folded)
        return folded;
    DxModule *module = builder->module;
    DxSymbol *callee = declaration_of(builder, op, overload);
    DxType *signature = callee->value.type->element;
    DxValue *operands[MOST_PARAMETERS] = {dx_i32(module, op)};
    for (uint32_t i = 1; i < signature->size; i++)
        operands[i] =
            i <= count && arguments[i - 1] ? arguments[i - 1] : dx_undef(module, signature->members[i]);
    DxValue model = describe(DX_CALL, signature->element, op, operands, signature->size);
    model.callee = callee;
    if (builder->is_precise && model.type->kind == DX_FLOAT)
        dx_attach(&model, DX_ATTACH_PRECISE, dx_numbers(module, 1));
    return is_repeatable(op) ? reuse_or_append(builder, &model) : append_copy(builder, &model);
}
