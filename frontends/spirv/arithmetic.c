// The core instructions on scalars and vectors.
#include "frontends/spirv/reader.h"

typedef struct Row {
    SpvOp opcode;
    int operation;
} Row;

// clang-format off
static const Row BINARIES[] = {
    {SpvOpIAdd, LLVMAdd}, {SpvOpISub, LLVMSub}, {SpvOpIMul, LLVMMul}, {SpvOpFAdd, LLVMFAdd}, {SpvOpFSub, LLVMFSub},
    {SpvOpFMul, LLVMFMul}, {SpvOpFDiv, LLVMFDiv}, {SpvOpFRem, LLVMFRem}, {SpvOpBitwiseAnd, LLVMAnd},
    {SpvOpBitwiseOr, LLVMOr}, {SpvOpBitwiseXor, LLVMXor}, {SpvOpLogicalAnd, LLVMAnd}, {SpvOpLogicalOr, LLVMOr}, {0},
};
static const Row INTEGER_TESTS[] = {
    {SpvOpIEqual, LLVMIntEQ}, {SpvOpINotEqual, LLVMIntNE}, {SpvOpLogicalEqual, LLVMIntEQ},
    {SpvOpLogicalNotEqual, LLVMIntNE}, {SpvOpUGreaterThan, LLVMIntUGT}, {SpvOpSGreaterThan, LLVMIntSGT},
    {SpvOpUGreaterThanEqual, LLVMIntUGE}, {SpvOpSGreaterThanEqual, LLVMIntSGE}, {SpvOpULessThan, LLVMIntULT},
    {SpvOpSLessThan, LLVMIntSLT}, {SpvOpULessThanEqual, LLVMIntULE}, {SpvOpSLessThanEqual, LLVMIntSLE}, {0},
};
static const Row FLOAT_TESTS[] = {
    {SpvOpFOrdEqual, LLVMRealOEQ}, {SpvOpFUnordEqual, LLVMRealUEQ}, {SpvOpFOrdNotEqual, LLVMRealONE},
    {SpvOpFUnordNotEqual, LLVMRealUNE}, {SpvOpFOrdLessThan, LLVMRealOLT}, {SpvOpFUnordLessThan, LLVMRealULT},
    {SpvOpFOrdGreaterThan, LLVMRealOGT}, {SpvOpFUnordGreaterThan, LLVMRealUGT}, {SpvOpFOrdLessThanEqual, LLVMRealOLE},
    {SpvOpFUnordLessThanEqual, LLVMRealULE}, {SpvOpFOrdGreaterThanEqual, LLVMRealOGE},
    {SpvOpFUnordGreaterThanEqual, LLVMRealUGE}, {0},
};
// clang-format on

static const Row *find_row(const Reader *r, const Row *row) {
    while (row->opcode && row->opcode != opcode(r))
        row++;
    return row->opcode ? row : NULL;
}

// The validator does not look into a specialization constant's operation.
static LLVMValueRef second_operand(Reader *r, bool is_float) {
    require(r, operand(r, 3).type->llvm && LLVMTypeOf(number(r, 3)) == LLVMTypeOf(number(r, 4)) &&
                   is_float_type(LLVMTypeOf(number(r, 3))) == is_float);
    return number(r, 4);
}

static bool is_safe_divisor(Reader *r, LLVMValueRef divisor) {
    for (unsigned i = 0; LLVMIsConstant(divisor) && i < component_count(LLVMTypeOf(divisor)); i++) {
        LLVMValueRef component = build_component(r->module, divisor, i);
        if (!LLVMIsAConstantInt(component) || LLVMIsNull(component) ||
            LLVMConstIntGetSExtValue(component) == -1)
            return false;
    }
    return LLVMIsConstant(divisor);
}

static LLVMValueRef divide(Reader *r, LLVMOpcode instruction, Op op) {
    LLVMValueRef a = number(r, 3), b = second_operand(r, false);
    return is_safe_divisor(r, b) ? build_binary(r->module, instruction, a, b)
                                 : build_op(r->module, op, LLVMTypeOf(a), a, b);
}

// The result has the divisor's sign.
static LLVMValueRef signed_modulo(Reader *r) {
    LLVMValueRef rest = divide(r, LLVMSRem, OP_SREM), b = number(r, 4), zero = int_like(b, 0);
    LLVMValueRef differs = COMPARE(SLT, BINARY(Xor, rest, b), zero), is_left = COMPARE(NE, rest, zero);
    return BINARY(Add, rest, SELECT(BINARY(And, differs, is_left), b, zero));
}

static LLVMValueRef float_modulo(Reader *r) {
    LLVMValueRef a = number(r, 3), b = second_operand(r, true);
    return BINARY(
        FSub, a,
        BINARY(FMul, b, build_intrinsic(r->module, "llvm.floor", LLVMTypeOf(a), BINARY(FDiv, a, b))));
}

static LLVMValueRef count_for(Reader *r, LLVMValueRef value, LLVMValueRef count) {
    LLVMTypeRef type = LLVMTypeOf(value);
    require(r, !is_float_type(type));
    count = spread(r, resize(r, count, component_type(type), false), type);
    require(r, LLVMTypeOf(count) == type);
    return count;
}

static LLVMValueRef shift(Reader *r, LLVMOpcode instruction, LLVMValueRef value, LLVMValueRef count) {
    count = BINARY(And, count_for(r, value, count), int_like(value, component_bits(LLVMTypeOf(value)) - 1));
    return build_binary(r->module, instruction, value, count);
}

static LLVMValueRef low_bits(Reader *r, LLVMValueRef count) {
    LLVMValueRef ones = LLVMConstAllOnes(LLVMTypeOf(count)),
                 some = BINARY(Xor, shift(r, LLVMShl, ones, count), ones);
    return SELECT(COMPARE(ULT, count, int_like(count, component_bits(LLVMTypeOf(count)))), some, ones);
}

static LLVMValueRef insert_bits(Reader *r) {
    LLVMValueRef base = number(r, 3),
                 mask = shift(r, LLVMShl, low_bits(r, count_for(r, base, number(r, 6))), number(r, 5));
    LLVMValueRef inserted = BINARY(And, shift(r, LLVMShl, number(r, 4), number(r, 5)), mask);
    return BINARY(Or, BINARY(And, base, LLVMBuildNot(r->builder, mask, "")), inserted);
}

static LLVMValueRef extract_bits(Reader *r, bool is_signed) {
    LLVMValueRef base = number(r, 3), count = count_for(r, base, number(r, 5)), mask = low_bits(r, count);
    LLVMValueRef field = BINARY(And, shift(r, LLVMLShr, base, number(r, 4)), mask);
    if (!is_signed)
        return field;
    LLVMValueRef unused = LLVMBuildNeg(r->builder, count, "");
    return shift(r, LLVMAShr, shift(r, LLVMShl, field, unused), unused);
}

// As unsigned, a negative factor is 2^32 too large, which adds the other factor to the upper word.
static bool multiply_words(Reader *r, bool is_signed) {
    LLVMValueRef a = number(r, 3), b = number(r, 4),
                 high = build_op(r->module, OP_UMUL_HIGH, LLVMTypeOf(a), a, b);
    if (is_signed) {
        high = BINARY(Sub, high, BINARY(And, BINARY(AShr, a, int_like(a, 31)), b));
        high = BINARY(Sub, high, BINARY(And, BINARY(AShr, b, int_like(b, 31)), a));
    }
    return give_pair(r, BINARY(Mul, a, b), high);
}

static bool multiply_wide(Reader *r, bool is_signed) {
    LLVMTypeRef component = component_type(LLVMTypeOf(number(r, 3)));
    unsigned bits = component_bits(component);
    if (bits > 32)
        refuse_module(r, "a product of 128 bits is not supported");
    if (bits == 32)
        return multiply_words(r, is_signed);
    LLVMTypeRef wide = r->module->i32;
    LLVMValueRef a = resize(r, number(r, 3), wide, is_signed),
                 product = BINARY(Mul, a, resize(r, number(r, 4), wide, is_signed));
    LLVMValueRef low = resize(r, product, component, false);
    return give_pair(r, low, resize(r, BINARY(LShr, product, int_like(product, bits)), component, false));
}

static bool give_with_carry(Reader *r, bool adds) {
    LLVMValueRef a = number(r, 3), b = number(r, 4), result = adds ? BINARY(Add, a, b) : BINARY(Sub, a, b);
    return give_pair(
        r, result,
        resize(r, adds ? COMPARE(ULT, result, a) : COMPARE(ULT, a, b), component_type(LLVMTypeOf(a)), false));
}

// A scalar operand holds four bytes.
static LLVMValueRef dot_operand(Reader *r, uint32_t position, bool is_signed) {
    LLVMValueRef value = number(r, position), bytes[MOST_COMPONENTS];
    if (!is_vector_type(LLVMTypeOf(value))) {
        for (uint32_t i = 0; i < MOST_COMPONENTS; i++)
            bytes[i] = build_binary(r->module, is_signed ? LLVMAShr : LLVMLShr,
                                    BINARY(Shl, value, WORD(24 - 8 * i)), WORD(24));
        value = build_vector(r->module, bytes, MOST_COMPONENTS);
    }
    return resize(r, value, own_type(r)->llvm, is_signed);
}

static LLVMValueRef integer_dot(Reader *r) {
    LLVMValueRef a = dot_operand(r, 3, opcode(r) != SpvOpUDot), b = dot_operand(r, 4, opcode(r) == SpvOpSDot);
    return fold_components(r, LLVMAdd, BINARY(Mul, a, b));
}

// What is too small for a normal half becomes a zero.
static LLVMValueRef quantize(Reader *r) {
    Module *module = r->module;
    LLVMValueRef value = number(r, 3);
    LLVMTypeRef type = LLVMTypeOf(value), words = same_shape(type, module->i32);
    LLVMValueRef size = build_intrinsic(module, "llvm.fabs", type, value);
    LLVMValueRef sign = BINARY(And, BITCAST(value, words), const_int(words, 1U << 31));
    LLVMValueRef infinite = BITCAST(BINARY(Or, sign, const_int(words, 0x7f800000)), type);
    LLVMValueRef rounded =
        build_op(module, OP_F16_TO_F32, type, build_op(module, OP_F32_TO_F16, words, value));
    rounded = SELECT(LLVMBuildFCmp(r->builder, LLVMRealOGE, size, const_float(type, 0x1p16), ""), infinite,
                     rounded);
    return SELECT(LLVMBuildFCmp(r->builder, LLVMRealOLT, size, const_float(type, 0x1p-14), ""),
                  BITCAST(sign, type), rounded);
}

static bool read_conversion(Reader *r) {
    if (opcode(r) < SpvOpConvertFToU || opcode(r) > SpvOpBitcast)
        return false;
    LLVMTypeRef type = own_type(r)->llvm;
    LLVMValueRef value = number(r, 3);
    require(r, type && operand(r, 3).type->llvm);
    if (decoration(r, word(r, 2), UNSET, SpvDecorationFPRoundingMode, SpvFPRoundingModeRTE) !=
        SpvFPRoundingModeRTE)
        refuse_module(r, "a conversion that does not round to nearest is not supported");
    switch (opcode(r)) {
    case SpvOpConvertFToU: return give(r, build_intrinsic(r->module, "llvm.fptoui.sat", type, value));
    case SpvOpConvertFToS: return give(r, build_intrinsic(r->module, "llvm.fptosi.sat", type, value));
    case SpvOpConvertSToF: return give(r, LLVMBuildSIToFP(r->builder, value, type, ""));
    case SpvOpConvertUToF: return give(r, LLVMBuildUIToFP(r->builder, value, type, ""));
    case SpvOpUConvert:
    case SpvOpSConvert:
        require(r, !is_float_type(type));
        return give(r, resize(r, value, component_type(type), opcode(r) == SpvOpSConvert));
    case SpvOpFConvert:
        require(r, is_float_type(type) && is_float_type(LLVMTypeOf(value)));
        return give(
            r, LLVMBuildFPCast(r->builder, value, same_shape(LLVMTypeOf(value), component_type(type)), ""));
    case SpvOpQuantizeToF16:
        require(r, component_type(LLVMTypeOf(value)) == r->module->f32);
        return give(r, quantize(r));
    case SpvOpBitcast: return give(r, BITCAST(value, type));
    default: return false;
    }
}

static LLVMValueRef integer_operand(Reader *r) {
    require(r, operand(r, 3).type->llvm && !is_float_type(LLVMTypeOf(number(r, 3))));
    return number(r, 3);
}

static LLVMValueRef is_infinite(Reader *r) {
    LLVMValueRef size = build_intrinsic(r->module, "llvm.fabs", LLVMTypeOf(number(r, 3)), number(r, 3));
    return LLVMBuildFCmp(r->builder, LLVMRealOEQ, size, float_like(size, __builtin_inf()), "");
}

bool read_arithmetic(Reader *r) {
    Module *module = r->module;
    const Row *row = find_row(r, BINARIES);
    if (row) {
        bool is_float = opcode(r) == SpvOpFAdd || opcode(r) == SpvOpFSub || opcode(r) == SpvOpFMul ||
                        opcode(r) == SpvOpFDiv || opcode(r) == SpvOpFRem;
        return give(r, build_binary(module, row->operation, number(r, 3), second_operand(r, is_float)));
    }
    if ((row = find_row(r, INTEGER_TESTS)))
        return give(r, LLVMBuildICmp(r->builder, row->operation, number(r, 3), second_operand(r, false), ""));
    if ((row = find_row(r, FLOAT_TESTS)))
        return give(r, with_fast_math(module, LLVMBuildFCmp(r->builder, row->operation, number(r, 3),
                                                            second_operand(r, true), "")));
    switch (opcode(r)) {
    case SpvOpSNegate: return give(r, LLVMBuildNeg(r->builder, integer_operand(r), ""));
    case SpvOpFNegate: return give(r, with_fast_math(module, LLVMBuildFNeg(r->builder, number(r, 3), "")));
    case SpvOpNot:
    case SpvOpLogicalNot: return give(r, LLVMBuildNot(r->builder, integer_operand(r), ""));
    case SpvOpUDiv: return give(r, divide(r, LLVMUDiv, OP_UDIV));
    case SpvOpSDiv: return give(r, divide(r, LLVMSDiv, OP_SDIV));
    case SpvOpUMod: return give(r, divide(r, LLVMURem, OP_UREM));
    case SpvOpSRem: return give(r, divide(r, LLVMSRem, OP_SREM));
    case SpvOpSMod: return give(r, signed_modulo(r));
    case SpvOpFMod: return give(r, float_modulo(r));
    case SpvOpShiftLeftLogical: return give(r, shift(r, LLVMShl, number(r, 3), number(r, 4)));
    case SpvOpShiftRightLogical: return give(r, shift(r, LLVMLShr, number(r, 3), number(r, 4)));
    case SpvOpShiftRightArithmetic: return give(r, shift(r, LLVMAShr, number(r, 3), number(r, 4)));
    case SpvOpBitFieldInsert: return give(r, insert_bits(r));
    case SpvOpBitFieldSExtract: return give(r, extract_bits(r, true));
    case SpvOpBitFieldUExtract: return give(r, extract_bits(r, false));
    case SpvOpBitReverse:
        return give(r, build_intrinsic(module, "llvm.bitreverse", LLVMTypeOf(number(r, 3)), number(r, 3)));
    case SpvOpBitCount:
        return give(r,
                    resize(r, build_intrinsic(module, "llvm.ctpop", LLVMTypeOf(number(r, 3)), number(r, 3)),
                           component_type(own_type(r)->llvm), false));
    case SpvOpIAddCarry: return give_with_carry(r, true);
    case SpvOpISubBorrow: return give_with_carry(r, false);
    case SpvOpUMulExtended: return multiply_wide(r, false);
    case SpvOpSMulExtended: return multiply_wide(r, true);
    case SpvOpSDot:
    case SpvOpUDot:
    case SpvOpSUDot: return give(r, integer_dot(r));
    case SpvOpAny: return give(r, fold_components(r, LLVMOr, number(r, 3)));
    case SpvOpAll: return give(r, fold_components(r, LLVMAnd, number(r, 3)));
    case SpvOpIsNan: return give(r, LLVMBuildFCmp(r->builder, LLVMRealUNO, number(r, 3), number(r, 3), ""));
    case SpvOpIsInf: return give(r, is_infinite(r));
    default: return read_conversion(r);
    }
}
