// Builds the operations on parts of a wave from those on all of it.
//
//     before:  lanes = wave_match(x)
//     after:   do { mine = x == wave_read_first(x); lanes = wave_ballot(mine); } while (!mine);
#include "ir/passes/legalize/expand_wave_partitions.h"

#include "ir/build.h"
#include "ir/ops.h"

// Bits are compared, so that a NaN matches itself and the loop ends.
static LLVMValueRef equals_first_lane(Module *module, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    type = same_shape(type, LLVMIntTypeInContext(module->context, component_bits(type)));
    value = LLVMBuildBitCast(module->builder, value, type, "");
    LLVMValueRef same = LLVMBuildICmp(module->builder, LLVMIntEQ, value,
                                      build_op(module, OP_WAVE_READ_FIRST, type, value), "");
    LLVMValueRef all = build_component(module, same, 0);
    for (unsigned i = 1; i < component_count(type); i++)
        all = build_binary(module, LLVMAnd, all, build_component(module, same, i));
    return all;
}

// The result for the lanes that are `inside` the partition of this round.
static LLVMValueRef build_round(Module *module, Op op, LLVMValueRef call, LLVMValueRef inside) {
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef value = op_operand(call, WAVE_VALUE);
    if (op == OP_WAVE_MATCH)
        return build_op(module, OP_WAVE_BALLOT, type, inside);
    if (op == OP_WAVE_MULTI_COUNT_BITS)
        return build_op(module, OP_WAVE_PREFIX_COUNT_BITS, type,
                        build_binary(module, LLVMAnd, inside, value));
    value = LLVMBuildSelect(module->builder, inside, value,
                            reduction_identity(op_constant(call, WAVE_REDUCTION), type), "");
    return build_op(module, OP_WAVE_PREFIX, type, value, op_operand(call, WAVE_REDUCTION));
}

// Each round serves the first remaining lane's partition, whose lanes then leave the loop.
static void expand_partitioned(Module *module, Op op, LLVMValueRef call) {
    position_before(module, call);
    LLVMValueRef key = op_operand(call, op_operand_count(call) - 1);
    if (op != OP_WAVE_MATCH) // the bits of inactive lanes do not count
        key = build_binary(module, LLVMAnd, key,
                           build_op(module, OP_WAVE_BALLOT, LLVMTypeOf(key), const_int(module->i1, true)));
    LLVMBasicBlockRef head = LLVMGetInstructionParent(call), tail = split_block_before(call);
    LLVMBasicBlockRef round = LLVMInsertBasicBlockInContext(module->context, tail, "");
    LLVMPositionBuilderAtEnd(module->builder, head);
    LLVMBuildBr(module->builder, round);
    LLVMPositionBuilderAtEnd(module->builder, round);
    LLVMValueRef inside = equals_first_lane(module, key), result = build_round(module, op, call, inside);
    LLVMBuildCondBr(module->builder, inside, tail, round);
    replace_instruction(call, result);
}

static void expand_quad_vote(Module *module, LLVMValueRef call) {
    position_before(module, call);
    LLVMValueRef vote = op_operand(call, QUAD_CONDITION);
    for (uint32_t direction = 0; direction < 2; direction++)
        vote = build_binary(module, op_constant(call, QUAD_VOTE_ALL) ? LLVMAnd : LLVMOr, vote,
                            build_op(module, OP_QUAD_SWAP, module->i1, vote, const_i32(module, direction)));
    replace_instruction(call, vote);
}

static void expand_wave_partitions(Module *module) {
    static const Op PARTITIONED[] = {OP_WAVE_MATCH, OP_WAVE_MULTI_PREFIX, OP_WAVE_MULTI_COUNT_BITS};
    for (size_t i = 0; i < COUNT_OF(PARTITIONED); i++) {
        ValueVec calls = calls_to(module, PARTITIONED[i]);
        vec_each(call, &calls)
            expand_partitioned(module, PARTITIONED[i], *call);
    }
    ValueVec votes = calls_to(module, OP_QUAD_VOTE);
    vec_each(vote, &votes)
        expand_quad_vote(module, *vote);
}

const Pass expand_wave_partitions_pass = {"expand_wave_partitions", expand_wave_partitions};
