// The intrinsics of waves and quads.
#include "frontends/hlsl/intrinsics/lowering.h"

static LLVMValueRef lower_reduce(IntrinsicCall *call) {
    Reduction reduction = call->row->constant;
    if (base_info[call->base].is_unsigned && (reduction == REDUCE_MIN || reduction == REDUCE_MAX))
        reduction += REDUCE_UMIN - REDUCE_MIN;
    LLVMValueRef operands[] = {call->values[0], const_i32(call->module, reduction), call->values[1]};
    return build_op_array(call->module, call->row->op, call->result, operands, call->count + 1);
}

static LLVMValueRef lower_match(IntrinsicCall *call) {
    LLVMValueRef lanes = NULL;
    for (uint32_t row = 0; row < argument_type(call, 0)->rows; row++) {
        LLVMValueRef equal =
            build_op(call->module, OP_WAVE_MATCH, call->result, number_row(call->e, call->values[0], row));
        lanes = lanes ? build_binary(call->module, LLVMAnd, lanes, equal) : equal;
    }
    return lanes;
}

#define ACTIVE(name, elements, reduction) \
    {"WaveActive" name, "T: T", lower_reduce, elements, .op = OP_WAVE_REDUCE, .constant = reduction}
#define MULTI_PREFIX(name, elements, reduction) \
    {"WaveMultiPrefix" name,     "T: T uint4",         lower_reduce, elements, \
     .op = OP_WAVE_MULTI_PREFIX, .constant = reduction}

const Intrinsic wave_intrinsics[] = {
    {"WaveIsFirstLane", "bool:", lower_op, .op = OP_WAVE_IS_FIRST},
    {"WaveGetLaneIndex", "uint:", lower_op, .op = OP_WAVE_LANE_INDEX},
    {"WaveGetLaneCount", "uint:", lower_op, .op = OP_WAVE_LANE_COUNT},
    {"WaveActiveAnyTrue", "bool: bool", lower_op, .op = OP_WAVE_ANY},
    {"WaveActiveAllTrue", "bool: bool", lower_op, .op = OP_WAVE_ALL},
    {"WaveActiveAllEqual", "boolN: T", lower_op, .op = OP_WAVE_ALL_EQUAL},
    {"WaveActiveBallot", "uint4: bool", lower_op, .op = OP_WAVE_BALLOT},
    {"WaveActiveCountBits", "uint: bool", lower_op, .op = OP_WAVE_COUNT_BITS},
    {"WaveReadLaneAt", "T: T uint", lower_op, .op = OP_WAVE_READ_LANE},
    {"WaveReadLaneFirst", "T: T", lower_op, .op = OP_WAVE_READ_FIRST},
    ACTIVE("Sum", ELEMENTS_NUMBERS, REDUCE_SUM),
    ACTIVE("Product", ELEMENTS_NUMBERS, REDUCE_PRODUCT),
    ACTIVE("Min", ELEMENTS_NUMBERS, REDUCE_MIN),
    ACTIVE("Max", ELEMENTS_NUMBERS, REDUCE_MAX),
    ACTIVE("BitAnd", ELEMENTS_UNSIGNED, REDUCE_AND),
    ACTIVE("BitOr", ELEMENTS_UNSIGNED, REDUCE_OR),
    ACTIVE("BitXor", ELEMENTS_UNSIGNED, REDUCE_XOR),
    {"WavePrefixCountBits", "uint: bool", lower_op, .op = OP_WAVE_PREFIX_COUNT_BITS},
    {"WavePrefixSum", "T: T", lower_reduce, ELEMENTS_NUMBERS, .op = OP_WAVE_PREFIX, .constant = REDUCE_SUM},
    {"WavePrefixProduct", "T: T", lower_reduce, ELEMENTS_NUMBERS, .op = OP_WAVE_PREFIX,
     .constant = REDUCE_PRODUCT},
    {"WaveMatch", "uint4: T", lower_match, ELEMENTS_NUMBERS, SHAPES_WHOLE, OP_WAVE_MATCH},
    MULTI_PREFIX("Sum", ELEMENTS_NUMBERS, REDUCE_SUM),
    MULTI_PREFIX("Product", ELEMENTS_NUMBERS, REDUCE_PRODUCT),
    MULTI_PREFIX("BitAnd", ELEMENTS_INTEGERS, REDUCE_AND),
    MULTI_PREFIX("BitOr", ELEMENTS_INTEGERS, REDUCE_OR),
    MULTI_PREFIX("BitXor", ELEMENTS_INTEGERS, REDUCE_XOR),
    {"WaveMultiPrefixCountBits", "uint: bool uint4", lower_op, .op = OP_WAVE_MULTI_COUNT_BITS},
    {"QuadReadLaneAt", "T: T uint", lower_op, .op = OP_QUAD_READ_LANE},
    {"QuadReadAcrossX", "T: T", lower_op_with_constant, .op = OP_QUAD_SWAP, .constant = 0},
    {"QuadReadAcrossY", "T: T", lower_op_with_constant, .op = OP_QUAD_SWAP, .constant = 1},
    {"QuadReadAcrossDiagonal", "T: T", lower_op_with_constant, .op = OP_QUAD_SWAP, .constant = 2},
    {"QuadAny", "bool: bool", lower_op_with_constant, .op = OP_QUAD_VOTE, .constant = false},
    {"QuadAll", "bool: bool", lower_op_with_constant, .op = OP_QUAD_VOTE, .constant = true},
    {0},
};
