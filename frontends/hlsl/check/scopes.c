// Declares names in scopes, and looks them up.
#include "frontends/hlsl/check/check.h"

const Symbol unknown_symbol = {.kind = SYMBOL_UNKNOWN};

// Nothing is declared in a block once it has ended.
static Arena *arena_for(const Parser *p, ScopeKind kind) {
    return kind == SCOPE_BLOCK ? p->nodes : p->arena;
}

Scope *new_scope(Parser *p, ScopeKind kind, Scope *parent) {
    Scope *scope = arena_new(arena_for(p, kind), Scope);
    scope->kind = kind;
    scope->parent = parent;
    return scope;
}

Scope *declaration_scope(const Parser *p) {
    Scope *scope = p->at.scope;
    while (scope->kind == SCOPE_TEMPLATE)
        scope = scope->parent;
    return scope;
}

StringVec scope_path(Arena *arena, const Scope *scope) {
    StringVec path = scope->parent ? scope_path(arena, scope->parent) : (StringVec){0};
    if (scope->name)
        vec_push(arena, &path, scope->name->text);
    return path;
}

bool is_callable(const Symbol *symbol) {
    return symbol->kind >= SYMBOL_FUNCTION;
}

const Symbol *find_declared(const Scope *scope, const Name *name) {
    return map_get(&scope->symbols, name);
}

static const Symbol *join_overloads(Parser *p, const Symbol *first, const Symbol *rest) {
    for (; first && is_callable(first); first = first->next) {
        Symbol *copy = arena_copy(p->arena, first, sizeof *first);
        copy->next = rest;
        rest = copy;
    }
    return rest;
}

const Symbol *find_member(Parser *p, Scope *scope, const Name *name) {
    const Symbol *found = find_declared(scope, name);
    if (!found && (scope == p->builtin_scope || scope == p->vulkan_scope))
        return find_builtin_name(p, scope, name);
    if (!found && scope->intrinsics)
        found = find_scoped_intrinsic(p, scope, name);
    if (!scope->imports.count || scope->is_being_searched || (found && scope->kind == SCOPE_RECORD))
        return found;
    scope->is_being_searched = true; // namespaces may use each other
    vec_each(import, &scope->imports) {
        const Symbol *other = !found || is_callable(found) ? find_member(p, *import, name) : NULL;
        if (other && found != other)
            found = found ? join_overloads(p, other, found) : other;
    }
    scope->is_being_searched = false;
    return found;
}

const Symbol *find_symbol(Parser *p, const Name *name) {
    for (Scope *scope = p->at.scope; scope; scope = scope->parent) {
        const Symbol *symbol = find_member(p, scope, name);
        if (symbol)
            return symbol;
    }
    return NULL;
}

static bool is_record_name(const Symbol *symbol) {
    return symbol->kind == SYMBOL_TYPE && symbol->type->record && symbol->type->record->name == symbol->name;
}

static bool may_share_name(const Symbol *earlier, const Symbol *later) {
    if (is_callable(earlier) && is_callable(later))
        return true;
    if (earlier->kind == SYMBOL_TYPE && later->kind == SYMBOL_TYPE)
        return earlier->type->plain == later->type->plain;
    return is_record_name(earlier) && (later->kind == SYMBOL_VARIABLE || is_callable(later));
}

Symbol *declare(Parser *p, Scope *scope, Symbol symbol) {
    Symbol *declared = arena_copy(arena_for(p, scope->kind), &symbol, sizeof symbol);
    if (!symbol.name)
        return declared;
    if (scope != p->builtin_scope && takes_builtin_name(p, scope, declared))
        error_at(p, symbol.at, "'%s' is the name of a built-in type", symbol.name->text);
    const Symbol *earlier = find_declared(scope, symbol.name);
    if (earlier && !may_share_name(earlier, declared)) {
        error_at(p, symbol.at, "redefinition of '%s'", symbol.name->text);
        note_at(p, earlier->at, "the earlier definition is here");
        return declared;
    }
    declared->next = earlier;
    declared->earlier_count = earlier ? earlier->earlier_count + 1 : 0;
    if (declared->earlier_count == MAX_OVERLOADS)
        stop_at_limit(p, symbol.at, "'%s' has more than %d overloads", symbol.name->text, MAX_OVERLOADS);
    map_put(arena_for(p, scope->kind), &scope->symbols, symbol.name, declared);
    p->last_name.start = NULL;
    return declared;
}
