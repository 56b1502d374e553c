// Translates wave and quad operations.
#include "targets/dxil/translate/translator.h"

enum { MASK_WORDS = 4 };

// Calls `op` for each component of the value, followed by `rest`.
static Parts *each_with(Translator *t, DxOp op, DxValue *const *rest, uint32_t rest_count) {
    Parts *values = operand_parts(t, WAVE_VALUE), *result = new_parts(t, values->count);
    for (uint32_t i = 0; i < values->count; i++) {
        // Only some have an overload for bool.
        bool is_widened = values->at[i]->type == t->dx->i1;
        Arguments arguments = {
            {is_widened ? dx_resize(t->builder, values->at[i], t->dx->i32, false) : values->at[i]}, 1};
        for (uint32_t j = 0; j < rest_count; j++)
            add_argument(&arguments, rest[j]);
        result->at[i] = call_with(t, op, arguments.items[0]->type, &arguments);
        if (is_widened && result->at[i]->type == t->dx->i32)
            result->at[i] = dx_compare(t->builder, LLVMIntNE, result->at[i], dx_i32(t->dx, 0));
    }
    return result;
}

static Parts *translate_reduction(Translator *t, Op op) {
    const WaveReduction *reduction = &dxil_reductions[op_constant(t->instruction, WAVE_REDUCTION)];
    Arguments rest = {0};
    if (op == OP_WAVE_MULTI_PREFIX)
        add_parts(&rest, operand_parts(t, WAVE_MULTI_PREFIX_MASK), MASK_WORDS);
    else if (op == OP_WAVE_PREFIX &&
             (reduction->is_bitwise || reduction->operation > dxil_reductions[REDUCE_PRODUCT].operation))
        return refuse_instruction(t, "DXIL has only prefix sums and products");
    add_argument(&rest, dx_i8(t->dx, op == OP_WAVE_MULTI_PREFIX ? reduction->multi_prefix_operation
                                                                : reduction->operation));
    add_argument(&rest, dx_i8(t->dx, reduction->is_unsigned));
    DxOp native =
        op == OP_WAVE_REDUCE && reduction->is_bitwise ? DXOP_WAVE_REDUCE_BITS : op_info(op)->dxil_opcode;
    return each_with(t, native, rest.items, rest.count);
}

static Parts *translate_match(Translator *t) {
    Parts *matches = each_with(t, DXOP_WAVE_MATCH, NULL, 0), *result = members_of(t, matches->at[0]);
    for (uint32_t i = 1; i < matches->count; i++)
        for (uint32_t word = 0; word < MASK_WORDS; word++)
            result->at[word] =
                dx_binary(t->builder, DX_AND, result->at[word], dx_member(t->builder, matches->at[i], word));
    return result;
}

// Before shader model 6.7, a quad votes by swapping across both axes.
static DxValue *translate_quad_vote(Translator *t) {
    DxBuilder *b = t->builder;
    bool is_all = op_constant(t->instruction, QUAD_VOTE_ALL);
    if (t->program->model >= dxop_info(DXOP_QUAD_VOTE)->shader_model)
        return dx_call(b, DXOP_QUAD_VOTE, t->dx->i1, operand_scalar(t, QUAD_CONDITION), dx_i8(t->dx, is_all));
    DxValue *vote = dx_resize(b, operand_scalar(t, QUAD_CONDITION), t->dx->i32, false);
    for (uint32_t axis = 0; axis < 2; axis++)
        vote = dx_binary(b, is_all ? DX_AND : DX_OR, vote,
                         dx_call(b, DXOP_QUAD_SWAP, vote->type, vote, dx_i8(t->dx, axis)));
    return dx_compare(b, LLVMIntNE, vote, dx_i32(t->dx, 0));
}

// Drivers know this constant by its name, and keep the block that it guards inside the loop.
static DxValue *translate_loop_pin(Translator *t) {
    const char *name = BREAK_CONDITION;
    DxValue *zero = dx_i32(t->dx, 0);
    DxSymbol *pin = dx_find_symbol(t->dx, name);
    if (!pin) {
        pin = dx_add_global(t->dx, name, dx_derived_type(t->dx, DX_ARRAY, t->dx->i32, 1), 0);
        pin->is_internal = pin->is_constant = true;
        dx_set_initializer(t->dx, pin, dx_zero(t->dx, pin->value.type->element));
    }
    DxValue *address = dx_address(t->builder, DX_LIST(DxValue *, &pin->value, zero, zero));
    return dx_compare(t->builder, LLVMIntEQ, dx_load(t->builder, address), zero);
}

Parts *translate_wave_op(Translator *t, Op op) {
    DxOp native = op_info(op)->dxil_opcode;
    switch (op) {
    case OP_LOOP_PIN: return single_part(t, translate_loop_pin(t));
    case OP_WAVE_LANE_INDEX:
    case OP_WAVE_LANE_COUNT:
    case OP_WAVE_IS_FIRST:
    case OP_WAVE_ANY:
    case OP_WAVE_ALL:
    case OP_WAVE_COUNT_BITS:
    case OP_WAVE_PREFIX_COUNT_BITS: return each_component(t, native);
    case OP_WAVE_BALLOT:
        return members_of(t, dx_call(t->builder, native, NULL, operand_scalar(t, WAVE_CONDITION)));
    case OP_WAVE_ALL_EQUAL:
    case OP_WAVE_READ_FIRST: return each_with(t, native, NULL, 0);
    case OP_WAVE_READ_LANE: return each_with(t, native, DX_LIST(DxValue *, operand_scalar(t, WAVE_LANE)));
    case OP_QUAD_READ_LANE: return each_with(t, native, DX_LIST(DxValue *, operand_scalar(t, QUAD_LANE)));
    case OP_QUAD_SWAP:
        return each_with(t, native,
                         DX_LIST(DxValue *, dx_i8(t->dx, op_constant(t->instruction, QUAD_DIRECTION))));
    case OP_WAVE_REDUCE:
    case OP_WAVE_PREFIX:
    case OP_WAVE_MULTI_PREFIX: return translate_reduction(t, op);
    case OP_WAVE_MATCH: return translate_match(t);
    case OP_WAVE_MULTI_COUNT_BITS: {
        Arguments arguments = {{operand_scalar(t, WAVE_CONDITION)}, 1};
        add_parts(&arguments, operand_parts(t, WAVE_MULTI_COUNT_BITS_MASK), MASK_WORDS);
        return single_part(t, call_with(t, native, NULL, &arguments));
    }
    case OP_QUAD_VOTE: return single_part(t, translate_quad_vote(t));
    default: return NULL;
    }
}
