// The second way to run a group: each work-item is a coroutine, which gives up its turn at each meeting and
// barrier. What it needs afterwards lies in a frame of its own, and library/lanes.cl says whose turn it is.
//
//     before:  a(); @cpu.meet(1); b();
//     after:   while (lane = next_lane()) switch (lane.place) {
//                  case START: a(); lane.place = 1; continue;
//                  case 1:     b(); lane.place = END; }
#include "targets/cpu/group_function.h"

#include "ir/builtins/library.h"
#include "ir/builtins/library/lanes.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/values.h"
#include "targets/cpu/check/instrument.h"
#include "targets/cpu/passes.h"

typedef struct Coroutine {
    GroupFunction *group;
    Module *module;
    LLVMValueRef function;
    LLVMBasicBlockRef next_turn;
    LLVMValueRef resume; // the switch that starts a turn
    LLVMValueRef frame, lane, ids[3];
    uint64_t frame_bytes, frame_alignment;
} Coroutine;

// Room for a variable, or for a value that outlasts a turn.
typedef struct Slot {
    LLVMValueRef value;
    uint64_t offset;
} Slot;

typedef Vec(Slot) Slots;

static LLVMBasicBlockRef add_block(const Coroutine *coroutine, const char *name) {
    return LLVMAppendBasicBlockInContext(coroutine->module->context, coroutine->function, name);
}

static bool is_given_each_turn(LLVMValueRef value) {
    return calls_function(value, LOCAL_ID_FUNCTION) || calls_function(value, LANE_FIELD_FUNCTION);
}

static void add_slot(Coroutine *coroutine, Slots *slots, LLVMValueRef value, LLVMTypeRef type,
                     uint64_t alignment) {
    uint64_t offset = align_up(coroutine->frame_bytes, alignment);
    vec_push(coroutine->module->arena, slots, {value, offset});
    coroutine->frame_bytes = offset + type_size(coroutine->module, type);
    if (alignment > coroutine->frame_alignment)
        coroutine->frame_alignment = alignment;
}

static Slots lay_out_frame(Coroutine *coroutine) {
    Module *module = coroutine->module;
    Slots slots = {0};
    each_instruction(variable, LLVMGetEntryBasicBlock(coroutine->function))
        if (LLVMIsAAllocaInst(variable))
            add_slot(coroutine, &slots, variable, LLVMGetAllocatedType(variable), LLVMGetAlignment(variable));
    const Cfg cfg = cfg_build(module->arena, coroutine->function);
    KeptValueVec kept = find_kept_values(module, &cfg, &(Uniformity){0});
    vec_each(record, &kept) {
        LLVMTypeRef type = LLVMTypeOf((*record)->value);
        if (!is_given_each_turn((*record)->value))
            add_slot(coroutine, &slots, (*record)->value, type,
                     LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module->llvm), type));
    }
    coroutine->frame_bytes = align_up(coroutine->frame_bytes, coroutine->frame_alignment);
    return slots;
}

static LLVMValueRef offset_by(Module *module, LLVMValueRef start, LLVMValueRef count, uint64_t stride) {
    return build_byte_offset(module, start,
                             build_binary(module, LLVMMul,
                                          LLVMBuildZExt(module->builder, count, module->i64, ""),
                                          const_int(module->i64, stride)));
}

static LLVMValueRef field_of(Module *module, LLVMValueRef record, uint64_t offset) {
    return build_byte_offset(module, record, const_int(module->i64, offset));
}

// Four lanes in a row are a quad, which in a square group covers two rows.
static void find_local_ids(Coroutine *coroutine, LLVMValueRef lane, const LLVMValueRef sizes[3]) {
    Module *module = coroutine->module;
    LLVMValueRef one = const_i32(module, 1), x, row;
    if (coroutine->group->has_square_quads) {
        LLVMValueRef two_rows = build_binary(module, LLVMShl, sizes[0], one),
                     half =
                         build_binary(module, LLVMLShr, build_binary(module, LLVMURem, lane, two_rows), one);
        x = build_binary(module, LLVMOr, build_binary(module, LLVMAnd, half, const_i32(module, ~1U)),
                         build_binary(module, LLVMAnd, lane, one));
        row = build_binary(module, LLVMOr,
                           build_binary(module, LLVMShl, build_binary(module, LLVMUDiv, lane, two_rows), one),
                           build_binary(module, LLVMAnd, half, one));
    } else {
        x = build_binary(module, LLVMURem, lane, sizes[0]);
        row = build_binary(module, LLVMUDiv, lane, sizes[0]);
    }
    if (module->options->checks)
        call_hook(module, HOOK_TURN,
                  build_binary(module, LLVMAdd, build_binary(module, LLVMMul, row, sizes[0]), x));
    coroutine->ids[0] = x;
    coroutine->ids[1] = build_binary(module, LLVMURem, row, sizes[1]);
    coroutine->ids[2] = build_binary(module, LLVMUDiv, row, sizes[1]);
}

// The builder stands at the end of the entry block. The frames come first in memory, and then the lanes.
static void build_scheduling(Coroutine *coroutine, Library *library, LLVMBasicBlockRef code) {
    Module *module = coroutine->module;
    LLVMBuilderRef builder = module->builder;
    GroupFunction *group = coroutine->group;
    LLVMValueRef sizes[3], count = const_i32(module, 1);
    for (unsigned axis = 0; axis < 3; axis++) {
        sizes[axis] = build_group_size(module, group->entry, axis);
        count = build_binary(module, LLVMMul, count, sizes[axis]);
    }
    LLVMValueRef turns = llvm_entry_alloca(
        coroutine->function, LLVMArrayType2(module->i32, sizeof(Turns) / sizeof(uint32_t)), "turns");
    LLVMValueRef frames =
        field_of(module, LLVMGetParam(coroutine->function, PARAMETER_SCRATCH), group->info.scratch_bytes);
    LLVMValueRef lanes = offset_by(module, frames, count, coroutine->frame_bytes);
    group->info.scratch_bytes_per_item = coroutine->frame_bytes + sizeof(Lane);
    library_call(module, library, "kiln_start_lanes", turns, lanes, count,
                 const_i32(module, group->wave_size));
    LLVMBuildBr(builder, coroutine->next_turn = add_block(coroutine, "next_turn"));

    LLVMBasicBlockRef turn = add_block(coroutine, "turn"), finished = add_block(coroutine, "finished");
    LLVMPositionBuilderAtEnd(builder, finished);
    LLVMBuildRetVoid(builder);
    LLVMBasicBlockRef diverged = add_diverged_block(module, coroutine->function);
    LLVMPositionBuilderAtEnd(builder, coroutine->next_turn);
    LLVMValueRef lane = library_call(module, library, "kiln_next_lane", turns, lanes);
    LLVMValueRef outcome = LLVMBuildSwitch(builder, lane, turn, 2);
    LLVMAddCase(outcome, const_i32(module, (uint32_t)TURNS_FINISHED), finished);
    LLVMAddCase(outcome, const_i32(module, (uint32_t)TURNS_DIVERGED), diverged);

    LLVMPositionBuilderAtEnd(builder, turn);
    coroutine->frame = offset_by(module, frames, lane, coroutine->frame_bytes);
    coroutine->lane = offset_by(module, lanes, lane, sizeof(Lane));
    find_local_ids(coroutine, lane, sizes);
    coroutine->resume = LLVMBuildSwitch(
        builder, build_field_load(module, module->i32, coroutine->lane, offsetof(Lane, place)), code, 0);
}

static void move_variable(const Coroutine *coroutine, const Slot *slot) {
    Module *module = coroutine->module;
    position_before(module, coroutine->resume);
    replace_instruction(slot->value, LLVMBuildAddrSpaceCast(module->builder,
                                                            field_of(module, coroutine->frame, slot->offset),
                                                            LLVMTypeOf(slot->value), ""));
}

static void move_value(const Coroutine *coroutine, const Slot *slot) {
    Module *module = coroutine->module;
    LLVMValueRef value = slot->value;
    ValueVec users = {0};
    each_use(use, value)
        vec_push(module->arena, &users, LLVMGetUser(use));
    Map at_ends = {0}; // a phi must get one value from a block that it names twice
    vec_each(user, &users)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(*user); i++) {
            LLVMValueRef before =
                LLVMIsAPHINode(*user) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(*user, i)) : *user;
            if (LLVMGetOperand(*user, i) != value ||
                LLVMGetInstructionParent(before) == LLVMGetInstructionParent(value))
                continue;
            position_before(module, before);
            if (!map_get(&at_ends, before))
                map_put(module->arena, &at_ends, before,
                        LLVMBuildLoad2(module->builder, LLVMTypeOf(value),
                                       field_of(module, coroutine->frame, slot->offset), ""));
            LLVMSetOperand(*user, i, map_get(&at_ends, before));
        }
    position_before(module, LLVMIsAPHINode(value) ? first_after_phis(LLVMGetInstructionParent(value))
                                                  : LLVMGetNextInstruction(value));
    LLVMBuildStore(module->builder, value, field_of(module, coroutine->frame, slot->offset));
}

static void end_turn(const Coroutine *coroutine, LLVMBasicBlockRef block, LLVMValueRef place) {
    Module *module = coroutine->module;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    position_before(module, terminator);
    LLVMBuildStore(module->builder, place, field_of(module, coroutine->lane, offsetof(Lane, place)));
    LLVMBuildBr(module->builder, coroutine->next_turn);
    LLVMInstructionEraseFromParent(terminator);
}

// Each stop starts a block, to which only the block before it leads.
static void connect_stops(const Coroutine *coroutine, BlockVec blocks) {
    Module *module = coroutine->module;
    uint32_t barriers = 0;
    vec_each(block, &blocks) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(*block);
        LLVMBasicBlockRef next = LLVMIsABranchInst(terminator) ? LLVMGetSuccessor(terminator, 0) : NULL;
        if (LLVMIsAReturnInst(terminator) || LLVMIsAUnreachableInst(terminator)) {
            end_turn(coroutine, *block, const_i32(module, PLACE_END));
        } else if (next && starts_with_barrier(module, next)) {
            LLVMValueRef stop = LLVMGetFirstInstruction(next);
            LLVMValueRef place = calls_function(stop, MEET_FUNCTION)
                                     ? LLVMGetOperand(stop, 0)
                                     : const_i32(module, PLACE_START + ++barriers);
            end_turn(coroutine, *block, place);
            LLVMAddCase(coroutine->resume, place, next);
            LLVMInstructionEraseFromParent(stop);
        }
    }
}

static void replace_stand_ins(const Coroutine *coroutine) {
    Module *module = coroutine->module;
    ValueVec fields = {0};
    each_instruction_in(call, coroutine->function)
        if (calls_function(call, LOCAL_ID_FUNCTION))
            replace_instruction(call, coroutine->ids[LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0))]);
        else if (calls_function(call, LANE_FIELD_FUNCTION))
            vec_push(module->arena, &fields, call);
        else if (calls_function(call, ABANDON_FUNCTION) || marks_lifetime(call))
            LLVMInstructionEraseFromParent(call);
    vec_each(call, &fields) { // each has one user, right after it
        position_before(module, *call);
        replace_instruction(
            *call, field_of(module, coroutine->lane, LLVMConstIntGetZExtValue(LLVMGetOperand(*call, 0))));
    }
}

static void form_lanes_in(GroupFunction *group, Library *library) {
    Module *module = group->module;
    Coroutine coroutine = {group, module, group->entry->function, .frame_alignment = _Alignof(Lane)};
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(coroutine.function);
    LLVMSetCurrentDebugLocation2(module->builder, NULL); // it may be another kernel's
    run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, coroutine.function);
    if (module->options->opt_level > OPT_DEBUG && !module->options->checks)
        promote_all_variables(module, coroutine.function);
    isolate_barriers(module, coroutine.function);
    LLVMBasicBlockRef code = separate_allocas(module, entry);
    BlockVec blocks = {0};
    each_block(block, coroutine.function)
        if (block != entry)
            vec_push(module->arena, &blocks, block);
    Slots slots = lay_out_frame(&coroutine);

    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(entry));
    LLVMPositionBuilderAtEnd(module->builder, entry);
    LLVMSetCurrentDebugLocation2(module->builder, NULL);
    build_scheduling(&coroutine, library, code);
    replace_stand_ins(&coroutine);
    vec_each(slot, &slots)
        if (LLVMIsAAllocaInst(slot->value))
            move_variable(&coroutine, slot);
        else
            move_value(&coroutine, slot);
    connect_stops(&coroutine, blocks);
}

static void form_lanes(Module *module) {
    GroupFunctions *groups = module->target_state;
    Library library = {LIBRARY_LANES};
    vec_each(group, groups)
        if (group->has_lanes)
            form_lanes_in(group, &library);
    library_link(module, &library);
}

const Pass form_lanes_pass = {"form_lanes", form_lanes, .is_chained = true};
