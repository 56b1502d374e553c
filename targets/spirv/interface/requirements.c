// Capabilities and extensions tell most of it. The rest is in the rules of the specification's appendix
// on SPIR-V, which ask for features by what the instructions do.
#define SPV_ENABLE_UTILITY_CODE
#include "targets/spirv/interface/requirements.h"

#include "formats/spirv/block_rules.h"
#include "formats/spirv/instructions.h"
#include "formats/spirv/requirement_tables.h"
#include "ir/ops.h"

#include <string.h>

// The header has only an inline definition.
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum {
    TESSELLATION = 1 << STAGE_HULL | 1 << STAGE_DOMAIN,
    GEOMETRY = 1 << STAGE_GEOMETRY,
    BEFORE_RASTER = 1 << STAGE_VERTEX | TESSELLATION | GEOMETRY,
    PIXEL = 1 << STAGE_PIXEL,
    COMPUTE = 1 << STAGE_COMPUTE,
    MESH = 1 << STAGE_MESH,
    TASK = 1 << STAGE_AMPLIFICATION,
};

typedef struct Survey {
    Module *module;
    uint32_t vulkan_version, stages;
    const uint32_t **definitions; // by id
    StringVec names;
} Survey;

static bool is_listed(const Survey *survey, const char *wanted) {
    vec_each(name, &survey->names)
        if (strcmp(*name, wanted) == 0)
            return true;
    return false;
}

static void need(Survey *survey, const char *name) {
    if (name && !is_listed(survey, name))
        vec_push(survey->module->arena, &survey->names, name);
}

static void need_all(Survey *survey, Requirement requirement) {
    need(survey, requirement.feature);
    if (!requirement.core_version || survey->vulkan_version < requirement.core_version)
        need(survey, requirement.extension);
}

static void need_in(Survey *survey, uint32_t stages, const char *name) {
    if (survey->stages & stages)
        need(survey, name);
}

static void survey_capability(Survey *survey, SpvCapability capability) {
    need_all(survey, capability_requirement(capability));
    switch (capability) {
    case SpvCapabilityMultiView:
        need_in(survey, GEOMETRY, "multiviewGeometryShader");
        need_in(survey, TESSELLATION, "multiviewTessellationShader");
        need_in(survey, MESH, "multiviewMeshShader");
        break;
    case SpvCapabilityMeshShadingEXT:
        need_in(survey, MESH, "meshShader");
        need_in(survey, TASK, "taskShader");
        break;
    case SpvCapabilityRayTracingKHR:
    case SpvCapabilityRayQueryKHR:
        need_all(survey, (Requirement){"accelerationStructure", "VK_KHR_acceleration_structure"});
        break;
    case SpvCapabilityRayTraversalPrimitiveCullingKHR: // ray queries include it
        need_in(survey, ~(uint32_t)(BEFORE_RASTER | PIXEL | COMPUTE | MESH | TASK),
                "rayTraversalPrimitiveCulling");
        break;
    case SpvCapabilityComputeDerivativeGroupLinearNV:
    case SpvCapabilityComputeDerivativeGroupQuadsNV:
        need_in(survey, MESH | TASK, "meshAndTaskShaderDerivatives");
        break;
    case SpvCapabilityGroupNonUniform: need_in(survey, ~(uint32_t)COMPUTE, "subgroupSupportedStages"); break;
    case SpvCapabilityGroupNonUniformQuad:
        need_in(survey, ~(uint32_t)(COMPUTE | PIXEL), "subgroupQuadOperationsInAllStages");
        break;
    default: break;
    }
}

static void survey_extension(Survey *survey, const char *name) {
    Requirement requirement = extension_requirement(name);
    const char *vendor = strchr(name, '_');
    if (!requirement.extension && vendor)
        requirement.extension = arena_printf(survey->module->arena, "VK%s", vendor);
    need_all(survey, requirement);
}

static void survey_mode(Survey *survey, const uint32_t *mode) {
    static const char *const FLOAT_CONTROLS[] = {"DenormPreserve", "DenormFlushToZero",
                                                 "SignedZeroInfNanPreserve", "RoundingModeRTE",
                                                 "RoundingModeRTZ"};
    uint32_t control = mode[0] - SpvExecutionModeDenormPreserve;
    if (mode[0] == SpvExecutionModeLocalSizeId)
        need_all(survey, (Requirement){"maintenance4", "VK_KHR_maintenance4", 13});
    else if (control < COUNT_OF(FLOAT_CONTROLS))
        need(survey,
             arena_printf(survey->module->arena, "shader%sFloat%u", FLOAT_CONTROLS[control], mode[1]));
}

static void survey_builtin(Survey *survey, SpvBuiltIn builtin) {
    if (builtin == SpvBuiltInViewportIndex)
        need(survey, "multiViewport");
    if (builtin == SpvBuiltInShadingRateKHR)
        need(survey, "pipelineFragmentShadingRate");
    if (builtin == SpvBuiltInPrimitiveShadingRateKHR) {
        need(survey, "primitiveFragmentShadingRate");
        need_in(survey, MESH, "primitiveFragmentShadingRateMeshShader");
    }
}

// Inline SPIR-V may give any number for an id, so each of these may find an OpNop.
static const uint32_t *definition(const Survey *survey, uint32_t id) {
    static const uint32_t NOTHING[4] = {SpvOpNop};
    const uint32_t *header = survey->definitions[0];
    return id && id < header[BOUND_WORD] && survey->definitions[id] ? survey->definitions[id] : NOTHING;
}

static const uint32_t *type_of(const Survey *survey, uint32_t value) {
    return definition(survey, definition(survey, value)[1]);
}

static bool is(const uint32_t *instruction, SpvOp op) {
    return spirv_opcode(instruction) == op;
}

static void survey_atomic(Survey *survey, SpvOp op, uint32_t pointer) {
    const uint32_t *type = type_of(survey, pointer);
    if (!is(type, SpvOpTypePointer))
        return;
    const uint32_t *scalar = definition(survey, type[3]);
    const char *memory =
        type[2] == SpvStorageClassImage                                                            ? "Image"
        : type[2] == SpvStorageClassWorkgroup || type[2] == SpvStorageClassTaskPayloadWorkgroupEXT ? "Shared"
                                                                                                   : "Buffer";
    Arena *arena = survey->module->arena;
    if (is(scalar, SpvOpTypeInt) && scalar[2] == 64)
        need_all(survey, (Requirement){arena_printf(arena, "shader%sInt64Atomics", memory),
                                       "VK_KHR_shader_atomic_int64", 12});
    if (!is(scalar, SpvOpTypeFloat))
        return;
    bool is_extreme = op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT;
    const char *kind = is_extreme ? "MinMax" : op == SpvOpAtomicFAddEXT ? "Add" : "s";
    need(survey, arena_printf(arena, "shader%sFloat%uAtomic%s", memory, scalar[2], kind));
    need(survey,
         is_extreme || scalar[2] == 16 ? "VK_EXT_shader_atomic_float2" : "VK_EXT_shader_atomic_float");
}

static void survey_subgroup_type(Survey *survey, const uint32_t *type) {
    const uint32_t *scalar = is(type, SpvOpTypeVector) ? definition(survey, type[2]) : type;
    if ((is(scalar, SpvOpTypeInt) && scalar[2] != 32) || (is(scalar, SpvOpTypeFloat) && scalar[2] == 16))
        need_all(survey,
                 (Requirement){"shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types", 12});
}

// For an instruction with a type, a result and at least one operand.
static void survey_operation(Survey *survey, SpvOp op, const uint32_t *word) {
    if ((op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT ||
        op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT)
        survey_atomic(survey, op, word[3]);
    else if (op == SpvOpGroupNonUniformAllEqual && spirv_length(word) > 4)
        survey_subgroup_type(survey, type_of(survey, word[4]));
    else if (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap)
        survey_subgroup_type(survey, definition(survey, word[1]));
    else if (op == SpvOpReadClockKHR && is(definition(survey, word[3]), SpvOpConstant))
        need(survey,
             definition(survey, word[3])[3] == SpvScopeDevice ? "shaderDeviceClock" : "shaderSubgroupClock");
}

static void survey_instruction(Survey *survey, const uint32_t *word) {
    SpvOp op = spirv_opcode(word);
    uint32_t length = spirv_length(word);
    bool has_result = false, has_type = false;
    SpvHasResultAndType(op, &has_result, &has_type);
    uint32_t id = has_result && length > 1U + has_type ? word[1 + has_type] : 0;
    if (id && id < survey->definitions[0][BOUND_WORD] && !survey->definitions[id])
        survey->definitions[id] = word;
    if (has_type && length > 3)
        survey_operation(survey, op, word);
    else if (op == SpvOpCapability)
        survey_capability(survey, (SpvCapability)word[1]);
    else if (op == SpvOpExtension)
        survey_extension(survey, (const char *)(word + 1));
    else if (op == SpvOpExecutionMode || op == SpvOpExecutionModeId)
        survey_mode(survey, word + 2);
    else if (op == SpvOpDecorate && length > 3 && word[2] == SpvDecorationBuiltIn)
        survey_builtin(survey, (SpvBuiltIn)word[3]);
}

static void survey_binary(Survey *survey, Bytes binary) {
    const uint32_t *header = (const uint32_t *)binary.items;
    survey->definitions = arena_array(survey->module->arena, const uint32_t *, header[BOUND_WORD]);
    survey->definitions[0] = header; // no id is 0
    BlockRules blocks = {survey->module->arena, survey->definitions};
    bool is_in_code = false;
    each_spirv_instruction(at, header, binary.count / sizeof *header) {
        const uint32_t *word = header + at;
        survey_instruction(survey, word);
        is_in_code |= is(word, SpvOpFunction);
        if (!is_in_code)
            follow_block_rules(&blocks, word);
    }
    if (blocks.rule == BLOCKS_SCALAR)
        need_all(survey, (Requirement){"scalarBlockLayout", "VK_EXT_scalar_block_layout", 12});
    if (blocks.rule != BLOCKS_STANDARD)
        need_all(survey, (Requirement){NULL, "VK_KHR_relaxed_block_layout", 11});
    if (spirv_minor_version(header) == 4)
        need_all(survey, (Requirement){NULL, "VK_KHR_spirv_1_4", 12});
}

static Requirement dynamic_indexing(const Resource *array) {
    static const char EXTENSION[] = "VK_EXT_descriptor_indexing";
    switch (array->kind) {
    case RESOURCE_CONSTANT_BUFFER: return (Requirement){"shaderUniformBufferArrayDynamicIndexing"};
    case RESOURCE_ACCELERATION_STRUCTURE: return (Requirement){0};
    case RESOURCE_SAMPLER:
    case RESOURCE_TEXTURE: break;
    default: return (Requirement){"shaderStorageBufferArrayDynamicIndexing"};
    }
    if (array->kind == RESOURCE_TEXTURE && array->shape == SHAPE_SUBPASS)
        return (Requirement){"shaderInputAttachmentArrayDynamicIndexing", EXTENSION, 12};
    if (array->kind == RESOURCE_TEXTURE && array->shape == SHAPE_BUFFER)
        return (Requirement){array->is_writable ? "shaderStorageTexelBufferArrayDynamicIndexing"
                                                : "shaderUniformTexelBufferArrayDynamicIndexing",
                             EXTENSION, 12};
    return (Requirement){array->is_writable ? "shaderStorageImageArrayDynamicIndexing"
                                            : "shaderSampledImageArrayDynamicIndexing"};
}

static void survey_interface(Survey *survey) {
    Module *module = survey->module;
    bool declares_all = module->options->keep_unused || module->options->preserve_bindings;
    vec_each(resource, &module->interface.resources)
        if (resource->is_writable && resource_is_bound(resource) && (resource->is_used || declares_all)) {
            need_in(survey, PIXEL, "fragmentStoresAndAtomics");
            need_in(survey, BEFORE_RASTER, "vertexPipelineStoresAndAtomics");
        }
    ValueVec handles = calls_to(module, OP_HANDLE);
    vec_each(handle, &handles)
        if (handle_resource(module, *handle)->array_length &&
            !LLVMIsConstant(op_operand(*handle, HANDLE_INDEX)))
            need_all(survey, dynamic_indexing(handle_resource(module, *handle)));
    vec_each(entry, &module->interface.entries)
        if (entry->wave_size_min)
            need_all(survey, (Requirement){"subgroupSizeControl", "VK_EXT_subgroup_size_control", 13});
}

StringVec vulkan_requirements(Module *module, Bytes binary, uint32_t vulkan_version) {
    Survey survey = {module, vulkan_version};
    vec_each(entry, &module->interface.entries)
        survey.stages |= 1U << entry->stage;
    survey_binary(&survey, binary);
    survey_interface(&survey);
    return survey.names;
}

void record_vulkan_requirements(Module *module, Bytes binary, uint32_t vulkan_version) {
    Arena *arena = module->arena;
    uint32_t spirv_version = spirv_minor_version((const uint32_t *)binary.items);
    module->required_features = vulkan_requirements(module, binary, vulkan_version);
    vec_push(arena, &module->baselines, {"vulkan_version", arena_printf(arena, "1.%u", vulkan_version % 10)});
    vec_push(arena, &module->baselines, {"spirv_version", arena_printf(arena, "1.%u", spirv_version)});
}
