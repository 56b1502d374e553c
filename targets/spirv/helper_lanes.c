// Direct3D's helper lanes, where Vulkan has other rules.
//
// exclude_helper_lanes
//     before:  wave_product(x)
//     after:   wave_product(is_helper_lane() ? 1 : x)
//
// defer_discards
//     before:  discard(c); y = ddx(x); out[i] = y; return;
//     after:   gone = c; y = ddx(x); if (!gone) out[i] = y; discard(gone); return;
#include "targets/spirv/helper_lanes.h"

#include "ir/build.h"
#include "ir/guard.h"
#include "ir/ops.h"
#include "targets/spirv/binary.h"

static const char DEMOTION[] = "SPV_EXT_demote_to_helper_invocation";

// Discards

static bool reads_neighbours(Op op, const EntryPoint *entry) {
    if (op_is(op, FAMILY_WAVE))
        return entry->wave_ops_include_helper_lanes;
    return op != OP_LOOP_PIN && op_info(op)->effects & EFFECT_CONVERGENT;
}

static bool needs_discarded_lanes(Module *module, const EntryPoint *entry) {
    ValueVec waiting = {0};
    Map seen = {0};
    each_instruction_in(instruction, entry->function)
        if (op_of(module, instruction) == OP_DISCARD &&
            !LLVMIsNull(op_operand(instruction, DISCARD_CONDITION)))
            vec_push(module->arena, &waiting, LLVMGetNextInstruction(instruction));
    while (waiting.count) {
        LLVMValueRef at = vec_pop(&waiting);
        for (; !LLVMIsATerminatorInst(at) && op_of(module, at) != OP_DISCARD; at = LLVMGetNextInstruction(at))
            if (reads_neighbours(op_of(module, at), entry))
                return true;
        if (!LLVMIsATerminatorInst(at) && LLVMIsNull(op_operand(at, DISCARD_CONDITION)))
            vec_push(module->arena, &waiting, LLVMGetNextInstruction(at));
        for (unsigned i = 0; LLVMIsATerminatorInst(at) && i < LLVMGetNumSuccessors(at); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(at, i);
            if (!map_get(&seen, next))
                vec_push(module->arena, &waiting, LLVMGetFirstInstruction(next));
            map_put(module->arena, &seen, next, next);
        }
    }
    return false;
}

// OpenGL has no demotion.
static bool may_demote(const Module *module) {
    return !module->target->becomes_text &&
           (module->options->vulkan_version >= 13 || extension_is_allowed(module->options, DEMOTION));
}

static bool always_demotes(const Module *module) {
    return may_demote(module) &&
           (module->options->vulkan_version >= 13 || extension_is_named(module->options, DEMOTION));
}

bool discard_demotes(Module *module) {
    if (always_demotes(module))
        return true;
    vec_each(entry, &module->interface.entries)
        if (entry->stage == STAGE_PIXEL && module_uses(module, OP_DISCARD) &&
            needs_discarded_lanes(module, entry))
            return true;
    return false;
}

static bool writes_memory(Module *module, LLVMValueRef call) {
    Op op = op_of(module, call);
    if (op_is(op, FAMILY_PATH) &&
        handle_resource(module, op_operand(call, ACCESSED_HANDLE))->kind == RESOURCE_SPIRV_VARIABLE)
        return false; // a helper needs its own variables
    switch (op) {
    case OP_PRINTF:
    case OP_BUFFER_STORE:
    case OP_BUFFER_ATOMIC:
    case OP_BUFFER_COUNT:
    case OP_RAW_STORE:
    case OP_RAW_ATOMIC:
    case OP_ADDRESS_STORE:
    case OP_TEXTURE_STORE:
    case OP_TEXTURE_ATOMIC: return true;
    default: return false;
    }
}

static void skip_if(Module *module, LLVMValueRef call, LLVMValueRef condition) {
    Guard guard = begin_guard(module, call, LLVMBuildNot(module->builder, condition, ""));
    LLVMValueRef copy = LLVMInstructionClone(call);
    LLVMInsertIntoBuilder(module->builder, copy);
    replace_instruction(call, end_guard(module, &guard, LLVMGetFirstUse(call) ? copy : NULL, NULL));
}

static void defer_discards_in(Module *module, LLVMValueRef function) {
    LLVMBuilderRef builder = module->builder;
    ValueVec affected = {0};
    each_instruction_in(instruction, function) {
        Op op = op_of(module, instruction);
        if (op == OP_DISCARD || op == OP_IS_HELPER_LANE || writes_memory(module, instruction) ||
            LLVMIsAReturnInst(instruction))
            vec_push(module->arena, &affected, instruction);
    }
    LLVMValueRef flag = llvm_entry_alloca(function, module->i1, "discarded"), start = flag;
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    position_before(module, start);
    LLVMBuildStore(builder, const_int(module->i1, false), flag);
    while (affected.count) { // last first, so that each split moves little
        LLVMValueRef instruction = vec_pop(&affected);
        Op op = op_of(module, instruction);
        position_before(module, instruction);
        LLVMValueRef is_discarded = LLVMBuildLoad2(builder, module->i1, flag, "");
        if (op == OP_DISCARD) {
            LLVMBuildStore(
                builder,
                build_binary(module, LLVMOr, is_discarded, op_operand(instruction, DISCARD_CONDITION)), flag);
            LLVMInstructionEraseFromParent(instruction);
        } else if (op == OP_IS_HELPER_LANE) {
            replace_instruction(instruction, build_binary(module, LLVMOr, is_discarded,
                                                          build_nullary_op(module, op, module->i1)));
        } else if (op == OP_NONE) {
            build_op(module, OP_DISCARD, NULL, is_discarded);
        } else {
            skip_if(module, instruction, is_discarded);
        }
    }
}

static void defer_discards(Module *module) {
    if (may_demote(module))
        return;
    vec_each(entry, &module->interface.entries)
        if (entry->stage == STAGE_PIXEL && needs_discarded_lanes(module, entry))
            defer_discards_in(module, entry->function);
}

const Pass defer_discards_pass = {"defer_discards", defer_discards};

// Wave operations

// What leaves every other lane's result as it is.
static LLVMValueRef neutral_value(LLVMTypeRef type, Reduction reduction) {
    if (component_bits(type) == 1 &&
        (reduction == REDUCE_MIN || reduction == REDUCE_MAX)) // true is the greater
        return const_int(type, reduction == REDUCE_MIN);
    return is_float_type(type) && reduction == REDUCE_SUM ? const_float(type, -0.0)
                                                          : reduction_identity(reduction, type);
}

static LLVMValueRef ballot_of(Module *module, LLVMValueRef condition) {
    return build_op(module, OP_WAVE_BALLOT, vector_of(module->i32, 4), condition);
}

// Where only helpers are left they do count, so that a loop which serves one value a round still ends.
static LLVMValueRef is_excluded_helper(Module *module) {
    LLVMValueRef is_helper = build_nullary_op(module, OP_IS_HELPER_LANE, module->i1);
    return build_binary(
        module, LLVMAnd, is_helper,
        build_op(module, OP_WAVE_ANY, module->i1, LLVMBuildNot(module->builder, is_helper, "")));
}

// An empty word gives -1, which loses as the least.
static LLVMValueRef first_lane(Module *module, LLVMValueRef is_helper) {
    LLVMValueRef lanes = ballot_of(module, LLVMBuildNot(module->builder, is_helper, "")), first = NULL;
    lanes = build_op(module, OP_FIRST_BIT_LOW, LLVMTypeOf(lanes), lanes);
    for (unsigned word = 0; word < component_count(LLVMTypeOf(lanes)); word++) {
        LLVMValueRef lane =
            build_binary(module, LLVMOr, build_component(module, lanes, word), const_i32(module, 32 * word));
        first = first ? build_intrinsic(module, "llvm.umin", module->i32, first, lane) : lane;
    }
    return first;
}

static LLVMValueRef replace_in_helpers(Module *module, Op op, LLVMValueRef call, LLVMValueRef is_helper) {
    LLVMTypeRef type = LLVMTypeOf(op_operand(call, WAVE_VALUE));
    switch (op) {
    case OP_WAVE_READ_FIRST:
    case OP_WAVE_ALL_EQUAL:
        return build_op(module, OP_WAVE_READ_LANE, type, op_operand(call, WAVE_VALUE),
                        first_lane(module, is_helper));
    case OP_WAVE_REDUCE:
    case OP_WAVE_PREFIX:
    case OP_WAVE_MULTI_PREFIX: return neutral_value(type, (Reduction)op_constant(call, WAVE_REDUCTION));
    default: return const_int(type, op == OP_WAVE_ALL);
    }
}

static void exclude_helpers_from(Module *module, Op op, LLVMValueRef call) {
    LLVMBuilderRef builder = module->builder;
    position_before(module, call);
    LLVMValueRef is_helper = is_excluded_helper(module);
    if (op == OP_WAVE_IS_FIRST) {
        LLVMValueRef first = first_lane(module, is_helper);
        replace_instruction(call,
                            LLVMBuildICmp(builder, LLVMIntEQ, first,
                                          build_nullary_op(module, OP_WAVE_LANE_INDEX, module->i32), ""));
    } else if (op == OP_WAVE_MATCH) {
        LLVMValueRef equals = build_op(module, op, LLVMTypeOf(call), op_operand(call, WAVE_VALUE));
        replace_instruction(call, build_binary(module, LLVMAnd, equals,
                                               ballot_of(module, LLVMBuildNot(builder, is_helper, ""))));
    } else {
        LLVMValueRef neutral = replace_in_helpers(module, op, call, is_helper);
        LLVMSetOperand(call, WAVE_VALUE,
                       LLVMBuildSelect(builder, is_helper, neutral, op_operand(call, WAVE_VALUE), ""));
    }
}

static void exclude_helper_lanes(Module *module) {
    vec_each(entry, &module->interface.entries) {
        if (entry->stage != STAGE_PIXEL || entry->wave_ops_include_helper_lanes ||
            !module_uses_any(module, FAMILY_WAVE))
            continue;
        each_instruction_in(call, entry->function) {
            Op op = op_of(module, call);
            if (op_is(op, FAMILY_WAVE) && op != OP_WAVE_READ_LANE)
                exclude_helpers_from(module, op, call);
        }
    }
}

const Pass exclude_helper_lanes_pass = {"exclude_helper_lanes", exclude_helper_lanes};
