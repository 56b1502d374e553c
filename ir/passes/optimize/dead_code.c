// Keeps only what an effect depends on.
//
//     before:  if (c) unused = a * b; out[i] = 1;
//     after:   out[i] = 1;
#include "ir/passes/optimize/dead_code.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/passes/optimize/llvm_passes.h"

typedef struct BlockFacts {
    uint32_t post_dominator;   // its order, or the number of blocks for the function's end
    ValueVec deciders;         // the branches that decide whether it runs
    const CfgNode *passed_for; // the last branch whose search for its post-dominator came by
    uint32_t unmarked;         // of its instructions, but for a plain jump at its end
    bool is_needed;
} BlockFacts;

typedef struct Marker {
    Arena *arena;
    Cfg cfg;
    BlockFacts *blocks; // by order
    Map live;
    ValueVec waiting;
} Marker;

// A back edge counts as an end of the function, which keeps loops and leaves a graph without cycles.
static bool is_end(const CfgNode *node) {
    vec_each(next, &node->successors)
        if ((*next)->order <= node->order)
            return true;
    return !node->successors.count;
}

// Widens `join`, which post-dominates the branch's earlier ways, to do so for `way` too.
static uint32_t common_post_dominator(BlockFacts *blocks, const CfgNode *branch, uint32_t join,
                                      uint32_t way) {
    while (join != way) {
        uint32_t *earlier = join < way ? &join : &way;
        if (earlier == &way && blocks[way].passed_for == branch)
            break;
        blocks[*earlier].passed_for = branch;
        *earlier = blocks[*earlier].post_dominator;
    }
    return join;
}

// The post-dominators of the blocks after `node` must be known.
static void survey_branch(Marker *marker, const CfgNode *node) {
    BlockFacts *blocks = marker->blocks;
    uint32_t join = node->successors.items[0]->order;
    vec_each(next, &node->successors)
        join = common_post_dominator(blocks, node, join, (*next)->order);
    blocks[node->order].post_dominator = join;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
    vec_each(next, &node->successors) {
        for (uint32_t at = (*next)->order; at != join; at = blocks[at].post_dominator) {
            if (blocks[at].deciders.count && vec_last(&blocks[at].deciders) == branch)
                break;
            vec_push(marker->arena, &blocks[at].deciders, branch);
        }
    }
}

static void mark_live(Marker *marker, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || map_get(&marker->live, value))
        return;
    map_put(marker->arena, &marker->live, value, value);
    vec_push(marker->arena, &marker->waiting, value);
}

static void mark_needed(Marker *marker, const CfgNode *node) {
    BlockFacts *facts = &marker->blocks[node->order];
    if (facts->is_needed)
        return;
    facts->is_needed = true;
    vec_each(branch, &facts->deciders)
        mark_live(marker, *branch);
}

static bool is_plain_jump(LLVMValueRef instruction) {
    return LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction);
}

static void mark_inputs(Marker *marker, LLVMValueRef instruction) {
    const CfgNode *node = cfg_node(&marker->cfg, LLVMGetInstructionParent(instruction));
    if (!node)
        return;
    marker->blocks[node->order].unmarked -= !is_plain_jump(instruction);
    mark_needed(marker, node);
    for (int i = LLVMGetNumOperands(instruction); i--;)
        mark_live(marker, LLVMGetOperand(instruction, (unsigned)i));
    if (LLVMIsAPHINode(instruction))
        vec_each(from, &node->predecessors)
            mark_needed(marker, *from);
}

static void mark(Marker *marker) {
    for (uint32_t order = marker->cfg.nodes.count; order--;) {
        const CfgNode *node = marker->cfg.nodes.items[order];
        if (is_end(node)) {
            marker->blocks[order].post_dominator = marker->cfg.nodes.count;
            mark_live(marker, LLVMGetBasicBlockTerminator(node->block));
        } else {
            survey_branch(marker, node);
        }
        each_instruction(instruction, node->block) {
            marker->blocks[order].unmarked += instruction_next || !is_plain_jump(instruction);
            if (llvm_has_side_effects(instruction))
                mark_live(marker, instruction);
        }
    }
    while (marker->waiting.count)
        mark_inputs(marker, vec_pop(&marker->waiting));
}

// Nothing live lies between a dead branch and its post-dominator, so any of its ways will do.
static void take_first_way(Module *module, LLVMValueRef branch) {
    for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++)
        llvm_remove_predecessor(LLVMGetSuccessor(branch, i), LLVMGetInstructionParent(branch));
    position_before(module, branch);
    LLVMBuildBr(module->builder, LLVMGetSuccessor(branch, 0));
    LLVMInstructionEraseFromParent(branch);
}

void remove_dead_code(Module *module, LLVMValueRef function) {
    Arena scratch = {0};
    Marker marker = {.arena = &scratch, .cfg = cfg_build(&scratch, function)};
    marker.blocks = arena_array(&scratch, BlockFacts, marker.cfg.nodes.count);
    mark(&marker);
    ValueVec branches = {0};
    vec_each(node, &marker.cfg.nodes) {
        if (!marker.blocks[(*node)->order].unmarked)
            continue;
        each_instruction(instruction, (*node)->block) {
            if (map_get(&marker.live, instruction))
                continue;
            if (instruction_next)
                replace_instruction(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
            else if (!is_plain_jump(instruction))
                vec_push(&scratch, &branches, instruction);
        }
    }
    vec_each(branch, &branches)
        take_first_way(module, *branch);
    if (branches.count || marker.cfg.nodes.count < LLVMCountBasicBlocks(function))
        run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    arena_free(&scratch);
}
