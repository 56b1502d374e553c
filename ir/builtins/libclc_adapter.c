// Calls libclc, which has no half type, and whose pointers are numbered unlike the dialect's.
#include "ir/builtins/lowering.h"

#include <string.h>

// These only move bits, so their half forms are their short forms.
static const char *const BIT_MOVERS[] = {"select", "bitselect", "shuffle", "shuffle2"};

static bool moves_bits(const char *name) {
    for (size_t i = 0; i < COUNT_OF(BIT_MOVERS); i++)
        if (strcmp(name, BIT_MOVERS[i]) == 0)
            return true;
    return false;
}

static LLVMValueRef adapt_value(Module *module, LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMTypeOf(value) == type)
        return value;
    if (is_float_type(type) != is_float_type(LLVMTypeOf(value)))
        return LLVMBuildBitCast(module->builder, value, type, "");
    return is_float_type(type) ? LLVMBuildFPCast(module->builder, value, type, "")
                               : LLVMBuildIntCast2(module->builder, value, type, true, "");
}

// What a pointer parameter receives: an int, or for fract, modf and sincos the type of the operand.
static LLVMTypeRef output_type(Module *module, MangledType pointee, LLVMTypeRef operand) {
    return strcmp(pointee.scalar, "i") == 0 ? same_shape(operand, module->i32) : operand;
}

// libclc writes a second result to a private variable, from where it goes to any address space.
static LLVMValueRef call_with_output(BuiltinCall *call, LLVMValueRef callee, LLVMValueRef *operands) {
    Module *module = call->module;
    unsigned last = call->arguments.count - 1;
    MangledType pointee = call->name.parameters[last];
    LLVMTypeRef type = output_type(module, pointee, LLVMTypeOf(operands[0]));
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call->instruction));
    operands[last] = llvm_entry_alloca(function, type, "output");
    LLVMValueRef result = build_direct_call(module, callee, operands, last + 1);
    LLVMValueRef output = LLVMBuildLoad2(module->builder, type, operands[last], "");
    output = adapt_value(module, output, output_type(module, pointee, LLVMTypeOf(call->arguments.items[0])));
    LLVMBuildStore(module->builder, output, call->arguments.items[last]);
    return result;
}

LLVMValueRef call_libclc(BuiltinCall *call) {
    Module *module = call->module;
    BuiltinName name = call->name;
    if (name.parameter_count != call->arguments.count || name.parameter_count == 0)
        return NULL;
    for (uint32_t i = 0; i < name.parameter_count; i++)
        if (is_mangled_half(name.parameters[i]))
            name.parameters[i].scalar = moves_bits(name.base) ? "s" : "f";
    LLVMValueRef callee =
        library_declare(module, &call->linker->libclc, mangle_builtin(module->arena, &name));
    if (!callee)
        return NULL;

    bool has_output = name.parameter_count > 1 && name.parameters[name.parameter_count - 1].is_pointer;
    LLVMValueRef operands[MAX_BUILTIN_PARAMETERS];
    for (uint32_t i = 0; i + has_output < name.parameter_count; i++)
        operands[i] = adapt_value(module, call->arguments.items[i], LLVMTypeOf(LLVMGetParam(callee, i)));
    LLVMValueRef result = has_output ? call_with_output(call, callee, operands)
                                     : build_direct_call(module, callee, operands, name.parameter_count);
    return adapt_value(module, result, call->type);
}
