// Parses a whole source, or what is left of it.
#include "frontends/hlsl/check/check.h"

Parser *begin_parse(Unit *unit) {
    unit->types.arena = unit->arena;
    Parser *p = arena_new(unit->arena, Parser);
    *p = (Parser){.unit = unit,
                  .arena = unit->arena,
                  .nodes = unit->nodes,
                  .types = &unit->types,
                  .language = &unit->language,
                  .end = &vec_last(&unit->lexer->tokens)};
    p->builtin_scope = new_scope(p, SCOPE_NAMESPACE, NULL);
    p->global_scope = new_scope(p, SCOPE_NAMESPACE, p->builtin_scope);
    jump_to(p, unit->lexer->tokens.items, p->global_scope);
    return p;
}

void resume_parse(Parser *p) {
    p->end = &vec_last(&p->unit->lexer->tokens);
    p->last_name = (ResolvedName){0};
    p->is_kept = false;
    vec_each(warning, &p->warnings) {
        if (warning->name)
            (warning->is_lenient ? lenient_warning_at : warning_at)(p, warning->at, warning->name, "%s",
                                                                    warning->message);
        else
            note_at(p, warning->at, "%s", warning->message);
    }
    p->is_kept = true;
}

bool parse_declarations_before(Parser *p, uint32_t stop) {
    const Token *first = p->unit->lexer->tokens.items;
    while (before(p, TOKEN_END) && p->at.token - first < stop) {
        const Token *start = p->at.token;
        parse_declaration(p, NULL);
        recover(p, start);
        if (p->is_kept)
            vec_push(p->arena, &p->declaration_ends, (uint32_t)(p->at.token - first));
    }
    return !p->has_failed && !p->has_given_up;
}

void finish_parse(Parser *p) {
    parse_declarations_before(p, UINT32_MAX);
    read_wanted_bodies(p);
    note_late_references(p);
}
