// printf and assert.
#include "formats/prints.h"
#include "frontends/hlsl/lowering/lowering.h"

#include <string.h>

// `operands` has room for the format first. The call's own arguments follow from `first` on.
static void build_printf(IntrinsicCall *call, const char *format, ValueVec operands, uint32_t first) {
    Interface *interface = &call->module->interface;
    for (uint32_t i = first; i < call->count && call->expr->arguments.items[i]; i++) {
        const Type *type = argument_type(call, i);
        if (!is_numeric(type) || has_rows(type)) {
            refuse_call(call, "printf takes scalars and vectors");
            return;
        }
        vec_push(call->e->arena, &operands, to_stored_form(call->e, type, call->values[i]));
    }
    operands.items[PRINTF_STRING] = const_i32(call->module, interface->strings.count);
    vec_push(call->e->arena, &interface->strings, format);
    build_op_array(call->module, OP_PRINTF, NULL, operands.items, operands.count);
}

LLVMValueRef lower_printf(IntrinsicCall *call) {
    const char *format = string_of(call->expr->arguments.items[0]);
    if (!format)
        return refuse_call(call, "the format must be a string literal");
    ValueVec operands = {0};
    vec_push(call->e->arena, &operands, NULL);
    build_printf(call, format, operands, 1);
    return NULL;
}

static void append_literally(Arena *arena, Bytes *format, const char *text) {
    for (; *text; text++)
        bytes_append(arena, format, *text == '%' ? "%%" : text, *text == '%' ? 2 : 1);
}

static bool is_operand(const Token *token) {
    return token_is_word(token) || token->kind == TOKEN_NUMBER || token->kind == TOKEN_RIGHT_PAREN ||
           token->kind == TOKEN_RIGHT_BRACKET;
}

static bool is_binary_operator(const Token *token) {
    return token->kind == TOKEN_QUESTION || token->kind == TOKEN_COLON ||
           (token->kind >= TOKEN_STAR && token->kind <= TOKEN_PIPE_ASSIGN && is_operand(token - 1));
}

// The tokens of the first argument, spaced as most people write them.
static void append_condition(Arena *arena, Bytes *format, const Expr *call) {
    const Token *token = call->at + 1;
    const Expr *message = call->arguments.count > 1 ? call->arguments.items[1] : NULL;
    while (token[-1].kind != TOKEN_LEFT_PAREN && token->kind != TOKEN_END)
        token++;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        depth += (token->kind == TOKEN_LEFT_PAREN) - (token->kind == TOKEN_RIGHT_PAREN);
        if (depth < 0 || (message && token + 1 == message->at))
            return;
        bool is_shift = token->flags & TOKEN_FLAG_JOINED, is_spaced = is_shift || is_binary_operator(token);
        bytes_append_text(arena, format, is_spaced ? " " : "");
        append_literally(arena, format, is_shift ? ">>" : token_spelling(token));
        token += is_shift;
        bool needs_space = token->kind == TOKEN_COMMA || (token_is_word(token) && token_is_word(token + 1));
        bytes_append_text(arena, format, is_spaced || needs_space ? " " : "");
    }
}

LLVMValueRef lower_assert(IntrinsicCall *call) {
    Emitter *e = call->e;
    Module *module = call->module;
    const Expr *given = call->count > 1 ? call->expr->arguments.items[1] : NULL;
    const char *message = given ? string_of(given) : "";
    if (!message)
        return refuse_call(call, "the format must be a string literal");
    LLVMBasicBlockRef failed = append_block(e, "assert.failed"), end = append_block(e, "assert.end");
    LLVMBuildCondBr(module->builder, call->values[0], end, failed);
    continue_in(e, failed);

    Location at = locate_token(e, call->expr->at);
    Bytes format = {0};
    ValueVec operands = {0};
    vec_push(e->arena, &operands, NULL);
    append_literally(e->arena, &format, at.file ? at.file : "");
    bytes_printf(e->arena, &format, ":%u" ASSERTION_MARK, at.line);
    if (current_entry(e)->stage == STAGE_COMPUTE) {
        bytes_append_text(e->arena, &format, " in thread %v3u");
        vec_push(e->arena, &operands, build_nullary_op(module, OP_GLOBAL_ID, vector_of(module->i32, 3)));
    }
    bytes_append_text(e->arena, &format, ": ");
    append_condition(e->arena, &format, call->expr);
    bool ends_line = *message && message[strlen(message) - 1] == '\n';
    bytes_printf(e->arena, &format, "%s%s%s", *message ? ": " : "", message, ends_line ? "" : "\n");
    build_printf(call, format.items, operands, 2);

    LLVMBuildBr(module->builder, end);
    continue_in(e, end);
    return NULL;
}
