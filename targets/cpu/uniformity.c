// Finds the values and blocks that may differ between the work-items of a group.
#include "targets/cpu/group_function.h"

typedef struct Analysis {
    Module *module;
    const Cfg *cfg;
    Uniformity result;
    ValueVec waiting;
    // By a node's order. Ranks number a post-order of the reversed graph from 1. A post-dominator of
    // NULL is the exit.
    uint32_t *ranks;
    CfgNodeVec by_rank;
    CfgNode **post_dominators;
} Analysis;

static void rank_backwards(Analysis *analysis, CfgNode *exit) {
    Arena *arena = analysis->module->arena;
    CfgNodeVec path = {0};
    vec_push(arena, &path, exit);
    analysis->ranks[exit->order] = UNSET;
    while (path.count) {
        CfgNode *node = vec_last(&path), *next = NULL;
        vec_each(predecessor, &node->predecessors)
            if (!analysis->ranks[(*predecessor)->order])
                next = *predecessor;
        if (next) {
            analysis->ranks[next->order] = UNSET;
            vec_push(arena, &path, next);
        } else {
            vec_push(arena, &analysis->by_rank, vec_pop(&path));
            analysis->ranks[node->order] = analysis->by_rank.count;
        }
    }
}

static CfgNode *common_post_dominator(const Analysis *analysis, CfgNode *a, CfgNode *b) {
    while (a && b && a != b) {
        if (analysis->ranks[a->order] < analysis->ranks[b->order])
            a = analysis->post_dominators[a->order];
        else
            b = analysis->post_dominators[b->order];
    }
    return a == b ? a : NULL;
}

// Cooper, Harvey and Kennedy's iteration. Paths that never return, such as failed checks, do not count.
static void find_post_dominators(Analysis *analysis) {
    vec_each(node, &analysis->cfg->nodes)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator((*node)->block)))
            rank_backwards(analysis, *node);
    bool *is_visited = arena_array(analysis->module->arena, bool, analysis->cfg->nodes.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t rank = analysis->by_rank.count; rank-- > 0;) {
            CfgNode *node = analysis->by_rank.items[rank], *common = NULL;
            bool is_first = true;
            vec_each(successor, &node->successors)
                if (is_visited[(*successor)->order]) {
                    common = is_first ? *successor : common_post_dominator(analysis, common, *successor);
                    is_first = false;
                }
            changed |= !is_visited[node->order] || analysis->post_dominators[node->order] != common;
            is_visited[node->order] = true;
            analysis->post_dominators[node->order] = common;
        }
    }
}

static void mark_varying(Analysis *analysis, LLVMValueRef value) {
    if (map_get(&analysis->result.varying_values, value))
        return;
    map_put(analysis->module->arena, &analysis->result.varying_values, value, value);
    vec_push(analysis->module->arena, &analysis->waiting, value);
}

// Work-items are together again at the branch's post-dominator, or at any barrier before that.
static void spread_from_branch(Analysis *analysis, CfgNode *branch) {
    Module *module = analysis->module;
    const CfgNode *join = analysis->post_dominators[branch->order];
    CfgNodeVec open = {0};
    Map seen = {0};
    vec_push(module->arena, &open, branch);
    while (open.count) {
        const CfgNode *from = vec_pop(&open);
        vec_each(next, &from->successors) {
            LLVMBasicBlockRef block = (*next)->block;
            if (map_get(&seen, block) || starts_with_barrier(module, block))
                continue;
            map_put(module->arena, &seen, block, block);
            each_instruction(instruction, block)
                if (LLVMIsAPHINode(instruction) || (*next != join && !LLVMIsATerminatorInst(instruction)))
                    mark_varying(analysis, instruction);
            if (*next != join) {
                map_put(module->arena, &analysis->result.optional_blocks, block, block);
                vec_push(module->arena, &open, *next);
            }
        }
    }
}

// A plain load from an address that all share gives all the same value, unless the kernel has a race.
static bool is_source_of_variation(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return true;
    case LLVMLoad:
        return LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    case LLVMCall: return calls_function(instruction, LOCAL_ID_FUNCTION);
    default: return false;
    }
}

Uniformity find_uniformity(Module *module, const Cfg *cfg) {
    Analysis analysis = {module, cfg, .ranks = arena_array(module->arena, uint32_t, cfg->nodes.count),
                         .post_dominators = arena_array(module->arena, CfgNode *, cfg->nodes.count)};
    find_post_dominators(&analysis);
    vec_each(node, &cfg->nodes)
        each_instruction(instruction, (*node)->block)
            if (is_source_of_variation(instruction))
                mark_varying(&analysis, instruction);
    while (analysis.waiting.count) {
        LLVMValueRef value = vec_pop(&analysis.waiting);
        CfgNode *node = cfg_node(cfg, LLVMGetInstructionParent(value));
        if (node && LLVMIsATerminatorInst(value))
            spread_from_branch(&analysis, node);
        each_use(use, value)
            mark_varying(&analysis, LLVMGetUser(use));
    }
    return analysis.result;
}
