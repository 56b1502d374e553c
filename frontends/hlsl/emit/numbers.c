// Takes scalars, vectors and matrices apart, puts them together, and converts them.
#include "frontends/hlsl/emit/emitter.h"

LLVMValueRef constant_number(Emitter *e, Base base, Constant value) {
    LLVMTypeRef type = base_llvm_type(e, base);
    return base_info[base].is_float ? LLVMConstReal(type, value.real) : const_int(type, value.bits);
}

LLVMValueRef number_row(Emitter *e, LLVMValueRef value, uint32_t row) {
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMArrayTypeKind)
        return value;
    for (; LLVMIsAInsertValueInst(value); value = LLVMGetOperand(value, 0))
        if (LLVMGetIndices(value)[0] == row)
            return LLVMGetOperand(value, 1);
    return LLVMBuildExtractValue(e->builder, value, row, "");
}

static LLVMValueRef join_rows(Emitter *e, const LLVMValueRef *rows, uint32_t count) {
    uint32_t constants = 0;
    while (constants < count && LLVMIsConstant(rows[constants]))
        constants++;
    if (constants == count) // LLVM would keep each of the constants on the way
        return LLVMConstArray2(LLVMTypeOf(rows[0]), (LLVMValueRef *)rows, count);
    if (count > MAX_COMPONENTS)
        spend_work(e, count);
    LLVMValueRef matrix = LLVMGetPoison(LLVMArrayType2(LLVMTypeOf(rows[0]), count));
    for (uint32_t row = 0; row < count; row++)
        matrix = LLVMBuildInsertValue(e->builder, matrix, rows[row], row, "");
    return matrix;
}

LLVMValueRef number_from_rows(Emitter *e, const Type *type, const LLVMValueRef *rows) {
    return has_rows(type) ? join_rows(e, rows, row_count(type)) : rows[0];
}

LLVMValueRef number_component(Emitter *e, const Type *type, LLVMValueRef value, uint32_t index) {
    return build_component(e->module, number_row(e, value, index / row_length(type)),
                           index % row_length(type));
}

LLVMValueRef number_from_components(Emitter *e, const Type *type, const LLVMValueRef *components) {
    LLVMValueRef rows[MAX_COMPONENTS] = {0};
    if (is_long_vector(type))
        return number_from_rows(e, type, components);
    for (uint32_t row = 0; row < type->rows; row++)
        rows[row] = build_vector(e->module, components + row * type->columns, type->columns);
    return number_from_rows(e, type, rows);
}

LLVMValueRef transpose_number(Emitter *e, const Type *type, LLVMValueRef matrix) {
    LLVMValueRef components[MAX_MATRIX_COMPONENTS];
    for (uint32_t row = 0; row < type->rows; row++) {
        LLVMValueRef line = number_row(e, matrix, row);
        for (uint32_t column = 0; column < type->columns; column++)
            components[column * type->rows + row] = build_component(e->module, line, column);
    }
    return number_from_components(e, hlsl_matrix(e->types, type->base, type->columns, type->rows),
                                  components);
}

static bool is_minimum_integer(Base base) {
    return base == BASE_MIN16_INT || base == BASE_MIN16_UINT;
}

LLVMValueRef convert_components(Emitter *e, LLVMValueRef value, Base from, Base to) {
    if (from == to)
        return value;
    LLVMTypeRef type = same_shape(LLVMTypeOf(value), base_llvm_type(e, to));
    bool is_signed = from != BASE_BOOL && !base_info[from].is_unsigned;
    if (is_minimum_integer(from) && !is_minimum_integer(to) && !LLVMIsConstant(value))
        value = build_op(e->module, OP_MINIMUM_INTEGER, LLVMTypeOf(value), value,
                         const_int(e->module->i1, is_signed));
    if (to == BASE_BOOL)
        return combine_components(e, TOKEN_NOT_EQUAL, from, value, LLVMConstNull(LLVMTypeOf(value)));
    if (base_info[from].is_float && base_info[to].is_float)
        return LLVMBuildFPCast(e->builder, value, type, "");
    if (base_info[from].is_float)
        return build_intrinsic(e->module, base_info[to].is_unsigned ? "llvm.fptoui.sat" : "llvm.fptosi.sat",
                               type, value);
    if (base_info[to].is_float)
        return LLVMBuildCast(e->builder, is_signed ? LLVMSIToFP : LLVMUIToFP, value, type, "");
    return LLVMBuildIntCast2(e->builder, value, type, is_signed, "");
}

LLVMValueRef convert_number(Emitter *e, LLVMValueRef value, const Type *from, const Type *to) {
    if (from->plain == to->plain)
        return value;
    LLVMValueRef *parts = arena_array(e->arena, LLVMValueRef, components_of(to));
    if (components_of(from) == 1) {
        LLVMValueRef scalar = convert_components(e, number_row(e, value, 0), from->base, to->base);
        LLVMValueRef line = build_splat(e->module, scalar, row_length(to));
        for (uint32_t row = 0; row < row_count(to); row++)
            parts[row] = line;
        return number_from_rows(e, to, parts);
    }
    if (!is_long_vector(from) &&
        (from->kind == to->kind || (to->rows == 1 && to->columns <= from->columns))) {
        for (uint32_t row = 0; row < to->rows; row++) {
            LLVMValueRef kept = build_slice(e->module, number_row(e, value, row), 0, to->columns);
            parts[row] = convert_components(e, kept, from->base, to->base);
        }
        return number_from_rows(e, to, parts);
    }
    for (uint32_t i = 0; i < components_of(to); i++)
        parts[i] = convert_components(e, number_component(e, from, value, i), from->base, to->base);
    return number_from_components(e, to, parts);
}

LLVMValueRef to_stored_form(Emitter *e, const Type *type, LLVMValueRef value) {
    if (!is_numeric(type) || type->base != BASE_BOOL)
        return value;
    return convert_number(e, value, type, with_base(e->types, type, BASE_UINT));
}

LLVMValueRef from_stored_form(Emitter *e, const Type *type, LLVMValueRef value) {
    if (!is_numeric(type) || type->base != BASE_BOOL)
        return value;
    return convert_number(e, value, with_base(e->types, type, BASE_UINT), type);
}
