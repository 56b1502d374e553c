// Writes a number or a handle to a place.
#include "frontends/hlsl/emit/emitter.h"

enum { ALL_COMPONENTS = (1 << MAX_MATRIX_COMPONENTS) - 1 };

static void store_memory(Emitter *e, const Place *place, LLVMValueRef value) {
    if (place->type->kind != TYPE_MATRIX) {
        LLVMBuildStore(e->builder, place->holds_bits ? value : to_stored_form(e, place->type, value),
                       memory_address(e, place));
        return;
    }
    for (uint32_t row = 0; row < place->type->rows; row++) {
        Place line = indexed_place(e, *place, const_i32(e->module, row));
        store_memory(e, &line, number_row(e, value, row));
    }
}

static void store_line(Emitter *e, const Place *place, uint32_t line, LLVMValueRef value, uint32_t mask) {
    Module *module = e->module;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (place->kind == PLACE_STAGE) {
        if (!place->is_precise &&
            current_entry(e)->elements.items[place->node->element].is_precise) // by an option
            value = build_op(module, OP_PRECISE, type, value);
        build_op(module, OP_OUTPUT, NULL, const_i32(module, place->node->element),
                 line_start(e, place, line, 1), place->layer, value, const_i32(module, mask));
        return;
    }
    LLVMValueRef start = line_start(e, place, line, component_count(type) * component_bits(type) / 8);
    if (place->base)
        build_op(module, OP_RAW_STORE, NULL, place->base, value, const_i32(module, 0), start);
    else
        build_op(module, OP_ADDRESS_STORE, NULL, start, value, const_i32(module, place->alignment));
}

// `written` has a bit for each component, counted row by row.
static void store_lines(Emitter *e, const Place *place, LLVMValueRef value, uint32_t written) {
    const Type *type = place->type;
    bool by_column = is_stored_by_column(e, place);
    uint32_t lines = by_column ? type->columns : type->rows, length = by_column ? type->rows : type->columns;
    value = to_stored_form(e, type, value);
    if (by_column)
        value = transpose_number(e, type, value);
    for (uint32_t line = 0; line < lines; line++) {
        uint32_t mask = 0;
        for (uint32_t i = 0; i < length; i++)
            mask |= (written >> (by_column ? i * type->columns + line : line * type->columns + i) & 1) << i;
        if (mask)
            store_line(e, place, line, number_row(e, value, line), mask);
    }
}

static void store_whole(Emitter *e, const Place *place, LLVMValueRef value);

static void store_long_vector(Emitter *e, const Place *place, LLVMValueRef value) {
    for (uint32_t count = 0; count < place->type->columns;) {
        Place piece = long_vector_piece(e, *place, count);
        LLVMValueRef components[MAX_COMPONENTS];
        for (uint32_t i = 0; i < piece.type->columns; i++)
            components[i] = number_row(e, value, count++);
        store_whole(e, &piece, build_vector(e->module, components, piece.type->columns));
    }
}

static void store_whole(Emitter *e, const Place *place, LLVMValueRef value) {
    if (is_long_vector(place->type))
        store_long_vector(e, place, value);
    else if (place->kind == PLACE_MEMORY)
        store_memory(e, place, value);
    else if (place->kind == PLACE_BUFFER)
        build_path_op(e, OP_BUFFER_STORE, NULL, place,
                      VALUE_LIST(place->base, to_stored_form(e, place->type, value)));
    else if (place->kind == PLACE_TEXEL)
        build_op(e->module, OP_TEXTURE_STORE, NULL, place->base, to_stored_form(e, place->type, value),
                 place->index, place->layer);
    else if (place->kind == PLACE_STAGE && place->node->op == OP_MESH_INDICES)
        build_op(e->module, OP_MESH_INDICES, NULL, place->layer, value);
    else
        store_lines(e, place, value, ALL_COMPONENTS);
    if (place->is_payload && e->declares_variables && !is_long_vector(place->type))
        describe_store(e, place, value);
}

static LLVMValueRef insert_bits(Emitter *e, const Place *place, LLVMValueRef word, LLVMValueRef value) {
    const Variable *field = place->bit_field;
    word = to_stored_form(e, place->whole, word);
    LLVMTypeRef type = LLVMTypeOf(word);
    uint64_t mask = UINT64_MAX >> (64 - field->bit_width) << field->bit_offset;
    value = build_binary(e->module, LLVMShl, to_stored_form(e, field->type, value),
                         const_int(type, field->bit_offset));
    value = build_binary(e->module, LLVMAnd, value, const_int(type, mask));
    word = build_binary(e->module, LLVMAnd, word, const_int(type, ~mask));
    return from_stored_form(e, place->whole, build_binary(e->module, LLVMOr, word, value));
}

static LLVMValueRef insert_components(Emitter *e, const Place *place, LLVMValueRef whole,
                                      LLVMValueRef value) {
    const Type *type = place->whole;
    LLVMValueRef rows[MAX_COMPONENTS];
    if (place->picked)
        return LLVMBuildInsertElement(e->builder, whole, value, place->picked, "");
    for (uint32_t row = 0; row < type->rows; row++)
        rows[row] = number_row(e, whole, row);
    for (uint32_t i = 0; i < place->type->columns; i++) {
        LLVMValueRef *row = &rows[place->components[i] / type->columns],
                     component = build_component(e->module, value, i);
        LLVMValueRef column = const_i32(e->module, place->components[i] % type->columns);
        *row =
            type->columns == 1 ? component : LLVMBuildInsertElement(e->builder, *row, component, column, "");
    }
    return number_from_rows(e, type, rows);
}

static uint32_t selected_components(const Place *place) {
    uint32_t mask = 0;
    for (uint32_t i = 0; !place->picked && !place->bit_field && i < place->type->columns; i++)
        mask |= 1U << place->components[i];
    return mask;
}

static void store_part(Emitter *e, const Place *place, LLVMValueRef value) {
    Place whole = whole_place(*place);
    uint32_t written = selected_components(place);
    LLVMValueRef nothing = LLVMGetUndef(value_llvm_type(e, whole.type));
    if (written == (1U << components_of(whole.type)) - 1) {
        store_whole(e, &whole, insert_components(e, place, nothing, value));
    } else if (!place->bit_field && (place->kind == PLACE_BUFFER || is_shared_memory(place))) {
        // Other threads may be writing the other components.
        for (uint32_t i = 0; i < place->type->columns; i++) {
            Place address = component_address(e, *place, i);
            store_whole(e, &address, build_component(e->module, value, i));
        }
    } else if (place->kind != PLACE_STAGE) {
        store_whole(
            e, &whole,
            (place->bit_field ? insert_bits : insert_components)(e, place, load_place(e, whole), value));
    } else if (written && !place->node->op) {
        store_lines(e, &whole, insert_components(e, place, nothing, value), written);
    } else {
        emit_error(e, e->at, "this output must be written as a whole");
    }
}

void store_place(Emitter *e, Place place, LLVMValueRef value) {
    if (place.is_read_only || (place.kind == PLACE_BYTES && !is_numeric(place.type))) {
        emit_error(e, e->at, "this '%s' cannot be written", type_spelling(e->arena, place.type));
        return;
    }
    if (place.is_precise && is_numeric(place.type)) { // a constant too, for the conditions that choose it
        LLVMValueRef marked = build_op(e->module, OP_PRECISE, LLVMTypeOf(value), value);
        value = LLVMIsConstant(value) ? value : marked;
    }
    if (place.whole)
        store_part(e, &place, value);
    else
        store_whole(e, &place, value);
}
