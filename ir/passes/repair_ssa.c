#include "ir/passes/repair_ssa.h"

#include "ir/build.h"
#include "ir/passes/promote_slots.h"

typedef struct Repair {
    Module *module;
    const Cfg *cfg;
    ValueVec slots;
    Map slot_of;
} Repair;

static LLVMValueRef first_after_phis(LLVMBasicBlockRef block) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

ValueVec demote_phis(Module *module, LLVMValueRef function) {
    ValueVec slots = {0};
    each_block(block, function) {
        LLVMValueRef body = first_after_phis(block);
        for (LLVMValueRef phi; LLVMIsAPHINode(phi = LLVMGetFirstInstruction(block));) {
            LLVMValueRef slot = llvm_entry_alloca(function, LLVMTypeOf(phi), name_of(phi));
            vec_push(module->arena, &slots, slot);
            position_before(module, body);
            body = LLVMBuildLoad2(module->builder, LLVMTypeOf(phi), slot, "");
            for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
                position_before(module, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
                LLVMBuildStore(module->builder, LLVMGetIncomingValue(phi, i), slot);
            }
            replace_instruction(phi, body);
        }
    }
    return slots;
}

static LLVMValueRef slot_holding(Repair *repair, LLVMValueRef value) {
    Module *module = repair->module;
    LLVMValueRef slot = map_get(&repair->slot_of, value);
    if (!slot) {
        slot = llvm_entry_alloca(repair->cfg->function, LLVMTypeOf(value), "");
        vec_push(module->arena, &repair->slots, slot);
        map_put(module->arena, &repair->slot_of, value, slot);
        position_before(module, LLVMGetNextInstruction(value));
        LLVMBuildStore(module->builder, value, slot);
    }
    return slot;
}

static void repair_operands(Repair *repair, LLVMValueRef user, const CfgNode *node) {
    Module *module = repair->module;
    for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++) {
        LLVMValueRef value = LLVMIsAInstruction(LLVMGetOperand(user, i));
        LLVMBasicBlockRef home = value ? LLVMGetInstructionParent(value) : node->block;
        if (home == node->block || cfg_dominates(cfg_node(repair->cfg, home), node))
            continue;
        LLVMValueRef slot =
            LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind ? NULL : slot_holding(repair, value);
        position_before(module, user);
        LLVMValueRef here =
            slot ? LLVMBuildLoad2(module->builder, LLVMTypeOf(value), slot, "") : LLVMInstructionClone(value);
        if (!slot) {
            LLVMInsertIntoBuilder(module->builder, here);
            repair_operands(repair, here, node);
        }
        LLVMSetOperand(user, i, here);
    }
}

void repair_ssa(Module *module, const Cfg *cfg, ValueVec slots) {
    Repair repair = {module, cfg, slots};
    vec_each(node, &cfg->nodes)
        each_instruction(instruction, (*node)->block)
            repair_operands(&repair, instruction, *node);
    promote_slots(module, cfg, repair.slots);
}
