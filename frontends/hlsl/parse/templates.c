// Reads the declarations of templates and their specializations, and lists of template arguments.
#include "frontends/hlsl/check/check.h"

static bool next_closes_arguments(const Parser *p) {
    return next_is(p, TOKEN_GREATER);
}

// The template that the next argument names without arguments of its own, or NULL. A built-in template
// that may go without them, and a struct's name inside itself, are types unless `wants_template`.
static const Template *accept_template_name(Parser *p, bool wants_template) {
    if (!next_is(p, TOKEN_IDENTIFIER) && !next_is(p, TOKEN_SCOPE))
        return NULL;
    const Token *start = p->at.token;
    const Symbol *symbol = wants_template && next_is(p, TOKEN_IDENTIFIER) &&
                                   peek(p, 1)->kind != TOKEN_SCOPE && peek(p, 1)->kind != TOKEN_LESS
                               ? find_symbol(p, start->name)
                               : NULL;
    if (symbol && (symbol->instance_of || symbol->kind == SYMBOL_TEMPLATE)) {
        advance(p);
        return symbol->instance_of ? symbol->instance_of : symbol->template;
    }
    if (token_is_word(peek(p, 1)) && next_is(p, TOKEN_IDENTIFIER)) // a qualifier
        return NULL;
    symbol = peek_name(p).symbol;
    return symbol && symbol->kind == SYMBOL_TEMPLATE && symbol->template->kind != TEMPLATE_VARIABLE
               ? parse_name(p)->template
               : NULL;
}

TemplateArgument parse_template_argument(Parser *p, const TemplateParameter *parameter) {
    bool was_in_arguments = p->at.is_in_template_arguments;
    p->at.is_in_template_arguments = true;
    TemplateArgument argument = {0};
    const Template *template = accept_template_name(p, parameter && parameter->is_template);
    if (template) {
        argument.type = template_as_argument(p->types, template);
    } else if (next_starts_type(p)) {
        Qualifiers qualifiers;
        argument.type = parse_qualified_type(p, &qualifiers);
        argument.qualifiers = qualifiers & QUALIFIER_CONST;
    } else {
        Expr *value = parse_conditional(p);
        if (is_unknown(value->type))
            argument.type = value->type;
        else if (!integer_value(p, value, "a template argument", &argument.value))
            argument.type = &error_type;
    }
    p->at.is_in_template_arguments = was_in_arguments;
    return argument;
}

TemplateArguments parse_arguments_of(Parser *p, const Template *template) {
    TemplateArguments arguments = {0};
    if (!expect(p, TOKEN_LESS) || !enter_nesting(p))
        return arguments;
    if (!next_closes_arguments(p))
        do {
            bool is_known = template && arguments.count < template->parameters.count;
            TemplateArgument argument =
                parse_template_argument(p, is_known ? &template->parameters.items[arguments.count] : NULL);
            vec_push(p->arena, &arguments, argument);
        } while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_GREATER);
    leave_nesting(p);
    return arguments;
}

TemplateArguments parse_template_arguments(Parser *p) {
    return parse_arguments_of(p, NULL);
}

static void parse_template_parameters(Parser *p, Template *template);

// `template <typename> class`. Its own parameters mean nothing outside it.
static void parse_parameter_template(Parser *p) {
    advance(p);
    if (!enter_nesting(p))
        return;
    Scope *outer = p->at.scope;
    p->at.scope = new_scope(p, SCOPE_TEMPLATE, outer);
    parse_template_parameters(p, &(Template){0});
    p->at.scope = outer;
    leave_nesting(p);
    if (!accept(p, TOKEN_TYPENAME))
        expect(p, TOKEN_CLASS);
}

// Declares the parameter in the current scope as standing for itself.
static TemplateParameter parse_template_parameter(Parser *p, uint32_t index) {
    TemplateParameter parameter = {0};
    bool is_type = (next_is(p, TOKEN_TYPENAME) || next_is(p, TOKEN_CLASS)) &&
                   peek(p, 2)->kind != TOKEN_SCOPE && peek(p, 2)->kind != TOKEN_LESS;
    if (next_is(p, TOKEN_TEMPLATE)) {
        parameter.is_template = true;
        parse_parameter_template(p);
    } else if (is_type) {
        advance(p);
    } else {
        parameter.value_type = p->at.token;
        parse_type(p);
    }
    if (next_is(p, TOKEN_ELLIPSIS))
        syntax_error(p, "HLSL has no variadic templates");
    const Token *name = next_is(p, TOKEN_IDENTIFIER) ? advance(p) : NULL;
    parameter.name = name ? name->name : NULL;
    if (accept(p, TOKEN_ASSIGN)) {
        parameter.default_start = p->at.token;
        parse_template_argument(p, &parameter);
    }
    bind_parameter(p, &parameter, name, (TemplateArgument){.type = parameter_type(p->types, index)});
    return parameter;
}

static void parse_template_parameters(Parser *p, Template *template) {
    expect(p, TOKEN_LESS);
    if (!next_closes_arguments(p))
        do
            vec_push(p->arena, &template->parameters,
                     parse_template_parameter(p, template->parameters.count));
        while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_GREATER);
}

// Makes a later declaration the one that is read, keeping the earlier one's default arguments.
static void redeclare(Parser *p, Template *earlier, const Template *later) {
    if (!later->is_defined)
        return;
    if (earlier->is_defined || earlier->parameters.count != later->parameters.count) {
        error_at(p, later->declaration, "redefinition of the template '%s'", earlier->name->text);
        return;
    }
    for (uint32_t i = 0; i < later->parameters.count; i++) {
        TemplateParameter *parameter = &earlier->parameters.items[i];
        const Token *default_start = parameter->default_start;
        *parameter = later->parameters.items[i];
        parameter->default_start = default_start ? default_start : parameter->default_start;
    }
    earlier->declaration = later->declaration;
    earlier->scope = later->scope;
    earlier->is_defined = true;
}

static void declare_template(Parser *p, Template *template, const Token *name) {
    Scope *scope = declaration_scope(p);
    const Symbol *earlier = find_declared(scope, template->name);
    if (earlier && earlier->kind == SYMBOL_TEMPLATE && earlier->template->kind == template->kind)
        redeclare(p, earlier->template, template);
    else
        declare(p, scope,
                (Symbol){SYMBOL_TEMPLATE, .name = template->name, .at = name, .template = template});
}

// At the `<` after the name of a struct or a variable.
static void parse_specialization(Parser *p, Template *template, const Token *name, const Symbol *primary) {
    template->pattern_start = p->at.token;
    template->specialized_for = parse_template_arguments(p);
    if (!primary || primary->kind != SYMBOL_TEMPLATE || primary->template->kind != template->kind) {
        error_at(p, name, "'%s' is not a template that can be specialized", name->name->text);
        return;
    }
    if (!add_default_arguments(p, primary->template, &template->specialized_for))
        error_at(p, name, "the arguments do not fit the template '%s'", name->name->text);
    else if (!next_is(p, TOKEN_SEMICOLON))
        vec_push(p->arena, &primary->template->specializations, template);
}

static void parse_struct_template(Parser *p, Template *template) {
    advance(p);
    parse_attributes(p, NULL);
    Scope *owner = NULL;
    while (next_is(p, TOKEN_IDENTIFIER) && peek(p, 1)->kind == TOKEN_SCOPE) {
        const Name *outer = advance(p)->name;
        const Symbol *symbol = owner ? find_member(p, owner, outer) : find_symbol(p, outer);
        owner = symbol && symbol->kind == SYMBOL_NAMESPACE ? symbol->scope : NULL;
        advance(p);
    }
    const Token *name = expect_identifier(p);
    if (!name)
        return;
    template->kind = TEMPLATE_STRUCT;
    template->name = name->name;
    bool is_specialization = next_is(p, TOKEN_LESS);
    if (is_specialization)
        parse_specialization(p, template, name,
                             owner ? find_member(p, owner, name->name) : find_symbol(p, name->name));
    template->declaration = p->at.token;
    template->is_defined = !next_is(p, TOKEN_SEMICOLON);
    if (!is_specialization)
        declare_template(p, template, name);
    skip_declaration(p);
    if (template->is_defined)
        expect(p, TOKEN_SEMICOLON);
}

static void parse_alias_template(Parser *p, Template *template) {
    advance(p);
    const Token *name = expect_identifier(p);
    if (name && !next_is(p, TOKEN_LEFT_BRACKET) && !next_is(p, TOKEN_ASSIGN))
        expect(p, TOKEN_ASSIGN);
    if (p->at.syntax_error)
        return;
    template->kind = TEMPLATE_ALIAS;
    template->name = name->name;
    template->declaration = p->at.token;
    template->is_defined = true;
    declare_template(p, template, name);
    skip_declaration(p);
}

static void declare_function_template(Parser *p, Template *template, const Declarator *declarator) {
    Scope *scope = declarator->owner ? declarator->owner : declaration_scope(p);
    for (const Symbol *symbol = find_declared(scope, template->name); symbol; symbol = symbol->next) {
        Template *earlier = symbol->kind == SYMBOL_FUNCTION_TEMPLATE ? symbol->template : NULL;
        if (earlier && !(earlier->is_defined && template->is_defined) &&
            earlier->parameters.count == template->parameters.count &&
            have_same_parameters(earlier->pattern, template->pattern)) {
            redeclare(p, earlier, template);
            return;
        }
    }
    declare(p, scope,
            (Symbol){SYMBOL_FUNCTION_TEMPLATE, .name = template->name, .at = declarator->at,
                     .template = template});
}

// `template <> float pick<float>(float x) { ... }`, or an explicit instantiation, which has no body.
static void parse_function_specialization(Parser *p, const Specifiers *specifiers,
                                          const Declarator *declarator) {
    TemplateArguments given = next_is(p, TOKEN_LESS) ? parse_template_arguments(p) : (TemplateArguments){0};
    Function *written = parse_function_header(p, specifiers, declarator), *instance = NULL;
    const Type **types = arena_array(p->arena, const Type *, written->parameters.count + 1);
    for (uint32_t i = 0; i < written->parameters.count; i++)
        types[i] = written->parameters.items[i]->type;
    const Symbol *symbol = declarator->owner ? find_member(p, declarator->owner, declarator->name)
                                             : find_symbol(p, declarator->name);
    for (; symbol; symbol = symbol->next) {
        Function *candidate = symbol->kind == SYMBOL_FUNCTION ? symbol->function : NULL;
        if (symbol->kind == SYMBOL_FUNCTION_TEMPLATE)
            candidate = deduce_function(p, symbol->template, given, types, written->parameters.count);
        if (candidate && candidate->is_lazy && have_same_parameters(candidate, written) &&
            (!instance || (candidate->template && instance->template &&
                           is_more_specialized(p, candidate->template, instance->template))))
            instance = candidate;
    }
    if (!instance)
        error_at(p, declarator->at, "no template '%s' matches this specialization", declarator->name->text);
    else if (written->body_start)
        adopt_definition(instance, written);
    if (instance && written->body_start)
        want_body(p, instance);
    skip_declaration(p);
}

static void parse_variable_template(Parser *p, Template *template, const Declarator *declarator) {
    template->kind = TEMPLATE_VARIABLE;
    template->is_defined = true;
    if (next_is(p, TOKEN_LESS))
        parse_specialization(p, template, declarator->at, find_symbol(p, declarator->name));
    else
        declare_template(p, template, declarator->at);
    skip_declaration(p);
}

static void parse_function_or_variable_template(Parser *p, Template *template) {
    template->declaration = p->at.token;
    Specifiers specifiers = parse_specifiers(p, NULL);
    Declarator declarator = parse_declarator(p);
    const Symbol *earlier = find_symbol(p, declarator.name);
    template->name = declarator.name;
    if (declarator.dependent_owner) {
        Template *owner = (Template *)declarator.dependent_owner->template;
        if (owner)
            vec_push(p->arena, &owner->outside_definitions, template);
        template->kind = next_is(p, TOKEN_LEFT_PAREN) ? TEMPLATE_FUNCTION : TEMPLATE_VARIABLE;
        skip_declaration(p);
    } else if (!next_is(p, TOKEN_LEFT_PAREN) && !declarator.owner && !(earlier && is_callable(earlier))) {
        parse_variable_template(p, template, &declarator);
    } else if (!template->parameters.count && !next_is(p, TOKEN_LEFT_PAREN) && !next_is(p, TOKEN_LESS)) {
        parse_variable(p, &specifiers, &declarator);
    } else if (!template->parameters.count) {
        parse_function_specialization(p, &specifiers, &declarator);
    } else {
        template->kind = TEMPLATE_FUNCTION;
        template->pattern = parse_function_header(p, &specifiers, &declarator);
        template->is_defined = template->pattern->body_start != NULL;
        if (!p->at.syntax_error)
            declare_function_template(p, template, &declarator);
        skip_declaration(p);
    }
}

// `template <class T> template <class U> R Outer<T>::name(...)`, from its second list on. Each instance of
// Outer reads it again.
static void parse_outside_member_template(Parser *p, Template *template) {
    template->declaration = advance(p);
    template->kind = TEMPLATE_FUNCTION;
    p->at.scope = new_scope(p, SCOPE_TEMPLATE, p->at.scope);
    parse_template_parameters(p, &(Template){0});
    parse_specifiers(p, NULL);
    Declarator declarator = parse_declarator(p);
    template->name = declarator.name;
    Template *owner = declarator.dependent_owner ? (Template *)declarator.dependent_owner->template : NULL;
    if (owner && next_is(p, TOKEN_LEFT_PAREN))
        vec_push(p->arena, &owner->outside_definitions, template);
    else
        syntax_error(p, "of the member templates of a template, only a method can be defined outside it");
    skip_declaration(p);
}

static bool next_defines_struct(const Parser *p) {
    return (next_is(p, TOKEN_STRUCT) || next_is(p, TOKEN_CLASS)) && peek(p, 2)->kind != TOKEN_IDENTIFIER;
}

void parse_template(Parser *p) {
    require_version(p, advance(p), HLSL_2021, "templates");
    if (!next_is(p, TOKEN_LESS)) { // an explicit instantiation changes nothing
        skip_declaration(p);
        return;
    }
    Template *template = arena_new(p->arena, Template);
    template->scope = p->at.scope;
    p->at.scope = new_scope(p, SCOPE_TEMPLATE, template->scope);
    p->at.is_pattern = true;
    parse_template_parameters(p, template);
    p->at.is_pattern = template->parameters.count > 0;
    if (next_is(p, TOKEN_TEMPLATE) && !template->parameters.count)
        parse_template(p);
    else if (next_is(p, TOKEN_TEMPLATE))
        parse_outside_member_template(p, template);
    else if (next_defines_struct(p))
        parse_struct_template(p, template);
    else if (next_is(p, TOKEN_USING))
        parse_alias_template(p, template);
    else
        parse_function_or_variable_template(p, template);
    p->at.scope = template->scope;
    p->at.is_pattern = false;
}
