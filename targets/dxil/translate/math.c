// Translates arithmetic: LLVM's instructions and intrinsics, and the operations that DXIL has too.
#include "targets/dxil/translate/translator.h"

#include <math.h>
#include <string.h>

static DxValue *to_integer(Translator *t, DxValue *value) {
    return dx_cast(t->builder, DX_BITCAST, value,
                   dx_derived_type(t->dx, DX_INTEGER, NULL, value->type->size));
}

// One piece of a wider scalar.
static DxValue *split_off(Translator *t, DxValue *whole, uint32_t index, DxType *piece) {
    if (whole->type == t->dx->f64 && piece == t->dx->i32 && whole->kind != DX_SCALAR)
        return dx_member(t->builder, dx_call(t->builder, DXOP_SPLIT_DOUBLE, whole->type, whole), index);
    return dx_cast(t->builder, DX_TRUNC,
                   dx_binary_by(t->builder, DX_LSHR, to_integer(t, whole), index * piece->size), piece);
}

static DxValue *join(Translator *t, DxValue *const *pieces, uint32_t count, DxType *type) {
    if (type == t->dx->f64 && count == 2)
        return dx_call(t->builder, DXOP_MAKE_DOUBLE, type, to_integer(t, pieces[0]),
                       to_integer(t, pieces[1]));
    DxValue *whole = to_integer(t, dx_zero(t->dx, type));
    for (uint32_t i = 0; i < count; i++) {
        DxValue *widened = dx_cast(t->builder, DX_ZEXT, to_integer(t, pieces[i]), whole->type);
        whole = dx_binary(t->builder, DX_OR, whole,
                          dx_binary_by(t->builder, DX_SHL, widened, i * pieces[i]->type->size));
    }
    return whole;
}

Parts *reinterpret_parts(Translator *t, const Parts *parts, DxType *type, uint32_t count) {
    Parts *result = new_parts(t, count);
    uint32_t bits = parts->at[0]->type->size;
    for (uint32_t i = 0; i < count; i++) {
        DxValue *value;
        if (bits > type->size) {
            uint32_t ratio = bits / type->size;
            value = split_off(t, parts->at[i / ratio], i % ratio,
                              dx_derived_type(t->dx, DX_INTEGER, NULL, type->size));
        } else {
            uint32_t ratio = type->size / bits;
            value = ratio == 1 ? parts->at[i] : join(t, parts->at + i * ratio, ratio, type);
        }
        result->at[i] = dx_cast(t->builder, DX_BITCAST, value, type);
    }
    return result;
}

static DxValue *strict_compare(Translator *t, uint32_t predicate, DxValue *left, DxValue *right) {
    bool was_fast = t->builder->is_fast;
    t->builder->is_fast = false;
    DxValue *result = dx_compare(t->builder, predicate, left, right);
    t->builder->is_fast = was_fast;
    return result;
}

// Before shader model 6.9, only floats can be classified.
static DxValue *classify(Translator *t, DxOp op, DxValue *value) {
    DxType *type = t->program->model >= 69 ? value->type : t->dx->f32;
    return dx_call(t->builder, op, type, dx_resize(t->builder, value, type, false));
}

static DxValue *is_nan(Translator *t, DxValue *value) {
    if (value->type == t->dx->f64 || value->kind == DX_SCALAR)
        return strict_compare(t, LLVMRealUNE, value, value);
    return classify(t, DXOP_IS_NAN, value);
}

static DxValue *negate(Translator *t, DxValue *condition) {
    return dx_binary_by(t->builder, DX_XOR, condition, 1);
}

// `fast` would let a driver assume that there are no NaNs and infinities, so tests for them go without it.
static DxValue *compare_reals(Translator *t, LLVMRealPredicate predicate, DxValue *left, DxValue *right) {
    if (predicate == LLVMRealPredicateFalse || predicate == LLVMRealPredicateTrue)
        return dx_bool(t->dx, predicate == LLVMRealPredicateTrue);
    if (predicate == LLVMRealUNO || predicate == LLVMRealORD ||
        (left == right && (predicate == LLVMRealUNE || predicate == LLVMRealOEQ))) {
        DxValue *either = dx_binary(t->builder, DX_OR, is_nan(t, left), is_nan(t, right));
        return predicate & LLVMRealUNO ? either : negate(t, either);
    }
    if (right->kind != DX_SCALAR || !isinf(dx_real_value(right)))
        return dx_compare(t->builder, predicate, left, right);
    if (dx_op_of(left) == DXOP_FABS && left->type != t->dx->f64 && dx_real_value(right) > 0) {
        if (predicate == LLVMRealOEQ)
            return classify(t, DXOP_IS_INF, left->operands[1]);
        if (predicate == LLVMRealONE || predicate == LLVMRealOLT)
            return classify(t, DXOP_IS_FINITE, left->operands[1]);
    }
    return strict_compare(t, predicate, left, right);
}

// Each is one more than its number in the bitcode, so that zero means none.
static const uint8_t binary_operators[] = {
    [LLVMAdd] = DX_ADD + 1,   [LLVMFAdd] = DX_ADD + 1,  [LLVMSub] = DX_SUB + 1,   [LLVMFSub] = DX_SUB + 1,
    [LLVMMul] = DX_MUL + 1,   [LLVMFMul] = DX_MUL + 1,  [LLVMUDiv] = DX_UDIV + 1, [LLVMSDiv] = DX_SDIV + 1,
    [LLVMFDiv] = DX_SDIV + 1, [LLVMURem] = DX_UREM + 1, [LLVMSRem] = DX_SREM + 1, [LLVMFRem] = DX_SREM + 1,
    [LLVMShl] = DX_SHL + 1,   [LLVMLShr] = DX_LSHR + 1, [LLVMAShr] = DX_ASHR + 1, [LLVMAnd] = DX_AND + 1,
    [LLVMOr] = DX_OR + 1,     [LLVMXor] = DX_XOR + 1,
};

// Division by a power of two is multiplication.
static DxValue *binary(Translator *t, uint32_t operation, DxValue *left, DxValue *right) {
    if (operation == DX_SDIV && t->builder->is_fast && right->kind == DX_SCALAR &&
        right->type == t->dx->f32) {
        DxValue *reciprocal = dx_real(t->dx, right->type, 1 / dx_real_value(right));
        int exponent;
        if (left->kind != DX_SCALAR && fabs(frexp(dx_real_value(right), &exponent)) == 0.5 &&
            isnormal((float)dx_real_value(reciprocal)))
            return dx_binary(t->builder, DX_MUL, left, reciprocal);
    }
    return dx_binary(t->builder, operation, left, right);
}

static Parts *each_binary(Translator *t, uint32_t operation) {
    Parts *left = operand_parts(t, 0), *right = operand_parts(t, 1), *result = new_parts(t, left->count);
    for (uint32_t i = 0; i < result->count; i++)
        result->at[i] = binary(t, operation, left->at[i], right->at[i]);
    return result;
}

static Parts *each_cast(Translator *t, uint32_t operation) {
    Parts *source = operand_parts(t, 0), *result = new_parts(t, source->count);
    DxType *type = result_scalar(t);
    for (uint32_t i = 0; i < result->count; i++)
        result->at[i] = dx_cast(t->builder, operation, source->at[i], type);
    return result;
}

static DxValue *translate_component(Translator *t, LLVMOpcode opcode, uint32_t i) {
    Parts *first = operand_parts(t, 0);
    if (opcode == LLVMFNeg)
        return dx_binary(t->builder, DX_SUB, dx_real(t->dx, first->at[i]->type, -0.0), first->at[i]);
    DxValue *second = operand_parts(t, 1)->at[i];
    if (opcode == LLVMICmp)
        return dx_compare(t->builder, LLVMGetICmpPredicate(t->instruction), first->at[i], second);
    if (opcode == LLVMFCmp)
        return compare_reals(t, LLVMGetFCmpPredicate(t->instruction), first->at[i], second);
    return dx_select(t->builder, first->at[first->count > 1 ? i : 0], second, operand_parts(t, 2)->at[i]);
}

Parts *translate_arithmetic(Translator *t) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(t->instruction);
    if (opcode < COUNT_OF(binary_operators) && binary_operators[opcode])
        return each_binary(t, binary_operators[opcode] - 1);
    if (opcode >= LLVMTrunc && opcode <= LLVMFPExt)
        return each_cast(t, DX_TRUNC + opcode - LLVMTrunc);
    if (opcode == LLVMBitCast && operand_scalar(t, 0)->type->kind == DX_STRUCT)
        return refuse_instruction(t, "DXIL cannot keep this object in one array with numbers");
    if (opcode == LLVMBitCast)
        return reinterpret_parts(t, operand_parts(t, 0), result_scalar(t), result_count(t));
    if (opcode != LLVMFNeg && opcode != LLVMICmp && opcode != LLVMFCmp && opcode != LLVMSelect)
        return NULL;
    Parts *result = new_parts(t, result_count(t));
    for (uint32_t i = 0; i < result->count; i++)
        result->at[i] = translate_component(t, opcode, i);
    return result;
}

Parts *each_component(Translator *t, DxOp op) {
    const char *types = dxop_info(op)->types;
    Parts *result = new_parts(t, result_count(t));
    DxType *overload = strchr(types, 'o') ? operand_scalar(t, 0)->type : NULL;
    for (uint32_t i = 0; i < result->count; i++) {
        Arguments arguments = {0};
        for (unsigned j = 0; types[j + 1]; j++) {
            Parts *operand = operand_parts(t, j);
            add_argument(&arguments, operand->at[operand->count > 1 ? i : 0]);
        }
        result->at[i] = call_with(t, op, overload, &arguments);
    }
    return result;
}

static DxValue *scale(Translator *t, DxValue *value, double factor) {
    return dx_binary(t->builder, DX_MUL, value, dx_real(t->dx, value->type, factor));
}

static DxValue *expand_exp(Translator *t, DxValue *x, DxValue *unused) {
    (void)unused;
    return dx_call(t->builder, DXOP_EXP2, x->type, scale(t, x, M_LOG2E));
}

static DxValue *expand_log(Translator *t, DxValue *x, DxValue *unused) {
    (void)unused;
    return scale(t, dx_call(t->builder, DXOP_LOG2, x->type, x), M_LN2);
}

static DxValue *expand_abs(Translator *t, DxValue *x, DxValue *unused) {
    (void)unused;
    return dx_call(t->builder, DXOP_SMAX, x->type, x,
                   dx_binary(t->builder, DX_SUB, dx_zero(t->dx, x->type), x));
}

static DxValue *expand_atan2(Translator *t, DxValue *y, DxValue *x) {
    DxBuilder *b = t->builder;
    DxValue *zero = dx_zero(t->dx, x->type), *is_below = dx_compare(b, LLVMRealOLT, y, zero);
    DxValue *turn = dx_select(b, is_below, dx_real(t->dx, x->type, -M_PI), dx_real(t->dx, x->type, M_PI));
    DxValue *angle = dx_call(b, DXOP_ATAN, x->type, dx_binary(b, DX_SDIV, y, x));
    angle = dx_select(b, dx_compare(b, LLVMRealOLT, x, zero), dx_binary(b, DX_ADD, angle, turn), angle);
    DxValue *is_number = dx_binary(b, DX_OR, is_below, dx_compare(b, LLVMRealOGE, y, zero));
    DxValue *is_upright = dx_binary(b, DX_AND, dx_compare(b, LLVMRealOEQ, x, zero), is_number);
    return dx_select(b, is_upright, scale(t, turn, 0.5), angle);
}

static const struct {
    const char *name;
    DxValue *(*expand)(Translator *t, DxValue *first, DxValue *second);
} expansions[] = {{"exp", expand_exp}, {"log", expand_log}, {"abs", expand_abs}, {"atan2", expand_atan2}};

static Parts *translate_native_intrinsic(Translator *t, const IntrinsicOp *row) {
    DxOp op = row->op;
    bool is_double = result_scalar(t) == t->dx->f64;
    if (is_double && !row->takes_doubles)
        return refuse_instruction(t, "DXIL has no '%s' for double", row->name);
    Parts *result = each_component(t, op == DXOP_FMA && !is_double ? DXOP_FMAD : op);
    for (uint32_t i = 0; op == DXOP_COUNT_BITS && i < result->count; i++)
        result->at[i] = dx_resize(t->builder, result->at[i], result_scalar(t), false);
    return result;
}

Parts *translate_intrinsic(Translator *t, const char *name) {
    for (const IntrinsicOp *row = dxil_intrinsics; row->name; row++)
        if (strcmp(name, row->name) == 0)
            return translate_native_intrinsic(t, row);
    if (strcmp(name, "fptosi.sat") == 0 || strcmp(name, "fptoui.sat") == 0)
        return each_cast(t, strcmp(name, "fptosi.sat") == 0 ? DX_FPTOSI : DX_FPTOUI);
    for (size_t i = 0; i < COUNT_OF(expansions) && result_scalar(t) != t->dx->f64; i++) {
        if (strcmp(name, expansions[i].name) != 0)
            continue;
        Parts *first = operand_parts(t, 0), *result = new_parts(t, first->count);
        Parts *second = operand_parts(t, LLVMGetNumArgOperands(t->instruction) - 1);
        for (uint32_t j = 0; j < result->count; j++)
            result->at[j] = expansions[i].expand(t, first->at[j], part_or_undef(second, j));
        return result;
    }
    return refuse_instruction(t, "DXIL has no '%s' for this type", name);
}

// DXIL counts from the top bit.
static Parts *translate_high_bit(Translator *t, DxOp op) {
    Parts *result = each_component(t, op);
    DxValue *top = dx_i32(t->dx, operand_scalar(t, 0)->type->size - 1), *none = dx_i32(t->dx, UINT32_MAX);
    for (uint32_t i = 0; i < result->count; i++)
        result->at[i] = dx_select(t->builder, dx_compare(t->builder, LLVMIntEQ, result->at[i], none), none,
                                  dx_binary(t->builder, DX_SUB, top, result->at[i]));
    return result;
}

static DxValue *translate_dot(Translator *t) {
    Parts *left = operand_parts(t, 0), *right = operand_parts(t, 1);
    bool is_constant = true;
    for (uint32_t i = 0; i < left->count; i++)
        is_constant &= left->at[i]->kind == DX_SCALAR && right->at[i]->kind == DX_SCALAR;
    DxType *type = left->at[0]->type;
    if (is_constant) {
        DxValue *sum = dx_real(t->dx, type, -0.0);
        for (uint32_t i = 0; i < left->count; i++)
            sum =
                dx_binary(t->builder, DX_ADD, sum, dx_binary(t->builder, DX_MUL, left->at[i], right->at[i]));
        return sum;
    }
    Arguments factors = {0};
    add_parts(&factors, left, left->count);
    add_parts(&factors, right, left->count);
    return call_with(t, DXOP_DOT2 + left->count - 2, type, &factors);
}

bool is_dxil_math(Module *module, LLVMValueRef call) {
    Op op = op_of(module, call);
    if (op == OP_DOT || op == OP_FRAC || op == OP_RSQRT)
        return component_type(LLVMTypeOf(call)) != module->f64;
    DxOp native = op_info(op)->dxil_opcode;
    return native ? dxop_info(native)->shader_model <= module->interface.shader_model
                  : op_is(op, FAMILY_DIVISION);
}

Parts *translate_math_op(Translator *t, Op op) {
    DxOp native = op_info(op)->dxil_opcode;
    switch (op) {
    case OP_PRECISE:
    case OP_NONUNIFORM: return operand_parts(t, 0);
    case OP_UDIV: return each_binary(t, DX_UDIV);
    case OP_UREM: return each_binary(t, DX_UREM);
    case OP_SDIV: return each_binary(t, DX_SDIV);
    case OP_SREM: return each_binary(t, DX_SREM);
    case OP_DOT: return single_part(t, translate_dot(t));
    case OP_FIRST_BIT_HIGH:
    case OP_FIRST_BIT_SIGNED: return translate_high_bit(t, native);
    case OP_SATURATE:
    case OP_FRAC:
    case OP_RSQRT:
    case OP_FIRST_BIT_LOW:
    case OP_F32_TO_F16:
    case OP_F16_TO_F32:
    case OP_MSAD:
    case OP_DDX_COARSE:
    case OP_DDY_COARSE:
    case OP_DDX_FINE:
    case OP_DDY_FINE: return each_component(t, native);
    case OP_DOT2_ADD:
    case OP_DOT4_ADD_I8:
    case OP_DOT4_ADD_U8: {
        Arguments arguments = {{operand_scalar(t, BIT_MATH_SUM)}, 1};
        add_parts(&arguments, operand_parts(t, BIT_MATH_A), operand_parts(t, BIT_MATH_A)->count);
        add_parts(&arguments, operand_parts(t, BIT_MATH_B), operand_parts(t, BIT_MATH_B)->count);
        return single_part(t, call_with(t, native, result_scalar(t), &arguments));
    }
    default: return NULL;
    }
}
