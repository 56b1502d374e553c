// Parses the root signature language. Its words may be written in any case.
#include "formats/dxil/root_signature.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Word {
    const char *text;
    uint32_t value;
} Word;

static const Word root_flags[] = {
    {"ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1},
    {"DENY_VERTEX_SHADER_ROOT_ACCESS", ROOT_DENIES_VERTEX},
    {"DENY_HULL_SHADER_ROOT_ACCESS", 0x4},
    {"DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8},
    {"DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10},
    {"DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20},
    {"ALLOW_STREAM_OUTPUT", 0x40},
    {"LOCAL_ROOT_SIGNATURE", ROOT_IS_LOCAL},
    {"DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", ROOT_DENIES_AMPLIFICATION},
    {"DENY_MESH_SHADER_ROOT_ACCESS", 0x200},
    {"CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", ROOT_INDEXES_RESOURCE_HEAP},
    {"SAMPLER_HEAP_DIRECTLY_INDEXED", ROOT_INDEXES_SAMPLER_HEAP},
    {NULL},
};
static const Word range_flags[] = {
    {"DESCRIPTORS_VOLATILE", RANGE_DESCRIPTORS_VOLATILE},
    {"DATA_VOLATILE", RANGE_DATA_VOLATILE},
    {"DATA_STATIC_WHILE_SET_AT_EXECUTE", RANGE_DATA_STATIC_WHILE_SET},
    {"DATA_STATIC", RANGE_DATA_STATIC},
    {"DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", RANGE_KEEPS_BOUNDS_CHECKS},
    {NULL},
};
static const Word visibilities[] = {{"ALL", VISIBLE_TO_ALL},
                                    {"VERTEX", VISIBLE_TO_VERTEX},
                                    {"HULL", VISIBLE_TO_HULL},
                                    {"DOMAIN", VISIBLE_TO_DOMAIN},
                                    {"GEOMETRY", VISIBLE_TO_GEOMETRY},
                                    {"PIXEL", VISIBLE_TO_PIXEL},
                                    {"AMPLIFICATION", VISIBLE_TO_AMPLIFICATION},
                                    {"MESH", VISIBLE_TO_MESH},
                                    {NULL}};
static const Word filters[] = {{"MIN_MAG_MIP_POINT", 0x0},
                               {"MIN_MAG_POINT_MIP_LINEAR", 0x1},
                               {"MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4},
                               {"MIN_POINT_MAG_MIP_LINEAR", 0x5},
                               {"MIN_LINEAR_MAG_MIP_POINT", 0x10},
                               {"MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11},
                               {"MIN_MAG_LINEAR_MIP_POINT", 0x14},
                               {"MIN_MAG_MIP_LINEAR", 0x15},
                               {"ANISOTROPIC", 0x55},
                               {NULL}};
static const Word filter_reductions[] = {
    {"FILTER_COMPARISON_", 0x80}, {"FILTER_MINIMUM_", 0x100}, {"FILTER_MAXIMUM_", 0x180}, {"FILTER_", 0}};
static const Word address_modes[] = {{"WRAP", 1},   {"MIRROR", 2},      {"CLAMP", 3},
                                     {"BORDER", 4}, {"MIRROR_ONCE", 5}, {NULL}};
static const Word comparisons[] = {{"NEVER", 1},         {"LESS", 2},    {"EQUAL", 3},
                                   {"LESS_EQUAL", 4},    {"GREATER", 5}, {"NOT_EQUAL", 6},
                                   {"GREATER_EQUAL", 7}, {"ALWAYS", 8},  {NULL}};
static const Word border_colors[] = {{"TRANSPARENT_BLACK", 0}, {"OPAQUE_BLACK", 1},      {"OPAQUE_WHITE", 2},
                                     {"OPAQUE_BLACK_UINT", 3}, {"OPAQUE_WHITE_UINT", 4}, {NULL}};
static const Word unbounded[] = {{"unbounded", UNBOUNDED_RANGE}, {NULL}};
static const Word appended[] = {{"DESCRIPTOR_RANGE_OFFSET_APPEND", UINT32_MAX}, {NULL}};
static const Word range_kinds[] = {
    {"SRV", REGISTER_T}, {"UAV", REGISTER_U}, {"CBV", REGISTER_B}, {"Sampler", REGISTER_S}, {NULL}};

static const StaticSampler default_sampler = {.filter = 0x55,
                                              .address_u = 1,
                                              .address_v = 1,
                                              .address_w = 1,
                                              .max_anisotropy = 16,
                                              .comparison = 4,
                                              .border_color = 2,
                                              .max_lod = FLT_MAX};

typedef struct Parser {
    Arena *arena;
    Diagnostics *diagnostics;
    RootSignature *signature;
    const char *token, *rest; // the token is empty at the end, and after an error
    bool has_failed;
} Parser;

static void advance(Parser *parser) {
    const char *start = parser->rest + strspn(parser->rest, " \t\r\n\v\f"), *end = start + (*start != '\0');
    while (*start && !strchr("(),=|", *start) && *end &&
           (isalnum((unsigned char)*end) || strchr("_.+-", *end)))
        end++;
    parser->token = arena_strndup(parser->arena, start, end - start);
    parser->rest = end;
}

static void fail(Parser *parser, const char *wanted) {
    if (!parser->has_failed)
        report_error(parser->diagnostics, parser->signature->location,
                     "root signature: expected %s, found %s", wanted,
                     *parser->token ? arena_printf(parser->arena, "'%s'", parser->token) : "the end");
    parser->has_failed = true;
    parser->token = parser->rest = "";
}

static bool accept(Parser *parser, const char *word) {
    bool matches = strcasecmp(parser->token, word) == 0;
    if (matches)
        advance(parser);
    return matches;
}

static void expect(Parser *parser, const char *word) {
    if (!accept(parser, word))
        fail(parser, arena_printf(parser->arena, "'%s'", word));
}

static bool accept_word(Parser *parser, const char *prefix, const Word *words, uint32_t *value) {
    if (strncasecmp(parser->token, prefix, strlen(prefix)) != 0)
        return false;
    for (; words && words->text; words++) {
        if (strcasecmp(parser->token + strlen(prefix), words->text) == 0) {
            *value = words->value;
            advance(parser);
            return true;
        }
    }
    return false;
}

static bool accept_digits(Parser *parser, const char *digits, uint32_t *value) {
    char *end;
    unsigned long long number = strtoull(digits, &end, 10);
    if (!isdigit((unsigned char)digits[*digits == '+']) || *end || number > UINT32_MAX)
        return false;
    *value = number;
    advance(parser);
    return true;
}

static uint32_t parse_flags(Parser *parser, const Word *words) {
    uint32_t flags = 0, flag = 0;
    if (accept(parser, "0"))
        return 0;
    do {
        if (!accept_word(parser, "", words, &flag))
            fail(parser, "a flag");
        flags |= flag;
    } while (accept(parser, "|"));
    return flags;
}

typedef enum ValueKind { VALUE_NUMBER, VALUE_WORD, VALUE_FLAGS, VALUE_FILTER, VALUE_REAL } ValueKind;

// An argument of the form name = value.
typedef struct Argument {
    const char *name;
    void *place;
    ValueKind kind;
    const Word *words;
    const char *prefix;
    bool is_seen;
} Argument;

static bool accept_filter(Parser *parser, uint32_t *filter) {
    for (size_t i = 0; i < COUNT_OF(filter_reductions); i++) {
        if (accept_word(parser, filter_reductions[i].text, filters, filter)) {
            *filter |= filter_reductions[i].value;
            return true;
        }
    }
    return false;
}

static bool accept_real(Parser *parser, float *value) {
    char *end;
    *value = strtof(parser->token, &end);
    if (end == parser->token || end[tolower((unsigned char)*end) == 'f'] ||
        !(*value >= -FLT_MAX && *value <= FLT_MAX))
        return false;
    advance(parser);
    return true;
}

static bool accept_value(Parser *parser, const Argument *argument) {
    switch (argument->kind) {
    case VALUE_NUMBER:
        return accept_word(parser, "", argument->words, argument->place) ||
               accept_digits(parser, parser->token, argument->place);
    case VALUE_WORD: return accept_word(parser, argument->prefix, argument->words, argument->place);
    case VALUE_FILTER: return accept_filter(parser, argument->place);
    case VALUE_REAL: return accept_real(parser, argument->place);
    case VALUE_FLAGS: *(uint32_t *)argument->place = parse_flags(parser, argument->words); break;
    }
    return true;
}

static bool accept_argument(Parser *parser, Argument *arguments, size_t count) {
    for (Argument *argument = arguments; argument < arguments + count; argument++) {
        bool is_offered = argument->kind != VALUE_FLAGS || parser->signature->has_range_flags;
        if (argument->is_seen || !is_offered || !accept(parser, argument->name))
            continue;
        argument->is_seen = true;
        expect(parser, "=");
        if (!accept_value(parser, argument))
            fail(parser, arena_printf(parser->arena, "a value for '%s'", argument->name));
        return true;
    }
    return false;
}

// A register and named arguments, in any order and in parentheses.
static uint32_t parse_arguments(Parser *parser, RegisterClass class, Argument *arguments, size_t count) {
    char letter = "tubs"[class];
    uint32_t number = 0;
    bool has_register = false;
    expect(parser, "(");
    do {
        if (!has_register && tolower((unsigned char)*parser->token) == letter &&
            accept_digits(parser, parser->token + 1, &number))
            has_register = true;
        else if (!accept_argument(parser, arguments, count))
            fail(parser, has_register ? "an argument that applies here, once"
                                      : arena_printf(parser->arena, "a register %c# or an argument", letter));
    } while (accept(parser, ","));
    if (!has_register)
        fail(parser, arena_printf(parser->arena, "a register %c#", letter));
    expect(parser, ")");
    return number;
}

#define VISIBILITY(place) {"visibility", place, VALUE_WORD, visibilities, "SHADER_VISIBILITY_"}
#define ADDRESS_MODE(name, place) {name, place, VALUE_WORD, address_modes, "TEXTURE_ADDRESS_"}

static RootParameter parse_root_parameter(Parser *parser, RootParameterKind kind, RegisterClass class) {
    RootParameter parameter = {.kind = kind};
    RootRange range = {.register_class = class, .count = 1};
    Argument arguments[] = {kind == ROOT_CONSTANTS
                                ? (Argument){"num32BitConstants", &parameter.constant_count}
                                : (Argument){"flags", &range.flags, VALUE_FLAGS, range_flags},
                            {"space", &range.space},
                            VISIBILITY(&parameter.visibility)};
    range.first_register = parse_arguments(parser, class, arguments, COUNT_OF(arguments));
    if (kind == ROOT_CONSTANTS && !arguments[0].is_seen)
        fail(parser, "'num32BitConstants' in RootConstants");
    vec_push(parser->arena, &parameter.ranges, range);
    return parameter;
}

static RootRange parse_range(Parser *parser, RegisterClass class) {
    RootRange range = {.register_class = class, .count = 1, .table_offset = UINT32_MAX};
    Argument arguments[] = {{"numDescriptors", &range.count, VALUE_NUMBER, unbounded},
                            {"space", &range.space},
                            {"offset", &range.table_offset, VALUE_NUMBER, appended},
                            {"flags", &range.flags, VALUE_FLAGS, range_flags}};
    range.first_register = parse_arguments(parser, class, arguments, COUNT_OF(arguments));
    return range;
}

static RootParameter parse_table(Parser *parser) {
    RootParameter table = {.kind = ROOT_TABLE};
    Argument visibility = VISIBILITY(&table.visibility);
    expect(parser, "(");
    do {
        uint32_t class;
        if (accept_word(parser, "", range_kinds, &class))
            vec_push(parser->arena, &table.ranges, parse_range(parser, class));
        else if (!accept_argument(parser, &visibility, 1))
            fail(parser, "CBV, SRV, UAV, Sampler or 'visibility'");
    } while (accept(parser, ","));
    expect(parser, ")");
    return table;
}

static StaticSampler parse_sampler(Parser *parser) {
    StaticSampler sampler = default_sampler;
    Argument arguments[] = {
        {"filter", &sampler.filter, VALUE_FILTER},
        ADDRESS_MODE("addressU", &sampler.address_u),
        ADDRESS_MODE("addressV", &sampler.address_v),
        ADDRESS_MODE("addressW", &sampler.address_w),
        {"mipLODBias", &sampler.mip_bias, VALUE_REAL},
        {"maxAnisotropy", &sampler.max_anisotropy},
        {"comparisonFunc", &sampler.comparison, VALUE_WORD, comparisons, "COMPARISON_"},
        {"borderColor", &sampler.border_color, VALUE_WORD, border_colors, "STATIC_BORDER_COLOR_"},
        {"minLOD", &sampler.min_lod, VALUE_REAL},
        {"maxLOD", &sampler.max_lod, VALUE_REAL},
        {"space", &sampler.space},
        VISIBILITY(&sampler.visibility),
    };
    sampler.first_register = parse_arguments(parser, REGISTER_S, arguments, COUNT_OF(arguments));
    return sampler;
}

static void parse_item(Parser *parser, bool *has_flags) {
    static const RootParameterKind descriptor_kinds[] = {
        [REGISTER_T] = ROOT_SRV, [REGISTER_U] = ROOT_UAV, [REGISTER_B] = ROOT_CBV};
    Arena *arena = parser->arena;
    RootSignature *signature = parser->signature;
    uint32_t class;
    if (!*has_flags && accept(parser, "RootFlags")) {
        *has_flags = true;
        expect(parser, "(");
        signature->flags |= parse_flags(parser, root_flags);
        expect(parser, ")");
    } else if (accept(parser, "RootConstants")) {
        vec_push(arena, &signature->parameters, parse_root_parameter(parser, ROOT_CONSTANTS, REGISTER_B));
    } else if (accept(parser, "DescriptorTable")) {
        vec_push(arena, &signature->parameters, parse_table(parser));
    } else if (accept(parser, "StaticSampler")) {
        vec_push(arena, &signature->samplers, parse_sampler(parser));
    } else if (strcasecmp(parser->token, "Sampler") != 0 && accept_word(parser, "", range_kinds, &class)) {
        vec_push(arena, &signature->parameters, parse_root_parameter(parser, descriptor_kinds[class], class));
    } else {
        fail(parser, "a parameter, a static sampler or one RootFlags");
    }
}

bool parse_root_signature(Diagnostics *diagnostics, const char *text, RootSignature *signature) {
    Parser parser = {
        .arena = diagnostics->arena, .diagnostics = diagnostics, .signature = signature, .rest = text};
    bool has_flags = false;
    for (advance(&parser); *parser.token;) {
        parse_item(&parser, &has_flags);
        if (*parser.token)
            expect(&parser, ",");
    }
    const char *problem = parser.has_failed ? NULL : problem_with_signature(parser.arena, signature);
    if (problem)
        report_error(diagnostics, signature->location, "root signature: %s", problem);
    return !parser.has_failed && !problem;
}
