// The instructions and execution modes that the source spells out. The validator judges them.
#include "targets/spirv/writer.h"

static void write_mode(Writer *writer, LLVMValueRef call) {
    Binary *binary = &writer->binary;
    uint32_t mode = op_constant(call, SPIRV_MODE_MODE);
    bool is_for_stencil =
        mode >= SpvExecutionModeStencilRefUnchangedFrontAMD && mode <= SpvExecutionModeStencilRefLessBackAMD;
    if (is_for_stencil || mode == SpvExecutionModeEarlyAndLateFragmentTestsAMD)
        need_extension(binary, "SPV_AMD_shader_early_and_late_fragment_tests", 0);
    if (is_for_stencil || mode == SpvExecutionModeStencilRefReplacingEXT) {
        need_capability(binary, SpvCapabilityStencilExportEXT);
        need_extension(binary, "SPV_EXT_shader_stencil_export", 0);
    }
    WordVec words = {0};
    for (unsigned i = 0; i < op_operand_count(call); i++)
        vec_push(writer->module->arena, &words, op_constant(call, i));
    set_execution_mode(binary, writer->entry_id, WORDS_OF(words));
}

static void add_literal(Writer *writer, WordVec *words, LLVMValueRef value) {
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
    // Control flow belongs to the structurizer.
    if (opcode > SpvOpCodeMask || (opcode >= SpvOpPhi && opcode <= SpvOpUnreachable))
        return refuse(writer, "a vk::ext_instruction with this opcode");
    for (unsigned i = INLINE_SPIRV_OPERANDS; i < op_operand_count(call); i++, literals >>= 1) {
        if (literals & 1)
            add_literal(writer, &words, op_operand(call, i));
        else
            vec_push(arena, &words, operand_id(writer, call, i));
    }
    if (*set || !is_void)
        return write_result(binary, SECTION_CODE, opcode,
                            is_void ? void_type(binary) : result_type(writer, call), WORDS_OF(words));
    write_words(binary, SECTION_CODE, opcode, WORDS_OF(words));
    return 0;
}

Id write_inline_spirv(Writer *writer, Op op, LLVMValueRef call) {
    if (op == OP_SPIRV_INSTRUCTION)
        return write_spelled_instruction(writer, call);
    write_mode(writer, call);
    return 0;
}
