// ID3D12ShaderReflection, from the interface that the DXIL front end reads.
#include "driver/compile.h"
#include "driver/option_table.h"
#include "frontends/dxil/frontend.h"
#include "support/platform/guest.h"
#include "targets/dxil/program.h"
#include "tools/dxcompiler/objects.h"
#include "tools/dxcompiler/reflected_resources.h"

#include <ctype.h>
#include <string.h>

typedef struct Reflection {
    ReflectedResources resources;
    D3D12_SHADER_DESC description;
    Vec(D3D12_SIGNATURE_PARAMETER_DESC) parameters[SIGNATURE_COUNT];
    uint32_t group_size[3];
    uint64_t features;
    bool runs_per_sample;
} Reflection;

static HRESULT describe_shader(const Reflection *self, D3D12_SHADER_DESC *description) {
    return GIVE_DESCRIPTION(true, self->description, description);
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

// It knows only 32-bit types, and one kind of factor for an isoline.
static void describe_as_reflection(PartRow *row, const PackedElement *element) {
    static const struct {
        uint8_t type, precision;
    } forms[COMPONENT_UNORM_F64 + 1] = {
        [COMPONENT_I1] = {D3D_REGISTER_COMPONENT_UINT32},
        [COMPONENT_I16] = {D3D_REGISTER_COMPONENT_SINT32, D3D_MIN_PRECISION_SINT_16},
        [COMPONENT_U16] = {D3D_REGISTER_COMPONENT_UINT32, D3D_MIN_PRECISION_UINT_16},
        [COMPONENT_I32] = {D3D_REGISTER_COMPONENT_SINT32},
        [COMPONENT_U32] = {D3D_REGISTER_COMPONENT_UINT32},
        [COMPONENT_F16] = {D3D_REGISTER_COMPONENT_FLOAT32, D3D_MIN_PRECISION_FLOAT_16},
        [COMPONENT_F32] = {D3D_REGISTER_COMPONENT_FLOAT32},
    };
    row->component_type = forms[element->component].type;
    row->minimum_precision = forms[element->component].precision;
    if (row->system_value == D3D_NAME_FINAL_LINE_DENSITY_TESSFACTOR)
        row->system_value = D3D_NAME_FINAL_LINE_DETAIL_TESSFACTOR;
}

static void add_parameters(Reflection *reflection, uint32_t signature, const PackedElement *element,
                           const EntryPoint *entry) {
    Arena *arena = &reflection->resources.object.arena;
    char *name = arena_strdup(arena, element->name);
    for (char *letter = name; *letter && element->kind != SV_NONE; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    bool is_input = signature == SIGNATURE_INPUT; // as in dxc, a domain shader's patch constants are not
    for (uint32_t i = 0; i < element->rows; i++) {
        PartRow row = describe_signature_row(element, i, entry->domain, is_input, UINT32_MAX);
        describe_as_reflection(&row, element);
        vec_push(arena, &reflection->parameters[signature],
                 (D3D12_SIGNATURE_PARAMETER_DESC){name, row.semantic_index, row.row, row.system_value,
                                                  row.component_type, row.mask, row.usage, row.stream,
                                                  row.minimum_precision});
    }
}

Signatures recorded_signatures(const DxilReader *reader) {
    Signatures signatures = build_signatures(reader->module, reader->entry);
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++)
        vec_each(element, &signatures.of[i])
            element->used_mask = reader->used_masks.items[element->source - reader->entry->elements.items];
    return signatures;
}

static void add_signatures(Reflection *reflection, const DxilReader *reader) {
    const EntryPoint *entry = reader->entry;
    Signatures signatures = recorded_signatures(reader);
    for (uint32_t i = 0; i < SIGNATURE_COUNT; i++)
        vec_each(element, &signatures.of[i])
            add_parameters(reflection, i, element, entry);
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

static void add_counter(D3D12_SHADER_DESC *to, const char *name, uint32_t count) {
    const struct {
        const char *name;
        UINT *field;
    } counters[] = {
        {"insts", &to->InstructionCount},
        {"branches", &to->DynamicFlowControlCount},
        {"floats", &to->FloatInstructionCount},
        {"ints", &to->IntInstructionCount},
        {"uints", &to->UintInstructionCount},
        {"tex_norm", &to->TextureNormalInstructions},
        {"tex_load", &to->TextureLoadInstructions},
        {"tex_cmp", &to->TextureCompInstructions},
        {"tex_bias", &to->TextureBiasInstructions},
        {"tex_grad", &to->TextureGradientInstructions},
        {"tex_store", &to->cTextureStoreInstructions},
        {"gs_cut", &to->CutInstructionCount},
        {"gs_emit", &to->EmitInstructionCount},
        {"barrier", &to->cBarrierInstructions},
        {"atomic", &to->cInterlockedInstructions},
    };
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        if (strcmp(name, counters[i].name) == 0)
            *counters[i].field = count;
    if (strncmp(name, "array_", strlen("array_")) == 0)
        *(strstr(name, "_bytes") ? &to->TempArrayCount : &to->ArrayInstructionCount) += count;
}

static Reflection *new_reflection(const DxilReader *reader) {
    Module *module = reader->module;
    const EntryPoint *entry = reader->entry;
    Reflection *reflection = new_object(sizeof *reflection, CLASSES);
    add_resources(&reflection->resources, reader);
    add_signatures(reflection, reader);
    memcpy(reflection->group_size, entry->group_size, sizeof reflection->group_size);
    reflection->features = feature_bits(reader->flags) |
                           (entry->early_depth_stencil ? D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL : 0);
    ValueVec ident = node_items(module, item_at(named_nodes(module, module->llvm, "llvm.ident"), 0));
    ValueVec counters = node_items(module, item_at(named_nodes(module, module->llvm, "dx.counters"), 0));
    reflection->description = (D3D12_SHADER_DESC){
        .Version = program_version(shader_kind(entry->stage), module->interface.shader_model % 10),
        .Creator = arena_strdup(&reflection->resources.object.arena, text_of_node(module, item_at(ident, 0))),
        .ConstantBuffers = reflection->resources.buffers.count,
        .BoundResources = reflection->resources.bindings.count,
        .InputParameters = reflection->parameters[SIGNATURE_INPUT].count,
        .OutputParameters = reflection->parameters[SIGNATURE_OUTPUT].count,
        .PatchConstantParameters = reflection->parameters[SIGNATURE_PATCH].count,
    };
    for (uint32_t i = 0; i < counters.count; i += 2)
        add_counter(&reflection->description, text_of_node(module, counters.items[i]),
                    number_at(counters, i + 1));
    describe_stage(&reflection->description, entry);
    return reflection;
}

typedef struct Call {
    const ContainerPart *program, *runtime_data;
    Compilation compilation;
    Object *result;
} Call;

static void reflect_program(void *user) {
    Call *call = user;
    Compilation *compilation = &call->compilation;
    Module *module = &compilation->module;
    Request request = default_request(IN_LIBRARY);
    *module =
        (Module){&compilation->arena, &compilation->sources, &compilation->diagnostics, &request.options};
    module_open(module);
    DxilReader reader = read_dxil_interface(module, call->program);
    call->result = reader.has_failed ? NULL
                   : reader.entry    ? &new_reflection(&reader)->resources.object
                                     : new_library_reflection(&reader, call->runtime_data);
    module_close(module);
}

HRESULT reflect_container(const Container *container, const GUID *id, void **result) {
    Call call = {find_part(container, find_part(container, "STAT")   ? "STAT"
                                      : find_part(container, "DXIL") ? "DXIL"
                                                                     : "ILDB"),
                 find_part(container, "RDAT")};
    *result = NULL;
    if (!call.program)
        return E_INVALIDARG;
    compilation_open(&call.compilation);
    EscapeReason reason = run_as_guest(reflect_program, &call);
    arena_free(&call.compilation.arena);
    return call.result ? hand_over(call.result, id, result)
           : reason    ? status_of_escape(reason)
                       : E_INVALIDARG;
}
