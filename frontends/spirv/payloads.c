// The payload that a task shader hands to its mesh shaders. Until then it lies in the group's memory.
#include "frontends/spirv/reader.h"

static const DataType *describe(Reader *r, const Type *type) {
    spend(r, 1);
    if (type->llvm)
        return data_vector(r->arena, type->scalar, type->count);
    require(r, has_parts(type));
    if (type->element)
        return data_array(r->arena, describe(r, type->element), type->count);
    DataType *data = data_struct(r->arena, arena_printf(r->arena, "struct%u", type->id));
    for (uint32_t i = 0; i < type->count; i++)
        data_add_member(r->arena, data, member_name(r, type, i), describe(r, type->members[i]));
    return data;
}

// A payload of the IR is a struct, and Direct3D wants one even where the task has none.
static Place add_payload(Reader *r, const Type *type) {
    Interface *interface = &r->module->interface;
    DataType *whole = data_struct(r->arena, "Payload");
    data_add_member(r->arena, whole, "content",
                    type ? describe(r, type) : data_vector(r->arena, SCALAR_U32, 1));
    r->entry->payload = interface->resources.count;
    Resource *payload = interface_add_resource(r->arena, interface, "payload", RESOURCE_TASK_PAYLOAD);
    payload->type = whole;
    payload->location = r->entry->location;
    payload->is_incoming = r->entry->stage == STAGE_MESH;
    return (Place){PLACE_PAYLOAD, type, .resource = r->entry->payload, .path = longer_path(r, NULL, WORD(0))};
}

void declare_payload(Reader *r, const uint32_t *variable) {
    if (r->entry->stage == STAGE_MESH) {
        define_pointer(r, variable, add_payload(r, type_of(r, variable[1])->element));
        return;
    }
    declare_memory(r, variable);
    r->task_payload = *value_of(r, variable[2]).place;
}

LLVMValueRef access_payload(Reader *r, Place place, LLVMValueRef stored) {
    ValueVec operands = {0};
    vec_push(r->arena, &operands, build_handle(r->module, place.resource, NULL));
    if (stored)
        vec_push(r->arena, &operands, stored);
    append_path(r, &operands, place.path);
    return build_op_array(r->module, stored ? OP_BUFFER_STORE : OP_BUFFER_LOAD,
                          stored ? NULL : place.type->stored, operands.items, operands.count);
}

void dispatch_meshes(Reader *r) {
    Module *module = r->module;
    Place payload = add_payload(r, r->task_payload.type);
    if (payload.type) {
        build_op(module, OP_BARRIER, NULL, WORD(BARRIER_SYNC | BARRIER_GROUP_MEMORY));
        store_to(r, payload, load_from(r, r->task_payload));
    } else {
        access_payload(r, payload, WORD(0));
    }
    build_op(module, OP_DISPATCH_MESH, NULL,
             LLVMBuildLoad2(r->builder, vector_of(module->i32, AXES), r->task_groups, ""),
             build_handle(module, payload.resource, NULL));
}
