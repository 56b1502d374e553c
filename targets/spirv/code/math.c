// LLVM's intrinsics and the arithmetic operations, mostly as GLSL.std.450 instructions.
#include "targets/spirv/writer.h"

#include "ir/ranges.h"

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
    case OP_F32_TO_F16: return !module->options->ieee_strict; // a device may flush denormal halves
    case OP_SATURATE:
    case OP_MATRIX_MUL:
    case OP_TRANSPOSE:
    case OP_UMUL_HIGH:
    case OP_F16_TO_F32: return true;
    default: return OPERATIONS[op] != GLSLstd450Bad;
    }
}

static Range operand_range(Writer *writer, LLVMValueRef call, unsigned index) {
    Range range = float_range(writer->module, &writer->ranges, op_operand(call, index));
    range.may_be_nan &= !writer->module->options->assumes_finite;
    return range;
}

// Drivers take the forms that start with N as exact, and then fold less around them.
static enum GLSLstd450 without_idle_guard(Writer *writer, LLVMValueRef call, enum GLSLstd450 instruction) {
    if (instruction != GLSLstd450NMin && instruction != GLSLstd450NMax && instruction != GLSLstd450NClamp)
        return instruction;
    for (unsigned i = 0; i < op_operand_count(call); i++)
        if (operand_range(writer, call, i).may_be_nan)
            return instruction;
    return instruction == GLSLstd450NMin   ? GLSLstd450FMin
           : instruction == GLSLstd450NMax ? GLSLstd450FMax
                                           : GLSLstd450FClamp;
}

static Id write_extended(Writer *writer, LLVMValueRef call, enum GLSLstd450 instruction, unsigned count) {
    instruction = without_idle_guard(writer, call, instruction);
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
    Range range = operand_range(writer, call, 0);
    unsigned magnitude_bits = component_bits(to) - is_signed;
    double limit = ldexp(1, (int)magnitude_bits), least = is_signed ? -limit : 0;
    bool needs_floor = range.may_be_nan || range.low <= least - 1, needs_ceiling = range.high >= limit;
    if (component_bits(from) == 16 && (needs_floor || needs_ceiling)) { // so that the bounds are finite
        from = same_shape(from, writer->module->f32);
        x = emit(writer, SpvOpFConvert, type_id(writer, from), x);
    }
    Id raised = !needs_floor
                    ? x
                    : emit_glsl(writer, range.may_be_nan ? GLSLstd450NMax : GLSLstd450FMax,
                                type_id(writer, from), x, value_id(writer, const_float(from, least)));
    Id result = emit(writer, is_signed ? SpvOpConvertFToS : SpvOpConvertFToU, type, raised);
    if (needs_ceiling) {
        Id is_above =
            emit(writer, SpvOpFOrdGreaterThanEqual, test, x, value_id(writer, const_float(from, limit)));
        result = emit(writer, SpvOpSelect, type, is_above,
                      value_id(writer, const_int(to, UINT64_MAX >> (64 - magnitude_bits))), result);
    }
    if (!is_signed || !range.may_be_nan)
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

// Whether each component came from a half, so that there is nothing to round.
static bool holds_halves(Module *module, LLVMValueRef value, unsigned depth) {
    enum { MOST_DEPTH = 6 };
    if (LLVMIsAFPExtInst(value) || LLVMIsUndef(value) || op_of(module, value) == OP_F16_TO_F32)
        return true;
    if (depth == MOST_DEPTH)
        return false;
    if (LLVMIsAExtractElementInst(value))
        return holds_halves(module, LLVMGetOperand(value, 0), depth + 1);
    return (LLVMIsAInsertElementInst(value) || LLVMIsAShuffleVectorInst(value)) &&
           holds_halves(module, LLVMGetOperand(value, 0), depth + 1) &&
           holds_halves(module, LLVMGetOperand(value, 1), depth + 1);
}

// Direct3D rounds toward zero, and PackHalf2x16 either way. A half that came out too large is one step off.
static Id write_float_to_half(Writer *writer, LLVMValueRef call) {
    Module *module = writer->module;
    Id scalar = type_id(writer, module->f32), pair = vector_type(&writer->binary, scalar, 2),
       word = uint_type(&writer->binary), zero = value_id(writer, const_float(module->f32, 0)),
       components[MOST_COMPONENTS];
    unsigned count = component_count(LLVMTypeOf(call));
    for (unsigned i = 0; i < count; i++) {
        Id x = component_id(writer, op_operand(call, 0), i);
        Id half =
            emit_glsl(writer, GLSLstd450PackHalf2x16, word, emit_vector(writer, pair, (Id[]){x, zero}, 2));
        components[i] = half;
        if (holds_halves(module, op_operand(call, 0), 0))
            continue;
        Id back =
            resize_vector(writer, emit_glsl(writer, GLSLstd450UnpackHalf2x16, pair, half), scalar, 2, 1);
        Id size = emit_glsl(writer, GLSLstd450FAbs, scalar, x),
           new_size = emit_glsl(writer, GLSLstd450FAbs, scalar, back);
        Id has_grown = emit(writer, SpvOpFOrdGreaterThan, type_id(writer, module->i1), new_size, size);
        Id one = number_id(writer, 1),
           step = emit(writer, SpvOpSelect, word, has_grown, one, number_id(writer, 0));
        components[i] = emit(writer, SpvOpISub, word, half, step);
    }
    return emit_vector(writer, result_type(writer, call), components, count);
}

// GPUs saturate a result for free, but drivers do not find that in an exact clamp.
static Id write_clamp(Writer *writer, LLVMValueRef call) {
    LLVMTypeRef type = LLVMTypeOf(call);
    Range low = operand_range(writer, call, 1), high = operand_range(writer, call, 2);
    if (LLVMIsConstant(op_operand(call, 1)) || low.may_be_nan || low.low < 0 || high.may_be_nan ||
        high.low != 1 || high.high != 1)
        return write_extended(writer, call, GLSLstd450NClamp, MOST_OPERANDS);
    Id raised = write_extended(writer, call, GLSLstd450NMax, 2),
       zero = value_id(writer, const_float(type, 0));
    return emit_glsl(writer, GLSLstd450NClamp, type_id(writer, type), raised, zero,
                     operand_id(writer, call, 2));
}

Id write_math(Writer *writer, Op op, LLVMValueRef call) {
    LLVMTypeRef type = LLVMTypeOf(call);
    Id id = type_id(writer, type);
    switch (op) {
    case OP_SATURATE:
        return emit_glsl(writer, without_idle_guard(writer, call, GLSLstd450NClamp), id,
                         operand_id(writer, call, 0), value_id(writer, const_float(type, 0)),
                         value_id(writer, const_float(type, 1)));
    case OP_DOT:
        return with_float_rules(
            writer, call,
            emit(writer, SpvOpDot, id, operand_id(writer, call, 0), operand_id(writer, call, 1)));
    case OP_MATRIX_MUL: return write_matrix_product(writer, call);
    case OP_TRANSPOSE: return emit(writer, SpvOpTranspose, id, operand_id(writer, call, 0));
    case OP_F16_TO_F32: return write_half_to_float(writer, call);
    case OP_UMUL_HIGH: {
        Id halves = shared_global(&writer->binary, SpvOpTypeStruct, 0, WORDS(id, id)),
           left = operand_id(writer, call, 0);
        return emit(writer, SpvOpCompositeExtract, id,
                    emit(writer, SpvOpUMulExtended, halves, left, operand_id(writer, call, 1)), 1);
    }
    case OP_CLAMP: return write_clamp(writer, call);
    case OP_F32_TO_F16: return write_float_to_half(writer, call);
    default: return write_extended(writer, call, OPERATIONS[op], op_operand_count(call));
    }
}
