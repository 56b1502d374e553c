// Lexes the stretches of a file that need no preprocessor, in a third of the time that Clang takes.
//
// It stops before a directive, a word that may be a macro, a literal in quotes, and anything that Clang might
// read otherwise or warn of. Clang then reads one token, and this goes on after it.
#include "frontends/hlsl/lex/lexer.h"

#include "frontends/limits.h"

#include <string.h>

enum { SPACE = 1, LETTER = 2, DIGIT = 4, DOUBTFUL = 8 };

// clang-format off
static const uint8_t CLASSES[256] = {
    [' '] = SPACE, ['\t'] = SPACE, ['\n'] = SPACE, ['\r'] = SPACE,
    ['a' ... 'z'] = LETTER, ['A' ... 'Z'] = LETTER, ['_'] = LETTER, ['0' ... '9'] = DIGIT,
    // After a token, these may belong to it.
    ['\\'] = DOUBTFUL, ['"'] = DOUBTFUL, ['\''] = DOUBTFUL, ['$'] = DOUBTFUL, ['#'] = DOUBTFUL,
    ['?'] = DOUBTFUL, [0x80 ... 0xff] = DOUBTFUL,
};

// What a character is alone, before =, twice, and twice before =.
static const uint8_t PUNCTUATORS[256][4] = {
    ['('] = {TOKEN_LEFT_PAREN}, [')'] = {TOKEN_RIGHT_PAREN},
    ['['] = {TOKEN_LEFT_BRACKET}, [']'] = {TOKEN_RIGHT_BRACKET},
    ['{'] = {TOKEN_LEFT_BRACE}, ['}'] = {TOKEN_RIGHT_BRACE},
    [','] = {TOKEN_COMMA}, [';'] = {TOKEN_SEMICOLON}, ['~'] = {TOKEN_TILDE}, ['?'] = {TOKEN_QUESTION},
    ['.'] = {TOKEN_DOT}, [':'] = {TOKEN_COLON, 0, TOKEN_SCOPE},
    ['!'] = {TOKEN_NOT, TOKEN_NOT_EQUAL}, ['='] = {TOKEN_ASSIGN, TOKEN_EQUAL},
    ['*'] = {TOKEN_STAR, TOKEN_STAR_ASSIGN}, ['/'] = {TOKEN_SLASH, TOKEN_SLASH_ASSIGN},
    ['%'] = {TOKEN_PERCENT, TOKEN_PERCENT_ASSIGN}, ['^'] = {TOKEN_CARET, TOKEN_CARET_ASSIGN},
    ['+'] = {TOKEN_PLUS, TOKEN_PLUS_ASSIGN, TOKEN_INCREMENT},
    ['-'] = {TOKEN_MINUS, TOKEN_MINUS_ASSIGN, TOKEN_DECREMENT},
    ['&'] = {TOKEN_AMPERSAND, TOKEN_AMPERSAND_ASSIGN, TOKEN_AND},
    ['|'] = {TOKEN_PIPE, TOKEN_PIPE_ASSIGN, TOKEN_OR},
    ['<'] = {TOKEN_LESS, TOKEN_LESS_EQUAL, TOKEN_SHIFT_LEFT, TOKEN_SHIFT_LEFT_ASSIGN},
    ['>'] = {TOKEN_GREATER, TOKEN_GREATER_EQUAL, TOKEN_SHIFT_RIGHT, TOKEN_SHIFT_RIGHT_ASSIGN},
};
// clang-format on

static bool is(char character, unsigned classes) {
    return CLASSES[(unsigned char)character] & classes;
}

// These return the end of what starts at `at`, or NULL to leave it to Clang.

static const char *skip_comment(const char *at) {
    bool is_block = at[1] == '*';
    for (at += 2;; at++) {
        at += strcspn(at, is_block ? "*\\?" : "\n\r\\?");
        if (*at == '\n' || *at == '\r')
            return at;
        if (!*at || *at == '\\' || (*at == '?' && at[1] == '?') || (*at == '*' && at[-1] == '/'))
            return NULL;
        if (*at == '*' && at[1] == '/')
            return at + 2;
    }
}

static const char *skip_blanks(const char *at) {
    while (at) {
        while (is(*at, SPACE))
            at++;
        if (*at != '/' || (at[1] != '/' && at[1] != '*'))
            break;
        at = skip_comment(at);
    }
    return at;
}

static const char *read_word(Lexer *lexer, const char *at, Token *token) {
    const char *end = at;
    while (is(*end, LETTER | DIGIT))
        end++;
    bool may_be_built_in = *at == '_' && (at[1] == '_' || (at[1] >= 'A' && at[1] <= 'Z'));
    if (may_be_built_in || is(*end, DOUBTFUL))
        return NULL;
    Word *word = (Word *)lexer_intern(lexer, at, (size_t)(end - at));
    if (word->has_been_macro)
        return NULL;
    if (lexer->log)
        log_test(lexer, word);
    token->kind = word->name.kind;
    token->name = &word->name;
    return end;
}

static const char *read_number(Lexer *lexer, const char *at, Token *token) {
    const char *end = at;
    while (is(*end, LETTER | DIGIT) || *end == '.')
        end++;
    if (is(*end, DOUBTFUL) || ((*end == '+' || *end == '-') && strchr("eEpP", end[-1])))
        return NULL;
    token->kind = TOKEN_NUMBER;
    token->text = lexer_copy_text(lexer, at, (size_t)(end - at));
    return end;
}

// As `->`, `.*`, a digraph or the marker of a merge conflict would.
static bool goes_on(char last, char next) {
    switch (last) {
    case '-':
    case ':': return next == '>';
    case '.': return next == '.' || next == '*';
    case '<': return next == '<' || next == ':' || next == '%';
    case '%': return next == '>' || next == ':';
    case '=': return next == '=' || next == '>';
    case '>':
    case '|':
    case '^': return next == last;
    default: return false;
    }
}

static const char *read_punctuator(const char *at, Token *token) {
    const uint8_t *kinds = PUNCTUATORS[(unsigned char)*at];
    if (!kinds[0])
        return NULL;
    size_t form = kinds[2] && at[1] == *at ? 2 : 0;
    const char *end = at + 1 + form / 2;
    if (*end == '=' && kinds[form + 1]) {
        form++;
        end++;
    }
    token->kind = kinds[form];
    return is(*end, DOUBTFUL) || goes_on(end[-1], *end) ? NULL : end;
}

size_t lex_plain_code(Lexer *lexer, const char *text, uint32_t position, Effort *effort) {
    const char *done = text;
    // Near a limit, Clang's watch must see each token.
    while (effort->steps < MAX_PREPROCESSOR_STEPS / 2 && effort->text_bytes < MAX_PREPROCESSOR_TEXT / 2) {
        const char *at = skip_blanks(done);
        if (!at)
            break;
        Token token = {.position = position + (uint32_t)(at - text)};
        const char *end = is(*at, LETTER) ? read_word(lexer, at, &token)
                          : is(*at, DIGIT) || (*at == '.' && is(at[1], DIGIT))
                              ? read_number(lexer, at, &token)
                              : read_punctuator(at, &token);
        if (!end)
            break;
        lexer_take_token(lexer, token);
        effort->steps++;
        effort->text_bytes += (size_t)(end - at);
        done = end;
    }
    return (size_t)(done - text);
}
