// Values that have parts, and the instructions that build them and take them apart.
#include "frontends/spirv/reader.h"

#include <string.h>

bool has_parts(const Type *type) {
    return type->kind == SpvOpTypeStruct || type->kind == SpvOpTypeArray || type->kind == SpvOpTypeMatrix;
}

const Type *part_type(Reader *r, const Type *type, uint32_t index) {
    require(r, type->kind == SpvOpTypeStruct
                   ? index < type->count
                   : has_parts(type) || type->kind == SpvOpTypeVector || type->kind == SpvOpTypeRuntimeArray);
    return type->kind == SpvOpTypeStruct ? type->members[index] : type->element;
}

Value *allocate_parts(Reader *r, const Type *type) {
    spend(r, type->count);
    return arena_array(r->arena, Value, type->count + 1);
}

Value zero_value(Reader *r, const Type *type) {
    if (!has_parts(type))
        return (Value){type, type->llvm ? LLVMConstNull(type->llvm) : NULL};
    Value *parts = allocate_parts(r, type);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = i && type->element ? parts[0] : zero_value(r, part_type(r, type, i));
    return (Value){type, .parts = parts};
}

Value select_value(Reader *r, LLVMValueRef condition, Value a, Value b) {
    require(r, a.type == b.type || (a.type->llvm && a.type->llvm == b.type->llvm));
    if (a.llvm && b.llvm)
        return (Value){a.type, SELECT(condition, a.llvm, b.llvm)};
    if (!has_parts(a.type))
        refuse_module(r, "a choice between pointers or sampled images is not supported");
    Value *parts = allocate_parts(r, a.type);
    for (uint32_t i = 0; i < a.type->count; i++)
        parts[i] = select_value(r, condition, a.parts[i], b.parts[i]);
    return (Value){a.type, .parts = parts};
}

Value index_value(Reader *r, Value whole, LLVMValueRef index) {
    uint32_t known = LLVMIsAConstantInt(index) ? (uint32_t)LLVMConstIntGetZExtValue(index) : 0;
    const Type *type = part_type(r, whole.type, known);
    if (known >= whole.type->count)
        return zero_value(r, type);
    if (whole.llvm)
        return (Value){type, LLVMBuildExtractElement(r->builder, whole.llvm, index, "")};
    Value part = whole.parts[known];
    for (uint32_t i = 1; !LLVMIsAConstantInt(index) && i < whole.type->count; i++)
        part = select_value(r, COMPARE(EQ, index, WORD(i)), whole.parts[i], part);
    return part;
}

LLVMValueRef resize(Reader *r, LLVMValueRef value, LLVMTypeRef component, bool is_signed) {
    require(r, LLVMGetTypeKind(component_type(LLVMTypeOf(value))) == LLVMIntegerTypeKind);
    return LLVMBuildIntCast2(r->builder, value, same_shape(LLVMTypeOf(value), component), is_signed, "");
}

LLVMValueRef spread(Reader *r, LLVMValueRef value, LLVMTypeRef shape) {
    return is_vector_type(LLVMTypeOf(value)) ? value : build_splat(r->module, value, component_count(shape));
}

LLVMValueRef to_memory_form(Reader *r, LLVMValueRef value) {
    return component_type(LLVMTypeOf(value)) == r->module->i1 ? resize(r, value, r->module->i32, false)
                                                              : value;
}

LLVMValueRef from_memory_form(Reader *r, LLVMValueRef value, const Type *type) {
    return type->scalar == SCALAR_BOOL ? COMPARE(NE, value, int_like(value, 0)) : value;
}

LLVMValueRef fold_components(Reader *r, LLVMOpcode operation, LLVMValueRef vector) {
    LLVMValueRef sum = build_component(r->module, vector, 0);
    for (unsigned i = 1; i < component_count(LLVMTypeOf(vector)); i++)
        sum = build_binary(r->module, operation, sum, build_component(r->module, vector, i));
    return sum;
}

static bool construct(Reader *r) {
    const Type *type = own_type(r);
    if (has_parts(type)) {
        Value *parts = allocate_parts(r, type);
        for (uint32_t i = 0; i < type->count; i++) {
            parts[i] = operand(r, i + 3);
            require(r, parts[i].type == part_type(r, type, i));
        }
        return give_value(r, (Value){.parts = parts});
    }
    LLVMValueRef components[MOST_COMPONENTS];
    uint32_t count = 0;
    for (uint32_t i = 3; i < word_count(r); i++)
        for (uint32_t j = 0; j < operand(r, i).type->count; j++) {
            require(r, count < MOST_COMPONENTS && operand(r, i).type->scalar == type->scalar);
            components[count++] = build_component(r->module, number(r, i), j);
        }
    require(r, count && count == type->count);
    return give(r, build_vector(r->module, components, count));
}

static Value insert(Reader *r, Value whole, Value part, uint32_t position) {
    if (position == word_count(r)) {
        require(r, part.type == whole.type);
        return part;
    }
    uint32_t index = word(r, position);
    const Type *type = part_type(r, whole.type, index);
    require(r, index < whole.type->count && (!whole.llvm || part.type == type));
    if (whole.llvm)
        return (Value){whole.type,
                       LLVMBuildInsertElement(r->builder, whole.llvm, part.llvm, WORD(index), "")};
    Value *parts = memcpy(allocate_parts(r, whole.type), whole.parts, whole.type->count * sizeof *parts);
    parts[index] = insert(r, parts[index], part, position + 1);
    return (Value){whole.type, .parts = parts};
}

static bool shuffle(Reader *r) {
    LLVMValueRef components[MOST_COMPONENTS];
    const Type *type = own_type(r), *first = operand(r, 3).type, *second = operand(r, 4).type;
    require(r, type->llvm && first->scalar == type->scalar && second->scalar == type->scalar);
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t index = word(r, i + 5) < first->count + second->count ? word(r, i + 5) : 0;
        components[i] = index < first->count ? build_component(r->module, number(r, 3), index)
                                             : build_component(r->module, number(r, 4), index - first->count);
    }
    return give(r, build_vector(r->module, components, type->count));
}

// The same value as one of a type that differs only in its decorations.
static Value retype(Reader *r, Value value, const Type *type) {
    if (value.type == type)
        return value;
    require(r, has_parts(type) && value.type->kind == type->kind && value.type->count == type->count);
    Value *parts = allocate_parts(r, type);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = retype(r, value.parts[i], part_type(r, type, i));
    return (Value){type, .parts = parts};
}

bool read_composite(Reader *r) {
    switch (opcode(r)) {
    case SpvOpUndef:
    case SpvOpConstantNull: return give_value(r, zero_value(r, own_type(r)));
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct: return construct(r);
    case SpvOpCompositeExtract: {
        Value value = operand(r, 3);
        for (uint32_t i = 4; i < word_count(r); i++)
            value = index_value(r, value, WORD(word(r, i)));
        return give_value(r, retype(r, value, own_type(r)));
    }
    case SpvOpCompositeInsert:
        return give_value(r, retype(r, insert(r, operand(r, 4), operand(r, 3), 5), own_type(r)));
    case SpvOpVectorShuffle: return shuffle(r);
    case SpvOpVectorExtractDynamic:
        return give_value(r, index_value(r, operand(r, 3), resize(r, number(r, 4), r->module->i32, false)));
    case SpvOpVectorInsertDynamic:
        return give(r, LLVMBuildInsertElement(r->builder, number(r, 3), number(r, 4),
                                              resize(r, number(r, 5), r->module->i32, false), ""));
    case SpvOpCopyObject:
    case SpvOpCopyLogical: return give_value(r, retype(r, operand(r, 3), own_type(r)));
    case SpvOpSelect:
        require(r, operand(r, 3).type->scalar == SCALAR_BOOL && operand(r, 4).type == own_type(r));
        return give_value(r, select_value(r, number(r, 3), operand(r, 4), operand(r, 5)));
    default: return false;
    }
}
