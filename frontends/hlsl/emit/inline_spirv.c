#include "frontends/hlsl/emit/inline_spirv.h"

#include <spirv/unified1/spirv.h>

enum { FIXED_OPERANDS = 3, MOST_OPERANDS = 32 };

static const SpvExecutionMode PIXEL_MODES[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_VK_EARLY_AND_LATE_TESTS] = SpvExecutionModeEarlyAndLateFragmentTestsAMD,
    [ATTRIBUTE_VK_DEPTH_UNCHANGED] = SpvExecutionModeDepthUnchanged,
    [ATTRIBUTE_VK_STENCIL_UNCHANGED_FRONT] = SpvExecutionModeStencilRefUnchangedFrontAMD,
    [ATTRIBUTE_VK_STENCIL_GREATER_FRONT] = SpvExecutionModeStencilRefGreaterFrontAMD,
    [ATTRIBUTE_VK_STENCIL_LESS_FRONT] = SpvExecutionModeStencilRefLessFrontAMD,
    [ATTRIBUTE_VK_STENCIL_UNCHANGED_BACK] = SpvExecutionModeStencilRefUnchangedBackAMD,
    [ATTRIBUTE_VK_STENCIL_GREATER_BACK] = SpvExecutionModeStencilRefGreaterBackAMD,
    [ATTRIBUTE_VK_STENCIL_LESS_BACK] = SpvExecutionModeStencilRefLessBackAMD,
};

void note_vulkan_requirements(Emitter *e, const Attribute *attributes) {
    Interface *interface = &e->module->interface;
    for (const Attribute *attribute = attributes; attribute; attribute = attribute->next) {
        if (attribute->kind == ATTRIBUTE_VK_EXT_CAPABILITY)
            vec_push(e->arena, &interface->spirv_capabilities,
                     attribute_number(attribute, attribute->kind, 0, 0));
        else if (attribute->kind == ATTRIBUTE_VK_EXT_EXTENSION)
            vec_push(e->arena, &interface->spirv_extensions, attribute_string(attribute, attribute->kind));
    }
}

void emit_execution_modes(Emitter *e, const Attribute *attributes) {
    for (const Attribute *attribute = attributes; attribute; attribute = attribute->next) {
        uint32_t mode = PIXEL_MODES[attribute->kind];
        if (mode && current_entry(e)->stage != STAGE_PIXEL)
            emit_error(e, attribute->at, "'%s' is only for pixel shaders",
                       attribute_spelling(attribute->kind));
        if (mode || attribute->kind == ATTRIBUTE_VK_EXECUTION_MODE)
            build_op(e->module, OP_SPIRV_MODE, NULL,
                     const_i32(e->module, attribute_number(attribute, attribute->kind, 0, mode)));
    }
}

static LLVMValueRef add_string(Emitter *e, const char *text) {
    vec_push(e->arena, &e->module->interface.strings, text);
    return const_i32(e->module, e->module->interface.strings.count - 1);
}

static bool takes_only_numbers(const Function *function) {
    vec_each(parameter, &function->parameters)
        if (!is_numeric((*parameter)->type) || (*parameter)->qualifiers & QUALIFIER_OUT)
            return false;
    return function->result->type == &hlsl_void || is_numeric(function->result->type);
}

Place emit_spirv_instruction(Emitter *e, const Expr *call, const Place *arguments) {
    const Function *function = call->function;
    const Attribute *instruction = find_attribute(function->attributes, ATTRIBUTE_VK_EXT_INSTRUCTION);
    const Type *type = function->result->type;
    uint32_t count = function->parameters.count, literals = 0;
    if (count > MOST_OPERANDS || !takes_only_numbers(function)) {
        emit_error(e, call->at,
                   "a vk::ext_instruction takes up to %d numbers by value, and gives a number or nothing",
                   MOST_OPERANDS);
        return failed_place(e, type);
    }
    note_vulkan_requirements(e, function->attributes);
    LLVMValueRef operands[FIXED_OPERANDS + MOST_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
        const Variable *parameter = function->parameters.items[i];
        operands[FIXED_OPERANDS + i] = load_place(e, converted_place(e, arguments[i], parameter->type));
        if (find_attribute(parameter->attributes, ATTRIBUTE_VK_EXT_LITERAL))
            literals |= 1U << i;
    }
    operands[0] =
        add_string(e, instruction->arguments.count > 1 ? instruction->arguments.items[1]->string : "");
    operands[1] = const_i32(e->module, attribute_number(instruction, instruction->kind, 0, 0));
    operands[2] = const_i32(e->module, literals);
    e->wave_operations++; // it may be one
    LLVMValueRef value =
        build_op_array(e->module, OP_SPIRV_INSTRUCTION, type == &hlsl_void ? NULL : value_llvm_type(e, type),
                       operands, FIXED_OPERANDS + count);
    return type == &hlsl_void ? failed_place(e, type) : value_place(type, value);
}

LLVMValueRef build_clock_read(Emitter *e, LLVMValueRef scope) {
    Module *module = e->module;
    vec_push(e->arena, &module->interface.spirv_capabilities, SpvCapabilityShaderClockKHR);
    return build_op(module, OP_SPIRV_INSTRUCTION, module->i64, add_string(e, ""),
                    const_i32(module, SpvOpReadClockKHR), const_i32(module, 0), scope);
}
