// Stops Clang before a source exhausts its stack or memory, which it does not check by itself.
#pragma once

#include "support/map.h"
#include "support/vec.h"

// What a token does to the depth of the expression that Clang is building.
typedef enum TokenRole {
    ROLE_OPERAND,
    ROLE_OPERATOR,
    ROLE_ASSIGNMENT, // counts twice: it takes twice the stack
    ROLE_COMMA,
    ROLE_STATEMENT_END,
    ROLE_OPEN_PARENTHESIS,
    ROLE_OPEN_SUBSCRIPT,
    ROLE_OPEN_BRACE,
    ROLE_CLOSE,
} TokenRole;

// An upper bound on the depth of what stands between a pair of brackets.
typedef struct BracketLevel {
    uint32_t operators, inner; // since the last comma: its own operators, and the deepest closed pair
    uint32_t commas, deepest_item;
    uint32_t subscripts; // in a row
    bool is_brace, follows_brace;
} BracketLevel;

typedef struct SourceLimits {
    Arena *arena;
    BracketLevel level;
    Vec(BracketLevel) outer_levels;
    uint32_t type_count;
    Map records, type_levels;
} SourceLimits;

// Each returns NULL, or a message that names the limit.

// For every token that the parser gets.
const char *count_parser_token(SourceLimits *limits, TokenRole role);
// For every type, after the one that it names, points at or is an array of; that `inner` may be NULL.
const char *count_type(SourceLimits *limits, const void *type, const void *inner);
// `inner` is the struct or union that the member is, or is an array of; or NULL.
const char *count_member(SourceLimits *limits, const void *record, const void *type, const void *inner);
