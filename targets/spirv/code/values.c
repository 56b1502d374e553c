// The ids of LLVM's types, constants and instructions.
#include "ir/inline_spirv.h"
#include "ir/llvm_shim.h"
#include "targets/spirv/writer.h"

#include <string.h>

enum { MOST_SIDE = 4 };

Id refuse(Writer *writer, const char *what) {
    report_error_at(writer->module, writer->binary.site, "%s cannot be expressed in Vulkan SPIR-V", what);
    return 0;
}

bool is_spirv_matrix(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind)
        return false;
    LLVMTypeRef row = LLVMGetElementType(type);
    return LLVMGetArrayLength(type) >= 2 && LLVMGetArrayLength(type) <= MOST_SIDE && is_vector_type(row) &&
           is_float_type(row);
}

static Id make_type(Writer *writer, LLVMTypeRef type) {
    Binary *binary = &writer->binary;
    WordVec members = {0};
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind: return void_type(binary);
    case LLVMIntegerTypeKind:
        return type == writer->module->i1 ? bool_type(binary)
                                          : integer_type(binary, component_bits(type), false);
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: return float_type(binary, component_bits(type));
    case LLVMVectorTypeKind:
        return vector_type(binary, type_id(writer, component_type(type)), component_count(type));
    case LLVMArrayTypeKind:
        // As in dxc, an HLSL row is a SPIR-V column.
        if (is_spirv_matrix(type))
            return shared_global(binary, SpvOpTypeMatrix, 0,
                                 WORDS(type_id(writer, LLVMGetElementType(type)), LLVMGetArrayLength(type)));
        return array_type(binary, type_id(writer, LLVMGetElementType(type)), LLVMGetArrayLength(type));
    case LLVMStructTypeKind:
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            vec_push(writer->module->arena, &members, type_id(writer, LLVMStructGetTypeAtIndex(type, i)));
        return shared_global(binary, SpvOpTypeStruct, 0, WORDS_OF(members));
    default:
        return spirv_type_of(writer->module, type)
                   ? declared_type_id(writer, spirv_type_of(writer->module, type))
                   : refuse(writer, "a value of this type");
    }
}

Id type_id(Writer *writer, LLVMTypeRef type) {
    Id id = (Id)map_get_number(&writer->types, type);
    if (!id)
        map_put_number(writer->module->arena, &writer->types, type, id = make_type(writer, type));
    return id;
}

Id result_type(Writer *writer, LLVMValueRef value) {
    return type_id(writer, LLVMTypeOf(value));
}

static Id scalar_constant(Writer *writer, LLVMValueRef constant) {
    unsigned bits = component_bits(LLVMTypeOf(constant));
    Id type = result_type(writer, constant);
    uint64_t value = LLVMConstIntGetZExtValue(
        LLVMConstBitCast(constant, LLVMIntTypeInContext(writer->module->context, bits)));
    if (bits == 1)
        return shared_global(&writer->binary, value ? SpvOpConstantTrue : SpvOpConstantFalse, type, NO_WORDS);
    return shared_global(&writer->binary, SpvOpConstant, type,
                         bits == 64 ? WORDS((uint32_t)value, (uint32_t)(value >> 32))
                                    : WORDS((uint32_t)value));
}

static Id make_constant(Writer *writer, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    bool is_scalar = component_bits(type) && !is_vector_type(type);
    if (LLVMIsAConstantExpr(constant))
        constant = llvm_fold_constant(writer->module->llvm, constant);
    if (LLVMIsUndef(constant) && LLVMGetTypeKind(type) == LLVMTargetExtTypeKind) // it may have no zero
        return shared_global(&writer->binary, SpvOpUndef, type_id(writer, type), NO_WORDS);
    if (LLVMIsUndef(constant)) // zero is as right as anything, and the same on every driver
        constant = LLVMConstNull(type);
    if (LLVMIsAConstantExpr(constant) || LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return refuse(writer, "an address used as a value");
    if (is_scalar)
        return scalar_constant(writer, constant);
    if (LLVMIsNull(constant) && !is_vector_type(type))
        return shared_global(&writer->binary, SpvOpConstantNull, type_id(writer, type), NO_WORDS);
    WordVec parts = {0};
    for (LLVMValueRef part; (part = LLVMGetAggregateElement(constant, parts.count));)
        vec_push(writer->module->arena, &parts, value_id(writer, part));
    return shared_global(&writer->binary, SpvOpConstantComposite, type_id(writer, type), WORDS_OF(parts));
}

Id value_id(Writer *writer, LLVMValueRef value) {
    Id id = (Id)map_get_number(&writer->values, value);
    if (id)
        return id;
    if (!LLVMIsConstant(value))
        return is_built_on_demand(value) ? build_composite(writer, value) : 0;
    map_put_number(writer->module->arena, &writer->values, value, id = make_constant(writer, value));
    return id;
}

Id operand_id(Writer *writer, LLVMValueRef user, unsigned index) {
    return value_id(writer, LLVMGetOperand(user, index));
}

Id number_id(Writer *writer, uint32_t number) {
    return uint_constant(&writer->binary, number);
}

Id retype(Writer *writer, Id value, Id from, Id to) {
    return from == to ? value : emit(writer, SpvOpBitcast, to, value);
}

Id spec_constant_id(Writer *writer, uint32_t index) {
    Binary *binary = &writer->binary;
    const SpecConstant *constant = &writer->module->interface.spec_constants.items[index];
    Id *id = &writer->spec_constants[index];
    if (*id)
        return *id;
    uint64_t bits = constant->default_bits;
    if (constant->scalar == SCALAR_I16)
        bits = (uint32_t)(int16_t)bits; // a literal's high bits follow its sign
    Words literal = WORDS((uint32_t)bits, (uint32_t)(bits >> 32));
    literal.count = scalar_size(constant->scalar) == sizeof bits ? 2 : 1;
    if (constant->scalar == SCALAR_BOOL)
        *id = write_result(binary, SECTION_GLOBALS, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse,
                           bool_type(binary), NO_WORDS);
    else
        *id = write_result(binary, SECTION_GLOBALS, SpvOpSpecConstant, scalar_type(binary, constant->scalar),
                           literal);
    decorate(binary, *id, SpvDecorationSpecId, constant->id);
    name_id(binary, *id, constant->name);
    return *id;
}

Variable declare_variable(Writer *writer, SpvStorageClass storage, Id type, const char *name) {
    Binary *binary = &writer->binary;
    Id id = write_result(binary, storage == SpvStorageClassFunction ? SECTION_CODE : SECTION_GLOBALS,
                         SpvOpVariable, pointer_type(binary, storage, type), WORDS(storage));
    name_id(binary, id, name);
    return (Variable){id, storage};
}

Id use_variable(Writer *writer, Variable *variable) {
    bool is_stage_variable =
        variable->storage == SpvStorageClassInput || variable->storage == SpvStorageClassOutput;
    bool is_listed =
        is_stage_variable || (writer->binary.version >= 14 && variable->storage != SpvStorageClassFunction);
    if (is_listed && variable->listed_for != writer->entry)
        vec_push(writer->module->arena, &writer->interface, variable->id);
    variable->listed_for = writer->entry;
    return variable->id;
}

const char *source_name(Writer *writer, LLVMValueRef value) {
    const char *name = name_of(value);
    return arena_strndup(writer->module->arena, name, strcspn(name, "."));
}
