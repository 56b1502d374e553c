// The instructions of GLSL.std.450 that work on the bits of floats.
#include "frontends/spirv/reader.h"

enum { FIRST_ARGUMENT = 5, WORD_BITS = 32 };

static LLVMValueRef bounded(Reader *r, const char *least, const char *most, LLVMValueRef x, LLVMValueRef low,
                            LLVMValueRef high) {
    LLVMTypeRef type = LLVMTypeOf(x);
    return build_intrinsic(r->module, least, type, build_intrinsic(r->module, most, type, x, low), high);
}

static LLVMValueRef join_fields(Reader *r, LLVMValueRef fields) {
    unsigned count = component_count(LLVMTypeOf(fields)), bits = WORD_BITS / count;
    LLVMValueRef shifts[MOST_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        shifts[i] = WORD(i * bits);
    fields = BINARY(And, fields, int_like(fields, (1U << bits) - 1));
    return fold_components(r, LLVMOr, BINARY(Shl, fields, LLVMConstVector(shifts, count)));
}

static LLVMValueRef split_fields(Reader *r, LLVMValueRef packed, unsigned count, bool is_signed) {
    unsigned bits = WORD_BITS / count;
    LLVMValueRef fields[MOST_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        fields[i] =
            build_binary(r->module, is_signed ? LLVMAShr : LLVMLShr,
                         BINARY(Shl, packed, WORD(WORD_BITS - (i + 1) * bits)), WORD(WORD_BITS - bits));
    return build_vector(r->module, fields, count);
}

static double largest_field(LLVMTypeRef vector, bool is_signed) {
    return (1U << (WORD_BITS / component_count(vector) - is_signed)) - 1;
}

static LLVMValueRef pack_normalized(Reader *r, LLVMValueRef x, bool is_signed) {
    LLVMTypeRef type = LLVMTypeOf(x);
    x = bounded(r, "llvm.minnum", "llvm.maxnum", x, float_like(x, is_signed ? -1 : 0), float_like(x, 1));
    x = build_intrinsic(r->module, "llvm.roundeven", type,
                        BINARY(FMul, x, float_like(x, largest_field(type, is_signed))));
    return join_fields(r, build_intrinsic(r->module, "llvm.fptosi.sat", same_shape(type, r->module->i32), x));
}

static LLVMValueRef unpack_normalized(Reader *r, LLVMValueRef packed, bool is_signed) {
    LLVMTypeRef type = own_type(r)->llvm;
    LLVMValueRef x =
        LLVMBuildSIToFP(r->builder, split_fields(r, packed, component_count(type), is_signed), type, "");
    x = BINARY(FDiv, x, float_like(x, largest_field(type, is_signed)));
    return is_signed ? build_intrinsic(r->module, "llvm.maxnum", type, x, float_like(x, -1)) : x;
}

typedef struct Format {
    LLVMTypeRef integer;
    unsigned fraction_bits;
    uint64_t bias;
} Format;

static Format format_of(Reader *r, LLVMValueRef x) {
    unsigned bits = component_bits(LLVMTypeOf(x)), fraction = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    return (Format){same_shape(LLVMTypeOf(x), LLVMIntTypeInContext(r->module->context, bits)), fraction,
                    (1U << (bits - fraction - 2)) - 1};
}

static LLVMValueRef times_power_of_two(Reader *r, LLVMValueRef x, LLVMValueRef exponent) {
    Format format = format_of(r, x);
    LLVMValueRef field = resize(r, BINARY(Add, exponent, int_like(exponent, format.bias)),
                                component_type(format.integer), false);
    return BINARY(FMul, x, BITCAST(BINARY(Shl, field, int_like(field, format.fraction_bits)), LLVMTypeOf(x)));
}

// In two steps, since one factor cannot span the whole range.
static LLVMValueRef load_exponent(Reader *r, LLVMValueRef x) {
    uint32_t reach = 2 * ((uint32_t)format_of(r, x).bias - 1);
    LLVMValueRef exponent = resize(r, number(r, FIRST_ARGUMENT + 1), r->module->i32, true);
    exponent =
        bounded(r, "llvm.smin", "llvm.smax", exponent, int_like(exponent, -reach), int_like(exponent, reach));
    LLVMValueRef half = BINARY(AShr, exponent, int_like(exponent, 1)), rest = BINARY(Sub, exponent, half);
    return times_power_of_two(r, times_power_of_two(r, x, half), rest);
}

// A denormal counts as zero, as Vulkan allows.
static bool split_exponent(Reader *r, LLVMValueRef x, bool gives_both) {
    Format format = format_of(r, x);
    const Type *exponent_type =
        gives_both ? part_type(r, own_type(r), 1) : pointer(r, FIRST_ARGUMENT + 1).type;
    LLVMValueRef bits = BITCAST(x, format.integer), zero = int_like(bits, 0);
    uint64_t field_mask = (2 * format.bias + 1) << format.fraction_bits, sign = (2 * format.bias + 2)
                                                                                << format.fraction_bits;
    LLVMValueRef field =
        BINARY(LShr, BINARY(And, bits, int_like(bits, field_mask)), int_like(bits, format.fraction_bits));
    LLVMValueRef is_zero = COMPARE(EQ, field, zero), signed_zero = BINARY(And, bits, int_like(bits, sign));
    LLVMValueRef kept = BINARY(And, bits, int_like(bits, sign | (((uint64_t)1 << format.fraction_bits) - 1)));
    LLVMValueRef normal = BINARY(Or, kept, int_like(bits, (format.bias - 1) << format.fraction_bits));
    LLVMValueRef significand = BITCAST(SELECT(is_zero, signed_zero, normal), LLVMTypeOf(x));
    LLVMValueRef exponent =
        resize(r, SELECT(is_zero, zero, BINARY(Sub, field, int_like(bits, format.bias - 1))),
               component_type(exponent_type->llvm), true);
    if (gives_both)
        return give_pair(r, significand, exponent);
    store_to(r, pointer(r, FIRST_ARGUMENT + 1), (Value){exponent_type, exponent});
    return give(r, significand);
}

bool read_packing(Reader *r, uint32_t instruction) {
    Module *module = r->module;
    LLVMValueRef x = number(r, FIRST_ARGUMENT);
    module->fast_math = LLVMFastMathNone;
    switch (instruction) {
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackSnorm2x16: return give(r, pack_normalized(r, x, true));
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450PackUnorm2x16: return give(r, pack_normalized(r, x, false));
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackSnorm2x16: return give(r, unpack_normalized(r, x, true));
    case GLSLstd450UnpackUnorm4x8:
    case GLSLstd450UnpackUnorm2x16: return give(r, unpack_normalized(r, x, false));
    case GLSLstd450PackHalf2x16:
        return give(r, join_fields(r, build_op(module, OP_F32_TO_F16, vector_of(module->i32, 2), x)));
    case GLSLstd450UnpackHalf2x16:
        return give(r, build_op(module, OP_F16_TO_F32, own_type(r)->llvm, split_fields(r, x, 2, false)));
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32: return give(r, BITCAST(x, own_type(r)->llvm));
    case GLSLstd450Ldexp: return give(r, load_exponent(r, x));
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return split_exponent(r, x, instruction == GLSLstd450FrexpStruct);
    default: return false;
    }
}
