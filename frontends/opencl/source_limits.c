#include "frontends/opencl/source_limits.h"

#include "frontends/limits.h"

enum {
    MOST_OPERATORS = 8192, // the parser reads a chain in a loop, but all after it recurse
    MOST_DIMENSIONS = 128,
    MOST_TYPE_LEVELS = 2048,
    MOST_TYPES = 1 << 16, // debug information follows pointers from struct to struct by recursion
};

typedef struct RecordSize {
    uint32_t depth, members, type_levels;
} RecordSize;

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// In braces, commas may only separate the items of a list, until a semicolon shows a statement.
static uint32_t depth_of(const BracketLevel *level, bool ends_statement) {
    return larger(level->deepest_item, level->operators + level->inner) +
           (level->is_brace && !ends_statement ? 0 : level->commas);
}

static void end_item(BracketLevel *level) {
    level->deepest_item = larger(level->deepest_item, level->operators + level->inner);
    level->operators = level->inner = 0;
}

static void close_level(SourceLimits *limits) {
    BracketLevel closed = limits->level;
    if (!limits->outer_levels.count)
        return;
    limits->level = vec_pop(&limits->outer_levels);
    limits->level.inner = larger(limits->level.inner, depth_of(&closed, false));
    limits->level.follows_brace = closed.is_brace;
}

const char *count_parser_token(SourceLimits *limits, TokenRole role) {
    BracketLevel *level = &limits->level;
    if (level->follows_brace && role == ROLE_OPERAND) // a block or a function has ended, with no semicolon
        end_item(level);
    level->follows_brace = false;
    level->operators += role == ROLE_ASSIGNMENT ? 2 : role == ROLE_OPERATOR || role == ROLE_OPEN_SUBSCRIPT;
    level->subscripts = role == ROLE_OPEN_SUBSCRIPT ? level->subscripts + 1 : 0;
    if (level->subscripts > MOST_DIMENSIONS)
        return arena_printf(limits->arena, "the array has more than %d dimensions", MOST_DIMENSIONS);
    if (depth_of(level, role == ROLE_STATEMENT_END) > MOST_OPERATORS)
        return arena_printf(limits->arena, "the expression has a chain of more than %d operators",
                            MOST_OPERATORS);
    switch (role) {
    case ROLE_OPERAND:
    case ROLE_OPERATOR:
    case ROLE_ASSIGNMENT: break;
    case ROLE_COMMA:
        end_item(level);
        level->commas++;
        break;
    case ROLE_STATEMENT_END: *level = (BracketLevel){.is_brace = level->is_brace}; break;
    case ROLE_OPEN_PARENTHESIS:
    case ROLE_OPEN_SUBSCRIPT:
    case ROLE_OPEN_BRACE:
        vec_push(limits->arena, &limits->outer_levels, *level);
        *level = (BracketLevel){.is_brace = role == ROLE_OPEN_BRACE};
        break;
    case ROLE_CLOSE: close_level(limits); break;
    }
    return NULL;
}

static RecordSize *size_of_record(SourceLimits *limits, const void *record) {
    RecordSize *size = map_get(&limits->records, record);
    if (!size) {
        size = arena_new(limits->arena, RecordSize);
        map_put(limits->arena, &limits->records, record, size);
    }
    return size;
}

static const char *check_type_levels(SourceLimits *limits, uint32_t levels) {
    return levels > MOST_TYPE_LEVELS
               ? arena_printf(limits->arena, "the type nests more than %d levels deep", MOST_TYPE_LEVELS)
               : NULL;
}

static uint32_t levels_of(const SourceLimits *limits, const void *type) {
    return type ? (uint32_t)(uintptr_t)map_get(&limits->type_levels, type) : 0;
}

const char *count_type(SourceLimits *limits, const void *type, const void *inner) {
    uintptr_t levels = levels_of(limits, inner) + 1;
    map_put(limits->arena, &limits->type_levels, type, (void *)levels);
    if (++limits->type_count > MOST_TYPES)
        return arena_printf(limits->arena, "the source has more than %d types", MOST_TYPES);
    return check_type_levels(limits, levels);
}

const char *count_member(SourceLimits *limits, const void *record, const void *type, const void *inner) {
    RecordSize *size = size_of_record(limits, record);
    RecordSize member = inner ? *size_of_record(limits, inner) : (RecordSize){0};
    size->depth = larger(size->depth, member.depth + 1);
    size->type_levels = larger(size->type_levels, levels_of(limits, type) + member.type_levels);
    size->members += member.members + 1;
    if (size->depth > MAX_RECORD_NESTING)
        return arena_printf(limits->arena, "structs nest more than %d levels deep", MAX_RECORD_NESTING);
    if (size->members > MAX_NESTED_FIELDS)
        return arena_printf(limits->arena, "the struct has more than %d members, with those of its members",
                            MAX_NESTED_FIELDS);
    return check_type_levels(limits, size->type_levels);
}
