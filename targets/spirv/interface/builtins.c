#include "targets/spirv/interface/builtins.h"

#include <string.h>

enum {
    VS = 1 << STAGE_VERTEX,
    HS = 1 << STAGE_HULL,
    DS = 1 << STAGE_DOMAIN,
    GS = 1 << STAGE_GEOMETRY,
    PS = 1 << STAGE_PIXEL,
    MS = 1 << STAGE_MESH,
    GROUPS = MS | 1 << STAGE_COMPUTE | 1 << STAGE_AMPLIFICATION,
    MIDDLE = HS | DS | GS,
};

#define DRAW_PARAMETER(id) \
    {id, SCALAR_U32, 1, 0, SpvCapabilityDrawParameters, "SPV_KHR_shader_draw_parameters", 13}
#define EARLY_LAYER(id) \
    {id, SCALAR_U32, 1, 0, SpvCapabilityShaderViewportIndexLayerEXT, "SPV_EXT_shader_viewport_index_layer"}
#define SHADING_RATE(id) \
    {id, SCALAR_U32, 1, 0, SpvCapabilityFragmentShadingRateKHR, "SPV_KHR_fragment_shading_rate"}

// The first row that fits holds.
static const struct {
    SystemValue value;
    unsigned inputs, outputs; // of which stages
    Builtin builtin;
} SYSTEM_VALUES[] = {
    {SV_POSITION, PS, 0, {SpvBuiltInFragCoord, SCALAR_F32, 4}},
    {SV_POSITION, MIDDLE, VS | MIDDLE | MS, {SpvBuiltInPosition, SCALAR_F32, 4}},
    {SV_CLIP_DISTANCE,
     MIDDLE | PS,
     VS | MIDDLE | MS,
     {SpvBuiltInClipDistance, SCALAR_F32, 1, 1, SpvCapabilityClipDistance}},
    {SV_CULL_DISTANCE,
     MIDDLE | PS,
     VS | MIDDLE | MS,
     {SpvBuiltInCullDistance, SCALAR_F32, 1, 1, SpvCapabilityCullDistance}},
    {SV_VERTEX_ID, VS, 0, {SpvBuiltInVertexIndex, SCALAR_U32, 1}},
    {SV_INSTANCE_ID, VS, 0, {SpvBuiltInInstanceIndex, SCALAR_U32, 1}},
    {SV_START_VERTEX_LOCATION, VS, 0, DRAW_PARAMETER(SpvBuiltInBaseVertex)},
    {SV_START_INSTANCE_LOCATION, VS, 0, DRAW_PARAMETER(SpvBuiltInBaseInstance)},
    {SV_RENDER_TARGET_ARRAY_INDEX, 0, VS | DS, EARLY_LAYER(SpvBuiltInLayer)},
    {SV_RENDER_TARGET_ARRAY_INDEX, PS, GS, {SpvBuiltInLayer, SCALAR_U32, 1, 0, SpvCapabilityGeometry}},
    {SV_RENDER_TARGET_ARRAY_INDEX, 0, MS, {SpvBuiltInLayer, SCALAR_U32, 1}},
    {SV_VIEWPORT_ARRAY_INDEX, 0, VS | DS, EARLY_LAYER(SpvBuiltInViewportIndex)},
    {SV_VIEWPORT_ARRAY_INDEX,
     PS,
     GS | MS,
     {SpvBuiltInViewportIndex, SCALAR_U32, 1, 0, SpvCapabilityMultiViewport}},
    {SV_OUTPUT_CONTROL_POINT_ID, HS, 0, {SpvBuiltInInvocationId, SCALAR_U32, 1}},
    {SV_GS_INSTANCE_ID, GS, 0, {SpvBuiltInInvocationId, SCALAR_U32, 1}},
    {SV_DOMAIN_LOCATION, DS, 0, {SpvBuiltInTessCoord, SCALAR_F32, 3}},
    {SV_TESS_FACTOR, DS, HS, {SpvBuiltInTessLevelOuter, SCALAR_F32, 1, 4}},
    {SV_INSIDE_TESS_FACTOR, DS, HS, {SpvBuiltInTessLevelInner, SCALAR_F32, 1, 2}},
    {SV_PRIMITIVE_ID, PS, 0, {SpvBuiltInPrimitiveId, SCALAR_U32, 1, 0, SpvCapabilityGeometry}},
    {SV_PRIMITIVE_ID, MIDDLE, GS | MS, {SpvBuiltInPrimitiveId, SCALAR_U32, 1}},
    {SV_SAMPLE_INDEX, PS, 0, {SpvBuiltInSampleId, SCALAR_U32, 1, 0, SpvCapabilitySampleRateShading}},
    {SV_IS_FRONT_FACE, PS, 0, {SpvBuiltInFrontFacing, SCALAR_BOOL, 1}},
    {SV_COVERAGE, PS, PS, {SpvBuiltInSampleMask, SCALAR_U32, 1, 1}},
    {SV_INNER_COVERAGE,
     PS,
     0,
     {SpvBuiltInFullyCoveredEXT, SCALAR_BOOL, 1, 0, SpvCapabilityFragmentFullyCoveredEXT,
      "SPV_EXT_fragment_fully_covered"}},
    {SV_DEPTH, 0, PS, {SpvBuiltInFragDepth, SCALAR_F32, 1}},
    {SV_DEPTH_LESS_EQUAL, 0, PS, {SpvBuiltInFragDepth, SCALAR_F32, 1}},
    {SV_DEPTH_GREATER_EQUAL, 0, PS, {SpvBuiltInFragDepth, SCALAR_F32, 1}},
    {SV_STENCIL_REF,
     0,
     PS,
     {SpvBuiltInFragStencilRefEXT, SCALAR_U32, 1, 0, SpvCapabilityStencilExportEXT,
      "SPV_EXT_shader_stencil_export"}},
    {SV_VIEW_ID,
     VS | MIDDLE | PS | MS,
     0,
     {SpvBuiltInViewIndex, SCALAR_U32, 1, 0, SpvCapabilityMultiView, "SPV_KHR_multiview", 13}},
    {SV_BARYCENTRICS,
     PS,
     0,
     {SpvBuiltInBaryCoordKHR, SCALAR_F32, 3, 0, SpvCapabilityFragmentBarycentricKHR,
      "SPV_KHR_fragment_shader_barycentric"}},
    {SV_SHADING_RATE, PS, 0, SHADING_RATE(SpvBuiltInShadingRateKHR)},
    {SV_SHADING_RATE, 0, VS | GS | MS, SHADING_RATE(SpvBuiltInPrimitiveShadingRateKHR)},
    {SV_CULL_PRIMITIVE, 0, MS, {SpvBuiltInCullPrimitiveEXT, SCALAR_BOOL, 1}},
    {SV_DISPATCH_THREAD_ID, GROUPS, 0, {SpvBuiltInGlobalInvocationId, SCALAR_U32, 3}},
    {SV_GROUP_ID, GROUPS, 0, {SpvBuiltInWorkgroupId, SCALAR_U32, 3}},
    {SV_GROUP_THREAD_ID, GROUPS, 0, {SpvBuiltInLocalInvocationId, SCALAR_U32, 3}},
    {SV_GROUP_INDEX, GROUPS, 0, {SpvBuiltInLocalInvocationIndex, SCALAR_U32, 1}},
};

static const struct {
    const char *name;
    unsigned inputs, outputs;
    Builtin builtin;
} NAMED[] = {
    {"PointSize", MIDDLE | PS, VS | MIDDLE | MS, {SpvBuiltInPointSize, SCALAR_F32, 1}},
    {"HelperInvocation", PS, 0, {SpvBuiltInHelperInvocation, SCALAR_BOOL, 1}},
    {"BaseVertex", VS, 0, DRAW_PARAMETER(SpvBuiltInBaseVertex)},
    {"BaseInstance", VS, 0, DRAW_PARAMETER(SpvBuiltInBaseInstance)},
    {"DrawIndex", VS | MS | 1 << STAGE_AMPLIFICATION, 0, DRAW_PARAMETER(SpvBuiltInDrawIndex)},
    {"DeviceIndex",
     ~0U,
     0,
     {SpvBuiltInDeviceIndex, SCALAR_U32, 1, 0, SpvCapabilityDeviceGroup, "SPV_KHR_device_group", 13}},
};

bool is_stage_input(Stage stage, const SignatureElement *element) {
    return element->direction == DIRECTION_INPUT ||
           (element->direction == DIRECTION_PATCH && stage == STAGE_DOMAIN);
}

// What the capability is depends on the version or the stage.
static Builtin adapt(const Writer *writer, Builtin builtin) {
    unsigned stage = 1U << writer->entry->stage;
    if (builtin.capability == SpvCapabilityShaderViewportIndexLayerEXT && writer->binary.version >= 15) {
        builtin.capability =
            builtin.id == SpvBuiltInLayer ? SpvCapabilityShaderLayer : SpvCapabilityShaderViewportIndex;
        builtin.extension = NULL;
    }
    if (builtin.id == SpvBuiltInPointSize && stage & MIDDLE)
        builtin.capability =
            stage == GS ? SpvCapabilityGeometryPointSize : SpvCapabilityTessellationPointSize;
    return builtin;
}

Builtin spelled_builtin(const Writer *writer, uint32_t id, bool is_input) {
    unsigned stage = 1U << writer->entry->stage;
    Builtin builtin = {(SpvBuiltIn)id};
    for (size_t i = COUNT_OF(SYSTEM_VALUES); i--;)
        if (SYSTEM_VALUES[i].builtin.id == id &&
            (is_input ? SYSTEM_VALUES[i].inputs : SYSTEM_VALUES[i].outputs) & stage)
            builtin = SYSTEM_VALUES[i].builtin;
    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        if (NAMED[i].builtin.id == id)
            builtin = NAMED[i].builtin;
    if (id == SpvBuiltInSamplePosition)
        builtin.capability = SpvCapabilitySampleRateShading;
    if (id == SpvBuiltInSubgroupSize ||
        (id >= SpvBuiltInNumSubgroups && id <= SpvBuiltInSubgroupLocalInvocationId))
        builtin.capability = SpvCapabilityGroupNonUniform;
    if (builtin.scalar != SCALAR_BOOL) // no other type can be wrong by how Kiln stores it
        builtin.scalar = SCALAR_VOID;
    return adapt(writer, builtin);
}

void need_builtin(Writer *writer, const Builtin *builtin) {
    if (builtin->capability)
        need_capability(&writer->binary, builtin->capability);
    if (builtin->extension)
        need_extension(&writer->binary, builtin->extension, builtin->core_version);
}

bool find_builtin(Writer *writer, const SignatureElement *element, Builtin *builtin) {
    Stage stage = writer->entry->stage;
    if (element->vulkan_builtin_id != UNSET) {
        *builtin = spelled_builtin(writer, element->vulkan_builtin_id, is_stage_input(stage, element));
        return true;
    }
    for (size_t i = 0; element->vulkan_builtin && i < COUNT_OF(NAMED); i++)
        if (strcmp(element->vulkan_builtin, NAMED[i].name) == 0 &&
            (is_stage_input(stage, element) ? NAMED[i].inputs : NAMED[i].outputs) & 1U << stage)
            return *builtin = adapt(writer, NAMED[i].builtin), true;
    if (element->vulkan_builtin)
        report_error(writer->module->diagnostics, element->location,
                     "the built-in '%s' is not supported as an %s of this stage", element->vulkan_builtin,
                     is_stage_input(stage, element) ? "input" : "output");
    // Between the middle stages, a primitive's id travels with each vertex like any other value.
    if (element->system_value == SV_PRIMITIVE_ID && element->is_per_vertex && stage != STAGE_MESH &&
        stage != STAGE_PIXEL)
        return false;
    for (size_t i = 0; i < COUNT_OF(SYSTEM_VALUES); i++) {
        unsigned stages = is_stage_input(stage, element) ? SYSTEM_VALUES[i].inputs : SYSTEM_VALUES[i].outputs;
        if (SYSTEM_VALUES[i].value == element->system_value && stages & 1U << stage) {
            *builtin = adapt(writer, SYSTEM_VALUES[i].builtin);
            if (builtin->id == SpvBuiltInBaryCoordKHR && element->is_noperspective)
                builtin->id = SpvBuiltInBaryCoordNoPerspKHR;
            return true;
        }
    }
    return false;
}
