// Finds a template's arguments by matching types against its patterns.
#include "frontends/hlsl/check/check.h"

enum { MAX_BUILTIN_ARGUMENTS = 3 };

const Type undeduced_type = {.kind = TYPE_ERROR, .plain = &undeduced_type};

typedef struct Deduction {
    Parser *p;
    TemplateArguments arguments;
    uint32_t given; // the first arguments were written out, and are not deduced
    bool is_exact;  // a pattern without parameters must equal its type, rather than convert to it
} Deduction;

static Deduction start_deduction(Parser *p, const Template *template, TemplateArguments given,
                                 bool is_exact) {
    Deduction deduction = {.p = p, .given = given.count, .is_exact = is_exact};
    for (uint32_t i = 0; i < template->parameters.count || i < given.count; i++)
        vec_push(p->arena, &deduction.arguments,
                 i < given.count ? given.items[i] : (TemplateArgument){.type = &undeduced_type});
    return deduction;
}

static bool are_equal(TemplateArgument left, TemplateArgument right) {
    return left.type && right.type
               ? left.type->plain == right.type->plain && left.qualifiers == right.qualifiers
               : left.type == right.type && left.value == right.value;
}

static bool match(Deduction *deduction, TemplateArgument pattern, TemplateArgument actual);

static bool match_all(Deduction *deduction, const TemplateArguments *patterns,
                      const TemplateArgument *actuals, uint32_t count) {
    for (uint32_t i = 0; i < patterns->count && i < count; i++)
        if (!match(deduction, patterns->items[i], actuals[i]))
            return false;
    return true;
}

// Writes the arguments that make `type` from a built-in template, or from none for an array.
static uint32_t builtin_arguments(Parser *p, const Template *template, const Type *type,
                                  TemplateArgument *arguments) {
    if (!template || template->kind == TEMPLATE_OBJECT) {
        if (template ? type->object != template->object : type->kind != TYPE_ARRAY)
            return 0;
        arguments[0] = (TemplateArgument){type->element, type->element ? 0 : type->length};
        arguments[1] = (TemplateArgument){.value = type->length};
        return 2;
    }
    bool is_matrix = template->kind == TEMPLATE_MATRIX;
    if (type->kind != (is_matrix ? TYPE_MATRIX : TYPE_VECTOR))
        return 0;
    arguments[0] = (TemplateArgument){.type = hlsl_scalar(p->types, settled_base(type->base))};
    arguments[1] = (TemplateArgument){.value = is_matrix ? type->rows : type->columns};
    arguments[2] = (TemplateArgument){.value = type->columns};
    return is_matrix ? 3 : 2;
}

// `Holder<T>`, where Holder is a parameter too.
static bool match_any_instance(Deduction *deduction, const Type *pattern, const Type *type) {
    Types *types = deduction->p->types;
    const Template *template = type->record ? type->record->template : type->template;
    const TemplateArguments *arguments = type->record ? &type->record->arguments : &type->arguments;
    return template && arguments->count >= pattern->arguments.count &&
           match(deduction, (TemplateArgument){.type = template_as_argument(types, pattern->template)},
                 (TemplateArgument){.type = template_as_argument(types, template)}) &&
           match_all(deduction, &pattern->arguments, arguments->items, arguments->count);
}

static bool match_instance(Deduction *deduction, const Type *pattern, const Type *type, uint64_t qualifiers) {
    if (qualifiers && pattern->template) // only an array hands its const on, to its element
        return false;
    if (pattern->template && pattern->template->kind == TEMPLATE_PARAMETER)
        return match_any_instance(deduction, pattern, type);
    if (type->kind == TYPE_DEPENDENT)
        return type->template == pattern->template && type->arguments.count &&
               match_all(deduction, &pattern->arguments, type->arguments.items, type->arguments.count);
    if (type->kind == TYPE_SPIRV)
        return type->template == pattern->template && type->arguments.count == pattern->arguments.count &&
               match_all(deduction, &pattern->arguments, type->arguments.items, type->arguments.count);
    if (!pattern->template ||
        (pattern->template->kind != TEMPLATE_STRUCT && pattern->template->kind != TEMPLATE_VULKAN)) {
        TemplateArgument arguments[MAX_BUILTIN_ARGUMENTS];
        uint32_t count = builtin_arguments(deduction->p, pattern->template, type, arguments);
        arguments[0].qualifiers = qualifiers;
        return count && match_all(deduction, &pattern->arguments, arguments, count);
    }
    const Record *record = type->kind == TYPE_STRUCT ? type->record : NULL;
    if (record && record->template == pattern->template)
        return match_all(deduction, &pattern->arguments, record->arguments.items, record->arguments.count);
    bool has_base = record && record->fields.count && record->fields.items[0]->is_base_class;
    return has_base && !deduction->is_exact &&
           match_instance(deduction, pattern, record->fields.items[0]->type, 0);
}

static bool match(Deduction *deduction, TemplateArgument pattern, TemplateArgument actual) {
    if (pattern.type && pattern.type->kind == TYPE_ERROR) // nothing can be deduced from `A<T>::B` or `N + 1`
        return true;
    if (!pattern.type || pattern.type->kind != TYPE_DEPENDENT)
        return are_equal(pattern, actual);
    if (pattern.qualifiers & ~actual.qualifiers)
        return false;
    actual.qualifiers &= ~pattern.qualifiers;
    if (pattern.type->arguments.count)
        return actual.type && match_instance(deduction, pattern.type, actual.type, actual.qualifiers);
    uint32_t index = pattern.type->length;
    if (index < deduction->given || index >= deduction->arguments.count)
        return true;
    TemplateArgument *known = &deduction->arguments.items[index];
    if (known->type == &undeduced_type)
        *known = (TemplateArgument){actual.type ? actual.type->plain : NULL, actual.value, actual.qualifiers};
    return are_equal(*known, actual);
}

// Whether the pattern has a parameter that is still to be deduced.
static bool is_open(const Deduction *deduction, const Type *pattern) {
    if (!pattern || pattern->kind != TYPE_DEPENDENT)
        return false;
    vec_each(argument, &pattern->arguments)
        if (is_open(deduction, argument->type))
            return true;
    if (pattern->template && pattern->template->kind == TEMPLATE_PARAMETER)
        return pattern->template->position >= deduction->given;
    return !pattern->arguments.count && pattern->length >= deduction->given;
}

Function *deduce_function(Parser *p, Template *template, TemplateArguments given, const Type *const *types,
                          uint32_t count) {
    const VariableVec *parameters = &template->pattern->parameters;
    if (count > parameters->count)
        return NULL;
    Deduction deduction = start_deduction(p, template, given, false);
    // A literal has a say only if no other argument has.
    for (int is_literal_round = 0; is_literal_round < 2; is_literal_round++)
        for (uint32_t i = 0; i < count; i++) {
            const Type *pattern = parameters->items[i]->type, *type = types[i];
            if (is_literal(type) != is_literal_round || !is_open(&deduction, pattern))
                continue;
            if (is_literal_round)
                type = with_base(p->types, type, settled_base(type->base));
            if (!match(&deduction, (TemplateArgument){.type = pattern}, (TemplateArgument){.type = type}) &&
                !is_literal_round)
                return NULL;
        }
    return instantiate_function(p, template, deduction.arguments);
}

static TemplateArguments patterns_of(Parser *p, const Template *template) {
    TemplateArguments patterns = {0};
    if (!template->pattern)
        return template->specialized_for;
    vec_each(parameter, &template->pattern->parameters)
        vec_push(p->arena, &patterns, (TemplateArgument){.type = (*parameter)->type});
    return patterns;
}

static bool accepts_all_of(Parser *p, const Template *general, const Template *special) {
    Deduction deduction = start_deduction(p, general, (TemplateArguments){0}, true);
    TemplateArguments patterns = patterns_of(p, general), actuals = patterns_of(p, special);
    return match_all(&deduction, &patterns, actuals.items, actuals.count);
}

bool is_more_specialized(Parser *p, const Template *left, const Template *right) {
    return accepts_all_of(p, right, left) && !accepts_all_of(p, left, right);
}

// Checks the parts of a specialization's pattern that could not be matched, such as `enable_if<...>::type`.
static bool spells_arguments(Parser *p, const Template *specialization, const TemplateArguments *deduced,
                             const TemplateArguments *actuals) {
    uint32_t earlier_errors = p->error_count;
    p->quiet++;
    Position outer = enter_template(p, specialization, specialization->pattern_start, deduced);
    TemplateArguments spelled = parse_template_arguments(p);
    p->at = outer;
    p->quiet--;
    bool is_same = p->error_count == earlier_errors;
    p->error_count = earlier_errors;
    for (uint32_t i = 0; i < spelled.count && i < actuals->count; i++)
        is_same &= are_equal(spelled.items[i], actuals->items[i]);
    return is_same;
}

// Replaces `arguments` with those of the template that it gives.
Template *choose_specialization(Parser *p, Template *template, TemplateArguments *arguments) {
    Template *best = template;
    TemplateArguments actuals = *arguments;
    for (uint32_t i = 0; i < template->specializations.count; i++) {
        Template *candidate = template->specializations.items[i];
        Deduction deduction = start_deduction(p, candidate, (TemplateArguments){0}, true);
        if (match_all(&deduction, &candidate->specialized_for, actuals.items, actuals.count) &&
            (best == template || is_more_specialized(p, candidate, best)) &&
            (!candidate->parameters.count ||
             spells_arguments(p, candidate, &deduction.arguments, &actuals))) {
            best = candidate;
            *arguments = deduction.arguments;
        }
    }
    return best;
}
