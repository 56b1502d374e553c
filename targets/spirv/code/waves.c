// Wave and quad operations, as subgroup instructions.
#include "targets/spirv/writer.h"

enum { MOST_COMPONENTS = 4 };

// For integers, floats and booleans.
static const SpvOp REDUCTIONS[][3] = {
    [REDUCE_SUM] = {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformFAdd, SpvOpGroupNonUniformLogicalOr},
    [REDUCE_PRODUCT] = {SpvOpGroupNonUniformIMul, SpvOpGroupNonUniformFMul, SpvOpGroupNonUniformLogicalAnd},
    [REDUCE_MIN] = {SpvOpGroupNonUniformSMin, SpvOpGroupNonUniformFMin, SpvOpGroupNonUniformLogicalAnd},
    [REDUCE_MAX] = {SpvOpGroupNonUniformSMax, SpvOpGroupNonUniformFMax, SpvOpGroupNonUniformLogicalOr},
    [REDUCE_UMIN] = {SpvOpGroupNonUniformUMin, SpvOpGroupNonUniformFMin, SpvOpGroupNonUniformLogicalAnd},
    [REDUCE_UMAX] = {SpvOpGroupNonUniformUMax, SpvOpGroupNonUniformFMax, SpvOpGroupNonUniformLogicalOr},
    [REDUCE_AND] = {SpvOpGroupNonUniformBitwiseAnd, SpvOpNop, SpvOpGroupNonUniformLogicalAnd},
    [REDUCE_OR] = {SpvOpGroupNonUniformBitwiseOr, SpvOpNop, SpvOpGroupNonUniformLogicalOr},
    [REDUCE_XOR] = {SpvOpGroupNonUniformBitwiseXor, SpvOpNop, SpvOpGroupNonUniformLogicalXor},
};

// The operations whose operands carry over as they are.
static const struct {
    SpvOp instruction;
    SpvCapability capability;
} DIRECT[OP_COUNT] = {
    [OP_WAVE_IS_FIRST] = {SpvOpGroupNonUniformElect, SpvCapabilityGroupNonUniform},
    [OP_WAVE_ANY] = {SpvOpGroupNonUniformAny, SpvCapabilityGroupNonUniformVote},
    [OP_WAVE_ALL] = {SpvOpGroupNonUniformAll, SpvCapabilityGroupNonUniformVote},
    [OP_WAVE_BALLOT] = {SpvOpGroupNonUniformBallot, SpvCapabilityGroupNonUniformBallot},
    [OP_WAVE_READ_LANE] = {SpvOpGroupNonUniformShuffle, SpvCapabilityGroupNonUniformShuffle},
    [OP_WAVE_READ_FIRST] = {SpvOpGroupNonUniformBroadcastFirst, SpvCapabilityGroupNonUniformBallot},
    [OP_QUAD_READ_LANE] = {SpvOpGroupNonUniformQuadBroadcast, SpvCapabilityGroupNonUniformQuad},
    [OP_QUAD_SWAP] = {SpvOpGroupNonUniformQuadSwap, SpvCapabilityGroupNonUniformQuad},
};

static Id write_reduction(Writer *writer, Op op, LLVMValueRef call, Id scope) {
    LLVMTypeRef type = LLVMTypeOf(call);
    unsigned kind = component_bits(type) == 1 ? 2 : is_float_type(type);
    if (op_constant(call, WAVE_REDUCTION) >= COUNT_OF(REDUCTIONS))
        return refuse(writer, "this reduction");
    need_capability(&writer->binary, SpvCapabilityGroupNonUniformArithmetic);
    return emit(writer, REDUCTIONS[op_constant(call, WAVE_REDUCTION)][kind], type_id(writer, type), scope,
                op == OP_WAVE_REDUCE ? SpvGroupOperationReduce : SpvGroupOperationExclusiveScan,
                operand_id(writer, call, WAVE_VALUE));
}

static Id write_all_equal(Writer *writer, LLVMValueRef call, Id scope) {
    Id votes[MOST_COMPONENTS];
    unsigned count = component_count(LLVMTypeOf(call));
    need_capability(&writer->binary, SpvCapabilityGroupNonUniformVote);
    for (unsigned i = 0; i < count; i++)
        votes[i] = emit(writer, SpvOpGroupNonUniformAllEqual, bool_type(&writer->binary), scope,
                        component_id(writer, op_operand(call, WAVE_VALUE), i));
    return emit_vector(writer, result_type(writer, call), votes, count);
}

// OpGroupNonUniformQuadBroadcast needs the same index across the quad; Direct3D does not.
static Id write_varying_quad_read(Writer *writer, LLVMValueRef call, Id scope) {
    Id uint = uint_type(&writer->binary);
    need_capability(&writer->binary, SpvCapabilityGroupNonUniformShuffle);
    Id first = emit(writer, SpvOpBitwiseAnd, uint,
                    load_builtin(writer, SpvBuiltInSubgroupLocalInvocationId, uint), number_id(writer, ~3U));
    Id lane = emit(writer, SpvOpIAdd, uint, first, operand_id(writer, call, QUAD_LANE));
    return emit(writer, SpvOpGroupNonUniformShuffle, result_type(writer, call), scope,
                operand_id(writer, call, QUAD_VALUE), lane);
}

Id write_wave_op(Writer *writer, Op op, LLVMValueRef call) {
    Binary *binary = &writer->binary;
    Id type = result_type(writer, call), scope = number_id(writer, SpvScopeSubgroup);
    need_capability(binary, SpvCapabilityGroupNonUniform);
    writer->uses_quads |= op_is(op, FAMILY_QUAD);
    switch (op) {
    case OP_WAVE_LANE_INDEX: return load_builtin(writer, SpvBuiltInSubgroupLocalInvocationId, type);
    case OP_WAVE_LANE_COUNT: return load_builtin(writer, SpvBuiltInSubgroupSize, type);
    case OP_WAVE_ALL_EQUAL: return write_all_equal(writer, call, scope);
    case OP_WAVE_REDUCE:
    case OP_WAVE_PREFIX: return write_reduction(writer, op, call, scope);
    case OP_WAVE_COUNT_BITS:
    case OP_WAVE_PREFIX_COUNT_BITS:
        need_capability(binary, SpvCapabilityGroupNonUniformBallot);
        return emit(writer, SpvOpGroupNonUniformBallotBitCount, type, scope,
                    op == OP_WAVE_COUNT_BITS ? SpvGroupOperationReduce : SpvGroupOperationExclusiveScan,
                    emit(writer, SpvOpGroupNonUniformBallot, vector_type(binary, type, MOST_COMPONENTS),
                         scope, operand_id(writer, call, WAVE_CONDITION)));
    default: break;
    }
    if (op == OP_QUAD_READ_LANE && !LLVMIsConstant(op_operand(call, QUAD_LANE)))
        return write_varying_quad_read(writer, call, scope);
    uint32_t operands[3] = {scope};
    for (unsigned i = 0; i < op_operand_count(call); i++)
        operands[1 + i] = operand_id(writer, call, i);
    need_capability(binary, DIRECT[op].capability);
    return write_result(binary, SECTION_CODE, DIRECT[op].instruction, type,
                        (Words){operands, 1 + op_operand_count(call)});
}
