// ID3D12ShaderReflection, from the interface that the DXIL front end reads.
#include "driver/compile.h"
#include "driver/option_table.h"
#include "frontends/dxil/frontend.h"
#include "targets/dxil/program.h"
#include "tools/dxcompiler/objects.h"
#include "tools/dxcompiler/reflected_buffers.h"

#include <ctype.h>
#include <string.h>

typedef struct Reflection {
    Object object;
    D3D12_SHADER_DESC description;
    Vec(ReflectedBuffer *) buffers;
    Vec(D3D12_SHADER_INPUT_BIND_DESC) bindings;
    Vec(D3D12_SIGNATURE_PARAMETER_DESC) parameters[SIGNATURE_COUNT];
    uint32_t group_size[3];
    uint64_t features;
    bool runs_per_sample;
} Reflection;

#define GIVE_ITEM(vec, index, to) \
    ((to) && (index) < (vec).count ? (*(to) = (vec).items[index], S_OK) : E_INVALIDARG)

static HRESULT describe_shader(const Reflection *self, D3D12_SHADER_DESC *description) {
    return GIVE_DESCRIPTION(true, self->description, description);
}

static const ReflectedBuffer *buffer_at(const Reflection *self, uint32_t index) {
    return index < self->buffers.count ? self->buffers.items[index] : &NO_BUFFER;
}

static const ReflectedBuffer *buffer_named(const Reflection *self, const char *name) {
    vec_each(buffer, &self->buffers)
        if (name && strcmp((*buffer)->description.Name, name) == 0)
            return *buffer;
    return &NO_BUFFER;
}

static HRESULT binding_at(const Reflection *self, uint32_t index, D3D12_SHADER_INPUT_BIND_DESC *binding) {
    return GIVE_ITEM(self->bindings, index, binding);
}

static HRESULT binding_named(const Reflection *self, const char *name,
                             D3D12_SHADER_INPUT_BIND_DESC *binding) {
    uint32_t index = 0;
    while (index < self->bindings.count && (!name || strcmp(self->bindings.items[index].Name, name) != 0))
        index++;
    return binding_at(self, index, binding);
}

static HRESULT input_at(const Reflection *self, uint32_t index, D3D12_SIGNATURE_PARAMETER_DESC *parameter) {
    return GIVE_ITEM(self->parameters[SIGNATURE_INPUT], index, parameter);
}

static HRESULT output_at(const Reflection *self, uint32_t index, D3D12_SIGNATURE_PARAMETER_DESC *parameter) {
    return GIVE_ITEM(self->parameters[SIGNATURE_OUTPUT], index, parameter);
}

static HRESULT patch_constant_at(const Reflection *self, uint32_t index,
                                 D3D12_SIGNATURE_PARAMETER_DESC *parameter) {
    return GIVE_ITEM(self->parameters[SIGNATURE_PATCH], index, parameter);
}

static const void *variable_named(const Reflection *self, const char *name) {
    const void *none = find_variable(&NO_BUFFER, name);
    vec_each(buffer, &self->buffers)
        if (find_variable(*buffer, name) != none)
            return find_variable(*buffer, name);
    return none;
}

// These counts belong to shader model 5.
static uint32_t no_count(void) {
    return 0;
}

static D3D_PRIMITIVE get_geometry_input(const Reflection *self) {
    return D3D12_SHVER_GET_TYPE(self->description.Version) == KIND_GEOMETRY ? self->description.InputPrimitive
                                                                            : D3D_PRIMITIVE_UNDEFINED;
}

static BOOL get_runs_per_sample(const Reflection *self) {
    return self->runs_per_sample;
}

static HRESULT get_feature_level(const Reflection *self, D3D_FEATURE_LEVEL *level) {
    (void)self;
    return GIVE_DESCRIPTION(true, D3D_FEATURE_LEVEL_12_0, level);
}

static uint32_t get_group_size(const Reflection *self, uint32_t *x, uint32_t *y, uint32_t *z) {
    uint32_t *const axes[] = {x, y, z}, threads = 1;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        if (axes[i])
            *axes[i] = self->group_size[i];
        threads *= self->group_size[i];
    }
    return threads;
}

static uint64_t get_features(const Reflection *self) {
    return self->features;
}

static const Method METHODS[] = {UNKNOWN_METHODS,
                                 METHOD(describe_shader),
                                 METHOD(buffer_at),
                                 METHOD(buffer_named),
                                 METHOD(binding_at),
                                 METHOD(input_at),
                                 METHOD(output_at),
                                 METHOD(patch_constant_at),
                                 METHOD(variable_named),
                                 METHOD(binding_named),
                                 METHOD(no_count),
                                 METHOD(no_count),
                                 METHOD(no_count),
                                 METHOD(no_count),
                                 METHOD(get_geometry_input),
                                 METHOD(get_runs_per_sample),
                                 METHOD(no_count),
                                 METHOD(get_feature_level),
                                 METHOD(get_group_size),
                                 METHOD(get_features)};
static const FacetClass CLASSES[] = {{METHODS, "5a58797d-a72c-478d-8ba2-efc6b0efe88e"}, {0}};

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
    if (resource->kind <= RESOURCE_TEXTURE_BUFFER || resource->kind == RESOURCE_SAMPLER ||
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

static void add_binding(Reflection *reflection, Module *module, const Resource *resource, uint32_t id) {
    Arena *arena = &reflection->object.arena;
    bool is_open = resource->array_length == UNBOUNDED && resource->kind != RESOURCE_CONSTANT_BUFFER;
    D3D12_SHADER_INPUT_BIND_DESC binding = {
        arena_strdup(arena, resource->name), input_type(resource),
        resource->register_number,           is_open ? 0 : register_count(resource),
        .ReturnType = D3D_RETURN_TYPE_MIXED, .Dimension = dimension_of(resource),
        .Space = resource->register_space,   .uID = id};
    if (resource->kind <= RESOURCE_TEXTURE_BUFFER || resource->kind == RESOURCE_SAMPLER)
        memset(&binding.ReturnType, 0, sizeof binding.ReturnType); // the enumeration has no name for none
    if (resource->kind <= RESOURCE_TEXTURE_BUFFER) {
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
                                 ? layout_element_stride(&module->layouts, resource->type, resource->layout)
                                 : UINT32_MAX;
    }
    vec_push(arena, &reflection->bindings, binding);
}

static void add_resources(Reflection *reflection, Module *module) {
    static const RegisterClass buffer_order[] = {REGISTER_B, REGISTER_U, REGISTER_T};
    Arena *arena = &reflection->object.arena;
    for (size_t i = 0; i < COUNT_OF(part_order); i++) {
        uint32_t id = 0;
        vec_each(resource, &module->interface.resources)
            if (resource_register_class(resource) == part_order[i])
                add_binding(reflection, module, resource, id++);
    }
    for (size_t i = 0; i < COUNT_OF(buffer_order); i++)
        vec_each(resource, &module->interface.resources)
            if (resource_register_class(resource) == buffer_order[i] &&
                resource->kind <= RESOURCE_STRUCTURED_BUFFER)
                vec_push(arena, &reflection->buffers, reflect_buffer(arena, &module->layouts, resource));
}

static void add_parameters(Reflection *reflection, uint32_t signature, const PackedElement *element,
                           const EntryPoint *entry) {
    Arena *arena = &reflection->object.arena;
    char *name = arena_strdup(arena, element->name);
    for (char *letter = name; *letter && element->kind != SV_NONE; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    bool is_input =
        signature == SIGNATURE_INPUT || (signature == SIGNATURE_PATCH && entry->stage == STAGE_DOMAIN);
    for (uint32_t i = 0; i < element->rows; i++) {
        PartRow row = describe_signature_row(element, i, entry->domain, is_input, UINT32_MAX);
        vec_push(arena, &reflection->parameters[signature],
                 (D3D12_SIGNATURE_PARAMETER_DESC){name, row.semantic_index, row.row, row.system_value,
                                                  row.component_type, row.mask, row.usage, row.stream,
                                                  row.minimum_precision});
    }
}

static void add_signatures(Reflection *reflection, const DxilReader *reader) {
    const EntryPoint *entry = reader->entry;
    Signatures signatures = build_signatures(reader->module, entry);
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++) {
        vec_each(element, &signatures.of[i]) {
            element->used_mask = reader->used_masks.items[element->source - entry->elements.items];
            add_parameters(reflection, i, element, entry);
        }
    }
    reflection->runs_per_sample =
        entry->stage == STAGE_PIXEL && runs_per_sample(&signatures.of[SIGNATURE_INPUT]);
}

static void describe_stage(D3D12_SHADER_DESC *description, const EntryPoint *entry) {
    if (entry->stage == STAGE_GEOMETRY) {
        description->GSOutputTopology = encode_primitive(GEOMETRY_OUTPUT, entry->output_primitive);
        description->GSMaxOutputVertexCount = entry->max_vertices;
        description->InputPrimitive = geometry_input(entry);
        description->cGSInstanceCount = entry->instance_count;
    } else if (entry->stage == STAGE_HULL) {
        description->InputPrimitive = INPUT_PRIMITIVE_PATCH_BASE + entry->input_control_points;
        description->cControlPoints = entry->output_control_points;
        description->HSOutputPrimitive = encode_primitive(TESSELLATOR_OUTPUT, entry->output_primitive);
        description->HSPartitioning = (D3D_TESSELLATOR_PARTITIONING)entry->partitioning;
    } else if (entry->stage == STAGE_DOMAIN) {
        description->cControlPoints = entry->input_control_points;
    }
    description->TessellatorDomain = (D3D_TESSELLATOR_DOMAIN)entry->domain;
}

static Reflection *new_reflection(const DxilReader *reader) {
    Module *module = reader->module;
    const EntryPoint *entry = reader->entry;
    Reflection *reflection = new_object(sizeof *reflection, CLASSES);
    add_resources(reflection, module);
    add_signatures(reflection, reader);
    memcpy(reflection->group_size, entry->group_size, sizeof reflection->group_size);
    reflection->features = feature_bits(reader->flags) |
                           (entry->early_depth_stencil ? D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL : 0);
    ValueVec ident = node_items(module, item_at(named_nodes(module, module->llvm, "llvm.ident"), 0));
    ValueVec counters = node_items(module, item_at(named_nodes(module, module->llvm, "dx.counters"), 0));
    reflection->description = (D3D12_SHADER_DESC){
        .Version = program_version(shader_kind(entry->stage), module->interface.shader_model % 10),
        .Creator = arena_strdup(&reflection->object.arena, text_of_node(module, item_at(ident, 0))),
        .ConstantBuffers = reflection->buffers.count,
        .BoundResources = reflection->bindings.count,
        .InputParameters = reflection->parameters[SIGNATURE_INPUT].count,
        .OutputParameters = reflection->parameters[SIGNATURE_OUTPUT].count,
        .PatchConstantParameters = reflection->parameters[SIGNATURE_PATCH].count,
    };
    for (uint32_t i = 0; i < counters.count; i += 2)
        if (strcmp(text_of_node(module, counters.items[i]), "insts") == 0)
            reflection->description.InstructionCount = number_at(counters, i + 1);
    describe_stage(&reflection->description, entry);
    return reflection;
}

HRESULT reflect_part(const ContainerPart *part, const GUID *id, void **result) {
    Compilation compilation;
    compilation_open(&compilation);
    Request request = default_request(IN_LIBRARY);
    compilation.module =
        (Module){&compilation.arena, &compilation.sources, &compilation.diagnostics, &request.options};
    module_open(&compilation.module);
    DxilReader reader = read_dxil_interface(&compilation.module, part);
    *result = NULL;
    HRESULT status = reader.has_failed ? E_INVALIDARG : hand_over(new_reflection(&reader), id, result);
    compilation_close(&compilation);
    return status;
}
