// Wave and quad operations, and derivatives.
//
//     before:  %lanes = kiln.wave_ballot(%c)
//     after:   %lanes = <llvm.amdgcn.ballot(%c), 0, 0, 0>
#include "targets/amdgpu/reductions.h"

#include <string.h>

enum { FIRST_DPP_GENERATION = 8 };

// A loop that visits each active lane, all lanes together. It serves every type and generation.
typedef struct LaneLoop {
    LLVMValueRef anchor, waiting, lane, carried;
    LLVMBasicBlockRef body, after;
} LaneLoop;

static LLVMTypeRef mask_type(Module *module) {
    return LLVMIntTypeInContext(module->context, gpu_of(module).wave_size);
}

static LLVMValueRef ballot(Module *module, LLVMValueRef condition) {
    return build_amd(module, "ballot", mask_type(module), condition);
}

static LLVMValueRef active_lanes(Module *module) {
    return ballot(module, const_int(module->i1, 1));
}

// How many of the lanes in `mask` come before this one.
static LLVMValueRef count_below(Module *module, LLVMValueRef mask) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef count =
        build_amd(module, "mbcnt.lo", module->i32, LLVMBuildTruncOrBitCast(builder, mask, module->i32, ""),
                  const_i32(module, 0));
    if (LLVMTypeOf(mask) == module->i32)
        return count;
    LLVMValueRef high = build_binary(module, LLVMLShr, mask, const_int(module->i64, 32));
    return build_amd(module, "mbcnt.hi", module->i32, LLVMBuildTrunc(builder, high, module->i32, ""), count);
}

static LLVMValueRef lane_index(Module *module) {
    return count_below(module, LLVMConstAllOnes(mask_type(module)));
}

static LLVMValueRef mask_to_vector(Module *module, LLVMValueRef mask) {
    LLVMValueRef wide = LLVMBuildZExtOrBitCast(module->builder, mask, module->i64, "");
    LLVMValueRef halves[] = {wide, const_int(module->i64, 0)};
    return LLVMBuildBitCast(module->builder, build_vector(module, halves, 2), vector_of(module->i32, 4), "");
}

static LLVMValueRef vector_to_mask(Module *module, LLVMValueRef vector) {
    return LLVMBuildBitCast(module->builder, build_slice(module, vector, 0, gpu_of(module).wave_size / 32),
                            mask_type(module), "");
}

typedef LLVMValueRef MoveWord(Module *module, LLVMValueRef word, LLVMValueRef how);

// The hardware moves 32 bits at a time between lanes.
static LLVMValueRef move_words(Module *module, LLVMValueRef value, MoveWord *move, LLVMValueRef how) {
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef type = component_type(LLVMTypeOf(value)),
                bits = LLVMIntTypeInContext(module->context, component_bits(type));
    LLVMValueRef components[MAX_COMPONENTS];
    for (unsigned i = 0; i < component_count(LLVMTypeOf(value)); i++) {
        LLVMValueRef moved = LLVMBuildBitCast(builder, build_component(module, value, i), bits, "");
        if (bits == module->i64) {
            LLVMValueRef halves = LLVMBuildBitCast(builder, moved, vector_of(module->i32, 2), "");
            moved = move_words(module, halves, move, how);
        } else {
            moved = LLVMBuildTruncOrBitCast(
                builder, move(module, LLVMBuildZExtOrBitCast(builder, moved, module->i32, ""), how), bits,
                "");
        }
        components[i] = LLVMBuildBitCast(builder, moved, type, "");
    }
    return build_vector(module, components, component_count(LLVMTypeOf(value)));
}

// `lane` is the same in all lanes, or NULL for the first active one.
static LLVMValueRef read_word(Module *module, LLVMValueRef word, LLVMValueRef lane) {
    return lane ? build_amd(module, "readlane", module->i32, word, lane)
                : build_amd(module, "readfirstlane", module->i32, word);
}

static LLVMValueRef permute_word(Module *module, LLVMValueRef word, LLVMValueRef lane) {
    return build_amd(module, "ds.bpermute", module->i32,
                     build_binary(module, LLVMShl, lane, const_i32(module, 2)), word);
}

static LLVMValueRef permute_word_in_quad(Module *module, LLVMValueRef word, LLVMValueRef pattern) {
    enum { SWIZZLE_IN_QUADS = 0x8000, ALL_ROWS_OR_BANKS = 0xf };
    if (gpu_of(module).processor->generation < FIRST_DPP_GENERATION)
        return build_amd(module, "ds.swizzle", module->i32, word,
                         build_binary(module, LLVMOr, pattern, const_i32(module, SWIZZLE_IN_QUADS)));
    LLVMValueRef all = const_i32(module, ALL_ROWS_OR_BANKS);
    return build_amd(module, "update.dpp", module->i32, LLVMGetPoison(module->i32), word, pattern, all, all,
                     const_int(module->i1, 1));
}

LLVMValueRef build_quad_permute(Module *module, LLVMValueRef value, uint32_t pattern) {
    return move_words(module, value, permute_word_in_quad, const_i32(module, pattern));
}

static LaneLoop begin_lane_loop(Module *module, LLVMValueRef anchor, LLVMValueRef initial) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef active = active_lanes(module);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(anchor);
    LaneLoop loop = {anchor, .after = split_block_before(anchor)};
    loop.body = LLVMInsertBasicBlockInContext(module->context, loop.after, "lanes");
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMBuildBr(builder, loop.body);
    LLVMPositionBuilderAtEnd(builder, loop.body);
    loop.waiting = LLVMBuildPhi(builder, LLVMTypeOf(active), "");
    loop.carried = LLVMBuildPhi(builder, LLVMTypeOf(initial), "");
    LLVMAddIncoming(loop.waiting, &active, &before, 1);
    LLVMAddIncoming(loop.carried, &initial, &before, 1);
    loop.lane = LLVMBuildTruncOrBitCast(
        builder,
        build_intrinsic(module, "llvm.cttz", LLVMTypeOf(active), loop.waiting, const_int(module->i1, 1)),
        module->i32, "");
    return loop;
}

static LLVMValueRef lane_bit(Module *module, const LaneLoop *loop) {
    LLVMTypeRef type = LLVMTypeOf(loop->waiting);
    return build_binary(module, LLVMShl, const_int(type, 1),
                        LLVMBuildZExtOrBitCast(module->builder, loop->lane, type, ""));
}

// Carries `updated` on in the lanes where `takes` holds, and returns what is carried in the end.
static LLVMValueRef end_lane_loop(Module *module, LaneLoop *loop, LLVMValueRef takes, LLVMValueRef updated) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef carried = LLVMBuildSelect(builder, takes, updated, loop->carried, "");
    LLVMValueRef waiting = build_binary(module, LLVMXor, loop->waiting, lane_bit(module, loop));
    LLVMAddIncoming(loop->waiting, &waiting, &loop->body, 1);
    LLVMAddIncoming(loop->carried, &carried, &loop->body, 1);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, waiting, ""), loop->after, loop->body);
    position_before(module, loop->anchor);
    return carried;
}

static LLVMValueRef read_any_lane(Module *module, LLVMValueRef anchor, LLVMValueRef value,
                                  LLVMValueRef lane) {
    Gpu gpu = gpu_of(module);
    if (LLVMIsConstant(lane))
        return move_words(module, value, read_word,
                          build_binary(module, LLVMAnd, lane, const_i32(module, gpu.wave_size - 1)));
    // From gfx10 on, the permute stays within 32 lanes.
    if (gpu.wave_size == 32 || gpu.processor->generation == 8 || gpu.processor->generation == 9)
        return move_words(module, value, permute_word, lane);
    LaneLoop loop = begin_lane_loop(module, anchor, LLVMConstNull(LLVMTypeOf(value)));
    return end_lane_loop(module, &loop, LLVMBuildICmp(module->builder, LLVMIntEQ, loop.lane, lane, ""),
                         move_words(module, value, read_word, loop.lane));
}

// wave_reduce, wave_prefix and wave_multi_prefix differ in the lanes that count.
static LLVMValueRef lower_reduction(Module *module, LLVMValueRef call) {
    LLVMBuilderRef builder = module->builder;
    Op op = op_of(module, call);
    Reduction reduction = (Reduction)op_constant(call, WAVE_REDUCTION);
    if (op != OP_WAVE_MULTI_PREFIX && component_bits(LLVMTypeOf(call)) == 32 &&
        gpu_of(module).processor->generation >= FIRST_DPP_GENERATION)
        return reduce_in_steps(module, call, reduction);
    LLVMValueRef own_lane = lane_index(module), counts = const_int(module->i1, 1);
    LaneLoop loop = begin_lane_loop(module, call, reduction_identity(reduction, LLVMTypeOf(call)));
    if (op != OP_WAVE_REDUCE)
        counts = LLVMBuildICmp(builder, LLVMIntULT, loop.lane, own_lane, "");
    if (op == OP_WAVE_MULTI_PREFIX) {
        LLVMValueRef in_set =
            build_binary(module, LLVMAnd, vector_to_mask(module, op_operand(call, WAVE_MULTI_PREFIX_MASK)),
                         lane_bit(module, &loop));
        counts = build_binary(module, LLVMAnd, counts, LLVMBuildIsNotNull(builder, in_set, ""));
    }
    return end_lane_loop(
        module, &loop, counts,
        build_reduction_step(module, reduction, loop.carried,
                             move_words(module, op_operand(call, WAVE_VALUE), read_word, loop.lane)));
}

static LLVMValueRef equal(Module *module, LLVMValueRef a, LLVMValueRef b) {
    return is_float_type(LLVMTypeOf(a)) ? LLVMBuildFCmp(module->builder, LLVMRealOEQ, a, b, "")
                                        : LLVMBuildICmp(module->builder, LLVMIntEQ, a, b, "");
}

static LLVMValueRef lower_match(Module *module, LLVMValueRef call) {
    LLVMValueRef value = op_operand(call, WAVE_VALUE);
    value =
        LLVMBuildBitCast(module->builder, value,
                         same_shape(LLVMTypeOf(value),
                                    LLVMIntTypeInContext(module->context, component_bits(LLVMTypeOf(value)))),
                         "");
    LaneLoop loop = begin_lane_loop(module, call, LLVMConstNull(mask_type(module)));
    LLVMValueRef same = equal(module, value, move_words(module, value, read_word, loop.lane)),
                 all_same = const_int(module->i1, 1);
    for (unsigned i = 0; i < component_count(LLVMTypeOf(value)); i++)
        all_same = build_binary(module, LLVMAnd, all_same, build_component(module, same, i));
    return mask_to_vector(module,
                          end_lane_loop(module, &loop, all_same,
                                        build_binary(module, LLVMOr, loop.carried, lane_bit(module, &loop))));
}

static LLVMValueRef holds_everywhere(Module *module, LLVMValueRef condition) {
    return LLVMBuildIsNull(module->builder, ballot(module, LLVMBuildNot(module->builder, condition, "")), "");
}

static LLVMValueRef lower_all_equal(Module *module, LLVMValueRef call) {
    LLVMValueRef value = op_operand(call, WAVE_VALUE),
                 same = equal(module, value, move_words(module, value, read_word, NULL));
    LLVMValueRef components[MAX_COMPONENTS];
    for (unsigned i = 0; i < component_count(LLVMTypeOf(call)); i++)
        components[i] = holds_everywhere(module, build_component(module, same, i));
    return build_vector(module, components, component_count(LLVMTypeOf(call)));
}

// LLVM sees through anything less, even a ballot of the active lanes.
static LLVMValueRef build_opaque_true(Module *module) {
    static const char SAME_REGISTER[] = "=s,0";
    LLVMTypeRef type = LLVMFunctionType(module->i32, &module->i32, 1, false);
    LLVMValueRef nothing = LLVMGetInlineAsm(type, "", 0, SAME_REGISTER, strlen(SAME_REGISTER), true, false,
                                            LLVMInlineAsmDialectATT, false);
    LLVMValueRef one = LLVMBuildCall2(module->builder, type, nothing, VALUE_LIST(const_i32(module, 1)), "");
    unsigned convergent = LLVMGetEnumAttributeKindForName("convergent", strlen("convergent")); // never copied
    LLVMAddCallSiteAttribute(one, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(module->context, convergent, 0));
    return LLVMBuildIsNotNull(module->builder, one, "");
}

static LLVMValueRef lower_simple(Module *module, LLVMValueRef call) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef first = op_operand_count(call) ? op_operand(call, 0) : NULL;
    switch (op_of(module, call)) {
    case OP_WAVE_LANE_INDEX: return lane_index(module);
    case OP_WAVE_LANE_COUNT: return const_i32(module, gpu_of(module).wave_size);
    case OP_WAVE_IS_FIRST: return LLVMBuildIsNull(builder, count_below(module, active_lanes(module)), "");
    case OP_WAVE_ANY: return LLVMBuildIsNotNull(builder, ballot(module, first), "");
    case OP_WAVE_ALL: return holds_everywhere(module, first);
    case OP_WAVE_BALLOT: return mask_to_vector(module, ballot(module, first));
    case OP_WAVE_READ_FIRST: return move_words(module, first, read_word, NULL);
    case OP_WAVE_READ_LANE: return read_any_lane(module, call, first, op_operand(call, WAVE_LANE));
    case OP_WAVE_COUNT_BITS:
        return LLVMBuildTruncOrBitCast(
            builder, build_intrinsic(module, "llvm.ctpop", mask_type(module), ballot(module, first)),
            module->i32, "");
    case OP_WAVE_PREFIX_COUNT_BITS: return count_below(module, ballot(module, first));
    case OP_WAVE_MULTI_COUNT_BITS:
        return count_below(
            module, build_binary(module, LLVMAnd, ballot(module, first),
                                 vector_to_mask(module, op_operand(call, WAVE_MULTI_COUNT_BITS_MASK))));
    default: return build_opaque_true(module); // loop_pin
    }
}

// Keeps a pixel shader's helper lanes running up to the value.
static LLVMValueRef in_whole_quads(Module *module, LLVMValueRef call, LLVMValueRef value) {
    const EntryPoint *entry = entry_around(module, call);
    if (!entry || entry->stage != STAGE_PIXEL)
        return value;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (component_type(type) != module->i1)
        return build_amd(module, "wqm", type, value);
    LLVMTypeRef words = same_shape(type, module->i32);
    return LLVMBuildIsNotNull(
        module->builder, build_amd(module, "wqm", words, LLVMBuildZExt(module->builder, value, words, "")),
        "");
}

static LLVMValueRef swap_in_quad(Module *module, LLVMValueRef value, uint32_t flip) {
    return build_quad_permute(module, value, QUAD_PATTERN(flip, 1 ^ flip, 2 ^ flip, 3 ^ flip));
}

static LLVMValueRef lower_quad_swap(Module *module, LLVMValueRef call) {
    return in_whole_quads(
        module, call,
        swap_in_quad(module, op_operand(call, QUAD_VALUE), op_constant(call, QUAD_DIRECTION) + 1));
}

static LLVMValueRef lower_quad_read(Module *module, LLVMValueRef call) {
    LLVMValueRef value = op_operand(call, QUAD_VALUE),
                 lane = build_binary(module, LLVMAnd, op_operand(call, QUAD_LANE), const_i32(module, 3));
    if (LLVMIsAConstantInt(lane))
        return in_whole_quads(
            module, call,
            build_quad_permute(module, value,
                               (uint32_t)LLVMConstIntGetZExtValue(lane) * QUAD_PATTERN(1, 1, 1, 1)));
    LLVMValueRef first_of_quad = build_binary(module, LLVMAnd, lane_index(module), const_i32(module, ~3U));
    return in_whole_quads(
        module, call, read_any_lane(module, call, value, build_binary(module, LLVMOr, first_of_quad, lane)));
}

static LLVMValueRef lower_quad_vote(Module *module, LLVMValueRef call) {
    LLVMValueRef vote = op_operand(call, QUAD_CONDITION);
    for (uint32_t flip = 1; flip <= 2; flip++)
        vote = build_binary(module, op_constant(call, QUAD_VOTE_ALL) ? LLVMAnd : LLVMOr, vote,
                            swap_in_quad(module, vote, flip));
    return in_whole_quads(module, call, vote);
}

static LLVMValueRef lower_derivative(Module *module, LLVMValueRef call) {
    // Which lane's value is taken from which.
    static const uint32_t PATTERNS[][2] = {
        [OP_DDX_COARSE] = {QUAD_PATTERN(1, 1, 1, 1), QUAD_PATTERN(0, 0, 0, 0)},
        [OP_DDY_COARSE] = {QUAD_PATTERN(2, 2, 2, 2), QUAD_PATTERN(0, 0, 0, 0)},
        [OP_DDX_FINE] = {QUAD_PATTERN(1, 1, 3, 3), QUAD_PATTERN(0, 0, 2, 2)},
        [OP_DDY_FINE] = {QUAD_PATTERN(2, 3, 2, 3), QUAD_PATTERN(0, 1, 0, 1)},
    };
    const uint32_t *patterns = PATTERNS[op_of(module, call)];
    LLVMValueRef value = op_operand(call, 0);
    return in_whole_quads(module, call,
                          build_binary(module, LLVMFSub, build_quad_permute(module, value, patterns[0]),
                                       build_quad_permute(module, value, patterns[1])));
}

static void lower_wave_ops(Module *module) {
    static const OpLowering LOWERINGS[] = {
        {OP_LOOP_PIN, lower_simple},
        {OP_WAVE_LANE_INDEX, lower_simple},
        {OP_WAVE_LANE_COUNT, lower_simple},
        {OP_WAVE_IS_FIRST, lower_simple},
        {OP_WAVE_ANY, lower_simple},
        {OP_WAVE_ALL, lower_simple},
        {OP_WAVE_BALLOT, lower_simple},
        {OP_WAVE_READ_FIRST, lower_simple},
        {OP_WAVE_READ_LANE, lower_simple},
        {OP_WAVE_COUNT_BITS, lower_simple},
        {OP_WAVE_PREFIX_COUNT_BITS, lower_simple},
        {OP_WAVE_MULTI_COUNT_BITS, lower_simple},
        {OP_WAVE_ALL_EQUAL, lower_all_equal},
        {OP_WAVE_REDUCE, lower_reduction},
        {OP_WAVE_PREFIX, lower_reduction},
        {OP_WAVE_MULTI_PREFIX, lower_reduction},
        {OP_WAVE_MATCH, lower_match},
        {OP_QUAD_READ_LANE, lower_quad_read},
        {OP_QUAD_SWAP, lower_quad_swap},
        {OP_QUAD_VOTE, lower_quad_vote},
        {OP_DDX_COARSE, lower_derivative},
        {OP_DDY_COARSE, lower_derivative},
        {OP_DDX_FINE, lower_derivative},
        {OP_DDY_FINE, lower_derivative},
    };
    lower_ops(module, LOWERINGS, COUNT_OF(LOWERINGS));
}

const Pass lower_wave_ops_pass = {"lower_wave_ops", lower_wave_ops, .is_chained = true};
