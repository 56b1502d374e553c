// Translates what belongs to a stage: thread ids, barriers, inputs, outputs and primitives.
#include "targets/dxil/translate/translator.h"

Parts *read_components(Translator *t, DxOp op, DxValue *query) {
    Parts *result = new_parts(t, result_count(t));
    const char *parameters = dxop_info(op)->types + 1 + (query != NULL);
    bool is_system_value = op_of(t->module, t->instruction) == OP_INPUT;
    DxType *type = !is_system_value ? result_scalar(t) : op == DXOP_DOMAIN_LOCATION ? t->dx->f32 : t->dx->i32;
    if (type->kind != result_scalar(t)->kind)
        return refuse_instruction(t, "this system value must be declared as %s",
                                  type == t->dx->f32 ? "floats" : "a uint");
    for (uint32_t i = 0; i < result->count; i++) {
        Arguments arguments = {{query}, query != NULL};
        if (parameters[0] && parameters[1]) { // DXIL's 3 by 4 matrix is the transpose of the result
            add_argument(&arguments, dx_i32(t->dx, i % 3));
            add_argument(&arguments, dx_scalar(t->dx, dx_operand_type(t->dx, parameters[1], NULL), i / 3));
        } else if (parameters[0]) {
            add_argument(&arguments, dx_scalar(t->dx, dx_operand_type(t->dx, parameters[0], NULL), i));
        }
        result->at[i] = dx_resize(t->builder, call_with(t, op, type, &arguments), result_scalar(t), false);
    }
    return result;
}

static const SignatureElement *operand_element(Translator *t) {
    return &t->shader->entry->elements.items[op_constant(t->instruction, STAGE_IO_ELEMENT)];
}

static uint32_t operand_element_id(Translator *t) {
    return t->shader->signatures.ids[op_constant(t->instruction, STAGE_IO_ELEMENT)];
}

// Minimum precision has 16 bits in the signature.
static DxType *element_type(Translator *t, const SignatureElement *element) {
    return element->scalar == SCALAR_BOOL ? t->dx->i32 : host_scalar_type(t->program, element->scalar);
}

static Parts *read_element(Translator *t, DxOp op, DxValue *const *rest, uint32_t rest_count) {
    const SignatureElement *element = operand_element(t);
    Parts *result = new_parts(t, result_count(t));
    for (uint32_t column = 0; column < result->count; column++) {
        Arguments arguments = {
            {dx_i32(t->dx, operand_element_id(t)), operand_scalar(t, STAGE_IO_ROW), dx_i8(t->dx, column)}, 3};
        for (uint32_t i = 0; i < rest_count; i++)
            add_argument(&arguments, rest[i]);
        DxValue *value = call_with(t, op, element_type(t, element), &arguments);
        result->at[column] =
            dx_resize(t->builder, value, result_scalar(t), scalar_is_signed(element->scalar));
    }
    return result;
}

static Parts *translate_input(Translator *t) {
    const SignatureElement *element = operand_element(t);
    uint32_t id = operand_element_id(t);
    const Signature *signature = &t->shader->signatures.of[signature_index(element->direction)];
    if (id != UNSET && signature->items[id].treatment != TREAT_SHADOW)
        return read_element(
            t, element->direction == DIRECTION_PATCH ? DXOP_LOAD_PATCH_CONSTANT : DXOP_LOAD_INPUT,
            DX_LIST(DxValue *, operand_scalar(t, STAGE_IO_VERTEX)));
    DxOp op = dxil_system_values[element->system_value];
    // A culled primitive has no pixels.
    return op ? read_components(t, op, NULL) : single_part(t, dx_i32(t->dx, false));
}

static Parts *translate_output(Translator *t) {
    const SignatureElement *element = operand_element(t);
    uint32_t id = operand_element_id(t), mask = op_constant(t->instruction, OUTPUT_COLUMN_MASK);
    DxValue *row = operand_scalar(t, STAGE_IO_ROW);
    if (element->system_value == SV_TARGET) {
        if (row->kind != DX_SCALAR)
            return refuse_instruction(t, "render targets cannot be indexed at run time");
        id += row->bits;
        row = dx_i32(t->dx, 0);
    }
    DxOp op = element->direction == DIRECTION_PATCH       ? DXOP_STORE_PATCH_CONSTANT
              : element->direction == DIRECTION_PRIMITIVE ? DXOP_STORE_PRIMITIVE_OUTPUT
              : t->shader->entry->stage == STAGE_MESH     ? DXOP_STORE_VERTEX_OUTPUT
                                                          : DXOP_STORE_OUTPUT;
    Parts *values = operand_parts(t, OUTPUT_VALUE);
    DxType *type = element_type(t, element);
    for (uint32_t column = 0; column < values->count; column++)
        if (mask >> column & 1)
            dx_call(t->builder, op, type, dx_i32(t->dx, id), row, dx_i8(t->dx, column),
                    dx_resize(t->builder, values->at[column], type, false),
                    operand_scalar(t, STAGE_IO_VERTEX));
    return new_parts(t, 0);
}

static Parts *translate_barrier(Translator *t) {
    uint32_t flags = op_constant(t->instruction, BARRIER_FLAGS);
    if (flags & BARRIER_DEVICE_MEMORY)
        flags &= ~BARRIER_DEVICE_MEMORY_IN_GROUP;
    if (flags == BARRIER_SYNC) // the validator wants some memory named
        flags |= BARRIER_GROUP_MEMORY;
    if (!flags)
        return new_parts(t, 0);
    return single_part(t, dx_call(t->builder, DXOP_BARRIER, NULL, dx_i32(t->dx, flags)));
}

// Before shader model 6.6, a helper is a pixel that covers nothing or that has been discarded.
static DxValue *translate_is_helper(Translator *t) {
    DxBuilder *b = t->builder;
    Stage stage = t->shader->entry->stage;
    if (t->program->model >= dxop_info(DXOP_IS_HELPER_LANE)->shader_model &&
        (stage == STAGE_PIXEL || stage == STAGE_LIBRARY))
        return dx_nullary_call(b, DXOP_IS_HELPER_LANE, t->dx->i1);
    if (stage != STAGE_PIXEL)
        return dx_bool(t->dx, false);
    DxValue *covers = dx_nullary_call(b, DXOP_COVERAGE, t->dx->i32);
    return dx_compare(b, LLVMIntEQ, dx_binary(b, DX_AND, covers, dx_load(b, t->not_discarded)),
                      dx_i32(t->dx, 0));
}

static Parts *translate_discard(Translator *t) {
    DxValue *condition = operand_scalar(t, DISCARD_CONDITION);
    if (t->not_discarded)
        dx_store(t->builder, t->not_discarded,
                 dx_select(t->builder, condition, dx_i32(t->dx, 0), dx_load(t->builder, t->not_discarded)));
    return single_part(t, dx_call(t->builder, DXOP_DISCARD, NULL, condition));
}

void begin_stage(Translator *t) {
    if (t->shader->entry->stage != STAGE_PIXEL ||
        t->program->model >= dxop_info(DXOP_IS_HELPER_LANE)->shader_model ||
        !module_uses(t->module, OP_IS_HELPER_LANE))
        return;
    t->not_discarded = add_variable(t, t->dx->i32);
    dx_store(t->builder, t->not_discarded, dx_i32(t->dx, UINT32_MAX));
}

Parts *pass_operands(Translator *t, DxOp op, DxType *overload) {
    Arguments arguments = {0};
    for (unsigned i = 0; i < op_operand_count(t->instruction); i++)
        add_parts(&arguments, operand_parts(t, i), operand_parts(t, i)->count);
    return single_part(t, call_with(t, op, overload, &arguments));
}

Parts *translate_stage_op(Translator *t, Op op) {
    DxOp native = op_info(op)->dxil_opcode;
    switch (op) {
    case OP_GLOBAL_ID:
    case OP_GROUP_ID:
    case OP_LOCAL_ID:
    case OP_LOCAL_INDEX: return read_components(t, native, NULL);
    case OP_GROUP_SIZE: {
        Parts *size = new_parts(t, 3);
        for (uint32_t i = 0; i < size->count; i++)
            size->at[i] = dx_i32(t->dx, t->shader->entry->group_size[i]);
        return size;
    }
    case OP_BARRIER: return translate_barrier(t);
    case OP_INPUT: return translate_input(t);
    case OP_OUTPUT: return translate_output(t);
    case OP_INPUT_AT_CENTROID: return read_element(t, native, NULL, 0);
    case OP_OUTPUT_POINT:
    case OP_INPUT_AT_SAMPLE:
    case OP_INPUT_AT_OFFSET: {
        const Parts *where = operand_parts(t, op_operand_count(t->instruction) - 1);
        return read_element(t, native, where->at, where->count);
    }
    case OP_INPUT_AT_VERTEX: {
        DxValue *vertex = operand_scalar(t, STAGE_IO_VERTEX);
        if (vertex->kind != DX_SCALAR || vertex->bits > 2)
            return refuse_instruction(t, "the vertex must be a constant from 0 to 2");
        return read_element(t, native, DX_LIST(DxValue *, dx_i8(t->dx, vertex->bits)));
    }
    case OP_DISCARD: return translate_discard(t);
    case OP_IS_HELPER_LANE: return single_part(t, translate_is_helper(t));
    case OP_EMIT_VERTEX:
    case OP_END_PRIMITIVE:
        return single_part(
            t, dx_call(t->builder, native, NULL, dx_i8(t->dx, op_constant(t->instruction, RASTER_STREAM))));
    case OP_SET_MESH_COUNTS: return pass_operands(t, native, NULL);
    case OP_MESH_INDICES: {
        const Parts *corners = operand_parts(t, MESH_INDICES_CORNERS);
        return single_part(t, dx_call(t->builder, native, NULL, operand_scalar(t, MESH_INDICES_PRIMITIVE),
                                      corners->at[0], corners->at[1],
                                      corners->count > 2 ? corners->at[2] : dx_i32(t->dx, 0)));
    }
    case OP_PRINTF:
        report_lenient_warning(t->module->diagnostics, location_of(t->module, t->instruction), "printf",
                               "on DXIL this prints nothing without --print-buffer");
        return new_parts(t, 0);
    default: return NULL;
    }
}
