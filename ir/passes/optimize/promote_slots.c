// Turns stack slots into values.
//
//     before:  store 1, %slot     if (c) store 2, %slot     use(load %slot)
//     after:   use(phi [1, 2])
#include "ir/passes/optimize/promote_slots.h"

#include "ir/build.h"
#include "ir/llvm_shim.h"

typedef struct Slot Slot;

// A stored value, or a phi that comes into being only if a load needs it.
typedef struct Definition {
    LLVMValueRef value;
    Slot *slot;          // of a phi
    const CfgNode *node; // of a phi
} Definition;

struct Slot {
    LLVMValueRef alloca;
    CfgNodeVec stored_in;
    bool is_live_across_blocks;
    uint32_t last_reader; // of a value from another block, by order
    Definition *current;
    Vec(struct Change {
        uint32_t from; // a block, in the dominator tree's order
        Definition *definition;
    }) history;
};

typedef struct Access {
    LLVMValueRef instruction;
    Slot *slot;
    Definition *read; // NULL for a store
} Access;

typedef struct Block {
    Vec(Access) accesses;
    uint32_t earliest_reached; // by order, along any path from here
    CfgNodeVec frontier;
    CfgNodeVec sources; // one for each edge, if it has phis
    Vec(Definition *) phis;
    const Slot *has_phi_of, *is_queued_for;
} Block;

typedef struct Promoter {
    Module *module;
    Arena *arena;
    Cfg cfg;
    Block *blocks; // by order
    Map slots, loads;
    Vec(struct Shadowed {
        Slot *slot;
        Definition *definition;
        uint32_t until; // the last block, in the dominator tree's order, that sees the newer one
    }) shadowed;
    Vec(Definition *) made;
} Promoter;

bool moves_whole_value(LLVMValueRef user, LLVMValueRef pointer, LLVMTypeRef type) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    LLVMValueRef moved = opcode == LLVMLoad ? user : opcode == LLVMStore ? LLVMGetOperand(user, 0) : pointer;
    return moved != pointer && LLVMTypeOf(moved) == type && !LLVMGetVolatile(user);
}

bool is_promotable(LLVMValueRef slot) {
    each_use(use, slot)
        if (!moves_whole_value(LLVMGetUser(use), slot, LLVMGetAllocatedType(slot)))
            return false;
    return true;
}

static Definition *new_definition(Promoter *promoter, Definition definition) {
    return arena_copy(promoter->arena, &definition, sizeof definition);
}

static void find_accesses(Promoter *promoter, CfgNode *node) {
    each_instruction(instruction, node->block) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        Slot *slot = opcode == LLVMLoad || opcode == LLVMStore
                         ? map_get(&promoter->slots, LLVMGetOperand(instruction, opcode == LLVMStore))
                         : NULL;
        if (!slot)
            continue;
        vec_push(promoter->arena, &promoter->blocks[node->order].accesses,
                 {instruction, slot, opcode == LLVMLoad ? slot->current : NULL});
        if (slot->stored_in.count && vec_last(&slot->stored_in) == node)
            continue;
        if (opcode == LLVMStore) {
            vec_push(promoter->arena, &slot->stored_in, node);
        } else {
            slot->is_live_across_blocks = true;
            slot->last_reader = node->order;
        }
    }
}

static uint32_t earliest_reached(const Promoter *promoter, const CfgNode *node) {
    const CfgNode *around = node->is_loop_header ? node->outer_loop : node->loop;
    return promoter->cfg.is_irreducible ? 0
           : around                     ? promoter->blocks[around->order].earliest_reached
                                        : node->order;
}

static void add_to_frontiers(Promoter *promoter, CfgNode *join) {
    vec_each(from, &join->predecessors) {
        for (const CfgNode *node = *from; node != join->dominator; node = node->dominator) {
            CfgNodeVec *frontier = &promoter->blocks[node->order].frontier;
            if (frontier->count && vec_last(frontier) == join)
                break;
            vec_push(promoter->arena, frontier, join);
        }
    }
}

static void make_current(Promoter *promoter, const CfgNode *node, Slot *slot, Definition *definition) {
    if (slot->is_live_across_blocks)
        vec_push(promoter->arena, &slot->history, {node->tree_first, definition});
    slot->current = definition;
}

static void plan_phis(Promoter *promoter, Slot *slot) {
    CfgNodeVec *waiting = &slot->stored_in;
    make_current(promoter, promoter->cfg.nodes.items[0], slot, slot->current);
    vec_each(node, waiting)
        promoter->blocks[(*node)->order].is_queued_for = slot;
    while (waiting->count) {
        const Block *storing = &promoter->blocks[vec_pop(waiting)->order];
        vec_each(join, &storing->frontier) {
            Block *block = &promoter->blocks[(*join)->order];
            if (block->earliest_reached > slot->last_reader)
                continue;
            if (block->has_phi_of != slot)
                vec_push(promoter->arena, &block->phis,
                         new_definition(promoter, (Definition){.slot = slot, *join}));
            if (block->is_queued_for != slot)
                vec_push(promoter->arena, waiting, *join);
            block->has_phi_of = block->is_queued_for = slot;
        }
    }
}

// Phis ask only once they are needed. Noting each one's inputs on the way would be quadratic where many
// loops, each with its counter, share a return.
static Definition *definition_after(const Slot *slot, const CfgNode *node) {
    uint32_t low = 0, high = slot->history.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (slot->history.items[middle].from <= node->tree_first)
            low = middle;
        else
            high = middle;
    }
    return slot->history.items[low].definition;
}

static void define(Promoter *promoter, const CfgNode *node, Slot *slot, Definition *definition) {
    if (slot->is_live_across_blocks)
        vec_push(promoter->arena, &promoter->shadowed, {slot, slot->current, node->tree_last});
    make_current(promoter, node, slot, definition);
}

static bool is_stored(LLVMValueRef value) {
    each_use(use, value)
        if (LLVMIsAStoreInst(LLVMGetUser(use)))
            return true;
    return false;
}

static void trace_block(Promoter *promoter, CfgNode *node) {
    const Block *block = &promoter->blocks[node->order];
    while (promoter->shadowed.count && vec_last(&promoter->shadowed).until < node->tree_first) {
        struct Shadowed old = vec_pop(&promoter->shadowed);
        make_current(promoter, node, old.slot, old.definition);
    }
    vec_each(phi, &block->phis)
        define(promoter, node, (*phi)->slot, *phi);
    vec_each(access, &block->accesses) {
        if (access->read) {
            access->read = access->slot->current;
            if (is_stored(access->instruction))
                map_put(promoter->arena, &promoter->loads, access->instruction, access->read);
            continue;
        }
        LLVMValueRef value = LLVMGetOperand(access->instruction, 0);
        Definition *copied = map_get(&promoter->loads, value);
        if (copied) // so that the load needs no phi for this use
            LLVMSetOperand(access->instruction, 0, LLVMGetUndef(LLVMTypeOf(value)));
        define(promoter, node, access->slot, copied ? copied : new_definition(promoter, (Definition){value}));
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
    for (unsigned i = 0, count = LLVMGetNumSuccessors(terminator); i < count; i++) {
        Block *next = &promoter->blocks[cfg_node(&promoter->cfg, LLVMGetSuccessor(terminator, i))->order];
        if (next->phis.count)
            vec_push(promoter->arena, &next->sources, node);
    }
}

static LLVMValueRef value_of(Promoter *promoter, Definition *definition) {
    if (!definition->value) {
        LLVMValueRef slot = definition->slot->alloca;
        definition->value = prepend_phi(promoter->module, definition->node->block, LLVMGetAllocatedType(slot),
                                        derived_name(promoter->arena, slot));
        vec_push(promoter->arena, &promoter->made, definition);
    }
    return definition->value;
}

static void erase_accesses(Promoter *promoter, const Block *block) {
    vec_each(access, &block->accesses) {
        if (access->read && LLVMGetFirstUse(access->instruction))
            LLVMReplaceAllUsesWith(access->instruction, value_of(promoter, access->read));
        LLVMInstructionEraseFromParent(access->instruction);
    }
}

static void fill_phis(Promoter *promoter) {
    for (uint32_t i = 0; i < promoter->made.count; i++) {
        const Definition *phi = promoter->made.items[i];
        vec_each(from, &promoter->blocks[phi->node->order].sources) {
            LLVMValueRef input = value_of(promoter, definition_after(phi->slot, *from));
            LLVMAddIncoming(phi->value, &input, &(*from)->block, 1);
        }
    }
}

static void settle_unreachable_block(Promoter *promoter, LLVMBasicBlockRef block) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        const CfgNode *next = cfg_node(&promoter->cfg, LLVMGetSuccessor(terminator, i));
        if (next)
            vec_each(phi, &promoter->blocks[next->order].phis)
                if ((*phi)->value)
                    LLVMAddIncoming((*phi)->value, &(LLVMValueRef){LLVMGetUndef(LLVMTypeOf((*phi)->value))},
                                    &block, 1);
    }
}

static void erase_slot(LLVMValueRef slot) {
    each_use(use, slot) { // in unreachable blocks
        LLVMValueRef access = LLVMGetUser(use);
        if (LLVMIsALoadInst(access))
            LLVMReplaceAllUsesWith(access, LLVMGetUndef(LLVMTypeOf(access)));
        LLVMInstructionEraseFromParent(access);
    }
    LLVMInstructionEraseFromParent(slot);
}

// Each was made before those that feed it, so one sweep backward finds nearly all.
static void drop_trivial_phis(Promoter *promoter) {
    while (promoter->made.count) {
        LLVMValueRef phi = vec_pop(&promoter->made)->value, simpler = llvm_simplify(phi);
        if (simpler)
            replace_instruction(phi, simpler);
    }
}

void promote_slots(Module *module, const Cfg *cfg, ValueVec slots) {
    if (!slots.count)
        return;
    Arena scratch = {0};
    Promoter promoter = {module, &scratch, *cfg};
    const CfgNodeVec *nodes = &promoter.cfg.nodes;
    Slot *states = arena_array(&scratch, Slot, slots.count);
    const CfgNodeVec tree = cfg_tree_order(&scratch, &promoter.cfg);
    promoter.blocks = arena_array(&scratch, Block, nodes->count);
    for (uint32_t i = 0; i < slots.count; i++) {
        states[i] = (Slot){slots.items[i],
                           .current = new_definition(
                               &promoter, (Definition){LLVMGetUndef(LLVMGetAllocatedType(slots.items[i]))})};
        map_put(&scratch, &promoter.slots, slots.items[i], &states[i]);
    }
    vec_each(node, nodes) {
        promoter.blocks[(*node)->order].earliest_reached = earliest_reached(&promoter, *node);
        find_accesses(&promoter, *node);
        add_to_frontiers(&promoter, *node);
    }
    for (uint32_t i = 0; i < slots.count; i++)
        if (states[i].is_live_across_blocks)
            plan_phis(&promoter, &states[i]);
    vec_each(node, &tree)
        trace_block(&promoter, *node);
    for (uint32_t order = 0; order < nodes->count; order++)
        erase_accesses(&promoter, &promoter.blocks[order]);
    fill_phis(&promoter);
    each_block(block, cfg->function)
        if (!cfg_node(&promoter.cfg, block))
            settle_unreachable_block(&promoter, block);
    vec_each(slot, &slots)
        erase_slot(*slot);
    drop_trivial_phis(&promoter);
    arena_free(&scratch);
}
