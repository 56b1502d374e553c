// Gives local variables and parameters their places. One that never changes needs no memory.
#include "frontends/hlsl/emit/inline_spirv.h"

enum { MAX_COPIED_LEAVES = 64 }; // anything larger in a read-only buffer is read where it is used

static Place claim(Emitter *e, const Variable *variable, Place place) {
    place.is_temporary = false;
    place.is_precise = variable->qualifiers & QUALIFIER_PRECISE;
    place.owner = e->frame;
    note_variable(e, place.variable, variable);
    return place;
}

Place allocate_variable(Emitter *e, const Variable *variable, const Type *type) {
    return claim(e, variable, new_place(e, type, variable->name ? variable->name->text : ""));
}

static bool can_stand_for(const Emitter *e, const Variable *variable, const Place *source, bool may_alias) {
    if (variable->is_modified || variable->may_be_jumped || variable->qualifiers & QUALIFIER_PRECISE)
        return false;
    if (source->kind == PLACE_STAGE)
        return variable->needs_reference || source->awaits_vertex || source->type->kind == TYPE_OBJECT;
    if (is_long_vector(source->type)) // an index at run time needs it in memory
        return false;
    if (is_single_value(source->type))
        return !e->keeps_variables || !is_numeric(source->type);
    if (source->kind == PLACE_BUFFER && source->is_read_only)
        return source->type->kind == TYPE_ARRAY || leaf_count(source->type) > MAX_COPIED_LEAVES;
    return !source->is_temporary && (source->is_read_only || may_alias);
}

Place initialize_variable(Emitter *e, const Variable *variable, Place source, bool may_alias) {
    if (source.kind == PLACE_STAGE && is_single_value(source.type) && !variable->needs_reference)
        source = snapshot(e, source);
    if (can_stand_for(e, variable, &source, may_alias))
        return is_single_value(source.type) && source.kind != PLACE_STAGE ? snapshot(e, source) : source;
    bool needs_own = variable->may_be_jumped || variable->qualifiers & QUALIFIER_PRECISE ||
                     e->keeps_variables || variable->attributes;
    if (source.is_temporary && is_aggregate(source.type) && !source.is_read_only && !needs_own)
        return claim(e, variable, source);
    Place place = allocate_variable(e, variable, source.type);
    copy_place(e, place, source);
    return place;
}

LLVMValueRef new_ray_object(Emitter *e, const Type *type) {
    Module *module = e->module;
    if (is_object(type, OBJECT_HIT))
        return build_nullary_op(module, OP_HIT_NOP, module->i32);
    LLVMValueRef flags[] = {const_i32(module, type->length & ~RAY_QUERY_ALLOWS_MICROMAPS),
                            const_i32(module, 1)};
    return build_op_array(module, OP_RAY_QUERY, module->handle_type, flags,
                          type->length & RAY_QUERY_ALLOWS_MICROMAPS ? 2 : 1);
}

void create_ray_objects(Emitter *e, Place place) {
    const Type *type = place.type;
    if (!contains_objects(type) || is_resource(innermost_element(type)) || !spend_work(e, 1))
        return;
    if (is_object(type, OBJECT_RAY_QUERY) || is_object(type, OBJECT_HIT))
        store_place(e, place, new_ray_object(e, type));
    for (uint32_t i = 0; type->kind == TYPE_ARRAY && i < type->length && !e->has_stopped; i++)
        create_ray_objects(e, indexed_place(e, place, const_i32(e->module, i)));
    for (uint32_t slot = 0; type->kind == TYPE_STRUCT && slot < type->record->slots.count; slot++)
        create_ray_objects(e, slot_place(e, place, slot));
}

static Place with_table_name(Emitter *e, const Variable *variable, Place place) {
    if (e->module->options->checks && place.kind == PLACE_VALUE && place.type->kind == TYPE_ARRAY &&
        variable->name)
        map_put(e->arena, &e->table_names, place.base, variable->name->text);
    return place;
}

Place variable_place(Emitter *e, const Variable *variable) {
    if (variable->storage > STORAGE_PARAMETER)
        return with_table_name(e, variable, global_place(e, variable));
    Place *place = &e->frame->variables[variable->index];
    if (!place->kind) // a switch jumped over its declaration, or its own initializer reads it
        *place = allocate_variable(e, variable, variable->type);
    return with_table_name(e, variable, *place);
}

void emit_declaration(Emitter *e, const Variable *variable) {
    if (variable->storage == STORAGE_STATIC) {
        emit_static_declaration(e, variable);
        return;
    }
    Place *place = &e->frame->variables[variable->index];
    note_vulkan_requirements(e, variable->attributes);
    if (variable->initializer) {
        Place source = emit_place(e, variable->initializer);
        move_to_token(e, variable->at);
        *place = initialize_variable(e, variable, source, false);
    } else {
        *place = allocate_variable(e, variable, variable->type);
        create_ray_objects(e, *place);
        // Otherwise a variable that is set piece by piece would seem to live from round to round.
        if (e->open_loops && is_numeric(variable->type))
            store_place(e, *place, LLVMGetUndef(value_llvm_type(e, variable->type)));
    }
    describe_variable(e, variable, place);
}
