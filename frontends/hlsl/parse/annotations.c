// Reads what may follow a declared name: semantics, registers, packoffset and payload access.
#include "frontends/hlsl/check/check.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    REGISTER_BYTES = 16,
    COMPONENT_BYTES = 4,
    PAYLOAD_BITS_PER_STAGE = 4,
    PAYLOAD_READ = 1,
    PAYLOAD_WRITE = 2
};

static uint32_t number_after(Parser *p, const Token *word, size_t prefix_length) {
    const char *digits = word->name->text + prefix_length;
    char *end;
    unsigned long long number = strtoull(digits, &end, 10);
    if (!isdigit(*digits) || *end || number >= UNSET) {
        error_at(p, word, "'%s' does not end in a valid number", word->name->text);
        return 0;
    }
    return (uint32_t)number;
}

static bool is_space(const Token *word) {
    return strncmp(word->name->text, "space", strlen("space")) == 0;
}

// As in dxc, a register that names a profile, as register(ps_5_0, t0) does, holds in every profile.
static const Name *parse_register_profile(Parser *p) {
    const Token *word = p->at.token;
    if (!token_is_word(word) || peek(p, 1)->kind != TOKEN_COMMA || word->name->text[1] != 's' ||
        !strchr("vpghdc", word->name->text[0]))
        return NULL;
    p->at.token += 2;
    return word->name;
}

static void check_conflicts(Parser *p, const RegisterNote *note) {
    for (const RegisterNote *other = note->next; other; other = other->next)
        if (other->letter == note->letter && other->number != note->number &&
            (!other->profile || !note->profile || other->profile == note->profile))
            error_at(p, note->at, "this register conflicts with '%c%u' before it", other->letter,
                     other->number);
}

static void parse_register(Parser *p, Variable *variable) {
    RegisterNote note = {.at = advance(p), .number = UNSET, .space = UNSET, .next = variable->registers};
    expect(p, TOKEN_LEFT_PAREN);
    note.profile = parse_register_profile(p);
    const Token *word = expect_identifier(p);
    if (word && !is_space(word)) {
        note.letter = (char)tolower(word->name->text[0]);
        note.number = word->name->text[1] ? number_after(p, word, 1) : 0;
        if (!strchr("btusci", note.letter))
            error_at(p, word, "a register begins with b, c, i, s, t or u");
        else if (variable->type && is_numeric(variable->type) && !strchr("bci", note.letter))
            error_at(p, word, "a number's register begins with c");
        int64_t ignored = 0; // by dxc too; fxc adds it
        if (accept(p, TOKEN_LEFT_BRACKET) && parse_integer(p, "a register's offset", &ignored))
            expect(p, TOKEN_RIGHT_BRACKET);
        if (ignored < 0)
            error_at(p, word, "a register's offset cannot be negative");
        word = accept(p, TOKEN_COMMA) ? expect_identifier(p) : NULL;
    }
    if (word && is_space(word))
        note.space = number_after(p, word, strlen("space"));
    else if (word)
        error_at(p, word, "expected a register space, such as 'space1'");
    expect(p, TOKEN_RIGHT_PAREN);
    check_conflicts(p, &note);
    variable->registers = arena_copy(p->arena, &note, sizeof note);
}

static void parse_pack_offset(Parser *p, Variable *variable) {
    const Token *keyword = advance(p);
    expect(p, TOKEN_LEFT_PAREN);
    const Token *word = expect_identifier(p);
    if (!word)
        return;
    if (tolower(word->name->text[0]) != 'c')
        error_at(p, word, "packoffset takes a constant register, such as 'c0'");
    variable->pack_offset = number_after(p, word, 1) * REGISTER_BYTES;
    if (accept(p, TOKEN_DOT) && (word = expect_identifier(p))) {
        static const char components[] = "xyzwrgba";
        const char *found = strchr(components, word->name->text[0]);
        if (!found || word->name->text[1])
            error_at(p, word, "packoffset's component is one of x, y, z and w");
        else
            variable->pack_offset += (uint32_t)(found - components) % MAX_COMPONENTS * COMPONENT_BYTES;
    }
    expect(p, TOKEN_RIGHT_PAREN);
    if (!p->at.block)
        error_at(p, keyword, "packoffset is allowed only in a constant buffer");
}

// read(caller, miss) or write(anyhit)
static void parse_payload_access(Parser *p, Variable *variable) {
    static const char *const stages[] = {"caller", "closesthit", "miss", "anyhit"};
    uint32_t access = next_is_word(p, "read") ? PAYLOAD_READ : PAYLOAD_WRITE;
    variable->has_payload_access = true;
    p->at.token += 2;
    while (before(p, TOKEN_RIGHT_PAREN)) {
        uint32_t stage = 0;
        while (stage < COUNT_OF(stages) && !next_is_word(p, stages[stage]))
            stage++;
        if (stage == COUNT_OF(stages))
            syntax_error(p, "expected caller, closesthit, miss or anyhit");
        variable->payload_access |= access << stage * PAYLOAD_BITS_PER_STAGE;
        advance(p);
        accept(p, TOKEN_COMMA);
    }
    expect(p, TOKEN_RIGHT_PAREN);
}

static void skip_effect_annotations(Parser *p) {
    warning_at(p, p->at.token, "effects-syntax",
               "effect annotation ignored: the syntax of effect files is deprecated");
    while (before(p, TOKEN_GREATER))
        advance(p);
    expect(p, TOKEN_GREATER);
}

void parse_annotations(Parser *p, Variable *variable) {
    while (next_is(p, TOKEN_COLON) && token_is_word(peek(p, 1))) {
        advance(p);
        if (next_is(p, TOKEN_REGISTER))
            parse_register(p, variable);
        else if (next_is(p, TOKEN_PACKOFFSET))
            parse_pack_offset(p, variable);
        else if (peek(p, 1)->kind == TOKEN_LEFT_PAREN &&
                 (next_is_word(p, "read") || next_is_word(p, "write")))
            parse_payload_access(p, variable);
        else
            variable->semantic = advance(p);
    }
    if (next_is(p, TOKEN_LESS))
        skip_effect_annotations(p);
}
