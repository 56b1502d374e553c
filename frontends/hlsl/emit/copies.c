// Moves structs and arrays between places, one number or handle at a time.
#include "frontends/hlsl/emit/emitter.h"

enum { MAX_UNROLLED_LEAVES = 512 };

static void copy_in_loop(Emitter *e, Place to, Place from) {
    Module *module = e->module;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder), loop = append_block(e, "copy"),
                      after = append_block(e, "copied");
    LLVMBuildBr(e->builder, loop);
    continue_in(e, loop);
    LLVMValueRef index = LLVMBuildPhi(e->builder, module->i32, "");
    Place element = indexed_place(e, from, index);
    copy_place(e, indexed_place(e, to, index), element);
    LLVMValueRef next = build_binary(module, LLVMAdd, index, const_i32(module, 1));
    LLVMAddIncoming(index, (LLVMValueRef[]){const_i32(module, 0), next},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(e->builder)}, 2);
    LLVMValueRef has_more =
        LLVMBuildICmp(e->builder, LLVMIntULT, next, const_i32(module, from.type->length), "");
    LLVMBuildCondBr(e->builder, has_more, loop, after);
    continue_in(e, after);
}

static void copy_elements(Emitter *e, Place to, Place from) {
    if (!from.type->length)
        emit_error(e, e->at, "an array without a length cannot be copied");
    if (leaf_count(from.type) > MAX_UNROLLED_LEAVES && to.kind != PLACE_STAGE && from.kind != PLACE_STAGE) {
        copy_in_loop(e, to, from);
        return;
    }
    for (uint32_t i = 0; i < from.type->length && leaf_count(from.type) && !e->has_stopped; i++) {
        Place element = indexed_place(e, from, const_i32(e->module, i));
        copy_place(e, indexed_place(e, to, const_i32(e->module, i)), element);
    }
}

void copy_place(Emitter *e, Place to, Place from) {
    const Type *type = from.type;
    if (!spend_work(e, 1))
        return;
    if (is_single_value(type)) {
        store_place(e, to, load_place(e, from));
    } else if (type->kind == TYPE_STRUCT) {
        for (uint32_t slot = 0; slot < type->record->slots.count && type->record->leaf_count; slot++) {
            Place member = slot_place(e, from, slot);
            copy_place(e, slot_place(e, to, slot), member);
        }
    } else if (type->kind == TYPE_ARRAY || is_patch(type)) {
        copy_elements(e, to, from);
    } else if (is_object(type, OBJECT_STREAM) && from.kind == PLACE_STAGE) {
        emit_error(e, e->at, "a stream cannot be copied; pass it as an 'inout' parameter");
    }
}

Place snapshot(Emitter *e, Place place) {
    const Type *type = place.type;
    if (is_single_value(type))
        return value_place(type, load_place(e, place));
    if (place.is_temporary || place.kind == PLACE_VALUE || place.kind == PLACE_SPLAT ||
        place.kind == PLACE_RESOURCES || place.kind == PLACE_NONE)
        return place;
    Place copy = new_place(e, type, "");
    copy_place(e, copy, place);
    return copy;
}

void gather_leaves(Emitter *e, Place place, LeafVec *leaves) {
    const Type *type = place.type;
    if (!spend_work(e, 1) || !leaf_count(type))
        return;
    if (is_numeric(type)) {
        LLVMValueRef value = load_place(e, place);
        for (uint32_t row = 0; row < row_count(type); row++) {
            LLVMValueRef line = number_row(e, value, row);
            for (uint32_t column = 0; column < row_length(type); column++)
                vec_push(e->arena, leaves, (Leaf){build_component(e->module, line, column), type->base});
        }
    } else if (type->kind == TYPE_STRUCT) {
        vec_each(field, &type->record->fields)
            gather_leaves(e, field_place(e, place, *field), leaves);
    } else if (type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->length && !e->has_stopped; i++)
            gather_leaves(e, indexed_place(e, place, const_i32(e->module, i)), leaves);
    } else {
        vec_push(
            e->arena, leaves,
            (Leaf){is_single_value(type) ? load_place(e, place) : LLVMGetPoison(e->module->handle_type)});
    }
}

static LLVMValueRef take_number(Emitter *e, const Type *type, const Leaf **next) {
    if (!is_numeric(type))
        return (*next)++->value;
    LLVMValueRef *components = arena_array(e->arena, LLVMValueRef, components_of(type));
    for (uint32_t i = 0; i < components_of(type); i++, ++*next)
        components[i] = convert_components(e, (*next)->value, (*next)->base, type->base);
    return number_from_components(e, type, components);
}

static void scatter_leaves(Emitter *e, Place place, const Leaf **next) {
    const Type *type = place.type;
    if (!leaf_count(type))
        return;
    if (type->kind == TYPE_STRUCT) {
        vec_each(field, &type->record->fields) {
            if ((*field)->bit_width && !(*field)->bit_offset)
                store_place(e, slot_place(e, place, (*field)->slot),
                            LLVMConstNull(value_llvm_type(e, (*field)->type)));
            scatter_leaves(e, field_place(e, place, *field), next);
        }
    } else if (type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->length; i++)
            scatter_leaves(e, indexed_place(e, place, const_i32(e->module, i)), next);
    } else {
        store_place(e, place, take_number(e, type, next));
    }
}

// NULL if some part is not a constant, or is a bit-field.
static LLVMValueRef take_constant(Emitter *e, const Type *type, const Leaf **next) {
    if (!leaf_count(type))
        return LLVMConstNull(stored_llvm_type(e, type));
    if (!is_aggregate(type))
        return is_numeric(type) ? LLVMIsAConstant(to_stored_form(e, type, take_number(e, type, next))) : NULL;
    const Record *record = type->record;
    uint32_t count = record ? record->fields.count : type->length;
    LLVMValueRef *parts = arena_array(e->arena, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++) {
        if (record && record->fields.items[i]->bit_width)
            return NULL;
        parts[i] = take_constant(e, record ? record->fields.items[i]->type : type->element, next);
        if (!parts[i])
            return NULL;
    }
    return record ? LLVMConstNamedStruct(stored_llvm_type(e, type), parts, count)
                  : LLVMConstArray2(stored_llvm_type(e, type->element), parts, count);
}

static bool are_constants(const LeafVec *leaves) {
    vec_each(leaf, leaves)
        if (!LLVMIsConstant(leaf->value))
            return false;
    return true;
}

Place compose_leaves(Emitter *e, const Type *type, const LeafVec *leaves) {
    const Leaf *next = leaves->items;
    if (leaves->count < leaf_count(type))
        return failed_place(e, type);
    if (is_single_value(type))
        return value_place(type, take_number(e, type, &next));
    LLVMValueRef constant = are_constants(leaves) ? take_constant(e, type, &next) : NULL;
    if (constant)
        return value_place(type, constant);
    Place place = new_place(e, type, "");
    next = leaves->items;
    scatter_leaves(e, place, &next);
    return place;
}
