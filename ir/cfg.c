#include "ir/cfg.h"

#include "ir/llvm_shim.h"

static const uint32_t UNREACHED = UINT32_MAX; // as a node's `order`

bool has_branches(LLVMValueRef function) {
    return LLVMGetFirstBasicBlock(function) != LLVMGetLastBasicBlock(function);
}

CfgNode *cfg_node(const Cfg *cfg, LLVMBasicBlockRef block) {
    unsigned number = llvm_block_number(block);
    CfgNode *node = number < cfg->by_number.count ? cfg->by_number.items[number] : NULL;
    return node && node->block == block && node->order != UNREACHED ? node : NULL;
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

static CfgNode *node_for(Arena *arena, Cfg *cfg, LLVMBasicBlockRef block) {
    CfgNode **node = &cfg->by_number.items[llvm_block_number(block)];
    if (!*node) {
        *node = arena_new(arena, CfgNode);
        (*node)->block = block;
        (*node)->order = UNREACHED;
    }
    return *node;
}

// In the order of the blocks, which is that of their memory; a search would jump about in it.
// Several edges may lead to one successor.
static void read_edges(Arena *arena, Cfg *cfg) {
    unsigned limit = llvm_block_number_limit(cfg->function);
    cfg->by_number = (CfgNodeVec){arena_array(arena, CfgNode *, limit), limit, limit};
    each_block(block, cfg->function) {
        CfgNode *node = node_for(arena, cfg, block);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        fetch_ahead(terminator);
        unsigned count = terminator ? LLVMGetNumSuccessors(terminator) : 0;
        node->successors = (CfgNodeVec){arena_array(arena, CfgNode *, count), count, count};
        for (unsigned i = 0; i < count; i++) {
            node->successors.items[i] = node_for(arena, cfg, LLVMGetSuccessor(terminator, i));
            node->successors.items[i]->predecessors.capacity++;
        }
    }
}

// Successors are visited last to first, so that the order keeps the source's then before its else.
static void order_nodes(Arena *arena, Cfg *cfg) {
    typedef struct Visit {
        CfgNode *node;
        unsigned waiting;
    } Visit;
    Vec(Visit) stack = {0};
    unsigned limit = cfg->by_number.count, finished = 0;
    CfgNode **end = arena_array(arena, CfgNode *, limit) + limit;
    for (CfgNode *found = node_for(arena, cfg, LLVMGetEntryBasicBlock(cfg->function));
         found || stack.count;) {
        if (found && found->order == UNREACHED) {
            found->order = 0;
            vec_push(arena, &stack, {found, found->successors.count});
        }
        Visit *top = &vec_last(&stack);
        found = top->waiting ? top->node->successors.items[--top->waiting] : NULL;
        if (!found)
            *(end - ++finished) = vec_pop(&stack).node;
    }
    cfg->nodes = (CfgNodeVec){end - finished, finished, finished};
}

static void link_nodes(Arena *arena, Cfg *cfg) {
    for (uint32_t order = 0; order < cfg->nodes.count; order++) {
        CfgNode *node = cfg->nodes.items[order];
        const CfgNodeVec edges = node->successors;
        node->order = order;
        node->successors.count = 0;
        vec_each(next, &edges) {
            CfgNodeVec *sources = &(*next)->predecessors;
            if (!sources->count)
                sources->items = arena_array(arena, CfgNode *, sources->capacity);
            else if (vec_last(sources) == node)
                continue;
            sources->items[sources->count++] = node;
            node->successors.items[node->successors.count++] = *next;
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
    Cfg cfg = {function};
    read_edges(arena, &cfg);
    order_nodes(arena, &cfg);
    link_nodes(arena, &cfg);
    find_dominators(arena, &cfg);
    find_loops(arena, &cfg);
    return cfg;
}

CfgNodeVec cfg_tree_order(Arena *arena, const Cfg *cfg) {
    CfgNodeVec tree = {arena_array(arena, CfgNode *, cfg->nodes.count), cfg->nodes.count, cfg->nodes.count};
    vec_each(node, &cfg->nodes)
        tree.items[(*node)->tree_first] = *node;
    return tree;
}
