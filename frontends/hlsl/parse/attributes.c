// Reads attributes in [ ] and [[ ]].
#include "frontends/hlsl/check/check.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct AttributeInfo {
    const char *spelling, *arguments;
} AttributeInfo;

#define ATTRIBUTE_ROW(kind, spelling, arguments) {spelling, arguments},
static const AttributeInfo attribute_info[ATTRIBUTE_COUNT] = {HLSL_ATTRIBUTES(ATTRIBUTE_ROW)};

const Attribute *find_attribute(const Attribute *list, AttributeKind kind) {
    while (list && list->kind != kind)
        list = list->next;
    return list;
}

uint32_t attribute_number(const Attribute *list, AttributeKind kind, uint32_t index, uint32_t otherwise) {
    const Attribute *attribute = find_attribute(list, kind);
    return attribute && index < attribute->arguments.count
               ? (uint32_t)attribute->arguments.items[index]->constant.bits
               : otherwise;
}

const char *attribute_string(const Attribute *list, AttributeKind kind) {
    const Attribute *attribute = find_attribute(list, kind);
    return attribute ? attribute->arguments.items[0]->string : NULL;
}

bool has_spirv_decorations(const Attribute *list) {
    return find_attribute(list, ATTRIBUTE_VK_EXT_DECORATE) ||
           find_attribute(list, ATTRIBUTE_VK_EXT_DECORATE_ID) ||
           find_attribute(list, ATTRIBUTE_VK_EXT_DECORATE_STRING);
}

static bool is_specialization_constant(const Expr *expr) {
    return expr->kind == EXPR_VARIABLE &&
           find_attribute(expr->variable->attributes, ATTRIBUTE_VK_CONSTANT_ID);
}

// Gives NULL if the argument is not of the kind that `letter` asks for.
static Expr *check_argument(Parser *p, AttributeKind kind, Expr *argument, char letter) {
    const char *what = arena_printf(p->arena, "an argument of '%s'", attribute_info[kind].spelling);
    if (is_unknown(argument->type))
        return NULL;
    if (letter == 's' || letter == 'n') {
        if (argument->kind == EXPR_VARIABLE && argument->type == &string_type &&
            argument->variable->initializer)
            argument = argument->variable->initializer;
        if (argument->kind == EXPR_STRING)
            return argument;
        error_at(p, argument->at, "%s must be a string", what);
        return NULL;
    }
    if ((kind == ATTRIBUTE_NUM_THREADS || letter == 'c') && is_specialization_constant(argument))
        return argument;
    if (letter == 'p') {
        const Expr *root = root_of(argument);
        if (argument->type->plain == hlsl_vector(p->types, BASE_FLOAT, 4) &&
            (root->kind == EXPR_CONTENT ||
             (root->kind == EXPR_VARIABLE && root->variable->storage == STORAGE_UNIFORM)))
            return argument;
        error_at(p, argument->at, "%s must be a float4 in a constant buffer", what);
        return NULL;
    }
    if (kind == ATTRIBUTE_UNROLL && is_numeric(argument->type) && has_float_base(argument->type)) {
        warning_at(p, argument->at, "ignored-attributes", "%s should be an integer", what);
        argument = cast(p, argument->at, argument, hlsl_scalar(p->types, BASE_INT));
    }
    if (letter == 'f' || letter == 'c') {
        argument =
            letter == 'c' ? settle(p, argument) : convert(p, argument, hlsl_scalar(p->types, BASE_FLOAT));
        if (argument->kind != EXPR_CONSTANT)
            error_at(p, argument->at, "%s must be a constant", what);
        return argument->kind == EXPR_CONSTANT ? argument : NULL;
    }
    int64_t value;
    if (!integer_value(p, argument, what, &value))
        return NULL;
    if (value == -1 && (kind == ATTRIBUTE_NODE_ARRAY_SIZE || kind == ATTRIBUTE_NODE_ROOT_ARGUMENTS_INDEX))
        value = UINT32_MAX;
    if (value < 0 || value > UINT32_MAX) {
        error_at(p, argument->at, "%s is out of range", what);
        return NULL;
    }
    return integer_expr(p, argument->at, BASE_UINT, (uint64_t)value);
}

// It may name a later parameter, so it is kept as text.
static Expr *parse_name_argument(Parser *p) {
    const Token *name = expect_identifier(p);
    if (!name)
        return error_expr(p, p->at.token);
    Expr *text = new_expr(p, EXPR_STRING, name, &string_type, NULL, NULL);
    text->string = name->name->text;
    return text;
}

static bool parse_attribute_arguments(Parser *p, Attribute *attribute) {
    const AttributeInfo *info = &attribute_info[attribute->kind];
    if (accept(p, TOKEN_LEFT_PAREN)) {
        if (!next_is(p, TOKEN_RIGHT_PAREN))
            do
                vec_push(p->arena, &attribute->arguments,
                         info->arguments[0] == 'n' ? parse_name_argument(p) : parse_assignment(p));
            while (accept(p, TOKEN_COMMA));
        expect(p, TOKEN_RIGHT_PAREN);
    }
    size_t count = attribute->arguments.count, letters = strcspn(info->arguments, "*");
    if (count > letters ? !info->arguments[letters] : islower(info->arguments[count])) {
        error_at(p, attribute->at, "too %s arguments for the attribute '%s'",
                 count > letters ? "many" : "few", info->spelling);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        Expr **argument = &attribute->arguments.items[i];
        *argument = check_argument(p, attribute->kind, *argument,
                                   (char)tolower(info->arguments[i < letters ? i : letters - 1]));
        if (!*argument)
            return false;
    }
    return true;
}

static bool only_steers_warnings(const char *spelling) {
    static const char *const names[] = {"maybe_unused", "nodiscard", "deprecated", "noreturn"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(spelling, names[i]) == 0)
            return true;
    return false;
}

static void skip_attribute(Parser *p, const Token *at, const char *spelling, bool is_vulkan) {
    if (is_vulkan && !p->language->is_vulkan)
        warning_at(p, at, "ignored-attributes", "the attribute '%s' has an effect only on Vulkan", spelling);
    else if (is_vulkan || strcasecmp(spelling, "GroupSharedLimit") == 0)
        error_at(p, at, "the attribute '%s' is not supported", spelling);
    else if (strcasecmp(spelling, "experimental") == 0 || strcasecmp(spelling, "wavesensitive") == 0)
        lenient_warning_at(p, at, "ignored-attributes", "the attribute '%s' has no effect in Kiln", spelling);
    else if (!only_steers_warnings(spelling))
        warning_at(p, at, "unknown-attributes", "unknown attribute '%s' ignored", spelling);
    if (next_is(p, TOKEN_LEFT_PAREN))
        skip_brackets(p);
}

static const Attribute *parse_attribute(Parser *p, const Attribute *earlier) {
    if (!token_is_word(p->at.token)) {
        syntax_error(p, "expected an attribute's name");
        return earlier;
    }
    const Token *at = advance(p);
    const char *spelling = at->name->text;
    if (accept(p, TOKEN_SCOPE))
        spelling = arena_printf(p->arena, "%s::%s", spelling, token_spelling(advance(p)));
    bool is_vulkan = strncmp(spelling, "vk::", strlen("vk::")) == 0;
    Attribute attribute = {.at = at, .next = earlier};
    while (attribute.kind < ATTRIBUTE_COUNT &&
           strcasecmp(spelling, attribute_info[attribute.kind].spelling) != 0)
        attribute.kind++;
    if (attribute.kind == ATTRIBUTE_COUNT || (is_vulkan && !p->language->is_vulkan)) {
        skip_attribute(p, at, spelling, is_vulkan);
        return earlier;
    }
    return parse_attribute_arguments(p, &attribute) ? arena_copy(p->arena, &attribute, sizeof attribute)
                                                    : earlier;
}

const Attribute *parse_attributes(Parser *p, const Attribute *earlier) {
    while (accept(p, TOKEN_LEFT_BRACKET)) {
        bool is_doubled = accept(p, TOKEN_LEFT_BRACKET);
        if (!next_is(p, TOKEN_RIGHT_BRACKET))
            do
                earlier = parse_attribute(p, earlier);
            while (accept(p, TOKEN_COMMA));
        expect(p, TOKEN_RIGHT_BRACKET);
        if (is_doubled)
            expect(p, TOKEN_RIGHT_BRACKET);
    }
    return earlier;
}

const char *attribute_spelling(AttributeKind kind) {
    return attribute_info[kind].spelling;
}
