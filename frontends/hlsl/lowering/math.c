// Lowers the intrinsics of arithmetic, geometry and logic.
#include "frontends/hlsl/lowering/lowering.h"

#include <float.h>
#include <math.h>

#define HALF_LEAST_NORMAL 0x1p-14
#define COLOR_SCALE 255.001953 // truncating after this rounds as Direct3D 9 did

static LLVMValueRef like(LLVMValueRef model, double value) {
    return const_float(LLVMTypeOf(model), value);
}

static LLVMValueRef unary(IntrinsicCall *call, const char *name, LLVMValueRef value) {
    return build_intrinsic(call->module, name, LLVMTypeOf(value), value);
}

static LLVMValueRef choose(IntrinsicCall *call, LLVMValueRef condition, LLVMValueRef left,
                           LLVMValueRef right) {
    return LLVMBuildSelect(call->e->builder, condition, left, right, "");
}

static LLVMValueRef is_negative(IntrinsicCall *call, LLVMValueRef value) {
    return apply(call, TOKEN_LESS, value, LLVMConstNull(LLVMTypeOf(value)));
}

LLVMValueRef lower_abs(IntrinsicCall *call) {
    LLVMValueRef x = call->values[0];
    if (base_info[call->base].is_float)
        return unary(call, "llvm.fabs", x);
    return base_info[call->base].is_unsigned ? x
                                             : build_intrinsic(call->module, "llvm.abs", call->result, x,
                                                               const_int(call->module->i1, false));
}

static LLVMValueRef extreme(IntrinsicCall *call, bool is_max, LLVMValueRef left, LLVMValueRef right) {
    static const char *const names[][2] = {
        {"llvm.smin", "llvm.smax"}, {"llvm.umin", "llvm.umax"}, {"llvm.minnum", "llvm.maxnum"}};
    const BaseInfo *info = &base_info[call->base];
    return build_intrinsic(call->module, names[info->is_float ? 2 : info->is_unsigned][is_max], call->result,
                           left, right);
}

LLVMValueRef lower_extreme(IntrinsicCall *call) {
    return extreme(call, call->row->constant, call->values[0], call->values[1]);
}

LLVMValueRef lower_clamp(IntrinsicCall *call) {
    if (base_info[call->base].is_float)
        return lower_op(call);
    return extreme(call, false, extreme(call, true, call->values[0], call->values[1]), call->values[2]);
}

LLVMValueRef lower_mad(IntrinsicCall *call) {
    if (base_info[call->base].is_float)
        return lower_llvm(call);
    return apply(call, TOKEN_PLUS, apply(call, TOKEN_STAR, call->values[0], call->values[1]),
                 call->values[2]);
}

LLVMValueRef lower_operator(IntrinsicCall *call) {
    return apply(call, call->row->constant, call->values[0], call->values[1]);
}

// The row's fold gives the factor.
LLVMValueRef lower_scaling(IntrinsicCall *call) {
    return apply(call, TOKEN_STAR, call->values[0], like(call->values[0], call->row->fold(1, 0)));
}

LLVMValueRef lower_rcp(IntrinsicCall *call) {
    return apply(call, TOKEN_SLASH, like(call->values[0], 1), call->values[0]);
}

LLVMValueRef lower_log10(IntrinsicCall *call) {
    return apply(call, TOKEN_STAR, unary(call, "llvm.log2", call->values[0]),
                 like(call->values[0], M_LN2 / M_LN10));
}

LLVMValueRef lower_ldexp(IntrinsicCall *call) {
    return apply(call, TOKEN_STAR, call->values[0], unary(call, "llvm.exp2", call->values[1]));
}

// As with dxc, a square is defined for a negative base too.
LLVMValueRef lower_pow(IntrinsicCall *call) {
    return call->values[1] == like(call->values[1], 2)
               ? apply(call, TOKEN_STAR, call->values[0], call->values[0])
               : lower_op(call);
}

LLVMValueRef lower_step(IntrinsicCall *call) {
    LLVMValueRef x = call->values[1];
    return choose(call, apply(call, TOKEN_LESS, x, call->values[0]), like(x, 0), like(x, 1));
}

LLVMValueRef lower_sign(IntrinsicCall *call) {
    LLVMValueRef x = call->values[0];
    LLVMValueRef positive = convert_components(
        call->e, apply(call, TOKEN_GREATER, x, LLVMConstNull(LLVMTypeOf(x))), BASE_BOOL, BASE_INT);
    if (base_info[call->base].is_unsigned)
        return positive;
    return build_binary(call->module, LLVMSub, positive,
                        convert_components(call->e, is_negative(call, x), BASE_BOOL, BASE_INT));
}

LLVMValueRef lower_sincos(IntrinsicCall *call) {
    call->values[1] = unary(call, "llvm.sin", call->values[0]);
    call->values[2] = unary(call, "llvm.cos", call->values[0]);
    return NULL;
}

LLVMValueRef lower_modf(IntrinsicCall *call) {
    call->values[1] = unary(call, "llvm.trunc", call->values[0]);
    return apply(call, TOKEN_MINUS, call->values[0], call->values[1]);
}

LLVMValueRef lower_frexp(IntrinsicCall *call) {
    enum { EXPONENT_MASK = 0x7f800000, HALF_BITS = 0x3f000000, MANTISSA_WIDTH = 23 };
    Module *module = call->module;
    LLVMValueRef x = call->values[0], is_zero = apply(call, TOKEN_EQUAL, x, like(x, 0));
    LLVMTypeRef words = same_shape(call->result, module->i32);
    LLVMValueRef bits = LLVMBuildBitCast(module->builder, x, words, "");
    LLVMValueRef exponent =
        build_binary(module, LLVMSub, build_binary(module, LLVMAnd, bits, const_int(words, EXPONENT_MASK)),
                     const_int(words, HALF_BITS));
    LLVMValueRef mantissa =
        LLVMBuildBitCast(module->builder, build_binary(module, LLVMSub, bits, exponent), call->result, "");
    exponent = convert_components(call->e,
                                  build_binary(module, LLVMAShr, exponent, const_int(words, MANTISSA_WIDTH)),
                                  BASE_INT, BASE_FLOAT);
    call->values[1] = choose(call, is_zero, like(x, 0), exponent);
    return choose(call, is_zero, like(x, 0), mantissa);
}

LLVMValueRef lower_is_nan(IntrinsicCall *call) {
    return LLVMBuildFCmp(call->e->builder, LLVMRealUNO, call->values[0], like(call->values[0], 0), "");
}

LLVMValueRef lower_compare_with_infinity(IntrinsicCall *call) {
    return LLVMBuildFCmp(call->e->builder, call->row->constant, unary(call, "llvm.fabs", call->values[0]),
                         like(call->values[0], INFINITY), "");
}

LLVMValueRef lower_is_normal(IntrinsicCall *call) {
    LLVMValueRef x = call->values[0],
                 least = like(x, call->base == BASE_FLOAT16 ? HALF_LEAST_NORMAL : FLT_MIN);
    LLVMValueRef is_large =
        LLVMBuildFCmp(call->e->builder, LLVMRealOGE, unary(call, "llvm.fabs", x), least, "");
    return build_binary(call->module, LLVMAnd, is_large, lower_compare_with_infinity(call));
}

LLVMValueRef lower_reduction(IntrinsicCall *call) {
    const Type *type = argument_type(call, 0), *truths = with_base(call->e->types, type, BASE_BOOL);
    LLVMValueRef value = convert_number(call->e, call->values[0], type, truths),
                 result = number_component(call->e, truths, value, 0);
    for (uint32_t i = 1; i < components_of(type); i++)
        result = build_binary(call->module, call->row->constant, result,
                              number_component(call->e, truths, value, i));
    return result;
}

LLVMValueRef lower_select(IntrinsicCall *call) {
    return select_number(call->e, call->expr->type, call->values[0], call->values[1], call->values[2]);
}

LLVMValueRef lower_dot(IntrinsicCall *call) {
    return build_dot(call, call->values[0], call->values[1]);
}

static LLVMValueRef difference(IntrinsicCall *call, LLVMValueRef left, LLVMValueRef right) {
    return combine_numbers(call->e, TOKEN_MINUS, argument_type(call, 0), left, right);
}

static LLVMValueRef scaled(IntrinsicCall *call, LLVMValueRef vector, LLVMValueRef factor) {
    const Type *type = argument_type(call, 0);
    return combine_numbers(call->e, TOKEN_STAR, type, vector,
                           convert_number(call->e, factor, indexed_type(call->e->types, type), type));
}

LLVMValueRef lower_length(IntrinsicCall *call) {
    LLVMValueRef x = call->count == 2 ? difference(call, call->values[0], call->values[1]) : call->values[0];
    if (is_long_vector(argument_type(call, 0)))
        return unary(call, "llvm.sqrt", build_dot(call, x, x));
    return is_vector_type(LLVMTypeOf(x)) ? build_op(call->module, OP_LENGTH, call->result, x)
                                         : unary(call, "llvm.fabs", x);
}

// normalize, reflect and refract, whose operations take no long vectors.
LLVMValueRef lower_direction(IntrinsicCall *call) {
    LLVMValueRef x = call->values[0], normal = call->values[call->count > 1];
    if (!is_long_vector(call->expr->type))
        return lower_op(call);
    LLVMValueRef cosine = build_dot(call, x, normal), one = like(cosine, 1);
    if (call->row->op == OP_NORMALIZE)
        return scaled(call, x, build_op(call->module, OP_RSQRT, LLVMTypeOf(cosine), cosine));
    if (call->row->op == OP_REFLECT)
        return difference(call, x, scaled(call, normal, apply(call, TOKEN_PLUS, cosine, cosine)));
    LLVMValueRef eta = call->values[2],
                 sine_squared = apply(call, TOKEN_MINUS, one, apply(call, TOKEN_STAR, cosine, cosine));
    LLVMValueRef eta_squared = apply(call, TOKEN_STAR, eta, eta);
    LLVMValueRef k = apply(call, TOKEN_MINUS, one, apply(call, TOKEN_STAR, eta_squared, sine_squared));
    LLVMValueRef root = unary(call, "llvm.sqrt", k), bent = scaled(call, x, eta);
    bent =
        difference(call, bent,
                   scaled(call, normal, apply(call, TOKEN_PLUS, apply(call, TOKEN_STAR, eta, cosine), root)));
    return select_number(call->e, call->expr->type, is_negative(call, k), LLVMConstNull(call->result), bent);
}

LLVMValueRef lower_face_forward(IntrinsicCall *call) {
    LLVMValueRef faces = is_negative(call, build_dot(call, call->values[1], call->values[2]));
    return select_number(call->e, call->expr->type, faces, call->values[0],
                         negate_number(call->e, TOKEN_MINUS, call->expr->type, call->values[0]));
}

LLVMValueRef lower_dst(IntrinsicCall *call) {
    Module *module = call->module;
    LLVMValueRef left = call->values[0], right = call->values[1], y = build_component(module, left, 1);
    LLVMValueRef parts[] = {convert_components(call->e, const_i32(module, 1), BASE_INT, call->base),
                            apply(call, TOKEN_STAR, y, build_component(module, right, 1)),
                            build_component(module, left, 2), build_component(module, right, 3)};
    return build_vector(module, parts, COUNT_OF(parts));
}

LLVMValueRef lower_lit(IntrinsicCall *call) {
    LLVMValueRef light = call->values[0], half_way = call->values[1], is_dark = is_negative(call, light);
    LLVMValueRef is_matte = build_binary(call->module, LLVMOr, is_dark, is_negative(call, half_way));
    LLVMValueRef highlight = build_op(call->module, OP_POW, LLVMTypeOf(light), half_way, call->values[2]);
    LLVMValueRef parts[] = {like(light, 1), choose(call, is_dark, like(light, 0), light),
                            choose(call, is_matte, like(light, 0), highlight), like(light, 1)};
    return build_vector(call->module, parts, COUNT_OF(parts));
}

LLVMValueRef lower_color_to_bytes(IntrinsicCall *call) {
    const Type *type = argument_type(call, 0);
    LLVMValueRef swapped = load_place(
        call->e, swizzled_place(call->e, value_place(type, call->values[0]), type, (uint8_t[]){2, 1, 0, 3}));
    return convert_components(call->e, apply(call, TOKEN_STAR, swapped, like(swapped, COLOR_SCALE)),
                              BASE_FLOAT, BASE_INT);
}
