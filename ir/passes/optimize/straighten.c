// Turns a small function's branches into selects. Thousands of copies of it then add no blocks, in whose
// number validators, drivers and code generators are far from linear.
//
//     before:  if (n == 0) r = a; else if (n == 1) r = a << 8; else r = b;
//     after:   r = n == 0 ? a : n == 1 ? a << 8 : b;
#include "ir/passes/optimize/straighten.h"

#include "ir/build.h"
#include "ir/cfg.h"

enum { MOST_INSTRUCTIONS = 48 };

static bool is_harmless(Module *module, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMBr:
    case LLVMSwitch: return branch_hint(module, instruction) != BRANCH_HINT_BRANCH;
    case LLVMPHI: return component_bits(LLVMTypeOf(instruction)) != 0;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: return false;
    case LLVMRet:
    case LLVMUnreachable:
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMFNeg:
    case LLVMSelect:
    case LLVMShuffleVector: return true;
    case LLVMExtractElement: return LLVMIsConstant(LLVMGetOperand(instruction, 1));
    case LLVMInsertElement: return LLVMIsConstant(LLVMGetOperand(instruction, 2));
    default: return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
    }
}

// Returns the function's one `ret`, or NULL if it does not qualify.
static LLVMValueRef find_return(Module *module, LLVMValueRef function) {
    LLVMValueRef found = NULL;
    uint32_t count = 0;
    each_instruction_in(instruction, function) {
        if (++count > MOST_INSTRUCTIONS || !is_harmless(module, instruction) ||
            (found && LLVMIsAReturnInst(instruction)))
            return NULL;
        found = LLVMIsAReturnInst(instruction) ? instruction : found;
    }
    return found;
}

static bool is_acyclic(const Cfg *cfg) {
    vec_each(node, &cfg->nodes)
        vec_each(next, &(*node)->successors)
            if ((*next)->order <= (*node)->order)
                return false;
    return true;
}

// NULL stands for a way that does not reach the phi.
static LLVMValueRef choose(Module *module, LLVMValueRef condition, LLVMValueRef if_true,
                           LLVMValueRef if_false) {
    if (!if_true || !if_false || if_true == if_false)
        return if_true ? if_true : if_false;
    return LLVMBuildSelect(module->builder, condition, if_true, if_false, "");
}

// Works back from the phi to its dominator, finding what it gets by way of each block.
static LLVMValueRef select_input(Module *module, const Cfg *cfg, const CfgNode *join, LLVMValueRef phi) {
    LLVMValueRef *by_way_of = arena_array(module->arena, LLVMValueRef, cfg->nodes.count);
    for (uint32_t order = join->order; order-- > join->dominator->order;) {
        const CfgNode *node = cfg->nodes.items[order];
        if (!cfg_dominates(join->dominator, node))
            continue;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block), value = NULL;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            const CfgNode *next = cfg_node(cfg, LLVMGetSuccessor(branch, i));
            LLVMValueRef way = next == join ? incoming_value(phi, node->block) : by_way_of[next->order];
            if (!i)
                value = way;
            else if (LLVMIsASwitchInst(branch))
                value = choose(module,
                               LLVMBuildICmp(module->builder, LLVMIntEQ, LLVMGetOperand(branch, 0),
                                             LLVMGetSwitchCaseValue(branch, i), ""),
                               way, value);
            else
                value = choose(module, LLVMGetCondition(branch), value, way);
        }
        by_way_of[order] = value;
    }
    return by_way_of[join->dominator->order];
}

static void move_to_builder(Module *module, LLVMValueRef instruction) {
    const char *name = arena_strdup(module->arena, name_of(instruction));
    LLVMSetCurrentDebugLocation2(module->builder, NULL); // so that it keeps its own
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilderWithName(module->builder, instruction, name);
}

void straighten_function(Module *module, LLVMValueRef function) {
    LLVMValueRef end = has_branches(function) ? find_return(module, function) : NULL;
    if (!end)
        return;
    const Cfg cfg = cfg_build(module->arena, function);
    if (!is_acyclic(&cfg) || cfg.nodes.count != LLVMCountBasicBlocks(function))
        return;
    LLVMValueRef first_branch = LLVMGetBasicBlockTerminator(cfg.nodes.items[0]->block);
    for (uint32_t order = 1; order < cfg.nodes.count; order++) {
        const CfgNode *node = cfg.nodes.items[order];
        each_instruction(instruction, node->block) {
            position_before(module, first_branch);
            if (LLVMIsAPHINode(instruction))
                replace_instruction(instruction, select_input(module, &cfg, node, instruction));
            else if (!LLVMIsATerminatorInst(instruction))
                move_to_builder(module, instruction);
        }
    }
    move_to_builder(module, end);
    vec_each(node, &cfg.nodes)
        if (LLVMGetLastInstruction((*node)->block))
            LLVMInstructionEraseFromParent(LLVMGetLastInstruction((*node)->block));
    for (uint32_t order = 1; order < cfg.nodes.count; order++)
        LLVMDeleteBasicBlock(cfg.nodes.items[order]->block);
}
