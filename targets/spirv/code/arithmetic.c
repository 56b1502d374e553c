// LLVM's own instructions on values: operators, comparisons, conversions and selects.
#include "targets/spirv/writer.h"

static const SpvOp OPERATORS[] = {
    [LLVMAdd] = SpvOpIAdd,
    [LLVMSub] = SpvOpISub,
    [LLVMMul] = SpvOpIMul,
    [LLVMUDiv] = SpvOpUDiv,
    [LLVMSDiv] = SpvOpSDiv,
    [LLVMURem] = SpvOpUMod,
    [LLVMShl] = SpvOpShiftLeftLogical,
    [LLVMLShr] = SpvOpShiftRightLogical,
    [LLVMAShr] = SpvOpShiftRightArithmetic,
    [LLVMAnd] = SpvOpBitwiseAnd,
    [LLVMOr] = SpvOpBitwiseOr,
    [LLVMXor] = SpvOpBitwiseXor,
    [LLVMFAdd] = SpvOpFAdd,
    [LLVMFSub] = SpvOpFSub,
    [LLVMFMul] = SpvOpFMul,
    [LLVMFDiv] = SpvOpFDiv,
    [LLVMFRem] = SpvOpFRem,
};

static const SpvOp CONVERSIONS[] = {
    [LLVMTrunc] = SpvOpUConvert,     [LLVMZExt] = SpvOpUConvert,      [LLVMSExt] = SpvOpSConvert,
    [LLVMFPToUI] = SpvOpConvertFToU, [LLVMFPToSI] = SpvOpConvertFToS, [LLVMUIToFP] = SpvOpConvertUToF,
    [LLVMSIToFP] = SpvOpConvertSToF, [LLVMFPTrunc] = SpvOpFConvert,   [LLVMFPExt] = SpvOpFConvert,
    [LLVMBitCast] = SpvOpBitcast,
};

static const SpvOp INTEGER_COMPARISONS[] = {
    [LLVMIntEQ] = SpvOpIEqual,        [LLVMIntNE] = SpvOpINotEqual,
    [LLVMIntUGT] = SpvOpUGreaterThan, [LLVMIntUGE] = SpvOpUGreaterThanEqual,
    [LLVMIntULT] = SpvOpULessThan,    [LLVMIntULE] = SpvOpULessThanEqual,
    [LLVMIntSGT] = SpvOpSGreaterThan, [LLVMIntSGE] = SpvOpSGreaterThanEqual,
    [LLVMIntSLT] = SpvOpSLessThan,    [LLVMIntSLE] = SpvOpSLessThanEqual,
};

static const SpvOp FLOAT_COMPARISONS[LLVMRealPredicateTrue + 1] = {
    [LLVMRealOEQ] = SpvOpFOrdEqual,
    [LLVMRealOGT] = SpvOpFOrdGreaterThan,
    [LLVMRealOGE] = SpvOpFOrdGreaterThanEqual,
    [LLVMRealOLT] = SpvOpFOrdLessThan,
    [LLVMRealOLE] = SpvOpFOrdLessThanEqual,
    [LLVMRealONE] = SpvOpFOrdNotEqual,
    [LLVMRealUEQ] = SpvOpFUnordEqual,
    [LLVMRealUGT] = SpvOpFUnordGreaterThan,
    [LLVMRealUGE] = SpvOpFUnordGreaterThanEqual,
    [LLVMRealULT] = SpvOpFUnordLessThan,
    [LLVMRealULE] = SpvOpFUnordLessThanEqual,
    [LLVMRealUNE] = SpvOpFUnordNotEqual,
};

static uint32_t fast_math_mode(LLVMFastMathFlags flags) {
    static const struct {
        LLVMFastMathFlags needs;
        uint32_t bit;
    } BITS[] = {
        {LLVMFastMathNoNaNs, SpvFPFastMathModeNotNaNMask},
        {LLVMFastMathNoInfs, SpvFPFastMathModeNotInfMask},
        {LLVMFastMathNoSignedZeros, SpvFPFastMathModeNSZMask},
        {LLVMFastMathAllowReciprocal, SpvFPFastMathModeAllowRecipMask},
        {LLVMFastMathAllowContract, LATER_FAST_MATH_CONTRACT},
        {LLVMFastMathAllowReassoc, LATER_FAST_MATH_REASSOCIATE},
        {LLVMFastMathAll, LATER_FAST_MATH_TRANSFORM},
    };
    uint32_t mode = 0;
    for (size_t i = 0; i < COUNT_OF(BITS); i++)
        if ((flags & BITS[i].needs) == BITS[i].needs)
            mode |= BITS[i].bit;
    return mode;
}

static LLVMFastMathFlags flags_of(LLVMValueRef instruction) {
    if (!LLVMCanValueUseFastMathFlags(instruction))
        return LLVMFastMathAll;
    return meets_specials(instruction) ? LLVMFastMathNone : LLVMGetFastMathFlags(instruction);
}

Id with_float_mode(Writer *writer, LLVMValueRef instruction, Id result) {
    if (writer->has_float_controls && LLVMCanValueUseFastMathFlags(instruction))
        decorate(&writer->binary, result, SpvDecorationFPFastMathMode, fast_math_mode(flags_of(instruction)));
    return result;
}

Id with_float_rules(Writer *writer, LLVMValueRef instruction, Id result) {
    if (!writer->has_float_controls && !(flags_of(instruction) & LLVMFastMathAllowContract))
        decorate(&writer->binary, result, SpvDecorationNoContraction);
    return with_float_mode(writer, instruction, result);
}

static bool is_boolean(const Writer *writer, LLVMValueRef value) {
    return component_type(LLVMTypeOf(value)) == writer->module->i1;
}

static Id write_logical(Writer *writer, LLVMOpcode opcode, LLVMValueRef instruction) {
    Id type = result_type(writer, instruction), left = operand_id(writer, instruction, 0);
    if (opcode == LLVMXor && LLVMGetOperand(instruction, 1) == LLVMConstAllOnes(LLVMTypeOf(instruction)))
        return emit(writer, SpvOpLogicalNot, type, left);
    SpvOp op = opcode == LLVMAnd || opcode == LLVMMul ? SpvOpLogicalAnd
               : opcode == LLVMOr                     ? SpvOpLogicalOr
                                                      : SpvOpLogicalNotEqual;
    return emit(writer, op, type, left, operand_id(writer, instruction, 1));
}

static Id write_operator(Writer *writer, LLVMOpcode opcode, LLVMValueRef instruction) {
    Id type = result_type(writer, instruction);
    if (is_boolean(writer, instruction))
        return write_logical(writer, opcode, instruction);
    if (opcode == LLVMFDiv)
        return write_quotient(writer, instruction);
    if (opcode == LLVMFRem)
        return write_remainder(writer, instruction);
    for (unsigned side = 0; opcode == LLVMFMul && side < 2; side++) {
        Id factor = splat_source_id(writer, LLVMGetOperand(instruction, side));
        if (factor)
            return with_float_rules(
                writer, instruction,
                emit(writer, SpvOpVectorTimesScalar, type, operand_id(writer, instruction, !side), factor));
    }
    Id left = operand_id(writer, instruction, 0), right = operand_id(writer, instruction, 1);
    if (opcode == LLVMSRem) // Vulkan leaves OpSRem of negative numbers undefined
        return emit(writer, SpvOpISub, type, left,
                    emit(writer, SpvOpIMul, type, emit(writer, SpvOpSDiv, type, left, right), right));
    return with_float_rules(writer, instruction, emit(writer, OPERATORS[opcode], type, left, right));
}

static Id widen_boolean(Writer *writer, LLVMValueRef condition, LLVMTypeRef type, bool is_signed) {
    LLVMValueRef one = is_float_type(type) ? const_float(type, is_signed ? -1 : 1)
                                           : const_int(type, is_signed ? UINT64_MAX : 1);
    Id test = value_id(writer, condition), if_true = value_id(writer, one);
    return emit(writer, SpvOpSelect, type_id(writer, type), test, if_true,
                value_id(writer, LLVMConstNull(type)));
}

static Id write_conversion(Writer *writer, LLVMOpcode opcode, LLVMValueRef instruction) {
    LLVMValueRef source = LLVMGetOperand(instruction, 0);
    LLVMTypeRef from = LLVMTypeOf(source), to = LLVMTypeOf(instruction);
    if (opcode == LLVMBitCast && (is_boolean(writer, source) || is_boolean(writer, instruction)))
        return refuse(writer, "a vector of booleans used as a number");
    if (is_boolean(writer, source))
        return widen_boolean(writer, source, to, opcode == LLVMSExt || opcode == LLVMSIToFP);
    Id value = value_id(writer, source), type = type_id(writer, to);
    if (opcode == LLVMBitCast)
        return retype(writer, value, type_id(writer, from), type);
    if (!is_boolean(writer, instruction))
        return emit(writer, CONVERSIONS[opcode], type, value);
    if (opcode == LLVMTrunc)
        value =
            emit(writer, SpvOpBitwiseAnd, type_id(writer, from), value, value_id(writer, const_int(from, 1)));
    return emit(writer, opcode == LLVMTrunc ? SpvOpINotEqual : SpvOpFOrdNotEqual, type, value,
                value_id(writer, LLVMConstNull(from)));
}

static Id write_integer_comparison(Writer *writer, LLVMValueRef instruction) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
    Id operands[2];
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, side);
        operands[side] =
            is_boolean(writer, operand)
                ? widen_boolean(writer, operand, same_shape(LLVMTypeOf(operand), writer->module->i32), true)
                : value_id(writer, operand);
    }
    return emit(writer, INTEGER_COMPARISONS[predicate], result_type(writer, instruction), operands[0],
                operands[1]);
}

// Drivers fold `x != x` away, but keep OpIsNan.
static Id write_float_comparison(Writer *writer, LLVMValueRef instruction) {
    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(instruction);
    Id type = result_type(writer, instruction), left = operand_id(writer, instruction, 0),
       right = operand_id(writer, instruction, 1);
    if (predicate == LLVMRealPredicateFalse || predicate == LLVMRealPredicateTrue)
        return value_id(writer, const_int(LLVMTypeOf(instruction), predicate == LLVMRealPredicateTrue));
    if (left == right && (predicate == LLVMRealUNE || predicate == LLVMRealOEQ))
        predicate = predicate == LLVMRealUNE ? LLVMRealUNO : LLVMRealORD;
    if (FLOAT_COMPARISONS[predicate])
        return with_float_mode(writer, instruction,
                               emit(writer, FLOAT_COMPARISONS[predicate], type, left, right));
    Id is_nan = emit(writer, SpvOpIsNan, type, left);
    if (left != right && !LLVMIsNull(LLVMGetOperand(instruction, 1)))
        is_nan = emit(writer, SpvOpLogicalOr, type, is_nan, emit(writer, SpvOpIsNan, type, right));
    return predicate == LLVMRealUNO ? is_nan : emit(writer, SpvOpLogicalNot, type, is_nan);
}

// Before SPIR-V 1.4, OpSelect takes one condition for each component, and no aggregates.
static Id select_by_scalar(Writer *writer, Id condition, LLVMTypeRef type, Id if_true, Id if_false) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (writer->binary.version >= 14 || (kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind)) {
        if (writer->binary.version < 14)
            condition =
                emit_vector(writer, type_id(writer, same_shape(type, writer->module->i1)),
                            (Id[]){condition, condition, condition, condition}, component_count(type));
        return emit(writer, SpvOpSelect, type_id(writer, type), condition, if_true, if_false);
    }
    WordVec parts = {0};
    for (unsigned i = 0;
         i < (kind == LLVMArrayTypeKind ? LLVMGetArrayLength(type) : LLVMCountStructElementTypes(type));
         i++) {
        LLVMTypeRef part =
            kind == LLVMArrayTypeKind ? LLVMGetElementType(type) : LLVMStructGetTypeAtIndex(type, i);
        Id first = emit(writer, SpvOpCompositeExtract, type_id(writer, part), if_true, i);
        Id second = emit(writer, SpvOpCompositeExtract, type_id(writer, part), if_false, i);
        vec_push(writer->module->arena, &parts, select_by_scalar(writer, condition, part, first, second));
    }
    return write_result(&writer->binary, SECTION_CODE, SpvOpCompositeConstruct, type_id(writer, type),
                        WORDS_OF(parts));
}

static Id write_with_operands(Writer *writer, LLVMOpcode opcode, LLVMValueRef instruction) {
    Id type = result_type(writer, instruction), operands[3] = {0};
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        operands[i] = operand_id(writer, instruction, i);
    switch (opcode) {
    case LLVMFNeg: return with_float_mode(writer, instruction, emit(writer, SpvOpFNegate, type, operands[0]));
    case LLVMExtractElement: return emit(writer, SpvOpVectorExtractDynamic, type, operands[0], operands[1]);
    case LLVMInsertElement:
        return emit(writer, SpvOpVectorInsertDynamic, type, operands[0], operands[1], operands[2]);
    case LLVMSelect:
        if (is_vector_type(LLVMTypeOf(LLVMGetOperand(instruction, 0))))
            return emit(writer, SpvOpSelect, type, operands[0], operands[1], operands[2]);
        return select_by_scalar(writer, operands[0], LLVMTypeOf(instruction), operands[1], operands[2]);
    default: return operands[0]; // freeze
    }
}

Id write_arithmetic(Writer *writer, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMSRem || (opcode < COUNT_OF(OPERATORS) && OPERATORS[opcode]))
        return write_operator(writer, opcode, instruction);
    if (opcode < COUNT_OF(CONVERSIONS) && CONVERSIONS[opcode])
        return write_conversion(writer, opcode, instruction);
    switch (opcode) {
    case LLVMICmp: return write_integer_comparison(writer, instruction);
    case LLVMFCmp: return write_float_comparison(writer, instruction);
    case LLVMFNeg:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMSelect:
    case LLVMFreeze: return write_with_operands(writer, opcode, instruction);
    default: return refuse(writer, "this use of a pointer");
    }
}
