#include "frontends/hlsl/lex/keys.h"

#include <llvm-c/blake3.h>
#include <string.h>

// BLAKE3 is fastest on many of its 1 KB chunks at once.
enum { BLOCK_BYTES = 16 << 10, SHORT_TEXT = 64 };

typedef struct Key {
    llvm_blake3_hasher hasher;
    size_t count;
    char block[BLOCK_BYTES + 2 + SHORT_TEXT];
} Key;

static Key *begin_key(Arena *arena) {
    Key *key = arena_new(arena, Key);
    llvm_blake3_hasher_init(&key->hasher);
    return key;
}

// Leaves room for one token with a short text.
static void make_room(Key *key) {
    if (key->count < BLOCK_BYTES)
        return;
    llvm_blake3_hasher_update(&key->hasher, key->block, BLOCK_BYTES);
    memcpy(key->block, key->block + BLOCK_BYTES, key->count -= BLOCK_BYTES);
}

static void add_text(Key *key, const char *text) {
    do {
        make_room(key);
        key->block[key->count++] = *text;
    } while (*text++);
}

static void add_number(Key *key, uint32_t number) {
    make_room(key);
    memcpy(key->block + key->count, &number, sizeof number);
    key->count += sizeof number;
}

static Bytes finish_key(Arena *arena, Key *key) {
    Bytes digest = {0};
    bytes_append_zeros(arena, &digest, LLVM_BLAKE3_OUT_LEN);
    llvm_blake3_hasher_update(&key->hasher, key->block, key->count);
    llvm_blake3_hasher_finalize(&key->hasher, (uint8_t *)digest.items, digest.count);
    return digest;
}

static void add_token(Key *key, const Token *token) {
    make_room(key);
    char *to = key->block + key->count;
    to[0] = (char)token->kind;
    to[1] = (char)token->flags;
    key->count += 2;
    const Word *word = token_is_word(token) ? (const Word *)token->name : NULL;
    if (word && word->length < SHORT_TEXT) {
        memcpy(to + 2, word->name.text, word->length + 1);
        key->count += word->length + 1;
    } else if (token->text) {
        add_text(key, token_spelling(token));
    }
}

Bytes tokens_as_key(const Lexer *lexer) {
    Key *key = begin_key(lexer->arena);
    vec_each(token, &lexer->tokens)
        add_token(key, token);
    Map numbers = {0};
    vec_each(each, &lexer->warning_pragmas) {
        const WarningPragma *pragma = *each;
        map_put_number(lexer->arena, &numbers, pragma, numbers.count + 1);
        add_number(key, pragma->first_token);
        add_number(key, pragma->outer ? (uint32_t)map_get_number(&numbers, pragma->outer) : 0);
        add_number(key, pragma->severity);
        add_text(key, pragma->name ? pragma->name : "");
    }
    return finish_key(lexer->arena, key);
}

// Each token's offset in its file, which with the file's text tells its line and column.
Bytes places_as_key(const Lexer *lexer) {
    Key *key = begin_key(lexer->arena);
    FileSpan span = {0};
    vec_each(token, &lexer->tokens) {
        uint32_t offset = token->position - span.start, start = span.start;
        if (offset >= span.end - span.start) {
            span = preprocessor_span(lexer->preprocessor, token->position, &span);
            offset = span.position - span.start;
        }
        if (span.start != start) {
            add_number(key, UINT32_MAX); // which is no offset
            add_number(key, span.location.line);
            add_number(key, span.location.column);
            add_text(key, span.location.file ? span.location.file : "");
        }
        add_number(key, offset);
    }
    return finish_key(lexer->arena, key);
}
