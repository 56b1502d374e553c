// Reads numbers, characters and strings.
#include "frontends/hlsl/check/check.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_hexadecimal(const char *text) {
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

static Base float_base_for(const Parser *p, const char *suffix) {
    if (!*suffix)
        return p->language->version >= HLSL_202X ? BASE_FLOAT : BASE_LITERAL_FLOAT;
    if (strcasecmp(suffix, "f64") == 0)
        return BASE_DOUBLE;
    if (strcasecmp(suffix, "f") == 0 || strcasecmp(suffix, "f32") == 0)
        return BASE_FLOAT;
    if (strcasecmp(suffix, "h") == 0 || (strcasecmp(suffix, "f16") == 0 && p->language->has_16bit_types))
        return p->language->has_16bit_types ? BASE_FLOAT16 : BASE_FLOAT;
    return strcasecmp(suffix, "l") == 0 || strcasecmp(suffix, "lf") == 0 ? BASE_DOUBLE : BASE_COUNT;
}

static Expr *parse_float(Parser *p, const Token *token) {
    char *end;
    Constant value = {.real = strtod(token->text, &end)};
    const char *suffix = end;
    if (next_is(p, TOKEN_HASH) && strncmp(token_spelling(peek(p, 1)), "INF", strlen("INF")) == 0) {
        advance(p);
        suffix = advance(p)->name->text + strlen("INF");
        value.real = INFINITY;
    }
    Base base = float_base_for(p, suffix);
    if (base == BASE_COUNT)
        return reject(p, token, "invalid suffix '%s' on a floating-point literal", suffix);
    return constant_expr(p, token, hlsl_scalar(p->types, base), convert_constant(value, BASE_DOUBLE, base));
}

static Base integer_base_for(const Parser *p, const char *text, const char *suffix, uint64_t value) {
    bool is_unsigned = strpbrk(suffix, "uU"), is_long = strpbrk(suffix, "lL");
    if (!*suffix && p->language->version < HLSL_202X)
        return BASE_LITERAL_INT;
    // Until HLSL 202x, `long` has 32 bits.
    if (is_long && p->language->version < HLSL_202X && strlen(suffix) == 1u + is_unsigned)
        is_long = false;
    bool may_be_unsigned = is_unsigned || text[0] == '0';
    if (!is_long && value <= (may_be_unsigned ? UINT32_MAX : INT32_MAX))
        return is_unsigned || value > INT32_MAX ? BASE_UINT : BASE_INT;
    return is_unsigned || value > INT64_MAX ? BASE_UINT64 : BASE_INT64;
}

static Expr *parse_whole_number(Parser *p, const Token *token) {
    bool is_binary = token->text[0] == '0' && (token->text[1] == 'b' || token->text[1] == 'B');
    char *suffix;
    errno = 0;
    uint64_t value = is_binary ? strtoull(token->text + 2, &suffix, 2) : strtoull(token->text, &suffix, 0);
    if (errno == ERANGE)
        return reject(p, token, "the integer literal does not fit in 64 bits");
    if (suffix[strspn(suffix, "uUlL")] || strlen(suffix) > strlen("ull"))
        return reject(p, token, "invalid suffix '%s' on an integer literal", suffix);
    return integer_expr(p, token, integer_base_for(p, token->text, suffix, value), value);
}

static Expr *parse_string(Parser *p) {
    Expr *string = new_expr(p, EXPR_STRING, p->at.token, &string_type, NULL, NULL);
    Bytes text = {0};
    while (next_is(p, TOKEN_STRING)) {
        if (has_bad_escape(p->at.token))
            error_at(p, p->at.token, "this escape has no digits, or does not fit a character");
        bytes_append_text(p->arena, &text, token_string_value(p->arena, advance(p)));
    }
    string->string = text.items ? text.items : "";
    return string;
}

Expr *characters_of(Parser *p, const Expr *string) {
    Expr *list = new_expr(p, EXPR_LIST, string->at, &hlsl_void, NULL, NULL);
    for (const Token *token = string->at; token->kind == TOKEN_STRING; token++) {
        Bytes characters = token_characters(p->arena, token);
        vec_each(character, &characters)
            vec_push(p->arena, &list->arguments, integer_expr(p, token, BASE_INT, (int8_t)*character));
    }
    vec_push(p->arena, &list->arguments, integer_expr(p, string->at, BASE_INT, 0));
    const Type *type = hlsl_array(p->types, hlsl_scalar(p->types, BASE_INT), 0);
    return initialize(p, &type, list);
}

Expr *parse_literal(Parser *p) {
    if (next_is(p, TOKEN_STRING))
        return parse_string(p);
    const Token *token = advance(p);
    if (token->kind == TOKEN_CHARACTER) {
        Bytes characters = token_characters(p->arena, token);
        uint32_t value = 0;
        vec_each(character, &characters)
            value = value << 8 | (uint8_t)*character;
        return integer_expr(p, token, BASE_INT, characters.count == 1 ? (int8_t)value : (int32_t)value);
    }
    bool is_float = strpbrk(token->text, is_hexadecimal(token->text) ? ".pP" : ".eEfFhH");
    return is_float ? parse_float(p, token) : parse_whole_number(p, token);
}
