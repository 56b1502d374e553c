#include "ir/cfg.h"

CfgNode *cfg_node(const Cfg *cfg, LLVMBasicBlockRef block) {
    return map_get(&cfg->by_block, block);
}

bool cfg_dominates(const CfgNode *dominator, const CfgNode *node) {
    return dominator->tree_first <= node->tree_first && node->tree_first <= dominator->tree_last;
}

bool cfg_loop_holds(const CfgNode *header, const CfgNode *node) {
    const CfgNode *loop = node->loop;
    while (loop && loop != header)
        loop = loop->outer_loop;
    return loop != NULL;
}

static CfgNode *add_node(Arena *arena, Cfg *cfg, LLVMBasicBlockRef block) {
    CfgNode *node = arena_new(arena, CfgNode);
    node->block = block;
    map_put(arena, &cfg->by_block, block, node);
    return node;
}

// Successors are visited last to first, so that the order keeps the source's then before its else.
static void order_nodes(Arena *arena, Cfg *cfg, LLVMValueRef function) {
    typedef struct Visit {
        CfgNode *node;
        unsigned waiting;
    } Visit;
    Vec(Visit) stack = {0};
    CfgNodeVec finished = {0};
    for (LLVMBasicBlockRef found = LLVMGetEntryBasicBlock(function); found || stack.count;) {
        if (found)
            vec_push(arena, &stack,
                     {add_node(arena, cfg, found), LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(found))});
        Visit *top = &vec_last(&stack);
        found = NULL;
        if (!top->waiting) {
            vec_push(arena, &finished, vec_pop(&stack).node);
            continue;
        }
        LLVMBasicBlockRef next =
            LLVMGetSuccessor(LLVMGetBasicBlockTerminator(top->node->block), --top->waiting);
        found = cfg_node(cfg, next) ? NULL : next;
    }
    while (finished.count) {
        vec_last(&finished)->order = cfg->nodes.count;
        vec_push(arena, &cfg->nodes, vec_pop(&finished));
    }
}

static void link_nodes(Arena *arena, Cfg *cfg) {
    vec_each(node, &cfg->nodes) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator((*node)->block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            CfgNode *next = cfg_node(cfg, LLVMGetSuccessor(terminator, i));
            if (next->predecessors.count && vec_last(&next->predecessors) == *node)
                continue;
            vec_push(arena, &next->predecessors, *node);
            vec_push(arena, &(*node)->successors, next);
        }
    }
}

static CfgNode *common_dominator(CfgNode *a, CfgNode *b) {
    while (a != b) {
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

// The iteration of Cooper, Harvey and Kennedy.
static void find_dominators(Arena *arena, Cfg *cfg) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 1; i < cfg->nodes.count; i++) {
            CfgNode *node = cfg->nodes.items[i], *dominator = NULL;
            for (uint32_t k = node->predecessors.count; k--;) {
                CfgNode *from = node->predecessors.items[k];
                if (from->dominator || from->order == 0)
                    dominator = dominator ? common_dominator(dominator, from) : from;
            }
            changed |= node->dominator != dominator;
            node->dominator = dominator;
        }
    }
    uint32_t *descendants = arena_array(arena, uint32_t, cfg->nodes.count);
    for (uint32_t i = cfg->nodes.count - 1; i > 0; i--)
        descendants[cfg->nodes.items[i]->dominator->order] += descendants[i] + 1;
    // tree_last grows to its final value as the children take their intervals.
    for (uint32_t i = 1; i < cfg->nodes.count; i++) {
        CfgNode *node = cfg->nodes.items[i];
        node->tree_first = node->tree_last = node->dominator->tree_last + 1;
        node->dominator->tree_last += descendants[i] + 1;
    }
}

static void collect_loop(Arena *arena, CfgNode *header, CfgNodeVec *waiting) {
    header->is_loop_header = true;
    header->loop = header;
    while (waiting->count) {
        CfgNode *node = vec_pop(waiting);
        if (node->loop) { // an inner loop is taken as a whole
            for (node = node->loop; node->outer_loop;)
                node = node->outer_loop;
            if (node == header)
                continue;
            node->outer_loop = header;
        } else {
            node->loop = header;
        }
        vec_each(from, &node->predecessors)
            vec_push(arena, waiting, *from);
    }
}

static void find_loops(Arena *arena, Cfg *cfg) {
    CfgNodeVec latches = {0};
    for (uint32_t i = cfg->nodes.count; i--;) {
        CfgNode *node = cfg->nodes.items[i];
        vec_each(from, &node->predecessors) {
            if (cfg_dominates(node, *from))
                vec_push(arena, &latches, *from);
            else if ((*from)->order >= node->order)
                cfg->is_irreducible = true;
        }
        if (latches.count)
            collect_loop(arena, node, &latches);
    }
}

Cfg cfg_build(Arena *arena, LLVMValueRef function) {
    Cfg cfg = {0};
    order_nodes(arena, &cfg, function);
    link_nodes(arena, &cfg);
    find_dominators(arena, &cfg);
    find_loops(arena, &cfg);
    return cfg;
}
