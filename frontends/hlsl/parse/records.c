// Reads structs, classes and enums.
#include "frontends/hlsl/check/check.h"
#include "frontends/limits.h"

static Record *new_record_of(Parser *p, TypeKind kind, Base base, const Name *name, const Token *at,
                             Scope *parent) {
    Record *record = arena_new(p->arena, Record);
    *record = (Record){.name = name, .at = at, .alignment = 1, .scope = new_scope(p, SCOPE_RECORD, parent)};
    record->type = record_type(p->types, kind, record, base);
    record->scope->record = record;
    record->scope->name = name;
    return record;
}

Record *new_record(Parser *p, const Name *name, const Token *at, Scope *parent) {
    return new_record_of(p, TYPE_STRUCT, BASE_BOOL, name, at, parent);
}

// A bit-field goes into the word before it, if that is as wide and has room.
static bool share_word(Record *record, Variable *field) {
    const Variable *previous = record->fields.count ? vec_last(&record->fields) : NULL;
    if (!field->bit_width || !previous || !previous->bit_width || record->is_word_closed)
        return false;
    uint32_t used = previous->bit_offset + previous->bit_width, bits = base_bits(field->type->base);
    if (base_bits(previous->type->base) != bits || used + field->bit_width > bits)
        return false;
    field->slot = previous->slot;
    field->bit_offset = (uint8_t)used;
    return true;
}

void add_field(Parser *p, Record *record, Variable *field) {
    const Record *inner = innermost_element(field->type)->record;
    if (inner && inner->nesting >= record->nesting)
        record->nesting = inner->nesting + 1;
    if (record->nesting > MAX_RECORD_NESTING)
        stop_at_limit(p, field->at, "structs nest more than %d levels deep", MAX_RECORD_NESTING);
    if (!share_word(record, field)) {
        uint64_t alignment = packed_alignment(field->type);
        field->slot = record->slots.count;
        vec_push(p->arena, &record->slots, field);
        field->packed_offset = align_up(record->size, alignment);
        record->size = align_up(record->size, alignment) + packed_size(field->type);
        record->alignment = alignment > record->alignment ? alignment : record->alignment;
    }
    vec_push(p->arena, &record->fields, field);
    record->is_word_closed = false;
    field->first_leaf = record->leaf_count;
    record->leaf_count += leaf_count(field->type);
    record->nested_fields += 1 + (inner ? inner->nested_fields : 0);
    if (record->nested_fields > MAX_NESTED_FIELDS)
        stop_at_limit(p, field->at, "the struct has more than %d members, with those of its members",
                      MAX_NESTED_FIELDS);
    record->has_objects |= contains_objects(field->type);
    record->has_long_vectors |= contains_long_vectors(field->type);
    record->has_spirv_types |= contains_spirv_types(field->type);
    record->has_numbers |= contains_numbers(field->type);
    if (record->leaf_count > MAX_LEAVES)
        stop_at_limit(p, field->at, "the struct has more than %d components", MAX_LEAVES);
}

void finish_record(Record *record) {
    record->size = align_up(record->size, record->alignment);
    record->is_being_defined = false;
    record->is_complete = true;
}

static void parse_base_class(Parser *p, Record *record) {
    if (next_is_word(p, "public") || next_is_word(p, "private") || next_is_word(p, "protected"))
        error_at(p, advance(p), "HLSL has no access specifiers");
    Specifiers specifiers = parse_specifiers(p, NULL);
    Variable *base = new_variable(p, &specifiers, NULL, STORAGE_FIELD);
    if (is_unknown(base->type) || !require_complete(p, base->at, base->type))
        return;
    if (base->type->kind != TYPE_STRUCT) {
        error_at(p, base->at, "'%s' cannot be a base class", spell(p, base->type));
        return;
    }
    if (base->type->record->is_interface)
        return;
    if (record->fields.count)
        error_at(p, base->at, "a struct can have only one base class");
    base->is_base_class = true;
    base->name = base->type->record->name;
    add_field(p, record, base);
    vec_push(p->arena, &record->scope->imports, base->type->record->scope);
}

void add_anonymous_member(Parser *p, const Specifiers *specifiers) {
    Scope *scope = declaration_scope(p);
    const Type *type = specifiers->type;
    if (scope->kind != SCOPE_RECORD || !type || type->kind != TYPE_STRUCT || type->record->name)
        return;
    Variable *member = new_variable(p, specifiers, NULL, STORAGE_FIELD);
    member->is_anonymous = true;
    member->name =
        intern_name(p->unit->lexer, arena_printf(p->arena, "unnamed%u", scope->record->fields.count));
    add_field(p, scope->record, member);
    vec_push(p->arena, &scope->imports, type->record->scope);
}

static void read_waiting_methods(Parser *p) {
    FunctionVec methods = p->waiting_methods;
    p->waiting_methods = (FunctionVec){0};
    vec_each(method, &methods) {
        Position after = p->at;
        parse_function_body(p, *method);
        p->at = after;
    }
}

void parse_record_definition(Parser *p, Record *record) {
    Position outer = p->at;
    jump_to(p, outer.token, record->scope);
    record->is_being_defined = true;
    if (record->name)
        declare(p, record->scope,
                (Symbol){SYMBOL_TYPE, .name = record->name, .at = record->at, .instance_of = record->template,
                         .type = record->type});
    if (accept(p, TOKEN_COLON))
        do
            parse_base_class(p, record);
        while (accept(p, TOKEN_COMMA));
    p->open_records++;
    expect(p, TOKEN_LEFT_BRACE);
    parse_declarations_until(p, TOKEN_RIGHT_BRACE);
    expect(p, TOKEN_RIGHT_BRACE);
    finish_record(record);
    if (--p->open_records == 0)
        read_waiting_methods(p);
    outer.token = p->at.token;
    outer.syntax_error = p->at.syntax_error;
    p->at = outer;
}

static Record *declared_record(const Symbol *symbol) {
    while (symbol && symbol->kind != SYMBOL_TYPE)
        symbol = symbol->next;
    return symbol ? symbol->type->record : NULL;
}

static bool next_starts_body(const Parser *p, uint32_t ahead) {
    return peek(p, ahead)->kind == TOKEN_LEFT_BRACE || peek(p, ahead)->kind == TOKEN_COLON;
}

static void declare_record(Parser *p, Record *record) {
    declare(p, declaration_scope(p),
            (Symbol){SYMBOL_TYPE, .name = record->name, .at = record->at, .type = record->type});
}

// The record that `struct NAME` names without defining it here, or NULL if it is new.
static Record *parse_record_reference(Parser *p) {
    if (!next_is(p, TOKEN_IDENTIFIER) || next_starts_body(p, 1) || peek(p, 1)->kind == TOKEN_SEMICOLON)
        return NULL;
    const Symbol *symbol = peek_name(p).symbol;
    Record *record = declared_record(symbol);
    if (record && record->name != symbol->name && !symbol->is_parameter)
        error_at(p, p->at.token, "'%s' is a typedef, and takes no keyword before it", symbol->name->text);
    if (record)
        parse_name(p);
    return record;
}

const Type *parse_record(Parser *p) {
    const Token *keyword = advance(p);
    const Attribute *attributes = parse_attributes(p, NULL);
    Record *record = parse_record_reference(p);
    if (!record) {
        const Token *name = next_starts_body(p, 0) ? NULL : expect_identifier(p);
        record = name ? declared_record(find_declared(declaration_scope(p), name->name)) : NULL;
        if (!record || (next_starts_body(p, 0) && (record->is_complete || record->is_being_defined))) {
            record = new_record(p, name ? name->name : NULL, name ? name : keyword, p->at.scope);
            declare_record(p, record);
        }
    }
    if (next_starts_body(p, 0) && !record->is_complete && !record->is_being_defined) {
        record->attributes = attributes;
        record->is_class = keyword->kind == TOKEN_CLASS;
        record->is_interface = keyword->kind == TOKEN_INTERFACE;
        parse_record_definition(p, record);
    }
    return record->type;
}

static void parse_enumerators(Parser *p, Record *record) {
    Scope *outer = p->at.scope, *home = declaration_scope(p);
    p->at.scope = record->scope;
    int64_t value = 0;
    while (before(p, TOKEN_RIGHT_BRACE)) {
        const Token *name = expect_identifier(p);
        if (!name)
            break;
        if (accept(p, TOKEN_ASSIGN))
            parse_integer(p, "an enumerator's value", &value);
        Constant constant =
            convert_constant((Constant){.bits = (uint64_t)value}, BASE_INT64, record->type->base);
        Symbol symbol = {SYMBOL_CONSTANT, .name = name->name, .at = name,
                         .constant = constant_expr(p, name, record->type, constant)};
        declare(p, record->scope, symbol);
        vec_push(p->arena, &record->enumerators, constant);
        record->is_unsigned_in_c &= value >= 0;
        if (!record->is_scoped)
            declare(p, home, symbol);
        value = (int64_t)((uint64_t)value + 1);
        if (!accept(p, TOKEN_COMMA))
            break;
    }
    p->at.scope = outer;
    expect(p, TOKEN_RIGHT_BRACE);
}

static Base parse_underlying_type(Parser *p) {
    const Token *at = p->at.token;
    const Type *type = accept(p, TOKEN_COLON) ? parse_type(p) : &error_type;
    if (type->kind == TYPE_SCALAR && !has_float_base(type))
        return type->base;
    if (!is_unknown(type))
        error_at(p, at, "an enum's type must be an integer, not '%s'", spell(p, type));
    return BASE_INT;
}

const Type *parse_enum(Parser *p) {
    const Token *keyword = advance(p);
    require_version(p, keyword, HLSL_2017, "enums");
    bool is_scoped = accept(p, TOKEN_CLASS) || accept(p, TOKEN_STRUCT);
    Record *record = parse_record_reference(p);
    if (record)
        return record->type;
    const Token *name = next_starts_body(p, 0) ? NULL : expect_identifier(p);
    bool has_type = is_scoped || p->at.token->kind == TOKEN_COLON;
    Base base = parse_underlying_type(p);
    record = name ? declared_record(find_declared(declaration_scope(p), name->name)) : NULL;
    if (!record || record->is_complete || record->type->kind != TYPE_ENUM) {
        record =
            new_record_of(p, TYPE_ENUM, base, name ? name->name : NULL, name ? name : keyword, p->at.scope);
        declare_record(p, record);
    }
    if (accept(p, TOKEN_LEFT_BRACE)) {
        record->is_scoped = is_scoped;
        record->is_unsigned_in_c = !has_type;
        parse_enumerators(p, record);
        record->is_complete = true;
    }
    return record->type;
}
