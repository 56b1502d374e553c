// The intrinsics of waves and quads.
#include "frontends/hlsl/intrinsics/intrinsic.h"

#define ACTIVE(name, elements, reduction) \
    {"WaveActive" name, "T: T", LOWER_REDUCE, elements, .op = OP_WAVE_REDUCE, .constant = reduction}
#define MULTI_PREFIX(name, elements, reduction) \
    {"WaveMultiPrefix" name,     "T: T uint4",         LOWER_REDUCE, elements, \
     .op = OP_WAVE_MULTI_PREFIX, .constant = reduction}

const Intrinsic wave_intrinsics[] = {
    {"WaveIsFirstLane", "bool:", LOWER_OP, .op = OP_WAVE_IS_FIRST},
    {"WaveGetLaneIndex", "uint:", LOWER_OP, .op = OP_WAVE_LANE_INDEX},
    {"WaveGetLaneCount", "uint:", LOWER_OP, .op = OP_WAVE_LANE_COUNT},
    {"WaveActiveAnyTrue", "bool: bool", LOWER_OP, .op = OP_WAVE_ANY},
    {"WaveActiveAllTrue", "bool: bool", LOWER_OP, .op = OP_WAVE_ALL},
    {"WaveActiveAllEqual", "boolN: T", LOWER_OP, .op = OP_WAVE_ALL_EQUAL},
    {"WaveActiveBallot", "uint4: bool", LOWER_OP, .op = OP_WAVE_BALLOT},
    {"WaveActiveCountBits", "uint: bool", LOWER_OP, .op = OP_WAVE_COUNT_BITS},
    {"WaveReadLaneAt", "T: T uint", LOWER_OP, .op = OP_WAVE_READ_LANE},
    {"WaveReadLaneFirst", "T: T", LOWER_OP, .op = OP_WAVE_READ_FIRST},
    ACTIVE("Sum", ELEMENTS_NUMBERS, REDUCE_SUM),
    ACTIVE("Product", ELEMENTS_NUMBERS, REDUCE_PRODUCT),
    ACTIVE("Min", ELEMENTS_NUMBERS, REDUCE_MIN),
    ACTIVE("Max", ELEMENTS_NUMBERS, REDUCE_MAX),
    ACTIVE("BitAnd", ELEMENTS_UNSIGNED, REDUCE_AND),
    ACTIVE("BitOr", ELEMENTS_UNSIGNED, REDUCE_OR),
    ACTIVE("BitXor", ELEMENTS_UNSIGNED, REDUCE_XOR),
    {"WavePrefixCountBits", "uint: bool", LOWER_OP, .op = OP_WAVE_PREFIX_COUNT_BITS},
    {"WavePrefixSum", "T: T", LOWER_REDUCE, ELEMENTS_NUMBERS, .op = OP_WAVE_PREFIX, .constant = REDUCE_SUM},
    {"WavePrefixProduct", "T: T", LOWER_REDUCE, ELEMENTS_NUMBERS, .op = OP_WAVE_PREFIX,
     .constant = REDUCE_PRODUCT},
    {"WaveMatch", "uint4: T", LOWER_MATCH, ELEMENTS_NUMBERS, SHAPES_WHOLE, OP_WAVE_MATCH},
    MULTI_PREFIX("Sum", ELEMENTS_NUMBERS, REDUCE_SUM),
    MULTI_PREFIX("Product", ELEMENTS_NUMBERS, REDUCE_PRODUCT),
    MULTI_PREFIX("BitAnd", ELEMENTS_INTEGERS, REDUCE_AND),
    MULTI_PREFIX("BitOr", ELEMENTS_INTEGERS, REDUCE_OR),
    MULTI_PREFIX("BitXor", ELEMENTS_INTEGERS, REDUCE_XOR),
    {"WaveMultiPrefixCountBits", "uint: bool uint4", LOWER_OP, .op = OP_WAVE_MULTI_COUNT_BITS},
    {"QuadReadLaneAt", "T: T uint", LOWER_OP, .op = OP_QUAD_READ_LANE},
    {"QuadReadAcrossX", "T: T", LOWER_OP_WITH_CONSTANT, .op = OP_QUAD_SWAP, .constant = 0},
    {"QuadReadAcrossY", "T: T", LOWER_OP_WITH_CONSTANT, .op = OP_QUAD_SWAP, .constant = 1},
    {"QuadReadAcrossDiagonal", "T: T", LOWER_OP_WITH_CONSTANT, .op = OP_QUAD_SWAP, .constant = 2},
    {"QuadAny", "bool: bool", LOWER_OP_WITH_CONSTANT, .op = OP_QUAD_VOTE, .constant = false},
    {"QuadAll", "bool: bool", LOWER_OP_WITH_CONSTANT, .op = OP_QUAD_VOTE, .constant = true},
    {0},
};
