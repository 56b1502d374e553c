// The namespace dx with its HitObject, and the arguments of RayQuery.
#include "frontends/hlsl/check/check.h"
#include "frontends/hlsl/intrinsics/intrinsic.h"

#include <string.h>

static const ObjectInfo hit_object = {"dx::HitObject", OBJECT_HIT};

const Type *hit_object_type(Parser *p) {
    return object_type(p->types, &hit_object, NULL, 0);
}

Symbol open_dx_namespace(Parser *p, const Name *name) {
    Scope *scope = new_scope(p, SCOPE_NAMESPACE, p->global_scope);
    scope->name = name;
    scope->intrinsics = reorder_intrinsics;
    declare(
        p, scope,
        (Symbol){SYMBOL_TYPE, .name = intern_name(p->unit->lexer, "HitObject"), .type = hit_object_type(p)});
    p->hit_scope = new_scope(p, SCOPE_NAMESPACE, scope);
    p->hit_scope->intrinsics = static_hit_methods;
    return (Symbol){SYMBOL_NAMESPACE, .scope = scope};
}

const Symbol *find_scoped_intrinsic(Parser *p, Scope *scope, const Name *name) {
    for (const Intrinsic *row = scope->intrinsics; row->name; row++)
        if (strcmp(row->name, name->text) == 0)
            return declare(p, scope, (Symbol){SYMBOL_INTRINSIC, .name = name, .intrinsic = row});
    return NULL;
}

const Type *instantiate_ray_query(Parser *p, const Token *at, const ObjectInfo *object,
                                  TemplateArguments arguments) {
    uint64_t flags[2] = {0};
    bool fits = arguments.count && arguments.count <= COUNT_OF(flags);
    for (uint32_t i = 0; fits && i < arguments.count; i++) {
        flags[i] = arguments.items[i].value;
        fits = !arguments.items[i].type;
    }
    if (!fits)
        error_at(p, at, "the template argument of 'RayQuery' must be a constant");
    else if (flags[0] >= RAY_QUERY_ALLOWS_MICROMAPS || flags[1] > 1)
        error_at(p, at, "'RayQuery' takes RAY_FLAG_* bits, and then RAYQUERY_FLAG_* bits");
    else if (flags[0] & RAY_FLAG_FORCE_TWO_STATES && !flags[1])
        error_at(p, at,
                 "RAY_FLAG_FORCE_OMM_2_STATE needs a query with RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS");
    else
        return object_type(p->types, object, NULL, flags[0] | flags[1] * RAY_QUERY_ALLOWS_MICROMAPS);
    return &error_type;
}
