#include "frontends/hlsl/lex/printer.h"

#include <string.h>

enum { MAX_BLANK_LINES = 8, USUAL_KEY_BYTES = 8 };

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

Bytes tokens_as_key(const Lexer *lexer) {
    Bytes key = {0};
    vec_reserve(lexer->arena, &key, lexer->tokens.count * USUAL_KEY_BYTES);
    vec_each(token, &lexer->tokens) {
        const char *text = token_is_word(token) ? token->name->text : token->text;
        uint32_t size =
            !text ? 0 : 1 + (token_is_word(token) ? ((const Word *)token->name)->length : strlen(text));
        vec_reserve(lexer->arena, &key, key.count + 2 + size + 1);
        key.items[key.count++] = (char)token->kind;
        key.items[key.count++] = (char)token->flags;
        if (text)
            memcpy(key.items + key.count, text, size);
        key.count += size;
    }
    Map numbers = {0};
    vec_each(each, &lexer->warning_pragmas) {
        const WarningPragma *pragma = *each;
        map_put_number(lexer->arena, &numbers, pragma, numbers.count + 1);
        bytes_printf(lexer->arena, &key, "%u %u %u %s\n", pragma->first_token,
                     pragma->outer ? (unsigned)map_get_number(&numbers, pragma->outer) : 0, pragma->severity,
                     pragma->name ? pragma->name : "");
    }
    return key;
}

// Each token's offset in its file, which with the file's text tells its line and column.
Bytes places_as_key(const Lexer *lexer) {
    Bytes key = {0};
    FileSpan span = {0};
    vec_reserve(lexer->arena, &key, lexer->tokens.count * sizeof(uint32_t) + USUAL_KEY_BYTES);
    vec_each(token, &lexer->tokens) {
        uint32_t offset = token->position - span.start, start = span.start;
        if (offset >= span.end - span.start) {
            span = preprocessor_span(lexer->preprocessor, token->position, &span);
            offset = span.position - span.start;
        }
        if (span.start != start) {
            bytes_append_u32(lexer->arena, &key, UINT32_MAX); // which is no offset
            bytes_printf(lexer->arena, &key, "%u:%u:%s\n", span.location.line, span.location.column,
                         span.location.file ? span.location.file : "");
        }
        vec_reserve(lexer->arena, &key, key.count + sizeof offset + 1);
        memcpy(key.items + key.count, &offset, sizeof offset);
        key.count += sizeof offset;
    }
    return key;
}
