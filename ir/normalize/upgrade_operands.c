// The operands and the result of the DXIL call that is being upgraded.
#include "ir/normalize/reader.h"

enum { MOST_COMPONENTS = 4, MOST_MEMBERS = 8 };

LLVMValueRef dxil_operand(const DxilReader *reader, unsigned index) {
    return LLVMGetOperand(reader->call, index + 1);
}

LLVMValueRef optional_operand(const DxilReader *reader, unsigned index) {
    return LLVMIsUndef(dxil_operand(reader, index)) ? NULL : dxil_operand(reader, index);
}

uint32_t constant_operand(const DxilReader *reader, unsigned index) {
    return (uint32_t)number_of_node(dxil_operand(reader, index));
}

LLVMValueRef vector_operand(DxilReader *reader, unsigned first, unsigned count) {
    LLVMValueRef components[MOST_COMPONENTS];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef given = optional_operand(reader, first + i);
        components[i] = given ? given : LLVMConstNull(LLVMTypeOf(dxil_operand(reader, first + i)));
    }
    return build_vector(reader->module, components, count);
}

LLVMTypeRef stored_type(const DxilReader *reader, LLVMTypeRef type) {
    const Module *module = reader->module;
    bool is_narrow =
        component_bits(type) == 1 || (component_bits(type) == 16 && !module->interface.native_16bit_types);
    return is_narrow ? same_shape(type, is_float_type(type) ? module->f32 : module->i32) : type;
}

LLVMValueRef to_stored(const DxilReader *reader, LLVMValueRef value, bool is_signed) {
    LLVMTypeRef type = stored_type(reader, LLVMTypeOf(value));
    return type == LLVMTypeOf(value) ? value
                                     : LLVMBuildIntCast2(reader->module->builder, value, type, is_signed, "");
}

LLVMValueRef from_stored(const DxilReader *reader, LLVMValueRef value, LLVMTypeRef type) {
    LLVMBuilderRef builder = reader->module->builder;
    if (type == LLVMTypeOf(value))
        return value;
    if (type == reader->module->i1)
        return LLVMBuildICmp(builder, LLVMIntNE, value, LLVMConstNull(LLVMTypeOf(value)), "");
    return LLVMBuildTruncOrBitCast(builder, value, type, "");
}

bool replace_call(DxilReader *reader, LLVMValueRef value) {
    if (LLVMGetFirstUse(reader->call))
        LLVMReplaceAllUsesWith(reader->call, from_stored(reader, value, LLVMTypeOf(reader->call)));
    return true;
}

static uint32_t extracted_member(LLVMUseRef use) {
    return LLVMIsAExtractValueInst(LLVMGetUser(use)) ? *LLVMGetIndices(LLVMGetUser(use)) : UNSET;
}

uint32_t used_members(const DxilReader *reader) {
    uint32_t used = 0;
    each_use(use, reader->call)
        if (extracted_member(use) < MOST_MEMBERS)
            used |= 1U << extracted_member(use);
    return used;
}

LLVMTypeRef member_scalar(const DxilReader *reader) {
    return stored_type(reader, LLVMStructGetTypeAtIndex(LLVMTypeOf(reader->call), 0));
}

void replace_members(DxilReader *reader, unsigned first, LLVMValueRef components) {
    each_use(use, reader->call) {
        uint32_t index = extracted_member(use) - first;
        LLVMValueRef user = LLVMGetUser(use);
        if (index < component_count(LLVMTypeOf(components)))
            LLVMReplaceAllUsesWith(
                user,
                from_stored(reader, build_component(reader->module, components, index), LLVMTypeOf(user)));
    }
}
