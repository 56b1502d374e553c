#include "tools/dxcompiler/reflected_resources.h"

#include "targets/dxil/program.h"
#include "tools/dxcompiler/objects.h"

#include <string.h>

const ReflectedBuffer *buffer_at(const ReflectedResources *self, uint32_t index) {
    return index < self->buffers.count ? self->buffers.items[index] : &NO_BUFFER;
}

const ReflectedBuffer *buffer_named(const ReflectedResources *self, const char *name) {
    vec_each(buffer, &self->buffers)
        if (name && strcmp((*buffer)->description.Name, name) == 0)
            return *buffer;
    return &NO_BUFFER;
}

HRESULT binding_at(const ReflectedResources *self, uint32_t index, D3D12_SHADER_INPUT_BIND_DESC *binding) {
    return GIVE_ITEM(self->bindings, index, binding);
}

HRESULT binding_named(const ReflectedResources *self, const char *name,
                      D3D12_SHADER_INPUT_BIND_DESC *binding) {
    uint32_t index = 0;
    while (index < self->bindings.count && (!name || strcmp(self->bindings.items[index].Name, name) != 0))
        index++;
    return name && index == self->bindings.count ? NOT_FOUND : binding_at(self, index, binding);
}

const void *variable_named(const ReflectedResources *self, const char *name) {
    const void *none = find_variable(&NO_BUFFER, name);
    vec_each(buffer, &self->buffers)
        if (find_variable(*buffer, name) != none)
            return find_variable(*buffer, name);
    return none;
}

static D3D_SHADER_INPUT_TYPE input_type(const Resource *resource) {
    static const D3D_SHADER_INPUT_TYPE types[][2] = {
        [RESOURCE_CONSTANT_BUFFER] = {D3D_SIT_CBUFFER},
        [RESOURCE_TEXTURE_BUFFER] = {D3D_SIT_TBUFFER},
        [RESOURCE_STRUCTURED_BUFFER] = {D3D_SIT_STRUCTURED, D3D_SIT_UAV_RWSTRUCTURED},
        [RESOURCE_RAW_BUFFER] = {D3D_SIT_BYTEADDRESS, D3D_SIT_UAV_RWBYTEADDRESS},
        [RESOURCE_TEXTURE] = {D3D_SIT_TEXTURE, D3D_SIT_UAV_RWTYPED},
        [RESOURCE_SAMPLER] = {D3D_SIT_SAMPLER},
        [RESOURCE_ACCELERATION_STRUCTURE] = {D3D_SIT_RTACCELERATIONSTRUCTURE},
        [RESOURCE_FEEDBACK_TEXTURE] = {D3D_SIT_UAV_FEEDBACKTEXTURE}};
    return resource->has_counter ? D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER
                                 : types[resource->kind][resource->is_writable];
}

static D3D_SRV_DIMENSION dimension_of(const Resource *resource) {
    static const D3D_SRV_DIMENSION shapes[] = {[SHAPE_BUFFER] = D3D_SRV_DIMENSION_BUFFER,
                                               [SHAPE_1D] = D3D_SRV_DIMENSION_TEXTURE1D,
                                               [SHAPE_2D] = D3D_SRV_DIMENSION_TEXTURE2D,
                                               [SHAPE_3D] = D3D_SRV_DIMENSION_TEXTURE3D,
                                               [SHAPE_CUBE] = D3D_SRV_DIMENSION_TEXTURECUBE};
    if (resource_is_buffer_of_rows(resource) || resource->kind == RESOURCE_SAMPLER ||
        resource->kind == RESOURCE_ACCELERATION_STRUCTURE)
        return D3D_SRV_DIMENSION_UNKNOWN;
    return (resource->is_multisampled ? D3D_SRV_DIMENSION_TEXTURE2DMS : shapes[resource->shape]) +
           resource->is_arrayed;
}

static D3D_RESOURCE_RETURN_TYPE texel_type(const Resource *texture) {
    Scalar scalar = texture->type->scalar;
    return texture->is_unorm          ? D3D_RETURN_TYPE_UNORM
           : texture->is_snorm        ? D3D_RETURN_TYPE_SNORM
           : scalar_size(scalar) == 8 ? D3D_RETURN_TYPE_UINT
           : scalar_is_float(scalar)  ? D3D_RETURN_TYPE_FLOAT
           : scalar_is_signed(scalar) ? D3D_RETURN_TYPE_SINT
                                      : D3D_RETURN_TYPE_UINT;
}

static void add_binding(ReflectedResources *reflection, const DxilReader *reader, const Resource *resource,
                        uint32_t id) {
    Arena *arena = &reflection->object.arena;
    bool is_open = resource->array_length == UNBOUNDED && resource->kind != RESOURCE_CONSTANT_BUFFER;
    D3D12_SHADER_INPUT_BIND_DESC binding = {
        arena_strdup(arena, resource->name), input_type(resource),
        resource->register_number,           is_open ? 0 : register_count(resource),
        .ReturnType = D3D_RETURN_TYPE_MIXED, .Dimension = dimension_of(resource),
        .Space = resource->register_space,   .uID = id};
    if (resource_is_buffer_of_rows(resource) || resource->kind == RESOURCE_SAMPLER)
        memset(&binding.ReturnType, 0, sizeof binding.ReturnType); // the enumeration has no name for none
    if (resource_is_buffer_of_rows(resource)) {
        binding.uFlags = D3D_SIF_USERPACKED;
    } else if (resource->kind == RESOURCE_SAMPLER) {
        binding.uFlags = resource->is_comparison ? D3D_SIF_COMPARISON_SAMPLER : 0;
    } else if (resource->kind == RESOURCE_TEXTURE) {
        binding.uFlags = (resource->type->columns - 1) * D3D_SIF_TEXTURE_COMPONENT_0;
        binding.ReturnType = texel_type(resource);
        binding.NumSamples = resource->is_multisampled ? resource->sample_count : UINT32_MAX;
    } else {
        binding.ReturnType =
            resource->kind == RESOURCE_ACCELERATION_STRUCTURE ? D3D_RETURN_TYPE_SINT : D3D_RETURN_TYPE_MIXED;
        binding.NumSamples = resource->kind == RESOURCE_RAW_BUFFER ? 0
                             : resource->type
                                 ? declared_size(reader, declared_struct(reader, resource, &(uint32_t){0}))
                                 : UINT32_MAX;
    }
    vec_push(arena, &reflection->bindings, binding);
}

void add_resources(ReflectedResources *reflection, const DxilReader *reader) {
    const Module *module = reader->module;
    static const RegisterClass buffer_order[] = {REGISTER_B, REGISTER_U, REGISTER_T};
    Arena *arena = &reflection->object.arena;
    for (size_t i = 0; i < COUNT_OF(part_order); i++) {
        uint32_t id = 0;
        vec_each(resource, &module->interface.resources)
            if (resource_register_class(resource) == part_order[i])
                add_binding(reflection, reader, resource, id++);
    }
    for (size_t i = 0; i < COUNT_OF(buffer_order); i++)
        vec_each(resource, &module->interface.resources)
            if (resource_register_class(resource) == buffer_order[i] &&
                resource_is_buffer_of_members(resource))
                vec_push(arena, &reflection->buffers, reflect_buffer(arena, reader, resource));
}
