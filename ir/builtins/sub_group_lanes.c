// A sub-group in terms of waves. A part of a wave uses only ballots and reads of single lanes, so that
// the sub-groups of one wave may go different ways.
#include "ir/builtins/sub_group_lanes.h"

#include "ir/builtins/lowering.h"

enum { WORD_BITS = 32 };

static LLVMValueRef apply(Module *module, LLVMOpcode opcode, LLVMValueRef value, uint32_t constant) {
    return build_binary(module, opcode, value, const_i32(module, constant));
}

static LLVMValueRef compare(Module *module, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildICmp(module->builder, predicate, a, b, "");
}

static LLVMValueRef choose(Module *module, LLVMValueRef condition, LLVMValueRef chosen, LLVMValueRef other) {
    return LLVMBuildSelect(module->builder, condition, chosen, other, "");
}

static LLVMValueRef lane_index(Module *module) {
    return build_nullary_op(module, OP_WAVE_LANE_INDEX, module->i32);
}

static LLVMValueRef first_lane(const SubGroup *group) {
    return apply(group->module, LLVMAnd, lane_index(group->module), ~(group->size - 1));
}

LLVMValueRef sub_group_local_id(const SubGroup *group) {
    LLVMValueRef lane = lane_index(group->module);
    return group->is_part ? apply(group->module, LLVMAnd, lane, group->size - 1) : lane;
}

LLVMValueRef sub_group_max_size(const SubGroup *group) {
    Module *module = group->module;
    return group->size ? const_i32(module, group->size)
                       : build_nullary_op(module, OP_WAVE_LANE_COUNT, module->i32);
}

LLVMValueRef sub_group_id(const SubGroup *group) {
    Module *module = group->module;
    return build_binary(module, LLVMUDiv, build_nullary_op(module, OP_LOCAL_INDEX, module->i32),
                        sub_group_max_size(group));
}

LLVMValueRef sub_group_size(const SubGroup *group) {
    Module *module = group->module;
    LLVMValueRef most = sub_group_max_size(group),
                 before = build_binary(module, LLVMMul, sub_group_id(group), most);
    return build_intrinsic(module, "llvm.umin", module->i32, most,
                           build_binary(module, LLVMSub, build_items_in_group(module), before));
}

// Masks

LaneMask mask_below(Module *module, LLVMValueRef id) {
    LLVMValueRef bit = build_binary(module, LLVMShl, const_i32(module, 1),
                                    apply(module, LLVMAnd, id, WORD_BITS - 1)),
                 partial = apply(module, LLVMSub, bit, 1);
    LaneMask mask;
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        mask.words[i] =
            choose(module, compare(module, LLVMIntUGE, id, const_i32(module, (i + 1) * WORD_BITS)),
                   const_i32(module, UINT32_MAX),
                   choose(module, compare(module, LLVMIntUGE, id, const_i32(module, i * WORD_BITS)), partial,
                          const_i32(module, 0)));
    return mask;
}

LaneMask mask_joined(Module *module, LLVMOpcode opcode, LaneMask left, LaneMask right) {
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        if (opcode != LLVMAnd || !LLVMIsNull(left.words[i]))
            left.words[i] = build_binary(module, opcode, left.words[i], right.words[i]);
    return left;
}

LaneMask mask_of_vector(Module *module, LLVMValueRef vector) {
    LaneMask mask;
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        mask.words[i] = build_component(module, vector, i);
    return mask;
}

LLVMValueRef mask_count(Module *module, LaneMask mask) {
    LLVMValueRef count = const_i32(module, 0);
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        count = build_binary(module, LLVMAdd, count,
                             build_intrinsic(module, "llvm.ctpop", module->i32, mask.words[i]));
    return count;
}

// An empty word gives -1, which loses as the least unsigned number and as the greatest signed one.
static LLVMValueRef find_bit(Module *module, LaneMask mask, Op search, const char *pick) {
    LLVMValueRef found = build_op(module, search, module->i32, mask.words[0]);
    for (uint32_t i = 1; i < MASK_WORDS; i++)
        if (!LLVMIsNull(mask.words[i]))
            found = build_intrinsic(
                module, pick, module->i32, found,
                apply(module, LLVMOr, build_op(module, search, module->i32, mask.words[i]), i * WORD_BITS));
    return found;
}

LLVMValueRef mask_lowest(Module *module, LaneMask mask) {
    return find_bit(module, mask, OP_FIRST_BIT_LOW, "llvm.umin");
}

LLVMValueRef mask_highest(Module *module, LaneMask mask) {
    return find_bit(module, mask, OP_FIRST_BIT_HIGH, "llvm.smax");
}

LaneMask sub_group_ballot(const SubGroup *group, LLVMValueRef condition) {
    Module *module = group->module;
    LaneMask wave = mask_of_vector(
        module, build_op(module, OP_WAVE_BALLOT, vector_of(module->i32, MASK_WORDS), condition));
    if (!group->is_part)
        return wave;
    LLVMValueRef first = first_lane(group), zero = const_i32(module, 0);
    LaneMask own = {{zero, zero, zero, zero}};
    uint32_t count = (group->size + WORD_BITS - 1) / WORD_BITS;
    for (uint32_t i = 0; i < MASK_WORDS; i++)
        own.words[i % count] =
            i < count
                ? wave.words[i]
                : choose(module,
                         compare(module, LLVMIntUGE, first, const_i32(module, i / count * count * WORD_BITS)),
                         wave.words[i], own.words[i % count]);
    if (group->size < WORD_BITS)
        own.words[0] =
            apply(module, LLVMAnd,
                  build_binary(module, LLVMLShr, own.words[0], apply(module, LLVMAnd, first, WORD_BITS - 1)),
                  (1U << group->size) - 1);
    return own;
}

static LaneMask taking_part(const SubGroup *group) {
    return sub_group_ballot(group, const_int(group->module->i1, true));
}

LLVMValueRef sub_group_any(const SubGroup *group, LLVMValueRef condition) {
    Module *module = group->module;
    if (!group->is_part)
        return build_op(module, OP_WAVE_ANY, module->i1, condition);
    LaneMask votes = sub_group_ballot(group, condition);
    LLVMValueRef joined = votes.words[0];
    for (uint32_t i = 1; i < MASK_WORDS; i++)
        joined = build_binary(module, LLVMOr, joined, votes.words[i]);
    return LLVMBuildIsNotNull(module->builder, joined, "");
}

// Moving values

// A NULL lane is the first that is active.
static LLVMValueRef read_word(Module *module, LLVMValueRef word, LLVMValueRef lane) {
    return lane ? build_op(module, OP_WAVE_READ_LANE, LLVMTypeOf(word), word, lane)
                : build_op(module, OP_WAVE_READ_FIRST, LLVMTypeOf(word), word);
}

// In 32-bit words, so that a device needs no wave operations on other types.
static LLVMValueRef read_lane(Module *module, LLVMValueRef value, LLVMValueRef lane) {
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned count = component_count(type), bits = component_bits(type) * count;
    if (count == 1 && bits == WORD_BITS)
        return read_word(module, value, lane);
    if (count == 1 && bits < WORD_BITS) {
        LLVMTypeRef integer = LLVMIntTypeInContext(module->context, bits);
        LLVMValueRef word =
            LLVMBuildZExt(builder, LLVMBuildBitCast(builder, value, integer, ""), module->i32, "");
        return LLVMBuildBitCast(builder, LLVMBuildTrunc(builder, read_word(module, word, lane), integer, ""),
                                type, "");
    }
    if (component_bits(type) != WORD_BITS && bits % WORD_BITS == 0 && bits / WORD_BITS <= MAX_WIDTH) {
        LLVMValueRef words = LLVMBuildBitCast(builder, value, vector_of(module->i32, bits / WORD_BITS), "");
        return LLVMBuildBitCast(builder, read_lane(module, words, lane), type, "");
    }
    LLVMValueRef components[MAX_WIDTH];
    for (unsigned i = 0; i < count; i++)
        components[i] = read_lane(module, build_component(module, value, i), lane);
    return build_vector(module, components, count);
}

LLVMValueRef sub_group_read(const SubGroup *group, LLVMValueRef value, LLVMValueRef id) {
    Module *module = group->module;
    if (group->is_part)
        id = build_binary(module, LLVMOr, first_lane(group), apply(module, LLVMAnd, id, group->size - 1));
    return read_lane(module, value, id);
}

LLVMValueRef sub_group_read_first(const SubGroup *group, LLVMValueRef value) {
    return group->is_part ? sub_group_read(group, value, mask_lowest(group->module, taking_part(group)))
                          : read_lane(group->module, value, NULL);
}

// Scans

static LLVMValueRef combine(Module *module, Reduction reduction, LLVMValueRef a, LLVMValueRef b) {
    LLVMTypeRef type = LLVMTypeOf(a);
    bool is_float = is_float_type(type);
    switch (reduction) {
    case REDUCE_SUM: return build_binary(module, is_float ? LLVMFAdd : LLVMAdd, a, b);
    case REDUCE_PRODUCT: return build_binary(module, is_float ? LLVMFMul : LLVMMul, a, b);
    case REDUCE_MIN: return build_intrinsic(module, is_float ? "llvm.minnum" : "llvm.smin", type, a, b);
    case REDUCE_MAX: return build_intrinsic(module, is_float ? "llvm.maxnum" : "llvm.smax", type, a, b);
    case REDUCE_UMIN: return build_intrinsic(module, "llvm.umin", type, a, b);
    case REDUCE_UMAX: return build_intrinsic(module, "llvm.umax", type, a, b);
    case REDUCE_AND: return build_binary(module, LLVMAnd, a, b);
    case REDUCE_OR: return build_binary(module, LLVMOr, a, b);
    default: return build_binary(module, LLVMXor, a, b);
    }
}

static LLVMValueRef scan_wave(Module *module, LLVMValueRef value, Reduction reduction, Scan scan) {
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_signed = reduction == REDUCE_MIN || reduction == REDUCE_MAX;
    if (component_bits(type) < WORD_BITS)
        value = is_float_type(type) ? LLVMBuildFPExt(builder, value, module->f32, "")
                                    : LLVMBuildIntCast2(builder, value, module->i32, is_signed, "");
    LLVMValueRef result = build_op(module, scan == SCAN_WHOLE ? OP_WAVE_REDUCE : OP_WAVE_PREFIX,
                                   LLVMTypeOf(value), value, const_i32(module, reduction));
    if (scan == SCAN_INCLUSIVE)
        result = combine(module, reduction, result, value);
    return is_float_type(type) ? LLVMBuildFPCast(builder, result, type, "")
                               : LLVMBuildTruncOrBitCast(builder, result, type, "");
}

// The work-item that lies `distance` before `own`, or `own` if there is none.
static LLVMValueRef id_before(Module *module, LLVMValueRef own, uint32_t distance) {
    return choose(module, compare(module, LLVMIntUGE, own, const_i32(module, distance)),
                  apply(module, LLVMSub, own, distance), own);
}

// Each step doubles the stretch that a work-item has combined. `source` is the work-item just before that
// stretch, or the work-item itself. Where some take no part, it is found by asking the previous source.
static LLVMValueRef scan_by_reads(const SubGroup *group, LLVMValueRef value, Reduction reduction, Scan scan) {
    Module *module = group->module;
    LLVMValueRef own = sub_group_local_id(group), previous, last;
    if (group->is_uniform) {
        previous = id_before(module, own, 1);
        last = apply(module, LLVMSub, sub_group_size(group), 1);
    } else {
        LaneMask active = taking_part(group);
        previous = mask_highest(module, mask_joined(module, LLVMAnd, active, mask_below(module, own)));
        previous = build_intrinsic(module, "llvm.umin", module->i32, previous, own);
        last = mask_highest(module, active);
    }
    LLVMValueRef source = previous;
    for (uint32_t distance = 1; distance < (group->size ? group->size : WIDEST_WAVE); distance *= 2) {
        if (distance > 1 && group->is_uniform) {
            source = id_before(module, own, distance);
        } else if (distance > 1) {
            LLVMValueRef further = sub_group_read(group, source, source);
            source = choose(module, compare(module, LLVMIntEQ, further, source), own, further);
        }
        value = choose(module, compare(module, LLVMIntEQ, source, own), value,
                       combine(module, reduction, sub_group_read(group, value, source), value));
    }
    if (scan == SCAN_EXCLUSIVE)
        return choose(module, compare(module, LLVMIntEQ, previous, own),
                      reduction_identity(reduction, LLVMTypeOf(value)),
                      sub_group_read(group, value, previous));
    return scan == SCAN_WHOLE ? sub_group_read(group, value, last) : value;
}

LLVMValueRef sub_group_scan(const SubGroup *group, LLVMValueRef value, Reduction reduction, Scan scan) {
    bool has_operation = scan == SCAN_WHOLE || reduction == REDUCE_SUM || reduction == REDUCE_PRODUCT;
    return has_operation && !group->is_part ? scan_wave(group->module, value, reduction, scan)
                                            : scan_by_reads(group, value, reduction, scan);
}
