// Emits a function that a library exports. What is not a scalar or vector going in passes by address.
#include "frontends/hlsl/interface/entries.h"

static bool passes_by_value(const Variable *variable) {
    return is_single_value(variable->type) && !(variable->qualifiers & QUALIFIER_OUT);
}

static Place pointed_place(const Type *type, LLVMValueRef pointer) {
    return (Place){.kind = PLACE_MEMORY, .type = type, .base = pointer, .variable = pointer};
}

LLVMValueRef emit_exported_function(Emitter *e, const Function *function, const char *name) {
    Module *module = e->module;
    const Type *result = function->result->type;
    LLVMTypeRef pointer = LLVMPointerTypeInContext(module->context, SPACE_PRIVATE);
    uint32_t first = is_aggregate(result), count = function->parameters.count;
    LLVMTypeRef *types = arena_array(e->arena, LLVMTypeRef, count + 1);
    types[0] = pointer;
    for (uint32_t i = 0; i < count; i++) {
        const Variable *parameter = function->parameters.items[i];
        types[first + i] = passes_by_value(parameter) ? value_llvm_type(e, parameter->type) : pointer;
    }
    LLVMValueRef body =
        LLVMAddFunction(module->llvm, name,
                        LLVMFunctionType(first ? module->void_type : value_llvm_type(e, result), types,
                                         first + count, false));
    add_function_attribute(module, body, "convergent");
    begin_body(e, body, function);
    Frame frame = new_frame(e, function);
    frame.caller = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const Variable *parameter = function->parameters.items[i];
        LLVMValueRef argument = LLVMGetParam(body, first + i);
        Place given = (passes_by_value(parameter) ? value_place : pointed_place)(parameter->type, argument);
        frame.variables[i] =
            parameter->qualifiers & QUALIFIER_OUT ? given : initialize_variable(e, parameter, given, false);
    }
    Place value = emit_function(e, &frame);
    if (first)
        copy_place(e, pointed_place(result, LLVMGetParam(body, 0)), value);
    end_body(e, first || result == &hlsl_void ? NULL : load_place(e, value));
    return body;
}
