#include "frontends/hlsl/lex/printer.h"

#include <string.h>

enum { MAX_BLANK_LINES = 8 };

// Goes from the line `at` to the start of the line `next`.
static void start_line(Arena *arena, Bytes *text, Location at, Location next) {
    bool is_near = at.file && strcmp(at.file, next.file) == 0 && next.line > at.line &&
                   next.line <= at.line + MAX_BLANK_LINES;
    if (is_near) {
        for (uint32_t line = at.line; line < next.line; line++)
            bytes_append_text(arena, text, "\n");
        return;
    }
    bytes_printf(arena, text, "%s#line %u \"", text->count ? "\n" : "", next.line);
    for (const char *character = next.file; *character; character++) {
        if (*character == '"' || *character == '\\' || *character == '\n')
            bytes_append_text(arena, text, "\\");
        bytes_append(arena, text, *character == '\n' ? "n" : character, 1);
    }
    bytes_append_text(arena, text, "\"\n");
}

Bytes print_tokens(Lexer *lexer) {
    Arena *arena = lexer->arena;
    Bytes text = {0};
    Location at = {0};
    size_t end_column = 0;
    bool in_pragma = false;
    for (const Token *token = lexer->tokens.items; token->kind != TOKEN_END; token++) {
        Location next = token_location(lexer, token);
        const char *spelling = token_spelling(token);
        bool is_pragma = token->flags & TOKEN_FLAG_PRAGMA,
             starts_pragma = is_pragma && token->kind == TOKEN_HASH;
        next.file = next.file ? next.file : "";
        if (!at.file || starts_pragma || in_pragma != is_pragma ||
            (!is_pragma && (next.line != at.line || strcmp(next.file, at.file) != 0))) {
            start_line(arena, &text, at, next);
            bytes_printf(arena, &text, "%*s", starts_pragma || !next.column ? 0 : (int)next.column - 1, "");
            at = next;
        } else if (!(token[-1].flags & TOKEN_FLAG_JOINED) &&
                   (next.column != end_column ||
                    token->position != token[-1].position + strlen(token_spelling(token - 1)))) {
            bytes_append_text(arena, &text, " ");
        }
        bytes_append_text(arena, &text, starts_pragma ? "#pragma" : spelling);
        end_column = starts_pragma ? 0 : next.column + strlen(spelling);
        in_pragma = is_pragma;
    }
    bytes_append_text(arena, &text, "\n");
    return text;
}
