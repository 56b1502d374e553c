// The built-ins of cl_khr_subgroups and of the extensions that build on it.
#include "ir/builtins/builtins.h"
#include "ir/builtins/lowering.h"
#include "ir/builtins/sub_group_lanes.h"
#include "ir/guard.h"
#include "ir/values.h"

#include <string.h>

enum { NARROWEST_WAVE = 4 };

static bool is_lane_count(uint64_t count) {
    return count && count <= WIDEST_WAVE && !(count & (count - 1));
}

// Only a kernel that uses sub-groups asks anything of the device's waves.
static SubGroup sub_group_of(BuiltinCall *call) {
    Module *module = call->module;
    EntryPoint *kernel = entry_of(module, function_of(call->instruction));
    uint32_t required = kernel->sub_group_size, wave = module->options->wave_size;
    if (required && (!is_lane_count(required) || (wave && wave < required))) {
        if (!module->diagnostics->error_count)
            report_error(module->diagnostics, kernel->location, "'%s' requires sub-groups of %u, but %s",
                         kernel->name, required,
                         is_lane_count(required)
                             ? arena_printf(module->arena, "the options ask for waves of %u lanes", wave)
                             : "this target has only powers of two, up to 128");
        required = 0;
    }
    if (wave) {
        kernel->wave_size_min = wave;
    } else if (required > 1) {
        kernel->wave_size_min = required > NARROWEST_WAVE ? required : NARROWEST_WAVE;
        kernel->wave_size_max = required < WIDEST_WAVE ? WIDEST_WAVE : 0;
    }
    return (SubGroup){module, required ? required : wave, required && required < (wave ? wave : WIDEST_WAVE),
                      !strstr(call->name.base, "non_uniform")};
}

static LLVMValueRef plus(Module *module, LLVMValueRef value, uint32_t constant) {
    return build_binary(module, LLVMAdd, value, const_i32(module, constant));
}

static LLVMValueRef predicate_of(BuiltinCall *call) {
    return LLVMBuildIsNotNull(call->module->builder, call->arguments.items[0], "");
}

static LLVMValueRef as_truth(BuiltinCall *call, LLVMValueRef condition) {
    return LLVMBuildZExt(call->module->builder, condition, call->type, "");
}

static LLVMValueRef lower_local_id(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    return sub_group_local_id(&group);
}

static LLVMValueRef lower_id(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    return sub_group_id(&group);
}

static LLVMValueRef lower_size(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    return sub_group_size(&group);
}

static LLVMValueRef lower_max_size(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    return sub_group_max_size(&group);
}

static LLVMValueRef lower_count(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef most = lower_max_size(call),
                 rounded = build_binary(module, LLVMAdd, build_items_in_group(module), most);
    return build_binary(module, LLVMUDiv, plus(module, rounded, UINT32_MAX), most);
}

// Direct3D has no barrier for a wave. The lanes meet at a vote, which the second fence keeps alive.
static LLVMValueRef lower_barrier(BuiltinCall *call) {
    Module *module = call->module;
    SubGroup group = sub_group_of(call);
    uint32_t flags = fenced_memory(call, call->arguments.count > 1 ? BARRIER_DEVICE_MEMORY
                                                                   : BARRIER_DEVICE_MEMORY_IN_GROUP);
    build_barrier(module, flags);
    LLVMValueRef is_first = LLVMBuildIsNull(module->builder, sub_group_local_id(&group), "");
    Guard guard = begin_guard(module, call->instruction, build_op(module, OP_WAVE_ANY, module->i1, is_first));
    set_metadata_list(module, build_barrier(module, flags), ENDS_SUB_GROUP_BARRIER, NULL, 0);
    end_guard(module, &guard, NULL, NULL);
    return call->instruction;
}

// Votes

static LLVMValueRef holds_for_all(const SubGroup *group, LLVMValueRef condition) {
    LLVMBuilderRef builder = group->module->builder;
    return LLVMBuildNot(builder, sub_group_any(group, LLVMBuildNot(builder, condition, "")), "");
}

static LLVMValueRef lower_any(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    return as_truth(call, sub_group_any(&group, predicate_of(call)));
}

static LLVMValueRef lower_all(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    return as_truth(call, holds_for_all(&group, predicate_of(call)));
}

static LLVMValueRef lower_all_equal(BuiltinCall *call) {
    LLVMBuilderRef builder = call->module->builder;
    SubGroup group = sub_group_of(call);
    LLVMValueRef value = call->arguments.items[0], first = sub_group_read_first(&group, value);
    return as_truth(call, holds_for_all(&group, is_float_type(LLVMTypeOf(value))
                                                    ? LLVMBuildFCmp(builder, LLVMRealOEQ, value, first, "")
                                                    : LLVMBuildICmp(builder, LLVMIntEQ, value, first, "")));
}

static LLVMValueRef lower_elect(BuiltinCall *call) {
    Module *module = call->module;
    SubGroup group = sub_group_of(call);
    if (!group.is_part)
        return as_truth(call, build_nullary_op(module, OP_WAVE_IS_FIRST, module->i1));
    LLVMValueRef first = mask_lowest(module, sub_group_ballot(&group, const_int(module->i1, true)));
    return as_truth(call, LLVMBuildICmp(module->builder, LLVMIntEQ, first, sub_group_local_id(&group), ""));
}

// Ballots

static LLVMValueRef lower_ballot(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    return build_vector(call->module, sub_group_ballot(&group, predicate_of(call)).words, MASK_WORDS);
}

// The ends of a stretch of work-items. A row's number holds two.
typedef enum Bound { AT_START, AT_SELF, AFTER_SELF, AT_END, BOUND_COUNT } Bound;
#define STRETCH(from, to) ((from) * BOUND_COUNT + (to))

static LaneMask mask_up_to(const SubGroup *group, Bound bound) {
    Module *module = group->module;
    return mask_below(module, bound == AT_START ? const_i32(module, 0)
                              : bound == AT_END
                                  ? sub_group_size(group)
                                  : plus(module, sub_group_local_id(group), bound == AFTER_SELF));
}

static LaneMask stretch_of(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    LaneMask before = mask_up_to(&group, (Bound)(call->row->number / BOUND_COUNT));
    return mask_joined(call->module, LLVMXor, before,
                       mask_up_to(&group, (Bound)(call->row->number % BOUND_COUNT)));
}

static LLVMValueRef lower_mask(BuiltinCall *call) {
    return build_vector(call->module, stretch_of(call).words, MASK_WORDS);
}

static LaneMask given_bits(BuiltinCall *call) {
    LaneMask given = mask_of_vector(call->module, call->arguments.items[0]);
    return mask_joined(call->module, LLVMAnd, given, stretch_of(call));
}

static LLVMValueRef lower_bit_count(BuiltinCall *call) {
    return mask_count(call->module, given_bits(call));
}

static LLVMValueRef lower_lowest_bit(BuiltinCall *call) {
    return mask_lowest(call->module, given_bits(call));
}

static LLVMValueRef lower_highest_bit(BuiltinCall *call) {
    return mask_highest(call->module, given_bits(call));
}

static LLVMValueRef lower_bit_extract(BuiltinCall *call) {
    Module *module = call->module;
    LLVMValueRef id = call->arguments.items[1];
    LaneMask bit = mask_below(module, id);
    bit = mask_joined(module, LLVMXor, bit, mask_below(module, plus(module, id, 1)));
    return mask_count(module,
                      mask_joined(module, LLVMAnd, bit, mask_of_vector(module, call->arguments.items[0])));
}

// Moving values

static LLVMValueRef lower_broadcast(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    return sub_group_read(&group, call->arguments.items[0], call->arguments.items[1]);
}

static LLVMValueRef lower_broadcast_first(BuiltinCall *call) {
    SubGroup group = sub_group_of(call);
    return sub_group_read_first(&group, call->arguments.items[0]);
}

// The row's number is the operation that gives the source, from the work-item's own id and the argument.
static LLVMValueRef lower_relative_read(BuiltinCall *call) {
    Module *module = call->module;
    SubGroup group = sub_group_of(call);
    LLVMValueRef id = build_binary(module, (LLVMOpcode)call->row->number, sub_group_local_id(&group),
                                   call->arguments.items[1]);
    if (!group.is_part)
        id = build_binary(module, LLVMAnd, id, plus(module, sub_group_max_size(&group), UINT32_MAX));
    return sub_group_read(&group, call->arguments.items[0], id);
}

// Reductions and scans

static const struct {
    const char *name;
    Reduction usual, on_unsigned;
} REDUCTIONS[] = {
    {"add", REDUCE_SUM, REDUCE_SUM},  {"mul", REDUCE_PRODUCT, REDUCE_PRODUCT},
    {"min", REDUCE_MIN, REDUCE_UMIN}, {"max", REDUCE_MAX, REDUCE_UMAX},
    {"and", REDUCE_AND, REDUCE_AND},  {"or", REDUCE_OR, REDUCE_OR},
    {"xor", REDUCE_XOR, REDUCE_XOR},
};

// Narrows the sub-group to the cluster that the call's last argument gives. Returns false if that is no size.
static bool take_cluster(BuiltinCall *call, SubGroup *group) {
    LLVMValueRef given = vec_last(&call->arguments);
    if (!LLVMIsAConstantInt(given) || !is_lane_count(LLVMConstIntGetZExtValue(given)))
        return false;
    uint32_t size = (uint32_t)LLVMConstIntGetZExtValue(given);
    if (size < (group->size ? group->size : WIDEST_WAVE))
        *group = (SubGroup){call->module, size, .is_part = true};
    group->is_uniform = false;
    return true;
}

static LLVMValueRef lower_scan(BuiltinCall *call) {
    static const char LOGICAL[] = "logical_";
    SubGroup group = sub_group_of(call);
    if (call->arguments.count > 1 && !take_cluster(call, &group))
        return refuse_builtin(call, "needs a cluster size that is a constant power of two, up to 128");
    bool is_logical = strncmp(call->suffix, LOGICAL, strlen(LOGICAL)) == 0,
         is_unsigned = !is_float_type(call->type) && !is_mangled_signed(call->name.parameters[0]);
    for (size_t i = 0; i < COUNT_OF(REDUCTIONS); i++) {
        if (strcmp(REDUCTIONS[i].name, call->suffix + (is_logical ? strlen(LOGICAL) : 0)) != 0)
            continue;
        LLVMValueRef result = sub_group_scan(
            &group, is_logical ? as_truth(call, predicate_of(call)) : call->arguments.items[0],
            is_unsigned ? REDUCTIONS[i].on_unsigned : REDUCTIONS[i].usual, (Scan)call->row->number);
        return is_logical ? build_binary(call->module, LLVMAnd, result, const_int(call->type, 1)) : result;
    }
    return NULL;
}

const Builtin SUB_GROUP_BUILTINS[] = {
    {"get_sub_group_local_id", lower_local_id},
    {"get_sub_group_id", lower_id},
    {"get_sub_group_size", lower_size},
    {"get_max_sub_group_size", lower_max_size},
    {"get_num_sub_groups", lower_count},
    {"get_enqueued_num_sub_groups", lower_count},
    {"sub_group_barrier", lower_barrier, 1},

    {"sub_group_any", lower_any, 1},
    {"sub_group_all", lower_all, 1},
    {"sub_group_non_uniform_any", lower_any, 1},
    {"sub_group_non_uniform_all", lower_all, 1},
    {"sub_group_non_uniform_all_equal", lower_all_equal, 1},
    {"sub_group_elect", lower_elect},

    {"sub_group_ballot", lower_ballot, 1},
    {"sub_group_inverse_ballot", lower_bit_count, 1, STRETCH(AT_SELF, AFTER_SELF)},
    {"sub_group_ballot_bit_extract", lower_bit_extract, 2},
    {"sub_group_ballot_bit_count", lower_bit_count, 1, STRETCH(AT_START, AT_END)},
    {"sub_group_ballot_inclusive_scan", lower_bit_count, 1, STRETCH(AT_START, AFTER_SELF)},
    {"sub_group_ballot_exclusive_scan", lower_bit_count, 1, STRETCH(AT_START, AT_SELF)},
    {"sub_group_ballot_find_lsb", lower_lowest_bit, 1, STRETCH(AT_START, AT_END)},
    {"sub_group_ballot_find_msb", lower_highest_bit, 1, STRETCH(AT_START, AT_END)},
    {"get_sub_group_eq_mask", lower_mask, 0, STRETCH(AT_SELF, AFTER_SELF)},
    {"get_sub_group_ge_mask", lower_mask, 0, STRETCH(AT_SELF, AT_END)},
    {"get_sub_group_gt_mask", lower_mask, 0, STRETCH(AFTER_SELF, AT_END)},
    {"get_sub_group_le_mask", lower_mask, 0, STRETCH(AT_START, AFTER_SELF)},
    {"get_sub_group_lt_mask", lower_mask, 0, STRETCH(AT_START, AT_SELF)},

    {"sub_group_broadcast", lower_broadcast, 2},
    {"sub_group_non_uniform_broadcast", lower_broadcast, 2},
    {"sub_group_broadcast_first", lower_broadcast_first, 1},
    {"sub_group_shuffle", lower_broadcast, 2},
    {"sub_group_shuffle_xor", lower_relative_read, 2, LLVMXor},
    {"sub_group_shuffle_up", lower_relative_read, 2, LLVMSub},
    {"sub_group_shuffle_down", lower_relative_read, 2, LLVMAdd},

    {"sub_group_reduce_*", lower_scan, 1, SCAN_WHOLE},
    {"sub_group_scan_inclusive_*", lower_scan, 1, SCAN_INCLUSIVE},
    {"sub_group_scan_exclusive_*", lower_scan, 1, SCAN_EXCLUSIVE},
    {"sub_group_non_uniform_reduce_*", lower_scan, 1, SCAN_WHOLE},
    {"sub_group_non_uniform_scan_inclusive_*", lower_scan, 1, SCAN_INCLUSIVE},
    {"sub_group_non_uniform_scan_exclusive_*", lower_scan, 1, SCAN_EXCLUSIVE},
    {"sub_group_clustered_reduce_*", lower_scan, 2, SCAN_WHOLE},
    {0},
};
