// Dot and matrix products, transposes and determinants.
#include "frontends/hlsl/lowering/lowering.h"

static LLVMValueRef multiply_add(IntrinsicCall *call, LLVMValueRef left, LLVMValueRef right,
                                 LLVMValueRef sum) {
    if (sum && base_info[call->base].is_float)
        return build_intrinsic(call->module, "llvm.fmuladd", LLVMTypeOf(sum), left, right, sum);
    LLVMValueRef product = apply(call, TOKEN_STAR, left, right);
    return sum ? apply(call, TOKEN_PLUS, product, sum) : product;
}

LLVMValueRef build_dot(IntrinsicCall *call, LLVMValueRef left, LLVMValueRef right) {
    LLVMTypeRef type = LLVMTypeOf(left);
    if (is_vector_type(type) && is_float_type(type) && call->base != BASE_DOUBLE)
        return build_op(call->module, OP_DOT, component_type(type), left, right);
    LLVMValueRef sum = NULL;
    const Type *shape = argument_type(call, 0);
    for (unsigned i = 0; i < shape->columns; i++) {
        LLVMValueRef first = number_component(call->e, shape, left, i);
        sum = multiply_add(call, first, number_component(call->e, shape, right, i), sum);
    }
    return sum;
}

static bool has_native_shape(const Type *type) {
    return has_float_base(type) && type->columns > 1 && (type->kind != TYPE_MATRIX || type->rows > 1);
}

// A vector is a row on the left, and a column on the right.
static LLVMValueRef expand_product(IntrinsicCall *call, const Type *left, const Type *right) {
    Emitter *e = call->e;
    uint32_t columns = right->kind == TYPE_MATRIX ? right->columns : 1;
    LLVMValueRef sums[MAX_MATRIX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < left->rows * columns; i++) {
        for (uint32_t inner = 0; inner < left->columns; inner++) {
            LLVMValueRef first =
                number_component(e, left, call->values[0], i / columns * left->columns + inner);
            sums[i] = multiply_add(call, first,
                                   number_component(e, right, call->values[1], inner * columns + i % columns),
                                   sums[i]);
        }
    }
    return number_from_components(e, call->expr->type, sums);
}

LLVMValueRef lower_mul(IntrinsicCall *call) {
    Emitter *e = call->e;
    const Type *left = argument_type(call, 0), *right = argument_type(call, 1), *result = call->expr->type;
    if (left->kind == TYPE_SCALAR || right->kind == TYPE_SCALAR) {
        LLVMValueRef first = convert_number(e, call->values[0], left, result);
        return combine_numbers(e, TOKEN_STAR, result, first,
                               convert_number(e, call->values[1], right, result));
    }
    if (left->kind == TYPE_VECTOR && right->kind == TYPE_VECTOR)
        return build_dot(call, call->values[0], call->values[1]);
    return has_native_shape(left) && has_native_shape(right) ? lower_op(call)
                                                             : expand_product(call, left, right);
}

LLVMValueRef lower_transpose(IntrinsicCall *call) {
    const Type *type = argument_type(call, 0);
    return type->kind == TYPE_MATRIX && has_native_shape(type)
               ? lower_op(call)
               : transpose_number(call->e, type, call->values[0]);
}

// Of the last rows and of the columns in the mask, expanded along the first of those rows.
static LLVMValueRef minor_of(IntrinsicCall *call, uint32_t columns, LLVMValueRef *known) {
    const Type *type = argument_type(call, 0);
    uint32_t row = type->rows - __builtin_popcount(columns), terms = 0;
    LLVMValueRef *sum = &known[columns];
    if (*sum)
        return *sum;
    for (uint32_t column = 0; column < type->columns; column++) {
        uint32_t others = columns & ~(1U << column);
        if (others == columns)
            continue;
        LLVMValueRef term = number_component(call->e, type, call->values[0], row * type->columns + column);
        if (others)
            term = apply(call, TOKEN_STAR, term, minor_of(call, others, known));
        *sum = terms ? apply(call, terms % 2 ? TOKEN_MINUS : TOKEN_PLUS, *sum, term) : term;
        terms++;
    }
    return *sum;
}

LLVMValueRef lower_determinant(IntrinsicCall *call) {
    LLVMValueRef known[1 << MAX_COMPONENTS] = {0};
    return minor_of(call, (1U << argument_type(call, 0)->columns) - 1, known);
}
