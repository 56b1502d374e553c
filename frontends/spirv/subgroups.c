// Subgroup operations become those of waves. What Direct3D lacks is a loop over the lanes.
#include "frontends/spirv/reader.h"

enum { WORD_BITS = 32, LATER_OP_QUAD_ALL = 5110, LATER_OP_QUAD_ANY = 5111 };

static LLVMValueRef own_lane(Reader *r) {
    return build_nullary_op(r->module, OP_WAVE_LANE_INDEX, r->module->i32);
}

static LLVMValueRef lane_count(Reader *r) {
    return build_nullary_op(r->module, OP_WAVE_LANE_COUNT, r->module->i32);
}

static LLVMValueRef ballot(Reader *r, LLVMValueRef condition) {
    return build_op(r->module, OP_WAVE_BALLOT, vector_of(r->module->i32, MOST_COMPONENTS), condition);
}

static LLVMValueRef lane_operand(Reader *r, uint32_t position) {
    return resize(r, number(r, position), r->module->i32, false);
}

LLVMValueRef lanes_below(Reader *r, LLVMValueRef lane) {
    LLVMValueRef words[MOST_COMPONENTS], own_word = BINARY(UDiv, lane, WORD(WORD_BITS));
    LLVMValueRef some = BINARY(Sub, BINARY(Shl, WORD(1), BINARY(And, lane, WORD(WORD_BITS - 1))), WORD(1));
    for (uint32_t i = 0; i < MOST_COMPONENTS; i++) {
        words[i] = SELECT(COMPARE(EQ, own_word, WORD(i)), some, WORD(0));
        words[i] = SELECT(COMPARE(UGT, own_word, WORD(i)), WORD(UINT32_MAX), words[i]);
    }
    return build_vector(r->module, words, MOST_COMPONENTS);
}

static LLVMValueRef has_lane(Reader *r, LLVMValueRef mask, LLVMValueRef lane) {
    LLVMValueRef which = BINARY(And, BINARY(UDiv, lane, WORD(WORD_BITS)), WORD(MOST_COMPONENTS - 1));
    LLVMValueRef bits = LLVMBuildExtractElement(r->builder, mask, which, "");
    return COMPARE(NE, BINARY(And, BINARY(LShr, bits, BINARY(And, lane, WORD(WORD_BITS - 1))), WORD(1)),
                   WORD(0));
}

// The lanes that a reduction or a scan takes in.
static LLVMValueRef lanes_of(Reader *r, uint32_t operation) {
    bool is_inclusive = operation == SpvGroupOperationInclusiveScan ||
                        operation == SpvGroupOperationPartitionedInclusiveScanNV;
    bool is_exclusive = operation == SpvGroupOperationExclusiveScan ||
                        operation == SpvGroupOperationPartitionedExclusiveScanNV;
    LLVMValueRef lanes = lanes_below(r, is_inclusive   ? BINARY(Add, own_lane(r), WORD(1))
                                        : is_exclusive ? own_lane(r)
                                                       : lane_count(r));
    if (operation == SpvGroupOperationClusteredReduce) {
        uint32_t size = constant_of(r, word(r, 6));
        LLVMValueRef first = BINARY(And, own_lane(r), WORD(-size)), before = lanes_below(r, first);
        return BINARY(Xor, lanes_below(r, BINARY(Add, first, WORD(size))), before);
    }
    return operation >= SpvGroupOperationPartitionedReduceNV ? BINARY(And, lanes, number(r, 6)) : lanes;
}

static LLVMValueRef count_lanes(Reader *r) {
    LLVMValueRef lanes = BINARY(And, number(r, 5), lanes_of(r, word(r, 4)));
    return fold_components(r, LLVMAdd, build_intrinsic(r->module, "llvm.ctpop", LLVMTypeOf(lanes), lanes));
}

static LLVMValueRef find_lane(Reader *r, bool is_highest) {
    LLVMValueRef lanes = BINARY(And, number(r, 4), lanes_below(r, lane_count(r))), found = WORD(UINT32_MAX);
    for (uint32_t turn = 0; turn < MOST_COMPONENTS; turn++) {
        uint32_t i = is_highest ? turn : MOST_COMPONENTS - 1 - turn;
        LLVMValueRef bits = build_component(r->module, lanes, i);
        LLVMValueRef lane = BINARY(
            Add, build_op(r->module, is_highest ? OP_FIRST_BIT_HIGH : OP_FIRST_BIT_LOW, r->module->i32, bits),
            WORD(i * WORD_BITS));
        found = SELECT(COMPARE(NE, bits, WORD(0)), lane, found);
    }
    return found;
}

static LLVMValueRef combine(Reader *r, Reduction reduction, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef type = LLVMTypeOf(a);
    bool is_float = is_float_type(type);
    switch (reduction) {
    case REDUCE_SUM: return is_float ? BINARY(FAdd, a, b) : BINARY(Add, a, b);
    case REDUCE_PRODUCT: return is_float ? BINARY(FMul, a, b) : BINARY(Mul, a, b);
    case REDUCE_MIN: return build_intrinsic(r->module, is_float ? "llvm.minnum" : "llvm.smin", type, a, b);
    case REDUCE_MAX: return build_intrinsic(r->module, is_float ? "llvm.maxnum" : "llvm.smax", type, a, b);
    case REDUCE_UMIN: return build_intrinsic(r->module, "llvm.umin", type, a, b);
    case REDUCE_UMAX: return build_intrinsic(r->module, "llvm.umax", type, a, b);
    case REDUCE_AND: return BINARY(And, a, b);
    case REDUCE_OR: return BINARY(Or, a, b);
    default: return BINARY(Xor, a, b);
    }
}

// All active lanes make the same rounds, and each takes in the values that `lanes` names.
static LLVMValueRef reduce_in_loop(Reader *r, Reduction reduction, LLVMValueRef value, LLVMValueRef lanes) {
    Module *module = r->module;
    LLVMTypeRef type = LLVMTypeOf(value);
    lanes = BINARY(And, lanes, ballot(r, const_int(module->i1, 1)));
    LLVMBasicBlockRef before = LLVMGetInsertBlock(r->builder), loop = new_block(r), after = new_block(r);
    LLVMBuildBr(r->builder, loop);
    enter_block(r, loop);
    LLVMValueRef lane = LLVMBuildPhi(r->builder, module->i32, ""), sum = LLVMBuildPhi(r->builder, type, "");
    LLVMValueRef more = combine(r, reduction, sum, build_op(module, OP_WAVE_READ_LANE, type, value, lane));
    LLVMValueRef next_sum = SELECT(has_lane(r, lanes, lane), more, sum),
                 next_lane = BINARY(Add, lane, WORD(1));
    LLVMBuildCondBr(r->builder, COMPARE(ULT, next_lane, lane_count(r)), loop, after);
    LLVMAddIncoming(lane, (LLVMValueRef[]){WORD(0), next_lane}, (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMAddIncoming(sum, (LLVMValueRef[]){reduction_identity(reduction, type), next_sum},
                    (LLVMBasicBlockRef[]){before, loop}, 2);
    enter_block(r, after);
    return next_sum;
}

static bool reduce(Reader *r, Reduction reduction) {
    Module *module = r->module;
    LLVMValueRef value = to_memory_form(r, number(r, 5)), result;
    LLVMTypeRef type = LLVMTypeOf(value);
    uint32_t operation = word(r, 4);
    if (operation == SpvGroupOperationReduce) {
        result = build_op(module, OP_WAVE_REDUCE, type, value, WORD(reduction));
    } else if (operation <= SpvGroupOperationExclusiveScan && reduction <= REDUCE_PRODUCT) {
        result = build_op(module, OP_WAVE_PREFIX, type, value, WORD(reduction));
        if (operation == SpvGroupOperationInclusiveScan)
            result = combine(r, reduction, result, value);
    } else {
        result = reduce_in_loop(r, reduction, value, lanes_of(r, operation));
    }
    return give(r, from_memory_form(r, result, own_type(r)));
}

static bool read_lane(Reader *r, LLVMValueRef lane) {
    return give(r, build_op(r->module, OP_WAVE_READ_LANE, LLVMTypeOf(number(r, 4)), number(r, 4), lane));
}

static bool give_integer(Reader *r, LLVMValueRef value) {
    return give(r, resize(r, value, own_type(r)->llvm, false));
}

static bool read_reduction(Reader *r) {
    switch (opcode(r)) {
    case SpvOpGroupNonUniformIAdd:
    case SpvOpGroupNonUniformFAdd: return reduce(r, REDUCE_SUM);
    case SpvOpGroupNonUniformIMul:
    case SpvOpGroupNonUniformFMul: return reduce(r, REDUCE_PRODUCT);
    case SpvOpGroupNonUniformSMin:
    case SpvOpGroupNonUniformFMin: return reduce(r, REDUCE_MIN);
    case SpvOpGroupNonUniformSMax:
    case SpvOpGroupNonUniformFMax: return reduce(r, REDUCE_MAX);
    case SpvOpGroupNonUniformUMin: return reduce(r, REDUCE_UMIN);
    case SpvOpGroupNonUniformUMax: return reduce(r, REDUCE_UMAX);
    case SpvOpGroupNonUniformBitwiseAnd:
    case SpvOpGroupNonUniformLogicalAnd: return reduce(r, REDUCE_AND);
    case SpvOpGroupNonUniformBitwiseOr:
    case SpvOpGroupNonUniformLogicalOr: return reduce(r, REDUCE_OR);
    case SpvOpGroupNonUniformBitwiseXor:
    case SpvOpGroupNonUniformLogicalXor: return reduce(r, REDUCE_XOR);
    default: return false;
    }
}

bool read_subgroup_operation(Reader *r) {
    Module *module = r->module;
    switch ((uint32_t)opcode(r)) {
    case SpvOpGroupNonUniformElect: return give(r, build_nullary_op(module, OP_WAVE_IS_FIRST, module->i1));
    case SpvOpGroupNonUniformAll: return give(r, build_op(module, OP_WAVE_ALL, module->i1, number(r, 4)));
    case SpvOpGroupNonUniformAny: return give(r, build_op(module, OP_WAVE_ANY, module->i1, number(r, 4)));
    case SpvOpGroupNonUniformAllEqual:
        return give(
            r, fold_components(r, LLVMAnd,
                               build_op(module, OP_WAVE_ALL_EQUAL,
                                        same_shape(LLVMTypeOf(number(r, 4)), module->i1), number(r, 4))));
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformShuffle: return read_lane(r, lane_operand(r, 5));
    case SpvOpGroupNonUniformShuffleXor: return read_lane(r, BINARY(Xor, own_lane(r), lane_operand(r, 5)));
    case SpvOpGroupNonUniformShuffleUp: return read_lane(r, BINARY(Sub, own_lane(r), lane_operand(r, 5)));
    case SpvOpGroupNonUniformShuffleDown: return read_lane(r, BINARY(Add, own_lane(r), lane_operand(r, 5)));
    case SpvOpGroupNonUniformBroadcastFirst:
        return give(r, build_op(module, OP_WAVE_READ_FIRST, LLVMTypeOf(number(r, 4)), number(r, 4)));
    case SpvOpGroupNonUniformBallot: return give(r, ballot(r, number(r, 4)));
    case SpvOpGroupNonUniformInverseBallot: return give(r, has_lane(r, number(r, 4), own_lane(r)));
    case SpvOpGroupNonUniformBallotBitExtract: return give(r, has_lane(r, number(r, 4), lane_operand(r, 5)));
    case SpvOpGroupNonUniformBallotBitCount: return give_integer(r, count_lanes(r));
    case SpvOpGroupNonUniformBallotFindLSB: return give_integer(r, find_lane(r, false));
    case SpvOpGroupNonUniformBallotFindMSB: return give_integer(r, find_lane(r, true));
    case SpvOpGroupNonUniformQuadBroadcast:
        return give(r, build_op(module, OP_QUAD_READ_LANE, LLVMTypeOf(number(r, 4)), number(r, 4),
                                lane_operand(r, 5)));
    case SpvOpGroupNonUniformQuadSwap:
        return give(r, build_op(module, OP_QUAD_SWAP, LLVMTypeOf(number(r, 4)), number(r, 4),
                                WORD(constant_of(r, word(r, 5)))));
    case LATER_OP_QUAD_ALL:
    case LATER_OP_QUAD_ANY:
        return give(r, build_op(module, OP_QUAD_VOTE, module->i1, number(r, 3),
                                WORD((uint32_t)opcode(r) == LATER_OP_QUAD_ALL)));
    case SpvOpGroupNonUniformPartitionNV:
        need_model(r, 65, "partitioning a subgroup");
        return give(r,
                    build_op(module, OP_WAVE_MATCH, vector_of(module->i32, MOST_COMPONENTS), number(r, 3)));
    default: return read_reduction(r);
    }
}
