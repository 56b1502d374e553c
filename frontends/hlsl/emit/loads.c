// Reads a number or a handle from a place.
#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/resources.h"
#include "ir/minimum_precision.h"

LLVMValueRef build_path_op(Emitter *e, Op op, LLVMTypeRef result, const Place *place,
                           const LLVMValueRef *first, unsigned count) {
    unsigned total = count;
    for (const PathStep *step = place->path; step; step = step->before)
        total++;
    LLVMValueRef *operands = arena_array(e->arena, LLVMValueRef, total), *next = operands + total;
    for (const PathStep *step = place->path; step; step = step->before)
        *--next = step->index;
    for (unsigned i = 0; i < count; i++)
        operands[i] = first[i];
    return build_op_array(e->module, op, result, operands, total);
}

bool is_stored_by_column(const Emitter *e, const Place *place) {
    if (place->kind == PLACE_STAGE)
        return place->node->is_transposed;
    return place->type->kind == TYPE_MATRIX && !is_row_major(e, place->type) &&
           !e->module->options->legacy_buffer_matrix_order;
}

LLVMValueRef line_start(Emitter *e, const Place *place, uint32_t line, uint32_t stride) {
    if (place->kind == PLACE_STAGE)
        line += place->node->first_row;
    if (!place->index)
        return const_i32(e->module, line * stride);
    return line ? build_binary(e->module, LLVMAdd, place->index,
                               const_int(LLVMTypeOf(place->index), line * stride))
                : place->index;
}

static LLVMValueRef load_memory(Emitter *e, const Place *place) {
    const Type *type = place->type;
    if (place->holds_bits)
        return LLVMBuildLoad2(e->builder, value_llvm_type(e, type), place->base, "");
    if (type->kind != TYPE_MATRIX)
        return from_stored_form(
            e, type, LLVMBuildLoad2(e->builder, stored_llvm_type(e, type), memory_address(e, place), ""));
    LLVMValueRef rows[MAX_COMPONENTS];
    for (uint32_t row = 0; row < type->rows; row++)
        rows[row] = load_place(e, indexed_place(e, *place, const_i32(e->module, row)));
    return number_from_rows(e, type, rows);
}

static LLVMValueRef load_thread_id(Emitter *e, const Place *place) {
    enum { AXES = 3 };
    Op op = place->node->op;
    const Type *given = hlsl_scalar_or_vector(e->types, BASE_UINT, op == OP_LOCAL_INDEX ? 1 : AXES);
    return convert_number(e, build_nullary_op(e->module, op, value_llvm_type(e, given)), given, place->type);
}

static LLVMValueRef load_line(Emitter *e, const Place *place, const Type *line_type, uint32_t line) {
    Module *module = e->module;
    LLVMTypeRef type = stored_llvm_type(e, line_type);
    if (place->kind == PLACE_STAGE) {
        LLVMValueRef operands[] = {const_i32(module, place->node->element), line_start(e, place, line, 1),
                                   place->layer};
        return build_op_array(module, place->reader, type, operands,
                              COUNT_OF(operands) - (place->reader == OP_INPUT_AT_CENTROID));
    }
    LLVMValueRef start = line_start(e, place, line, packed_size(line_type));
    if (place->base)
        return build_op(module, OP_RAW_LOAD, type, place->base, const_i32(module, 0), start);
    return build_op(module, OP_ADDRESS_LOAD, type, start, const_i32(module, place->alignment));
}

// Bytes and signatures hold a matrix as its rows or as its columns.
static LLVMValueRef load_lines(Emitter *e, const Place *place) {
    const Type *type = place->type;
    bool by_column = is_stored_by_column(e, place);
    const Type *stored = by_column ? hlsl_matrix(e->types, type->base, type->columns, type->rows) : type;
    const Type *line_type = hlsl_vector(e->types, type->base, stored->columns);
    LLVMValueRef lines[MAX_COMPONENTS];
    for (uint32_t line = 0; line < stored->rows; line++)
        lines[line] = from_stored_form(e, line_type, load_line(e, place, line_type, line));
    LLVMValueRef value = number_from_rows(e, stored, lines);
    return by_column ? transpose_number(e, stored, value) : value;
}

static LLVMValueRef load_texel(Emitter *e, const Place *place) {
    MinimumSpan span = begin_minimum(e->module, base_info[place->type->base].scalar);
    LLVMValueRef texel = build_op(e->module, OP_TEXTURE_LOAD, stored_llvm_type(e, place->type), place->base,
                                  place->index, place->layer, NULL);
    return from_stored_form(e, place->type, end_minimum(e->module, span, texel));
}

static LLVMValueRef load_long_vector(Emitter *e, const Place *place) {
    LLVMValueRef *components = arena_array(e->arena, LLVMValueRef, place->type->columns);
    for (uint32_t count = 0; count < place->type->columns;) {
        LLVMValueRef piece = load_place(e, long_vector_piece(e, *place, count));
        for (unsigned i = 0; i < component_count(LLVMTypeOf(piece)); i++)
            components[count++] = build_component(e->module, piece, i);
    }
    return number_from_components(e, place->type, components);
}

static LLVMValueRef load_whole(Emitter *e, const Place *place) {
    const Type *type = place->type;
    if (is_long_vector(type) && place->kind != PLACE_VALUE && place->kind != PLACE_SPLAT)
        return load_long_vector(e, place);
    switch (place->kind) {
    case PLACE_VALUE: return place->base;
    case PLACE_MEMORY: return load_memory(e, place);
    case PLACE_BUFFER:
        if (is_resource(type) && place->is_payload)
            return passed_handle(
                e, type, build_path_op(e, OP_BUFFER_LOAD, e->module->handle_type, place, &place->base, 1));
        if (!is_numeric(type) && type->kind != TYPE_SPIRV)
            break;
        return from_stored_form(
            e, type, build_path_op(e, OP_BUFFER_LOAD, stored_llvm_type(e, type), place, &place->base, 1));
    case PLACE_SPLAT:
        if (type->kind == TYPE_SPIRV)
            return spirv_zero(e, type);
        if (!is_numeric(type))
            return is_object(type, OBJECT_HIT) ? new_ray_object(e, type)
                                               : LLVMGetPoison(value_llvm_type(e, type));
        return convert_number(e, place->base, hlsl_scalar(e->types, place->splat_base), type);
    case PLACE_TEXEL: return load_texel(e, place);
    case PLACE_BYTES:
        if (is_numeric(type))
            return load_lines(e, place);
        break;
    case PLACE_STAGE:
        if (place->reader && is_numeric(type))
            return place->node->op ? load_thread_id(e, place) : load_lines(e, place);
        break;
    default: break;
    }
    emit_error(e, e->at, "this '%s' cannot be read", type_spelling(e->arena, type));
    return LLVMGetPoison(value_llvm_type(e, type));
}

static LLVMValueRef extract_bits(Emitter *e, const Place *place, LLVMValueRef word) {
    const Variable *field = place->bit_field;
    word = to_stored_form(e, place->whole, word);
    LLVMTypeRef type = LLVMTypeOf(word);
    uint32_t spare = component_bits(type) - field->bit_width;
    if (has_signed_base(field->type)) {
        word = build_binary(e->module, LLVMShl, word, const_int(type, spare - field->bit_offset));
        return build_binary(e->module, LLVMAShr, word, const_int(type, spare));
    }
    word = build_binary(e->module, LLVMLShr, word, const_int(type, field->bit_offset));
    return from_stored_form(
        e, field->type,
        build_binary(e->module, LLVMAnd, word, const_int(type, UINT64_MAX >> (64 - field->bit_width))));
}

static LLVMValueRef select_components(Emitter *e, const Place *place, LLVMValueRef whole) {
    uint32_t count = place->type->columns;
    LLVMValueRef parts[MAX_COMPONENTS];
    bool shuffles = count > 1 && is_vector_type(LLVMTypeOf(whole)),
         is_identity = count == place->whole->columns;
    for (uint32_t i = 0; i < count; i++) {
        is_identity &= place->components[i] == i;
        parts[i] = shuffles ? const_i32(e->module, place->components[i])
                            : number_component(e, place->whole, whole, place->components[i]);
    }
    if (!shuffles)
        return build_vector(e->module, parts, count);
    return is_identity ? whole
                       : LLVMBuildShuffleVector(e->builder, whole, LLVMGetPoison(LLVMTypeOf(whole)),
                                                LLVMConstVector(parts, count), "");
}

static bool loads_components(const Emitter *e, const Place *place) {
    bool is_narrow = place->type->columns == 1 || place->whole->kind == TYPE_MATRIX ||
                     e->module->options->checks; // other threads may be writing the other components
    if (place->kind == PLACE_BUFFER)
        return is_narrow && (!place->is_uniform || place->whole->kind == TYPE_MATRIX);
    return is_narrow && is_shared_memory(place);
}

LLVMValueRef load_place(Emitter *e, Place place) {
    if (!place.whole)
        return load_whole(e, &place);
    if (!place.bit_field && loads_components(e, &place)) {
        LLVMValueRef parts[MAX_COMPONENTS];
        for (uint32_t i = 0; i < place.type->columns; i++)
            parts[i] = load_place(e, component_address(e, place, i));
        return build_vector(e->module, parts, place.type->columns);
    }
    LLVMValueRef whole = load_place(e, whole_place(place));
    if (place.bit_field)
        return extract_bits(e, &place, whole);
    return place.picked ? LLVMBuildExtractElement(e->builder, whole, place.picked, "")
                        : select_components(e, &place, whole);
}
