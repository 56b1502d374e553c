// The emitter's errors and limits, and its blocks.
#include "frontends/hlsl/emit/inline_spirv.h"

#include <stdlib.h>

enum { MAX_WORK = 8 * 1000 * 1000, MAX_STACK_BYTES = 3 << 20 };

void open_emitter(Emitter *e, Module *module, Unit *unit) {
    *e = (Emitter){.module = module,
                   .arena = module->arena,
                   .unit = unit,
                   .types = &unit->types,
                   .builder = module->builder,
                   .keeps_variables = module->options->opt_level <= OPT_DEBUG,
                   .stack_start = (uintptr_t)__builtin_frame_address(0)};
    e->declares_variables = e->keeps_variables && module->options->debug_info;
    e->spirv = module->target->is_vulkan ? arena_new(e->arena, InlineSpirv) : NULL;
    module->fast_math = module->options->ieee_strict ? LLVMFastMathNone : RELAXED_MATH;
}

Location locate_token(const Emitter *e, const Token *at) {
    return at ? token_location(e->unit->lexer, at) : (Location){.file = e->module->options->input};
}

// Once for each token, however often its function is inlined.
void emit_error(Emitter *e, const Token *at, const char *format, ...) {
    if (e->has_stopped || (at && map_get(&e->reported, at)))
        return;
    if (at)
        map_put(e->arena, &e->reported, at, at);
    report_error(e->module->diagnostics, locate_token(e, at), "%s", FORMAT_ARGUMENTS(e->arena, format));
}

bool spend_work(Emitter *e, uint32_t amount) {
    e->work += amount;
    if (e->work > MAX_WORK)
        emit_error(e, e->at, "with its calls inlined, the shader has more than %d operations", MAX_WORK);
    else if (e->stack_start - (uintptr_t)__builtin_frame_address(0) > MAX_STACK_BYTES)
        emit_error(e, e->at, "calls and expressions nest too deeply");
    else
        return !e->has_stopped;
    e->has_stopped = true;
    return false;
}

bool may_be_linked(const Emitter *e) {
    return e->module->interface.is_library && (!e->module->target->is_vulkan || e->module->options->links);
}

void move_to_token(Emitter *e, const Token *at) {
    e->at = at;
    if (e->debug)
        describe_position(e);
}

EntryPoint *current_entry(const Emitter *e) {
    return &e->module->interface.entries.items[e->entry];
}

LLVMBasicBlockRef append_block(Emitter *e, const char *name) {
    return LLVMAppendBasicBlockInContext(e->module->context, e->body->function,
                                         e->keeps_variables ? name : "");
}

void continue_in(Emitter *e, LLVMBasicBlockRef block) {
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(e->builder));
    LLVMPositionBuilderAtEnd(e->builder, block);
    e->is_reachable = true;
}

LLVMBasicBlockRef label_block(Emitter *e, Label *label, const char *name) {
    if (!label->block)
        label->block = append_block(e, name);
    return label->block;
}

void jump_to_label(Emitter *e, Label *label, const char *name) {
    if (e->is_reachable)
        LLVMBuildBr(e->builder, label_block(e, label, name));
    e->is_reachable = false;
}

void place_label(Emitter *e, Label *label) {
    if (!label->block)
        return;
    jump_to_label(e, label, "");
    continue_in(e, label->block);
}

// The entry block collects variables and handles, and stays open until the end.
void begin_body(Emitter *e, LLVMValueRef function, const Function *source) {
    e->body = arena_new(e->arena, Body);
    e->body->function = function;
    e->frame = &e->body->root;
    LLVMPositionBuilderAtEnd(e->builder, append_block(e, "entry"));
    e->body->start = append_block(e, "start");
    continue_in(e, e->body->start);
    describe_body(e, source);
    move_to_token(e, source->at);
    start_statics(e);
}

static int compare_order(const void *left, const void *right) {
    return (int)((const Initialization *)left)->order - (int)((const Initialization *)right)->order;
}

void end_body(Emitter *e, LLVMValueRef result) {
    Body *body = e->body;
    if (result)
        LLVMBuildRet(e->builder, result);
    else
        LLVMBuildRetVoid(e->builder);
    if (body->initializations.count)
        qsort(body->initializations.items, body->initializations.count, sizeof(Initialization),
              compare_order);
    LLVMPositionBuilderAtEnd(e->builder, LLVMGetEntryBasicBlock(body->function));
    vec_each(initialization, &body->initializations) {
        LLVMBuildBr(e->builder, initialization->first);
        LLVMPositionBuilderAtEnd(e->builder, initialization->last);
    }
    LLVMBuildBr(e->builder, body->start);
    LLVMSetCurrentDebugLocation2(e->builder, NULL);
}
