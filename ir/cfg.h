// A function's control flow graph, with dominators and natural loops. It is a snapshot: build it
// again after changing any edge.
#pragma once

#include "ir/module.h"

typedef struct CfgNode CfgNode;
typedef Vec(CfgNode *) CfgNodeVec;

struct CfgNode {
    LLVMBasicBlockRef block;
    uint32_t order;                      // in reverse post-order
    CfgNodeVec predecessors, successors; // each once
    CfgNode *dominator;                  // the immediate one; NULL for the entry
    uint32_t tree_first, tree_last;      // its interval in the dominator tree
    bool is_loop_header;
    CfgNode *loop;       // the header of the innermost loop that holds it; a header's is itself
    CfgNode *outer_loop; // of a header: the header of the loop around its own
};

typedef struct Cfg {
    LLVMValueRef function;
    CfgNodeVec nodes;     // the reachable blocks, in reverse post-order
    CfgNodeVec by_number; // of the block
    bool is_irreducible;
} Cfg;

bool has_branches(LLVMValueRef function);

Cfg cfg_build(Arena *arena, LLVMValueRef function);
CfgNodeVec cfg_tree_order(Arena *arena, const Cfg *cfg);    // each node, then those that it dominates
CfgNode *cfg_node(const Cfg *cfg, LLVMBasicBlockRef block); // NULL if it is unreachable
bool cfg_dominates(const CfgNode *dominator, const CfgNode *node);
bool cfg_loop_holds(const CfgNode *header, const CfgNode *node);
