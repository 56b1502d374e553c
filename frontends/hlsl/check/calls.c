// Chooses among overloads, templates and intrinsics, and builds the call.
#include "frontends/hlsl/check/check.h"
#include "frontends/hlsl/intrinsics/intrinsic.h"

typedef struct Choice {
    Function *best, *rival; // a rival is as good as the best
    uint64_t cost;
    uint32_t candidates;
    const Function *only; // the candidate, if there is just one
} Choice;

static bool passes_out(const Variable *parameter) {
    return parameter->qualifiers & QUALIFIER_OUT && !is_object(parameter->type, OBJECT_STREAM);
}

// Gives why the arguments do not fit, or NULL with their cost.
static const char *rank_arguments(Parser *p, const CallSite *site, const Function *function, uint64_t *cost) {
    const VariableVec *parameters = &function->parameters;
    uint32_t count = site->arguments.count;
    if (count > parameters->count || (count < parameters->count && !parameters->items[count]->initializer))
        return count > parameters->count ? "there are too many arguments" : "there are too few arguments";
    *cost = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Variable *parameter = parameters->items[i];
        const Type *given = site->arguments.items[i]->type, *wanted = parameter->type;
        bool goes_in = parameter->qualifiers & QUALIFIER_IN || !is_numeric(given),
             goes_out = passes_out(parameter) && is_numeric(given);
        if ((goes_in && !converts_implicitly(p, given, wanted)) ||
            (goes_out && !converts_implicitly(p, wanted, given)))
            return "an argument's type does not convert to its parameter's";
        *cost +=
            (goes_in ? conversion_cost(given, wanted) : 0) + (goes_out ? conversion_cost(wanted, given) : 0);
    }
    // A const object prefers a const method, and any other the one that is not.
    if (site->object && function->has_this)
        *cost += function->is_const == is_assignable(site->object);
    return NULL;
}

// Between equal costs: a plain function before a template, and a narrow template before a wide one.
static bool breaks_tie(Parser *p, const Function *left, const Function *right) {
    if (!left->template || !right->template)
        return !left->template && right->template;
    return is_more_specialized(p, left->template, right->template);
}

static void consider(Parser *p, const CallSite *site, Function *function, Choice *choice) {
    uint64_t cost;
    choice->only = choice->candidates++ ? NULL : function;
    if (!function || function == choice->best || rank_arguments(p, site, function, &cost))
        return;
    if (!choice->best || cost < choice->cost ||
        (cost == choice->cost && breaks_tie(p, function, choice->best))) {
        choice->best = function;
        choice->rival = NULL;
        choice->cost = cost;
    } else if (cost == choice->cost && !breaks_tie(p, choice->best, function)) {
        choice->rival = function;
    }
}

static Function *deduce_for_call(Parser *p, const CallSite *site, Template *template) {
    const Type **types = arena_array(p->arena, const Type *, site->arguments.count + 1);
    for (uint32_t i = 0; i < site->arguments.count; i++)
        types[i] = site->arguments.items[i]->type;
    return deduce_function(p, template, site->template_arguments, types, site->arguments.count);
}

static void consider_all(Parser *p, const CallSite *site, const Symbol *symbol, Choice *choice) {
    for (; symbol; symbol = symbol->next) {
        if (symbol->kind == SYMBOL_FUNCTION && !site->has_template_arguments)
            consider(p, site, symbol->function, choice);
        else if (symbol->kind == SYMBOL_FUNCTION_TEMPLATE)
            consider(p, site, deduce_for_call(p, site, symbol->template), choice);
    }
}

// The namespaces of the arguments' types are searched too.
static void consider_associated(Parser *p, const CallSite *site, Choice *choice) {
    vec_each(argument, &site->arguments) {
        const Record *record = innermost_element((*argument)->type)->record;
        const Scope *scope = record ? record->scope : NULL;
        while (scope && scope->kind != SCOPE_NAMESPACE)
            scope = scope->parent;
        const Symbol *symbol = scope ? find_declared(scope, site->name) : NULL;
        if (symbol != site->symbol)
            consider_all(p, site, symbol, choice);
    }
}

static Expr *pass_argument(Parser *p, Expr *argument, const Variable *parameter) {
    if (find_attribute(parameter->attributes, ATTRIBUTE_VK_EXT_REFERENCE))
        return pass_by_reference(p, argument, parameter);
    if (!passes_out(parameter))
        return with_coherence_of(parameter, convert(p, argument, parameter->type));
    if (!is_numeric(argument->type) && !derives_from(argument->type, parameter->type) &&
        argument->type->plain != parameter->type->plain && total_elements(parameter->type))
        return reject(p, argument->at, "an output of type '%s' cannot be stored in '%s'",
                      spell(p, parameter->type), spell(p, argument->type));
    // As in dxc, an output may change its size only on the way through another base, or into a scalar.
    if (is_numeric(argument->type) && argument->type->base == parameter->type->base &&
        components_of(argument->type) != 1 && components_of(argument->type) != components_of(parameter->type))
        return reject(p, argument->at, "an output of type '%s' cannot be stored in '%s'",
                      spell(p, parameter->type), spell(p, argument->type));
    // A global resource may be passed as inout, which cannot change it.
    if (!contains_objects(argument->type) || is_assignable(argument))
        require_assignable(p, argument);
    return base_expr(p, argument, parameter->type);
}

static Expr *object_for(Parser *p, const CallSite *site, const Function *method) {
    Expr *object = base_expr(p, site->object ? site->object : this_expr(p, site->at), method->owner->type);
    if (!is_unknown(object->type) && object->type->record != method->owner)
        return reject(p, site->at, "the method '%s' needs an object of type '%s'", method->name->text,
                      spell(p, method->owner->type));
    if (!method->is_const && (method->changes_object || !method->body))
        note_modification(p, object);
    return object;
}

Expr *finish_call(Parser *p, const CallSite *site, Function *function) {
    Expr *call = new_expr(p, EXPR_CALL, site->at, function->result->type,
                          function->has_this ? object_for(p, site, function) : NULL, NULL);
    call->function = function;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        Expr *argument = i < site->arguments.count ? pass_argument(p, site->arguments.items[i], parameter)
                                                   : default_argument(p, site->at, parameter);
        if (parameter->needs_reference)
            note_reference(argument);
        else if (!function->body && passes_out(parameter))
            vec_push(p->arena, &p->passed_outputs, {argument, function, i});
        vec_push(p->nodes, &call->arguments, argument);
        add_operand_depth(p, call, argument);
    }
    complete_type(p, call->type);
    want_body(p, function);
    p->call_count++;
    return call;
}

// Callers come before what they call, so going backward settles nearly all in one round.
void note_late_references(Parser *p) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = p->passed_outputs.count; i--;) {
            struct PassedOutput *passed = &p->passed_outputs.items[i];
            if (passed->argument && passed->function->parameters.items[passed->parameter]->needs_reference) {
                note_reference(passed->argument);
                passed->argument = NULL;
                has_changed = true;
            }
        }
    }
}

static const char *spell_arguments(Parser *p, const CallSite *site) {
    Bytes text = {0};
    bytes_printf(p->arena, &text, "%s(", site->name->text);
    vec_each(argument, &site->arguments)
        bytes_printf(p->arena, &text, "%s%s", argument == site->arguments.items ? "" : ", ",
                     spell(p, (*argument)->type));
    bytes_append_text(p->arena, &text, ")");
    return text.items;
}

static Expr *report_no_match(Parser *p, const CallSite *site, const Choice *choice) {
    if (!site->symbol && !choice->candidates && !site->object)
        return reject(p, site->at, "use of undeclared identifier '%s'", site->name->text);
    error_at(p, site->at, "no matching function for the call '%s'", spell_arguments(p, site));
    uint64_t cost;
    if (choice->only)
        note_at(p, choice->only->at, "it does not fit this one: %s",
                rank_arguments(p, site, choice->only, &cost));
    return error_expr(p, site->at);
}

static bool has_unknown_part(const CallSite *site) {
    vec_each(argument, &site->arguments)
        if (is_unknown((*argument)->type))
            return true;
    vec_each(argument, &site->template_arguments)
        if (argument->type && is_unknown(argument->type))
            return true;
    return site->object && is_unknown(site->object->type);
}

// The source's functions overload an intrinsic of their name, rather than hide it.
static const IntrinsicUse *match_overloaded_intrinsic(Parser *p, const CallSite *site, uint64_t *cost) {
    CallSite builtin = *site;
    if (site->object)
        return site->object->type->kind == TYPE_OBJECT ? match_intrinsic(p, site, cost) : NULL;
    if (site->symbol && site->symbol->kind != SYMBOL_INTRINSIC) {
        const Symbol *global = find_declared(p->global_scope, site->name);
        builtin.symbol = !site->is_qualified || site->symbol == global
                             ? find_member(p, p->builtin_scope, site->name)
                             : NULL;
    }
    return builtin.symbol && builtin.symbol->kind == SYMBOL_INTRINSIC ? match_intrinsic(p, &builtin, cost)
                                                                      : NULL;
}

// A literal that fits no function as a string may fit one as an array. Gives whether there was any.
static bool spell_out_strings(Parser *p, CallSite *site) {
    bool has_any = false;
    vec_each(argument, &site->arguments) {
        has_any |= (*argument)->kind == EXPR_STRING;
        *argument = (*argument)->kind == EXPR_STRING ? characters_of(p, *argument) : *argument;
    }
    return has_any;
}

Expr *call_expr(Parser *p, CallSite *site) {
    if (has_unknown_part(site))
        return error_expr(p, site->at);
    Expr *of_pointer = p->vulkan_scope ? buffer_pointer_call(p, site) : NULL;
    if (of_pointer)
        return of_pointer;
    Choice choice = {0};
    consider_all(p, site, site->symbol, &choice);
    if (!site->object && !site->is_qualified && !(choice.best && choice.best->owner))
        consider_associated(p, site, &choice);
    uint64_t intrinsic_cost;
    const IntrinsicUse *use =
        choice.best && choice.best->owner ? NULL : match_overloaded_intrinsic(p, site, &intrinsic_cost);
    // As in dxc, an intrinsic that takes these arguments goes before the source's function, however well that
    // fits. But dxc has no assert, so a source may well have its own.
    if (use && (!choice.best || (use->row->lowering != LOWER_ASSERT &&
                                 (intrinsic_cost < choice.cost || !site->is_qualified))))
        return intrinsic_expr(p, site, use);
    if (!choice.best)
        return choice.candidates && spell_out_strings(p, site) ? call_expr(p, site)
                                                               : report_no_match(p, site, &choice);
    if (!choice.rival)
        return finish_call(p, site, choice.best);
    error_at(p, site->at, "the call '%s' is ambiguous", spell_arguments(p, site));
    note_at(p, choice.rival->at, "it could mean this");
    note_at(p, choice.best->at, "or this");
    return error_expr(p, site->at);
}

Expr *method_call_expr(Parser *p, CallSite *site) {
    const Type *type = site->object->type;
    site->symbol = type->kind == TYPE_STRUCT ? find_member(p, type->record->scope, site->name) : NULL;
    if (!site->symbol && type->kind != TYPE_OBJECT && !is_unknown(type) && !is_buffer_pointer(type))
        return reject(p, site->at, "no method named '%s' in '%s'", site->name->text, spell(p, type));
    Expr *record = record_call_expr(p, site);
    return record ? record : call_expr(p, site);
}

Expr *operator_call_expr(Parser *p, const Token *at, const char *spelling, Expr *object, ExprVec arguments) {
    CallSite site = {
        .at = at, .name = operator_name(p, spelling), .object = unwrap(p, object), .arguments = arguments};
    const Type *type = site.object->type;
    complete_type(p, type);
    site.symbol = type->kind == TYPE_STRUCT ? find_member(p, type->record->scope, site.name) : NULL;
    if (site.symbol)
        return call_expr(p, &site);
    // Since HLSL 202x an operator may also stand outside its struct.
    site = (CallSite){.at = at, .name = site.name};
    for (Scope *scope = p->at.scope; scope && !site.symbol; scope = scope->parent)
        site.symbol = scope->kind == SCOPE_NAMESPACE ? find_member(p, scope, site.name) : NULL;
    vec_push(p->arena, &site.arguments, object);
    vec_each(argument, &arguments)
        vec_push(p->arena, &site.arguments, *argument);
    return site.symbol ? call_expr(p, &site) : NULL;
}

// With `to` NULL, any operator that gives a number will do.
Function *find_conversion_operator(Parser *p, const Type *from, const Type *to) {
    if (from->kind != TYPE_STRUCT || p->language->version < HLSL_2021)
        return NULL;
    Function *best = NULL;
    for (const Symbol *symbol = find_member(p, from->record->scope, operator_name(p, " cast")); symbol;
         symbol = symbol->next) {
        const Type *result = symbol->kind == SYMBOL_FUNCTION ? symbol->function->result->type : &hlsl_void;
        bool fits = is_numeric(result) ? !to || (is_numeric(to) && shape_converts(result, to))
                                       : to && result->plain == to->plain;
        if (fits && (!best || (to && conversion_cost(result, to) < conversion_cost(best->result->type, to))))
            best = symbol->function;
    }
    return best;
}
