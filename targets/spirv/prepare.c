// Rewrites what Vulkan has only in another form.
//
//     before:  kiln.discard(%c)
//     after:   if (%c) { kiln.discard(%c); unreachable }
#include "targets/spirv/prepare.h"

#include "ir/build.h"
#include "ir/inline_spirv.h"
#include "ir/llvm_shim.h"
#include "ir/ops.h"
#include "targets/spirv/helper_lanes.h"

#include <string.h>

// The call is a terminator in SPIR-V, so nothing may follow it.
static void end_block_after(Module *module, LLVMValueRef call) {
    split_block_before(LLVMGetNextInstruction(call));
    LLVMPositionBuilderAtEnd(module->builder, LLVMGetInstructionParent(call));
    LLVMBuildUnreachable(module->builder);
}

static void branch_around_discard(Module *module, LLVMValueRef discard, bool demotes) {
    LLVMValueRef condition = op_operand(discard, DISCARD_CONDITION);
    if (LLVMIsNull(condition)) {
        LLVMInstructionEraseFromParent(discard);
        return;
    }
    if (!LLVMIsAConstantInt(condition)) {
        LLVMBasicBlockRef head = LLVMGetInstructionParent(discard),
                          tail = llvm_split_block(LLVMGetNextInstruction(discard));
        LLVMBasicBlockRef taken = split_block_before(discard);
        LLVMPositionBuilderAtEnd(module->builder, head);
        LLVMBuildCondBr(module->builder, condition, taken, tail);
    }
    if (!demotes)
        end_block_after(module, discard);
}

// `high` is NULL unless there are 64 bits.
static LLVMValueRef low_word(Module *module, LLVMValueRef x, LLVMValueRef *high) {
    LLVMTypeRef type = LLVMTypeOf(x), words = same_shape(type, module->i32);
    *high = component_bits(type) == 64
                ? LLVMBuildTrunc(module->builder, LLVMBuildLShr(module->builder, x, const_int(type, 32), ""),
                                 words, "")
                : NULL;
    return LLVMBuildIntCast2(module->builder, x, words, false, "");
}

// Vulkan counts, reverses and finds the bits of 32-bit integers only.
static LLVMValueRef count_in_words(Module *module, LLVMValueRef x) {
    LLVMValueRef high, low = low_word(module, x, &high),
                       count = build_intrinsic(module, "llvm.ctpop", LLVMTypeOf(low), low);
    if (high)
        count = LLVMBuildAdd(module->builder, count,
                             build_intrinsic(module, "llvm.ctpop", LLVMTypeOf(low), high), "");
    return LLVMBuildIntCast2(module->builder, count, LLVMTypeOf(x), false, "");
}

static LLVMValueRef reverse_in_words(Module *module, LLVMValueRef x) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef high, low = low_word(module, x, &high);
    LLVMTypeRef type = LLVMTypeOf(x), words = LLVMTypeOf(low);
    low = build_intrinsic(module, "llvm.bitreverse", words, low);
    if (!high)
        return LLVMBuildTrunc(
            builder, LLVMBuildLShr(builder, low, const_int(words, 32 - component_bits(type)), ""), type, "");
    high = LLVMBuildZExt(builder, build_intrinsic(module, "llvm.bitreverse", words, high), type, "");
    return LLVMBuildOr(builder,
                       LLVMBuildShl(builder, LLVMBuildZExt(builder, low, type, ""), const_int(type, 32), ""),
                       high, "");
}

// An empty word gives -1, which loses as the least unsigned number and as the greatest signed one.
static LLVMValueRef find_in_words(Module *module, Op op, LLVMValueRef x) {
    LLVMValueRef high, low = low_word(module, x, &high);
    LLVMTypeRef words = LLVMTypeOf(low);
    low = build_op(module, op, words, low);
    high = LLVMBuildOr(module->builder, build_op(module, op, words, high), const_int(words, 32), "");
    return build_intrinsic(module, op == OP_FIRST_BIT_LOW ? "llvm.umin" : "llvm.smax", words, low, high);
}

// Vulkan cannot ask where a sample lies, so this assumes the standard patterns, as dxc does.
static LLVMValueRef standard_sample_position(Module *module, LLVMValueRef call) {
    enum { STEPS = 16, MOST_SAMPLES = 16 };
    // For 2, 4, 8 and 16 samples, each pattern starting at its count; in sixteenths of a pixel.
    static const int8_t POSITIONS[2 * MOST_SAMPLES][2] = {
        {0, 0},  {0, 0},   {4, 4},   {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},
        {1, -3}, {-1, 3},  {5, 1},   {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7},
        {1, 1},  {-1, -3}, {-3, 2},  {4, -1},  {-5, -2}, {2, 5},   {5, 3},  {3, -5},
        {-2, 6}, {0, -7},  {-4, -6}, {-6, 4},  {-8, 0},  {7, -4},  {6, 7},  {-7, -8}};
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef pair = LLVMTypeOf(call);
    LLVMValueRef entries[COUNT_OF(POSITIONS)];
    for (size_t i = 0; i < COUNT_OF(POSITIONS); i++)
        entries[i] = LLVMConstVector(VALUE_LIST(const_float(module->f32, POSITIONS[i][0] / (double)STEPS),
                                                const_float(module->f32, POSITIONS[i][1] / (double)STEPS)));
    LLVMValueRef content = LLVMConstArray2(pair, entries, COUNT_OF(entries));
    LLVMValueRef table =
        LLVMAddGlobalInAddressSpace(module->llvm, LLVMTypeOf(content), "sample_positions", SPACE_CONSTANT);
    LLVMSetInitializer(table, content);
    LLVMValueRef count = build_op(module, OP_TEXTURE_LEVELS, module->i32, op_operand(call, ACCESSED_HANDLE)),
                 sample = op_operand(call, SAMPLE_POSITION_SAMPLE);
    LLVMValueRef is_known =
        LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntULT, sample, count, ""),
                     LLVMBuildICmp(builder, LLVMIntULE, count, const_i32(module, MOST_SAMPLES), ""), "");
    LLVMValueRef index = LLVMBuildSelect(builder, is_known, LLVMBuildAdd(builder, count, sample, ""),
                                         const_i32(module, 0), "");
    return LLVMBuildLoad2(
        builder, pair,
        LLVMBuildGEP2(builder, LLVMTypeOf(content), table, VALUE_LIST(const_i32(module, 0), index), ""), "");
}

// A ray query is a variable, and variables are declared in the first block.
static void move_to_entry(Module *module, LLVMValueRef query, LLVMValueRef function) {
    LLVMInstructionRemoveFromParent(query);
    LLVMPositionBuilderBefore(module->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMInsertIntoBuilder(module->builder, query);
}

// OpSelect takes few of the types that a source can spell, and OpPhi takes all.
static void branch_for_selection(Module *module, LLVMValueRef selection) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(selection), tail = split_block_before(selection),
                      taken = LLVMInsertBasicBlockInContext(module->context, tail, "");
    LLVMPositionBuilderAtEnd(module->builder, head);
    LLVMBuildCondBr(module->builder, LLVMGetOperand(selection, 0), taken, tail);
    LLVMPositionBuilderAtEnd(module->builder, taken);
    LLVMBuildBr(module->builder, tail);
    LLVMValueRef phi = prepend_phi(module, tail, LLVMTypeOf(selection), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){LLVMGetOperand(selection, 1), LLVMGetOperand(selection, 2)},
                    (LLVMBasicBlockRef[]){taken, head}, 2);
    replace_instruction(selection, phi);
}

static void prepare_call(Module *module, LLVMValueRef function, LLVMValueRef call, bool demotes) {
    Op op = op_of(module, call);
    const char *intrinsic = op == OP_NONE ? intrinsic_name(call) : NULL;
    position_before(module, call);
    if (op == OP_DISCARD)
        branch_around_discard(module, call, demotes);
    else if (op == OP_IGNORE_HIT || op == OP_ACCEPT_HIT_AND_END || op == OP_DISPATCH_MESH)
        end_block_after(module, call);
    else if (op == OP_RAY_QUERY)
        move_to_entry(module, call, function);
    else if (op == OP_SAMPLE_POSITION && op_operand(call, ACCESSED_HANDLE))
        replace_instruction(call, standard_sample_position(module, call));
    else if ((op == OP_FIRST_BIT_LOW || op == OP_FIRST_BIT_HIGH) &&
             component_bits(LLVMTypeOf(op_operand(call, 0))) == 64)
        replace_instruction(call, find_in_words(module, op, op_operand(call, 0)));
    else if (intrinsic && strcmp(intrinsic, "ctpop") == 0 && component_bits(LLVMTypeOf(call)) != 32)
        replace_instruction(call, count_in_words(module, op_operand(call, 0)));
    else if (intrinsic && strcmp(intrinsic, "bitreverse") == 0 && component_bits(LLVMTypeOf(call)) != 32)
        replace_instruction(call, reverse_in_words(module, op_operand(call, 0)));
}

static void prepare_for_vulkan(Module *module) {
    bool demotes = discard_demotes(module);
    each_function(function, module->llvm) {
        ValueVec calls = {0}, selections = {0};
        each_instruction_in(instruction, function)
            if (LLVMIsACallInst(instruction))
                vec_push(module->arena, &calls, instruction);
            else if (LLVMIsASelectInst(instruction) && spirv_type_of(module, LLVMTypeOf(instruction)))
                vec_push(module->arena, &selections, instruction);
        while (selections.count)
            branch_for_selection(module, vec_pop(&selections));
        while (calls.count)
            prepare_call(module, function, vec_pop(&calls), demotes);
    }
}

const Pass prepare_for_vulkan_pass = {"prepare_for_vulkan", prepare_for_vulkan};
