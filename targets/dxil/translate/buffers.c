// Translates handles, and accesses to constant, raw and structured buffers.
#include "targets/dxil/translate/translator.h"

enum { ROW_SIZE = 16, WORD_SIZE = 4, MOST_COMPONENTS = 4 };

static Binding *binding_at(Translator *t, LLVMValueRef handle) {
    return &t->program->bindings[op_constant(handle, HANDLE_RESOURCE)];
}

Binding *operand_binding(Translator *t, unsigned index) {
    return binding_at(t, op_operand(t->instruction, index));
}

static DxValue *create_library_handle(Translator *t, Binding *binding, DxValue *index, bool is_nonuniform) {
    DxValue *address = &binding_global(t->program, binding)->value;
    if (binding->resource->array_length) {
        DxValue *operands[] = {address, dx_i32(t->dx, 0), index};
        address = dx_address(t->builder, operands, COUNT_OF(operands));
        if (is_nonuniform && dx_is_instruction(address))
            dx_attach(address, DX_ATTACH_NON_UNIFORM, dx_numbers(t->dx, 1));
    }
    DxValue *resource = dx_load(t->builder, address);
    return dx_call(t->builder, DXOP_CREATE_HANDLE_FOR_LIBRARY, resource->type, resource);
}

// The operands that depend on the registers hold the resource's place in the interface, for now.
static DxValue *create_handle(Translator *t, Binding *binding, DxValue *index, bool is_nonuniform) {
    Program *program = t->program;
    DxValue *nonuniform = dx_bool(t->dx, is_nonuniform), *place = dx_i32(t->dx, binding - program->bindings);
    HandleSite site = {.binding = binding};
    if (binding->resource->is_passed) {
        DxValue *passed = numbered_handle(t, index);
        site.call = dx_call(t->builder, DXOP_CREATE_HANDLE_FOR_LIBRARY, passed->type, passed);
    } else if (binding->resource->is_from_heap) {
        site.call = dx_call(t->builder, DXOP_CREATE_HANDLE_FROM_HEAP, NULL, index,
                            dx_bool(t->dx, binding->kind == DXR_SAMPLER), nonuniform);
    } else if (program->is_library) {
        site.call = create_library_handle(t, binding, index, is_nonuniform);
    } else {
        if (index->kind != DX_SCALAR)
            index = site.sum =
                dx_append(t->builder, DX_BINARY, t->dx->i32, DX_ADD, DX_LIST(DxValue *, index, place));
        if (program->model >= 66) {
            DxValue *fields[] = {place, place, place, dx_i8(t->dx, binding->register_class)};
            DxValue *range =
                dx_constant(t->dx, DX_AGGREGATE, dx_operand_type(t->dx, 'B', NULL), fields, COUNT_OF(fields));
            site.call = dx_call(t->builder, DXOP_CREATE_HANDLE_FROM_BINDING, NULL, range, index, nonuniform);
        } else {
            site.call = dx_call(t->builder, DXOP_CREATE_HANDLE, NULL, dx_i8(t->dx, binding->register_class),
                                place, index, nonuniform);
        }
    }
    if (!binding->resource->is_from_heap)
        vec_push(t->arena, &program->handle_sites, site);
    DxValue *handle = site.call;
    if (program->model >= 66 || binding->resource->is_from_heap)
        handle =
            dx_call(t->builder, DXOP_ANNOTATE_HANDLE, NULL, handle, binding_properties(program, binding));
    map_put(t->arena, &program->binding_of_handle, handle, binding);
    return handle;
}

static Parts *translate_handle(Translator *t) {
    Binding *binding = binding_at(t, t->instruction);
    const Resource *resource = binding->resource;
    DxValue *index = operand_scalar(t, HANDLE_INDEX);
    if (!resource_is_bound(resource))
        return single_part(t, resource->is_passed ? numbered_handle(t, index) : payload_address(t, resource));
    if (index->kind != DX_SCALAR || resource->is_passed)
        return single_part(t,
                           create_handle(t, binding, index, op_constant(t->instruction, HANDLE_NONUNIFORM)));
    if (!resource->is_from_heap && index->bits >= register_count(binding->resource))
        report_error_at(t->module, t->instruction, "the index %u is outside the array '%s'",
                        (uint32_t)index->bits, resource->name);
    // Made once, at the top, so that every block shares it.
    const void *key[] = {binding, index};
    DxValue *handle = keymap_get(&t->handles, key, sizeof key);
    if (!handle) {
        DxBlock *block = t->builder->block;
        t->builder->block = t->prologue;
        handle = create_handle(t, binding, index, false);
        t->builder->block = block;
        keymap_put(t->arena, &t->handles, key, sizeof key, handle);
    }
    return single_part(t, handle);
}

static Parts *load_from_row(Translator *t, const Binding *binding) {
    DxBuilder *b = t->builder;
    DxValue *offset = operand_scalar(t, RAW_LOAD_OFFSET);
    DxValue *row =
        dx_binary(b, DX_ADD, operand_scalar(t, RAW_LOAD_INDEX), dx_binary_by(b, DX_UDIV, offset, ROW_SIZE));
    DxType *type = result_scalar(t);
    uint32_t size = dx_size_of(t->dx, type);
    Parts *components = new_parts(t, ROW_SIZE / size);
    if (binding->kind == DXR_TEXTURE_BUFFER) {
        DxValue *loaded = dx_call(b, DXOP_BUFFER_LOAD, t->dx->i32, operand_scalar(t, ACCESSED_HANDLE), row);
        Parts *words = new_parts(t, MOST_COMPONENTS);
        for (uint32_t i = 0; i < words->count; i++)
            words->at[i] = dx_member(b, loaded, i);
        components = reinterpret_parts(t, words, type, components->count);
    } else {
        DxValue *loaded = dx_call(b, DXOP_CBUFFER_LOAD, type, operand_scalar(t, ACCESSED_HANDLE), row);
        for (uint32_t i = 0; i < components->count; i++)
            components->at[i] = dx_member(b, loaded, i);
    }
    DxValue *first = dx_binary_by(b, DX_UDIV, dx_binary_by(b, DX_UREM, offset, ROW_SIZE), size);
    Parts *result = new_parts(t, result_count(t));
    for (uint32_t i = 0; i < result->count; i++)
        result->at[i] = pick_part(t, components, dx_binary_by(b, DX_ADD, first, i));
    return result;
}

// The two coordinates of the address whose index is operand `first`, moved on by `step` bytes.
static Parts *buffer_address(Translator *t, unsigned first, uint32_t step) {
    bool is_structured = operand_binding(t, ACCESSED_HANDLE)->kind == DXR_STRUCTURED_BUFFER;
    Parts *address = new_parts(t, is_structured ? 2 : 1);
    address->at[0] = operand_scalar(t, first);
    address->at[is_structured] = dx_binary_by(t->builder, DX_ADD, operand_scalar(t, first + 1), step);
    return address;
}

// The type in which a value travels: 64-bit accesses came with shader model 6.3.
static DxType *transfer_type(Translator *t, DxType *type) {
    return type->size == 64 && t->program->model < 63 ? t->dx->i32 : type;
}

static DxValue *component_mask(Translator *t, uint32_t count) {
    return dx_i8(t->dx, (1U << count) - 1);
}

static uint32_t at_most_four(uint32_t count) {
    return count < MOST_COMPONENTS ? count : MOST_COMPONENTS;
}

static bool wants_status(Translator *t) {
    return LLVMGetTypeKind(LLVMTypeOf(t->instruction)) == LLVMStructTypeKind;
}

uint32_t loaded_count(Translator *t) {
    return result_count(t) - wants_status(t);
}

Parts *with_status(Translator *t, Parts *values, DxValue *result) {
    if (!wants_status(t))
        return values;
    Parts *parts = new_parts(t, values->count + 1);
    for (uint32_t i = 0; i < values->count; i++)
        parts->at[i] = values->at[i];
    parts->at[values->count] = dx_member(t->builder, result, MOST_COMPONENTS);
    return parts;
}

static Parts *load_raw(Translator *t) {
    DxType *type = result_scalar(t), *moved = transfer_type(t, type);
    Parts *values = new_parts(t, loaded_count(t) * type->size / moved->size);
    DxValue *loaded = NULL;
    for (uint32_t first = 0; first < values->count; first += MOST_COMPONENTS) {
        uint32_t count = at_most_four(values->count - first);
        Arguments arguments = {{operand_scalar(t, ACCESSED_HANDLE)}, 1};
        add_parts(&arguments, buffer_address(t, RAW_LOAD_INDEX, first * WORD_SIZE), 2);
        add_argument(&arguments, component_mask(t, count));
        add_argument(&arguments, dx_i32(t->dx, moved->size / 8));
        loaded = call_with(t, t->program->model >= 62 ? DXOP_RAW_LOAD : DXOP_BUFFER_LOAD, moved, &arguments);
        for (uint32_t i = 0; i < count; i++)
            values->at[first + i] = dx_member(t->builder, loaded, i);
    }
    return with_status(t, reinterpret_parts(t, values, type, loaded_count(t)), loaded);
}

static Parts *store_raw(Translator *t) {
    Parts *values = operand_parts(t, STORE_VALUE);
    DxType *type = values->at[0]->type, *moved = transfer_type(t, type);
    values = reinterpret_parts(t, values, moved, values->count * type->size / moved->size);
    for (uint32_t first = 0; first < values->count; first += MOST_COMPONENTS) {
        Arguments arguments = {{operand_scalar(t, ACCESSED_HANDLE)}, 1};
        add_parts(&arguments, buffer_address(t, RAW_STORE_INDEX, first * WORD_SIZE), 2);
        for (uint32_t i = 0; i < MOST_COMPONENTS; i++)
            add_argument(&arguments, part_or_undef(values, first + i));
        add_argument(&arguments, component_mask(t, at_most_four(values->count - first)));
        add_argument(&arguments, dx_i32(t->dx, moved->size / 8));
        call_with(t, t->program->model >= 62 ? DXOP_RAW_STORE : DXOP_BUFFER_STORE, moved, &arguments);
    }
    return new_parts(t, 0);
}

Parts *translate_atomic(Translator *t, const Parts *address) {
    Atomic atomic = op_constant(t->instruction, ATOMIC_OPERATION);
    DxType *type = result_scalar(t), *bits = type->size == 64 ? t->dx->i64 : t->dx->i32;
    if (type->size < 32 || (type != bits && !is_exchange(atomic)))
        return refuse_instruction(t, "DXIL has no such atomic operation for this type");
    bool compares = atomic == ATOMIC_COMPARE_EXCHANGE;
    Arguments arguments = {{operand_scalar(t, ACCESSED_HANDLE), dx_i32(t->dx, atomic)}, compares ? 1 : 2};
    add_parts(&arguments, address, 3);
    if (compares)
        add_argument(&arguments, dx_cast(t->builder, DX_BITCAST, operand_scalar(t, ATOMIC_COMPARAND), bits));
    add_argument(&arguments, dx_cast(t->builder, DX_BITCAST, operand_scalar(t, ATOMIC_VALUE), bits));
    DxValue *old = call_with(t, compares ? DXOP_COMPARE_EXCHANGE : DXOP_ATOMIC, bits, &arguments);
    return single_part(t, dx_cast(t->builder, DX_BITCAST, old, type));
}

Parts *translate_buffer_op(Translator *t, Op op) {
    switch (op) {
    case OP_HANDLE: return translate_handle(t);
    case OP_RAW_LOAD: {
        const Binding *binding = operand_binding(t, ACCESSED_HANDLE);
        bool has_rows = binding->kind == DXR_CONSTANT_BUFFER || binding->kind == DXR_TEXTURE_BUFFER;
        return has_rows ? load_from_row(t, binding) : load_raw(t);
    }
    case OP_RAW_STORE: return store_raw(t);
    case OP_RAW_ATOMIC: return translate_atomic(t, buffer_address(t, RAW_ATOMIC_INDEX, 0));
    case OP_BUFFER_SIZE:
        return members_of(t,
                          dx_call(t->builder, DXOP_GET_DIMENSIONS, NULL, operand_scalar(t, ACCESSED_HANDLE)));
    case OP_BUFFER_COUNT:
        return single_part(t,
                           dx_call(t->builder, DXOP_UPDATE_COUNTER, NULL, operand_scalar(t, ACCESSED_HANDLE),
                                   dx_i8(t->dx, op_constant(t->instruction, BUFFER_COUNT_STEP))));
    default: return NULL;
    }
}
