// Leads control around the loops that do nothing.
//
//     before:  for (k = 0; k < n; k++) unused += in[k]; out[i] = 1;
//     after:   out[i] = 1;
#include "ir/passes/optimize/dead_loops.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/llvm_shim.h"

typedef struct LoopFacts {
    bool is_needed, is_gone;
    const CfgNode *exiting, *exit; // its one way out
} LoopFacts;

// Marks the loops around `node` that do not hold `other`; all of them without one.
static void mark_needed(LoopFacts *loops, const CfgNode *node, const CfgNode *other) {
    for (const CfgNode *loop = node->loop; loop && !(other && cfg_loop_holds(loop, other));
         loop = loop->outer_loop)
        loops[loop->order].is_needed = true;
}

static void survey_block(const Cfg *cfg, LoopFacts *loops, const CfgNode *node) {
    each_instruction(instruction, node->block) {
        if (llvm_has_side_effects(instruction)) {
            mark_needed(loops, node, NULL);
            return;
        }
        each_use(use, instruction)
            mark_needed(loops, node, cfg_node(cfg, LLVMGetInstructionParent(LLVMGetUser(use))));
    }
    vec_each(next, &node->successors) {
        for (const CfgNode *loop = node->loop; loop && !cfg_loop_holds(loop, *next);
             loop = loop->outer_loop) {
            LoopFacts *facts = &loops[loop->order];
            facts->is_needed |= facts->exit && (facts->exit != *next || first_phi((*next)->block));
            facts->exit = *next;
            facts->exiting = node;
        }
    }
}

// The header leaves at once, and the rest of the loop becomes unreachable.
static void bypass(Module *module, const CfgNode *header, const LoopFacts *facts) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header->block);
    LLVMBasicBlockRef exit = facts->exit->block;
    each_phi(phi, exit)
        LLVMAddIncoming(phi, (LLVMValueRef[]){incoming_value(phi, facts->exiting->block)},
                        (LLVMBasicBlockRef[]){header->block}, 1);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        llvm_remove_predecessor(LLVMGetSuccessor(branch, i), header->block);
    position_before(module, branch);
    LLVMBuildBr(module->builder, exit);
    LLVMInstructionEraseFromParent(branch);
}

bool bypass_dead_loops(Module *module, LLVMValueRef function) {
    Arena scratch = {0};
    Cfg cfg = cfg_build(&scratch, function);
    LoopFacts *loops = arena_array(&scratch, LoopFacts, cfg.nodes.count);
    vec_each(node, &cfg.nodes)
        if ((*node)->loop)
            survey_block(&cfg, loops, *node);
    bool has_changed = false;
    vec_each(node, &cfg.nodes) {
        LoopFacts *facts = &loops[(*node)->order];
        const CfgNode *outer = (*node)->is_loop_header ? (*node)->outer_loop : NULL;
        facts->is_gone = outer && loops[outer->order].is_gone;
        if (!cfg.is_irreducible && !facts->is_needed && facts->exit && !facts->is_gone) {
            bypass(module, *node, facts);
            facts->is_gone = has_changed = true;
        }
    }
    arena_free(&scratch);
    return has_changed;
}
