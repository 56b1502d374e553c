// The instructions and execution modes that the source spells out. The validator judges them.
#include "ir/inline_spirv.h"
#include "targets/spirv/implied.h"

static void write_mode(Writer *writer, LLVMValueRef call) {
    Binary *binary = &writer->binary;
    imply_by_mode(binary, op_constant(call, SPIRV_MODE_MODE));
    WordVec words = {0};
    for (unsigned i = 0; i < op_operand_count(call); i++)
        vec_push(writer->module->arena, &words, op_constant(call, i));
    set_execution_mode(binary, SpvOpExecutionMode, writer->entry_id, WORDS_OF(words));
}

// A specialization constant as it is declared, without the code that takes its sign away. Otherwise 0.
static Id declared_spec_constant(Writer *writer, LLVMValueRef value) {
    return op_of(writer->module, value) == OP_SPEC_CONSTANT
               ? spec_constant_id(writer, op_constant(value, SPEC_CONSTANT_INDEX))
               : 0;
}

static void write_mode_with_ids(Writer *writer, LLVMValueRef call) {
    WordVec words = {0};
    vec_push(writer->module->arena, &words, op_constant(call, SPIRV_MODE_MODE));
    for (unsigned i = SPIRV_MODE_ID_CONSTANTS; i < op_operand_count(call); i++) {
        LLVMValueRef operand = op_operand(call, i);
        Id id = LLVMIsConstant(operand) ? value_id(writer, operand) : declared_spec_constant(writer, operand);
        if (!id)
            report_error_at(writer->module, call, "an execution mode's operands must be constants");
        vec_push(writer->module->arena, &words, id);
    }
    set_execution_mode(&writer->binary, SpvOpExecutionModeId, writer->entry_id, WORDS_OF(words));
}

// Scopes, offsets and the like must stay constants.
static Id signed_constant(Writer *writer, LLVMValueRef constant, const DataType *type) {
    WordVec components = {0};
    for (unsigned i = 0; i < component_count(LLVMTypeOf(constant)); i++) {
        LLVMValueRef number = LLVMIsAConstantInt(
            is_vector_type(LLVMTypeOf(constant)) ? LLVMGetAggregateElement(constant, i) : constant);
        vec_push(writer->module->arena, &components,
                 typed_constant(writer, type->scalar, number ? LLVMConstIntGetZExtValue(number) : 0));
    }
    return components.count == 1 ? components.items[0]
                                 : shared_global(&writer->binary, SpvOpConstantComposite,
                                                 declared_type_id(writer, type), WORDS_OF(components));
}

static Id write_retype(Writer *writer, LLVMValueRef call) {
    LLVMValueRef value = op_operand(call, SPIRV_RETYPE_VALUE);
    const DataType *to = spirv_type_of(writer->module, LLVMTypeOf(call)),
                   *from = spirv_type_of(writer->module, LLVMTypeOf(value));
    if ((to ? to : from)->spirv_opcode == SpvOpTypePointer)
        return emit(writer, to ? SpvOpConvertUToPtr : SpvOpConvertPtrToU, result_type(writer, call),
                    value_id(writer, value));
    if (to && to->kind <= DATA_VECTOR && LLVMIsConstant(value))
        return signed_constant(writer, value, to);
    if (to && declared_spec_constant(writer, value) &&
        writer->module->interface.spec_constants.items[op_constant(value, SPEC_CONSTANT_INDEX)].scalar ==
            to->scalar)
        return declared_spec_constant(writer, value);
    return retype(writer, value_id(writer, value), result_type(writer, value), result_type(writer, call));
}

static void add_literal(Writer *writer, WordVec *words, LLVMValueRef value) {
    if (spirv_type_of(writer->module, LLVMTypeOf(value))) { // it stands for its type
        vec_push(writer->module->arena, words, result_type(writer, value));
        return;
    }
    unsigned bits = component_bits(LLVMTypeOf(value));
    if (LLVMIsAConstantFP(value))
        value = LLVMConstBitCast(value, LLVMIntTypeInContext(writer->module->context, bits));
    if (!LLVMIsAConstantInt(value) || is_vector_type(LLVMTypeOf(value))) {
        report_error_at(writer->module, writer->binary.site, "a vk::ext_literal must be a scalar constant");
        return;
    }
    for (unsigned bit = 0; bit < bits; bit += 32)
        vec_push(writer->module->arena, words, (uint32_t)(LLVMConstIntGetZExtValue(value) >> bit));
}

static Id spelled_operand(Writer *writer, LLVMValueRef operand) {
    const Resource *resource = handle_resource(writer->module, operand);
    if (resource)
        return resource_is_buffer(resource) || resource->kind == RESOURCE_POINTEE
                   ? refuse(writer, "a buffer as a value, which is no vk::ext_reference,")
                   : load_descriptor(writer, operand);
    return value_id(writer, operand);
}

static Id write_spelled_instruction(Writer *writer, LLVMValueRef call) {
    Binary *binary = &writer->binary;
    Arena *arena = writer->module->arena;
    const char *set = writer->module->interface.strings.items[op_constant(call, INLINE_SPIRV_SET)];
    uint32_t opcode = op_constant(call, INLINE_SPIRV_OPCODE),
             literals = op_constant(call, SPIRV_INSTRUCTION_LITERALS);
    bool is_void = LLVMTypeOf(call) == writer->module->void_type;
    WordVec words = {0};
    if (*set) {
        vec_push(arena, &words, import_instructions(binary, set));
        vec_push(arena, &words, opcode);
        opcode = SpvOpExtInst;
    }
    imply_by_opcode(binary, opcode);
    // Control flow belongs to the structurizer.
    if (opcode > SpvOpCodeMask || (opcode >= SpvOpPhi && opcode <= SpvOpUnreachable))
        return refuse(writer, "a vk::ext_instruction with this opcode");
    for (unsigned i = INLINE_SPIRV_OPERANDS; i < op_operand_count(call); i++, literals >>= 1) {
        if (literals & 1)
            add_literal(writer, &words, op_operand(call, i));
        else
            vec_push(arena, &words, spelled_operand(writer, op_operand(call, i)));
    }
    if (!is_void && opcode >= SpvOpConstantTrue && opcode <= SpvOpSpecConstantOp)
        return shared_global(binary, opcode, result_type(writer, call), WORDS_OF(words));
    if (*set || !is_void)
        return write_result(binary, SECTION_CODE, opcode,
                            is_void ? void_type(binary) : result_type(writer, call), WORDS_OF(words));
    write_words(binary, SECTION_CODE, opcode, WORDS_OF(words));
    return 0;
}

Id write_inline_spirv(Writer *writer, Op op, LLVMValueRef call) {
    switch (op) {
    case OP_SPIRV_INSTRUCTION: return write_spelled_instruction(writer, call);
    case OP_SPIRV_RETYPE: return write_retype(writer, call);
    case OP_SPIRV_REFERENCE: return write_reference(writer, call);
    case OP_SPIRV_MODE_ID: write_mode_with_ids(writer, call); return 0;
    default: write_mode(writer, call); return 0;
    }
}
