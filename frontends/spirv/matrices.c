// Products, and the other operations on matrices, which are lists of columns.
#include "frontends/spirv/reader.h"

static LLVMValueRef scale(Reader *r, LLVMValueRef vector, LLVMValueRef factor) {
    return BINARY(FMul, vector, spread(r, factor, LLVMTypeOf(vector)));
}

LLVMValueRef dot_product(Reader *r, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef type = LLVMTypeOf(a);
    if (!is_vector_type(type) || component_bits(type) > 32 || !r->module->fast_math)
        return fold_components(r, LLVMFAdd, BINARY(FMul, a, b));
    return build_op(r->module, OP_DOT, component_type(type), a, b);
}

static LLVMValueRef combine_columns(Reader *r, Value matrix, LLVMValueRef weights) {
    Module *module = r->module;
    LLVMValueRef sum = scale(r, matrix.parts[0].llvm, build_component(module, weights, 0));
    for (uint32_t i = 1; i < matrix.type->count; i++) {
        LLVMValueRef column = matrix.parts[i].llvm,
                     weight = spread(r, build_component(module, weights, i), LLVMTypeOf(sum));
        sum = module->fast_math
                  ? build_intrinsic(module, "llvm.fmuladd", LLVMTypeOf(sum), column, weight, sum)
                  : BINARY(FAdd, sum, BINARY(FMul, column, weight));
    }
    return sum;
}

static LLVMValueRef dot_columns(Reader *r, LLVMValueRef vector, Value matrix) {
    LLVMValueRef components[MOST_COMPONENTS];
    for (uint32_t i = 0; i < matrix.type->count; i++)
        components[i] = dot_product(r, vector, matrix.parts[i].llvm);
    return build_vector(r->module, components, matrix.type->count);
}

static LLVMValueRef row_of(Reader *r, Value matrix, uint32_t row) {
    LLVMValueRef components[MOST_COMPONENTS];
    for (uint32_t i = 0; i < matrix.type->count; i++)
        components[i] = build_component(r->module, matrix.parts[i].llvm, row);
    return build_vector(r->module, components, matrix.type->count);
}

// The determinant of the rows and columns whose bits are set.
static LLVMValueRef minor_of(Reader *r, Value matrix, uint32_t rows, uint32_t columns) {
    uint32_t column = __builtin_ctz(columns), other_columns = columns & (columns - 1);
    LLVMValueRef sum = NULL;
    for (uint32_t left = rows, turn = 0; left; left &= left - 1, turn++) {
        uint32_t row = __builtin_ctz(left);
        LLVMValueRef term = build_component(r->module, matrix.parts[column].llvm, row);
        if (other_columns)
            term = BINARY(FMul, term, minor_of(r, matrix, rows & ~(1U << row), other_columns));
        sum = !sum ? term : turn % 2 ? BINARY(FSub, sum, term) : BINARY(FAdd, sum, term);
    }
    return sum;
}

LLVMValueRef determinant(Reader *r, Value matrix) {
    require(r, matrix.type->kind == SpvOpTypeMatrix && matrix.type->count > 1 &&
                   matrix.type->count == matrix.type->element->count);
    uint32_t all = (1U << matrix.type->count) - 1;
    return minor_of(r, matrix, all, all);
}

Value inverse(Reader *r, Value matrix) {
    LLVMValueRef whole = determinant(r, matrix), factor = BINARY(FDiv, float_like(whole, 1), whole);
    uint32_t size = matrix.type->count, all = (1U << size) - 1;
    Value *columns = allocate_parts(r, matrix.type);
    for (uint32_t column = 0; column < size; column++) {
        LLVMValueRef components[MOST_COMPONENTS];
        for (uint32_t row = 0; row < size; row++) {
            components[row] = minor_of(r, matrix, all & ~(1U << column), all & ~(1U << row));
            if ((row + column) % 2)
                components[row] = LLVMBuildFNeg(r->builder, components[row], "");
        }
        columns[column] =
            (Value){matrix.type->element, scale(r, build_vector(r->module, components, size), factor)};
    }
    return (Value){matrix.type, .parts = columns};
}

static LLVMValueRef result_column(Reader *r, uint32_t column) {
    switch (opcode(r)) {
    case SpvOpTranspose: return row_of(r, operand(r, 3), column);
    case SpvOpMatrixTimesScalar: return scale(r, operand(r, 3).parts[column].llvm, number(r, 4));
    case SpvOpMatrixTimesMatrix: return combine_columns(r, operand(r, 3), operand(r, 4).parts[column].llvm);
    default: return scale(r, number(r, 3), build_component(r->module, number(r, 4), column));
    }
}

bool read_matrix_operation(Reader *r) {
    switch (opcode(r)) {
    case SpvOpDot: return give(r, dot_product(r, number(r, 3), number(r, 4)));
    case SpvOpVectorTimesScalar: return give(r, scale(r, number(r, 3), number(r, 4)));
    case SpvOpMatrixTimesVector: return give(r, combine_columns(r, operand(r, 3), number(r, 4)));
    case SpvOpVectorTimesMatrix: return give(r, dot_columns(r, number(r, 3), operand(r, 4)));
    case SpvOpTranspose:
    case SpvOpMatrixTimesScalar:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct: {
        const Type *type = own_type(r);
        Value *columns = allocate_parts(r, type);
        for (uint32_t i = 0; i < type->count; i++)
            columns[i] = (Value){type->element, result_column(r, i)};
        return give_value(r, (Value){.parts = columns});
    }
    default: return false;
    }
}
