// [clipplanes(a, b)] gives a vertex shader an SV_ClipDistance for each plane: its product with the position.
#include "frontends/hlsl/interface/entries.h"
#include "frontends/hlsl/interface/signatures.h"

#include <strings.h>

// The part of `value` that is the position; or no place.
static Place find_position(Emitter *e, const Variable *variable, Place value) {
    const char *semantic = variable->semantic ? variable->semantic->name->text : "";
    bool is_position = strcasecmp(semantic, "SV_Position") == 0 ||
                       strcasecmp(semantic, "SV_Position0") == 0 ||
                       (e->module->options->follows_direct3d_9 && strcasecmp(semantic, "POSITION") == 0);
    if (value.type->kind != TYPE_STRUCT)
        return is_position && value.type->kind == TYPE_VECTOR && value.type->columns == 4 ? value
                                                                                          : (Place){0};
    Place position = {0};
    vec_each(field, &value.type->record->fields)
        if (!position.kind)
            position = find_position(e, is_position ? variable : *field, field_place(e, value, *field));
    return position;
}

static Place distance_place(Emitter *e, const Token *at, uint32_t index) {
    Token semantic = *at;
    semantic.name = intern_name(e->unit->lexer, arena_printf(e->arena, "SV_ClipDistance%u", index));
    const Variable distance = {
        .name = semantic.name, .at = at, .type = hlsl_scalar(e->types, BASE_FLOAT), .semantic = &semantic};
    return stage_place(e, &distance, (Passage){DIRECTION_OUTPUT});
}

void emit_clip_distances(Emitter *e, const Frame *frame, Place result) {
    const Function *function = frame->function;
    const Attribute *planes = find_attribute(function->attributes, ATTRIBUTE_CLIP_PLANES);
    if (!planes || !planes->arguments.count)
        return;
    Place position = find_position(e, function->result, result);
    vec_each(parameter, &function->parameters)
        if (!position.kind && (*parameter)->qualifiers & QUALIFIER_OUT)
            position = find_position(e, *parameter, frame->variables[(*parameter)->index]);
    if (!position.kind || current_entry(e)->stage != STAGE_VERTEX) {
        emit_error(e, planes->at, "'clipplanes' needs a vertex shader that gives an SV_Position");
        return;
    }
    LLVMValueRef point = convert_components(e, load_place(e, position), position.type->base, BASE_FLOAT);
    for (uint32_t i = 0; i < planes->arguments.count; i++) {
        uint32_t errors = e->module->diagnostics->error_count;
        Place distance = distance_place(e, planes->at, i);
        if (errors == e->module->diagnostics->error_count)
            store_place(e, distance,
                        build_op(e->module, OP_DOT, e->module->f32, point,
                                 emit_number(e, planes->arguments.items[i])));
    }
}
