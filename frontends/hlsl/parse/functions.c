// Reads functions and methods, and joins each definition to its earlier declaration.
#include "frontends/hlsl/check/check.h"

static Variable *parse_parameter(Parser *p) {
    Specifiers specifiers = parse_specifiers(p, NULL);
    if (!specifiers.type)
        error_at(p, specifiers.at, "a parameter cannot be 'auto'");
    Variable *parameter =
        new_variable(p, &specifiers, next_is(p, TOKEN_IDENTIFIER) ? advance(p) : NULL, STORAGE_PARAMETER);
    parameter->type = parse_array_dimensions(p, parameter->type);
    if (parameter->type == &hlsl_void) {
        error_at(p, parameter->at, "a parameter cannot be void");
        parameter->type = &error_type;
    }
    parameter->attributes = parse_attributes(p, parameter->attributes);
    parse_annotations(p, parameter);
    apply_spirv_attributes(p, parameter);
    if (parameter->qualifiers & (QUALIFIER_STATIC | QUALIFIER_EXTERN))
        error_at(p, parameter->at, "a parameter cannot be static or extern");
    if (parameter->qualifiers & QUALIFIER_OUT && parameter->qualifiers & QUALIFIER_UNIFORM)
        error_at(p, parameter->at, "an output cannot be uniform");
    if (!(parameter->qualifiers & QUALIFIER_OUT))
        parameter->qualifiers |= QUALIFIER_IN;
    if (is_object(parameter->type, OBJECT_STREAM) &&
        (~parameter->qualifiers & (QUALIFIER_IN | QUALIFIER_OUT)))
        error_at(p, parameter->at, "a stream must be an 'inout' parameter");
    if (parameter->qualifiers & QUALIFIERS_OF_MESH_OUTPUTS && parameter->qualifiers & QUALIFIER_IN)
        error_at(p, parameter->at, "vertices, indices and primitives must be 'out' parameters");
    if (accept(p, TOKEN_ASSIGN))
        parse_default_argument(p, parameter);
    return parameter;
}

static void parse_parameters(Parser *p, Function *function) {
    expect(p, TOKEN_LEFT_PAREN);
    if (next_is(p, TOKEN_VOID) && peek(p, 1)->kind == TOKEN_RIGHT_PAREN)
        advance(p);
    if (!next_is(p, TOKEN_RIGHT_PAREN))
        do
            vec_push(p->arena, &function->parameters, parse_parameter(p));
        while (accept(p, TOKEN_COMMA));
    expect(p, TOKEN_RIGHT_PAREN);
}

// A definition outside its struct sees the members, and its own template parameters too.
static Scope *scope_for_body(Parser *p, const Declarator *declarator) {
    if (!declarator->owner || p->at.scope->kind != SCOPE_TEMPLATE)
        return declarator->owner ? declarator->owner : p->at.scope;
    Scope *scope = new_scope(p, SCOPE_TEMPLATE, p->at.scope);
    vec_push(p->arena, &scope->imports, declarator->owner);
    return scope;
}

Function *parse_function_header(Parser *p, const Specifiers *specifiers, const Declarator *declarator) {
    Scope *outer = p->at.scope, *home = declarator->owner ? declarator->owner : declaration_scope(p);
    Function *function = arena_new(p->arena, Function);
    *function = (Function){.name = declarator->name,
                           .at = declarator->at,
                           .attributes = specifiers->attributes,
                           .qualifiers = specifiers->qualifiers,
                           .result = new_variable(p, specifiers, NULL, STORAGE_LOCAL),
                           .owner = home->record,
                           .has_this = home->record && !(specifiers->qualifiers & QUALIFIER_STATIC),
                           .is_conversion = declarator->conversion_type != NULL,
                           .scope = scope_for_body(p, declarator),
                           .instantiation_depth = p->at.instantiation_depth};
    function->result->at = declarator->at;
    if (specifiers->qualifiers & QUALIFIER_UNIFORM)
        error_at(p, specifiers->at, "a function cannot be uniform");
    if (!specifiers->type)
        error_at(p, specifiers->at, "a function cannot return 'auto'");
    if (function->is_conversion)
        function->result->type = declarator->conversion_type;
    p->at.scope = function->scope;
    parse_parameters(p, function);
    p->at.scope = outer;
    function->result->type = parse_array_dimensions(p, function->result->type);
    function->is_const = next_is_word(p, "const") && advance(p);
    parse_annotations(p, function->result);
    if (next_is(p, TOKEN_LEFT_BRACE))
        function->body_start = p->at.token;
    return function;
}

bool have_same_parameters(const Function *left, const Function *right) {
    if (left->parameters.count != right->parameters.count || left->is_const != right->is_const)
        return false;
    for (uint32_t i = 0; i < left->parameters.count; i++) {
        const Variable *first = left->parameters.items[i], *second = right->parameters.items[i];
        if (first->type->plain != second->type->plain ||
            (first->qualifiers ^ second->qualifiers) & (QUALIFIER_IN | QUALIFIER_OUT) ||
            is_spelled_otherwise(first->type, second->type))
            return false;
    }
    return !left->is_conversion || left->result->type == right->result->type;
}

void adopt_definition(Function *declared, const Function *definition) {
    for (uint32_t i = 0; i < declared->parameters.count && i < definition->parameters.count; i++) {
        Variable **parameter = &declared->parameters.items[i];
        if (!definition->parameters.items[i]->initializer)
            definition->parameters.items[i]->initializer = (*parameter)->initializer;
        *parameter = definition->parameters.items[i];
    }
    if (definition->result->semantic || !declared->result->semantic)
        declared->result = definition->result;
    if (definition->attributes)
        declared->attributes = definition->attributes;
    declared->qualifiers |= definition->qualifiers;
    declared->at = definition->at;
    declared->scope = definition->scope;
    declared->body_start = definition->body_start;
}

static Function *find_declaration(const Scope *scope, const Function *function) {
    for (const Symbol *symbol = find_declared(scope, function->name); symbol; symbol = symbol->next)
        if (symbol->kind == SYMBOL_FUNCTION && symbol->function->owner == function->owner &&
            have_same_parameters(symbol->function, function))
            return symbol->function;
    return NULL;
}

static bool has_unknown_types(const Function *function) {
    vec_each(parameter, &function->parameters)
        if (is_unknown((*parameter)->type))
            return true;
    return is_unknown(function->result->type);
}

static Function *declare_function(Parser *p, Function *function, const Declarator *declarator) {
    Scope *scope = declarator->owner ? declarator->owner : declaration_scope(p);
    Function *earlier = has_unknown_types(function) ? NULL : find_declaration(scope, function);
    const char *name = function->name->text;
    if (!earlier) {
        if (declarator->owner && !has_unknown_types(function))
            error_at(p, function->at, "this definition of '%s' matches no declaration", name);
        declare(p, scope,
                (Symbol){SYMBOL_FUNCTION, .name = function->name, .at = function->at, .function = function});
        if (!function->owner)
            vec_push(p->arena, &p->unit->functions, function);
        return function;
    }
    if (earlier->result->type->plain != function->result->type->plain)
        error_at(p, function->at, "functions that differ only in their return type cannot be overloaded");
    else if (earlier->body_start && function->body_start && !earlier->is_lazy)
        error_at(p, function->at, "redefinition of '%s'", name);
    else {
        if (function->body_start)
            adopt_definition(earlier, function);
        return earlier;
    }
    note_at(p, earlier->at, "the earlier declaration is here");
    return function;
}

bool is_in_template(const Scope *scope) {
    for (; scope && scope->kind != SCOPE_BLOCK; scope = scope->parent)
        if (scope->kind == SCOPE_TEMPLATE)
            return true;
    return false;
}

// An earlier declaration may have given the defaults of the later parameters.
static void check_default_arguments(Parser *p, const Function *written, const Function *declared) {
    bool has_begun = false;
    for (uint32_t i = 0; i < written->parameters.count; i++) {
        const Variable *parameter = written->parameters.items[i];
        bool has_default = parameter->initializer || declared->parameters.items[i]->initializer;
        if (has_begun && !has_default)
            error_at(p, parameter->at,
                     "this parameter needs a default argument, as the one before it has one");
        has_begun = has_default;
    }
}

void parse_function(Parser *p, const Specifiers *specifiers, const Declarator *declarator) {
    Function *written = parse_function_header(p, specifiers, declarator);
    if (p->at.syntax_error)
        return;
    if (!written->owner && declarator->at->kind == TOKEN_OPERATOR && p->language->version < HLSL_202X)
        error_at(p, written->at, "an overloaded operator must be a member of a struct");
    written->is_lazy = is_in_template(p->at.scope);
    Function *function = declare_function(p, written, declarator);
    check_default_arguments(p, written, function);
    if (!written->body_start)
        return;
    if (declaration_scope(p)->kind == SCOPE_BLOCK) {
        syntax_error(p, "a function cannot be defined inside another");
    } else if (function->is_lazy || declaration_scope(p)->kind == SCOPE_RECORD) {
        // A method sees the members that are declared after it.
        if (!function->is_lazy)
            vec_push(p->arena, &p->waiting_methods, function);
        skip_brackets(p);
    } else {
        parse_function_body(p, function);
    }
}

static void declare_parameters(Parser *p, Function *function) {
    vec_each(each, &function->parameters) {
        Variable *parameter = *each;
        if (!require_complete(p, parameter->at, parameter->type))
            parameter->type = &error_type;
        parameter->function = function;
        parameter->index = function->variable_count++;
        declare(
            p, p->at.scope,
            (Symbol){SYMBOL_VARIABLE, .name = parameter->name, .at = parameter->at, .variable = parameter});
    }
    if (function->result->type != &hlsl_void && !require_complete(p, function->at, function->result->type))
        function->result->type = &error_type;
}

static void check_results(Parser *p, const Function *function) {
    if (function->body->can_complete && function->result->type->kind > TYPE_VOID)
        warning_at(p, p->at.token - 1, "return-type",
                   "control %s the end of a function that must return a value",
                   function->return_count ? "may reach" : "reaches");
    check_outputs(p, function);
}

// Leaves the cursor after the body.
void parse_function_body(Parser *p, Function *function) {
    Position outer = jump_to(p, function->body_start, new_scope(p, SCOPE_BLOCK, function->scope));
    uint32_t earlier_errors = p->error_count;
    p->at.function = function;
    p->at.instantiation_depth = function->instantiation_depth;
    declare_parameters(p, function);
    function->body = parse_block(p);
    if (p->error_count == earlier_errors)
        check_results(p, function);
    outer.token = p->at.token;
    outer.syntax_error = p->at.syntax_error;
    p->at = outer;
}
