// Copies the body of each loop marked [unroll], folding as it goes.
//
//     before:  [unroll] for (k = 0; k < 2; k++) out[k] = k * 3;
//     after:   out[0] = 0; out[1] = 3;
#include "ir/passes/optimize/unroll.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/ops.h"
#include "ir/passes/control_flow/loop_pins.h"
#include "ir/passes/optimize/llvm_passes.h"

typedef struct Edge {
    LLVMBasicBlockRef original, copy; // where it leaves from
} Edge;

// One block of the loop, in the iteration being copied.
typedef struct BlockCopy {
    LLVMBasicBlockRef copy; // NULL while no live edge leads there
    Vec(Edge) edges;
} BlockCopy;

typedef struct Incoming {
    LLVMValueRef phi, value;
    LLVMBasicBlockRef from;
} Incoming;

// A phi of an inner loop's header. Until all its inputs exist, an opaque value stands in for it.
typedef struct LatePhi {
    LLVMValueRef original, phi, stand_in;
} LatePhi;

typedef struct Budget {
    uint32_t instructions;
    bool may_leave_hints;
    LLVMValueRef too_long; // closes the first loop that passed a limit
} Budget;

typedef struct Unroller {
    Module *module;
    Arena *arena;
    const Cfg *cfg;
    const CfgNode *header;
    CfgNodeVec nodes;  // the loop's, in order
    BlockCopy *blocks; // by CfgNode.order
    Map values;        // each original's copy in this iteration
    BlockVec made;
    Vec(Incoming) exits; // for the phis after the loop, once the copy is accepted
    Vec(LatePhi) late_phis;
    BlockCopy next_header;
    bool folded_exit; // in this iteration
    bool has_pins;
    Budget *budget;
} Unroller;

static LLVMValueRef copy_of(const Unroller *unroller, LLVMValueRef value) {
    LLVMValueRef copy = map_get(&unroller->values, value);
    return copy ? copy : value;
}

// Records a live edge, and returns the block that the copied branch must name.
static LLVMBasicBlockRef follow_edge(Unroller *unroller, Edge edge, LLVMBasicBlockRef target) {
    Module *module = unroller->module;
    const CfgNode *node = cfg_node(unroller->cfg, target);
    if (!cfg_loop_holds(unroller->header, node)) {
        each_phi(phi, target)
            vec_push(unroller->arena, &unroller->exits,
                     {phi, copy_of(unroller, incoming_value(phi, edge.original)), edge.copy});
        return target;
    }
    BlockCopy *block = node == unroller->header ? &unroller->next_header : &unroller->blocks[node->order];
    if (!block->copy) {
        block->copy = LLVMInsertBasicBlockInContext(module->context, unroller->header->block, "");
        vec_push(unroller->arena, &unroller->made, block->copy);
    }
    vec_push(unroller->arena, &block->edges, edge);
    return block->copy;
}

static void add_live_inputs(const Unroller *unroller, LLVMValueRef phi, LLVMValueRef original,
                            const BlockCopy *block) {
    vec_each(edge, &block->edges) {
        LLVMValueRef value = copy_of(unroller, incoming_value(original, edge->original));
        LLVMAddIncoming(phi, &value, &edge->copy, 1);
    }
}

// Returns the block's first instruction that is no phi.
static LLVMValueRef copy_phis(Unroller *unroller, const CfgNode *node, const BlockCopy *block) {
    Module *module = unroller->module;
    bool is_late = node->is_loop_header && node != unroller->header;
    ValueVec copies = {0};
    LLVMValueRef first = LLVMGetFirstInstruction(node->block), phi;
    for (phi = first; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        if (!is_late && block->edges.count == 1) {
            vec_push(unroller->arena, &copies,
                     copy_of(unroller, incoming_value(phi, block->edges.items[0].original)));
            continue;
        }
        vec_push(unroller->arena, &copies, LLVMBuildPhi(module->builder, LLVMTypeOf(phi), name_of(phi)));
        if (!is_late)
            add_live_inputs(unroller, vec_last(&copies), phi, block);
    }
    // Only now, because the phis of a block take their values all at once.
    phi = first;
    vec_each(copy, &copies) {
        LLVMValueRef value = *copy;
        if (is_late) {
            value = LLVMBuildFreeze(module->builder, LLVMGetPoison(LLVMTypeOf(phi)), "");
            vec_push(unroller->arena, &unroller->late_phis, {phi, *copy, value});
        }
        map_put(unroller->arena, &unroller->values, phi, value);
        phi = LLVMGetNextInstruction(phi);
    }
    return phi;
}

static LLVMValueRef clone_instruction(Unroller *unroller, LLVMValueRef original) {
    LLVMValueRef clone = LLVMInstructionClone(original);
    for (int i = 0, count = LLVMGetNumOperands(clone); i < count; i++) {
        LLVMValueRef copy = map_get(&unroller->values, LLVMGetOperand(clone, i));
        if (copy)
            LLVMSetOperand(clone, i, copy);
    }
    LLVMInsertIntoBuilder(unroller->module->builder, clone);
    unroller->budget->instructions -= unroller->budget->instructions != 0;
    return clone;
}

// The one successor that a constant condition leaves, or NULL.
static LLVMBasicBlockRef certain_successor(const Unroller *unroller, LLVMValueRef terminator) {
    if (LLVMGetNumSuccessors(terminator) < 2)
        return LLVMGetNumSuccessors(terminator) ? LLVMGetSuccessor(terminator, 0) : NULL;
    bool is_switch = LLVMIsASwitchInst(terminator);
    LLVMValueRef condition =
        copy_of(unroller, is_switch ? LLVMGetOperand(terminator, 0) : LLVMGetCondition(terminator));
    if (!LLVMIsAConstantInt(condition))
        return NULL;
    if (!is_switch)
        return LLVMGetSuccessor(terminator, LLVMIsNull(condition) ? 1 : 0);
    for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
        if (LLVMGetSwitchCaseValue(terminator, i) == condition)
            return LLVMGetSuccessor(terminator, i);
    return LLVMGetSuccessor(terminator, 0);
}

// Whether the node is outside the loop, or only a pin at the end of its straight code holds it there.
static bool is_on_way_out(const Unroller *unroller, const CfgNode *node) {
    while (unroller->has_pins && node->loop == unroller->header && node->predecessors.count == 1) {
        LLVMBasicBlockRef pinned =
            pinned_successor(unroller->module, LLVMGetBasicBlockTerminator(node->block));
        if (!pinned && node->successors.count != 1)
            break;
        node = pinned ? cfg_node(unroller->cfg, pinned) : node->successors.items[0];
    }
    return !cfg_loop_holds(unroller->header, node);
}

// Each round gets its own copy of the code, so a pin is needed only if it serves an outer loop too.
static bool is_spent_pin(const Unroller *unroller, const CfgNode *node, LLVMValueRef instruction) {
    if (!unroller->has_pins || node->loop != unroller->header ||
        op_of(unroller->module, instruction) != OP_LOOP_PIN)
        return false;
    const CfgNode *outer = unroller->header->outer_loop;
    vec_each(next, &node->successors)
        if (outer && !cfg_loop_holds(outer, *next))
            return false;
    return true;
}

static void copy_terminator(Unroller *unroller, const CfgNode *node, Edge edge) {
    LLVMValueRef original = LLVMGetBasicBlockTerminator(node->block);
    LLVMBasicBlockRef certain = certain_successor(unroller, original);
    bool closes_loop = false;
    bool decides = certain && node->successors.count > 1 &&
                   !(unroller->has_pins && pinned_successor(unroller->module, original));
    vec_each(next, &node->successors) {
        unroller->folded_exit |= decides && is_on_way_out(unroller, *next);
        closes_loop |= *next == unroller->header;
    }
    if (certain && LLVMGetNumSuccessors(original) > 1) {
        LLVMBuildBr(unroller->module->builder, follow_edge(unroller, edge, certain));
        return;
    }
    LLVMValueRef clone = clone_instruction(unroller, original);
    if (closes_loop)
        clear_loop_hint(unroller->module, clone);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(original); i++)
        LLVMSetSuccessor(clone, i, follow_edge(unroller, edge, LLVMGetSuccessor(original, i)));
}

static void copy_block(Unroller *unroller, const CfgNode *node) {
    Module *module = unroller->module;
    const BlockCopy *block = &unroller->blocks[node->order];
    LLVMPositionBuilderAtEnd(module->builder, block->copy);
    LLVMValueRef original = copy_phis(unroller, node, block);
    for (; !LLVMIsATerminatorInst(original); original = LLVMGetNextInstruction(original)) {
        if (is_spent_pin(unroller, node, original)) {
            map_put(unroller->arena, &unroller->values, original, const_int(module->i1, true));
            continue;
        }
        LLVMValueRef clone = clone_instruction(unroller, original), simpler = llvm_simplify(clone);
        if (simpler)
            LLVMInstructionEraseFromParent(clone);
        map_put(unroller->arena, &unroller->values, original, simpler ? simpler : clone);
    }
    copy_terminator(unroller, node, (Edge){node->block, block->copy});
}

static void copy_iteration(Unroller *unroller) {
    vec_each(node, &unroller->nodes) {
        unroller->blocks[(*node)->order].copy = NULL;
        unroller->blocks[(*node)->order].edges.count = 0;
    }
    unroller->blocks[unroller->header->order] = unroller->next_header;
    unroller->next_header = (BlockCopy){0};
    unroller->folded_exit = false;
    uint32_t first_late = unroller->late_phis.count;
    vec_each(node, &unroller->nodes)
        if (unroller->blocks[(*node)->order].copy)
            copy_block(unroller, *node);
    for (uint32_t i = first_late; i < unroller->late_phis.count; i++) {
        const LatePhi *late = &unroller->late_phis.items[i];
        const CfgNode *node = cfg_node(unroller->cfg, LLVMGetInstructionParent(late->original));
        add_live_inputs(unroller, late->phi, late->original, &unroller->blocks[node->order]);
    }
}

static void discard_copies(Unroller *unroller) {
    vec_each(block, &unroller->made) {
        each_instruction(instruction, *block) {
            if (LLVMGetFirstUse(instruction))
                LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
            LLVMInstructionEraseFromParent(instruction);
        }
    }
    vec_each(block, &unroller->made)
        LLVMDeleteBasicBlock(*block);
}

// The branch that closes a loop marked for unrolling, or NULL.
static LLVMValueRef marked_branch(const CfgNode *header) {
    vec_each(from, &header->predecessors) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator((*from)->block);
        if (cfg_dominates(header, *from) && loop_hint(branch) == LOOP_HINT_UNROLL)
            return branch;
    }
    return NULL;
}

// The original loop is left unreachable.
static bool unroll(Unroller *unroller) {
    LLVMBasicBlockRef preheader = unroller->header->dominator->block;
    LLVMValueRef entering = LLVMGetBasicBlockTerminator(preheader);
    LLVMSetCurrentDebugLocation2(unroller->module->builder, NULL);
    LLVMBasicBlockRef first = follow_edge(unroller, (Edge){preheader, preheader}, unroller->header->block);
    for (uint32_t iteration = 0; unroller->next_header.copy; iteration++) {
        // With no exit decided by constants, the count depends on something known only at run time.
        bool is_unknown = iteration && !unroller->folded_exit;
        if (is_unknown || iteration > MOST_UNROLLED_ITERATIONS || !unroller->budget->instructions) {
            if (unroller->folded_exit && !unroller->budget->too_long)
                unroller->budget->too_long = marked_branch(unroller->header);
            discard_copies(unroller);
            return false;
        }
        copy_iteration(unroller);
    }
    LLVMSetSuccessor(entering, 0, first);
    vec_each(exit, &unroller->exits)
        LLVMAddIncoming(exit->phi, &exit->value, &exit->from, 1);
    vec_each(late, &unroller->late_phis)
        replace_instruction(late->stand_in, late->phi);
    return true;
}

// Gives each marked loop one block that leads only into it, and returns whether that took any new ones.
// LLVM's LoopSimplify would update the dominators of all that follows, for each loop.
static bool add_preheaders(Arena *arena, const Cfg *cfg) {
    bool has_added = false;
    vec_each(header, &cfg->nodes) {
        if (!marked_branch(*header))
            continue;
        BlockVec outside = {0};
        vec_each(from, &(*header)->predecessors)
            if (!cfg_dominates(*header, *from))
                vec_push(arena, &outside, (*from)->block);
        if (outside.count > 1 || LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(outside.items[0])) > 1) {
            llvm_gather_edges((*header)->block, outside.items, outside.count);
            has_added = true;
        }
    }
    return has_added;
}

static bool scales_its_counter(const CfgNode *header) {
    each_phi(phi, header->block) {
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef next = LLVMGetIncomingValue(phi, i);
            LLVMOpcode step = LLVMGetInstructionOpcode(next);
            if ((step == LLVMShl || step == LLVMLShr || step == LLVMAShr || step == LLVMMul ||
                 step == LLVMUDiv || step == LLVMSDiv) &&
                LLVMGetOperand(next, 0) == phi && LLVMIsConstant(LLVMGetOperand(next, 1)))
                return true;
        }
    }
    return false;
}

// The rounds of a reduction or a sort lie between barriers, so copies of them share nothing and only make
// more code. As with dxc, the hint stays for the driver, unless the copies may free an array.
static bool is_left_to_driver(Module *module, const CfgNode *header, CfgNodeVec members) {
    bool has_barrier = false;
    if (!scales_its_counter(header))
        return false;
    vec_each(node, &members) {
        each_instruction(instruction, (*node)->block) {
            has_barrier |= op_of(module, instruction) == OP_BARRIER;
            if (LLVMIsAGetElementPtrInst(instruction) &&
                LLVMGetPointerAddressSpace(LLVMTypeOf(instruction)) != SPACE_LOCAL)
                return false;
        }
    }
    return has_barrier;
}

// Inner loops go first. A loop around one that was unrolled waits for the next round.
static bool unroll_round(Module *module, Arena *arena, LLVMValueRef function, Budget *budget) {
    Cfg cfg = cfg_build(arena, function);
    if (cfg.is_irreducible)
        return false;
    if (add_preheaders(arena, &cfg))
        cfg = cfg_build(arena, function);
    run_llvm_pass(module, LLVM_PASS_LCSSA, function);
    CfgNodeVec *members = arena_array(arena, CfgNodeVec, cfg.nodes.count);
    vec_each(node, &cfg.nodes)
        for (const CfgNode *loop = (*node)->loop; loop; loop = loop->outer_loop)
            vec_push(arena, &members[loop->order], *node);
    BlockCopy *blocks = arena_array(arena, BlockCopy, cfg.nodes.count);
    bool *is_stale = arena_array(arena, bool, cfg.nodes.count), changed = false;
    bool has_pins = module_uses(module, OP_LOOP_PIN);
    for (uint32_t i = cfg.nodes.count; i--;) {
        const CfgNode *header = cfg.nodes.items[i];
        if (!header->is_loop_header || is_stale[i] || !marked_branch(header) ||
            (budget->may_leave_hints && is_left_to_driver(module, header, members[i])))
            continue;
        if (!unroll(&(Unroller){module, arena, &cfg, header, members[i], blocks, .has_pins = has_pins,
                                .budget = budget}))
            continue;
        changed = true;
        for (const CfgNode *outer = header->outer_loop; outer; outer = outer->outer_loop)
            is_stale[outer->order] = true;
    }
    if (changed)
        run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    return changed;
}

bool has_marked_loop(LLVMValueRef function) {
    each_block(block, function)
        if (loop_hint(LLVMGetBasicBlockTerminator(block)) == LOOP_HINT_UNROLL)
            return true;
    return false;
}

bool unroll_marked_loops(Module *module, LLVMValueRef function, bool needs_all, LLVMValueRef *too_long) {
    Budget budget = {MOST_UNROLLED_INSTRUCTIONS, !needs_all && module->target->unrolls_by_hint};
    Arena scratch = {0};
    bool changed = false;
    while (has_marked_loop(function) && unroll_round(module, &scratch, function, &budget))
        changed = true;
    arena_free(&scratch);
    *too_long = changed ? NULL : budget.too_long;
    return changed;
}

// The loop still gives the right values, so -WX alone does not fail the build.
void warn_of_unroll_limit(Module *module, LLVMValueRef too_long) {
    report_lenient_warning(
        module->diagnostics, location_of(module, too_long), "unroll-limit",
        "the loop is not unrolled as asked: that takes more than %d iterations or %d instructions",
        MOST_UNROLLED_ITERATIONS, MOST_UNROLLED_INSTRUCTIONS);
}
