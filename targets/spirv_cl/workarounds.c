// Keeps from LLVM's SPIR-V back end what it gets wrong, and mends what is left in its binary.
//
// avoid_back_end_faults
//     before:  select i1 %c, <4 x float> %a, <4 x float> %b
//     after:   select <4 x i1> <%c, %c, %c, %c>, <4 x float> %a, <4 x float> %b
#include "targets/spirv_cl/workarounds.h"

#include "formats/spirv/instructions.h"
#include "ir/back_end/retarget_shim.h"
#include "ir/build.h"
#include "ir/builtins/lowering.h"
#include "ir/llvm_shim.h"
#include "ir/values.h"

#include <string.h>

// With AllowRecip, PoCL refines an estimate of such a quotient, which makes NaN of a root of 0 or infinity.
static bool divides_by_root(LLVMValueRef instruction) {
    const char *divisor = LLVMGetInstructionOpcode(instruction) == LLVMFDiv
                              ? intrinsic_name(LLVMGetOperand(instruction, 1))
                              : NULL;
    return divisor && strcmp(divisor, "sqrt") == 0;
}

// The back end writes Fast, which allows everything, for `reassoc` alone.
static void limit_fast_math(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(instruction, function) {
            if (!LLVMCanValueUseFastMathFlags(instruction))
                continue;
            LLVMFastMathFlags flags = LLVMGetFastMathFlags(instruction);
            if (!(flags & LLVMFastMathNoInfs) && divides_by_root(instruction))
                flags &= ~(LLVMFastMathFlags)LLVMFastMathAllowReciprocal;
            if (flags != LLVMFastMathAll)
                llvm_replace_fast_math(instruction, flags & ~(LLVMFastMathFlags)LLVMFastMathAllowReassoc);
        }
}

// The builder would fold an address that is constant, so the pointer goes in afterwards.
static void retype_pointer(Module *module, LLVMValueRef call, unsigned operand, LLVMTypeRef type,
                           unsigned depth) {
    LLVMValueRef pointer = LLVMGetOperand(call, operand),
                 zeros[] = {const_i32(module, 0), const_i32(module, 0)};
    position_before(module, call);
    LLVMValueRef stand_in = LLVMBuildFreeze(module->builder, pointer, "");
    LLVMSetOperand(call, operand, LLVMBuildInBoundsGEP2(module->builder, type, stand_in, zeros, depth, ""));
    replace_instruction(stand_in, pointer);
}

// It leaves a pointer with the type of its variable, where printf wants one to characters, and vector
// loads and stores one to components.
static void retype_builtin_pointers(Module *module, LLVMValueRef call) {
    const char *name = demangle_builtin(module->arena, name_of(called_function(call))).base;
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; strcmp(name, "printf") == 0 && i < count; i++)
        if (LLVMIsAGlobalVariable(LLVMGetOperand(call, i)))
            retype_pointer(module, call, i, LLVMGlobalGetValueType(LLVMGetOperand(call, i)), 2);
    bool loads = strncmp(name, "vload", strlen("vload")) == 0,
         stores = strncmp(name, "vstore", strlen("vstore")) == 0;
    if (!(loads || stores) || count < 2)
        return;
    LLVMTypeRef moved = component_type(LLVMTypeOf(loads ? call : LLVMGetOperand(call, 0)));
    retype_pointer(module, call, count - 1, strstr(name, "_half") ? module->f16 : moved, 1);
}

// Before SPIR-V 1.4, a selection between vectors needs a condition for each component.
static void widen_conditions(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(select, function)
            if (LLVMIsASelectInst(select) && !is_vector_type(LLVMTypeOf(LLVMGetOperand(select, 0)))) {
                position_before(module, select);
                LLVMSetOperand(
                    select, 0,
                    build_splat(module, LLVMGetOperand(select, 0), component_count(LLVMTypeOf(select))));
            }
}

// The back end turns two of these into a mask, in a type that it picks by mistake.
static void separate_width_changes(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(second, function)
            if (is_width_change(second) && is_width_change(LLVMGetOperand(second, 0))) {
                position_before(module, second);
                LLVMSetOperand(second, 0, LLVMBuildFreeze(module->builder, LLVMGetOperand(second, 0), ""));
            }
}

// OpenCL has no instruction for it: swap neighbouring bits, then pairs, and so on.
static void expand_bit_reversals(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(call, function) {
            if (!intrinsic_name(call) || strcmp(intrinsic_name(call), "bitreverse") != 0)
                continue;
            position_before(module, call);
            LLVMTypeRef type = LLVMTypeOf(call);
            LLVMValueRef value = LLVMGetOperand(call, 0);
            for (unsigned width = 1; width < component_bits(type); width *= 2) {
                uint64_t lower_of_each_pair =
                    UINT64_MAX / (((uint64_t)1 << width) + 1) >> (64 - component_bits(type));
                LLVMValueRef mask = const_int(type, lower_of_each_pair), shift = const_int(type, width);
                value = build_binary(
                    module, LLVMOr,
                    build_binary(module, LLVMShl, build_binary(module, LLVMAnd, value, mask), shift),
                    build_binary(module, LLVMAnd, build_binary(module, LLVMLShr, value, shift), mask));
            }
            replace_instruction(call, value);
        }
}

// SPIR-V counts channel types and orders from 0, and the back end knows only the first query. So both become
// that one, and repair_binary tells them apart by what is added.
enum { FIRST_CHANNEL_ORDER = 0x10b0, FIRST_CHANNEL_TYPE = 0x10d0 };

static void rebase_channel_query(Module *module, LLVMValueRef call) {
    LLVMValueRef callee = called_function(call);
    BuiltinName name = demangle_builtin(module->arena, name_of(callee));
    bool asks_order = strcmp(name.base, "get_image_channel_order") == 0;
    if (!asks_order && strcmp(name.base, "get_image_channel_data_type") != 0)
        return;
    name.base = "get_image_channel_data_type";
    position_before(module, call);
    LLVMValueRef index =
        build_builtin_call(module, &name, module->i32, (LLVMValueRef[]){LLVMGetOperand(call, 0)});
    LLVMValueRef first = const_i32(module, asks_order ? FIRST_CHANNEL_ORDER : FIRST_CHANNEL_TYPE);
    replace_instruction(call,
                        LLVMBuildFreeze(module->builder, build_binary(module, LLVMAdd, index, first), ""));
}

static void restore_order_queries(uint32_t *words, uint32_t count) {
    enum { RESULT = 2, FIRST_OPERAND, SECOND_OPERAND };
    uint32_t *query = NULL, word_type = 0, first_order = 0;
    each_spirv_instruction(at, words, count) {
        uint32_t *instruction = words + at;
        SpvOp opcode = spirv_opcode(instruction);
        if (opcode == SpvOpTypeInt && instruction[2] == 32)
            word_type = instruction[1];
        else if (opcode == SpvOpConstant && instruction[1] == word_type &&
                 instruction[FIRST_OPERAND] == FIRST_CHANNEL_ORDER)
            first_order = instruction[RESULT];
        else if (opcode == SpvOpImageQueryFormat)
            query = instruction;
        else if (opcode == SpvOpIAdd && query && instruction[FIRST_OPERAND] == query[RESULT] &&
                 instruction[SECOND_OPERAND] == first_order)
            *query = spirv_first_word(SpvOpImageQueryOrder, spirv_length(query));
    }
}

bool computes_with_halves(Module *module) {
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            for (int i = -1; i < LLVMGetNumOperands(instruction); i++)
                if (component_type(LLVMTypeOf(i < 0 ? instruction : LLVMGetOperand(instruction, i))) ==
                    module->f16)
                    return true;
    return false;
}

// The back end gives an event's null constant an operand too many, and asks for half arithmetic where
// there are only pointers to halves.
void repair_binary(Bytes *binary, bool strips_names, bool has_halves) {
    enum { NULL_CONSTANT_WORDS = 3 };
    uint32_t *words = (uint32_t *)binary->items, count = binary->count / sizeof *words, kept = HEADER_WORDS;
    restore_order_queries(words, count);
    each_spirv_instruction(at, words, count) {
        SpvOp opcode = spirv_opcode(words + at);
        if (strips_names && (opcode == SpvOpName || opcode == SpvOpMemberName))
            continue;
        if (opcode == SpvOpCapability && words[at + 1] == SpvCapabilityFloat16 && !has_halves)
            words[at + 1] = SpvCapabilityFloat16Buffer;
        uint32_t right_length = opcode == SpvOpConstantNull ? NULL_CONSTANT_WORDS : spirv_length(words + at);
        memmove(words + kept, words + at, right_length * sizeof *words);
        words[kept] = spirv_first_word(opcode, right_length);
        kept += right_length;
    }
    binary->count = kept * sizeof *words;
}

static void avoid_back_end_faults(Module *module) {
    each_function(function, module->llvm)
        fold_constant_operands(function);
    expand_bit_reversals(module);
    limit_fast_math(module);
    widen_conditions(module);
    separate_width_changes(module);
    each_function(function, module->llvm)
        each_instruction_in(call, function)
            if (called_function(call) && LLVMIsDeclaration(called_function(call))) {
                retype_builtin_pointers(module, call);
                rebase_channel_query(module, call);
            }
    each_function(function, module->llvm)
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
}

const Pass avoid_back_end_faults_pass = {"avoid_back_end_faults", avoid_back_end_faults};
