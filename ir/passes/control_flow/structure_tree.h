// A reducible control flow graph as nested statements, with no block duplicated.
#pragma once

#include "ir/cfg.h"

typedef enum StatementKind {
    STATEMENT_CODE,     // the instructions of `node`
    STATEMENT_IF,       // on the branch of `node`: an arm for true, then one for false
    STATEMENT_SWITCH,   // on the switch of `node`: an arm for each of `cases`
    STATEMENT_LOOP,     // headed by `node`
    STATEMENT_BLOCK,    // a body that can be left early
    STATEMENT_BREAK,    // out of `target`, however far out that is
    STATEMENT_CONTINUE, // with the loop `target`
    STATEMENT_RETURN,
} StatementKind;

typedef struct Statement Statement;
typedef Vec(Statement *) Sequence;

// A successor of a switch.
typedef struct Case {
    const CfgNode *node;
    bool falls_through; // into the next one
} Case;

struct Statement {
    StatementKind kind;
    const CfgNode *node;
    Vec(Sequence) arms; // a loop or block has one
    Case *cases;
    const CfgNode *after; // of a loop, switch or block: where control goes when it ends
    const CfgNode *latch; // of a loop: the code that each `continue` runs, or NULL
    Statement *enclosing; // the next loop, switch or block outward
    Statement *target;
    bool is_left_early; // of a block; otherwise it needs no construct
};

Sequence build_structure_tree(Module *module, Arena *arena, const Cfg *cfg);
