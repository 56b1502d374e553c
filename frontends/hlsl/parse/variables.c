// Reads the declarations of variables and fields, and decides where each lives.
#include "frontends/hlsl/check/check.h"

Variable *new_variable(Parser *p, const Specifiers *specifiers, const Token *name, Storage storage) {
    Variable *variable = arena_new(p->arena, Variable);
    *variable = (Variable){.name = name && name->kind == TOKEN_IDENTIFIER ? name->name : NULL,
                           .at = name ? name : specifiers->at,
                           .type = specifiers->type ? specifiers->type : &error_type,
                           .storage = storage,
                           .qualifiers = specifiers->qualifiers,
                           .attributes = specifiers->attributes,
                           .scope = p->at.scope,
                           .pack_offset = UNSET};
    return variable;
}

static Storage storage_of(const Parser *p, const Specifiers *specifiers) {
    if (specifiers->qualifiers & QUALIFIER_GROUPSHARED)
        return STORAGE_GROUPSHARED;
    if (specifiers->qualifiers & QUALIFIER_STATIC)
        return STORAGE_STATIC;
    ScopeKind kind = declaration_scope(p)->kind;
    return kind == SCOPE_BLOCK ? STORAGE_LOCAL : kind == SCOPE_RECORD ? STORAGE_FIELD : STORAGE_UNIFORM;
}

static void check_qualifiers(Parser *p, const Variable *variable, Qualifiers from_type_name) {
    Qualifiers qualifiers = variable->qualifiers & ~(from_type_name & QUALIFIER_CONST);
    if (qualifiers & (QUALIFIER_IN | QUALIFIER_OUT | QUALIFIERS_OF_MESH_OUTPUTS | QUALIFIER_PAYLOAD))
        error_at(p, variable->at, "'in' and 'out' apply only to parameters");
    if (qualifiers & QUALIFIER_EXPORT)
        error_at(p, variable->at, "'export' applies only to functions");
    if (qualifiers & (QUALIFIER_GROUPSHARED | QUALIFIER_UNIFORM | QUALIFIER_EXTERN) &&
        declaration_scope(p)->kind == SCOPE_BLOCK)
        error_at(p, variable->at, "a local variable cannot be groupshared, uniform or extern");
    if (qualifiers & QUALIFIER_GROUPSHARED && declaration_scope(p)->kind == SCOPE_RECORD)
        error_at(p, variable->at, "a member cannot be groupshared");
    if (qualifiers & QUALIFIER_STATIC && qualifiers & (QUALIFIER_UNIFORM | QUALIFIER_EXTERN))
        error_at(p, variable->at, "a static variable cannot be uniform or extern");
    if (variable->storage == STORAGE_FIELD &&
        qualifiers & (QUALIFIER_UNIFORM | QUALIFIER_EXTERN | QUALIFIER_CONST))
        error_at(p, variable->at, "a member that is not static cannot be uniform, extern or const");
    if (qualifiers & QUALIFIER_NOINTERPOLATION &&
        qualifiers & QUALIFIERS_OF_INTERPOLATION & ~QUALIFIER_NOINTERPOLATION)
        error_at(p, variable->at, "'nointerpolation' cannot be combined with a way of interpolating");
    const Type *element = innermost_element(variable->type);
    if (qualifiers & QUALIFIER_GLOBALLYCOHERENT && !is_unknown(element) &&
        !(element->kind == TYPE_OBJECT && element->object->flags & OBJECT_WRITABLE))
        error_at(p, variable->at, "'globallycoherent' applies only to writable resources");
    if (qualifiers & QUALIFIER_REORDERCOHERENT && !is_unknown(element) &&
        !(is_resource(element) && element->object->flags & OBJECT_WRITABLE))
        error_at(p, variable->at, "'reordercoherent' applies only to writable resources");
    if (variable->storage == STORAGE_UNIFORM && holds_tickets(element))
        error_at(p, variable->at, "the host cannot provide '%s', so it must be static or local",
                 spell(p, element));
    if (variable->storage == STORAGE_LOCAL && (variable->semantic || variable->registers))
        error_at(p, variable->at, "a local variable cannot have a semantic or a register");
    if (variable->storage == STORAGE_UNIFORM && contains_long_vectors(variable->type))
        error_at(p, variable->at, "a constant buffer cannot hold vectors of over 4 components");
    if (variable->storage == STORAGE_GROUPSHARED && contains_objects(variable->type))
        error_at(p, variable->at, "a groupshared variable cannot hold objects");
    if (variable->storage != STORAGE_UNIFORM && variable->storage != STORAGE_STATIC &&
        element == &string_type)
        error_at(p, variable->at, "a string must be a global variable");
}

static void parse_bit_width(Parser *p, Variable *field) {
    require_version(p, advance(p), HLSL_2021, "bit-fields");
    int64_t width;
    if (!parse_integer(p, "a bit-field's width", &width) || is_unknown(field->type))
        return;
    if ((field->type->kind != TYPE_SCALAR && field->type->kind != TYPE_ENUM) || has_float_base(field->type))
        error_at(p, field->at, "a bit-field must have an integer type, not '%s'", spell(p, field->type));
    else if (!width && !field->name)
        declaration_scope(p)->record->is_word_closed = true;
    else if (width <= 0 || width > base_bits(field->type->base))
        error_at(p, field->at, "a bit-field of type '%s' is 1 to %u bits wide", spell(p, field->type),
                 base_bits(field->type->base));
    else
        field->bit_width = (uint8_t)width;
}

// After a field's colon, a constant's name is a width and any other word a semantic.
static bool next_is_bit_width(Parser *p, const Type *type) {
    const Token *next = peek(p, 1);
    if (!next_is(p, TOKEN_COLON) || next->kind != TOKEN_IDENTIFIER)
        return next_is(p, TOKEN_COLON) && (!token_is_word(next) || next->kind == TOKEN_SIZEOF);
    const Symbol *symbol = p->language->version >= HLSL_2021 && is_numeric(type) &&
                                   components_of(type) == 1 && !has_float_base(type)
                               ? find_symbol(p, next->name)
                               : NULL;
    return symbol && (symbol->kind == SYMBOL_CONSTANT || peek(p, 2)->kind == TOKEN_SCOPE ||
                      (symbol->kind == SYMBOL_VARIABLE && symbol->variable->storage == STORAGE_STATIC));
}

static bool skip_state_block(Parser *p) {
    bool is_assigned = next_is(p, TOKEN_ASSIGN) && peek(p, 1)->kind == TOKEN_SAMPLER_STATE;
    if (!is_assigned && !next_is(p, TOKEN_LEFT_BRACE))
        return false;
    warning_at(p, p->at.token, "effects-syntax",
               "effect state block ignored: the syntax of effect files is deprecated");
    p->at.token += is_assigned ? 2 : 0;
    skip_brackets(p);
    return true;
}

static void parse_variable_initializer(Parser *p, Variable *variable, bool is_auto) {
    const Token *at = advance(p);
    if (is_object(innermost_element(variable->type), OBJECT_EFFECT)) {
        while (before(p, TOKEN_SEMICOLON))
            next_is(p, TOKEN_LEFT_BRACE) ? skip_brackets(p) : (void)advance(p);
        return;
    }
    uint32_t earlier_calls = p->call_count;
    Expr *value = parse_initializer(p);
    variable->initializer_calls = p->call_count != earlier_calls && !(variable->qualifiers & QUALIFIER_CONST);
    if (variable->initializer_calls && variable->storage == STORAGE_STATIC && !variable->is_in_function)
        vec_push(p->arena, &p->unit->eager_statics, variable);
    if (is_auto && value->kind == EXPR_LIST)
        value = reject(p, at, "'auto' cannot take its type from a list");
    if (is_auto)
        variable->type = (value = settle(p, value))->type;
    variable->initializer = with_coherence_of(variable, initialize(p, &variable->type, value));
    bool is_specialized = find_attribute(variable->attributes, ATTRIBUTE_VK_CONSTANT_ID);
    if (variable->storage == STORAGE_FIELD)
        error_at(p, at, "a member cannot have an initializer");
    else if (variable->storage == STORAGE_GROUPSHARED)
        (p->language->is_vulkan ? lenient_warning_at : warning_at)(
            p, at, "ignored-attributes", "the initializer of a groupshared variable is ignored");
    else if (variable->storage == STORAGE_UNIFORM && is_numeric(variable->type) && !is_specialized)
        lenient_warning_at(
            p, at, "ignored-initializer",
            "the initializer of '%s' is ignored, since the host sets it; 'static const' makes a constant",
            variable->name->text);
}

static void check_type(Parser *p, Variable *variable, bool is_auto) {
    variable->is_writable_uniform =
        p->language->has_writable_uniforms && variable->storage == STORAGE_UNIFORM &&
        !contains_objects(variable->type) && !find_attribute(variable->attributes, ATTRIBUTE_VK_CONSTANT_ID);
    const Type *type = variable->type;
    bool is_host_set = variable->storage == STORAGE_UNIFORM ||
                       find_attribute(variable->attributes, ATTRIBUTE_VK_EXT_BUILTIN_INPUT);
    if (is_auto && !variable->initializer)
        error_at(p, variable->at, "a variable declared 'auto' needs an initializer");
    else if (type->kind == TYPE_ARRAY && !type->length && !(is_host_set && contains_objects(type)))
        error_at(p, variable->at, "an array without a length needs an initializer");
    else
        return;
    variable->type = &error_type;
}

static void add_variable(Parser *p, Variable *variable) {
    Scope *scope = declaration_scope(p);
    const Symbol *earlier = find_declared(scope, variable->name);
    // Before HLSL 2021 a loop's variable outlives the loop, and may be declared again.
    if (earlier && earlier->kind == SYMBOL_VARIABLE &&
        (earlier->variable->is_loop_variable || p->at.is_in_loop_header)) {
        warning_at(p, variable->at, "for-redefinition",
                   "redefinition of '%s' shadows an earlier declaration in the same scope",
                   variable->name->text);
        map_put(p->arena, &scope->symbols, variable->name, NULL);
    }
    variable->is_loop_variable = p->at.is_in_loop_header;
    // An instance of a variable template goes among its parameters.
    declare(p, p->at.scope,
            (Symbol){SYMBOL_VARIABLE, .name = variable->name, .at = variable->at, .variable = variable});
    if (variable->storage == STORAGE_LOCAL) {
        variable->function = p->at.function;
        variable->index = p->at.function ? p->at.function->variable_count++ : 0;
        variable->may_be_jumped = p->at.switch_statement && p->at.scope == p->at.switch_scope;
    } else if (variable->storage != STORAGE_FIELD) {
        variable->index = p->unit->globals.count;
        variable->block = p->at.block;
        variable->is_in_function = p->at.function != NULL;
        vec_push(p->arena, &p->unit->globals, variable);
    }
}

// `const int Outer::limit = 4;`
static Variable *define_static_member(Parser *p, Variable *written, const Declarator *declarator) {
    const Symbol *symbol = find_declared(declarator->owner, declarator->name);
    bool is_static = symbol && symbol->kind == SYMBOL_VARIABLE && symbol->variable->storage == STORAGE_STATIC;
    if (!is_static)
        error_at(p, declarator->at, "there is no static member named '%s'", declarator->name->text);
    Variable *member = is_static ? symbol->variable : written;
    Scope *outer = p->at.scope;
    p->at.scope = new_scope(p, SCOPE_TEMPLATE, outer);
    vec_push(p->arena, &p->at.scope->imports, declarator->owner);
    if (next_is(p, TOKEN_ASSIGN))
        parse_variable_initializer(p, member, false);
    p->at.scope = outer;
    return member;
}

Variable *parse_variable(Parser *p, const Specifiers *specifiers, const Declarator *declarator) {
    Variable *variable = new_variable(p, specifiers, declarator->at, storage_of(p, specifiers));
    variable->name = declarator->name;
    variable->type = parse_array_dimensions(p, variable->type);
    if (declarator->owner)
        return define_static_member(p, variable, declarator);
    if (variable->storage == STORAGE_FIELD && p->at.scope->kind == SCOPE_TEMPLATE) {
        error_at(p, variable->at, "a data member that is a template must be static");
        variable->storage = STORAGE_STATIC;
    }
    if (!require_complete(p, variable->at, variable->type))
        variable->type = &error_type;
    if (variable->storage == STORAGE_FIELD && next_is_bit_width(p, variable->type))
        parse_bit_width(p, variable);
    if (variable->storage == STORAGE_FIELD && !variable->name && !variable->bit_width)
        return variable;
    variable->attributes = parse_attributes(p, variable->attributes);
    parse_annotations(p, variable);
    check_qualifiers(p, variable, specifiers->from_type_name);
    apply_spirv_attributes(p, variable);
    add_variable(p, variable);
    if (!skip_state_block(p) && next_is(p, TOKEN_ASSIGN))
        parse_variable_initializer(p, variable, !specifiers->type);
    // A variable that its own initializer reads needs memory to be read from.
    variable->is_modified |= variable->is_used;
    if (variable->storage != STORAGE_STATIC || declaration_scope(p)->kind != SCOPE_RECORD)
        check_type(p, variable, !specifiers->type);
    if (variable->storage == STORAGE_FIELD)
        add_field(p, declaration_scope(p)->record, variable);
    return variable;
}
