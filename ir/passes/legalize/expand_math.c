// Defines the arithmetic operations of ops.def in plain LLVM, for targets that lack them.
//
//     before:  %y = kiln.saturate(%x)
//     after:   %y = llvm.minnum(llvm.maxnum(%x, 0), 1)
#include "ir/build.h"
#include "ir/minimum_precision.h"
#include "ir/passes/passes.h"

enum { MOST_SIDE = 4, MOST_OPERANDS = 3 };

typedef struct Expander {
    Module *module;
    bool (*is_native)(Module *module, LLVMValueRef call);
} Expander;

static LLVMValueRef expand(const Expander *expander, Op op, LLVMTypeRef type, const LLVMValueRef *operands);

static bool stays(const Expander *expander, Op op, LLVMValueRef call) {
    bool all_constant = true;
    for (unsigned i = 0; i < op_operand_count(call); i++)
        all_constant &= LLVMIsConstant(LLVMGetOperand(call, i));
    // A divisor that has become a harmless constant needs no guard on any target.
    LLVMValueRef divisor = op_is(op, FAMILY_DIVISION) ? op_operand(call, DIVISION_DIVISOR) : NULL;
    bool is_plain_division = divisor && LLVMIsAConstantInt(divisor) && LLVMConstIntGetSExtValue(divisor) > 0;
    return !all_constant && !is_plain_division && expander->is_native &&
           expander->is_native(expander->module, call);
}

// One operation in terms of another, which the target may have or lack in turn.
static LLVMValueRef apply_array(const Expander *expander, Op op, LLVMTypeRef type,
                                const LLVMValueRef *operands, unsigned count) {
    LLVMValueRef call = build_op_array(expander->module, op, type, operands, count);
    if (stays(expander, op, call))
        return call;
    LLVMInstructionEraseFromParent(call);
    return expand(expander, op, type, operands);
}
#define apply(expander, op, type, ...) apply_array(expander, op, type, VALUE_LIST(__VA_ARGS__))

static LLVMValueRef add(Module *module, LLVMValueRef a, LLVMValueRef b) {
    return build_binary(module, LLVMFAdd, a, b);
}

static LLVMValueRef subtract(Module *module, LLVMValueRef a, LLVMValueRef b) {
    return build_binary(module, LLVMFSub, a, b);
}

static LLVMValueRef multiply(Module *module, LLVMValueRef a, LLVMValueRef b) {
    return build_binary(module, LLVMFMul, a, b);
}

static LLVMValueRef scale(Module *module, LLVMValueRef vector, LLVMValueRef factor) {
    return multiply(module, vector, build_splat(module, factor, component_count(LLVMTypeOf(vector))));
}

// `sum` may be NULL.
static LLVMValueRef accumulate(Module *module, LLVMValueRef sum, LLVMValueRef a, LLVMValueRef b) {
    if (sum && module->fast_math & LLVMFastMathAllowContract)
        return build_intrinsic(module, "llvm.fmuladd", LLVMTypeOf(a), a, b, sum);
    return sum ? add(module, sum, multiply(module, a, b)) : multiply(module, a, b);
}

static LLVMValueRef unary(Module *module, const char *intrinsic, LLVMValueRef x) {
    return build_intrinsic(module, intrinsic, LLVMTypeOf(x), x);
}

static LLVMValueRef clamp(Module *module, LLVMValueRef x, LLVMValueRef low, LLVMValueRef high) {
    LLVMTypeRef type = LLVMTypeOf(x);
    return build_intrinsic(module, "llvm.minnum", type, build_intrinsic(module, "llvm.maxnum", type, x, low),
                           high);
}

static LLVMValueRef dot(const Expander *expander, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef type = LLVMTypeOf(a);
    return is_vector_type(type) ? apply(expander, OP_DOT, component_type(type), a, b)
                                : multiply(expander->module, a, b);
}

static LLVMValueRef expand_dot(Module *module, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef sum = NULL;
    for (unsigned i = 0; i < component_count(LLVMTypeOf(a)); i++) {
        LLVMValueRef left = build_component(module, a, i);
        sum = accumulate(module, sum, left, build_component(module, b, i));
    }
    return sum;
}

static LLVMValueRef rotate_components(Module *module, LLVMValueRef vector, unsigned by) {
    LLVMValueRef mask = LLVMConstVector(
        VALUE_LIST(const_i32(module, by), const_i32(module, (by + 1) % 3), const_i32(module, (by + 2) % 3)));
    return LLVMBuildShuffleVector(module->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)), mask, "");
}

static LLVMValueRef expand_cross(Module *module, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef a_next = rotate_components(module, a, 1), a_last = rotate_components(module, a, 2);
    LLVMValueRef forward = multiply(module, a_next, rotate_components(module, b, 2));
    return subtract(module, forward, multiply(module, a_last, rotate_components(module, b, 1)));
}

static LLVMValueRef expand_refract(const Expander *expander, LLVMValueRef incident, LLVMValueRef normal,
                                   LLVMValueRef eta) {
    Module *module = expander->module;
    LLVMValueRef one = const_float(LLVMTypeOf(eta), 1), cosine = dot(expander, incident, normal);
    LLVMValueRef sine_squared = subtract(module, one, multiply(module, cosine, cosine));
    LLVMValueRef k = subtract(module, one, multiply(module, multiply(module, eta, eta), sine_squared));
    LLVMValueRef root = unary(module, "llvm.sqrt", k),
                 along_normal = add(module, multiply(module, eta, cosine), root);
    LLVMValueRef bent = scale(module, incident, eta);
    bent = subtract(module, bent, scale(module, normal, along_normal));
    LLVMValueRef passes = LLVMBuildFCmp(module->builder, LLVMRealOGE, k, const_float(LLVMTypeOf(k), 0), "");
    return LLVMBuildSelect(module->builder, passes, bent, LLVMConstNull(LLVMTypeOf(bent)), "");
}

static LLVMValueRef expand_smoothstep(const Expander *expander, LLVMValueRef low, LLVMValueRef high,
                                      LLVMValueRef x) {
    Module *module = expander->module;
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef width = subtract(module, high, low);
    LLVMValueRef t =
        apply(expander, OP_SATURATE, type, build_binary(module, LLVMFDiv, subtract(module, x, low), width));
    LLVMValueRef falling = subtract(module, const_float(type, 3), multiply(module, t, const_float(type, 2)));
    return multiply(module, multiply(module, t, t), falling);
}

// Like Direct3D's compilers, it multiplies for a square, which then holds for negative bases too.
static LLVMValueRef expand_pow(Module *module, LLVMValueRef x, LLVMValueRef y) {
    if (y == const_float(LLVMTypeOf(y), 2))
        return multiply(module, x, x);
    return unary(module, "llvm.exp2", multiply(module, unary(module, "llvm.log2", x), y));
}

static unsigned split_rows(Module *module, LLVMValueRef matrix, LLVMValueRef *rows) {
    unsigned count = LLVMGetArrayLength(LLVMTypeOf(matrix));
    for (unsigned i = 0; i < count; i++)
        rows[i] = LLVMBuildExtractValue(module->builder, matrix, i, "");
    return count;
}

static LLVMValueRef vector_times_rows(Module *module, LLVMValueRef vector, const LLVMValueRef *rows,
                                      unsigned count) {
    LLVMValueRef sum = NULL;
    for (unsigned k = 0; k < count; k++)
        sum = accumulate(
            module, sum, rows[k],
            build_splat(module, build_component(module, vector, k), component_count(LLVMTypeOf(rows[k]))));
    return sum;
}

static LLVMValueRef expand_matrix_mul(const Expander *expander, LLVMTypeRef type, LLVMValueRef left,
                                      LLVMValueRef right) {
    Module *module = expander->module;
    LLVMValueRef left_rows[MOST_SIDE], right_rows[MOST_SIDE];
    unsigned inner = is_vector_type(LLVMTypeOf(right)) ? 0 : split_rows(module, right, right_rows);
    if (is_vector_type(LLVMTypeOf(left)))
        return vector_times_rows(module, left, right_rows, inner);
    unsigned rows = split_rows(module, left, left_rows);
    LLVMValueRef product = LLVMGetPoison(type);
    for (unsigned i = 0; i < rows; i++) {
        if (inner)
            product = LLVMBuildInsertValue(module->builder, product,
                                           vector_times_rows(module, left_rows[i], right_rows, inner), i, "");
        else
            product = LLVMBuildInsertElement(module->builder, product, dot(expander, left_rows[i], right),
                                             const_i32(module, i), "");
    }
    return product;
}

static LLVMValueRef expand_transpose(Module *module, LLVMTypeRef type, LLVMValueRef matrix) {
    LLVMValueRef rows[MOST_SIDE], column[MOST_SIDE], result = LLVMGetPoison(type);
    unsigned count = split_rows(module, matrix, rows);
    for (unsigned c = 0; c < LLVMGetArrayLength(type); c++) {
        for (unsigned r = 0; r < count; r++)
            column[r] = build_component(module, rows[r], c);
        result = LLVMBuildInsertValue(module->builder, result, build_vector(module, column, count), c, "");
    }
    return result;
}

static LLVMValueRef equals(Module *module, LLVMValueRef x, uint64_t constant) {
    return LLVMBuildICmp(module->builder, LLVMIntEQ, x, const_int(LLVMTypeOf(x), constant), "");
}

static LLVMValueRef expand_division(Module *module, Op op, LLVMValueRef a, LLVMValueRef b) {
    static const uint8_t OPCODES[] = {
        [OP_UDIV] = LLVMUDiv, [OP_UREM] = LLVMURem, [OP_SDIV] = LLVMSDiv, [OP_SREM] = LLVMSRem};
    LLVMTypeRef type = LLVMTypeOf(a);
    if (LLVMIsAConstantInt(b) && LLVMConstIntGetSExtValue(b) > 0)
        return build_binary(module, OPCODES[op], a, b);
    LLVMValueRef by_zero = equals(module, b, 0), traps = by_zero;
    if (op == OP_SDIV || op == OP_SREM) {
        LLVMValueRef is_least = equals(module, a, 1ULL << (component_bits(type) - 1));
        traps = build_binary(module, LLVMOr, traps,
                             build_binary(module, LLVMAnd, is_least, equals(module, b, UINT64_MAX)));
    }
    LLVMValueRef divisor = LLVMBuildSelect(module->builder, traps, const_int(type, 1), b, "");
    return LLVMBuildSelect(module->builder, by_zero, LLVMConstAllOnes(type),
                           build_binary(module, OPCODES[op], a, divisor), "");
}

static LLVMValueRef expand_first_bit(Module *module, Op op, LLVMTypeRef result, LLVMValueRef x) {
    LLVMTypeRef type = LLVMTypeOf(x);
    unsigned top = component_bits(type) - 1;
    if (op == OP_FIRST_BIT_SIGNED)
        x = build_binary(module, LLVMXor, x, build_binary(module, LLVMAShr, x, const_int(type, top)));
    LLVMValueRef zeros = build_intrinsic(module, op == OP_FIRST_BIT_LOW ? "llvm.cttz" : "llvm.ctlz", type, x,
                                         const_int(module->i1, false));
    zeros = LLVMBuildIntCast2(module->builder, zeros, result, false, "");
    if (op != OP_FIRST_BIT_LOW)
        return build_binary(module, LLVMSub, const_int(result, top), zeros);
    return LLVMBuildSelect(module->builder, equals(module, x, 0), LLVMConstAllOnes(result), zeros, "");
}

static LLVMValueRef byte_of(Module *module, LLVMValueRef word, unsigned index, bool is_signed) {
    LLVMTypeRef type = LLVMTypeOf(word);
    LLVMValueRef at_top = build_binary(module, LLVMShl, word, const_int(type, 24 - 8 * index));
    return build_binary(module, is_signed ? LLVMAShr : LLVMLShr, at_top, const_int(type, 24));
}

// dot4_add and msad each add one term for each of four bytes.
static LLVMValueRef expand_byte_sum(Module *module, Op op, LLVMValueRef a, LLVMValueRef b, LLVMValueRef sum) {
    LLVMTypeRef type = LLVMTypeOf(sum);
    for (unsigned i = 0; i < 4; i++) {
        LLVMValueRef x = byte_of(module, a, i, op == OP_DOT4_ADD_I8),
                     y = byte_of(module, b, i, op == OP_DOT4_ADD_I8);
        LLVMValueRef term = build_binary(module, op == OP_MSAD ? LLVMSub : LLVMMul, x, y);
        if (op == OP_MSAD) {
            term = build_intrinsic(module, "llvm.abs", type, term, const_int(module->i1, false));
            term = LLVMBuildSelect(module->builder, equals(module, x, 0), LLVMConstNull(type), term, "");
        }
        sum = build_binary(module, LLVMAdd, sum, term);
    }
    return sum;
}

static LLVMValueRef expand_dot2_add(const Expander *expander, LLVMValueRef a, LLVMValueRef b,
                                    LLVMValueRef sum) {
    Module *module = expander->module;
    LLVMTypeRef wide = same_shape(LLVMTypeOf(a), LLVMTypeOf(sum));
    a = LLVMBuildFPCast(module->builder, a, wide, "");
    return add(module, dot(expander, a, LLVMBuildFPCast(module->builder, b, wide, "")), sum);
}

static LLVMValueRef by_constant(Module *module, LLVMOpcode opcode, LLVMValueRef x, uint32_t constant) {
    return build_binary(module, opcode, x, const_int(LLVMTypeOf(x), constant));
}

static LLVMValueRef if_below(Module *module, LLVMValueRef x, uint32_t limit, LLVMValueRef below,
                             LLVMValueRef otherwise) {
    LLVMValueRef is_below =
        LLVMBuildICmp(module->builder, LLVMIntULT, x, const_int(LLVMTypeOf(x), limit), "");
    return LLVMBuildSelect(module->builder, is_below, below, otherwise, "");
}

// Direct3D rounds toward zero, so nothing finite becomes infinite. Integers keep a device's modes out of it.
static LLVMValueRef expand_to_half(Module *module, LLVMTypeRef type, LLVMValueRef x) {
    enum { DROPPED_BITS = 13, FRACTION_BITS = 23, ONE = 1 << FRACTION_BITS, HALF_SIGN = 0x8000 };
    enum { HALF_LARGEST = 0x7bff, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, REBIAS = (127 - 15) << 10 };
    // Bounds of a half, as a float's bits.
    enum {
        LEAST = (127 - 24) * ONE,
        LEAST_NORMAL = (127 - 14) * ONE,
        TOO_LARGE = (127 + 16) * ONE,
        INFINITE = 255 * ONE
    };
    LLVMValueRef bits = LLVMBuildBitCast(module->builder, x, type, ""),
                 size = by_constant(module, LLVMAnd, bits, INT32_MAX);
    LLVMValueRef shift = build_binary(module, LLVMSub, const_int(type, 127 - 1),
                                      by_constant(module, LLVMLShr, size, FRACTION_BITS));
    LLVMValueRef significand = by_constant(module, LLVMOr, by_constant(module, LLVMAnd, bits, ONE - 1), ONE);
    LLVMValueRef denormal =
        build_binary(module, LLVMLShr, significand, by_constant(module, LLVMAnd, shift, 31));
    LLVMValueRef normal =
        by_constant(module, LLVMSub, by_constant(module, LLVMLShr, size, DROPPED_BITS), REBIAS);
    LLVMValueRef half =
        if_below(module, size, INFINITE + 1, const_int(type, HALF_INFINITY), const_int(type, HALF_NAN));
    half = if_below(module, size, INFINITE, const_int(type, HALF_LARGEST), half);
    half = if_below(module, size, TOO_LARGE, normal, half);
    half = if_below(module, size, LEAST_NORMAL, denormal, half);
    half = if_below(module, size, LEAST, LLVMConstNull(type), half);
    return build_binary(module, LLVMOr, half,
                        by_constant(module, LLVMAnd, by_constant(module, LLVMLShr, bits, 16), HALF_SIGN));
}

// From halves of words, so that it needs no wider type.
static LLVMValueRef expand_high_product(Module *module, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef a_low = by_constant(module, LLVMAnd, a, 0xffff),
                 a_high = by_constant(module, LLVMLShr, a, 16),
                 b_low = by_constant(module, LLVMAnd, b, 0xffff),
                 b_high = by_constant(module, LLVMLShr, b, 16);
    LLVMValueRef sum = by_constant(module, LLVMLShr, build_binary(module, LLVMMul, a_low, b_low), 16);
    LLVMValueRef first = build_binary(module, LLVMAdd, sum, build_binary(module, LLVMMul, a_high, b_low));
    sum = by_constant(module, LLVMAnd, first, 0xffff);
    LLVMValueRef second = build_binary(module, LLVMAdd, sum, build_binary(module, LLVMMul, a_low, b_high));
    sum = build_binary(module, LLVMMul, a_high, b_high);
    sum = build_binary(module, LLVMAdd, sum, by_constant(module, LLVMLShr, first, 16));
    return build_binary(module, LLVMAdd, sum, by_constant(module, LLVMLShr, second, 16));
}

static LLVMValueRef expand(const Expander *expander, Op op, LLVMTypeRef type, const LLVMValueRef *operands) {
    Module *module = expander->module;
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef x = operands[0];
    switch (op) {
    case OP_SATURATE: return clamp(module, x, const_float(type, 0), const_float(type, 1));
    case OP_FRAC: return subtract(module, x, unary(module, "llvm.floor", x));
    case OP_RSQRT: return build_binary(module, LLVMFDiv, const_float(type, 1), unary(module, "llvm.sqrt", x));
    case OP_DOT: return expand_dot(module, x, operands[1]);
    case OP_LENGTH:
        return is_vector_type(LLVMTypeOf(x)) ? unary(module, "llvm.sqrt", dot(expander, x, x))
                                             : unary(module, "llvm.fabs", x);
    case OP_NORMALIZE:
        return scale(module, x, apply(expander, OP_RSQRT, component_type(type), dot(expander, x, x)));
    case OP_CROSS: return expand_cross(module, x, operands[1]);
    case OP_REFLECT:
        return subtract(
            module, x,
            scale(module, operands[1],
                  multiply(module, dot(expander, x, operands[1]), const_float(component_type(type), 2))));
    case OP_REFRACT: return expand_refract(expander, x, operands[1], operands[2]);
    case OP_LERP: return accumulate(module, x, subtract(module, operands[1], x), operands[2]);
    case OP_CLAMP: return clamp(module, x, operands[1], operands[2]);
    case OP_SMOOTHSTEP: return expand_smoothstep(expander, x, operands[1], operands[2]);
    case OP_POW: return expand_pow(module, x, operands[1]);
    case OP_MATRIX_MUL: return expand_matrix_mul(expander, type, x, operands[1]);
    case OP_TRANSPOSE: return expand_transpose(module, type, x);
    case OP_UDIV:
    case OP_UREM:
    case OP_SDIV:
    case OP_SREM: return expand_division(module, op, x, operands[1]);
    case OP_FIRST_BIT_LOW:
    case OP_FIRST_BIT_HIGH:
    case OP_FIRST_BIT_SIGNED: return expand_first_bit(module, op, type, x);
    case OP_F32_TO_F16: return expand_to_half(module, type, x);
    case OP_F16_TO_F32:
        x = LLVMBuildTrunc(builder, x, same_shape(type, module->i16), "");
        return LLVMBuildFPExt(builder, LLVMBuildBitCast(builder, x, same_shape(type, module->f16), ""), type,
                              "");
    case OP_UMUL_HIGH: return expand_high_product(module, x, operands[1]);
    case OP_DOT2_ADD: return expand_dot2_add(expander, x, operands[1], operands[2]);
    default: return expand_byte_sum(module, op, x, operands[1], operands[2]);
    }
}

void expand_math(Module *module, bool (*is_native)(Module *module, LLVMValueRef call)) {
    if (!module_uses_any(module, FAMILIES_OF_MATH))
        return;
    const Expander expander = {module, is_native};
    each_function(function, module->llvm) {
        each_instruction_in(call, function) {
            Op op = op_of(module, call);
            if (!op_is(op, FAMILIES_OF_MATH) || stays(&expander, op, call))
                continue;
            LLVMValueRef operands[MOST_OPERANDS] = {0};
            for (unsigned i = 0; i < op_operand_count(call); i++)
                operands[i] = op_operand(call, i);
            position_before(module, call);
            MinimumSpan span = begin_minimum(module, minimum_of(call));
            replace_instruction(call,
                                end_minimum(module, span, expand(&expander, op, LLVMTypeOf(call), operands)));
        }
    }
}

static void expand_foreign_math(Module *module) {
    expand_math(module, module->target->has_math);
}

const Pass expand_math_pass = {"expand_math", expand_foreign_math};
