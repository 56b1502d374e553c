// Types and constants. A specialization constant gets its value here, since types can depend on it.
#include "frontends/spirv/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 255, MOST_LEAVES = 1 << 24, LATER_OP_EXT_INST_WITH_FORWARD_REFS = 4433 };

static Scalar scalar_of(Reader *r) {
    if (opcode(r) == SpvOpTypeBool)
        return SCALAR_BOOL;
    bool is_float = opcode(r) == SpvOpTypeFloat, is_signed = !is_float && word(r, 3);
    switch (word(r, 2)) {
    case 16:
        r->module->interface.native_16bit_types = true;
        need_model(r, 62, "a 16-bit type");
        return is_float ? SCALAR_F16 : is_signed ? SCALAR_I16 : SCALAR_U16;
    case 32: return is_float ? SCALAR_F32 : is_signed ? SCALAR_I32 : SCALAR_U32;
    case 64: return is_float ? SCALAR_F64 : is_signed ? SCALAR_I64 : SCALAR_U64;
    default: refuse_module(r, "numbers of %u bits are not supported", word(r, 2));
    }
}

static void make_number(Reader *r, Type *type, Scalar scalar, uint32_t count) {
    require(r, scalar && count - 1 < MOST_COMPONENTS);
    type->scalar = scalar;
    type->count = count;
    type->stored = vector_of(scalar_llvm_type(r->module, scalar), count);
    type->llvm = scalar == SCALAR_BOOL ? vector_of(r->module->i1, count) : type->stored;
}

static void make_array(Reader *r, Type *type, uint32_t count) {
    type->element = type_of(r, word(r, 2));
    type->count = count;
    type->depth = type->element->depth + 1;
    type->leaves = type->element->leaves * count;
    if (type->element->stored && count)
        type->stored = LLVMArrayType2(type->element->stored, count);
}

static void make_struct(Reader *r, Type *type) {
    type->count = word_count(r) - 2;
    type->members = arena_array(r->arena, const Type *, type->count);
    LLVMTypeRef *stored = arena_array(r->arena, LLVMTypeRef, type->count);
    bool is_storable = true;
    for (uint32_t i = 0; i < type->count; i++) {
        const Type *member = type->members[i] = type_of(r, word(r, i + 2));
        stored[i] = member->stored;
        is_storable &= member->stored != NULL;
        type->leaves += member->leaves;
        if (member->depth >= type->depth)
            type->depth = member->depth + 1;
    }
    if (is_storable)
        type->stored = LLVMStructTypeInContext(r->module->context, stored, type->count, false);
}

static bool read_type(Reader *r) {
    Type type = {opcode(r), .words = r->at, .leaves = 1};
    switch (opcode(r)) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat: make_number(r, &type, scalar_of(r), 1); break;
    case SpvOpTypeVector:
        type.element = type_of(r, word(r, 2));
        make_number(r, &type, type.element->scalar, word(r, 3));
        break;
    case SpvOpTypeMatrix:
        make_array(r, &type, word(r, 3));
        require(r, type.count - 1 < MOST_COMPONENTS && type.element->kind == SpvOpTypeVector);
        break;
    case SpvOpTypeArray:
        if (!constant_of(r, word(r, 3)) || constant_of(r, word(r, 3)) > INT32_MAX)
            refuse_module(r, "an array has the length %d", (int32_t)constant_of(r, word(r, 3)));
        make_array(r, &type, constant_of(r, word(r, 3)));
        break;
    case SpvOpTypeRuntimeArray: make_array(r, &type, 0); break;
    case SpvOpTypeStruct: make_struct(r, &type); break;
    case SpvOpTypePointer: type.element = type_of(r, word(r, 3)); break;
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage: type.element = type_of(r, word(r, 2)); break;
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
    case SpvOpTypeSampler:
    case SpvOpTypeAccelerationStructureKHR:
    case SpvOpTypeRayQueryKHR: break;
    default: return false;
    }
    if (type.depth > MOST_DEPTH)
        refuse_module(r, "types nest more than %d deep", MOST_DEPTH);
    if (type.leaves > MOST_LEAVES) { // only a buffer can hold it
        type.leaves = MOST_LEAVES + 1;
        type.stored = NULL;
    }
    type.id = word(r, 1);
    id_of(r, type.id)->type = arena_copy(r->arena, &type, sizeof type);
    return true;
}

static LLVMValueRef constant_from_bits(Reader *r, const Type *type, uint64_t bits) {
    require(r, type->llvm && type->count == 1);
    unsigned width = component_bits(type->llvm);
    LLVMTypeRef integer = LLVMIntTypeInContext(r->module->context, width);
    return LLVMConstBitCast(LLVMConstInt(integer, bits & UINT64_MAX >> (64 - width), false), type->llvm);
}

// A hexadecimal number gives the bits, whatever the type.
static bool parse_bits(Reader *r, const char *text, const Type *type, uint64_t *bits) {
    unsigned width = component_bits(type->llvm);
    bool is_hexadecimal = strncmp(text, "0x", 2) == 0;
    char *end = NULL;
    errno = 0;
    if (type->scalar == SCALAR_BOOL && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)) {
        *bits = *text == 't';
        return true;
    }
    if (scalar_is_float(type->scalar) && !is_hexadecimal) {
        LLVMValueRef value = LLVMConstReal(type->llvm, strtod(text, &end));
        *bits = LLVMConstIntGetZExtValue(
            LLVMConstBitCast(value, LLVMIntTypeInContext(r->module->context, width)));
        return *text && !*end;
    }
    if (scalar_is_signed(type->scalar) && !is_hexadecimal) {
        int64_t value = strtoll(text, &end, 10);
        *bits = (uint64_t)value & UINT64_MAX >> (64 - width);
        return *text && !*end && !errno && (value < 0 ? ~value : value) >> (width - 1) == 0;
    }
    *bits = strtoull(text, &end, is_hexadecimal ? 16 : 10);
    return *text && *text != '-' && !*end && !errno && *bits >> (width - 1) <= 1;
}

static void apply_settings(Reader *r, const StringVec *settings, const char *name, uint64_t *bits) {
    size_t length = strlen(name);
    vec_each(setting, settings) {
        if (strncmp(*setting, name, length) != 0 || (*setting)[length] != '=')
            continue;
        if (!parse_bits(r, *setting + length + 1, own_type(r), bits))
            refuse_module(r, "'%s' is no %s, as the specialization constant '%s' is", *setting + length + 1,
                          scalar_name(own_type(r)->scalar), name);
        map_put(r->arena, &r->used_settings, *setting, *setting);
    }
}

static bool read_scalar_constant(Reader *r, uint64_t bits) {
    const Options *options = r->module->options;
    const Type *type = own_type(r);
    uint32_t id = decoration(r, word(r, 2), UNSET, SpvDecorationSpecId, UNSET);
    require(r, type->llvm);
    if (id != UNSET) {
        const char *name = id_of(r, word(r, 2))->name;
        name = name && *name ? name : arena_printf(r->arena, "constant%u", id);
        apply_settings(r, &options->spec_constants, arena_printf(r->arena, "%u", id), &bits);
        apply_settings(r, &options->spec_constants, name, &bits);
        apply_settings(r, &options->launch_arguments, name, &bits);
        if (is_for_vulkan(r)) // where a host would take it for one that can still be set
            vec_push(r->arena, &r->module->unlisted_constants, name);
        else
            vec_push(r->arena, &r->module->interface.spec_constants, {name, id, type->scalar, bits});
    }
    return give(r, constant_from_bits(r, type, bits));
}

// It is the instruction that it names, which the builder folds. Its code would lie in a function of its own.
static bool read_constant_operation(Reader *r) {
    const uint32_t *whole = r->at;
    uint32_t count = word_count(r) - 1, *plain = arena_copy(r->arena, whole, word_count(r) * sizeof *whole);
    plain[0] = spirv_first_word(word(r, 3) & SpvOpCodeMask, count);
    memcpy(plain + 3, whole + 4, (count - 3) * sizeof *whole);
    r->at = plain;
    Module *module = r->module;
    LLVMValueRef scratch =
        LLVMAddFunction(module->llvm, "", LLVMFunctionType(module->void_type, NULL, 0, false));
    LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(module->context, scratch, "");
    LLVMPositionBuilderAtEnd(r->builder, block);
    if (!(read_arithmetic(r) || read_composite(r)) || LLVMGetFirstInstruction(block))
        refuse_module(
            r, "a specialization constant cannot be computed: it divides by zero, or its operation is not "
               "supported");
    LLVMClearInsertionPosition(r->builder);
    LLVMDeleteFunction(scratch);
    r->at = whole;
    return true;
}

bool read_declaration(Reader *r) {
    switch ((uint32_t)opcode(r)) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: return read_scalar_constant(r, 1);
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse: return read_scalar_constant(r, 0);
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return read_scalar_constant(r, word(r, 3) | (word_count(r) > 4 ? (uint64_t)word(r, 4) << 32 : 0));
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpConstantNull:
    case SpvOpUndef: return read_composite(r);
    case SpvOpSpecConstantOp: return read_constant_operation(r);
    case SpvOpVariable: vec_push(r->arena, &r->variables, r->at); return true;
    case SpvOpNop:
    case SpvOpCapability:
    case SpvOpExtension:
    case SpvOpExtInstImport:
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpExtInst: // outside a function it has no meaning
    case LATER_OP_EXT_INST_WITH_FORWARD_REFS: return true;
    default: return read_type(r);
    }
}
