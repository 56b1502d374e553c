// The arithmetic built-ins that need no library: those that are an instruction or an intrinsic.
#include "ir/builtins/lowering.h"
#include "ir/values.h"

#include <math.h>
#include <string.h>

#define SQRT_ULPS 3.0

static bool is_signed_call(const BuiltinCall *call) {
    return is_mangled_signed(call->name.parameters[0]);
}

// A scalar argument of a vector function applies to every component.
static LLVMValueRef argument(BuiltinCall *call, unsigned index) {
    LLVMValueRef value = call->arguments.items[index];
    return is_vector_type(LLVMTypeOf(value)) ? value
                                             : build_splat(call->module, value, component_count(call->type));
}

static LLVMValueRef lower_to_intrinsic(BuiltinCall *call) {
    LLVMValueRef operands[MAX_BUILTIN_PARAMETERS];
    for (unsigned i = 0; i < call->row->argument_count; i++)
        operands[i] = argument(call, i);
    return build_intrinsic_array(call->module, call->row->text, call->type, operands,
                                 call->row->argument_count);
}

static LLVMValueRef lower_sqrt(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef root = lower_to_intrinsic(call);
    if (component_type(call->type) == module->f32 && LLVMIsAInstruction(root) &&
        !wants_exact_root(module, call->instruction)) {
        LLVMMetadataRef ulps = LLVMValueAsMetadata(const_float(module->f32, SQRT_ULPS));
        set_metadata_list(module, root, "fpmath", &ulps, 1);
    }
    return root;
}

// The hardware's form of a function of floats, or NULL if it has none.
static LLVMValueRef build_native(BuiltinCall *call, const char *name) {
    static const char *const INTRINSICS[] = {"sin", "cos", "tan", "exp", "exp2", "log", "log2", "sqrt"};
    Module *module = call->module;
    LLVMTypeRef type = call->type;
    if (component_type(type) != module->f32)
        return NULL;
    LLVMValueRef x = argument(call, 0);
    module->fast_math |= LLVMFastMathApproxFunc | LLVMFastMathAllowReciprocal;
    for (size_t i = 0; i < COUNT_OF(INTRINSICS); i++)
        if (strcmp(name, INTRINSICS[i]) == 0)
            return build_intrinsic(module, arena_printf(module->arena, "llvm.%s", name), type, x);
    if (strcmp(name, "rsqrt") == 0)
        return build_op(module, OP_RSQRT, type, x);
    if (strcmp(name, "recip") == 0)
        return build_binary(module, LLVMFDiv, const_float(type, 1), x);
    if (strcmp(name, "exp10") == 0)
        return build_intrinsic(module, "llvm.exp2", type,
                               build_binary(module, LLVMFMul, x, const_float(type, M_LN10 / M_LN2)));
    if (strcmp(name, "log10") == 0)
        return build_binary(module, LLVMFMul, build_intrinsic(module, "llvm.log2", type, x),
                            const_float(type, M_LN2 / M_LN10));
    if (call->arguments.count < 2)
        return NULL;
    return strcmp(name, "divide") == 0 ? build_binary(module, LLVMFDiv, x, argument(call, 1))
                                       : build_op(module, OP_POW, type, x, argument(call, 1));
}

static LLVMValueRef lower_native(BuiltinCall *call) {
    return build_native(call, call->suffix);
}

// Under -cl-fast-relaxed-math, these need be no more precise than the hardware.
static LLVMValueRef lower_relaxable(BuiltinCall *call) {
    return call->module->fast_math & LLVMFastMathApproxFunc ? build_native(call, call->name.base) : NULL;
}

// `which` is "min" or "max".
static LLVMValueRef build_extreme(BuiltinCall *call, const char *which, LLVMValueRef a, LLVMValueRef b) {
    Module *module = call->module;
    const char *name = is_float_type(call->type) ? arena_printf(module->arena, "llvm.%snum", which)
                                                 : arena_printf(module->arena, "llvm.%c%s",
                                                                is_signed_call(call) ? 's' : 'u', which);
    return build_intrinsic(module, name, call->type, a, b);
}

static LLVMValueRef lower_extreme(BuiltinCall *call) {
    return build_extreme(call, call->row->text, argument(call, 0), argument(call, 1));
}

static LLVMValueRef lower_clamp(BuiltinCall *call) {
    LLVMValueRef raised = build_extreme(call, "max", argument(call, 0), argument(call, 1));
    return build_extreme(call, "min", raised, argument(call, 2));
}

static LLVMValueRef lower_abs(BuiltinCall *call) {
    if (!is_signed_call(call))
        return argument(call, 0);
    return build_intrinsic(call->module, "llvm.abs", call->type, argument(call, 0),
                           const_int(call->module->i1, 0));
}

// The result for operands beyond 24 bits is the implementation's to choose.
static LLVMValueRef lower_mul24(BuiltinCall *call) {
    LLVMValueRef product = build_binary(call->module, LLVMMul, argument(call, 0), argument(call, 1));
    return call->arguments.count > 2 ? build_binary(call->module, LLVMAdd, product, argument(call, 2))
                                     : product;
}

// Integers that a half can hold are exact as floats, so only the last step rounds.
LLVMValueRef lower_convert_to_half(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef value = argument(call, 0);
    LLVMTypeRef as_float = same_shape(call->type, module->f32);
    if (LLVMTypeOf(value) == call->type)
        return value;
    if (!is_float_type(LLVMTypeOf(value)))
        value = LLVMBuildCast(module->builder, is_signed_call(call) ? LLVMSIToFP : LLVMUIToFP, value,
                              as_float, "");
    return LLVMBuildBitCast(module->builder, build_half_bits(call, value, call->suffix), call->type, "");
}

// libclc's leave NaN to the hardware's conversion.
static LLVMValueRef convert_saturating(BuiltinCall *call, LLVMValueRef value) {
    static const char *const ROUNDERS[] = {
        [ROUND_TO_EVEN] = "llvm.roundeven", [ROUND_UP] = "llvm.ceil", [ROUND_DOWN] = "llvm.floor"};
    Module *module = call->module;
    if (component_type(LLVMTypeOf(value)) == module->f16)
        value = LLVMBuildFPExt(module->builder, value, same_shape(call->type, module->f32), "");
    const char *rounder = ROUNDERS[rounding_named(call->suffix, ROUND_TO_ZERO)];
    if (rounder)
        value = build_intrinsic(module, rounder, LLVMTypeOf(value), value);
    return build_intrinsic(module, call->suffix[0] == 'u' ? "llvm.fptoui.sat" : "llvm.fptosi.sat", call->type,
                           value);
}

// Only a 64-bit integer can need rounding. libclc's way is off by one near 2^64 on lavapipe.
LLVMValueRef lower_convert_to_double(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef value = call->arguments.items[0], results[MAX_WIDTH];
    bool is_signed = is_mangled_signed(call->name.parameters[0]);
    Rounding rounding = rounding_named(call->suffix, ROUND_TO_EVEN);
    if (component_type(LLVMTypeOf(value)) != module->i64 || rounding == ROUND_TO_EVEN)
        return LLVMBuildCast(module->builder, LLVMGetCastOpcode(value, is_signed, call->type, true), value,
                             call->type, "");
    for (unsigned i = 0; i < component_count(call->type); i++)
        results[i] = library_call(module, &call->linker->supplement, "kiln_long_to_double",
                                  build_component(module, value, i), const_i32(module, is_signed),
                                  const_i32(module, rounding));
    return build_vector(module, results, component_count(call->type));
}

// Without saturation or a rounding mode, a conversion is a cast.
static LLVMValueRef lower_convert(BuiltinCall *call) {
    LLVMValueRef value = argument(call, 0);
    if (is_float_type(LLVMTypeOf(value)) && strstr(call->suffix, "_sat"))
        return convert_saturating(call, value);
    if (strchr(call->suffix, '_'))
        return NULL;
    LLVMOpcode opcode = LLVMGetCastOpcode(value, is_signed_call(call), call->type, call->suffix[0] != 'u');
    return LLVMBuildCast(call->module->builder, opcode, value, call->type, "");
}

// Where half's own limits matter, widening to float gives the wrong answer.
static LLVMValueRef lower_half_special(BuiltinCall *call) {
    Module *module = call->module;
    if (!is_mangled_half(call->name.parameters[0]) && component_type(call->type) != module->f16)
        return NULL;
    const char *symbol = arena_printf(module->arena, "kiln_half_%s", call->name.base);
    LLVMValueRef results[MAX_WIDTH];
    for (unsigned i = 0; i < component_count(call->type); i++) {
        LLVMValueRef bits[2];
        for (unsigned k = 0; k < call->row->argument_count; k++)
            bits[k] = LLVMBuildBitCast(module->builder, build_component(module, argument(call, k), i),
                                       module->i16, "");
        results[i] =
            library_call_array(module, &call->linker->supplement, symbol, bits, call->row->argument_count);
    }
    LLVMValueRef result = build_vector(module, results, component_count(call->type));
    if (is_float_type(call->type))
        return LLVMBuildBitCast(module->builder, result, call->type, "");
    // True is 1 for a scalar and -1 in a vector.
    return is_vector_type(call->type) ? LLVMBuildNeg(module->builder, result, "")
                                      : LLVMBuildZExt(module->builder, result, call->type, "");
}

// For the types where libclc's function is wrong, the supplement has kiln_NAME_TYPE.
static LLVMValueRef lower_mended(BuiltinCall *call) {
    Module *module = call->module;
    const char *symbol =
        arena_printf(module->arena, "kiln_%s_%s", call->name.base, call->name.parameters[0].scalar);
    if (!library_declare(module, &call->linker->supplement, symbol))
        return NULL;
    return call_for_each_component(module, &call->linker->supplement, symbol, call->instruction);
}

// libclc's powers of doubles go wrong far beyond the range of doubles.
static LLVMValueRef lower_power(BuiltinCall *call) {
    Module *module = call->module;
    if (component_type(call->type) != module->f64)
        return strcmp(call->name.base, "powr") == 0 ? lower_relaxable(call) : NULL;
    LLVMValueRef power = call_libclc(call), exponent = argument(call, 1), results[MAX_WIDTH];
    if (!is_float_type(LLVMTypeOf(exponent)))
        exponent = LLVMBuildSIToFP(module->builder, exponent, call->type, "");
    for (unsigned i = 0; i < component_count(call->type); i++)
        results[i] = library_call(
            module, &call->linker->supplement, "kiln_limit_power", build_component(module, power, i),
            build_component(module, argument(call, 0), i), build_component(module, exponent, i));
    return build_vector(module, results, component_count(call->type));
}

const Builtin MATH_BUILTINS[] = {
    {"fabs", lower_to_intrinsic, 1, .text = "llvm.fabs"},
    {"floor", lower_to_intrinsic, 1, .text = "llvm.floor"},
    {"ceil", lower_to_intrinsic, 1, .text = "llvm.ceil"},
    {"trunc", lower_to_intrinsic, 1, .text = "llvm.trunc"},
    {"rint", lower_to_intrinsic, 1, .text = "llvm.roundeven"},
    {"fma", lower_to_intrinsic, 3, .text = "llvm.fma"},
    {"mad", lower_to_intrinsic, 3, .text = "llvm.fmuladd"},
    {"popcount", lower_to_intrinsic, 1, .text = "llvm.ctpop"},
    {"sqrt", lower_sqrt, 1, .text = "llvm.sqrt"},
    {"fmin", lower_extreme, 2, .text = "min"},
    {"fmax", lower_extreme, 2, .text = "max"},
    {"min", lower_extreme, 2, .text = "min"},
    {"max", lower_extreme, 2, .text = "max"},
    {"clamp", lower_clamp, 3},
    {"abs", lower_abs, 1},
    {"mul24", lower_mul24, 2},
    {"mad24", lower_mul24, 3},
    {"native_*", lower_native, 1},
    {"sin", lower_relaxable, 1},
    {"cos", lower_relaxable, 1},
    {"tan", lower_relaxable, 1},
    {"exp", lower_relaxable, 1},
    {"exp2", lower_relaxable, 1},
    {"exp10", lower_relaxable, 1},
    {"log", lower_relaxable, 1},
    {"log2", lower_relaxable, 1},
    {"log10", lower_relaxable, 1},
    {"rsqrt", lower_relaxable, 1},
    {"pow", lower_power, 2},
    {"pown", lower_power, 2},
    {"powr", lower_power, 2},
    {"convert_half*", lower_convert_to_half, 1},
    {"convert_double*", lower_convert_to_double, 1},
    {"convert_*", lower_convert, 1},
    {"mad_sat", lower_mended, 3},
    {"tgamma", lower_mended, 1},
    {"nextafter", lower_half_special, 2},
    {"isnormal", lower_half_special, 1},
    {"nan", lower_half_special, 1},
    {0},
};
