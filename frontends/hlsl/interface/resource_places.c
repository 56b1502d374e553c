// The places of what the host or another stage provides: uniforms, heap elements and payloads.
#include "frontends/hlsl/interface/resources.h"

static Place resources_place(Emitter *e, const Type *type, uint32_t resource) {
    if (type->kind != TYPE_ARRAY)
        return value_place(type, build_handle(e->module, resource, NULL));
    return (Place){.kind = PLACE_RESOURCES, .is_read_only = true, .type = type, .resource = resource};
}

static Place numbers_place(Emitter *e, const Variable *variable) {
    const Uniform *uniform = &e->uniforms[variable->index];
    if (uniform->buffer == UNSET)
        return (Place){.type = variable->type};
    Place place = buffer_place(variable->type, NULL, true);
    place.is_uniform = true;
    // Members share the handle, under the key of their buffer's content.
    const void *key = e->module->interface.resources.items[uniform->buffer].type;
    place.base = uniform->member == UNSET ? NULL : map_get(&e->body->globals, key);
    if (!place.base)
        place.base = build_handle(e->module, uniform->buffer, NULL);
    if (uniform->member == UNSET)
        return place;
    map_put(e->arena, &e->body->globals, key, place.base);
    return extend_path(e, place, const_i32(e->module, uniform->member), variable->type);
}

Place uniform_place(Emitter *e, const Variable *variable) {
    const Type *type = variable->type;
    uint32_t first = e->uniforms[variable->index].first_resource;
    if (find_attribute(variable->attributes, ATTRIBUTE_VK_CONSTANT_ID))
        return value_place(type, build_op(e->module, OP_SPEC_CONSTANT, value_llvm_type(e, type),
                                          const_i32(e->module, first)));
    return is_resource(innermost_element(type)) ? resources_place(e, type, first)
                                                : numbers_place(e, variable);
}

static void assemble_parts(Emitter *e, Place to, Place numbers, uint32_t *next_resource) {
    const Type *type = to.type;
    if (!contains_objects(type))
        copy_place(e, to, numbers);
    else if (is_resource(innermost_element(type)))
        copy_place(e, to, resources_place(e, type, (*next_resource)++));
    else if (type->kind == TYPE_STRUCT)
        for (uint32_t slot = 0; slot < type->record->slots.count; slot++)
            assemble_parts(e, slot_place(e, to, slot), slot_place(e, numbers, slot), next_resource);
    else if (type->kind == TYPE_ARRAY)
        for (uint32_t i = 0; i < type->length && spend_work(e, 1); i++)
            assemble_parts(e, indexed_place(e, to, const_i32(e->module, i)),
                           indexed_place(e, numbers, const_i32(e->module, i)), next_resource);
}

Place assemble_uniform(Emitter *e, const Variable *variable) {
    uint32_t next_resource = e->uniforms[variable->index].first_resource;
    Place place = new_place(e, variable->type, variable->name->text);
    if (next_resource != UNSET || variable->is_writable_uniform)
        assemble_parts(e, place, numbers_place(e, variable), &next_resource);
    place.is_temporary = false;
    place.is_read_only = !variable->is_writable_uniform;
    return place;
}

LLVMValueRef heap_handle(Emitter *e, const Expr *element) {
    const uintptr_t key[] = {(uintptr_t)element->type, element->is_coherent, element->is_reorder_coherent};
    uint32_t number = keymap_get_number(&e->heap_resources, key, sizeof key);
    if (!number) {
        const char *name =
            is_object(element->type, OBJECT_SAMPLER) ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap";
        Resource *resource = add_object_resource(e, element->type, name, element->at);
        resource->is_from_heap = true;
        resource->is_coherent = element->is_coherent;
        resource->is_reorder_coherent = element->is_reorder_coherent;
        resource->array_length = UNBOUNDED;
        number = e->module->interface.resources.count;
        keymap_put_number(e->arena, &e->heap_resources, key, sizeof key, number);
    }
    LLVMValueRef index = emit_number(e, element->left);
    move_to_token(e, element->at);
    return build_handle(e->module, number - 1, index);
}

LLVMValueRef passed_handle(Emitter *e, const Type *type, LLVMValueRef handle) {
    uint32_t number = keymap_get_number(&e->heap_resources, &type, sizeof type);
    if (!number) {
        Resource *resource = add_object_resource(e, type, type_spelling(e->arena, type), e->at);
        resource->is_from_heap = resource->is_passed = true;
        resource->array_length = UNBOUNDED;
        number = e->module->interface.resources.count;
        keymap_put_number(e->arena, &e->heap_resources, &type, sizeof type, number);
    }
    return build_op(e->module, OP_PASSED_HANDLE, e->module->handle_type, const_i32(e->module, number - 1),
                    handle);
}

uint32_t add_payload(Emitter *e, ResourceKind kind, const Type *type, const char *name) {
    if (contains_objects(type))
        emit_error(e, e->at, "a payload cannot hold objects");
    if (contains_long_vectors(type) && kind != RESOURCE_TASK_PAYLOAD)
        emit_error(e, e->at, "a payload or hit attributes cannot hold vectors of over 4 components");
    const DataType *data = host_data_type(e, type);
    Resource *resource = interface_add_resource(e->arena, &e->module->interface, name, kind);
    resource->location = locate_token(e, e->at);
    resource->type = data;
    resource->is_writable = true;
    return e->module->interface.resources.count - 1;
}

uint32_t sent_payload(Emitter *e, ResourceKind kind, const Type *type) {
    const uintptr_t key[] = {(uintptr_t)type->plain, kind};
    uint32_t number = keymap_get_number(&e->body->payloads, key, sizeof key);
    if (!number) {
        number = 1 + add_payload(e, kind, type, type_spelling(e->arena, type));
        keymap_put_number(e->arena, &e->body->payloads, key, sizeof key, number);
    }
    return number - 1;
}

Place payload_place(Emitter *e, uint32_t resource, const Type *type) {
    Place place = buffer_place(type, build_handle(e->module, resource, NULL), false);
    place.is_payload = true;
    return place;
}

LLVMValueRef record_type_handle(Emitter *e, const Type *object) {
    bool is_writable = !is_object(object, OBJECT_NODE_INPUT) || object->object->flags & OBJECT_WRITABLE;
    const uintptr_t key[] = {(uintptr_t)object->element, RESOURCE_NODE_RECORD, is_writable};
    uint32_t number = keymap_get_number(&e->body->payloads, key, sizeof key);
    if (!number) {
        number = 1 + add_payload(e, RESOURCE_NODE_RECORD, object->element,
                                 type_spelling(e->arena, object->element));
        vec_last(&e->module->interface.resources).is_writable = is_writable;
        keymap_put_number(e->arena, &e->body->payloads, key, sizeof key, number);
    }
    return build_handle(e->module, number - 1, NULL);
}

Place record_place(Emitter *e, const Type *records, LLVMValueRef ticket, LLVMValueRef index) {
    const Type *type = records->element;
    Place place =
        buffer_place(type, record_type_handle(e, records), !(records->object->flags & OBJECT_WRITABLE));
    return extend_path(e, extend_path(e, place, ticket, type), index, type);
}
