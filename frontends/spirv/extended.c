// The extended instruction sets: GLSL.std.450, and those without semantics.
#include "frontends/spirv/stages.h"

#include <math.h>
#include <string.h>

enum { SET = 3, INSTRUCTION, FIRST_ARGUMENT };
enum { DEBUG_LINE = 103, DEBUG_PRINTF = 1, SIXTEENTHS = 16 };

#define G(name) [GLSLstd450##name]
// clang-format off
static const char *const INTRINSICS[GLSLstd450Count] = {
    G(Round) = "llvm.roundeven", G(RoundEven) = "llvm.roundeven", G(Trunc) = "llvm.trunc", G(FAbs) = "llvm.fabs",
    G(Floor) = "llvm.floor", G(Ceil) = "llvm.ceil", G(Sin) = "llvm.sin", G(Cos) = "llvm.cos", G(Tan) = "llvm.tan",
    G(Asin) = "llvm.asin", G(Acos) = "llvm.acos", G(Atan) = "llvm.atan", G(Sinh) = "llvm.sinh", G(Cosh) = "llvm.cosh",
    G(Tanh) = "llvm.tanh", G(Atan2) = "llvm.atan2", G(Exp) = "llvm.exp", G(Log) = "llvm.log", G(Exp2) = "llvm.exp2",
    G(Log2) = "llvm.log2", G(Sqrt) = "llvm.sqrt", G(FMin) = "llvm.minnum", G(NMin) = "llvm.minnum",
    G(UMin) = "llvm.umin", G(SMin) = "llvm.smin", G(FMax) = "llvm.maxnum", G(NMax) = "llvm.maxnum",
    G(UMax) = "llvm.umax", G(SMax) = "llvm.smax",
};
static const Op OPERATIONS[GLSLstd450Count] = {
    G(Fract) = OP_FRAC, G(Pow) = OP_POW, G(InverseSqrt) = OP_RSQRT, G(SmoothStep) = OP_SMOOTHSTEP,
    G(Length) = OP_LENGTH, G(Cross) = OP_CROSS, G(Normalize) = OP_NORMALIZE, G(Reflect) = OP_REFLECT,
    G(FindILsb) = OP_FIRST_BIT_LOW, G(FindSMsb) = OP_FIRST_BIT_SIGNED, G(FindUMsb) = OP_FIRST_BIT_HIGH,
};
// clang-format on

static LLVMValueRef argument(Reader *r, uint32_t index) {
    return number(r, FIRST_ARGUMENT + index);
}

#define CALL(name, x, ...) call(r, "llvm." name, VALUE_LIST(x, ##__VA_ARGS__))

static LLVMValueRef call(Reader *r, const char *name, const LLVMValueRef *arguments, unsigned count) {
    return build_intrinsic_array(r->module, name, LLVMTypeOf(arguments[0]), arguments, count);
}

static LLVMValueRef is_less(Reader *r, LLVMValueRef a, LLVMValueRef b) {
    return with_fast_math(r->module, LLVMBuildFCmp(r->builder, LLVMRealOLT, a, b, ""));
}

static LLVMValueRef negate(Reader *r, LLVMValueRef x) {
    return with_fast_math(r->module, LLVMBuildFNeg(r->builder, x, ""));
}

static LLVMValueRef sign(Reader *r, LLVMValueRef x) {
    LLVMValueRef zero = float_like(x, 0), positive = SELECT(is_less(r, zero, x), float_like(x, 1), zero);
    return SELECT(is_less(r, x, zero), float_like(x, -1), positive);
}

static LLVMValueRef clamp(Reader *r, LLVMValueRef x) {
    bool saturates = LLVMIsNull(argument(r, 1)) && argument(r, 2) == float_like(x, 1);
    return saturates ? build_op(r->module, OP_SATURATE, LLVMTypeOf(x), x)
                     : build_op(r->module, OP_CLAMP, LLVMTypeOf(x), x, argument(r, 1), argument(r, 2));
}

// Unlike Direct3D's lerp, it gives exactly its second operand at 1.
static LLVMValueRef mix(Reader *r, LLVMValueRef x) {
    LLVMValueRef t = argument(r, 2), first = BINARY(FMul, x, BINARY(FSub, float_like(t, 1), t));
    return BINARY(FAdd, first, BINARY(FMul, argument(r, 1), t));
}

// log(x + sqrt(x * x + term))
static LLVMValueRef area_function(Reader *r, LLVMValueRef x, double term) {
    return CALL("log", BINARY(FAdd, x, CALL("sqrt", BINARY(FAdd, BINARY(FMul, x, x), float_like(x, term)))));
}

static LLVMValueRef area_tangent(Reader *r, LLVMValueRef x) {
    LLVMValueRef one = float_like(x, 1), above = BINARY(FAdd, one, x);
    return BINARY(FMul, CALL("log", BINARY(FDiv, above, BINARY(FSub, one, x))), float_like(x, 0.5));
}

static bool split_fraction(Reader *r, LLVMValueRef x, bool gives_both) {
    LLVMValueRef whole = CALL("trunc", x), is_whole = LLVMBuildFCmp(r->builder, LLVMRealOEQ, x, whole, "");
    LLVMValueRef fraction = SELECT(is_whole, float_like(x, 0), BINARY(FSub, x, whole));
    if (gives_both)
        return give_pair(r, fraction, whole);
    store_to(r, pointer(r, FIRST_ARGUMENT + 1), (Value){own_type(r), whole});
    return give(r, fraction);
}

static LLVMValueRef offset_in_sixteenths(Reader *r) {
    LLVMValueRef offset = LLVMBuildFPCast(r->builder, argument(r, 1), vector_of(r->module->f32, 2), "");
    LLVMValueRef scaled = CALL("floor", BINARY(FMul, offset, float_like(offset, SIXTEENTHS)));
    LLVMValueRef snapped =
        build_intrinsic(r->module, "llvm.fptosi.sat", vector_of(r->module->i32, 2), scaled);
    return CALL("smin", snapped, int_like(snapped, SIXTEENTHS / 2 - 1));
}

static bool read_formula(Reader *r, uint32_t instruction, LLVMValueRef x) {
    Module *module = r->module;
    LLVMTypeRef type = LLVMTypeOf(x);
    switch (instruction) {
    case GLSLstd450SAbs: return give(r, CALL("abs", x, const_int(module->i1, 0)));
    case GLSLstd450FSign: return give(r, sign(r, x));
    case GLSLstd450SSign:
        return give(r, CALL("smin", CALL("smax", x, LLVMConstAllOnes(type)), int_like(x, 1)));
    case GLSLstd450Radians: return give(r, BINARY(FMul, x, float_like(x, M_PI / 180)));
    case GLSLstd450Degrees: return give(r, BINARY(FMul, x, float_like(x, 180 / M_PI)));
    case GLSLstd450Asinh: {
        LLVMValueRef size = area_function(r, CALL("fabs", x), 1);
        return give(r, BINARY(FMul, size, sign(r, x)));
    }
    case GLSLstd450Acosh: return give(r, area_function(r, x, -1));
    case GLSLstd450Atanh: return give(r, area_tangent(r, x));
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct: return split_fraction(r, x, instruction == GLSLstd450ModfStruct);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return give(r, clamp(r, x));
    case GLSLstd450UClamp: return give(r, CALL("umin", CALL("umax", x, argument(r, 1)), argument(r, 2)));
    case GLSLstd450SClamp: return give(r, CALL("smin", CALL("smax", x, argument(r, 1)), argument(r, 2)));
    case GLSLstd450FMix: return give(r, mix(r, x));
    case GLSLstd450Step:
        return give(r, SELECT(is_less(r, argument(r, 1), x), float_like(x, 0), float_like(x, 1)));
    case GLSLstd450Fma:
        return give(r, component_bits(type) > 32 ? CALL("fma", x, argument(r, 1), argument(r, 2))
                                                 : CALL("fmuladd", x, argument(r, 1), argument(r, 2)));
    case GLSLstd450Distance:
        return give(r, build_op(module, OP_LENGTH, component_type(type), BINARY(FSub, x, argument(r, 1))));
    case GLSLstd450FaceForward: {
        LLVMValueRef facing = dot_product(r, argument(r, 2), argument(r, 1)), turned = negate(r, x);
        return give(r, SELECT(is_less(r, facing, float_like(facing, 0)), x, turned));
    }
    case GLSLstd450Refract:
        return give(r, build_op(module, OP_REFRACT, type, x, argument(r, 1),
                                LLVMBuildFPCast(r->builder, argument(r, 2), component_type(type), "")));
    default: return read_packing(r, instruction);
    }
}

static bool read_glsl(Reader *r, uint32_t instruction) {
    enum { MOST_ARGUMENTS = 3 };
    LLVMValueRef arguments[MOST_ARGUMENTS] = {0};
    uint32_t count = word_count(r) - FIRST_ARGUMENT;
    require(r, instruction < GLSLstd450Count && count - 1 < MOST_ARGUMENTS);
    switch (instruction) {
    case GLSLstd450Determinant: return give(r, determinant(r, operand(r, FIRST_ARGUMENT)));
    case GLSLstd450MatrixInverse: return give_value(r, inverse(r, operand(r, FIRST_ARGUMENT)));
    case GLSLstd450InterpolateAtCentroid:
        return give_value(r, evaluate_input(r, pointer(r, FIRST_ARGUMENT), OP_INPUT_AT_CENTROID, NULL));
    case GLSLstd450InterpolateAtSample:
        return give_value(r,
                          evaluate_input(r, pointer(r, FIRST_ARGUMENT), OP_INPUT_AT_SAMPLE, argument(r, 1)));
    case GLSLstd450InterpolateAtOffset:
        return give_value(
            r, evaluate_input(r, pointer(r, FIRST_ARGUMENT), OP_INPUT_AT_OFFSET, offset_in_sixteenths(r)));
    default: break;
    }
    if (!INTRINSICS[instruction] && !OPERATIONS[instruction])
        return read_formula(r, instruction, argument(r, 0));
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = argument(r, i);
    if (INTRINSICS[instruction])
        return give(r, call(r, INTRINSICS[instruction], arguments, count));
    LLVMTypeRef type = own_type(r)->llvm;
    if (is_float_type(type))
        return give(r, build_op_array(r->module, OPERATIONS[instruction], type, arguments, count));
    LLVMValueRef position =
        build_op(r->module, OPERATIONS[instruction], same_shape(type, r->module->i32), arguments[0]);
    return give(r, resize(r, position, component_type(type), true));
}

static void read_printf(Reader *r) {
    Interface *interface = &r->module->interface;
    const char *format = id_of(r, word(r, FIRST_ARGUMENT))->name;
    ValueVec operands = {0};
    require(r, format);
    vec_push(r->arena, &operands, WORD(interface->strings.count));
    vec_push(r->arena, &interface->strings, format);
    for (uint32_t i = FIRST_ARGUMENT + 1; i < word_count(r); i++) {
        require(r, operand(r, i).type->llvm);
        vec_push(r->arena, &operands, to_memory_form(r, number(r, i)));
    }
    build_op_array(r->module, OP_PRINTF, NULL, operands.items, operands.count);
}

// Its operands are a DebugSource, the first and last line, and the first and last column.
static void read_debug_line(Reader *r) {
    uint32_t file = word_of(r, id_of(r, word(r, FIRST_ARGUMENT))->definition, FIRST_ARGUMENT);
    set_line(r, file, constant_of(r, word(r, FIRST_ARGUMENT + 1)),
             constant_of(r, word(r, FIRST_ARGUMENT + 3)));
}

bool read_extended(Reader *r) {
    if (opcode(r) != SpvOpExtInst)
        return false;
    const char *set = text_of(r, id_of(r, word(r, SET))->definition, 2);
    if (strcmp(set, "GLSL.std.450") == 0)
        return read_glsl(r, word(r, INSTRUCTION));
    if (strcmp(set, "NonSemantic.DebugPrintf") == 0 && word(r, INSTRUCTION) == DEBUG_PRINTF)
        read_printf(r);
    else if (strcmp(set, "NonSemantic.Shader.DebugInfo.100") == 0 && word(r, INSTRUCTION) == DEBUG_LINE)
        read_debug_line(r);
    else if (strncmp(set, "NonSemantic.", strlen("NonSemantic.")) != 0 && !strstr(set, "DebugInfo"))
        refuse_module(r, "the instruction set %s is not supported", set);
    return true;
}
