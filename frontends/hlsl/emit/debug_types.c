// HLSL's types in debug information. As with dxc, a vector is a class whose components have their names.
#include "frontends/hlsl/emit/debug_info.h"

#include <llvm-c/Target.h>

static uint64_t stored_bits(Emitter *e, const Type *type) {
    return type_size(e->module, stored_llvm_type(e, type)) * BYTE_BITS;
}

static LLVMMetadataRef describe_field(Emitter *e, const Type *type, const Variable *field) {
    LLVMMetadataRef content = describe_type(e, field->type);
    if (!content || (field->bit_width && !field->name))
        return NULL;
    Location at = locate_token(e, field->at);
    const char *name = field->name            ? field->name->text
                       : field->is_base_class ? type_spelling(e->arena, field->type)
                                              : "";
    uint64_t offset = BYTE_BITS * LLVMOffsetOfElement(LLVMGetModuleDataLayout(e->module->llvm),
                                                      stored_llvm_type(e, type), field->slot);
    if (field->bit_width)
        return LLVMDIBuilderCreateBitFieldMemberType(
            e->debug->builder, e->debug->unit, TEXT(name), describe_file(e, at.file), at.line,
            field->bit_width, offset + field->bit_offset, offset, LLVMDIFlagZero, content);
    return LLVMDIBuilderCreateMemberType(e->debug->builder, e->debug->unit, TEXT(name),
                                         describe_file(e, at.file), at.line, stored_bits(e, field->type), 0,
                                         offset, LLVMDIFlagZero, content);
}

static LLVMMetadataRef describe_record(Emitter *e, const Type *type) {
    Vec(LLVMMetadataRef) members = {0};
    vec_each(field, &type->record->fields) {
        LLVMMetadataRef member = describe_field(e, type, *field);
        if (member)
            vec_push(e->arena, &members, member);
    }
    Location at = locate_token(e, type->record->at);
    const char *name = type_spelling(e->arena, type);
    return LLVMDIBuilderCreateStructType(e->debug->builder, e->debug->unit, TEXT(name),
                                         describe_file(e, at.file), at.line, stored_bits(e, type), 0,
                                         LLVMDIFlagZero, NULL, members.items, members.count, 0, NULL, "", 0);
}

static LLVMMetadataRef describe_vector(Emitter *e, const Type *type) {
    const Type *scalar = indexed_type(e->types, type);
    uint64_t bits = stored_bits(e, scalar);
    LLVMMetadataRef components[MAX_COMPONENTS];
    for (uint32_t i = 0; i < type->columns; i++)
        components[i] =
            LLVMDIBuilderCreateMemberType(e->debug->builder, e->debug->unit, &"xyzw"[i], 1, NULL, 0, bits, 0,
                                          i * bits, LLVMDIFlagPublic, describe_type(e, scalar));
    const char *name = type_spelling(e->arena, type);
    return LLVMDIBuilderCreateClassType(e->debug->builder, e->debug->unit, TEXT(name), NULL, 0,
                                        stored_bits(e, type), 0, 0, LLVMDIFlagZero, NULL, components,
                                        type->columns, NULL, NULL, "", 0);
}

static LLVMMetadataRef describe_array(Emitter *e, const Type *type, const Type *element, uint32_t count) {
    LLVMDIBuilderRef builder = e->debug->builder;
    LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(builder, 0, count);
    LLVMMetadataRef array =
        LLVMDIBuilderCreateArrayType(builder, stored_bits(e, type), 0, describe_type(e, element), &range, 1);
    if (type->kind == TYPE_ARRAY)
        return array;
    const char *name = type_spelling(e->arena, type);
    return LLVMDIBuilderCreateTypedef(builder, array, TEXT(name), NULL, 0, e->debug->unit, 0);
}

static LLVMMetadataRef describe_new_type(Emitter *e, const Type *type) {
    if (type->kind == TYPE_STRUCT)
        return describe_record(e, type);
    if (type->kind == TYPE_ARRAY || is_patch(type))
        return describe_array(e, type, type->element, type->length);
    if (has_rows(type))
        return describe_array(e, type, indexed_type(e->types, type), row_count(type));
    if (type->columns > 1)
        return describe_vector(e, type);
    const char *name = type_spelling(e->arena, type);
    unsigned encoding = type->base == BASE_BOOL ? ENCODING_BOOL
                        : has_float_base(type)  ? ENCODING_FLOAT
                        : has_signed_base(type) ? ENCODING_SIGNED
                                                : ENCODING_UNSIGNED;
    return LLVMDIBuilderCreateBasicType(e->debug->builder, TEXT(name), stored_bits(e, type), encoding,
                                        LLVMDIFlagZero);
}

LLVMMetadataRef describe_type(Emitter *e, const Type *type) {
    const Type *leaf = innermost_element(is_patch(type) ? type->element : type);
    if (!(is_numeric(leaf) || (leaf->kind == TYPE_STRUCT && contains_numbers(leaf))) ||
        contains_spirv_types(type))
        return NULL;
    LLVMMetadataRef described = map_get(&e->debug->types, type->plain);
    if (!described) {
        described = describe_new_type(e, type->plain);
        map_put(e->arena, &e->debug->types, type->plain, described);
    }
    return described;
}
