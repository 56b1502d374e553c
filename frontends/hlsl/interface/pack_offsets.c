// Finds members of a constant buffer that packoffset has put on top of each other.
#include "frontends/hlsl/interface/resources.h"

#include <stdlib.h>

typedef struct Span {
    uint32_t start, end;
    const Variable *variable;
} Span;

static int compare_spans(const void *left, const void *right) {
    const Span *first = left, *second = right;
    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    return (int)first->variable->index - (int)second->variable->index;
}

void check_pack_offsets(Emitter *e) {
    Vec(Span) *by_buffer = arena_alloc(e->arena, sizeof *by_buffer * e->module->interface.resources.count);
    vec_each(each, &e->unit->globals) {
        const Variable *variable = *each;
        uint32_t buffer = e->uniforms[variable->index].buffer, start = variable->pack_offset;
        if (start != UNSET && buffer != UNSET)
            vec_push(e->arena, &by_buffer[buffer],
                     (Span){start,
                            start + layout_of(&e->module->layouts, host_data_type(e, variable->type),
                                              LAYOUT_D3D_CONSTANT)
                                        ->size,
                            variable});
    }
    for (uint32_t buffer = 0; buffer < e->module->interface.resources.count; buffer++) {
        Span *spans = by_buffer[buffer].items;
        if (spans)
            qsort(spans, by_buffer[buffer].count, sizeof *spans, compare_spans);
        for (uint32_t i = 1; i < by_buffer[buffer].count; i++)
            if (spans[i].start < spans[i - 1].end)
                emit_error(e, spans[i].variable->at, "at its packoffset, '%s' overlaps '%s'",
                           spans[i].variable->name->text, spans[i - 1].variable->name->text);
    }
}
