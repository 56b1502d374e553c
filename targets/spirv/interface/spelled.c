// The types and decorations that the source spells out. The validator judges them.
#include "targets/spirv/writer.h"

#include <string.h>

static void add_number(Writer *writer, WordVec *words, Scalar scalar, uint64_t bits) {
    if (scalar == SCALAR_I16)
        bits = (uint32_t)(int16_t)bits; // a literal's high bits follow its sign
    vec_push(writer->module->arena, words, (uint32_t)bits);
    if (scalar_size(scalar) == sizeof bits)
        vec_push(writer->module->arena, words, (uint32_t)(bits >> 32));
}

Id typed_constant(Writer *writer, Scalar scalar, uint64_t bits) {
    Binary *binary = &writer->binary;
    if (scalar == SCALAR_BOOL)
        return shared_global(binary, bits ? SpvOpConstantTrue : SpvOpConstantFalse, bool_type(binary),
                             NO_WORDS);
    WordVec words = {0};
    add_number(writer, &words, scalar, bits);
    return shared_global(binary, SpvOpConstant, scalar_type(binary, scalar), WORDS_OF(words));
}

static void add_text(Writer *writer, WordVec *words, const char *text) {
    uint32_t count = (uint32_t)(strlen(text) / sizeof(uint32_t)) + 1;
    vec_reserve(writer->module->arena, words, words->count + count);
    words->items[words->count + count - 1] = 0;
    memcpy(words->items + words->count, text, strlen(text));
    words->count += count;
}

Id declared_type_id(Writer *writer, const DataType *type) {
    static const Resource VARIABLE = {.kind = RESOURCE_SPIRV_VARIABLE};
    return data_type_id(writer, type, &VARIABLE);
}

static Id operand_type_id(Writer *writer, const DataType *type) {
    Binary *binary = &writer->binary;
    return type->kind <= DATA_VECTOR && type->scalar == SCALAR_BOOL
               ? vector_type(binary, bool_type(binary), type->columns)
               : declared_type_id(writer, type);
}

static Id resource_type_id(Writer *writer, const Resource *resource) {
    if (resource->kind != RESOURCE_POINTEE)
        return descriptor_type(writer, resource);
    writer->uses_addresses = true;
    return data_type_id(writer, resource->type, resource);
}

static void add_operands(Writer *writer, WordVec *words, const SpirvOperands *operands) {
    vec_each(operand, operands) {
        Id id = 0;
        switch (operand->kind) {
        case SPIRV_OPERAND_LITERAL:
            add_number(writer, words, operand->type->scalar, operand->value);
            continue;
        case SPIRV_OPERAND_STRING: add_text(writer, words, operand->text); continue;
        case SPIRV_OPERAND_CONSTANT:
            id = typed_constant(writer, operand->type->scalar, operand->value);
            break;
        case SPIRV_OPERAND_SPEC_CONSTANT: id = spec_constant_id(writer, (uint32_t)operand->value); break;
        case SPIRV_OPERAND_TYPE: id = operand_type_id(writer, operand->type); break;
        case SPIRV_OPERAND_RESOURCE_TYPE:
            id = resource_type_id(writer, &writer->module->interface.resources.items[operand->value]);
            break;
        }
        vec_push(writer->module->arena, words, id);
    }
}

Id spelled_type_id(Writer *writer, const DataType *type) {
    if (type->spirv_opcode == SpvOpUndef) {
        report_error_at(writer->module, writer->binary.site, "no vk::ext_type_def is called for 'vk::%s'",
                        type->name);
        return 0;
    }
    Id id = (Id)map_get_number(&writer->types, type);
    if (id)
        return id;
    WordVec words = {0};
    add_operands(writer, &words, &type->spirv_operands);
    id = shared_global(&writer->binary, type->spirv_opcode, 0, WORDS_OF(words));
    map_put_number(writer->module->arena, &writer->types, type, id);
    return id;
}

void decorate_as_spelled(Writer *writer, Id id, uint32_t member, const SpirvDecorations *decorations) {
    Binary *binary = &writer->binary;
    vec_each(decoration, decorations) {
        SpirvOperandKind form =
            decoration->operands.count ? decoration->operands.items[0].kind : SPIRV_OPERAND_LITERAL;
        WordVec words = {0};
        vec_push(writer->module->arena, &words, id);
        if (member != UNSET)
            vec_push(writer->module->arena, &words, member);
        vec_push(writer->module->arena, &words, decoration->number);
        add_operands(writer, &words, &decoration->operands);
        if (form != SPIRV_OPERAND_LITERAL && binary->version < 14) // it has the instructions
            declare_extension(binary, "SPV_GOOGLE_hlsl_functionality1");
        if (decoration->number == SpvDecorationUserTypeGOOGLE)
            declare_extension(binary, "SPV_GOOGLE_user_type");
        SpvOp op = form == SPIRV_OPERAND_LITERAL ? (member == UNSET ? SpvOpDecorate : SpvOpMemberDecorate)
                   : form == SPIRV_OPERAND_STRING
                       ? (member == UNSET ? SpvOpDecorateString : SpvOpMemberDecorateString)
                       : SpvOpDecorateId;
        if (op == SpvOpDecorateId && member != UNSET)
            refuse(writer, "a vk::ext_decorate_id on a member");
        write_words(binary, SECTION_DECORATIONS, op, WORDS_OF(words));
    }
}
