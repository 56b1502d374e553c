// Emits statements. What control cannot reach is left out.
#include "frontends/hlsl/emit/emitter.h"

// Emits a body that, if it cannot complete, is already outside its loop as LLVM sees it.
static void emit_arm(Emitter *e, const Statement *arm) {
    Loop *loop = e->frame->loop;
    bool starts_leaving = loop && !arm->can_complete && loop->waves_before_leaving == UNSET;
    if (starts_leaving)
        loop->waves_before_leaving = e->wave_operations;
    emit_statement(e, arm);
    if (starts_leaving)
        loop->waves_before_leaving = UNSET;
}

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
            emit_arm(e, taken);
        return;
    }
    Label join = {0};
    LLVMBasicBlockRef then = append_block(e, "then");
    LLVMBasicBlockRef otherwise =
        statement->otherwise ? append_block(e, "else") : label_block(e, &join, "endif");
    set_branch_hint(e->module, LLVMBuildCondBr(e->builder, condition, then, otherwise),
                    hint_for_branch(e, statement));
    continue_in(e, then);
    emit_arm(e, statement->body);
    if (statement->otherwise) {
        jump_to_label(e, &join, "endif");
        continue_in(e, otherwise);
        emit_arm(e, statement->otherwise);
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

static void emit_loop(Emitter *e, const Statement *statement) {
    Frame *frame = e->frame;
    Loop loop = {.waves_before_leaving = UNSET}, *outer_loop = frame->loop;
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
        emit_arm(e, statement->body);
    place_label(e, &loop.latch);
    if (e->is_reachable && statement->step) {
        move_to_token(e, statement->step->at);
        emit_effects(e, statement->step);
    }
    if (e->is_reachable && statement->kind == STATEMENT_DO_LOOP)
        emit_loop_test(e, statement, &loop);
    if (e->is_reachable && most_rounds)
        count_round(e, rounds, most_rounds, &loop);
    if (e->is_reachable)
        set_loop_hint(e->module, LLVMBuildBr(e->builder, header.block), hint_for_loop(statement));
    e->is_reachable = false;
    place_label(e, &loop.exit);
    e->open_loops--;
    frame->loop = outer_loop;
    frame->break_label = outer_break;
}

static void emit_switch(Emitter *e, const Statement *statement) {
    Frame *frame = e->frame;
    Label exit = {0}, current = {0}, *outer_break = frame->break_label;
    uint32_t outer_waves = frame->loop ? frame->loop->waves_before_leaving : 0;
    LLVMValueRef selector = emit_number(e, statement->expression);
    LLVMValueRef choice = LLVMBuildSwitch(e->builder, selector, label_block(e, &exit, "endswitch"), 0);
    set_branch_hint(e->module, choice, hint_for_branch(e, statement));
    frame->break_label = &exit;
    e->is_reachable = false;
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
        if (outer_waves == UNSET)
            frame->loop->waves_before_leaving = e->wave_operations;
        if (each->expression)
            LLVMAddCase(choice, emit_number(e, each->expression), current.block);
        else
            LLVMSetSuccessor(choice, 0, current.block);
    }
    place_label(e, &exit);
    frame->break_label = outer_break;
    if (frame->loop)
        frame->loop->waves_before_leaving = outer_waves;
}

// A wave operation on the way out of a loop sees only the lanes that leave in this round.
static void leave_loop(Emitter *e, Label *target, const char *name) {
    Loop *loop = e->frame->loop;
    if (!loop || loop->waves_before_leaving >= e->wave_operations) {
        jump_to_label(e, target, name);
        return;
    }
    LLVMValueRef always = build_nullary_op(e->module, OP_LOOP_PIN, e->module->i1);
    LLVMBasicBlockRef outside = label_block(e, target, name);
    LLVMBuildCondBr(e->builder, always, outside, label_block(e, &loop->latch, "next"));
    e->is_reachable = false;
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

void emit_statement(Emitter *e, const Statement *statement) {
    if (!e->is_reachable || !spend_work(e, 1))
        return;
    if (statement->kind != STATEMENT_BLOCK)
        move_to_token(e, statement->at);
    switch (statement->kind) {
    case STATEMENT_BLOCK:
        for (const Statement *each = statement->body; each && e->is_reachable; each = each->next)
            emit_statement(e, each);
        break;
    case STATEMENT_EXPRESSION: emit_effects(e, statement->expression); break;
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
