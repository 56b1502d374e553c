// An entry point: its function, execution model and modes.
#include "targets/spirv/interface/stage_variables.h"

#include <string.h>

static const struct {
    SpvExecutionModel model;
    SpvCapability capability;
    const char *extension;
} STAGES[STAGE_COUNT] = {
    [STAGE_COMPUTE] = {SpvExecutionModelGLCompute, SpvCapabilityShader},
    [STAGE_NODE] = {SpvExecutionModelGLCompute, (SpvCapability)LATER_CAPABILITY_SHADER_ENQUEUE,
                    "SPV_AMDX_shader_enqueue"},
    [STAGE_VERTEX] = {SpvExecutionModelVertex, SpvCapabilityShader},
    [STAGE_PIXEL] = {SpvExecutionModelFragment, SpvCapabilityShader},
    [STAGE_GEOMETRY] = {SpvExecutionModelGeometry, SpvCapabilityGeometry},
    [STAGE_HULL] = {SpvExecutionModelTessellationControl, SpvCapabilityTessellation},
    [STAGE_DOMAIN] = {SpvExecutionModelTessellationEvaluation, SpvCapabilityTessellation},
    [STAGE_MESH] = {SpvExecutionModelMeshEXT, SpvCapabilityMeshShadingEXT, "SPV_EXT_mesh_shader"},
    [STAGE_AMPLIFICATION] = {SpvExecutionModelTaskEXT, SpvCapabilityMeshShadingEXT, "SPV_EXT_mesh_shader"},
    [STAGE_RAY_GENERATION] = {SpvExecutionModelRayGenerationKHR, SpvCapabilityRayTracingKHR,
                              "SPV_KHR_ray_tracing"},
    [STAGE_INTERSECTION] = {SpvExecutionModelIntersectionKHR, SpvCapabilityRayTracingKHR,
                            "SPV_KHR_ray_tracing"},
    [STAGE_ANY_HIT] = {SpvExecutionModelAnyHitKHR, SpvCapabilityRayTracingKHR, "SPV_KHR_ray_tracing"},
    [STAGE_CLOSEST_HIT] = {SpvExecutionModelClosestHitKHR, SpvCapabilityRayTracingKHR, "SPV_KHR_ray_tracing"},
    [STAGE_MISS] = {SpvExecutionModelMissKHR, SpvCapabilityRayTracingKHR, "SPV_KHR_ray_tracing"},
    [STAGE_CALLABLE] = {SpvExecutionModelCallableKHR, SpvCapabilityRayTracingKHR, "SPV_KHR_ray_tracing"},
};

static bool is_sized_at_launch(const EntryPoint *entry) {
    return entry->group_size_constants[0] != UNSET || entry->group_size_constants[1] != UNSET ||
           entry->group_size_constants[2] != UNSET;
}

// The WorkgroupSize built-in holds for every entry point of a module, so it serves only if all agree.
bool group_sizes_need_ids(const Interface *interface) {
    vec_each(entry, &interface->entries) {
        const EntryPoint *first = interface->entries.items;
        if (memcmp(entry->group_size_constants, first->group_size_constants,
                   sizeof first->group_size_constants) != 0)
            return true;
    }
    return false;
}

static void set_group_size(Writer *writer) {
    Binary *binary = &writer->binary;
    const uint32_t *size = writer->entry->group_size;
    if (!is_sized_at_launch(writer->entry)) {
        set_mode(writer, SpvExecutionModeLocalSize, size[0] + !size[0], size[1] + !size[1],
                 size[2] + !size[2]);
        return;
    }
    Id x = group_size_part(writer, 0), y = group_size_part(writer, 1), z = group_size_part(writer, 2);
    if (group_sizes_need_ids(&writer->module->interface)) {
        write_instruction(binary, SECTION_MODES, SpvOpExecutionModeId, writer->entry_id,
                          SpvExecutionModeLocalSizeId, x, y, z);
        return;
    }
    set_mode(writer, SpvExecutionModeLocalSize, 1, 1, 1);
    if (!writer->has_group_size_builtin)
        decorate(binary,
                 write_result(binary, SECTION_GLOBALS, SpvOpSpecConstantComposite,
                              vector_type(binary, uint_type(binary), 3), WORDS(x, y, z)),
                 SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
    writer->has_group_size_builtin = true;
}

// Direct3D makes quads of four threads in a row, or of two by two, and Vulkan does the same on request.
static void set_quad_layout(Writer *writer) {
    static const char KHRONOS[] = "SPV_KHR_compute_shader_derivatives",
                      NVIDIA[] = "SPV_NV_compute_shader_derivatives";
    const Options *options = writer->module->options;
    const uint32_t *size = writer->entry->group_size;
    bool is_linear = size[0] % 4 == 0 && size[1] == 1 && size[2] == 1,
         is_square = size[0] % 2 == 0 && size[1] % 2 == 0;
    bool uses_nvidia = extension_is_named(options, NVIDIA) && !extension_is_named(options, KHRONOS) &&
                       writer->entry->stage == STAGE_COMPUTE;
    const char *extension = uses_nvidia ? NVIDIA : KHRONOS;
    if (!writer->uses_derivatives) {
        // Shader model 6.6 defined the quads. Before it, and in a row, any four lanes in a row have served.
        bool is_defined = writer->module->interface.shader_model >= 66,
             is_allowed = extension_is_allowed(options, extension);
        if (!(is_square && (is_defined || is_allowed)) && !(is_linear && is_defined && is_allowed))
            return;
    } else if (!is_linear && !is_square) {
        report_error(
            writer->module->diagnostics, writer->entry->location,
            "derivatives need a group that is a row of a multiple of 4 threads, or is even in x and y");
    }
    need_extension(&writer->binary, extension, 0);
    need_capability(&writer->binary, is_linear ? SpvCapabilityComputeDerivativeGroupLinearNV
                                               : SpvCapabilityComputeDerivativeGroupQuadsNV);
    set_mode(writer,
             is_linear ? SpvExecutionModeDerivativeGroupLinearNV : SpvExecutionModeDerivativeGroupQuadsNV);
}

static void set_group_modes(Writer *writer) {
    const EntryPoint *entry = writer->entry;
    set_group_size(writer);
    if (writer->uses_derivatives || writer->uses_quads)
        set_quad_layout(writer);
    if (entry->stage == STAGE_MESH) {
        set_mode(writer, entry->output_primitive == PRIMITIVE_POINT  ? SpvExecutionModeOutputPoints
                         : entry->output_primitive == PRIMITIVE_LINE ? SpvExecutionModeOutputLinesEXT
                                                                     : SpvExecutionModeOutputTrianglesEXT);
        set_mode(writer, SpvExecutionModeOutputVertices, entry->max_vertices);
        set_mode(writer, SpvExecutionModeOutputPrimitivesEXT, entry->max_primitives);
    }
}

static bool has_ordered_view(const Writer *writer) {
    vec_each(resource, &writer->module->interface.resources)
        if (resource->is_used && resource->is_rasterizer_ordered)
            return writer->entry->stage == STAGE_PIXEL;
    return false;
}

static void set_pixel_modes(Writer *writer) {
    Binary *binary = &writer->binary;
    const EntryPoint *entry = writer->entry;
    bool runs_per_sample = false;
    set_mode(writer, SpvExecutionModeOriginUpperLeft);
    if (entry->early_depth_stencil || entry->post_depth_coverage)
        set_mode(writer, SpvExecutionModeEarlyFragmentTests);
    if (entry->post_depth_coverage) {
        need_capability(binary, SpvCapabilitySampleMaskPostDepthCoverage);
        need_extension(binary, "SPV_KHR_post_depth_coverage", 0);
        set_mode(writer, SpvExecutionModePostDepthCoverage);
    }
    vec_each(element, &entry->elements) {
        SystemValue value = element->system_value;
        runs_per_sample |= element->is_sample || value == SV_SAMPLE_INDEX;
        if (value == SV_DEPTH || value == SV_DEPTH_LESS_EQUAL || value == SV_DEPTH_GREATER_EQUAL)
            set_mode(writer, SpvExecutionModeDepthReplacing);
        if (value == SV_DEPTH_LESS_EQUAL || value == SV_DEPTH_GREATER_EQUAL)
            set_mode(writer,
                     value == SV_DEPTH_LESS_EQUAL ? SpvExecutionModeDepthLess : SpvExecutionModeDepthGreater);
        if (value == SV_STENCIL_REF)
            set_mode(writer, SpvExecutionModeStencilRefReplacingEXT);
    }
    if (has_ordered_view(writer)) {
        need_extension(binary, "SPV_EXT_fragment_shader_interlock", 0);
        need_capability(binary, runs_per_sample ? SpvCapabilityFragmentShaderSampleInterlockEXT
                                                : SpvCapabilityFragmentShaderPixelInterlockEXT);
        set_mode(writer, runs_per_sample ? SpvExecutionModeSampleInterlockOrderedEXT
                                         : SpvExecutionModePixelInterlockOrderedEXT);
    }
}

static void set_geometry_modes(Writer *writer) {
    static const SpvExecutionMode INPUTS[] = {
        [PRIMITIVE_POINT] = SpvExecutionModeInputPoints,
        [PRIMITIVE_LINE] = SpvExecutionModeInputLines,
        [PRIMITIVE_TRIANGLE] = SpvExecutionModeTriangles,
        [PRIMITIVE_LINE_ADJACENCY] = SpvExecutionModeInputLinesAdjacency,
        [PRIMITIVE_TRIANGLE_ADJACENCY] = SpvExecutionModeInputTrianglesAdjacency};
    const EntryPoint *entry = writer->entry;
    if (entry->input_primitive == PRIMITIVE_PATCH) {
        refuse(writer, "a geometry shader that takes a patch");
        return;
    }
    set_mode(writer, SpvExecutionModeOutputVertices, entry->max_vertices);
    set_mode(writer, SpvExecutionModeInvocations, entry->instance_count ? entry->instance_count : 1);
    set_mode(writer, INPUTS[entry->input_primitive]);
    set_mode(writer, entry->output_primitive == PRIMITIVE_TRIANGLE ? SpvExecutionModeOutputTriangleStrip
                     : entry->output_primitive == PRIMITIVE_LINE   ? SpvExecutionModeOutputLineStrip
                                                                   : SpvExecutionModeOutputPoints);
}

static void set_tessellation_modes(Writer *writer) {
    static const SpvExecutionMode DOMAINS[] = {[TESS_DOMAIN_ISOLINE] = SpvExecutionModeIsolines,
                                               [TESS_DOMAIN_TRIANGLE] = SpvExecutionModeTriangles,
                                               [TESS_DOMAIN_QUAD] = SpvExecutionModeQuads};
    static const SpvExecutionMode SPACINGS[] = {
        [PARTITIONING_INTEGER] = SpvExecutionModeSpacingEqual,
        [PARTITIONING_FRACTIONAL_ODD] = SpvExecutionModeSpacingFractionalOdd,
        [PARTITIONING_FRACTIONAL_EVEN] = SpvExecutionModeSpacingFractionalEven};
    static const SpvExecutionMode OUTPUTS[] = {[PRIMITIVE_POINT] = SpvExecutionModePointMode,
                                               [PRIMITIVE_TRIANGLE_CW] = SpvExecutionModeVertexOrderCw,
                                               [PRIMITIVE_TRIANGLE_CCW] = SpvExecutionModeVertexOrderCcw};
    const EntryPoint *entry = writer->entry;
    if (DOMAINS[entry->domain])
        set_mode(writer, DOMAINS[entry->domain]);
    if (entry->stage != STAGE_HULL)
        return;
    if (entry->partitioning == PARTITIONING_POW2)
        refuse(writer, "pow2 partitioning");
    if (SPACINGS[entry->partitioning])
        set_mode(writer, SPACINGS[entry->partitioning]);
    if (OUTPUTS[entry->output_primitive])
        set_mode(writer, OUTPUTS[entry->output_primitive]);
    set_mode(writer, SpvExecutionModeOutputVertices, entry->output_control_points);
}

static void set_modes(Writer *writer) {
    Binary *binary = &writer->binary;
    const Options *options = writer->module->options;
    switch (writer->entry->stage) {
    case STAGE_COMPUTE:
    case STAGE_NODE:
    case STAGE_MESH:
    case STAGE_AMPLIFICATION: set_group_modes(writer); break;
    case STAGE_PIXEL: set_pixel_modes(writer); break;
    case STAGE_GEOMETRY: set_geometry_modes(writer); break;
    case STAGE_HULL:
    case STAGE_DOMAIN: set_tessellation_modes(writer); break;
    default: break;
    }
    bool includes_helpers =
        writer->entry->stage == STAGE_PIXEL && writer->entry->wave_ops_include_helper_lanes;
    if (options->maximal_reconvergence || includes_helpers) {
        need_extension(binary, "SPV_KHR_maximal_reconvergence", 0);
        set_mode(writer, LATER_MODE_MAXIMALLY_RECONVERGES);
    }
    if (includes_helpers) {
        need_extension(binary, "SPV_KHR_quad_control", 0);
        need_capability(binary, LATER_CAPABILITY_QUAD_CONTROL);
        set_mode(writer, LATER_MODE_REQUIRE_FULL_QUADS);
    }
    set_float_modes(writer);
}

// The first control point's invocation runs the patch function, once all have written theirs.
static void write_patch_call(Writer *writer, Id patch_function) {
    Binary *binary = &writer->binary;
    Id call = new_id(binary), end = new_id(binary), zero = number_id(writer, 0);
    bool is_explicit = writer->has_memory_model; // GLSL450 orders the outputs at any barrier
    emit_void(writer, SpvOpControlBarrier, number_id(writer, SpvScopeWorkgroup),
              number_id(writer, is_explicit ? SpvScopeWorkgroup : SpvScopeInvocation),
              barrier_semantics(writer, is_explicit ? SpvMemorySemanticsOutputMemoryMask : 0));
    Id is_first = emit(writer, SpvOpIEqual, bool_type(binary),
                       load_builtin(writer, SpvBuiltInInvocationId, uint_type(binary)), zero);
    emit_void(writer, SpvOpSelectionMerge, end, SpvSelectionControlMaskNone);
    emit_void(writer, SpvOpBranchConditional, is_first, call, end);
    emit_void(writer, SpvOpLabel, call);
    emit(writer, SpvOpFunctionCall, void_type(binary), patch_function);
    emit_void(writer, SpvOpBranch, end);
    emit_void(writer, SpvOpLabel, end);
}

// For a body that needs code around it, however many returns it has.
static void write_wrapped(Writer *writer, const char *name) {
    Binary *binary = &writer->binary;
    const EntryPoint *entry = writer->entry;
    Id body = new_id(binary), patch = new_id(binary);
    write_function(writer, entry->function, body, arena_printf(writer->module->arena, "src.%s", entry->name));
    if (entry->patch_function)
        write_function(writer, entry->patch_function, patch, name_of(entry->patch_function));
    begin_function(writer, writer->entry_id, name);
    emit_void(writer, SpvOpLabel, new_id(binary));
    if (!entry->patch_function)
        write_words(binary, SECTION_CODE, SpvOpBeginInvocationInterlockEXT, NO_WORDS);
    emit(writer, SpvOpFunctionCall, void_type(binary), body);
    if (entry->patch_function)
        write_patch_call(writer, patch);
    else
        write_words(binary, SECTION_CODE, SpvOpEndInvocationInterlockEXT, NO_WORDS);
    write_words(binary, SECTION_CODE, SpvOpReturn, NO_WORDS);
    write_words(binary, SECTION_CODE, SpvOpFunctionEnd, NO_WORDS);
}

static void declare_unused_resources(Writer *writer) {
    const Options *options = writer->module->options;
    const Interface *interface = &writer->module->interface;
    vec_each(resource, &interface->resources) {
        uint32_t index = (uint32_t)(resource - interface->resources.items);
        bool is_kept = (options->preserve_bindings || options->keep_unused) && resource_is_bound(resource);
        if (is_kept || index == writer->entry->payload)
            use_variable(writer, main_variable(writer, resource));
    }
}

void write_entry_point(Writer *writer, const EntryPoint *entry) {
    Binary *binary = &writer->binary;
    const char *renamed = writer->module->options->spirv_entry_name,
               *name = renamed && writer->module->interface.entries.count == 1 ? renamed : entry->name;
    writer->entry = entry;
    writer->entry_id = new_id(binary);
    writer->interface = (WordVec){0};
    writer->builtins = (KeyMap){0};
    writer->uses_derivatives = writer->uses_quads = false;
    if (entry->stage == STAGE_LIBRARY) {
        write_export(writer);
        return;
    }
    bool is_nvidias = stage_has(entry->stage, RAY_PIPELINE) && uses_nvidia_rays(writer->module->options);
    need_capability(binary, is_nvidias ? SpvCapabilityRayTracingNV : STAGES[entry->stage].capability);
    if (STAGES[entry->stage].extension)
        need_extension(binary, is_nvidias ? "SPV_NV_ray_tracing" : STAGES[entry->stage].extension, 0);
    if (entry->stage == STAGE_NODE)
        declare_node(writer);
    plan_stage_variables(writer);
    declare_unused_resources(writer);
    if (entry->patch_function || has_ordered_view(writer))
        write_wrapped(writer, name);
    else
        write_function(writer, entry->function, writer->entry_id, name);
    set_modes(writer);
    write_with_text(binary, SECTION_ENTRY_POINTS, SpvOpEntryPoint,
                    WORDS(STAGES[entry->stage].model, writer->entry_id), name, WORDS_OF(writer->interface));
}
