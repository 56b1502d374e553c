// Keeps the checked declarations with which sources begin, so that a later one parses only what follows.
#pragma once

#include "frontends/hlsl/parse/parser.h"

enum { MOST_CHECKPOINTS = 4, MOST_PARSES = 8 };

typedef struct Checkpoint {
    uint32_t tokens; // before it
    ArenaImage *image;
    Arena nodes; // as it stood
} Checkpoint;

// The last source that was parsed in one arena, and that arena as it was at some of its declarations. The
// tree points at the tokens, so the next source takes their place, and brings its own positions.
typedef struct KeptParse {
    Arena arena, nodes;
    Parser *parser;
    Token *tokens; // from malloc
    uint32_t token_count, token_capacity;
    Checkpoint checkpoints[MOST_CHECKPOINTS]; // in the order of the source
    uint32_t checkpoint_count;
    uint64_t last_use;
    bool was_resumed;
} KeptParse;

// Zero-initialize to start.
typedef struct KeptPrefixes {
    KeptParse parses[MOST_PARSES];
    uint64_t uses;
} KeptPrefixes;

// Parses and checks a copy of `model`, whose words and literals must be those of the earlier calls. The
// result lasts until the next call.
Unit *parse_after_prefix(KeptPrefixes *kept, const Unit *model);
void forget_prefixes(KeptPrefixes *kept);
