// Gives phis to the values that rewired edges have cut off from their uses.
//
//     before:  a: %x = ...; br join     b: br join     join: use(%x)
//     after:   join: %y = phi [%x, a], [undef, b]; use(%y)
#include "ir/passes/control_flow/repair_ssa.h"

#include "ir/build.h"
#include "ir/passes/optimize/promote_slots.h"

typedef struct Repair {
    Module *module;
    const Cfg *cfg;
    ValueVec slots;
    Map slot_of;
} Repair;

// No use sees the value of an earlier round, so it needs no register all the way around a loop.
static void forget_in_each_round(Repair *repair, const CfgNode *home, LLVMValueRef slot) {
    Module *module = repair->module;
    for (const CfgNode *loop = home->loop; loop; loop = loop->outer_loop) {
        if (loop == home)
            continue;
        position_before(module, LLVMGetBasicBlockTerminator(loop->block));
        LLVMBuildStore(module->builder, LLVMGetUndef(LLVMGetAllocatedType(slot)), slot);
    }
}

static LLVMValueRef slot_holding(Repair *repair, LLVMValueRef value) {
    Module *module = repair->module;
    LLVMValueRef slot = map_get(&repair->slot_of, value);
    if (!slot) {
        slot = llvm_entry_alloca(repair->cfg->function, LLVMTypeOf(value), "");
        vec_push(module->arena, &repair->slots, slot);
        map_put(module->arena, &repair->slot_of, value, slot);
        // Only other blocks load it.
        position_before(module, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(value)));
        LLVMBuildStore(module->builder, value, slot);
        forget_in_each_round(repair, cfg_node(repair->cfg, LLVMGetInstructionParent(value)), slot);
    }
    return slot;
}

static void repair_operands(Repair *repair, LLVMValueRef user);

static LLVMValueRef value_before(Repair *repair, LLVMValueRef value, LLVMValueRef place) {
    Module *module = repair->module;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind || LLVMIsAPHINode(value)) {
        LLVMValueRef slot = slot_holding(repair, value);
        position_before(module, place);
        return LLVMBuildLoad2(module->builder, LLVMTypeOf(value), slot, "");
    }
    LLVMValueRef clone = LLVMInstructionClone(value);
    position_before(module, place);
    LLVMInsertIntoBuilder(module->builder, clone);
    repair_operands(repair, clone);
    return clone;
}

static void repair_operands(Repair *repair, LLVMValueRef user) {
    bool is_phi = LLVMIsAPHINode(user);
    for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++) {
        LLVMValueRef value = LLVMIsAInstruction(LLVMGetOperand(user, i));
        if (!value)
            continue;
        LLVMBasicBlockRef home = LLVMGetInstructionParent(value),
                          block = is_phi ? LLVMGetIncomingBlock(user, i) : LLVMGetInstructionParent(user);
        if (home != block && !cfg_dominates(cfg_node(repair->cfg, home), cfg_node(repair->cfg, block)))
            LLVMSetOperand(user, i,
                           value_before(repair, value, is_phi ? LLVMGetBasicBlockTerminator(block) : user));
    }
}

void repair_ssa(Module *module, const Cfg *cfg, ValueVec slots) {
    Repair repair = {module, cfg, slots};
    vec_each(node, &cfg->nodes)
        each_instruction(instruction, (*node)->block)
            repair_operands(&repair, instruction);
    promote_slots(module, cfg, repair.slots);
}
