// Matches a call against the signatures in the tables of intrinsics.
#include "frontends/hlsl/check/check.h"
#include "frontends/hlsl/intrinsics/intrinsic.h"

#include <string.h>

enum { MAX_WORD_LENGTH = 40 };

typedef struct Match {
    Parser *p;
    const CallSite *site;
    const Intrinsic *row;
    const Type *object; // or NULL
    uint32_t count;
    IntrinsicParameter parameters[MAX_INTRINSIC_PARAMETERS];
    const Type *given[MAX_INTRINSIC_PARAMETERS]; // NULL where absent
    Base base;
    const Type *shape;
    bool has_base, is_pinned; // a place pins T to its own type
} Match;

static size_t word_length(const char *word) {
    return strcspn(word, " :");
}

static bool word_is(const char *word, const char *text) {
    size_t length = strlen(text);
    return word[0] == text[0] && strncmp(word, text, length) == 0 && word_length(word) == length;
}

// The parts of a texture access

typedef enum PartSize {
    ONE,
    DIMENSIONS,
    COORDINATES,
    COORDINATES_AND_MIP,
    OFFSETS,
    IF_2D,
    IF_3D,
    IF_ARRAYED,
    IF_MULTISAMPLED
} PartSize;

static const struct {
    const char *word;
    Base base;
    PartSize size;
} texture_parts[] = {
    {"coordinate", BASE_FLOAT, COORDINATES},
    {"direction", BASE_FLOAT, DIMENSIONS},
    {"ddx", BASE_FLOAT, DIMENSIONS},
    {"ddy", BASE_FLOAT, DIMENSIONS},
    {"offset", BASE_INT, OFFSETS},
    {"texel", BASE_INT, COORDINATES},
    {"texel_and_mip", BASE_INT, COORDINATES_AND_MIP},
    {"compare", BASE_FLOAT, ONE},
    {"bias", BASE_FLOAT, ONE},
    {"lod", BASE_FLOAT, ONE},
    {"min_lod", BASE_FLOAT, ONE},
    {"level", BASE_UINT, ONE},
    {"status", BASE_UINT, ONE},
    {"width", BASE_UINT, ONE},
    {"height", BASE_UINT, IF_2D},
    {"depth", BASE_UINT, IF_3D},
    {"layers", BASE_UINT, IF_ARRAYED},
    {"levels", BASE_UINT, ONE},
    {"samples", BASE_UINT, IF_MULTISAMPLED},
};

static uint32_t part_components(const ObjectInfo *object, PartSize size) {
    uint32_t dimensions = texture_dimensions(object->shape), layers = !!(object->flags & OBJECT_ARRAYED);
    switch (size) {
    case ONE: return 1;
    case DIMENSIONS: return dimensions;
    case COORDINATES: return dimensions + layers;
    case COORDINATES_AND_MIP: return dimensions + layers + 1;
    case OFFSETS: return object->shape == SHAPE_CUBE ? 0 : dimensions;
    case IF_2D: return dimensions > 1;
    case IF_3D: return object->shape == SHAPE_3D;
    case IF_ARRAYED: return layers;
    default: return !!(object->flags & OBJECT_MULTISAMPLED);
    }
}

// Gives false if the word is not a part. The type is NULL if this object has no such part.
static bool find_part(const Match *match, const char *word, const Type **type) {
    if (!match->object)
        return false;
    const ObjectInfo *object = match->object->object;
    if (word_is(word, "sampler") || word_is(word, "comparer") || word_is(word, "any_sampler")) {
        *type = object->flags & OBJECT_HOLDS_SAMPLER
                    ? NULL
                    : builtin_type(match->p, word[0] == 'c' ? "SamplerComparisonState" : "SamplerState");
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(texture_parts); i++)
        if (word_is(word, texture_parts[i].word)) {
            uint32_t count = part_components(object, texture_parts[i].size);
            *type = count ? hlsl_scalar_or_vector(match->p->types, texture_parts[i].base, count) : NULL;
            return true;
        }
    return false;
}

// Pairs the arguments with the signature's words.
static bool pair_arguments(Match *match) {
    const ExprVec *arguments = &match->site->arguments;
    uint32_t used = 0;
    bool is_optional = false;
    for (const char *word = strchr(match->row->signature, ':') + 1; *word; word += word_length(word)) {
        word++;
        if (*word == '|') {
            is_optional = true;
            continue;
        }
        Passing passing = *word == '&' ? PASS_OUTPUT : *word == '*' ? PASS_PLACE : PASS_VALUE;
        IntrinsicParameter *parameter = &match->parameters[match->count];
        *parameter = (IntrinsicParameter){.word = word + (passing != PASS_VALUE), .passing = passing};
        bool is_absent = find_part(match, parameter->word, &parameter->type) && !parameter->type;
        if (!is_absent && used == arguments->count && !is_optional)
            return false;
        match->given[match->count++] =
            is_absent || used == arguments->count ? NULL : arguments->items[used++]->type;
    }
    return used == arguments->count;
}

// The generic type

static bool gives_base(const char *word) {
    return strchr("TSM", word[0]) && (word_length(word) == 1 || (word_length(word) == 2 && word[1] <= '4'));
}

static bool gives_shape(const char *word) {
    return word_is(word, "T") || word[word_length(word) - 1] == 'N';
}

// Unlike an operator, an intrinsic spreads only a scalar: a float1 cuts the other vectors to its size.
static const Type *joined_shape(Types *types, const Type *left, const Type *right) {
    if (left->kind == TYPE_SCALAR && right->kind != TYPE_ENUM)
        return right;
    if (left->kind == TYPE_VECTOR && right->kind == TYPE_VECTOR)
        return left->columns <= right->columns ? left : right;
    if (left->kind != TYPE_MATRIX || right->kind != TYPE_MATRIX)
        return common_shape(left, right);
    return hlsl_matrix(types, left->base, left->rows < right->rows ? left->rows : right->rows,
                       left->columns < right->columns ? left->columns : right->columns);
}

static bool join_generic(Match *match, const IntrinsicParameter *parameter, const Type *given) {
    bool has_say = !match->is_pinned && (parameter->passing != PASS_OUTPUT || !match->has_base);
    if (gives_base(parameter->word) && has_say) {
        match->base = match->has_base ? common_base(match->base, given->base) : given->base;
        match->has_base = true;
    }
    if (gives_shape(parameter->word) && !match->is_pinned &&
        (parameter->passing != PASS_OUTPUT || !match->shape)) {
        match->shape = match->shape ? joined_shape(match->p->types, match->shape, given) : given;
        if (!match->shape)
            return false;
    }
    match->is_pinned |= parameter->passing == PASS_PLACE;
    return true;
}

// The base that the row computes in, or BASE_COUNT if it has none for these arguments.
static Base allowed_base(Elements elements, Base base) {
    const BaseInfo *info = &base_info[base];
    bool is_integer = !info->is_float && base != BASE_BOOL;
    switch (elements) {
    case ELEMENTS_ANY: return base;
    case ELEMENTS_NUMBERS: return base == BASE_BOOL ? BASE_FLOAT : base;
    case ELEMENTS_FLOATS:
    case ELEMENTS_REALS:
        if (base == BASE_LITERAL_INT)
            return BASE_LITERAL_FLOAT;
        return info->is_float && (base != BASE_DOUBLE || elements == ELEMENTS_REALS) ? base : BASE_FLOAT;
    case ELEMENTS_DOUBLES: return base == BASE_DOUBLE || info->is_literal ? BASE_DOUBLE : BASE_COUNT;
    case ELEMENTS_INTEGERS: return is_integer ? settled_base(base) : BASE_INT;
    case ELEMENTS_UNSIGNED:
        if (info->is_float)
            return BASE_COUNT;
        return !is_integer || info->is_literal ? BASE_UINT : info->is_unsigned ? base : base + 1;
    case ELEMENTS_INT32: return is_integer && (info->is_unsigned) ? BASE_UINT : BASE_INT;
    case ELEMENTS_INT64: return is_integer && (info->is_unsigned) ? BASE_UINT64 : BASE_INT64;
    case ELEMENTS_BITS16:
        return info->is_literal        ? (info->is_float ? BASE_FLOAT16 : BASE_INT16)
               : base_bits(base) == 16 ? base
                                       : BASE_COUNT;
    default:
        return base != BASE_BOOL && base_bits(settled_base(base)) == 32 ? settled_base(base) : BASE_COUNT;
    }
}

static bool find_generic(Match *match) {
    for (uint32_t i = 0; i < match->count; i++) {
        const IntrinsicParameter *parameter = &match->parameters[i];
        const Type *given = match->given[i];
        if (given && (gives_base(parameter->word) || gives_shape(parameter->word)) &&
            (!is_numeric(given) || !join_generic(match, parameter, given)))
            return false;
    }
    Base base = match->has_base ? allowed_base(match->row->elements, match->base) : BASE_FLOAT;
    if (base == BASE_COUNT || (match->is_pinned && base != match->base))
        return false;
    // A literal stays one only where the call can be folded, or its result gets a type later.
    match->base = word_is(match->row->signature, "T") && !match->object && is_arithmetic_row(match->row)
                      ? base
                      : settled_base(base);
    const Type *shape = match->shape;
    if (!shape)
        return true;
    if (match->row->shapes == SHAPES_SQUARE || word_is(match->row->signature, "transposed")) {
        uint32_t side = shape->rows < shape->columns ? shape->rows : shape->columns;
        if (match->row->shapes == SHAPES_SQUARE)
            match->shape = hlsl_matrix(match->p->types, base, side, side);
        return shape->kind != TYPE_VECTOR;
    }
    return match->row->shapes != SHAPES_VECTORS || shape->kind != TYPE_MATRIX;
}

// The types that words stand for

static const Type *template_argument_type(const Match *match, const Type *given) {
    const TemplateArguments *arguments = &match->site->template_arguments;
    const Type *type = arguments->count ? arguments->items[0].type
                       : given          ? given
                                        : hlsl_scalar(match->p->types, BASE_UINT);
    if (!type || type->kind == TYPE_VOID || arguments->count > 1)
        return NULL;
    complete_type(match->p, type);
    if (is_constant_buffer(type))
        type = type->element;
    if (is_literal(type))
        return with_base(match->p->types, type, settled_base(type->base));
    return contains_objects(type) ? NULL : type;
}

static const Type *named_type(const Match *match, const char *word) {
    char name[MAX_WORD_LENGTH] = {0};
    size_t length = word_length(word);
    bool takes_shape = word[length - 1] == 'N';
    memcpy(name, word, length - takes_shape);
    const Type *type = builtin_type(match->p, name);
    return type && takes_shape ? with_base(match->p->types, match->shape, type->base) : type;
}

// NULL if the word cannot be given a type for this call.
static const Type *type_of_word(const Match *match, const char *word, const Type *given) {
    Types *types = match->p->types;
    if (gives_base(word)) {
        if (word_length(word) == 2)
            return hlsl_vector(types, match->base, (uint32_t)(word[1] - '0'));
        return word[0] == 'S' ? hlsl_scalar(types, match->base)
                              : with_base(types, word[0] == 'M' ? given : match->shape, match->base);
    }
    if (word_is(word, "signed") || word_is(word, "unsigned")) {
        Base base = base_bits(match->base) == 64   ? BASE_INT64
                    : base_bits(match->base) == 16 ? BASE_INT16
                                                   : BASE_INT;
        return hlsl_scalar(types, word[0] == 'u' ? base + 1 : base);
    }
    if (word_is(word, "E") || word_is(word, "E4"))
        return word[1] == '4' ? hlsl_vector(types, match->object->element->base, MAX_COMPONENTS)
                              : match->object->element;
    if (word_is(word, "F"))
        return template_argument_type(match, given);
    if (word_is(word, "any") && is_constant_buffer(given))
        return given->element;
    if (word_is(word, "any"))
        return is_literal(given)     ? with_base(types, given, settled_base(given->base))
               : given == &hlsl_void ? NULL
                                     : given;
    if (word_is(word, "query"))
        return is_object(given, OBJECT_RAY_QUERY) ? given : NULL;
    if (word_is(word, "hit"))
        return hit_object_type(match->p);
    if (word_is(word, "thread_records") || word_is(word, "group_records"))
        return output_records_type(match->p, match->object, word[0] == 't');
    if (word_is(word, "output"))
        return single_output_type(match->p, match->object);
    if (word_is(word, "texture"))
        return is_object(given, OBJECT_TEXTURE) && given->object->shape == SHAPE_2D ? given : NULL;
    return word_is(word, "void") ? &hlsl_void : named_type(match, word);
}

// Cuts the operands of mul to their common inner size, and gives the result.
static const Type *product_type(Match *match) {
    Types *types = match->p->types;
    const Type **left = &match->parameters[0].type, **right = &match->parameters[1].type;
    if ((*left)->kind == TYPE_SCALAR || (*right)->kind == TYPE_SCALAR)
        return (*left)->kind == TYPE_SCALAR ? *right : *left;
    bool has_rows = (*left)->kind == TYPE_MATRIX, has_columns = (*right)->kind == TYPE_MATRIX;
    uint32_t inner = has_columns ? (*right)->rows : (*right)->columns, rows = (*left)->rows,
             columns = (*right)->columns;
    if ((*left)->columns < inner)
        inner = (*left)->columns;
    *left = has_rows ? hlsl_matrix(types, match->base, rows, inner) : hlsl_vector(types, match->base, inner);
    *right = has_columns ? hlsl_matrix(types, match->base, inner, columns)
                         : hlsl_vector(types, match->base, inner);
    if (has_rows && has_columns)
        return hlsl_matrix(types, match->base, rows, columns);
    return has_rows || has_columns ? hlsl_vector(types, match->base, has_rows ? rows : columns)
                                   : hlsl_scalar(types, match->base);
}

static const Type *result_type(Match *match) {
    const char *word = match->row->signature;
    if (word_is(word, "product"))
        return product_type(match);
    if (word_is(word, "transposed"))
        return hlsl_matrix(match->p->types, match->base, match->shape->columns, match->shape->rows);
    return type_of_word(match, word, word_is(word, "any") ? match->given[0] : NULL);
}

// As in dxc, an intrinsic function spreads a scalar and cuts a vector or a matrix, but reshapes nothing.
static bool keeps_its_kind(const Type *given, const Type *wanted) {
    if (given->kind != TYPE_VECTOR && given->kind != TYPE_MATRIX)
        return true;
    return given->kind == wanted->kind && given->rows >= wanted->rows && given->columns >= wanted->columns;
}

static bool parameter_fits(const Match *match, const IntrinsicParameter *parameter, const Type *given) {
    if (word_is(parameter->word, "any_sampler") && is_object(given, OBJECT_SAMPLER))
        return true;
    bool is_strict = !match->object && match->row->lowering != LOWER_SELECT;
    if (is_strict && parameter->passing == PASS_VALUE && !keeps_its_kind(given, parameter->type))
        return false;
    if (parameter->passing == PASS_OUTPUT)
        return is_numeric(given) && shape_converts(parameter->type, given);
    if (given->kind == TYPE_ENUM && is_numeric(parameter->type))
        return true;
    return converts_implicitly(match->p, given, parameter->type);
}

static const IntrinsicUse *match_row(Parser *p, const CallSite *site, const Intrinsic *row, uint64_t *cost) {
    Match match = {.p = p, .site = site, .row = row, .object = site->object ? site->object->type : NULL};
    if (!pair_arguments(&match) || !find_generic(&match))
        return NULL;
    for (uint32_t i = 0; i < match.count; i++) {
        IntrinsicParameter *parameter = &match.parameters[i];
        if (!match.given[i])
            parameter->type = NULL;
        else if (!parameter->type &&
                 !(parameter->type = type_of_word(&match, parameter->word, match.given[i])))
            return NULL;
    }
    const Type *result = result_type(&match);
    *cost = 0;
    for (uint32_t i = 0; i < match.count; i++) {
        if (match.given[i] && !parameter_fits(&match, &match.parameters[i], match.given[i]))
            return NULL;
        *cost += match.given[i] ? conversion_cost(match.given[i], match.parameters[i].type) : 0;
    }
    if (!result)
        return NULL;
    IntrinsicUse *use = arena_alloc(p->nodes, sizeof *use + match.count * sizeof *use->parameters);
    *use = (IntrinsicUse){.row = row, .result = result, .count = match.count};
    memcpy(use->parameters, match.parameters, match.count * sizeof *use->parameters);
    return use;
}

static bool is_method_of(const Intrinsic *row, const ObjectInfo *object, const Name *name) {
    return row->objects & 1u << object->kind && (object->flags & row->needed_flags) == row->needed_flags &&
           !(object->flags & row->excluded_flags) && strcmp(row->name, name->text) == 0;
}

bool has_builtin_method(const Type *type, const Name *name) {
    for (const Intrinsic *const *table = intrinsic_methods; *table; table++)
        for (const Intrinsic *row = *table; row->name; row++)
            if (is_method_of(row, type->object, name))
                return true;
    return is_node_records(type) && strcmp(name->text, "Get") == 0; // see record_call_expr
}

const IntrinsicUse *match_intrinsic(Parser *p, const CallSite *site, uint64_t *cost) {
    const IntrinsicUse *use = NULL;
    if (!site->object) {
        for (const Intrinsic *row = site->symbol->intrinsic;
             !use && row->name && strcmp(row->name, site->name->text) == 0; row++)
            use = match_row(p, site, row, cost);
        return use;
    }
    for (const Intrinsic *const *table = intrinsic_methods; *table; table++)
        for (const Intrinsic *row = *table; !use && row->name; row++)
            if (is_method_of(row, site->object->type->object, site->name))
                use = match_row(p, site, row, cost);
    return use;
}

static Expr *pass_to_intrinsic(Parser *p, Expr *argument, const IntrinsicParameter *parameter) {
    if (parameter->passing == PASS_VALUE) {
        if (is_object(argument->type, OBJECT_SAMPLER))
            return argument;
        return argument->type->kind == TYPE_ENUM ? cast(p, argument->at, argument, parameter->type)
                                                 : convert(p, argument, parameter->type);
    }
    if (parameter->passing == PASS_PLACE && !is_builtin_input(argument))
        note_reference(argument->kind == EXPR_CONVERT ? argument->left : argument);
    // Only an atomic's place and a payload are written; the others are found by their place, to be read.
    if (parameter->passing == PASS_OUTPUT || parameter->word[0] != 'M')
        require_assignable(p, argument);
    return argument;
}

Expr *intrinsic_expr(Parser *p, const CallSite *site, const IntrinsicUse *use) {
    Expr *call = new_expr(p, EXPR_INTRINSIC, site->at, use->result, site->object, NULL);
    call->use = use;
    bool is_valid = require_complete(p, site->at, use->result == &hlsl_void ? &error_type : use->result);
    for (uint32_t i = 0, used = 0; i < use->count; i++) {
        Expr *argument = use->parameters[i].type
                             ? pass_to_intrinsic(p, site->arguments.items[used++], &use->parameters[i])
                             : NULL;
        vec_push(p->nodes, &call->arguments, argument);
        add_operand_depth(p, call, argument);
        is_valid &= !argument || !is_unknown(argument->type);
    }
    Expr *last = use->count ? vec_last(&call->arguments) : NULL;
    if (use->row->op == OP_DISPATCH_MESH && last && last->kind == EXPR_VARIABLE)
        last->variable->is_mesh_payload = true;
    if (use->row->op == OP_HIT_WITH_TABLE_INDEX)
        require_assignable(p, site->object);
    p->call_count += site->object != NULL;
    return is_valid ? fold(p, call) : error_expr(p, site->at);
}
