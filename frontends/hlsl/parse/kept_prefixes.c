#include "frontends/hlsl/parse/kept_prefixes.h"

#include "support/escape.h"

#include <stdlib.h>
#include <string.h>

enum { SPARE_TOKENS = 8192, MOST_UNRESUMED = 3 };
// A checkpoint must spare the parsing of more than it costs to copy.
enum { LEAST_GAIN = 256, GAIN_PER_TOKEN_HELD = 32, MOST_KEPT_BYTES = 96 << 20 };

// How a source stands to a kept parse.
typedef struct Likeness {
    KeptParse *parse;
    uint32_t declarations; // the tokens of those that they share
    uint32_t checkpoints;  // that lie within them
} Likeness;

static uint32_t tokens_before(const KeptParse *parse, uint32_t checkpoints) {
    return checkpoints ? parse->checkpoints[checkpoints - 1].tokens : 0;
}

static bool is_same_language(const Language *left, const Language *right) {
    return bytes_equal((Bytes){(char *)left, sizeof *left}, (Bytes){(char *)right, sizeof *right});
}

static Likeness compare(KeptParse *parse, const Unit *model) {
    Likeness likeness = {parse};
    const Token *old = parse->tokens, *new = model->lexer->tokens.items;
    uint32_t count = model->lexer->tokens.count, shared = 0;
    if (!parse->parser || !is_same_language(parse->parser->language, &model->language))
        return likeness;
    uint32_t most = count < parse->token_count ? count : parse->token_count;
    while (shared < most && old[shared].text == new[shared].text && old[shared].kind == new[shared].kind &&
           old[shared].flags == new[shared].flags)
        shared++;
    vec_each(end, &parse->parser->declaration_ends)
        likeness.declarations = *end <= shared ? *end : likeness.declarations;
    while (count <= parse->token_capacity && likeness.checkpoints < parse->checkpoint_count &&
           parse->checkpoints[likeness.checkpoints].tokens <= shared)
        likeness.checkpoints++;
    return likeness;
}

static void keep_checkpoints(KeptParse *parse, uint32_t count) {
    while (parse->checkpoint_count > count)
        free(parse->checkpoints[--parse->checkpoint_count].image);
}

static void forget(KeptParse *parse) {
    keep_checkpoints(parse, 0);
    arena_free(&parse->arena);
    arena_free(&parse->nodes);
    free(parse->tokens);
    *parse = (KeptParse){0};
}

void forget_prefixes(KeptPrefixes *kept) {
    for (uint32_t i = 0; i < MOST_PARSES; i++)
        forget(&kept->parses[i]);
}

static size_t bytes_of(const KeptParse *parse) {
    size_t bytes = parse->arena.size + parse->nodes.size + parse->token_capacity * sizeof(Token);
    for (uint32_t i = 0; i < parse->checkpoint_count; i++)
        bytes += arena_image_size(parse->checkpoints[i].image);
    return bytes;
}

static KeptParse *oldest_of(KeptParse *oldest, KeptParse *parse) {
    return oldest && oldest->last_use < parse->last_use ? oldest : parse;
}

// Fresh memory is slow, so few parses are kept that no source has resumed.
static KeptParse *make_room(KeptPrefixes *kept) {
    for (;;) {
        KeptParse *oldest = NULL, *oldest_unresumed = NULL, *unused = NULL;
        size_t bytes = 0, unresumed = 0;
        for (KeptParse *parse = kept->parses; parse < kept->parses + MOST_PARSES; parse++) {
            if (!parse->last_use) {
                unused = parse;
                continue;
            }
            bytes += bytes_of(parse);
            oldest = oldest_of(oldest, parse);
            unresumed += !parse->was_resumed;
            oldest_unresumed = parse->was_resumed ? oldest_unresumed : oldest_of(oldest_unresumed, parse);
        }
        if (unresumed >= MOST_UNRESUMED)
            forget(oldest_unresumed);
        else if (oldest && (!unused || bytes > MOST_KEPT_BYTES))
            forget(oldest);
        else
            return unused;
    }
}

static void add_checkpoint(KeptParse *parse, uint32_t tokens) {
    uint32_t gain = tokens - tokens_before(parse, parse->checkpoint_count);
    if (gain < LEAST_GAIN + tokens / GAIN_PER_TOKEN_HELD ||
        parse->arena.size > MOST_KEPT_BYTES / MOST_CHECKPOINTS)
        return;
    if (parse->checkpoint_count == MOST_CHECKPOINTS)
        keep_checkpoints(parse, MOST_CHECKPOINTS - 1);
    ArenaImage *image = arena_save(&parse->arena);
    if (image)
        parse->checkpoints[parse->checkpoint_count++] = (Checkpoint){tokens, image, parse->nodes};
}

// Going back drops the later checkpoints, so it is not done for a small part of them.
static KeptParse *go_back(KeptPrefixes *kept, const Unit *model, uint32_t *shared) {
    Likeness best = {0};
    for (KeptParse *parse = kept->parses; parse < kept->parses + MOST_PARSES; parse++) {
        Likeness likeness = compare(parse, model);
        uint32_t gained = tokens_before(parse, likeness.checkpoints);
        *shared = likeness.declarations > *shared ? likeness.declarations : *shared;
        if (gained > tokens_before(best.parse, best.checkpoints) &&
            gained >= tokens_before(parse, parse->checkpoint_count) / 2)
            best = likeness;
    }
    if (best.parse) {
        keep_checkpoints(best.parse, best.checkpoints);
        const Checkpoint *checkpoint = &best.parse->checkpoints[best.checkpoints - 1];
        arena_restore(&best.parse->arena, checkpoint->image);
        arena_rewind(&best.parse->nodes, &checkpoint->nodes);
        best.parse->was_resumed = true;
        return best.parse;
    }
    KeptParse *fresh = make_room(kept);
    fresh->token_capacity = model->lexer->tokens.count / 2 * 3 + SPARE_TOKENS;
    if (!(fresh->tokens = malloc(fresh->token_capacity * sizeof(Token))))
        escape(ESCAPE_NO_MEMORY);
    return fresh;
}

Unit *parse_after_prefix(KeptPrefixes *kept, const Unit *model) {
    Lexer *lexer = model->lexer;
    uint32_t shared = 0;
    KeptParse *parse = go_back(kept, model, &shared);
    parse->last_use = ++kept->uses;
    parse->token_count = lexer->tokens.count;
    lexer->tokens.items = memcpy(parse->tokens, lexer->tokens.items, lexer->tokens.count * sizeof(Token));
    if (parse->parser) {
        parse->parser->unit->lexer = lexer;
        parse->parser->unit->root_signature = model->root_signature;
        parse->parser->unit->binding_table = model->binding_table;
        resume_parse(parse->parser);
    } else {
        Unit *unit = arena_copy(&parse->arena, model, sizeof *model);
        unit->arena = &parse->arena;
        unit->nodes = &parse->nodes;
        parse->parser = begin_parse(unit);
        parse->parser->is_kept = true;
    }
    // What two sources shared, a third may; and so it may what the includes gave.
    Parser *p = parse->parser;
    uint32_t included = lexer->included_tokens;
    const uint32_t stops[] = {shared < included ? shared : included, shared < included ? included : shared};
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        if (parse_declarations_before(p, stops[i]))
            add_checkpoint(parse, (uint32_t)(p->at.token - parse->tokens));
    finish_parse(p);
    return p->unit;
}
