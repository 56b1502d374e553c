// The built-ins that LLVM's SPIR-V back end gets wrong, as plain instructions. All targets use these.
#include "ir/builtins/lowering.h"

#include <string.h>

// Both look at the top bit of each component. The row's number is the operation that joins them.
static LLVMValueRef lower_any_or_all(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef value = call->arguments.items[0], joined = build_component(module, value, 0);
    for (unsigned i = 1; i < component_count(LLVMTypeOf(value)); i++)
        joined =
            build_binary(module, (LLVMOpcode)call->row->number, joined, build_component(module, value, i));
    LLVMValueRef is_set =
        LLVMBuildICmp(module->builder, LLVMIntSLT, joined, LLVMConstNull(LLVMTypeOf(joined)), "");
    return LLVMBuildZExt(module->builder, is_set, call->type, "");
}

static LLVMValueRef lower_integer_conversion(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef value = call->arguments.items[0];
    LLVMTypeRef from = LLVMTypeOf(value);
    if (from == call->type && is_float_type(from))
        return value;
    if (is_float_type(from) || is_float_type(call->type))
        return NULL;
    bool from_signed = is_mangled_signed(call->name.parameters[0]), to_signed = call->suffix[0] != 'u';
    unsigned from_magnitude = component_bits(from) - from_signed,
             to_magnitude = component_bits(call->type) - to_signed;
    bool saturates = strstr(call->suffix, "_sat") != NULL;
    if (saturates && from_signed && (!to_signed || to_magnitude < from_magnitude))
        value = build_intrinsic(module, "llvm.smax", from, value,
                                const_int(from, to_signed ? UINT64_MAX << to_magnitude : 0));
    if (saturates && to_magnitude < from_magnitude)
        value = build_intrinsic(module, from_signed ? "llvm.smin" : "llvm.umin", from, value,
                                const_int(from, ((uint64_t)1 << to_magnitude) - 1));
    return LLVMBuildIntCast2(module->builder, value, call->type, from_signed, "");
}

// SPIR-V wants an exponent for each component.
static LLVMValueRef lower_ldexp(BuiltinCall *call) {
    Module *module = call->module;
    if (!module->target->has_opencl_builtins ||
        call->name.parameters[1].width == call->name.parameters[0].width)
        return NULL;
    call->name.parameters[1].width = call->name.parameters[0].width;
    LLVMValueRef exponents = build_splat(module, call->arguments.items[1], component_count(call->type));
    return build_builtin_call(module, &call->name, call->type,
                              (LLVMValueRef[]){call->arguments.items[0], exponents});
}

LLVMValueRef build_builtin_call(Module *module, const BuiltinName *name, LLVMTypeRef result,
                                const LLVMValueRef *arguments) {
    const char *symbol = mangle_builtin(module->arena, name);
    LLVMValueRef callee = LLVMGetNamedFunction(module->llvm, symbol);
    if (!callee) {
        LLVMTypeRef types[MAX_BUILTIN_PARAMETERS];
        for (uint32_t i = 0; i < name->parameter_count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        callee = LLVMAddFunction(module->llvm, symbol,
                                 LLVMFunctionType(result, types, name->parameter_count, false));
        LLVMSetFunctionCallConv(callee, LLVMSPIRFUNCCallConv);
        add_function_attribute(module, callee, "convergent");
    }
    return build_direct_call(module, callee, arguments, name->parameter_count);
}

const Builtin MISTRANSLATED_BUILTINS[] = {
    {"any", lower_any_or_all, 1, LLVMOr},
    {"all", lower_any_or_all, 1, LLVMAnd},
    {"async_work_group_copy", lower_async_copy, 4},
    {"async_work_group_strided_copy", lower_async_copy, 5, true},
    {"wait_group_events", lower_wait},
    {"ldexp", lower_ldexp, 2},
    {"convert_*", lower_integer_conversion, 1},
    {0},
};
