// Evaluates an intrinsic's arguments, runs its lowering, and stores its outputs.
#include "frontends/hlsl/lowering/lowering.h"

#include "ir/minimum_precision.h"

#include <string.h>

#define LOWERING(NAME, name) [LOWER_##NAME] = lower_##name,
static LLVMValueRef (*const LOWERINGS[])(IntrinsicCall *call) = {
#include "frontends/hlsl/intrinsics/lowerings.def"
};
#undef LOWERING

uint32_t find_parameter(const IntrinsicCall *call, const char *word) {
    size_t length = strlen(word);
    for (uint32_t i = 0; i < call->count; i++) {
        const IntrinsicParameter *parameter = &call->expr->use->parameters[i];
        if (parameter->type && strncmp(parameter->word, word, length) == 0 && parameter->word[length] <= ' ')
            return i;
    }
    return UNSET;
}

LLVMValueRef named_value(const IntrinsicCall *call, const char *word) {
    uint32_t index = find_parameter(call, word);
    return index == UNSET ? NULL : call->values[index];
}

void set_output(IntrinsicCall *call, const char *word, LLVMValueRef value) {
    uint32_t index = find_parameter(call, word);
    if (index != UNSET)
        call->values[index] = value;
}

const Type *argument_type(const IntrinsicCall *call, uint32_t index) {
    return call->expr->arguments.items[index]->type;
}

LLVMValueRef refuse_call(IntrinsicCall *call, const char *message) {
    emit_error(call->e, call->expr->at, "%s", message);
    return call->result == call->module->void_type ? NULL : LLVMGetPoison(call->result);
}

LLVMValueRef apply(IntrinsicCall *call, TokenKind operation, LLVMValueRef left, LLVMValueRef right) {
    return combine_components(call->e, operation, call->base, left, right);
}

static LLVMValueRef build_row_op(IntrinsicCall *call, LLVMValueRef last) {
    LLVMValueRef operands[MAX_INTRINSIC_PARAMETERS + 2] = {call->handle};
    unsigned count = call->handle != NULL;
    for (uint32_t i = 0; i < call->count; i++)
        operands[count++] = call->values[i];
    operands[count] = last;
    return build_op_array(call->module, call->row->op, call->result, operands, count + (last != NULL));
}

// The row's operation on the object and the arguments.
LLVMValueRef lower_op(IntrinsicCall *call) {
    return build_row_op(call, NULL);
}

LLVMValueRef lower_op_with_constant(IntrinsicCall *call) {
    return build_row_op(call, const_i32(call->module, call->row->constant));
}

// The row's LLVM intrinsic on the arguments.
LLVMValueRef lower_llvm(IntrinsicCall *call) {
    return build_intrinsic_array(call->module, call->row->llvm_name, call->result, call->values, call->count);
}

static void evaluate_arguments(IntrinsicCall *call) {
    Emitter *e = call->e;
    const Expr *expr = call->expr;
    if (expr->left) {
        call->object = expr->left->type;
        call->places[call->count] = emit_place(e, expr->left);
        call->handle = is_single_value(call->object) ? load_place(e, call->places[call->count]) : NULL;
    }
    for (uint32_t i = 0; i < call->count; i++) {
        const Expr *argument = expr->arguments.items[i];
        if (argument && expr->use->parameters[i].passing == PASS_VALUE && is_single_value(argument->type))
            call->values[i] = emit_number(e, argument);
        else if (argument)
            call->places[i] = emit_place(e, argument);
    }
}

static bool is_output(const IntrinsicCall *call, uint32_t index) {
    const IntrinsicParameter *parameter = &call->expr->use->parameters[index];
    return parameter->type && parameter->passing == PASS_OUTPUT;
}

static LLVMValueRef lower_by_rows(IntrinsicCall *call, const Type *shape) {
    Emitter *e = call->e;
    const Type *type = call->expr->type;
    LLVMValueRef *whole = call->values, *results = arena_array(e->arena, LLVMValueRef, row_count(shape));
    LLVMValueRef *rows = arena_array(e->arena, LLVMValueRef, row_count(shape) * call->count);
    if (type != &hlsl_void)
        call->result = LLVMGetElementType(call->result);
    for (uint32_t row = 0; row < row_count(shape); row++) {
        call->values = rows + row * call->count;
        for (uint32_t i = 0; i < call->count; i++)
            call->values[i] = whole[i] ? number_row(e, whole[i], row) : NULL;
        results[row] = LOWERINGS[call->row->lowering](call);
    }
    call->values = whole;
    for (uint32_t i = 0; i < call->count; i++) {
        LLVMValueRef *outputs = arena_array(e->arena, LLVMValueRef, row_count(shape));
        for (uint32_t row = 0; row < row_count(shape); row++)
            outputs[row] = rows[row * call->count + i];
        if (is_output(call, i))
            whole[i] = number_from_rows(e, shape, outputs);
    }
    return type == &hlsl_void ? NULL : number_from_rows(e, type, results);
}

// What the call computes in, where that is its own result's scalar. Others mix widths, or count bits.
static Scalar working_scalar(const IntrinsicCall *call) {
    const Type *type = call->expr->type;
    if (call->row->lowering == LOWER_SINCOS)
        return base_info[call->base].scalar;
    bool is_typed = call->object ? call->object->element && is_numeric(call->object->element) &&
                                       call->object->element->base == type->base && has_float_base(type)
                                 : call->base == type->base;
    return is_numeric(type) && is_typed ? base_info[type->base].scalar : SCALAR_VOID;
}

Place emit_intrinsic_call(Emitter *e, const Expr *expr) {
    uint32_t count = expr->arguments.count;
    const Type *first = count && expr->arguments.items[0] ? expr->arguments.items[0]->type : &hlsl_void;
    IntrinsicCall call = {e,
                          e->module,
                          expr,
                          expr->use->row,
                          .base = first->base,
                          .result = value_llvm_type(e, expr->type),
                          .count = count,
                          .values = arena_array(e->arena, LLVMValueRef, count + 1)};
    bool has_places = expr->left;
    for (uint32_t i = 0; i < count; i++)
        has_places |= expr->use->parameters[i].type && (expr->use->parameters[i].passing != PASS_VALUE ||
                                                        !is_single_value(expr->arguments.items[i]->type));
    call.places = has_places ? arena_array(e->arena, Place, count + 1) : NULL;
    evaluate_arguments(&call);
    if (e->has_stopped)
        return failed_place(e, expr->type);
    move_to_token(e, expr->at);
    e->wave_operations += op_info(call.row->op)->effects == EFFECT_WAVE;
    bool goes_by_rows = has_rows(first) && call.row->shapes == SHAPES_BY_ROW && !expr->left;
    MinimumSpan span = begin_minimum(e->module, working_scalar(&call));
    LLVMValueRef result = goes_by_rows ? lower_by_rows(&call, first) : LOWERINGS[call.row->lowering](&call);
    end_minimum(e->module, span, result);
    for (uint32_t i = 0; i < count; i++)
        if (is_output(&call, i) && call.values[i])
            store_place(
                e, call.places[i],
                convert_number(e, call.values[i], expr->use->parameters[i].type, call.places[i].type));
    if (call.result_place.kind)
        return call.result_place;
    return is_single_value(expr->type) ? value_place(expr->type, result) : failed_place(e, expr->type);
}
