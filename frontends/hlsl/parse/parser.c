// Moves over the tokens, reports errors and recovers from them.
#include "frontends/hlsl/check/check.h"

#include <string.h>

static void report_at(Parser *p, Severity severity, const Token *at, const char *name, bool is_lenient,
                      const char *format, va_list arguments) PRINTF_LIKE(6, 0);

static void report_at(Parser *p, Severity severity, const Token *at, const char *name, bool is_lenient,
                      const char *format, va_list arguments) {
    Diagnostics *diagnostics = p->unit->lexer->diagnostics;
    if (p->at.syntax_error || p->has_given_up || (severity == SEVERITY_IGNORED && !p->is_kept))
        return;
    bool is_failure = severity == SEVERITY_ERROR && !name;
    p->error_count += is_failure;
    if (p->quiet)
        return;
    const char *message = arena_vprintf(p->arena, format, arguments);
    p->has_failed |= is_failure;
    if (p->is_kept)
        vec_push(p->arena, &p->warnings, {at, name, message, is_lenient});
    if (severity == SEVERITY_IGNORED)
        return;
    Location location = at ? token_location(p->unit->lexer, at) : (Location){0};
    report(diagnostics, severity, location, name, message);
    if (diagnostics->error_count >= MAX_ERRORS && severity == SEVERITY_ERROR) {
        report_note(diagnostics, location, "too many errors; stopping here");
        p->has_given_up = true;
    }
}

#define REPORT(severity, at, name, is_lenient) \
    va_list arguments; \
    va_start(arguments, format); \
    report_at(p, severity, at, name, is_lenient, format, arguments); \
    va_end(arguments)

void error_at(Parser *p, const Token *at, const char *format, ...) {
    REPORT(SEVERITY_ERROR, at, NULL, false);
}

Expr *reject(Parser *p, const Token *at, const char *format, ...) {
    REPORT(SEVERITY_ERROR, at, NULL, false);
    return error_expr(p, at);
}

void note_at(Parser *p, const Token *at, const char *format, ...) {
    REPORT(SEVERITY_NOTE, at, NULL, false);
}

void warning_at(Parser *p, const Token *at, const char *name, const char *format, ...) {
    REPORT(warning_severity_at(p->unit->lexer, at, name, false), at, name, false);
}

void lenient_warning_at(Parser *p, const Token *at, const char *name, const char *format, ...) {
    REPORT(warning_severity_at(p->unit->lexer, at, name, true), at, name, true);
}

static void stop_at_token(Parser *p) {
    if (!p->at.syntax_error)
        p->at.syntax_error = p->at.token;
    p->at.token = p->end;
}

void syntax_error(Parser *p, const char *format, ...) {
    REPORT(SEVERITY_ERROR, p->at.token, NULL, false);
    stop_at_token(p);
}

void stop_at_limit(Parser *p, const Token *at, const char *format, ...) {
    uint32_t quiet = p->quiet;
    p->quiet = 0;
    p->at.syntax_error = NULL;
    REPORT(SEVERITY_ERROR, at, NULL, false);
    p->quiet = quiet;
    p->has_given_up = true;
    stop_at_token(p);
}

void require_version(Parser *p, const Token *at, uint32_t version, const char *feature) {
    if (p->language->version < version)
        error_at(p, at, "%s need -HV %u or later", feature, version);
}

const char *spell(Parser *p, const Type *type) {
    return type_spelling(p->arena, type);
}

bool next_is_word(const Parser *p, const char *text) {
    return token_is_word(p->at.token) && strcmp(p->at.token->name->text, text) == 0;
}

bool expect(Parser *p, TokenKind kind) {
    if (accept(p, kind))
        return true;
    // A missing semicolon belongs to the line that lacks it.
    if (kind == TOKEN_SEMICOLON && !p->at.syntax_error && p->at.token > p->unit->lexer->tokens.items) {
        error_at(p, p->at.token - 1, "expected ';' after '%s'", token_spelling(p->at.token - 1));
        stop_at_token(p);
    }
    syntax_error(p, "expected '%s'", token_kind_spelling(kind));
    return false;
}

const Token *expect_identifier(Parser *p) {
    if (next_is(p, TOKEN_IDENTIFIER))
        return advance(p);
    syntax_error(p, "expected an identifier");
    return NULL;
}

bool before(const Parser *p, TokenKind closer) {
    return !next_is(p, closer) && !next_is(p, TOKEN_END) && !p->has_given_up;
}

static int bracket_change(TokenKind kind) {
    if (kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET || kind == TOKEN_LEFT_BRACE)
        return 1;
    return kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET || kind == TOKEN_RIGHT_BRACE ? -1 : 0;
}

void skip_brackets(Parser *p) {
    const Token *opener = p->at.token;
    int depth = 0;
    do
        depth += bracket_change(advance(p)->kind);
    while (depth > 0 && !next_is(p, TOKEN_END));
    if (depth > 0) {
        error_at(p, opener, "this '%s' is never closed", token_spelling(opener));
        stop_at_token(p);
    }
}

// Passes the first semicolon or closing brace that is outside other braces and not before `least`.
static void skip_past(Parser *p, const Token *least) {
    for (int depth = 0; !next_is(p, TOKEN_END);) {
        if (next_is(p, TOKEN_RIGHT_BRACE) && depth == 0 && p->at.token >= least)
            return;
        const Token *token = advance(p);
        depth += (token->kind == TOKEN_LEFT_BRACE) - (token->kind == TOKEN_RIGHT_BRACE && depth > 0);
        if (depth == 0 && token >= least &&
            (token->kind == TOKEN_SEMICOLON || token->kind == TOKEN_RIGHT_BRACE))
            return;
    }
}

void skip_declaration(Parser *p) {
    skip_past(p, p->at.token);
}

void recover(Parser *p, const Token *start) {
    const Token *error = p->at.syntax_error;
    if (!error || error == p->end || p->has_given_up)
        return;
    p->at.syntax_error = NULL;
    p->at.token = start;
    p->at.is_in_template_arguments = false;
    skip_past(p, error);
    if (p->at.token == start)
        advance(p);
}

bool enter_nesting(Parser *p) {
    if (p->nesting >= MAX_NESTING)
        stop_at_limit(p, p->at.token, "the source nests more than %d levels deep", MAX_NESTING);
    if (p->has_given_up) {
        stop_at_token(p);
        return false;
    }
    p->nesting++;
    return true;
}

void leave_nesting(Parser *p) {
    p->nesting--;
}

Position jump_to(Parser *p, const Token *token, Scope *scope) {
    Position saved = p->at;
    p->at = (Position){.token = token, .scope = scope, .instantiation_depth = saved.instantiation_depth};
    return saved;
}
