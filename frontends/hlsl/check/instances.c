// Makes instances of templates, by reading their tokens again with the parameters bound.
#include "frontends/hlsl/check/check.h"

static Template *template_named_by(Parser *p, const TemplateParameter *parameter, const Type *argument) {
    if (argument && argument->kind == TYPE_TEMPLATE)
        return (Template *)argument->template;
    Template *itself = arena_new(p->arena, Template);
    *itself = (Template){TEMPLATE_PARAMETER, parameter->name, .position = argument ? argument->length : 0};
    return itself;
}

// Declares the parameter in the current scope.
void bind_parameter(Parser *p, const TemplateParameter *parameter, const Token *at,
                    TemplateArgument argument) {
    Symbol symbol = {SYMBOL_TYPE, .name = parameter->name, .at = at, .type = argument.type};
    symbol.is_parameter = true;
    symbol.qualifiers = (Qualifiers)argument.qualifiers;
    if (parameter->is_template) {
        symbol.kind = SYMBOL_TEMPLATE;
        symbol.template = template_named_by(p, parameter, argument.type);
    } else if (parameter->value_type) {
        Position outer = jump_to(p, parameter->value_type, p->at.scope);
        p->at.is_pattern = outer.is_pattern;
        const Type *type = parse_type(p);
        p->at = outer;
        symbol.kind = SYMBOL_CONSTANT;
        if (argument.type || !is_numeric(type))
            symbol.constant =
                new_expr(p, EXPR_ERROR, at, argument.type ? argument.type : &error_type, NULL, NULL);
        else
            symbol.constant = constant_expr(
                p, at, type,
                convert_constant((Constant){.bits = (uint64_t)argument.value}, BASE_INT64, type->base));
    }
    declare(p, p->at.scope, symbol);
}

Position enter_template(Parser *p, const Template *template, const Token *token,
                        const TemplateArguments *arguments) {
    Position outer = jump_to(p, token, new_scope(p, SCOPE_TEMPLATE, template->scope));
    p->at.is_pattern = outer.is_pattern;
    if (++p->at.instantiation_depth > MAX_INSTANTIATION_DEPTH)
        stop_at_limit(p, token, "templates are instantiated more than %d levels deep",
                      MAX_INSTANTIATION_DEPTH);
    if (++p->instance_count > MAX_INSTANCES)
        stop_at_limit(p, token, "there are more than %d instances of templates", MAX_INSTANCES);
    for (uint32_t i = 0; i < arguments->count && i < template->parameters.count; i++)
        bind_parameter(p, &template->parameters.items[i], token, arguments->items[i]);
    return outer;
}

static bool fits_parameter(const TemplateParameter *parameter, TemplateArgument argument) {
    if (!argument.type)
        return parameter->value_type;
    return is_unknown(argument.type) ||
           (!parameter->value_type && parameter->is_template == (argument.type->kind == TYPE_TEMPLATE));
}

bool add_default_arguments(Parser *p, const Template *template, TemplateArguments *arguments) {
    TemplateArguments all = {0};
    for (uint32_t i = 0; i < template->parameters.count; i++) {
        const TemplateParameter *parameter = &template->parameters.items[i];
        TemplateArgument argument;
        if (i < arguments->count && arguments->items[i].type != &undeduced_type) {
            argument = arguments->items[i];
        } else if (parameter->default_start) {
            Position outer = enter_template(p, template, parameter->default_start, &all);
            argument = parse_template_argument(p, parameter);
            p->at = outer;
        } else {
            return false;
        }
        if (!fits_parameter(parameter, argument))
            return false;
        argument.type = argument.type ? argument.type->plain : NULL;
        vec_push(p->arena, &all, argument);
    }
    bool fits = arguments->count <= all.count;
    *arguments = all;
    return fits;
}

static bool has_unknown_argument(const TemplateArguments *arguments) {
    vec_each(argument, arguments)
        if (argument->type && is_unknown(argument->type))
            return true;
    return false;
}

static const Symbol *find_instance(const Template *template, const TemplateArguments *arguments) {
    return keymap_get(&template->instances, arguments->items, arguments->count * sizeof *arguments->items);
}

static const Symbol *add_instance(Parser *p, Template *template, const TemplateArguments *arguments,
                                  Symbol symbol) {
    symbol.name = template->name;
    const Symbol *instance = arena_copy(p->arena, &symbol, sizeof symbol);
    keymap_put(p->arena, &template->instances, arguments->items, arguments->count * sizeof *arguments->items,
               instance);
    return instance;
}

static const Symbol *type_symbol(Parser *p, const Template *template, const Type *type) {
    return arena_copy(p->arena, &(Symbol){SYMBOL_TYPE, .name = template->name, .type = type}, sizeof(Symbol));
}

static const Symbol *read_alias(Parser *p, const Template *template, const TemplateArguments *arguments) {
    Position outer = enter_template(p, template, template->declaration, arguments);
    Symbol alias = parse_alias(p, template->name, NULL);
    p->at = outer;
    return arena_copy(p->arena, &alias, sizeof alias);
}

static Variable *read_variable(Parser *p, Template *template, TemplateArguments arguments) {
    const Template *chosen = choose_specialization(p, template, &arguments);
    Position outer = enter_template(p, chosen, chosen->declaration, &arguments);
    Specifiers specifiers = parse_specifiers(p, NULL);
    Declarator declarator = parse_declarator(p);
    if (chosen != template)
        parse_template_arguments(p);
    declarator.name =
        intern_name(p->unit->lexer, arena_printf(p->arena, "%s.%u", template->name->text, p->instance_count));
    Variable *variable = parse_variable(p, &specifiers, &declarator);
    p->at = outer;
    return variable;
}

enum { MAX_NAMED_TYPES = 2048 };

// Adds the types that spelling the arguments would name, up to the limit. Typedefs can double them at each
// step.
static uint32_t count_named_types(const TemplateArguments *arguments, uint32_t count) {
    vec_each(argument, arguments)
        for (const Type *type = argument->type; type && count <= MAX_NAMED_TYPES; type = type->element)
            count = count_named_types(type->record ? &type->record->arguments : &type->arguments, count + 1);
    return count;
}

const Symbol *instantiate(Parser *p, const Token *at, Template *template, TemplateArguments arguments) {
    if (template->kind == TEMPLATE_PARAMETER)
        return type_symbol(p, template,
                           p->at.is_pattern && arguments.count ? dependent_type(p->types, template, arguments)
                                                               : &error_type);
    bool is_builtin = template->kind <= TEMPLATE_OBJECT;
    if (!is_builtin && !add_default_arguments(p, template, &arguments)) {
        error_at(p, at, "the arguments do not fit the template '%s'", template->name->text);
        return template->kind == TEMPLATE_VARIABLE ? &unknown_symbol : type_symbol(p, template, &error_type);
    }
    if (count_named_types(&arguments, 0) > MAX_NAMED_TYPES) {
        stop_at_limit(p, at, "the template's arguments name more than %d types, with their own",
                      MAX_NAMED_TYPES);
        return template->kind == TEMPLATE_VARIABLE ? &unknown_symbol : type_symbol(p, template, &error_type);
    }
    if (template->kind == TEMPLATE_ALIAS)
        return read_alias(p, template, &arguments);
    if (has_unknown_argument(&arguments) && template->kind == TEMPLATE_VARIABLE)
        return &unknown_symbol;
    if (has_unknown_argument(&arguments))
        return type_symbol(p, template,
                           p->at.is_pattern ? dependent_type(p->types, template, arguments) : &error_type);
    if (template->kind == TEMPLATE_VULKAN)
        return type_symbol(p, template, instantiate_vulkan(p, at, template, arguments));
    if (is_builtin)
        return type_symbol(p, template, instantiate_builtin(p, at, template, arguments));
    const Symbol *instance = find_instance(template, &arguments);
    if (instance)
        return instance;
    if (template->kind == TEMPLATE_VARIABLE)
        return add_instance(
            p, template, &arguments,
            (Symbol){SYMBOL_VARIABLE, .at = at, .variable = read_variable(p, template, arguments)});
    Record *record = new_record(p, template->name, at, template->scope);
    record->template = template;
    record->arguments = arguments;
    return add_instance(p, template, &arguments, (Symbol){SYMBOL_TYPE, .at = at, .type = record->type});
}

// Reads the members that are defined after their struct template, by name or else all static ones.
static void read_outside_definitions(Parser *p, const Record *record, const Name *method) {
    for (uint32_t i = 0; i < record->template->outside_definitions.count; i++) {
        Template *definition = record->template->outside_definitions.items[i];
        if (definition->kind != (method ? TEMPLATE_FUNCTION : TEMPLATE_VARIABLE) ||
            (method && definition->name != method) || map_get(&definition->read_for, record))
            continue;
        map_put(p->arena, &definition->read_for, record, record);
        Position outer = enter_template(p, definition, definition->declaration, &record->arguments);
        parse_declaration(p, NULL);
        p->at = outer;
    }
}

void complete_type(Parser *p, const Type *type) {
    Record *record = innermost_element(type)->record;
    if (!record || !record->template || record->is_complete || record->is_being_defined)
        return;
    TemplateArguments arguments = record->arguments;
    const Template *chosen = choose_specialization(p, record->template, &arguments);
    if (!chosen->is_defined || !enter_nesting(p))
        return;
    // An error inside a struct is an error, even while a function's header is tried out.
    uint32_t quiet = p->quiet, earlier_errors = p->error_count;
    p->quiet = 0;
    Position outer = enter_template(p, chosen, chosen->declaration, &arguments);
    record->scope->parent = p->at.scope;
    parse_record_definition(p, record);
    p->at = outer;
    if (chosen == record->template)
        read_outside_definitions(p, record, NULL);
    if (p->error_count != earlier_errors)
        note_at(p, record->at, "in '%s', which is needed here", spell(p, record->type));
    p->quiet = quiet;
    leave_nesting(p);
}

bool require_complete(Parser *p, const Token *at, const Type *type) {
    complete_type(p, type);
    const Type *element = innermost_element(type);
    if (element != &hlsl_void && (element->kind != TYPE_STRUCT || element->record->is_complete))
        return true;
    error_at(p, at, "the type '%s' is incomplete", spell(p, element));
    return false;
}

static Function *read_function_header(Parser *p, const Template *template,
                                      const TemplateArguments *arguments) {
    Position outer = enter_template(p, template, template->declaration, arguments);
    Specifiers specifiers = parse_specifiers(p, NULL);
    Declarator declarator = parse_declarator(p);
    Function *function = parse_function_header(p, &specifiers, &declarator);
    p->at = outer;
    return function;
}

Function *instantiate_function(Parser *p, Template *template, TemplateArguments arguments) {
    // A header that makes no sense with these arguments only takes the template out of the running.
    uint32_t earlier_errors = p->error_count;
    p->quiet++;
    bool fits = add_default_arguments(p, template, &arguments) && !has_unknown_argument(&arguments);
    const Symbol *instance = fits ? find_instance(template, &arguments) : NULL;
    Function *function = instance ? instance->function
                         : fits   ? read_function_header(p, template, &arguments)
                                  : NULL;
    p->quiet--;
    if (p->error_count != earlier_errors)
        function = NULL;
    p->error_count = earlier_errors;
    if (function && !instance) {
        function->is_lazy = true;
        function->template = template;
        function->arguments = arguments;
        function->has_this = template->pattern->has_this;
        add_instance(p, template, &arguments, (Symbol){SYMBOL_FUNCTION, .function = function});
    }
    return function;
}

void want_body(Parser *p, Function *function) {
    if (function->is_lazy && !function->is_called) {
        function->first_use = p->at.token;
        vec_push(p->arena, &p->wanted_bodies, function);
    }
    function->is_called = true;
}

static void find_late_definition(Parser *p, Function *function) {
    if (function->owner && function->owner->template)
        read_outside_definitions(p, function->owner, function->name);
    if (function->template && function->template->is_defined)
        adopt_definition(function, read_function_header(p, function->template, &function->arguments));
}

void read_wanted_bodies(Parser *p) {
    for (uint32_t i = 0; i < p->wanted_bodies.count && !p->has_given_up; i++) {
        Function *function = p->wanted_bodies.items[i];
        uint32_t earlier_errors = p->error_count;
        jump_to(p, p->end, p->global_scope);
        if (!function->body_start)
            find_late_definition(p, function);
        if (function->body_start)
            parse_function_body(p, function);
        if (p->error_count != earlier_errors)
            note_at(p, function->first_use - 1, "in the instance of '%s' that is called here",
                    function->name->text);
    }
}
