// The variables of resources, and pointers into them.
#include "targets/spirv/interface/bindings.h"
#include "targets/spirv/interface/builtins.h"

#include <ctype.h>
#include <string.h>

ResourceState *resource_state(Writer *writer, const Resource *resource) {
    return &writer->resources[resource - writer->module->interface.resources.items];
}

Id descriptor_type(Writer *writer, const Resource *resource) {
    Binary *binary = &writer->binary;
    switch (resource->kind) {
    case RESOURCE_SAMPLER: return shared_global(binary, SpvOpTypeSampler, 0, NO_WORDS);
    case RESOURCE_ACCELERATION_STRUCTURE: return acceleration_structure_type(writer);
    case RESOURCE_FEEDBACK_TEXTURE: return refuse(writer, "sampler feedback");
    case RESOURCE_TEXTURE:
        if (is_combined(resource))
            return shared_global(binary, SpvOpTypeSampledImage, 0, WORDS(image_type(writer, resource)));
        return image_type(writer, resource);
    default:
        return has_layout(resource) ? block_type(writer, resource, SCALAR_U32)
                                    : data_type_id(writer, resource->type, resource);
    }
}

static void need_descriptor_indexing(Writer *writer, SpvCapability capability) {
    need_capability(&writer->binary, capability);
    need_extension(&writer->binary, "SPV_EXT_descriptor_indexing", 15);
}

static Variable declare_descriptor(Writer *writer, const Resource *resource, Id type, const char *name,
                                   uint32_t set, uint32_t binding) {
    Binary *binary = &writer->binary;
    if (resource->array_length == UNBOUNDED) {
        need_descriptor_indexing(writer, SpvCapabilityRuntimeDescriptorArray);
        type = shared_global(binary, SpvOpTypeRuntimeArray, 0, WORDS(type));
    } else if (resource->array_length) {
        type = array_type(binary, type, resource->array_length);
    }
    Variable variable = declare_variable(writer, storage_of(writer, resource), type, name);
    if (takes_descriptor(resource)) {
        decorate(binary, variable.id, SpvDecorationDescriptorSet, set);
        decorate(binary, variable.id, SpvDecorationBinding, binding);
    }
    if ((resource->is_coherent || resource->is_rasterizer_ordered) && !writer->has_memory_model)
        decorate(binary, variable.id, SpvDecorationCoherent);
    if (resource->may_alias)
        decorate(binary, variable.id, SpvDecorationAliased);
    return variable;
}

// Its HLSL type as dxc spells it: "rwtexture2d:<unorm float4>".
static const char *user_type(Arena *arena, const Resource *resource) {
    char *name = arena_strdup(arena, !resource->is_append   ? resource_type_name(arena, resource)
                                     : resource->is_consume ? "ConsumeStructuredBuffer"
                                                            : "AppendStructuredBuffer");
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower(*letter);
    if (!resource->type || resource->kind == RESOURCE_RAW_BUFFER || resource->is_cbuffer_block ||
        resource->has_default_texel)
        return name;
    const char *element = data_type_name(arena, resource->type), *range = resource->is_unorm   ? "unorm "
                                                                          : resource->is_snorm ? "snorm "
                                                                                               : "";
    if (resource->sample_count)
        return arena_printf(arena, "%s:<%s%s,%u>", name, range, element, resource->sample_count);
    return arena_printf(arena, "%s:<%s%s%s>", name, range, element, strchr(element, '>') ? " " : "");
}

static void describe_user_type(Writer *writer, const Resource *resource, Id variable) {
    static const char EXTENSION[] = "SPV_GOOGLE_user_type", STRINGS[] = "SPV_GOOGLE_hlsl_functionality1";
    const Options *options = writer->module->options;
    if (!options->reflect_semantics || !extension_is_allowed(options, EXTENSION) ||
        (writer->binary.version < 14 && !extension_is_allowed(options, STRINGS)) ||
        !takes_descriptor(resource) || resource->kind == RESOURCE_SAMPLER ||
        resource->kind == RESOURCE_SPIRV_DESCRIPTOR || resource->holds_sampler || resource->kernel != UNSET ||
        strcmp(resource->name, "$Globals") == 0)
        return;
    need_extension(&writer->binary, EXTENSION, 0);
    need_extension(&writer->binary, STRINGS, 14);
    write_with_text(&writer->binary, SECTION_DECORATIONS, SpvOpDecorateString,
                    WORDS(variable, SpvDecorationUserTypeGOOGLE), user_type(writer->module->arena, resource),
                    NO_WORDS);
}

Variable *main_variable(Writer *writer, const Resource *resource) {
    ResourceState *state = resource_state(writer, resource);
    if (state->main.id)
        return &state->main;
    state->type = descriptor_type(writer, resource);
    state->main = declare_descriptor(writer, resource, state->type, resource->name, resource->vulkan_set,
                                     resource->vulkan_binding);
    if (resource->kind == RESOURCE_TEXTURE && resource->type && scalar_is_minimal(resource->type->scalar))
        decorate(&writer->binary, state->main.id, SpvDecorationRelaxedPrecision);
    // Without an index it is the depth or stencil attachment of dynamic rendering.
    if (resource->kind == RESOURCE_TEXTURE && resource->shape == SHAPE_SUBPASS &&
        resource->input_attachment != UNSET)
        decorate(&writer->binary, state->main.id, SpvDecorationInputAttachmentIndex,
                 resource->input_attachment);
    if ((resource->kind == RESOURCE_RAY_PAYLOAD || resource->kind == RESOURCE_CALLABLE_DATA) &&
        uses_nvidia_rays(writer->module->options))
        decorate(&writer->binary, state->main.id, SpvDecorationLocation,
                 (uint32_t)(state - writer->resources));
    describe_user_type(writer, resource, state->main.id);
    decorate_as_spelled(writer, state->main.id, UNSET, &resource->decorations);
    vec_each(decoration, &resource->decorations)
        if (decoration->number == SpvDecorationBuiltIn && decoration->operands.count) {
            Builtin builtin = spelled_builtin(writer, (uint32_t)decoration->operands.items[0].value,
                                              resource->spirv_storage == SpvStorageClassInput);
            need_builtin(writer, &builtin);
        }
    return &state->main;
}

void declare_function_variables(Writer *writer, LLVMValueRef function) {
    Module *module = writer->module;
    bool has_any = false;
    vec_each(resource, &module->interface.resources)
        if (storage_of(writer, resource) == SpvStorageClassFunction) {
            resource_state(writer, resource)->main = (Variable){0}; // each function has its own
            has_any = true;
        }
    if (!has_any)
        return;
    each_instruction_in(handle, function) {
        const Resource *resource = handle_resource(module, handle);
        if (resource && storage_of(writer, resource) == SpvStorageClassFunction)
            main_variable(writer, resource);
    }
}

Variable *counter_variable(Writer *writer, const Resource *resource) {
    Binary *binary = &writer->binary;
    Variable *counter = &resource_state(writer, resource)->counter;
    if (counter->id)
        return counter;
    *counter = declare_descriptor(writer, resource, counter_block_type(writer),
                                  arena_printf(writer->module->arena, "counter.var.%s", resource->name),
                                  counter_set_of(resource), resource->vulkan_counter_binding);
    if (writer->module->options->reflect_semantics) {
        need_extension(binary, "SPV_GOOGLE_hlsl_functionality1", 14);
        write_instruction(binary, SECTION_DECORATIONS, SpvOpDecorateId, main_variable(writer, resource)->id,
                          SpvDecorationCounterBuffer, counter->id);
    }
    return counter;
}

Variable *wide_variable(Writer *writer, const Resource *resource) {
    Variable *wide = &resource_state(writer, resource)->wide;
    if (!wide->id) {
        *wide = declare_descriptor(writer, resource, block_type(writer, resource, SCALAR_U64), resource->name,
                                   resource->vulkan_set, resource->vulkan_binding);
        if (!resource->may_alias) {
            decorate(&writer->binary, wide->id, SpvDecorationAliased);
            decorate(&writer->binary, main_variable(writer, resource)->id, SpvDecorationAliased);
        }
    }
    return wide;
}

// The resource is marked as aliased.
Variable *narrow_variable(Writer *writer, const Resource *resource, uint32_t bits) {
    Variable *narrow = &resource_state(writer, resource)->narrow[bits == 16];
    if (!narrow->id)
        *narrow = declare_descriptor(writer, resource, narrow_block_type(writer, resource, bits),
                                     resource->name, resource->vulkan_set, resource->vulkan_binding);
    return narrow;
}

static SpvCapability nonuniform_capability(const Resource *resource) {
    if (resource->kind == RESOURCE_CONSTANT_BUFFER)
        return SpvCapabilityUniformBufferArrayNonUniformIndexing;
    if (resource->kind == RESOURCE_SAMPLER)
        return SpvCapabilitySampledImageArrayNonUniformIndexing;
    if (resource->kind != RESOURCE_TEXTURE)
        return resource->kind == RESOURCE_ACCELERATION_STRUCTURE
                   ? SpvCapabilityShaderNonUniform
                   : SpvCapabilityStorageBufferArrayNonUniformIndexing;
    if (resource->shape == SHAPE_SUBPASS)
        return SpvCapabilityInputAttachmentArrayNonUniformIndexing;
    if (resource->shape == SHAPE_BUFFER)
        return resource->is_writable ? SpvCapabilityStorageTexelBufferArrayNonUniformIndexing
                                     : SpvCapabilityUniformTexelBufferArrayNonUniformIndexing;
    return resource->is_writable ? SpvCapabilityStorageImageArrayNonUniformIndexing
                                 : SpvCapabilitySampledImageArrayNonUniformIndexing;
}

bool is_nonuniform(Writer *writer, LLVMValueRef handle) {
    return op_constant(handle, HANDLE_NONUNIFORM) && handle_resource(writer->module, handle)->array_length;
}

Id mark_nonuniform(Writer *writer, LLVMValueRef handle, Id id) {
    if (is_nonuniform(writer, handle)) {
        need_descriptor_indexing(writer, SpvCapabilityShaderNonUniform);
        need_capability(&writer->binary, nonuniform_capability(handle_resource(writer->module, handle)));
        decorate(&writer->binary, id, SpvDecorationNonUniform);
    }
    return id;
}

Id point_into(Writer *writer, LLVMValueRef handle, Variable *variable, Id pointee, Words path) {
    Arena *arena = writer->module->arena;
    WordVec operands = {0};
    vec_push(arena, &operands, use_variable(writer, variable));
    if (handle_resource(writer->module, handle)->array_length)
        vec_push(arena, &operands, operand_id(writer, handle, HANDLE_INDEX));
    for (size_t i = 0; i < path.count; i++)
        vec_push(arena, &operands, path.items[i]);
    Id pointer = variable->id;
    if (operands.count > 1)
        pointer = mark_nonuniform(writer, handle,
                                  write_result(&writer->binary, SECTION_CODE, SpvOpAccessChain,
                                               pointer_type(&writer->binary, variable->storage, pointee),
                                               WORDS_OF(operands)));
    return with_rules(writer, pointer, rules_of_resource(handle_resource(writer->module, handle)));
}

Id descriptor_pointer(Writer *writer, LLVMValueRef handle) {
    const Resource *resource = handle_resource(writer->module, handle);
    Variable *variable = main_variable(writer, resource);
    return point_into(writer, handle, variable, resource_state(writer, resource)->type, NO_WORDS);
}

// An image that is loaded once serves for the rest of its block.
Id load_descriptor(Writer *writer, LLVMValueRef handle) {
    ResourceState *state = resource_state(writer, handle_resource(writer->module, handle));
    if (state->loaded.handle != handle || state->loaded.node != writer->node) {
        Id pointer = descriptor_pointer(writer, handle);
        state->loaded.id = mark_nonuniform(writer, handle, emit(writer, SpvOpLoad, state->type, pointer));
        state->loaded.handle = handle;
        state->loaded.node = writer->node;
    }
    return state->loaded.id;
}

bool is_combined(const Resource *texture) {
    return texture->holds_sampler || texture->is_combined_sampler;
}
