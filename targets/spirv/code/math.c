// LLVM's intrinsics and the arithmetic operations, mostly as GLSL.std.450 instructions.
#include "targets/spirv/writer.h"

#include <math.h>
#include <string.h>

enum { MOST_OPERANDS = 3, MOST_COMPONENTS = 4 };

static const struct {
    const char *name;
    enum GLSLstd450 instruction;
    unsigned operands;
} INTRINSICS[] = {
    {"fmuladd", GLSLstd450Fma, 3},
    {"fma", GLSLstd450Fma, 3},
    {"minnum", GLSLstd450NMin, 2},
    {"maxnum", GLSLstd450NMax, 2},
    {"fabs", GLSLstd450FAbs, 1},
    {"abs", GLSLstd450SAbs, 1},
    {"sqrt", GLSLstd450Sqrt, 1},
    {"floor", GLSLstd450Floor, 1},
    {"ceil", GLSLstd450Ceil, 1},
    {"trunc", GLSLstd450Trunc, 1},
    {"roundeven", GLSLstd450RoundEven, 1},
    {"smin", GLSLstd450SMin, 2},
    {"smax", GLSLstd450SMax, 2},
    {"umin", GLSLstd450UMin, 2},
    {"umax", GLSLstd450UMax, 2},
    {"sin", GLSLstd450Sin, 1},
    {"cos", GLSLstd450Cos, 1},
    {"tan", GLSLstd450Tan, 1},
    {"asin", GLSLstd450Asin, 1},
    {"acos", GLSLstd450Acos, 1},
    {"atan", GLSLstd450Atan, 1},
    {"atan2", GLSLstd450Atan2, 2},
    {"sinh", GLSLstd450Sinh, 1},
    {"cosh", GLSLstd450Cosh, 1},
    {"tanh", GLSLstd450Tanh, 1},
    {"exp", GLSLstd450Exp, 1},
    {"exp2", GLSLstd450Exp2, 1},
    {"log", GLSLstd450Log, 1},
    {"log2", GLSLstd450Log2, 1},
};

static const enum GLSLstd450 OPERATIONS[OP_COUNT] = {
    [OP_FRAC] = GLSLstd450Fract,
    [OP_RSQRT] = GLSLstd450InverseSqrt,
    [OP_LENGTH] = GLSLstd450Length,
    [OP_NORMALIZE] = GLSLstd450Normalize,
    [OP_CROSS] = GLSLstd450Cross,
    [OP_REFLECT] = GLSLstd450Reflect,
    [OP_REFRACT] = GLSLstd450Refract,
    [OP_LERP] = GLSLstd450FMix,
    [OP_CLAMP] = GLSLstd450NClamp,
    [OP_SMOOTHSTEP] = GLSLstd450SmoothStep,
    [OP_POW] = GLSLstd450Pow,
    [OP_FIRST_BIT_LOW] = GLSLstd450FindILsb,
    [OP_FIRST_BIT_HIGH] = GLSLstd450FindUMsb,
    [OP_FIRST_BIT_SIGNED] = GLSLstd450FindSMsb,
};

bool is_native_math(Module *module, LLVMValueRef call) {
    Op op = op_of(module, call);
    (void)module;
    LLVMValueRef last = op_operand(call, op_operand_count(call) - 1);
    switch (op) {
    case OP_FIRST_BIT_LOW:
    case OP_FIRST_BIT_HIGH: return component_bits(LLVMTypeOf(last)) >= 32;
    case OP_FIRST_BIT_SIGNED: return component_bits(LLVMTypeOf(last)) == 32;
    case OP_POW: // Pow is undefined for a base of zero, which only relaxed code may overlook
        return last != const_float(LLVMTypeOf(last), 2) &&
               LLVMGetFastMathFlags(call) & LLVMFastMathAllowReassoc;
    case OP_LENGTH:
    case OP_NORMALIZE:
    case OP_CROSS:
    case OP_REFLECT:
    case OP_REFRACT:
    case OP_SMOOTHSTEP: // a driver may contract inside these, and FMix uses another formula
    case OP_LERP: return LLVMGetFastMathFlags(call) & LLVMFastMathAllowReassoc;
    case OP_DOT: // Mesa drops a term with a zero from OpDot in any mode, and with it a NaN
        return !has_known_component(op_operand(call, 0), 0) && !has_known_component(last, 0);
    case OP_SATURATE:
    case OP_MATRIX_MUL:
    case OP_TRANSPOSE:
    case OP_F16_TO_F32: return true;
    default: return OPERATIONS[op] != GLSLstd450Bad;
    }
}

static Id write_extended(Writer *writer, LLVMValueRef call, enum GLSLstd450 instruction, unsigned count) {
    uint32_t operands[2 + MOST_OPERANDS] = {import_instructions(&writer->binary, "GLSL.std.450"),
                                            instruction};
    for (unsigned i = 0; i < count; i++)
        operands[2 + i] = operand_id(writer, call, i);
    Id result = write_result(&writer->binary, SECTION_CODE, SpvOpExtInst, result_type(writer, call),
                             (Words){operands, 2 + count});
    return instruction == GLSLstd450Fma ? with_float_rules(writer, call, result)
                                        : with_float_mode(writer, call, result);
}

// SPIR-V leaves a conversion out of range undefined; Direct3D saturates, and makes NaN 0.
static Id write_saturating_conversion(Writer *writer, LLVMValueRef call, bool is_signed) {
    LLVMTypeRef to = LLVMTypeOf(call), from = LLVMTypeOf(op_operand(call, 0));
    Id type = type_id(writer, to), test = type_id(writer, same_shape(to, writer->module->i1)),
       x = operand_id(writer, call, 0);
    if (component_bits(from) == 16) { // so that the bounds are finite
        from = same_shape(from, writer->module->f32);
        x = emit(writer, SpvOpFConvert, type_id(writer, from), x);
    }
    unsigned magnitude_bits = component_bits(to) - is_signed;
    double limit = ldexp(1, (int)magnitude_bits);
    Id raised = emit_glsl(writer, GLSLstd450NMax, type_id(writer, from), x,
                          value_id(writer, const_float(from, is_signed ? -limit : 0)));
    Id result = emit(writer, is_signed ? SpvOpConvertFToS : SpvOpConvertFToU, type, raised);
    Id is_above =
        emit(writer, SpvOpFOrdGreaterThanEqual, test, x, value_id(writer, const_float(from, limit)));
    result = emit(writer, SpvOpSelect, type, is_above,
                  value_id(writer, const_int(to, UINT64_MAX >> (64 - magnitude_bits))), result);
    if (!is_signed)
        return result;
    return emit(writer, SpvOpSelect, type, emit(writer, SpvOpIsNan, test, x),
                value_id(writer, LLVMConstNull(to)), result);
}

Id write_intrinsic(Writer *writer, LLVMValueRef call, const char *name) {
    for (size_t i = 0; i < COUNT_OF(INTRINSICS); i++)
        if (strcmp(name, INTRINSICS[i].name) == 0)
            return write_extended(writer, call, INTRINSICS[i].instruction, INTRINSICS[i].operands);
    if (strcmp(name, "fptosi.sat") == 0 || strcmp(name, "fptoui.sat") == 0)
        return write_saturating_conversion(writer, call, strcmp(name, "fptosi.sat") == 0);
    if (strcmp(name, "ctpop") == 0 || strcmp(name, "bitreverse") == 0)
        return emit(writer, name[0] == 'c' ? SpvOpBitCount : SpvOpBitReverse, result_type(writer, call),
                    operand_id(writer, call, 0));
    return refuse(writer, arena_printf(writer->module->arena, "the intrinsic llvm.%s", name));
}

// A SPIR-V matrix is the transpose of the HLSL one, so the operands change sides.
static Id write_matrix_product(Writer *writer, LLVMValueRef call) {
    SpvOp op = SpvOpMatrixTimesMatrix;
    if (is_vector_type(LLVMTypeOf(op_operand(call, MATRIX_MUL_LEFT))))
        op = SpvOpMatrixTimesVector;
    else if (is_vector_type(LLVMTypeOf(op_operand(call, MATRIX_MUL_RIGHT))))
        op = SpvOpVectorTimesMatrix;
    return with_float_rules(writer, call,
                            emit(writer, op, result_type(writer, call),
                                 operand_id(writer, call, MATRIX_MUL_RIGHT),
                                 operand_id(writer, call, MATRIX_MUL_LEFT)));
}

static Id write_half_to_float(Writer *writer, LLVMValueRef call) {
    Id scalar = type_id(writer, writer->module->f32), pair = vector_type(&writer->binary, scalar, 2),
       components[MOST_COMPONENTS];
    unsigned count = component_count(LLVMTypeOf(call));
    for (unsigned i = 0; i < count; i++) {
        Id x = component_id(writer, op_operand(call, 0), i);
        components[i] =
            resize_vector(writer, emit_glsl(writer, GLSLstd450UnpackHalf2x16, pair, x), scalar, 2, 1);
    }
    return emit_vector(writer, result_type(writer, call), components, count);
}

Id write_math(Writer *writer, Op op, LLVMValueRef call) {
    LLVMTypeRef type = LLVMTypeOf(call);
    Id id = type_id(writer, type);
    switch (op) {
    case OP_SATURATE:
        return emit_glsl(writer, GLSLstd450NClamp, id, operand_id(writer, call, 0),
                         value_id(writer, const_float(type, 0)), value_id(writer, const_float(type, 1)));
    case OP_DOT:
        return with_float_rules(
            writer, call,
            emit(writer, SpvOpDot, id, operand_id(writer, call, 0), operand_id(writer, call, 1)));
    case OP_MATRIX_MUL: return write_matrix_product(writer, call);
    case OP_TRANSPOSE: return emit(writer, SpvOpTranspose, id, operand_id(writer, call, 0));
    case OP_F16_TO_F32: return write_half_to_float(writer, call);
    default: return write_extended(writer, call, OPERATIONS[op], op_operand_count(call));
    }
}
