// Counts the rounds of each loop around a barrier, since a group must reach that in the same round.
#include "targets/cpu/check/instrument.h"

#include "targets/cpu/group_function.h"

static LLVMValueRef round_of(Instrumenter *instrumenter, const CfgNode *header) {
    Module *module = instrumenter->module;
    LLVMValueRef round = map_get(&instrumenter->rounds, header);
    if (round)
        return round;
    round = prepend_phi(module, header->block, module->i64, "round");
    map_put(module->arena, &instrumenter->rounds, header, round);
    position_before(module, first_after_phis(header->block));
    LLVMValueRef next = build_binary(module, LLVMAdd, round, const_int(module->i64, 1));
    vec_each(from, &header->predecessors) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator((*from)->block),
                     value = cfg_loop_holds(header, *from) ? next : const_int(module->i64, 0);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
            if (LLVMGetSuccessor(jump, i) == header->block)
                LLVMAddIncoming(round, &value, &(*from)->block, 1);
    }
    return round;
}

LLVMValueRef build_rounds(Instrumenter *instrumenter, LLVMValueRef instruction) {
    static const uint64_t SPREAD = 0x9e3779b97f4a7c15;
    Module *module = instrumenter->module;
    const CfgNode *node = cfg_node(instrumenter->cfg, LLVMGetInstructionParent(instruction));
    LLVMValueRef hash = const_int(module->i64, 0);
    for (const CfgNode *header = node->loop; header && !instrumenter->cfg->is_irreducible;
         header = header->outer_loop) {
        LLVMValueRef round = round_of(instrumenter, header);
        position_before(module, instruction);
        hash = build_binary(module, LLVMAdd,
                            build_binary(module, LLVMMul, hash, const_int(module->i64, SPREAD)), round);
    }
    return hash;
}
