// The types and decorations that a source spells in SPIR-V, as the interface's; and pointers to device
// memory.
#include "formats/spirv/enumerants.h"
#include "frontends/hlsl/check/symbols.h"
#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/resources.h"
#include "ir/inline_spirv.h"

static SpirvOperand number_operand(Emitter *e, SpirvOperandKind kind, Base base, Constant value) {
    LLVMValueRef number = constant_number(e, settled_base(base), value);
    number = LLVMConstBitCast(number,
                              LLVMIntTypeInContext(e->module->context, component_bits(LLVMTypeOf(number))));
    return (SpirvOperand){kind, data_vector(e->arena, base_info[base].scalar, 1),
                          LLVMConstIntGetZExtValue(number)};
}

static SpirvOperand constant_operand(Emitter *e, SpirvOperandKind kind, const Record *integral_constant) {
    const TemplateArgument *arguments = integral_constant->arguments.items;
    Base base = arguments[INTEGRAL_CONSTANT_TYPE].type->base;
    uint64_t value = (uint64_t)arguments[INTEGRAL_CONSTANT_VALUE].value;
    return number_operand(e, kind, base, (Constant){.bits = base == BASE_BOOL ? value != 0 : value});
}

static DataType *new_spelled_type(Emitter *e, const char *name, uint32_t opcode) {
    DataType *data = data_struct(e->arena, name);
    data->spirv_opcode = opcode;
    return data;
}

static SpirvOperand type_operand(Emitter *e, const Type *type) {
    const Template *template = type->record ? type->record->template : NULL;
    if (is_vulkan_template(template, VULKAN_INTEGRAL_CONSTANT))
        return constant_operand(e, SPIRV_OPERAND_CONSTANT, type->record);
    if (is_vulkan_template(template, VULKAN_LITERAL))
        return constant_operand(e, SPIRV_OPERAND_LITERAL, type->record->arguments.items[0].type->record);
    if (is_resource(type)) {
        add_object_resource(e, type, type->object->name, e->at)->stands_for_type = true;
        return (SpirvOperand){SPIRV_OPERAND_RESOURCE_TYPE, .value = e->module->interface.resources.count - 1};
    }
    return (SpirvOperand){SPIRV_OPERAND_TYPE, type == &hlsl_void ? new_spelled_type(e, "void", SpvOpTypeVoid)
                                                                 : host_data_type(e, type)};
}

// Until its vk::ext_type_def is called it has OpUndef for an opcode.
static DataType *ext_type(Emitter *e, uint32_t number) {
    DataType *data = keymap_get(&e->spirv->ext_types, &number, sizeof number);
    if (!data)
        keymap_put(e->arena, &e->spirv->ext_types, &number, sizeof number,
                   data = new_spelled_type(e, arena_printf(e->arena, "ext_type<%u>", number), SpvOpUndef));
    return data;
}

const DataType *spelled_data_type(Emitter *e, const Type *type) {
    const TemplateArguments *arguments = &type->arguments;
    note_vulkan_requirements(e, map_get(&e->unit->typedef_attributes, type));
    if (is_vulkan_template(type->template, VULKAN_EXT_TYPE))
        return ext_type(e, (uint32_t)arguments->items[0].value);
    DataType *data =
        new_spelled_type(e, type->template->name->text, (uint32_t)arguments->items[SPIRV_TYPE_OPCODE].value);
    bool is_sized = is_vulkan_template(type->template, VULKAN_SPIRV_TYPE);
    data->size = (uint32_t)packed_size(type);
    data->alignment = is_sized ? (uint32_t)packed_alignment(type) : 0;
    for (uint32_t i = is_sized ? SPIRV_TYPE_OPERANDS : SPIRV_OPAQUE_TYPE_OPERANDS; i < arguments->count;
         i++) {
        SpirvOperand operand = type_operand(e, arguments->items[i].type);
        vec_push(e->arena, &data->spirv_operands, operand);
    }
    return data;
}

LLVMTypeRef declared_llvm_type(Emitter *e, const DataType *type) {
    Interface *interface = &e->module->interface;
    LLVMTypeRef llvm = map_get(&e->spirv->llvm_types, type);
    if (!llvm) {
        llvm = inline_spirv_type(e->module, interface->spirv_types.count);
        vec_push(e->arena, &interface->spirv_types, type);
        map_put(e->arena, &e->spirv->llvm_types, type, llvm);
    }
    return llvm;
}

// Images, pointers and the like have none, and stay unset.
LLVMValueRef spirv_zero(Emitter *e, const Type *type) {
    uint32_t opcode = host_data_type(e, type)->spirv_opcode;
    bool has_zero = (opcode >= SpvOpTypeBool && opcode <= SpvOpTypeMatrix) ||
                    opcode == LATER_OP_TYPE_COOPERATIVE_MATRIX || opcode == LATER_OP_TYPE_COOPERATIVE_VECTOR;
    return (has_zero ? LLVMConstNull : LLVMGetPoison)(value_llvm_type(e, type));
}

static bool is_defined(Emitter *e, const DataType *type, Map *seen) {
    if (!type || map_get(seen, type))
        return true;
    map_put(e->arena, seen, type, type);
    vec_each(operand, &type->spirv_operands)
        if (!is_defined(e, operand->type, seen))
            return false;
    vec_each(member, &type->members)
        if (!is_defined(e, member->type, seen))
            return false;
    return type->spirv_opcode != SpvOpUndef && is_defined(e, type->element, seen);
}

Place define_spirv_type(Emitter *e, const Expr *call) {
    const Attribute *attributes = call->function->attributes;
    DataType *data = ext_type(e, attribute_number(attributes, ATTRIBUTE_VK_EXT_TYPE_DEF, 0, 0));
    uint32_t opcode = attribute_number(attributes, ATTRIBUTE_VK_EXT_TYPE_DEF, 1, 0);
    SpirvOperands operands = {0};
    bool is_valid = opcode > SpvOpUndef && opcode <= SpvOpCodeMask;
    note_vulkan_requirements(e, attributes);
    for (uint32_t i = 0; i < call->arguments.count && is_valid; i++) {
        const Expr *argument = call->arguments.items[i];
        bool is_literal =
            find_attribute(call->function->parameters.items[i]->attributes, ATTRIBUTE_VK_EXT_LITERAL);
        SpirvOperand operand = {SPIRV_OPERAND_TYPE};
        if (argument->kind == EXPR_CONSTANT)
            operand = number_operand(e, is_literal ? SPIRV_OPERAND_LITERAL : SPIRV_OPERAND_CONSTANT,
                                     argument->type->base, argument->constant);
        else if (argument->type->kind == TYPE_SPIRV)
            operand.type = host_data_type(e, argument->type);
        is_valid = operand.type && is_defined(e, operand.type, &(Map){0});
        vec_push(e->arena, &operands, operand);
    }
    if (!is_valid) {
        emit_error(e, call->at,
                   "a vk::ext_type_def takes a type's opcode, constants, and values of types defined before");
    } else if (data->spirv_opcode == SpvOpUndef) {
        data->spirv_opcode = opcode;
        data->spirv_operands = operands;
    }
    return failed_place(e, call->type);
}

// Decorations

static SpirvOperand decoration_operand(Emitter *e, const Attribute *attribute, const Expr *argument) {
    if (argument->kind == EXPR_STRING)
        return (SpirvOperand){SPIRV_OPERAND_STRING, .text = argument->string};
    if (argument->kind == EXPR_VARIABLE)
        return (SpirvOperand){SPIRV_OPERAND_SPEC_CONSTANT,
                              .value = e->uniforms[argument->variable->index].first_resource};
    return number_operand(
        e, attribute->kind == ATTRIBUTE_VK_EXT_DECORATE ? SPIRV_OPERAND_LITERAL : SPIRV_OPERAND_CONSTANT,
        argument->type->base, argument->constant);
}

SpirvDecorations spirv_decorations(Emitter *e, const Attribute *attributes) {
    SpirvDecorations decorations = {0};
    note_vulkan_requirements(e, attributes);
    for (const Attribute *attribute = attributes; attribute; attribute = attribute->next) {
        if (attribute->kind < ATTRIBUTE_VK_EXT_DECORATE || attribute->kind > ATTRIBUTE_VK_EXT_DECORATE_STRING)
            continue;
        SpirvDecoration decoration = {attribute_number(attribute, attribute->kind, 0, 0)};
        for (uint32_t i = 1; i < attribute->arguments.count; i++)
            vec_push(e->arena, &decoration.operands,
                     decoration_operand(e, attribute, attribute->arguments.items[i]));
        vec_push(e->arena, &decorations, decoration);
    }
    return decorations;
}

uint32_t take_decoration(SpirvDecorations *decorations, uint32_t number, uint32_t otherwise) {
    vec_each(decoration, decorations) {
        const SpirvOperand *operand = decoration->operands.items;
        if (decoration->number == number && decoration->operands.count == 1 &&
            operand->kind == SPIRV_OPERAND_LITERAL) {
            *decoration = vec_pop(decorations);
            return (uint32_t)operand->value;
        }
    }
    return otherwise;
}

uint32_t vulkan_offset_of(const Variable *member) {
    for (const Attribute *attribute = member->attributes; attribute; attribute = attribute->next)
        if (attribute->kind == ATTRIBUTE_VK_EXT_DECORATE &&
            attribute_number(attribute, attribute->kind, 0, 0) == SpvDecorationOffset)
            return attribute_number(attribute, attribute->kind, 1, UNSET);
    return attribute_number(member->attributes, ATTRIBUTE_VK_OFFSET, 0, UNSET);
}

// Pointers

static uint32_t pointee_resource(Emitter *e, const Type *type, uint32_t alignment) {
    const uintptr_t key[] = {(uintptr_t)type, alignment};
    uint32_t number = keymap_get_number(&e->spirv->pointees, key, sizeof key);
    if (!number) {
        number = 1 + add_payload(e, RESOURCE_POINTEE, type, type_spelling(e->arena, type));
        e->module->interface.resources.items[number - 1].alignment = alignment;
        keymap_put_number(e->arena, &e->spirv->pointees, key, sizeof key, number);
    }
    return number - 1;
}

static uint32_t alignment_of(const Type *buffer_pointer) {
    const TemplateArgument *arguments = buffer_pointer->record->arguments.items;
    int64_t given = arguments[BUFFER_POINTER_ALIGNMENT].value;
    return (uint32_t)(given ? (uint64_t)given : packed_alignment(arguments[BUFFER_POINTER_TARGET].type));
}

const DataType *physical_pointer_type(Emitter *e, const Type *buffer_pointer) {
    DataType *data = map_get(&e->spirv->pointer_types, buffer_pointer);
    if (data)
        return data;
    const Type *target = buffer_pointer->record->arguments.items[BUFFER_POINTER_TARGET].type;
    data = new_spelled_type(e, "BufferPointer", SpvOpTypePointer);
    vec_push(e->arena, &data->spirv_operands,
             number_operand(e, SPIRV_OPERAND_LITERAL, BASE_UINT,
                            (Constant){.bits = SpvStorageClassPhysicalStorageBuffer}));
    vec_push(
        e->arena, &data->spirv_operands,
        {SPIRV_OPERAND_RESOURCE_TYPE, .value = pointee_resource(e, target, alignment_of(buffer_pointer))});
    map_put(e->arena, &e->spirv->pointer_types, buffer_pointer, data);
    return data;
}

Place pointee_place(Emitter *e, const Type *type, LLVMValueRef address, uint32_t alignment) {
    LLVMValueRef handle = build_handle(e->module, pointee_resource(e, type, alignment), NULL);
    return extend_path(e, buffer_place(type, handle, false), address, type);
}

Place emit_pointee(Emitter *e, const Expr *expr) {
    LLVMValueRef address = load_place(e, slot_place(e, emit_place(e, expr->left), 0));
    return pointee_place(e, expr->type, address, alignment_of(expr->left->type));
}
