// Reads the qualifiers and the type that begin a declaration, and array dimensions.
#include "frontends/hlsl/check/check.h"

static bool next_is_qualifier(const Parser *p, const Specifiers *specifiers) {
    if (next_is(p, TOKEN_QUALIFIER))
        return true;
    if (!next_is(p, TOKEN_IDENTIFIER) || !p->at.token->name->qualifiers)
        return false;
    const Token *next = peek(p, 1);
    return token_is_word(next) || (!specifiers->type && next->kind == TOKEN_LEFT_BRACKET);
}

static const Type *parse_named_type(Parser *p, Specifiers *specifiers) {
    const Token *start = p->at.token;
    if (!next_is(p, TOKEN_IDENTIFIER) && !next_is(p, TOKEN_SCOPE)) {
        syntax_error(p, "expected a type");
        return &error_type;
    }
    const Symbol *symbol = parse_name(p);
    while (symbol->kind != SYMBOL_TYPE && symbol->next)
        symbol = symbol->next;
    if (symbol->kind == SYMBOL_TYPE) {
        specifiers->names_parameter = symbol->is_parameter;
        specifiers->from_type_name = symbol->qualifiers & ~specifiers->qualifiers;
        specifiers->qualifiers |= symbol->qualifiers;
        specifiers->attributes = with_requirements_of(p, symbol->attributes, specifiers->attributes);
        return symbol->type;
    }
    // A member may have the name of the type that it is declared with.
    const Symbol *outer =
        symbol->kind == SYMBOL_VARIABLE ? find_member(p, p->builtin_scope, symbol->name) : NULL;
    if (outer && outer->kind == SYMBOL_TYPE && symbol->variable->storage != STORAGE_LOCAL)
        return outer->type;
    if (symbol->kind == SYMBOL_TEMPLATE)
        error_at(p, start, "'%s' needs template arguments", symbol->name->text);
    else if (symbol->kind != SYMBOL_UNKNOWN)
        error_at(p, start, "'%s' is not a type", symbol->name->text);
    else if (next_is(p, TOKEN_LESS))
        parse_template_arguments(p);
    return &error_type;
}

// `unsigned`, `unsigned int`, `unsigned int3`.
static const Type *parse_signedness(Parser *p, Specifiers *specifiers) {
    const Token *keyword = advance(p);
    const Symbol *symbol = next_is(p, TOKEN_IDENTIFIER) ? peek_name(p).symbol : NULL;
    const Type *type = symbol && symbol->kind == SYMBOL_TYPE ? parse_named_type(p, specifiers)
                                                             : hlsl_scalar(p->types, BASE_INT);
    if (!is_numeric(type) || has_float_base(type) || type->base == BASE_BOOL) {
        error_at(p, keyword, "'%s' cannot be signed or unsigned", spell(p, type));
        return &error_type;
    }
    return keyword->kind == TOKEN_UNSIGNED && has_signed_base(type)
               ? with_base(p->types, type, type->base + 1)
               : type;
}

static bool next_names_const_variable(Parser *p) {
    ResolvedName name = next_is(p, TOKEN_IDENTIFIER) ? peek_name(p) : (ResolvedName){0};
    return name.symbol && name.symbol->kind == SYMBOL_VARIABLE && name.end->kind == TOKEN_RIGHT_PAREN &&
           name.symbol->variable->qualifiers & QUALIFIER_CONST;
}

static const Type *parse_decltype(Parser *p, Specifiers *specifiers) {
    advance(p);
    expect(p, TOKEN_LEFT_PAREN);
    if (next_names_const_variable(p))
        specifiers->qualifiers |= specifiers->from_type_name = QUALIFIER_CONST;
    bool was_in_arguments = p->at.is_in_template_arguments;
    p->at.is_in_template_arguments = false;
    const Type *type = settle(p, parse_expression(p))->type;
    p->at.is_in_template_arguments = was_in_arguments;
    expect(p, TOKEN_RIGHT_PAREN);
    return type;
}

static const Type *parse_base_type(Parser *p, Specifiers *specifiers) {
    switch (p->at.token->kind) {
    case TOKEN_VOID: advance(p); return &hlsl_void;
    case TOKEN_SIGNED:
    case TOKEN_UNSIGNED: return parse_signedness(p, specifiers);
    case TOKEN_DECLTYPE: return parse_decltype(p, specifiers);
    case TOKEN_STRUCT:
    case TOKEN_CLASS:
    case TOKEN_INTERFACE: specifiers->declares_type = true; return parse_record(p);
    case TOKEN_ENUM: specifiers->declares_type = true; return parse_enum(p);
    case TOKEN_UNION: syntax_error(p, "HLSL has no unions"); return &error_type;
    case TOKEN_OPERATOR: return &hlsl_void; // a conversion operator names its result later
    case TOKEN_AUTO: advance(p); return NULL;
    default: accept(p, TOKEN_TYPENAME); return parse_named_type(p, specifiers);
    }
}

static void parse_qualifiers(Parser *p, Specifiers *specifiers) {
    for (;;) {
        if (next_is_qualifier(p, specifiers))
            specifiers->qualifiers |= advance(p)->name->qualifiers;
        else if (accept(p, TOKEN_TYPEDEF))
            specifiers->is_typedef = true;
        else if (!specifiers->type && next_is(p, TOKEN_LEFT_BRACKET))
            specifiers->attributes = parse_attributes(p, specifiers->attributes);
        else
            return;
    }
}

static void check_modifiers(Parser *p, const Specifiers *specifiers) {
    const Qualifiers orientation = QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR,
                     range = QUALIFIER_UNORM | QUALIFIER_SNORM;
    const Type *element = innermost_element(specifiers->type);
    // A template's argument brings modifiers that its user cannot know of.
    Qualifiers qualifiers = specifiers->qualifiers | (specifiers->names_parameter ? 0 : element->modifiers);
    if (is_unknown(element))
        return;
    if ((qualifiers & orientation) == orientation)
        error_at(p, specifiers->at, "a matrix cannot be both row_major and column_major");
    else if (qualifiers & orientation && element->kind != TYPE_MATRIX)
        error_at(p, specifiers->at, "row_major and column_major apply only to matrices");
    if ((qualifiers & range) == range)
        error_at(p, specifiers->at, "a type cannot be both snorm and unorm");
    else if (qualifiers & range && (!is_numeric(element) || !has_float_base(element)))
        error_at(p, specifiers->at, "snorm and unorm apply only to floating-point types");
}

static const Type *apply_modifiers(Parser *p, const Specifiers *specifiers) {
    const Type *element = innermost_element(specifiers->type);
    Qualifiers modifiers = specifiers->qualifiers & QUALIFIERS_OF_TYPES;
    if (modifiers)
        check_modifiers(p, specifiers);
    // As in dxc, #pragma pack_matrix does not reach into a typedef of an array, or a template's argument.
    if (!((modifiers | element->modifiers) & (QUALIFIER_ROW_MAJOR | QUALIFIER_COLUMN_MAJOR)) &&
        specifiers->type->kind == TYPE_MATRIX && !specifiers->names_parameter) {
        modifiers |= specifiers->at->flags & TOKEN_FLAG_ROW_MAJOR ? QUALIFIER_ROW_MAJOR : 0;
        modifiers |= specifiers->at->flags & TOKEN_FLAG_COLUMN_MAJOR ? QUALIFIER_COLUMN_MAJOR : 0;
    }
    return modifiers ? with_modifiers(p->types, specifiers->type, modifiers) : specifiers->type;
}

Specifiers parse_specifiers(Parser *p, const Attribute *attributes) {
    Specifiers specifiers = {.at = p->at.token, .attributes = attributes};
    parse_qualifiers(p, &specifiers);
    if (!enter_nesting(p)) {
        specifiers.type = &error_type;
        return specifiers;
    }
    specifiers.type = parse_base_type(p, &specifiers);
    leave_nesting(p);
    parse_qualifiers(p, &specifiers);
    if (specifiers.type)
        specifiers.type = apply_modifiers(p, &specifiers);
    if (next_is(p, TOKEN_STAR) || next_is(p, TOKEN_AMPERSAND))
        error_at(p, advance(p), "HLSL has no pointers or references");
    return specifiers;
}

const Type *parse_qualified_type(Parser *p, Qualifiers *qualifiers) {
    Specifiers specifiers = parse_specifiers(p, NULL);
    *qualifiers = specifiers.qualifiers & QUALIFIERS_OF_TYPEDEFS;
    if (!specifiers.type)
        error_at(p, specifiers.at, "'auto' is allowed only for a variable with an initializer");
    return parse_array_dimensions(p, specifiers.type ? specifiers.type : &error_type);
}

const Type *parse_type(Parser *p) {
    Qualifiers unused;
    return parse_qualified_type(p, &unused);
}

static const Type *make_array(Parser *p, const Token *at, const Type *element, Expr *length) {
    if (is_unknown(element) || (length && is_unknown(length->type))) {
        TemplateArguments arguments = {0};
        vec_push(p->arena, &arguments, (TemplateArgument){.type = element});
        if (length && length->kind == EXPR_CONSTANT)
            vec_push(p->arena, &arguments, (TemplateArgument){.value = (int64_t)length->constant.bits});
        else
            vec_push(p->arena, &arguments, (TemplateArgument){.type = length ? length->type : NULL});
        return p->at.is_pattern ? dependent_type(p->types, NULL, arguments) : &error_type;
    }
    int64_t count = 0;
    if (!require_complete(p, at, element) ||
        (length && !integer_value(p, length, "an array's length", &count)))
        return &error_type;
    uint64_t leaves = leaf_count(element), elements = total_elements(element),
             weight = leaves > elements ? leaves : elements;
    if (length && count <= 0)
        error_at(p, at, "an array's length must be positive");
    else if (element->kind == TYPE_ARRAY && !element->length)
        error_at(p, at, "only an array's first dimension may be left out");
    else if ((uint64_t)count > MAX_LEAVES / (weight ? weight : 1))
        error_at(p, at, "the array has more than %d components", MAX_LEAVES);
    else
        return hlsl_array(p->types, element, (uint32_t)count);
    return &error_type;
}

static uint32_t dimension_count(const Type *type) {
    return type->kind == TYPE_ARRAY ? 1 + dimension_count(type->element) : 0;
}

static const Type *parse_dimensions_after(Parser *p, const Type *element, uint32_t earlier) {
    if (!next_is(p, TOKEN_LEFT_BRACKET) || peek(p, 1)->kind == TOKEN_LEFT_BRACKET)
        return element;
    if (earlier + dimension_count(element) >= MAX_ARRAY_DIMENSIONS) {
        syntax_error(p, "an array has at most %d dimensions", MAX_ARRAY_DIMENSIONS);
        return &error_type;
    }
    const Token *at = advance(p);
    bool was_in_arguments = p->at.is_in_template_arguments;
    p->at.is_in_template_arguments = false;
    Expr *length = next_is(p, TOKEN_RIGHT_BRACKET) ? NULL : parse_conditional(p);
    p->at.is_in_template_arguments = was_in_arguments;
    expect(p, TOKEN_RIGHT_BRACKET);
    return make_array(p, at, parse_dimensions_after(p, element, earlier + 1), length);
}

const Type *parse_array_dimensions(Parser *p, const Type *element) {
    return parse_dimensions_after(p, element, 0);
}
