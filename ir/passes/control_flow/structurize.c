// Turns the structure tree back into blocks. SPIR-V can leave only the innermost loop or switch, so a
// longer jump leaves one construct at a time, and a selector says at each merge where it is bound.
//
//     before:  loop { loop { if (c) goto done; } } done:
//     after:   loop { loop { if (c) { way = DONE; break; } } if (way == DONE) break; }
#include "ir/passes/control_flow/structurize.h"

#include "ir/ops.h"
#include "ir/passes/control_flow/repair_ssa.h"
#include "ir/passes/control_flow/reroute_phis.h"
#include "ir/passes/control_flow/structure_tree.h"
#include "ir/passes/optimize/llvm_passes.h"

// A construct that is being filled.
typedef struct Scope {
    const Statement *statement;
    struct Scope *outer;
    Construct *construct;
    LLVMBasicBlockRef header;
    LLVMValueRef selector;
    Vec(const Statement *) passing; // the jumps that go on from the merge; the selector counts from 1
    bool ends_normally;
} Scope;

typedef struct Rewirer {
    Module *module;
    LLVMValueRef function;
    LLVMBasicBlockRef entry; // it is not first while blocks are being placed
    Map constructs;
    ValueVec selectors;
    LLVMBasicBlockRef current; // it has no terminator yet; NULL where no code is reached
    bool is_fresh;             // `current` is new and empty, so the next code can take its place
    Construct *merged;         // the construct whose merge `current` is, or NULL
    Scope *scope;
} Rewirer;

static LLVMBasicBlockRef new_block(Rewirer *rewirer) {
    return LLVMAppendBasicBlockInContext(rewirer->module->context, rewirer->function, "");
}

static void move_to_end(Rewirer *rewirer, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef last = LLVMGetLastBasicBlock(rewirer->function);
    if (block != last)
        LLVMMoveBasicBlockAfter(block, last);
}

static void enter(Rewirer *rewirer, LLVMBasicBlockRef block, bool is_fresh, Construct *merged) {
    move_to_end(rewirer, block);
    rewirer->current = block;
    rewirer->is_fresh = is_fresh;
    rewirer->merged = merged;
}

static LLVMBuilderRef builder_in_current(Rewirer *rewirer) {
    LLVMPositionBuilderAtEnd(rewirer->module->builder, rewirer->current);
    rewirer->is_fresh = false;
    return rewirer->module->builder;
}

static void replace_current(Rewirer *rewirer, LLVMBasicBlockRef block) {
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(rewirer->current), LLVMBasicBlockAsValue(block));
    LLVMDeleteBasicBlock(rewirer->current);
}

static void branch_to(Rewirer *rewirer, LLVMBasicBlockRef target) {
    if (rewirer->current && rewirer->is_fresh && !rewirer->merged)
        replace_current(rewirer, target);
    else if (rewirer->current)
        LLVMBuildBr(builder_in_current(rewirer), target);
    rewirer->current = NULL;
}

static void add_code(Rewirer *rewirer, const CfgNode *node) {
    if (rewirer->current && rewirer->is_fresh) {
        if (rewirer->merged)
            rewirer->merged->merge = node->block;
        replace_current(rewirer, node->block);
    } else {
        branch_to(rewirer, node->block);
    }
    enter(rewirer, node->block, false, NULL);
    if (node->successors.count == 1)
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(node->block));
    else if (!node->successors.count)
        rewirer->current = NULL;
}

static Construct *add_construct(Rewirer *rewirer, LLVMBasicBlockRef header) {
    Construct *construct = arena_new(rewirer->module->arena, Construct);
    construct->merge = new_block(rewirer);
    map_put(rewirer->module->arena, &rewirer->constructs, header, construct);
    return construct;
}

static void enter_merge(Rewirer *rewirer, Construct *construct) {
    enter(rewirer, construct->merge, true, construct);
    if (!LLVMGetFirstUse(LLVMBasicBlockAsValue(construct->merge))) {
        LLVMBuildUnreachable(builder_in_current(rewirer));
        rewirer->current = NULL;
    }
}

static uint32_t selector_value(Rewirer *rewirer, Scope *scope, const Statement *jump) {
    for (uint32_t i = 0; i < scope->passing.count; i++)
        if (scope->passing.items[i]->target == jump->target && scope->passing.items[i]->kind == jump->kind)
            return i + 1;
    vec_push(rewirer->module->arena, &scope->passing, jump);
    return scope->passing.count;
}

static void add_jump(Rewirer *rewirer, const Statement *jump) {
    Module *module = rewirer->module;
    // One branch can leave the innermost construct, or a switch and the loop around it. SPIR-V allows any
    // number of switches there, but Mesa 26 then leaves only the first.
    Scope *left = rewirer->scope;
    if (left->statement != jump->target && left->statement->kind != STATEMENT_LOOP &&
        left->outer->statement->kind == STATEMENT_LOOP)
        left = left->outer;
    if (left->statement == jump->target) {
        left->ends_normally |= jump->kind == STATEMENT_BREAK;
        branch_to(rewirer,
                  jump->kind == STATEMENT_BREAK ? left->construct->merge : left->construct->continue_target);
        return;
    }
    if (!left->selector) {
        LLVMPositionBuilderBefore(module->builder, LLVMGetFirstInstruction(rewirer->entry));
        left->selector = LLVMBuildAlloca(module->builder, module->i32, "");
        vec_push(module->arena, &rewirer->selectors, left->selector);
        LLVMPositionBuilderBefore(module->builder, LLVMGetBasicBlockTerminator(left->header));
        LLVMBuildStore(module->builder, const_i32(module, 0), left->selector);
    }
    LLVMBuildStore(builder_in_current(rewirer), const_i32(module, selector_value(rewirer, left, jump)),
                   left->selector);
    branch_to(rewirer, left->construct->merge);
}

static void open_scope(Rewirer *rewirer, Scope *scope, const Statement *statement, LLVMBasicBlockRef header) {
    *scope = (Scope){statement, rewirer->scope, add_construct(rewirer, header), header};
    rewirer->scope = scope;
}

static void close_scope(Rewirer *rewirer) {
    Module *module = rewirer->module;
    const Scope *scope = rewirer->scope;
    rewirer->scope = scope->outer;
    enter_merge(rewirer, scope->construct);
    for (uint32_t i = 0; i < scope->passing.count; i++) {
        if (i + 1 == scope->passing.count && !scope->ends_normally) {
            add_jump(rewirer, scope->passing.items[i]);
            return;
        }
        LLVMValueRef selector = LLVMBuildLoad2(builder_in_current(rewirer), module->i32, scope->selector, "");
        Construct *test = add_construct(rewirer, rewirer->current);
        LLVMBasicBlockRef taken = new_block(rewirer);
        LLVMBuildCondBr(module->builder,
                        LLVMBuildICmp(module->builder, LLVMIntEQ, selector, const_i32(module, i + 1), ""),
                        taken, test->merge);
        enter(rewirer, taken, true, NULL);
        add_jump(rewirer, scope->passing.items[i]);
        enter_merge(rewirer, test);
    }
}

static void add_sequence(Rewirer *rewirer, const Sequence *sequence);

static void add_if(Rewirer *rewirer, const Statement *statement) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(statement->node->block);
    Construct *construct = add_construct(rewirer, statement->node->block);
    LLVMBasicBlockRef arms[] = {new_block(rewirer), new_block(rewirer)};
    for (unsigned side = 0; side < 2; side++)
        LLVMSetSuccessor(branch, side, arms[side]);
    for (unsigned side = 0; side < 2; side++) {
        enter(rewirer, arms[side], true, NULL);
        add_sequence(rewirer, &statement->arms.items[side]);
        branch_to(rewirer, construct->merge);
    }
    enter_merge(rewirer, construct);
}

// `next_case` is NULL unless it falls through.
static void add_case(Rewirer *rewirer, LLVMBasicBlockRef start, const Sequence *body,
                     LLVMBasicBlockRef next_case) {
    // A case that only jumps needs a block of its own: OpSwitch can name no other construct's blocks.
    const Statement *first = body->count ? body->items[0] : NULL;
    enter(rewirer, start, !first || (first->kind != STATEMENT_BREAK && first->kind != STATEMENT_CONTINUE),
          NULL);
    add_sequence(rewirer, body);
    rewirer->scope->ends_normally |= rewirer->current && !next_case;
    branch_to(rewirer, next_case ? next_case : rewirer->scope->construct->merge);
}

// SPIR-V wants a case listed right before the one that it falls into.
static void order_labels(Arena *arena, LLVMValueRef choice, const Statement *statement) {
    Map labels = {0};
    for (uint32_t i = 0; i < statement->arms.count; i++)
        map_put(arena, &labels, statement->cases[i].node->block, arena_new(arena, ValueVec));
    for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); i++)
        vec_push(arena, (ValueVec *)map_get(&labels, LLVMGetSuccessor(choice, i)),
                 LLVMGetSwitchCaseValue(choice, i));
    unsigned position = 1;
    for (uint32_t i = 0; i < statement->arms.count; i++) {
        LLVMBasicBlockRef block = statement->cases[i].node->block;
        const ValueVec *values = map_get(&labels, block);
        vec_each(value, values) {
            LLVMSetSwitchCaseValue(choice, position, *value);
            LLVMSetSuccessor(choice, position++, block);
        }
    }
}

static void add_switch(Rewirer *rewirer, const Statement *statement) {
    Arena *arena = rewirer->module->arena;
    const CfgNode *node = statement->node;
    LLVMValueRef choice = LLVMGetBasicBlockTerminator(node->block);
    Scope scope;
    open_scope(rewirer, &scope, statement, node->block);
    order_labels(arena, choice, statement);
    Map starts = {0};
    vec_each(next, &node->successors)
        map_put(arena, &starts, (*next)->block, new_block(rewirer));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(choice); i++)
        LLVMSetSuccessor(choice, i, map_get(&starts, LLVMGetSuccessor(choice, i)));
    for (uint32_t i = 0; i < statement->arms.count; i++) {
        const Case *each = &statement->cases[i];
        add_case(rewirer, map_get(&starts, each->node->block), &statement->arms.items[i],
                 each->falls_through ? map_get(&starts, each[1].node->block) : NULL);
    }
    close_scope(rewirer);
}

// A switch with only a default is the cheapest construct that can be left early.
static void add_block(Rewirer *rewirer, const Statement *statement) {
    Scope scope;
    LLVMBasicBlockRef start = new_block(rewirer);
    open_scope(rewirer, &scope, statement, rewirer->current);
    LLVMBuildSwitch(builder_in_current(rewirer), const_i32(rewirer->module, 0), start, 0);
    add_case(rewirer, start, statement->arms.items, NULL);
    close_scope(rewirer);
}

static void add_loop(Rewirer *rewirer, const Statement *statement) {
    LoopHint hint = LOOP_HINT_NONE;
    vec_each(from, &statement->node->predecessors)
        if (cfg_dominates(statement->node, *from) && !hint)
            hint = loop_hint(LLVMGetBasicBlockTerminator((*from)->block));
    // naga cannot read a header that is also another loop's merge.
    if (!rewirer->is_fresh || (rewirer->merged && rewirer->merged->continue_target)) {
        LLVMBasicBlockRef header = new_block(rewirer);
        branch_to(rewirer, header);
        enter(rewirer, header, true, NULL);
    }
    Scope scope;
    open_scope(rewirer, &scope, statement, rewirer->current);
    llvm_move_phis(statement->node->block, scope.header);
    Construct *loop = scope.construct;
    loop->loop_hint = hint;
    loop->continue_target = statement->latch ? statement->latch->block : new_block(rewirer);
    LLVMBasicBlockRef body = new_block(rewirer);
    LLVMBuildBr(builder_in_current(rewirer), body);
    enter(rewirer, body, true, NULL);
    add_sequence(rewirer, statement->arms.items);
    branch_to(rewirer, loop->continue_target);
    if (statement->latch)
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(loop->continue_target));
    enter(rewirer, loop->continue_target, false, NULL);
    branch_to(rewirer, scope.header);
    close_scope(rewirer);
}

static void add_sequence(Rewirer *rewirer, const Sequence *sequence) {
    vec_each(item, sequence) {
        const Statement *statement = *item;
        switch (statement->kind) {
        case STATEMENT_CODE: add_code(rewirer, statement->node); break;
        case STATEMENT_IF: add_if(rewirer, statement); break;
        case STATEMENT_SWITCH: add_switch(rewirer, statement); break;
        case STATEMENT_LOOP: add_loop(rewirer, statement); break;
        case STATEMENT_BREAK:
        case STATEMENT_CONTINUE: add_jump(rewirer, statement); break;
        case STATEMENT_BLOCK:
            if (statement->is_left_early)
                add_block(rewirer, statement);
            else
                add_sequence(rewirer, statement->arms.items);
            break;
        case STATEMENT_RETURN: LLVMBuildRetVoid(builder_in_current(rewirer)); rewirer->current = NULL;
        }
    }
}

// Gives the variables a block of their own, so that no construct has to enclose the entry.
static void split_entry(Module *module, LLVMValueRef function) {
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first) || op_of(module, first) == OP_RAY_QUERY)
        first = LLVMGetNextInstruction(first);

    llvm_split_block(first);
}

Structure structurize(Module *module, LLVMValueRef function) {
    Rewirer rewirer = {module, function};
    run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    if (!has_branches(function))
        return (Structure){.cfg = cfg_build(module->arena, function)};
    split_entry(module, function);
    Arena scratch = {0};
    Cfg cfg = cfg_build(&scratch, function);
    if (cfg.is_irreducible) {
        run_llvm_pass(module, LLVM_PASS_LOWER_SWITCH, function);
        run_llvm_pass(module, LLVM_PASS_FIX_IRREDUCIBLE, function);
        cfg = cfg_build(&scratch, function);
    }
    rewirer.entry = LLVMGetEntryBasicBlock(function);
    unsigned first_new = llvm_block_number_limit(function);
    Sequence body = build_structure_tree(module, &scratch, &cfg);
    LLVMSetCurrentDebugLocation2(module->builder, NULL);
    add_sequence(&rewirer, &body);
    // The blocks that were placed went to the end; the rest are returns that each edge now makes itself.
    while (LLVMGetFirstBasicBlock(function) != cfg.nodes.items[0]->block)
        LLVMDeleteBasicBlock(LLVMGetFirstBasicBlock(function));
    arena_free(&scratch);
    reroute_phis(module, function, first_new);
    cfg = cfg_build(module->arena, function);
    // Only a selector lets paths meet and part again, so that a value stops dominating its uses.
    if (rewirer.selectors.count)
        repair_ssa(module, &cfg, rewirer.selectors);
    return (Structure){rewirer.constructs, cfg};
}
