// Makes and interns the types, constants, symbols and metadata of a DXIL module.
#include "targets/dxil/module/module.h"

#include <string.h>

enum { INLINE_KEY_WORDS = 16 };

// Returns the place for the object that two numbers and a list of pointers describe.
static void **interned(DxModule *module, KeyMap *table, uint64_t first, uint64_t second, const void *pointers,
                       uint32_t count) {
    uint64_t small[INLINE_KEY_WORDS];
    uint64_t *key = count + 2 <= INLINE_KEY_WORDS ? small : arena_array(module->arena, uint64_t, count + 2);
    key[0] = first;
    key[1] = second;
    if (count)
        memcpy(key + 2, pointers, count * sizeof(void *));
    size_t size = 2 * sizeof *key + count * sizeof(void *);
    void **place = keymap_get(table, key, size);
    if (!place) {
        place = arena_new(module->arena, void *);
        keymap_put(module->arena, table, key, size, place);
    }
    return place;
}

static void *copy_pointers(DxModule *module, const void *pointers, uint32_t count) {
    return count ? arena_copy(module->arena, pointers, count * sizeof(void *)) : NULL;
}

static DxType *intern_type(DxModule *module, DxType wanted) {
    uint32_t member_count = wanted.members ? wanted.size : 0;
    void **place = interned(module, &module->types, (uint64_t)wanted.size << 8 | wanted.kind,
                            (uintptr_t)wanted.element, wanted.members, member_count);
    if (!*place) {
        wanted.members = copy_pointers(module, wanted.members, member_count);
        *place = arena_copy(module->arena, &wanted, sizeof wanted);
    }
    return *place;
}

DxType *dx_derived_type(DxModule *module, DxTypeKind kind, DxType *element, uint32_t size) {
    return intern_type(module, (DxType){.kind = kind, .size = size, .element = element});
}

DxType *dx_signature_type(DxModule *module, DxType *result, DxType *const *parameters, uint32_t count) {
    return intern_type(
        module,
        (DxType){.kind = DX_SIGNATURE, .size = count, .element = result, .members = (DxType **)parameters});
}

DxType *dx_struct_type(DxModule *module, const char *name, DxType *const *members, uint32_t count) {
    if (!*name)
        return intern_type(module, (DxType){.kind = DX_STRUCT, .size = count, .members = (DxType **)members});
    DxType *type = keymap_get(&module->structs, name, strlen(name));
    if (type && type->size == count &&
        (!count || memcmp(type->members, members, count * sizeof *members) == 0))
        return type;
    if (type)
        return dx_struct_type(module, arena_printf(module->arena, "%s.%u", name, module->structs.count),
                              members, count);
    type = arena_new(module->arena, DxType);
    *type = (DxType){.kind = DX_STRUCT,
                     .size = count,
                     .members = copy_pointers(module, members, count),
                     .name = arena_strdup(module->arena, name)};
    keymap_put(module->arena, &module->structs, name, strlen(name), type);
    return type;
}

void dx_init_module(DxModule *module, Arena *arena) {
    *module = (DxModule){.arena = arena};
    module->void_type = dx_derived_type(module, DX_VOID, NULL, 0);
    module->i1 = dx_derived_type(module, DX_INTEGER, NULL, 1);
    module->i8 = dx_derived_type(module, DX_INTEGER, NULL, 8);
    module->i16 = dx_derived_type(module, DX_INTEGER, NULL, 16);
    module->i32 = dx_derived_type(module, DX_INTEGER, NULL, 32);
    module->i64 = dx_derived_type(module, DX_INTEGER, NULL, 64);
    module->f16 = dx_derived_type(module, DX_FLOAT, NULL, 16);
    module->f32 = dx_derived_type(module, DX_FLOAT, NULL, 32);
    module->f64 = dx_derived_type(module, DX_FLOAT, NULL, 64);
}

const char *dx_data_layout(const DxModule *module) {
    return module->has_native_16_bits
               ? "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
               : "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
}

uint32_t dx_alignment_of(const DxModule *module, const DxType *type) {
    if (type->kind == DX_ARRAY || type->kind == DX_VECTOR)
        return dx_alignment_of(module, type->element);
    if (type->kind != DX_STRUCT) {
        uint32_t least = module->has_native_16_bits && type->size > 1 ? 1 : 4;
        return type->size / 8 > least ? type->size / 8 : least;
    }
    uint32_t largest = 1;
    for (uint32_t i = 0; i < type->size; i++) {
        uint32_t alignment = dx_alignment_of(module, type->members[i]);
        largest = alignment > largest ? alignment : largest;
    }
    return largest;
}

uint32_t dx_size_of(const DxModule *module, const DxType *type) {
    if (type->kind == DX_ARRAY || type->kind == DX_VECTOR)
        return type->size * dx_size_of(module, type->element);
    if (type->kind != DX_STRUCT)
        return dx_alignment_of(module, type);
    uint32_t size = 0;
    for (uint32_t i = 0; i < type->size; i++)
        size =
            align_up(size, dx_alignment_of(module, type->members[i])) + dx_size_of(module, type->members[i]);
    return align_up(size, dx_alignment_of(module, type));
}

DxValue *dx_constant(DxModule *module, DxKind kind, DxType *type, DxValue *const *operands, uint32_t count) {
    void **place = interned(module, &module->constants, kind, (uintptr_t)type, operands, count);
    if (!*place) {
        DxValue value = {.kind = kind,
                         .type = type,
                         .operand_count = count,
                         .operands = copy_pointers(module, operands, count)};
        *place = arena_copy(module->arena, &value, sizeof value);
    }
    return *place;
}

DxValue *dx_scalar(DxModule *module, DxType *type, uint64_t bits) {
    bits &= UINT64_MAX >> (64 - type->size);
    DxValue **place = type == module->i32 && bits < COUNT_OF(module->small_numbers)
                          ? &module->small_numbers[bits]
                          : (DxValue **)interned(module, &module->scalars, bits, (uintptr_t)type, NULL, 0);
    if (!*place)
        *place = arena_copy(module->arena, &(DxValue){.kind = DX_SCALAR, .type = type, .bits = bits},
                            sizeof **place);
    return *place;
}

typedef union RealBits {
    uint64_t bits;
    _Float16 half;
    float single;
    double wide;
} RealBits;

DxValue *dx_real(DxModule *module, DxType *type, double value) {
    RealBits real = {0};
    if (type->size == 16)
        real.half = (_Float16)value;
    else if (type->size == 32)
        real.single = (float)value;
    else
        real.wide = value;
    return dx_scalar(module, type, real.bits);
}

double dx_real_value(const DxValue *scalar) {
    RealBits real = {scalar->bits};
    return scalar->type->size == 16 ? (double)real.half : scalar->type->size == 32 ? real.single : real.wide;
}

int64_t dx_signed_value(const DxValue *scalar) {
    uint32_t unused = 64 - scalar->type->size;
    return (int64_t)(scalar->bits << unused) >> unused;
}

DxValue *dx_undef(DxModule *module, DxType *type) {
    if (!type->undef)
        type->undef = dx_constant(module, DX_UNDEF, type, NULL, 0);
    return type->undef;
}

DxValue *dx_zero(DxModule *module, DxType *type) {
    bool is_scalar = type->kind == DX_INTEGER || type->kind == DX_FLOAT;
    return is_scalar ? dx_scalar(module, type, 0) : dx_constant(module, DX_ZERO, type, NULL, 0);
}

DxSymbol *dx_find_symbol(const DxModule *module, const char *name) {
    return keymap_get(&module->symbols, name, strlen(name));
}

static DxSymbol *add_symbol(DxModule *module, DxKind kind, const char *name, DxType *type, uint32_t space) {
    DxSymbol *symbol = arena_new(module->arena, DxSymbol);
    symbol->value =
        (DxValue){.kind = kind, .type = dx_derived_type(module, DX_POINTER, type, space), .symbol = symbol};
    symbol->name = arena_strdup(module->arena, name);
    while (!*symbol->name || dx_find_symbol(module, symbol->name))
        symbol->name = arena_printf(module->arena, "%s.%u", symbol->name, module->symbols.count);
    keymap_put(module->arena, &module->symbols, symbol->name, strlen(symbol->name), symbol);
    return symbol;
}

DxSymbol *dx_add_global(DxModule *module, const char *name, DxType *type, uint32_t address_space) {
    return add_symbol(module, DX_GLOBAL, name, type, address_space);
}

void dx_set_initializer(DxModule *module, DxSymbol *global, DxValue *initializer) {
    global->value.operands = copy_pointers(module, &initializer, 1);
    global->value.operand_count = 1;
}

DxSymbol *dx_add_function(DxModule *module, const char *name, DxType *signature) {
    return add_symbol(module, DX_FUNCTION, name, signature, 0);
}

DxNode *dx_text_node(DxModule *module, const char *text) {
    size_t size = strlen(text) + 1;
    DxNode *node = keymap_get(&module->strings, text, size);
    if (!node) {
        node = arena_new(module->arena, DxNode);
        node->text = arena_strdup(module->arena, text);
        keymap_put(module->arena, &module->strings, text, size, node);
    }
    return node;
}

DxNode *dx_value_node(DxModule *module, DxValue *value) {
    if (!value->node)
        value->node = arena_copy(module->arena, &(DxNode){.value = value}, sizeof(DxNode));
    return value->node;
}

DxNode *dx_number_node(DxModule *module, uint32_t value) {
    return dx_value_node(module, dx_i32(module, value));
}

DxNode *dx_list_node(DxModule *module, DxNode *const *items, uint32_t count) {
    void **place = interned(module, &module->nodes, 0, 0, items, count);
    if (!*place) {
        DxNode node = {.items = copy_pointers(module, items, count), .count = count};
        *place = arena_copy(module->arena, &node, sizeof node);
    }
    return *place;
}

DxNode *dx_numbers_node(DxModule *module, const uint32_t *numbers, uint32_t count) {
    DxNode **items = arena_array(module->arena, DxNode *, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = dx_number_node(module, numbers[i]);
    return dx_list_node(module, items, count);
}

void dx_add_tag(DxModule *module, DxNodeVec *list, uint32_t tag, DxNode *value) {
    vec_push(module->arena, list, dx_number_node(module, tag));
    vec_push(module->arena, list, value);
}

DxNode *dx_distinct_node(DxModule *module, DxNode *const *items, uint32_t count) {
    DxNode *node = arena_new(module->arena, DxNode);
    *node = (DxNode){
        .items = arena_array(module->arena, DxNode *, count + 1), .count = count + 1, .is_distinct = true};
    node->items[0] = node;
    memcpy(node->items + 1, items, count * sizeof *items);
    return node;
}

DxNode *dx_record_node(DxModule *module, uint32_t record, const DxField *fields, uint32_t count) {
    DxNode *node = arena_new(module->arena, DxNode);
    *node = (DxNode){.items = arena_array(module->arena, DxNode *, count),
                     .count = count,
                     .record = record,
                     .numbers = arena_array(module->arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        node->items[i] = fields[i].node;
        node->numbers[i] = fields[i].number;
    }
    return node;
}

void dx_add_named(DxModule *module, DxNamedNodes *metadata, const char *name, DxNode *item) {
    if (!item)
        return;
    if (!metadata->count || strcmp(vec_last(metadata).name, name) != 0)
        vec_push(module->arena, metadata, (DxNamedNode){.name = name});
    vec_push(module->arena, &vec_last(metadata).items, item);
}
