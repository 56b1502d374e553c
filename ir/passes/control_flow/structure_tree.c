// The method is Ramsey's ("Beyond Relooper", 2022): a node that one edge reaches is placed at that
// edge, and any other follows a block around its dominator. Here the code after a loop also stays
// outside it, so that the lanes of a wave meet again before they run it.
#include "ir/passes/control_flow/structure_tree.h"

#include "ir/build.h"
#include "ir/ops.h"

// An exit path up to this size may stay inside its loop, which spares a selector.
enum { SMALL_EXIT = 100 };
// The cases in a switch whose lanes can be made to meet. The code grows with their square.
enum { MOST_MEETINGS = 64 };

typedef struct Placement {
    CfgNodeVec followers;      // of this node's own code
    CfgNodeVec loop_followers; // of the loop that it heads
    const CfgNode *latch;      // of the loop that it heads
    bool is_placed_apart;      // as a follower or latch, and not at the edge to it
    const CfgNode *next_case;  // that this case falls through to
    bool is_case, is_fallen_into;
    uint32_t size;      // of all that it dominates
    bool is_convergent; // likewise
} Placement;

typedef struct TreeBuilder {
    Module *module;
    Arena *arena;
    const Cfg *cfg;
    Placement *placements;
} TreeBuilder;

// Where statements are being added.
typedef struct Context {
    Sequence *sequence;
    const CfgNode *next; // where control goes at the sequence's end
    Statement *enclosing;
} Context;

static uint32_t forward_edges(const CfgNode *node) {
    uint32_t count = 0;
    vec_each(from, &node->predecessors)
        count += (*from)->order < node->order;
    return count;
}

static bool is_bare_return(const CfgNode *node) {
    return node->order && LLVMIsAReturnInst(LLVMGetFirstInstruction(node->block));
}

static void measure_subtrees(TreeBuilder *builder) {
    for (uint32_t i = builder->cfg->nodes.count; --i;) {
        const CfgNode *node = builder->cfg->nodes.items[i];
        Placement *self = &builder->placements[i], *parent = &builder->placements[node->dominator->order];
        each_instruction(instruction, node->block) {
            self->size++;
            self->is_convergent |=
                (op_info(op_of(builder->module, instruction))->effects & EFFECT_CONVERGENT) != 0;
        }
        parent->size += self->size;
        parent->is_convergent |= self->is_convergent;
    }
}

// The outermost loop that holds the node's dominator but not the node.
static const CfgNode *loop_left_for(const CfgNode *node) {
    const CfgNode *left = NULL;
    for (const CfgNode *loop = node->dominator->loop; loop && !cfg_loop_holds(loop, node);
         loop = loop->outer_loop)
        left = loop;
    return left;
}

// A shared last block serves as the continue target, where `continue` reaches it directly.
static bool is_shared_latch(const CfgNode *node) {
    if (node->successors.count != 1 || node->successors.items[0] != node->loop || forward_edges(node) < 2 ||
        node->is_loop_header)
        return false;
    return node->loop->predecessors.count == forward_edges(node->loop) + 1;
}

static void keep_small_exits_inside(TreeBuilder *builder, CfgNodeVec *exits) {
    const CfgNode *main_exit = NULL;
    uint32_t best_rank = 0, kept = 0;
    vec_each(exit, exits) {
        uint32_t rank = forward_edges(*exit) > 1 ? UINT32_MAX : builder->placements[(*exit)->order].size;
        if (rank >= best_rank)
            main_exit = *exit, best_rank = rank;
    }
    vec_each(exit, exits) {
        Placement *placement = &builder->placements[(*exit)->order];
        placement->is_placed_apart = *exit == main_exit || forward_edges(*exit) > 1 ||
                                     placement->is_convergent || placement->size > SMALL_EXIT;
        if (placement->is_placed_apart)
            exits->items[kept++] = *exit;
    }
    exits->count = kept;
}

// The one case of the switch that leads to `node` beside the switch itself, or NULL.
static const CfgNode *case_before(const TreeBuilder *builder, const CfgNode *choice, const CfgNode *node) {
    const CfgNode *found = NULL;
    vec_each(from, &node->predecessors) {
        if (*from == choice || (*from)->order >= node->order || (found && cfg_dominates(found, *from)))
            continue;
        if (found)
            return NULL;
        for (found = *from; found->dominator != choice;)
            found = found->dominator;
    }
    const Placement *placement = found ? &builder->placements[found->order] : NULL;
    return placement && placement->is_case && !placement->next_case &&
                   (!placement->is_placed_apart || placement->is_fallen_into)
               ? found
               : NULL;
}

// As a follower, each case that another falls into would nest the switch a level deeper, and cost a test at
// each level. It stays one only if lanes must meet there. The last follower is what comes after the switch.
static void find_fall_throughs(TreeBuilder *builder, const CfgNode *choice) {
    Placement *placements = builder->placements;
    CfgNodeVec *followers = &placements[choice->order].followers;
    vec_each(next, &choice->successors)
        placements[(*next)->order].is_case |= (*next)->dominator == choice;
    uint32_t kept = 0;
    vec_each(follower, followers) {
        Placement *placement = &placements[(*follower)->order];
        bool may_be_case = placement->is_case &&
                           !(placement->is_convergent && followers->count <= MOST_MEETINGS) &&
                           follower != &vec_last(followers);
        const CfgNode *before = may_be_case ? case_before(builder, choice, *follower) : NULL;
        placement->is_fallen_into = before != NULL;
        if (before)
            placements[before->order].next_case = *follower;
        else
            followers->items[kept++] = *follower;
    }
    followers->count = kept;
}

static bool is_switch(const CfgNode *node) {
    return node->successors.count > 1 && LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(node->block));
}

static void place_nodes(TreeBuilder *builder) {
    Arena *arena = builder->arena;
    Placement *placements = builder->placements;
    for (uint32_t i = 1; i < builder->cfg->nodes.count; i++) {
        CfgNode *node = builder->cfg->nodes.items[i];
        const CfgNode *left = loop_left_for(node);
        if (is_bare_return(node))
            continue;
        placements[i].is_placed_apart = left || forward_edges(node) > 1;
        if (is_shared_latch(node))
            placements[node->loop->order].latch = node;
        else if (left)
            vec_push(arena, &placements[left->order].loop_followers, node);
        else if (placements[i].is_placed_apart)
            vec_push(arena, &placements[node->dominator->order].followers, node);
    }
    vec_each(node, &builder->cfg->nodes)
        if (placements[(*node)->order].followers.count > 1 && is_switch(*node))
            find_fall_throughs(builder, *node);
    for (uint32_t i = 0; i < builder->cfg->nodes.count; i++)
        keep_small_exits_inside(builder, &placements[i].loop_followers);
}

static Statement *add_statement(TreeBuilder *builder, Context context, Statement statement, uint32_t arms) {
    Arena *arena = builder->arena;
    statement.enclosing = context.enclosing;
    statement.arms.items = arena_array(arena, Sequence, arms);
    statement.arms.count = arms;
    vec_push(arena, context.sequence, arena_copy(arena, &statement, sizeof statement));
    return vec_last(context.sequence);
}

static const CfgNode *continue_node(const Statement *loop) {
    return loop->latch ? loop->latch : loop->node;
}

static void add_jump(TreeBuilder *builder, Context context, const CfgNode *to) {
    Statement *target = context.enclosing;
    while (target->after != to && !(target->kind == STATEMENT_LOOP && continue_node(target) == to))
        target = target->enclosing;
    bool continues = target->kind == STATEMENT_LOOP && continue_node(target) == to;
    target->is_left_early = true;
    add_statement(builder, context,
                  (Statement){continues ? STATEMENT_CONTINUE : STATEMENT_BREAK, .target = target}, 0);
}

static bool is_jump(const TreeBuilder *builder, const CfgNode *from, const CfgNode *to) {
    return to->order <= from->order || builder->placements[to->order].is_placed_apart || is_bare_return(to);
}

// Like the other add_ functions, it returns the node whose code comes next in the sequence, or NULL.
static const CfgNode *add_edge(TreeBuilder *builder, Context context, const CfgNode *from,
                               const CfgNode *to) {
    if (!is_jump(builder, from, to))
        return to;
    if (is_bare_return(to))
        add_statement(builder, context, (Statement){STATEMENT_RETURN}, 0);
    else if (to != context.next)
        add_jump(builder, context, to);
    return NULL;
}

static void add_sequence(TreeBuilder *builder, Context context, const CfgNode *node);

static const CfgNode *add_if(TreeBuilder *builder, Context context, const CfgNode *node) {
    Statement *choice = add_statement(builder, context, (Statement){STATEMENT_IF, node}, 2);
    Context arm = context;
    // After `if (c) break;` the other side goes on at this level, which keeps the nesting flat.
    for (uint32_t side = 0; side < 2; side++) {
        const CfgNode *to = node->successors.items[side];
        if (is_jump(builder, node, to) && to != context.next) {
            arm.sequence = &choice->arms.items[side];
            add_edge(builder, arm, node, to);
            return add_edge(builder, context, node, node->successors.items[!side]);
        }
    }
    for (uint32_t side = 0; side < 2; side++) {
        arm.sequence = &choice->arms.items[side];
        add_sequence(builder, arm, add_edge(builder, arm, node, node->successors.items[side]));
    }
    return NULL;
}

static const CfgNode *add_switch(TreeBuilder *builder, Context context, const CfgNode *node) {
    uint32_t count = node->successors.count, added = 0;
    Statement *choice =
        add_statement(builder, context, (Statement){STATEMENT_SWITCH, node, .after = context.next}, count);
    choice->cases = arena_array(builder->arena, Case, count);
    vec_each(first, &node->successors) {
        bool is_own = (*first)->dominator == node;
        if (is_own && builder->placements[(*first)->order].is_fallen_into)
            continue;
        for (const CfgNode *start = *first, *next = NULL; start; start = next) {
            next = is_own ? builder->placements[start->order].next_case : NULL;
            choice->cases[added] = (Case){start, next != NULL};
            Context arm = {&choice->arms.items[added++], context.next, choice};
            if (next) {
                Statement *block =
                    add_statement(builder, arm, (Statement){STATEMENT_BLOCK, .after = next}, 1);
                arm = (Context){block->arms.items, next, block};
            }
            add_sequence(builder, arm, start == *first ? add_edge(builder, arm, node, start) : start);
        }
    }
    return NULL;
}

static const CfgNode *add_code(TreeBuilder *builder, Context context, const CfgNode *node) {
    add_statement(builder, context, (Statement){STATEMENT_CODE, node}, 0);
    if (node->successors.count < 2)
        return node->successors.count ? add_edge(builder, context, node, node->successors.items[0]) : NULL;
    return is_switch(node) ? add_switch(builder, context, node) : add_if(builder, context, node);
}

typedef const CfgNode *AddCore(TreeBuilder *builder, Context context, const CfgNode *node);

// Wraps a node's code, or its loop, in one block for each follower; the last is outermost.
static const CfgNode *add_with_followers(TreeBuilder *builder, Context context, const CfgNode *node,
                                         CfgNodeVec followers, AddCore *add_core) {
    if (!followers.count)
        return add_core(builder, context, node);
    const CfgNode *last = vec_pop(&followers);
    Statement *block = add_statement(builder, context, (Statement){STATEMENT_BLOCK, .after = last}, 1);
    Context inside = {block->arms.items, last, block};
    add_sequence(builder, inside, add_with_followers(builder, inside, node, followers, add_core));
    return last;
}

static const CfgNode *add_loop(TreeBuilder *builder, Context context, const CfgNode *header) {
    const Placement *placement = &builder->placements[header->order];
    Statement *loop = add_statement(
        builder, context,
        (Statement){STATEMENT_LOOP, header, .after = context.next, .latch = placement->latch}, 1);
    Context inside = {loop->arms.items, continue_node(loop), loop};
    add_sequence(builder, inside,
                 add_with_followers(builder, inside, header, placement->followers, add_code));
    return NULL;
}

static void add_sequence(TreeBuilder *builder, Context context, const CfgNode *node) {
    while (node) {
        const Placement *placement = &builder->placements[node->order];
        node = node->is_loop_header
                   ? add_with_followers(builder, context, node, placement->loop_followers, add_loop)
                   : add_with_followers(builder, context, node, placement->followers, add_code);
    }
}

Sequence build_structure_tree(Module *module, Arena *arena, const Cfg *cfg) {
    TreeBuilder builder = {module, arena, cfg, arena_array(arena, Placement, cfg->nodes.count)};
    measure_subtrees(&builder);
    place_nodes(&builder);
    Sequence body = {0};
    add_sequence(&builder, (Context){.sequence = &body}, cfg->nodes.items[0]);
    return body;
}
