// Emits statements. What control cannot reach is left out.
#include "frontends/hlsl/emit/inline_spirv.h"

static BranchHint hint_for_branch(const Emitter *e, const Statement *statement) {
    if (find_attribute(statement->attributes, ATTRIBUTE_BRANCH))
        return BRANCH_HINT_BRANCH;
    if (find_attribute(statement->attributes, ATTRIBUTE_FLATTEN))
        return BRANCH_HINT_FLATTEN;
    const Options *options = e->module->options;
    return options->prefer_flow_control  ? BRANCH_HINT_BRANCH
           : options->avoid_flow_control ? BRANCH_HINT_FLATTEN
                                         : BRANCH_HINT_NONE;
}

static void emit_if(Emitter *e, const Statement *statement) {
    LLVMValueRef condition = emit_number(e, statement->expression);
    if (LLVMIsAConstantInt(condition)) {
        const Statement *taken = LLVMIsNull(condition) ? statement->otherwise : statement->body;
        if (taken)
            emit_statement(e, taken);
        return;
    }
    Label join = {0};
    LLVMBasicBlockRef then = append_block(e, "then");
    LLVMBasicBlockRef otherwise =
        statement->otherwise ? append_block(e, "else") : label_block(e, &join, "endif");
    set_branch_hint(e->module, LLVMBuildCondBr(e->builder, condition, then, otherwise),
                    hint_for_branch(e, statement));
    continue_in(e, then);
    emit_statement(e, statement->body);
    if (statement->otherwise) {
        jump_to_label(e, &join, "endif");
        continue_in(e, otherwise);
        emit_statement(e, statement->otherwise);
    }
    place_label(e, &join);
}

static LoopHint hint_for_loop(const Statement *loop) {
    if (find_attribute(loop->attributes, ATTRIBUTE_UNROLL))
        return LOOP_HINT_UNROLL;
    bool stays = find_attribute(loop->attributes, ATTRIBUTE_LOOP) ||
                 find_attribute(loop->attributes, ATTRIBUTE_FAST_OPT);
    return stays ? LOOP_HINT_LOOP : LOOP_HINT_NONE;
}

static void leave_unless(Emitter *e, LLVMValueRef condition, Loop *loop) {
    if (!LLVMIsAConstantInt(condition)) {
        LLVMBasicBlockRef next = append_block(e, "body");
        LLVMBuildCondBr(e->builder, condition, next, label_block(e, &loop->exit, "endloop"));
        continue_in(e, next);
    } else if (LLVMIsNull(condition)) {
        jump_to_label(e, &loop->exit, "endloop");
    }
}

static void emit_loop_test(Emitter *e, const Statement *statement, Loop *loop) {
    if (!statement->expression)
        return;
    move_to_token(e, statement->expression->at);
    leave_unless(e, emit_number(e, statement->expression), loop);
}

// [unroll(n)] ends the loop after n rounds, whatever its condition says.
static void count_round(Emitter *e, Place rounds, uint32_t most, Loop *loop) {
    LLVMValueRef done = build_binary(e->module, LLVMAdd, load_place(e, rounds), const_i32(e->module, 1));
    store_place(e, rounds, done);
    leave_unless(e, LLVMBuildICmp(e->builder, LLVMIntULT, done, const_i32(e->module, most), ""), loop);
}

// The code before a break or a return cannot reach the next round, so LLVM takes it to follow the loop. There
// the lanes of all rounds would run it together. A pin gives it a way to the next round that is never taken.
static void pin_jumps(Emitter *e, Loop *loop) {
    LLVMBasicBlockRef end = LLVMGetInsertBlock(e->builder);
    vec_each(jump, &loop->jumps) {
        LLVMBasicBlockRef before = LLVMGetInstructionParent(*jump), outside = split_block_before(*jump);
        LLVMPositionBuilderAtEnd(e->builder, before);
        LLVMBuildCondBr(e->builder, build_nullary_op(e->module, OP_LOOP_PIN, e->module->i1), outside,
                        loop->latch.block);
    }
    LLVMPositionBuilderAtEnd(e->builder, end);
}

// Places the latch once the loop is known to need pins, if no `continue` has made it.
static bool needs_pins(Emitter *e, Loop *loop) {
    if (!e->is_reachable || !loop->jumps.count || e->wave_operations == loop->earlier_waves)
        return false;
    if (!loop->latch.block) {
        label_block(e, &loop->latch, "next");
        place_label(e, &loop->latch);
    }
    return true;
}

static void emit_loop(Emitter *e, const Statement *statement) {
    Frame *frame = e->frame;
    Loop loop = {.earlier_waves = e->wave_operations}, *outer_loop = frame->loop;
    Label header = {0}, *outer_break = frame->break_label;
    frame->loop = &loop;
    frame->break_label = &loop.exit;
    e->open_loops++;
    uint32_t most_rounds = attribute_number(statement->attributes, ATTRIBUTE_UNROLL, 0, 0);
    Place rounds = most_rounds ? new_place(e, hlsl_scalar(e->types, BASE_UINT), "") : (Place){0};
    if (most_rounds)
        store_place(e, rounds, const_i32(e->module, 0));
    label_block(e, &header, "loop");
    place_label(e, &header);
    if (statement->kind == STATEMENT_LOOP)
        emit_loop_test(e, statement, &loop);
    if (e->is_reachable)
        emit_statement(e, statement->body);
    place_label(e, &loop.latch);
    needs_pins(e, &loop); // so that pins lead to the step, and counters stay plain
    if (e->is_reachable && statement->step) {
        move_to_token(e, statement->step->at);
        emit_effects(e, statement->step);
    }
    if (e->is_reachable && statement->kind == STATEMENT_DO_LOOP)
        emit_loop_test(e, statement, &loop);
    if (e->is_reachable && most_rounds)
        count_round(e, rounds, most_rounds, &loop);
    if (needs_pins(e, &loop))
        pin_jumps(e, &loop);
    vec_each(jump, &loop.jumps)
        if (outer_loop && LLVMGetSuccessor(*jump, 0) != loop.exit.block)
            vec_push(e->arena, &outer_loop->jumps, *jump);
    if (e->is_reachable)
        set_loop_hint(e->module, LLVMBuildBr(e->builder, header.block), hint_for_loop(statement));
    e->is_reachable = false;
    place_label(e, &loop.exit);
    e->open_loops--;
    if (statement->bounds_scope)
        describe_loop_scope(e, statement);
    frame->loop = outer_loop;
    frame->break_label = outer_break;
}

static void emit_switch(Emitter *e, const Statement *statement) {
    Frame *frame = e->frame;
    Label exit = {0}, current = {0}, *outer_break = frame->break_label;
    LLVMValueRef selector = emit_number(e, statement->expression);
    LLVMValueRef choice = LLVMBuildSwitch(e->builder, selector, label_block(e, &exit, "endswitch"), 0);
    set_branch_hint(e->module, choice, hint_for_branch(e, statement));
    frame->break_label = &exit;
    e->is_reachable = false;
    LLVMMetadataRef outer_scope = frame->debug_scope;
    describe_block(e, statement->body);
    for (const Statement *each = statement->body->body; each; each = each->next) {
        if (each->kind != STATEMENT_CASE) {
            current.block = NULL;
            emit_statement(e, each);
            continue;
        }
        if (!current.block) {
            label_block(e, &current, "case");
            place_label(e, &current);
        }
        if (each->expression)
            LLVMAddCase(choice, emit_number(e, each->expression), current.block);
        else
            LLVMSetSuccessor(choice, 0, current.block);
    }
    place_label(e, &exit);
    frame->debug_scope = outer_scope;
    frame->break_label = outer_break;
}

static void leave_loop(Emitter *e, Label *target, const char *name) {
    bool is_in_loop = e->is_reachable && e->frame->loop;
    jump_to_label(e, target, name);
    if (is_in_loop)
        vec_push(e->arena, &e->frame->loop->jumps, LLVMGetLastInstruction(LLVMGetInsertBlock(e->builder)));
}

static void emit_break(Emitter *e) {
    Frame *frame = e->frame;
    if (frame->loop && frame->break_label == &frame->loop->exit)
        leave_loop(e, frame->break_label, "endloop");
    else
        jump_to_label(e, frame->break_label, "endswitch");
}

static void emit_return(Emitter *e, const Statement *statement) {
    Frame *frame = e->frame;
    bool is_final = statement == frame->final_return;
    Place value = statement->expression ? emit_place(e, statement->expression) : (Place){.type = &hlsl_void};
    if (frame->result.kind) {
        copy_place(e, frame->result, value);
    } else if (is_final && value.type != &hlsl_void) {
        value.is_temporary |= value.owner == frame; // its variable ends here
        frame->result = snapshot(e, value);
    }
    if (!is_final)
        leave_loop(e, &frame->exit, "return");
}

static void emit_block(Emitter *e, const Statement *block) {
    LLVMMetadataRef outer_scope = e->frame->debug_scope;
    describe_block(e, block);
    for (const Statement *each = block->body; each && e->is_reachable; each = each->next)
        emit_statement(e, each);
    e->frame->debug_scope = outer_scope;
}

void emit_statement(Emitter *e, const Statement *statement) {
    if (!e->is_reachable || !spend_work(e, 1))
        return;
    if (statement->bounds_scope && statement->kind == STATEMENT_DECLARATION)
        describe_loop_scope(e, statement);
    if (statement->kind != STATEMENT_BLOCK)
        move_to_token(e, statement->at);
    switch (statement->kind) {
    case STATEMENT_BLOCK: emit_block(e, statement); break;
    case STATEMENT_EXPRESSION:
        note_vulkan_requirements(e, statement->attributes);
        emit_effects(e, statement->expression);
        break;
    case STATEMENT_DECLARATION: emit_declaration(e, statement->variable); break;
    case STATEMENT_IF: emit_if(e, statement); break;
    case STATEMENT_LOOP:
    case STATEMENT_DO_LOOP: emit_loop(e, statement); break;
    case STATEMENT_SWITCH: emit_switch(e, statement); break;
    case STATEMENT_BREAK: emit_break(e); break;
    case STATEMENT_CONTINUE: jump_to_label(e, &e->frame->loop->latch, "next"); break;
    case STATEMENT_RETURN: emit_return(e, statement); break;
    case STATEMENT_DISCARD: build_op(e->module, OP_DISCARD, NULL, const_int(e->module->i1, true)); break;
    case STATEMENT_CASE: break;
    }
}
