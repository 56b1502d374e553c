// Makes places, and steps from a place to its members, elements and components.
#include "frontends/hlsl/emit/inline_spirv.h"

#include <string.h>

Place value_place(const Type *type, LLVMValueRef value) {
    return (Place){.kind = PLACE_VALUE, .is_read_only = true, .type = type, .base = value};
}

Place splat_place(const Type *type, LLVMValueRef scalar, Base base) {
    return (Place){
        .kind = PLACE_SPLAT, .is_read_only = true, .type = type, .base = scalar, .splat_base = base};
}

Place new_place(Emitter *e, const Type *type, const char *name) {
    bool holds_bits = !has_rows(type) && is_numeric(type) && !e->declares_variables;
    LLVMTypeRef content = holds_bits ? value_llvm_type(e, type) : stored_llvm_type(e, type);
    LLVMValueRef memory = llvm_entry_alloca(e->body->function, content, name);
    note_memory(e, memory, type);
    return (Place){.kind = PLACE_MEMORY,
                   .is_temporary = true,
                   .holds_bits = holds_bits,
                   .type = type,
                   .base = memory,
                   .variable = memory};
}

Place buffer_place(const Type *type, LLVMValueRef handle, bool is_read_only) {
    return (Place){.kind = PLACE_BUFFER, .is_read_only = is_read_only, .type = type, .base = handle};
}

bool is_shared_memory(const Place *place) {
    return place->kind == PLACE_MEMORY && LLVMGetPointerAddressSpace(LLVMTypeOf(place->base)) == SPACE_LOCAL;
}

bool is_private_variable(const Place *place) {
    return place->kind == PLACE_MEMORY && (place->owner || place->is_temporary);
}

Place whole_place(Place place) {
    place.type = place.whole ? place.whole : place.type;
    place.whole = NULL;
    place.bit_field = NULL;
    place.picked = NULL;
    return place;
}

Place extend_path(Emitter *e, Place place, LLVMValueRef index, const Type *type) {
    place.path = arena_copy(e->arena, &(PathStep){index, place.path}, sizeof(PathStep));
    place.type = type;
    return place;
}

static Place step_in_memory(Emitter *e, Place place, LLVMValueRef index, const Type *type) {
    LLVMTypeRef container = stored_llvm_type(e, place.type);
    place.base = LLVMBuildInBoundsGEP2(e->builder, container, place.base,
                                       VALUE_LIST(const_i32(e->module, 0), index), "");
    place.type = type;
    return place;
}

// The same path into a twin of the variable.
static LLVMValueRef twin_address(Emitter *e, LLVMValueRef address) {
    if (LLVMIsAGetElementPtrInst(address))
        return LLVMBuildInBoundsGEP2(e->builder, LLVMGetGEPSourceElementType(address),
                                     twin_address(e, LLVMGetOperand(address, 0)),
                                     VALUE_LIST(LLVMGetOperand(address, 1), LLVMGetOperand(address, 2)), "");
    if (!map_get(&e->body->globals, address))
        map_put(e->arena, &e->body->globals, address,
                llvm_entry_alloca(e->body->function, LLVMGetAllocatedType(address), name_of(address)));
    return map_get(&e->body->globals, address);
}

LLVMValueRef memory_address(Emitter *e, const Place *place) {
    return is_object(place->type, OBJECT_HIT) && LLVMIsAAllocaInst(place->variable)
               ? twin_address(e, place->base)
               : place->base;
}

static Place step_in_constant(Emitter *e, Place place, uint32_t index, const Type *type) {
    LLVMValueRef part = LLVMGetAggregateElement(place.base, index);
    return value_place(type,
                       from_stored_form(e, type, part ? part : LLVMConstNull(stored_llvm_type(e, type))));
}

static Place step_in_bytes(Emitter *e, Place place, LLVMValueRef offset, const Type *type) {
    offset = LLVMBuildZExtOrBitCast(e->builder, offset, LLVMTypeOf(place.index), "");
    place.index = LLVMIsNull(offset) ? place.index : build_binary(e->module, LLVMAdd, place.index, offset);
    place.type = type;
    return place;
}

// Members that are only objects have no part in a buffer, unlike in a linked function's parameter.
static uint32_t host_member(const Record *record, uint32_t slot) {
    uint32_t member = slot;
    for (uint32_t i = 0; record->has_objects && i < slot; i++)
        member -= !is_host_data(record->slots.items[i]->type);
    return member;
}

Place slot_place(Emitter *e, Place place, uint32_t slot) {
    const Record *record = place.type->record;
    const Variable *field = record->slots.items[slot];
    place.is_precise |= (field->qualifiers & QUALIFIER_PRECISE) != 0;
    switch (place.kind) {
    case PLACE_VALUE: return step_in_constant(e, place, slot, field->type);
    case PLACE_MEMORY: return step_in_memory(e, place, const_i32(e->module, slot), field->type);
    case PLACE_BUFFER:
        if (is_buffer_pointer(place.type)) // there it is just the address
            break;
        return extend_path(
            e, place, const_i32(e->module, place.is_payload ? slot : host_member(record, slot)), field->type);
    case PLACE_BYTES: return step_in_bytes(e, place, const_i32(e->module, field->packed_offset), field->type);
    case PLACE_STAGE: place.node = &place.node->parts[slot]; break;
    default: break;
    }
    place.type = field->type;
    return place;
}

Place field_place(Emitter *e, Place place, const Variable *field) {
    place = slot_place(e, place, field->slot);
    if (field->bit_width) {
        place.whole = place.type;
        place.type = field->type;
        place.bit_field = field;
    }
    return place;
}

// A constant array needs memory only if it is indexed at run time.
static Place table_place(Emitter *e, Place constant) {
    LLVMValueRef table = map_get(&e->tables, constant.base);
    if (!table) {
        const char *name = map_get(&e->table_names, constant.base);
        table = LLVMAddGlobalInAddressSpace(e->module->llvm, LLVMTypeOf(constant.base), name ? name : "table",
                                            SPACE_CONSTANT);
        LLVMSetInitializer(table, constant.base);
        LLVMSetGlobalConstant(table, true);
        LLVMSetLinkage(table, LLVMInternalLinkage);
        map_put(e->arena, &e->tables, constant.base, table);
    }
    return (Place){
        .kind = PLACE_MEMORY, .is_read_only = true, .type = constant.type, .base = table, .variable = table};
}

static LLVMValueRef scale_index(Emitter *e, LLVMValueRef index, uint64_t factor) {
    return factor == 1 ? index : build_binary(e->module, LLVMMul, index, const_i32(e->module, factor));
}

static LLVMValueRef add_index(Emitter *e, LLVMValueRef sum, LLVMValueRef index) {
    return sum && !LLVMIsNull(sum) ? build_binary(e->module, LLVMAdd, sum, index) : index;
}

static Place stage_element_place(Emitter *e, Place place, LLVMValueRef index) {
    const Type *element = place.type->element, *leaf = innermost_element(element);
    if (place.awaits_vertex) {
        place.awaits_vertex = false;
        place.layer = index;
    } else if (!place.node->parts) {
        uint32_t rows = place.node->is_transposed ? leaf->columns : leaf->rows;
        place.index = add_index(e, place.index, scale_index(e, index, total_elements(element) * rows));
    } else if (LLVMIsAConstantInt(index) && LLVMConstIntGetZExtValue(index) < place.type->length) {
        place.node = &place.node->parts[LLVMConstIntGetZExtValue(index)];
    } else {
        return indexed_place(e, snapshot(e, place), index);
    }
    place.type = element;
    return place;
}

static Place element_place(Emitter *e, Place place, LLVMValueRef index) {
    const Type *element = place.type->element;
    switch (place.kind) {
    case PLACE_VALUE:
        if (LLVMIsAConstantInt(index))
            return step_in_constant(e, place, LLVMConstIntGetZExtValue(index), element);
        return step_in_memory(e, table_place(e, place), index, element);
    case PLACE_MEMORY: return step_in_memory(e, place, index, element);
    case PLACE_BUFFER: return extend_path(e, place, index, element);
    case PLACE_BYTES: return step_in_bytes(e, place, scale_index(e, index, packed_size(element)), element);
    case PLACE_STAGE: return stage_element_place(e, place, index);
    case PLACE_RESOURCES:
        place.index = add_index(e, place.index, scale_index(e, index, total_elements(element)));
        if (element->kind != TYPE_ARRAY)
            return value_place(element, build_handle(e->module, place.resource, place.index));
        break;
    default: break;
    }
    place.type = element;
    return place;
}

Place swizzled_place(Emitter *e, Place place, const Type *type, const uint8_t *components) {
    if ((place.picked || place.bit_field) && type->columns == 1)
        return place;
    if (place.picked || place.bit_field)
        place = snapshot(e, place);
    uint8_t chosen[MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < type->columns; i++)
        chosen[i] = place.whole ? place.components[components[i]] : components[i];
    memcpy(place.components, chosen, sizeof chosen);
    place.whole = place.whole ? place.whole : place.type;
    place.type = type;
    return place;
}

static Place step_in_number(Emitter *e, Place place, LLVMValueRef index) {
    const Type *part = indexed_type(e->types, place.type);
    if (place.type->kind != TYPE_MATRIX && place.type->columns == 1) {
        place.type = part;
        return place;
    }
    return place.kind == PLACE_MEMORY ? step_in_memory(e, place, index, part)
                                      : extend_path(e, place, index, part);
}

static Place row_place(Emitter *e, Place place, LLVMValueRef index) {
    const Type *type = place.type, *row_type = indexed_type(e->types, type);
    if (place.kind == PLACE_MEMORY || place.kind == PLACE_BUFFER)
        return step_in_number(e, place, index);
    if (LLVMIsAConstantInt(index) && place.kind != PLACE_VALUE) {
        uint8_t first = LLVMConstIntGetZExtValue(index) % type->rows * type->columns;
        return swizzled_place(e, place, row_type, (uint8_t[]){first, first + 1, first + 2, first + 3});
    }
    LLVMValueRef matrix = load_place(e, place);
    if (LLVMIsAConstantInt(index))
        return value_place(row_type, number_row(e, matrix, LLVMConstIntGetZExtValue(index) % type->rows));
    LLVMValueRef chosen = number_row(e, matrix, 0);
    for (uint32_t row = 1; row < type->rows; row++) {
        LLVMValueRef is_row = LLVMBuildICmp(e->builder, LLVMIntEQ, index, const_i32(e->module, row), "");
        chosen = select_number(e, row_type, is_row, number_row(e, matrix, row), chosen);
    }
    return value_place(row_type, chosen);
}

static Place component_place(Emitter *e, Place place, LLVMValueRef index) {
    const Type *scalar = indexed_type(e->types, place.type);
    uint32_t count = place.type->columns;
    if (LLVMIsAConstantInt(index) || count == 1) {
        uint8_t component = count == 1 ? 0 : LLVMConstIntGetZExtValue(index) % count;
        return swizzled_place(e, place, scalar, &component);
    }
    bool is_in_matrix = place.whole && place.whole->kind == TYPE_MATRIX;
    bool has_addresses = place.kind == PLACE_MEMORY || place.kind == PLACE_BUFFER;
    if (is_in_matrix ? !has_addresses : place.whole && place.whole->columns == 1)
        place = snapshot(e, place);
    if (place.whole) {
        LLVMValueRef sources[MAX_COMPONENTS];
        for (uint32_t i = 0; i < count; i++)
            sources[i] = const_i32(e->module, place.components[i]);
        index = LLVMBuildExtractElement(e->builder, LLVMConstVector(sources, count), index, "");
    }
    if (is_in_matrix && has_addresses) {
        LLVMValueRef columns = const_i32(e->module, place.whole->columns);
        Place row = indexed_place(e, whole_place(place), build_binary(e->module, LLVMUDiv, index, columns));
        return indexed_place(e, row, build_binary(e->module, LLVMURem, index, columns));
    }
    place.whole = place.whole ? place.whole : place.type;
    place.type = scalar;
    place.picked = index;
    return place;
}

// A long vector is indexed where it lies, as an array is.
static Place long_component_place(Emitter *e, Place place, LLVMValueRef index) {
    const Type *type = place.type, *scalar = indexed_type(e->types, type);
    if (place.kind == PLACE_VALUE && LLVMIsAConstantInt(index))
        return value_place(scalar,
                           number_row(e, place.base, LLVMConstIntGetZExtValue(index) % type->columns));
    if (place.kind == PLACE_VALUE && LLVMIsConstant(place.base)) {
        place = table_place(e, value_place(type, to_stored_form(e, type, place.base)));
    } else if (place.kind == PLACE_VALUE) {
        LLVMValueRef value = place.base;
        store_place(e, place = new_place(e, type, ""), value);
    }
    if (place.kind == PLACE_BYTES)
        return step_in_bytes(e, place, scale_index(e, index, packed_size(scalar)), scalar);
    return step_in_number(e, place, index);
}

Place indexed_place(Emitter *e, Place place, LLVMValueRef index) {
    if (is_long_vector(place.type))
        return long_component_place(e, place, index);
    if (place.type->kind == TYPE_MATRIX)
        return row_place(e, place, index);
    return is_numeric(place.type) ? component_place(e, place, index) : element_place(e, place, index);
}

Place long_vector_piece(Emitter *e, Place place, uint32_t first) {
    uint32_t left = place.type->columns - first;
    Place piece = indexed_place(e, place, const_i32(e->module, first));
    if (place.kind == PLACE_BYTES)
        piece.type =
            hlsl_scalar_or_vector(e->types, place.type->base, left < MAX_COMPONENTS ? left : MAX_COMPONENTS);
    return piece;
}

Place component_address(Emitter *e, Place place, uint32_t which) {
    Place address = whole_place(place);
    uint32_t columns = address.type->columns, component = place.whole ? place.components[which] : which;
    if (address.type->kind == TYPE_MATRIX)
        address = step_in_number(e, address, const_i32(e->module, component / columns));
    return step_in_number(e, address,
                          place.picked ? place.picked : const_i32(e->module, component % columns));
}
