// Converts between a shader's texel values and the 32-bit words that texture hardware moves.
#include "ir/back_end/texel_words.h"

LLVMTypeRef texel_type(LLVMTypeRef result) {
    return LLVMGetTypeKind(result) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(result, 0) : result;
}

unsigned texel_word_count(LLVMTypeRef texel) {
    return component_count(texel) * (component_bits(texel) == 64 ? 2 : 1);
}

LLVMValueRef texel_from_words(Module *module, LLVMValueRef words, LLVMValueRef status, LLVMTypeRef result) {
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef type = texel_type(result);
    LLVMValueRef value = build_slice(module, words, 0, texel_word_count(type));
    if (component_bits(type) >= 32)
        value = LLVMBuildBitCast(builder, value, type, "");
    else if (is_float_type(type))
        value = LLVMBuildFPTrunc(builder, LLVMBuildBitCast(builder, value, same_shape(type, module->f32), ""),
                                 type, "");
    else
        value = LLVMBuildTrunc(builder, LLVMBuildBitCast(builder, value, same_shape(type, module->i32), ""),
                               type, "");
    if (type == result)
        return value;
    value = LLVMBuildInsertValue(builder, LLVMConstNull(result), value, 0, "");
    return status ? LLVMBuildInsertValue(builder, value, status, 1, "") : value;
}

LLVMValueRef pad_to_four(Module *module, LLVMValueRef value, LLVMTypeRef component) {
    LLVMValueRef components[4];
    for (unsigned i = 0; i < COUNT_OF(components); i++)
        components[i] = value && i < component_count(LLVMTypeOf(value)) ? build_component(module, value, i)
                                                                        : LLVMConstNull(component);
    return build_vector(module, components, COUNT_OF(components));
}

LLVMValueRef texel_to_words(Module *module, LLVMValueRef texel, bool is_signed) {
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef type = LLVMTypeOf(texel), words = vector_of(module->i32, texel_word_count(type));
    if (component_bits(type) < 32)
        texel = is_float_type(type) ? LLVMBuildFPExt(builder, texel, same_shape(type, module->f32), "")
                                    : LLVMBuildIntCast2(builder, texel, words, is_signed, "");
    return pad_to_four(module, LLVMBuildBitCast(builder, texel, words, ""), module->i32);
}
