#include "frontends/hlsl/emit/inline_spirv.h"

#include "formats/spirv/enumerants.h"

#include <string.h>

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
    for (const Attribute *attribute = attributes; attribute && e->spirv; attribute = attribute->next) {
        if (map_get(&e->spirv->noted, attribute))
            continue;
        map_put(e->arena, &e->spirv->noted, attribute, attribute);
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

// Its operand is a type, which no attribute can spell. dxc's header and Kiln's both declare it.
static bool is_matrix_length(const Function *function) {
    return !function->body && function->arguments.count == 1 && function->arguments.items[0].type &&
           function->arguments.items[0].type->kind == TYPE_SPIRV && !function->parameters.count &&
           strcmp(function->name->text, "__builtin_spv_CooperativeMatrixLengthKHR") == 0;
}

bool is_spirv_instruction(const Function *function) {
    return find_attribute(function->attributes, ATTRIBUTE_VK_EXT_INSTRUCTION) || is_matrix_length(function);
}

// Code has no signs and no structs as values, so an instruction takes and gives these in types of their own.
// NULL if the value serves as it is.
static LLVMTypeRef carrier_type(Emitter *e, const Type *type) {
    if (is_buffer_pointer(type))
        return declared_llvm_type(e, physical_pointer_type(e, type));
    bool is_signed = is_numeric(type) && type->kind != TYPE_MATRIX && has_signed_base(type);
    return is_signed || is_aggregate(type) ? declared_llvm_type(e, host_data_type(e, type)) : NULL;
}

static LLVMValueRef emit_operand(Emitter *e, const Variable *parameter, Place argument) {
    const Type *type = parameter->type;
    LLVMTypeRef carrier = carrier_type(e, type);
    if (!carrier || find_attribute(parameter->attributes, ATTRIBUTE_VK_EXT_LITERAL))
        return load_place(e, converted_place(e, argument, type));
    if (is_buffer_pointer(type) || is_numeric(type))
        return build_op(e->module, OP_SPIRV_RETYPE, carrier,
                        load_place(e, is_numeric(type) ? converted_place(e, argument, type)
                                                       : slot_place(e, argument, 0)));
    Place whole = spirv_temporary(e, type);
    copy_place(e, whole, argument);
    return build_op(e->module, OP_BUFFER_LOAD, carrier, whole.base);
}

static Place result_place(Emitter *e, const Type *type, LLVMValueRef value) {
    if (type == &hlsl_void)
        return failed_place(e, type);
    if (!carrier_type(e, type))
        return value_place(type, value);
    if (is_numeric(type))
        return value_place(type, build_op(e->module, OP_SPIRV_RETYPE, value_llvm_type(e, type), value));
    if (is_buffer_pointer(type))
        return splat_place(type, build_op(e->module, OP_SPIRV_RETYPE, e->module->i64, value), BASE_UINT64);
    Place whole = spirv_temporary(e, type);
    build_op(e->module, OP_BUFFER_STORE, NULL, whole.base, value);
    return snapshot(e, whole);
}

// NULL if it has none.
static const char *problem_with(const Function *function) {
    if (function->parameters.count > MOST_OPERANDS)
        return "takes at most 32 operands";
    if (contains_objects(function->result->type))
        return "cannot give a resource; vk::SpirvOpaqueType can spell its type";
    vec_each(each, &function->parameters) {
        const Variable *parameter = *each;
        if (contains_objects(parameter->type) && !is_single_value(parameter->type))
            return "takes a resource only by itself";
        if (find_attribute(parameter->attributes, ATTRIBUTE_VK_EXT_LITERAL) && !is_numeric(parameter->type))
            return "takes only numbers as a vk::ext_literal";
        if (parameter->qualifiers & QUALIFIER_OUT &&
            !find_attribute(parameter->attributes, ATTRIBUTE_VK_EXT_REFERENCE))
            return "can write only to a vk::ext_reference";
    }
    return NULL;
}

Place emit_spirv_instruction(Emitter *e, const Expr *call, const Place *arguments) {
    const Function *function = call->function;
    const Attribute *instruction = find_attribute(function->attributes, ATTRIBUTE_VK_EXT_INSTRUCTION);
    const Type *type = function->result->type;
    if (problem_with(function)) {
        emit_error(e, call->at, "a vk::ext_instruction %s", problem_with(function));
        return failed_place(e, type);
    }
    note_vulkan_requirements(e, function->attributes);
    uint32_t count = function->parameters.count, literals = 0;
    LLVMValueRef all[FIXED_OPERANDS + MOST_OPERANDS], *operands = all + FIXED_OPERANDS;
    for (uint32_t i = 0; i < count; i++) {
        const Variable *parameter = function->parameters.items[i];
        note_vulkan_requirements(e, parameter->attributes);
        operands[i] = find_attribute(parameter->attributes, ATTRIBUTE_VK_EXT_REFERENCE)
                          ? NULL
                          : emit_operand(e, parameter, arguments[i]);
        if (operands[i] && find_attribute(parameter->attributes, ATTRIBUTE_VK_EXT_LITERAL))
            literals |= 1U << i;
    }
    for (uint32_t i = 0; i < count; i++) // last, since a copy above may have a loop
        operands[i] = operands[i] ? operands[i] : build_reference(e, arguments[i]);
    if (!instruction) {
        operands[count++] = LLVMGetPoison(value_llvm_type(e, function->arguments.items[0].type));
        literals = 1;
    }
    all[INLINE_SPIRV_SET] = add_string(
        e, instruction && instruction->arguments.count > 1 ? instruction->arguments.items[1]->string : "");
    all[INLINE_SPIRV_OPCODE] =
        const_i32(e->module, attribute_number(instruction, ATTRIBUTE_VK_EXT_INSTRUCTION, 0,
                                              LATER_OP_COOPERATIVE_MATRIX_LENGTH));
    all[SPIRV_INSTRUCTION_LITERALS] = const_i32(e->module, literals);
    e->wave_operations++; // it may be one
    LLVMTypeRef carrier = carrier_type(e, type);
    return result_place(e, type,
                        build_op_array(e->module, OP_SPIRV_INSTRUCTION,
                                       carrier ? carrier : value_llvm_type(e, type), all,
                                       FIXED_OPERANDS + count));
}

LLVMValueRef build_clock_read(Emitter *e, LLVMValueRef scope) {
    Module *module = e->module;
    vec_push(e->arena, &module->interface.spirv_capabilities, SpvCapabilityShaderClockKHR);
    return build_op(module, OP_SPIRV_INSTRUCTION, module->i64, add_string(e, ""),
                    const_i32(module, SpvOpReadClockKHR), const_i32(module, 0), scope);
}
