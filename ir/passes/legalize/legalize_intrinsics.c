// Rewrites the intrinsics that neither graphics API has, for scalars and vectors alike.
//
//     before:  %y = llvm.fshl(%x, %x, 3)
//     after:   %y = %x << 3 | %x >> 29
#include "ir/build.h"
#include "ir/ops.h"
#include "ir/passes/legalize/legalize.h"

#include <math.h>
#include <string.h>

typedef struct Call {
    Module *module;
    LLVMBuilderRef builder;
    LLVMValueRef a, b, c;     // the operands
    LLVMTypeRef result, type; // `type` is the first operand's
    unsigned bits;
    int variant;
} Call;

#define BINARY(Name, left, right) build_binary(call->module, LLVM##Name, left, right)
#define NUMBER(value) const_int(call->type, value)
#define REAL(value) const_float(call->type, value)
#define ICMP(Name, left, right) LLVMBuildICmp(call->builder, LLVMInt##Name, left, right, "")
#define FCMP(Name, left, right) LLVMBuildFCmp(call->builder, LLVMReal##Name, left, right, "")
#define SELECT(condition, chosen, other) LLVMBuildSelect(call->builder, condition, chosen, other, "")
#define INTRINSIC(name, ...) build_intrinsic(call->module, "llvm." name, call->type, __VA_ARGS__)

static LLVMValueRef resize(const Call *call, LLVMValueRef value, unsigned bits, bool is_signed) {
    LLVMTypeRef type = same_shape(call->type, LLVMIntTypeInContext(call->module->context, bits));
    return LLVMBuildIntCast2(call->builder, value, type, is_signed, "");
}

static uint64_t sign_bit(const Call *call) {
    return (uint64_t)1 << (call->bits - 1);
}

// The same call, with its float operands as integers.
static Call on_bits(const Call *call) {
    Call bits = *call;
    bits.type = same_shape(call->type, LLVMIntTypeInContext(call->module->context, call->bits));
    bits.a = LLVMBuildBitCast(call->builder, call->a, bits.type, "");
    if (call->b && LLVMTypeOf(call->b) == call->type)
        bits.b = LLVMBuildBitCast(call->builder, call->b, bits.type, "");
    return bits;
}

static LLVMValueRef drop(const Call *call) {
    (void)call;
    return NULL;
}

static LLVMValueRef first_operand(const Call *call) {
    return call->a;
}

static LLVMValueRef funnel_shift(const Call *call) {
    bool is_left = call->variant;
    LLVMValueRef count = BINARY(URem, call->c, NUMBER(call->bits)),
                 rest = BINARY(Sub, NUMBER(call->bits - 1), count);
    // The other half moves in two steps, since a count of 0 would move it by its whole width.
    LLVMValueRef high =
        is_left ? BINARY(Shl, call->a, count) : BINARY(Shl, BINARY(Shl, call->a, NUMBER(1)), rest);
    LLVMValueRef low =
        is_left ? BINARY(LShr, BINARY(LShr, call->b, NUMBER(1)), rest) : BINARY(LShr, call->b, count);
    return BINARY(Or, high, low);
}

static LLVMValueRef count_zeros(const Call *call) {
    LLVMTypeRef words = same_shape(call->type, call->module->i32);
    LLVMValueRef position =
        build_op(call->module, call->variant, words, resize(call, call->a, call->bits > 32 ? 64 : 32, false));
    LLVMValueRef count =
        call->variant == OP_FIRST_BIT_HIGH
            ? BINARY(Sub, const_int(words, call->bits - 1), position)
            : build_intrinsic(call->module, "llvm.umin", words, position, const_int(words, call->bits));
    return resize(call, count, call->bits, false);
}

static LLVMValueRef swap_bytes(const Call *call) {
    LLVMValueRef result = NUMBER(0);
    for (unsigned from = 0; from < call->bits; from += 8) {
        LLVMValueRef byte = BINARY(And, BINARY(LShr, call->a, NUMBER(from)), NUMBER(0xff));
        result = BINARY(Or, result, BINARY(Shl, byte, NUMBER(call->bits - 8 - from)));
    }
    return result;
}

enum { SIGNED = 1 << 8, OPCODE_MASK = SIGNED - 1 }; // a variant is an LLVMOpcode, and perhaps SIGNED

static LLVMValueRef product_overflows(const Call *call, LLVMValueRef product, bool is_signed) {
    if (call->bits <= 32) {
        LLVMValueRef exact =
            BINARY(Mul, resize(call, call->a, 64, is_signed), resize(call, call->b, 64, is_signed));
        return ICMP(NE, exact, resize(call, product, 64, is_signed));
    }
    LLVMValueRef is_zero = ICMP(EQ, call->a, NUMBER(0));
    LLVMValueRef is_negation = is_signed ? ICMP(EQ, call->a, NUMBER(UINT64_MAX)) : ICMP(NE, call->a, call->a);
    LLVMValueRef is_special = BINARY(Or, is_zero, is_negation);
    LLVMValueRef quotient = build_binary(call->module, is_signed ? LLVMSDiv : LLVMUDiv, product,
                                         SELECT(is_special, NUMBER(1), call->a));
    return SELECT(is_special, BINARY(And, is_negation, ICMP(EQ, call->b, NUMBER(sign_bit(call)))),
                  ICMP(NE, quotient, call->b));
}

static LLVMValueRef overflows(const Call *call, LLVMValueRef wrapped) {
    LLVMOpcode opcode = call->variant & OPCODE_MASK;
    if (opcode == LLVMMul)
        return product_overflows(call, wrapped, call->variant & SIGNED);
    if (!(call->variant & SIGNED))
        return opcode == LLVMAdd ? ICMP(ULT, wrapped, call->a) : ICMP(ULT, call->a, call->b);
    LLVMValueRef went_down = ICMP(SLT, wrapped, call->a);
    return BINARY(Xor, went_down,
                  opcode == LLVMAdd ? ICMP(SLT, call->b, NUMBER(0)) : ICMP(SGT, call->b, NUMBER(0)));
}

static LLVMValueRef with_overflow(const Call *call) {
    LLVMValueRef wrapped = build_binary(call->module, call->variant & OPCODE_MASK, call->a, call->b);
    LLVMValueRef pair = LLVMBuildInsertValue(call->builder, LLVMGetPoison(call->result), wrapped, 0, "");
    return LLVMBuildInsertValue(call->builder, pair, overflows(call, wrapped), 1, "");
}

static LLVMValueRef saturating(const Call *call) {
    LLVMValueRef wrapped = build_binary(call->module, call->variant & OPCODE_MASK, call->a, call->b);
    LLVMValueRef limit = call->variant & SIGNED ? BINARY(Xor, BINARY(AShr, wrapped, NUMBER(call->bits - 1)),
                                                         NUMBER(sign_bit(call)))
                                                : NUMBER(call->variant == LLVMAdd ? UINT64_MAX : 0);
    return SELECT(overflows(call, wrapped), limit, wrapped);
}

static LLVMValueRef three_way_compare(const Call *call) {
    LLVMValueRef is_greater = call->variant ? ICMP(SGT, call->a, call->b) : ICMP(UGT, call->a, call->b);
    LLVMValueRef is_less = call->variant ? ICMP(SLT, call->a, call->b) : ICMP(ULT, call->a, call->b);
    return SELECT(is_less, const_int(call->result, UINT64_MAX),
                  LLVMBuildZExt(call->builder, is_greater, call->result, ""));
}

static LLVMValueRef copy_sign(const Call *real) {
    const Call bits = on_bits(real), *call = &bits;
    LLVMValueRef joined = BINARY(Or, BINARY(And, call->a, NUMBER(sign_bit(call) - 1)),
                                 BINARY(And, call->b, NUMBER(sign_bit(call))));
    return LLVMBuildBitCast(call->builder, joined, real->type, "");
}

static unsigned fraction_bits(const Call *call) {
    return call->bits == 16 ? 10 : call->bits == 32 ? 23 : 52;
}

// By bits, since DXIL cannot round doubles.
static LLVMValueRef round_away(const Call *real) {
    const Call bits = on_bits(real), *call = &bits;
    unsigned fraction = fraction_bits(call);
    uint64_t bias = (sign_bit(call) >> fraction) / 2 - 1, unit = (uint64_t)1 << fraction;
    LLVMValueRef sign = BINARY(And, call->a, NUMBER(sign_bit(call)));
    LLVMValueRef exponent =
        BINARY(Sub, BINARY(LShr, BINARY(Xor, call->a, sign), NUMBER(fraction)), NUMBER(bias));
    LLVMValueRef has_fraction = ICMP(ULT, exponent, NUMBER(fraction)),
                 shift = SELECT(has_fraction, exponent, NUMBER(0));
    LLVMValueRef raised = BINARY(Add, call->a, BINARY(LShr, NUMBER(unit / 2), shift));
    LLVMValueRef rounded = BINARY(And, raised, BINARY(AShr, NUMBER(-unit), shift));
    LLVMValueRef small =
        BINARY(Or, sign, SELECT(ICMP(EQ, exponent, NUMBER(UINT64_MAX)), NUMBER(bias * unit), NUMBER(0)));
    LLVMValueRef result =
        SELECT(has_fraction, rounded, SELECT(ICMP(SLT, exponent, NUMBER(0)), small, call->a));
    return LLVMBuildBitCast(call->builder, result, real->type, "");
}

static LLVMValueRef round_to_even(const Call *call) {
    return INTRINSIC("roundeven", call->a);
}

static LLVMValueRef test_class(const Call *real) {
    const Call bits = on_bits(real), *call = &bits;
    uint64_t wanted = LLVMConstIntGetZExtValue(real->b), sign = sign_bit(call),
             normal = (uint64_t)1 << fraction_bits(call);
    uint64_t infinity = sign - normal, quiet = infinity + normal / 2;
    // The first and last bit pattern of each class, in the order of the mask's bits. NaNs have either sign.
    const uint64_t classes[][2] = {{infinity + 1, quiet - 1},
                                   {quiet, sign - 1},
                                   {sign + infinity, sign + infinity},
                                   {sign + normal, sign + infinity - 1},
                                   {sign + 1, sign + normal - 1},
                                   {sign, sign},
                                   {0, 0},
                                   {1, normal - 1},
                                   {normal, infinity - 1},
                                   {infinity, infinity}};
    LLVMValueRef result = LLVMConstNull(real->result), magnitude = BINARY(And, call->a, NUMBER(sign - 1));
    for (unsigned i = 0; i < COUNT_OF(classes); i++) {
        if (wanted >> i & 1) {
            LLVMValueRef distance = BINARY(Sub, i < 2 ? magnitude : call->a, NUMBER(classes[i][0]));
            result = BINARY(Or, ICMP(ULE, distance, NUMBER(classes[i][1] - classes[i][0])), result);
        }
    }
    return result;
}

static LLVMValueRef extreme_number(const Call *call) {
    return call->variant ? INTRINSIC("maxnum", call->a, call->b) : INTRINSIC("minnum", call->a, call->b);
}

static LLVMValueRef extreme_or_nan(const Call *call) {
    return SELECT(FCMP(UNO, call->a, call->b), REAL(NAN), extreme_number(call));
}

static LLVMValueRef power(const Call *call) {
    return INTRINSIC("exp2", BINARY(FMul, call->b, INTRINSIC("log2", call->a)));
}

static LLVMValueRef power_of_ten(const Call *call) {
    return INTRINSIC("exp2", BINARY(FMul, call->a, REAL(M_LN10 / M_LN2)));
}

static LLVMValueRef decimal_logarithm(const Call *call) {
    return BINARY(FMul, INTRINSIC("log2", call->a), REAL(M_LN2 / M_LN10));
}

// Three factors reach from the least number to the greatest. The small rest goes first, so it rounds once.
static LLVMValueRef scale_by_exponent(const Call *call) {
    Module *module = call->module;
    LLVMTypeRef exponents = LLVMTypeOf(call->b);
    int64_t bias = (int64_t)(sign_bit(call) >> fraction_bits(call)) / 2 - 1;
    LLVMValueRef rest = call->b, steps[3], result = call->a;
    for (unsigned i = 0; i < COUNT_OF(steps); i++) {
        steps[i] = build_intrinsic(module, "llvm.smin", exponents, rest, const_int(exponents, bias));
        steps[i] = build_intrinsic(module, "llvm.smax", exponents, steps[i], const_int(exponents, 1 - bias));
        rest = BINARY(Sub, rest, steps[i]);
    }
    for (unsigned i = COUNT_OF(steps); i--;) {
        LLVMValueRef biased =
            resize(call, BINARY(Add, steps[i], const_int(exponents, bias)), call->bits, false);
        LLVMValueRef factor = BINARY(Shl, biased, const_int(LLVMTypeOf(biased), fraction_bits(call)));
        result =
            LLVMBuildFMul(call->builder, result, LLVMBuildBitCast(call->builder, factor, call->type, ""), "");
    }
    return result;
}

// The float reductions take a start value first.
static LLVMValueRef reduce(const Call *call) {
    LLVMValueRef vector = call->b ? call->b : call->a, result = call->b ? call->a : NULL;
    for (unsigned i = 0; i < component_count(LLVMTypeOf(vector)); i++) {
        LLVMValueRef component = build_component(call->module, vector, i);
        result = result ? build_binary(call->module, call->variant, result, component) : component;
    }
    return result;
}

static const struct {
    const char *name;
    LLVMValueRef (*expand)(const Call *call);
    int variant;
} expansions[] = {
    {"assume", drop},
    {"experimental.noalias.scope.decl", drop},
    {"trap", drop},
    {"expect", first_operand},
    {"canonicalize", first_operand},
    {"fshl", funnel_shift, true},
    {"fshr", funnel_shift, false},
    {"ctlz", count_zeros, OP_FIRST_BIT_HIGH},
    {"cttz", count_zeros, OP_FIRST_BIT_LOW},
    {"bswap", swap_bytes},
    {"uadd.with.overflow", with_overflow, LLVMAdd},
    {"usub.with.overflow", with_overflow, LLVMSub},
    {"umul.with.overflow", with_overflow, LLVMMul},
    {"sadd.with.overflow", with_overflow, LLVMAdd | SIGNED},
    {"ssub.with.overflow", with_overflow, LLVMSub | SIGNED},
    {"smul.with.overflow", with_overflow, LLVMMul | SIGNED},
    {"uadd.sat", saturating, LLVMAdd},
    {"usub.sat", saturating, LLVMSub},
    {"sadd.sat", saturating, LLVMAdd | SIGNED},
    {"ssub.sat", saturating, LLVMSub | SIGNED},
    {"ucmp", three_way_compare, false},
    {"scmp", three_way_compare, true},
    {"copysign", copy_sign},
    {"round", round_away},
    {"rint", round_to_even},
    {"nearbyint", round_to_even},
    {"is.fpclass", test_class},
    {"minimumnum", extreme_number, false},
    {"maximumnum", extreme_number, true},
    {"minimum", extreme_or_nan, false},
    {"maximum", extreme_or_nan, true},
    {"pow", power},
    {"exp10", power_of_ten},
    {"log10", decimal_logarithm},
    {"ldexp", scale_by_exponent},
    {"vector.reduce.add", reduce, LLVMAdd},
    {"vector.reduce.mul", reduce, LLVMMul},
    {"vector.reduce.and", reduce, LLVMAnd},
    {"vector.reduce.or", reduce, LLVMOr},
    {"vector.reduce.xor", reduce, LLVMXor},
    {"vector.reduce.fadd", reduce, LLVMFAdd},
    {"vector.reduce.fmul", reduce, LLVMFMul},
};

static void expand_call(Module *module, LLVMValueRef instruction, size_t row) {
    unsigned count = LLVMGetNumArgOperands(instruction);
    Call call = {.module = module,
                 .builder = module->builder,
                 .result = LLVMTypeOf(instruction),
                 .variant = expansions[row].variant};
    if (count) {
        call.a = LLVMGetOperand(instruction, 0);
        call.b = count > 1 ? LLVMGetOperand(instruction, 1) : NULL;
        call.c = count > 2 ? LLVMGetOperand(instruction, 2) : NULL;
        call.type = LLVMTypeOf(call.a);
        call.bits = component_bits(call.type);
    }
    position_before(module, instruction);
    replace_instruction(instruction, expansions[row].expand(&call));
}

static void legalize_intrinsics(Module *module) {
    each_function(function, module->llvm) {
        LLVMUseRef use = LLVMGetFirstUse(function);
        const char *name = use ? intrinsic_name(LLVMGetUser(use)) : NULL;
        for (size_t row = 0; name && row < COUNT_OF(expansions); row++)
            if (strcmp(name, expansions[row].name) == 0)
                while ((use = LLVMGetFirstUse(function)))
                    expand_call(module, LLVMGetUser(use), row);
    }
}

const Pass legalize_intrinsics_pass = {"legalize_intrinsics", legalize_intrinsics};
