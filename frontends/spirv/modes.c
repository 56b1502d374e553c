// Chooses the entry point, and reads its execution modes into the interface.
#include "frontends/spirv/reader.h"

#include <string.h>

enum { LATER_MODE_QUAD_DERIVATIVES = 5088, LATER_MODE_FAST_MATH_DEFAULT = 6028, MOST_CONTROL_POINTS = 32 };

// STAGE_COUNT for one that is not read.
static Stage stage_of(uint32_t model) {
    switch (model) {
    case SpvExecutionModelVertex: return STAGE_VERTEX;
    case SpvExecutionModelTessellationControl: return STAGE_HULL;
    case SpvExecutionModelTessellationEvaluation: return STAGE_DOMAIN;
    case SpvExecutionModelGeometry: return STAGE_GEOMETRY;
    case SpvExecutionModelFragment: return STAGE_PIXEL;
    case SpvExecutionModelGLCompute: return STAGE_COMPUTE;
    case SpvExecutionModelTaskEXT: return STAGE_AMPLIFICATION;
    case SpvExecutionModelMeshEXT: return STAGE_MESH;
    default: return STAGE_COUNT;
    }
}

void choose_entry(Reader *r) {
    const Options *options = r->module->options;
    Bytes names = {0};
    uint32_t count = 0;
    vec_each(point, &r->entry_points) {
        const char *name = text_of(r, *point, 3);
        Stage stage = stage_of((*point)[1]);
        bytes_printf(r->arena, &names, "%s%s (%s)", names.count ? ", " : "", name,
                     stage == STAGE_COUNT ? "ray tracing" : stage_name(stage));
        if ((!options->entry || strcmp(options->entry, name) == 0) &&
            (!options->has_profile || options->stage == stage)) {
            r->entry_point = *point;
            count++;
        }
    }
    if (count != 1)
        refuse_module(r, "%s; the input has: %s",
                      count ? "choose one entry point with -E or -T" : "no entry point fits -E and -T",
                      names.count ? names.items : "none");
    Stage stage = stage_of(r->entry_point[1]);
    if (stage == STAGE_COUNT)
        refuse_module(r, "the stages of the ray tracing pipeline are not supported in SPIR-V input");
    r->entry = interface_add_entry(r->arena, &r->module->interface, text_of(r, r->entry_point, 3), stage);
    r->entry->location = r->location;
    if (stage_has(stage, MESH_PIPELINE))
        need_model(r, 65, "a mesh or task shader");
}

static bool read_primitive_mode(Reader *r, uint32_t mode) {
    EntryPoint *entry = r->entry;
    switch (mode) {
    case SpvExecutionModeInputPoints: return entry->input_primitive = PRIMITIVE_POINT;
    case SpvExecutionModeInputLines: return entry->input_primitive = PRIMITIVE_LINE;
    case SpvExecutionModeInputLinesAdjacency: return entry->input_primitive = PRIMITIVE_LINE_ADJACENCY;
    case SpvExecutionModeInputTrianglesAdjacency:
        return entry->input_primitive = PRIMITIVE_TRIANGLE_ADJACENCY;
    case SpvExecutionModeTriangles:
        if (entry->stage == STAGE_GEOMETRY)
            return entry->input_primitive = PRIMITIVE_TRIANGLE;
        return entry->domain = TESS_DOMAIN_TRIANGLE;
    case SpvExecutionModeQuads: return entry->domain = TESS_DOMAIN_QUAD;
    case SpvExecutionModeIsolines: return entry->domain = TESS_DOMAIN_ISOLINE;
    case SpvExecutionModeSpacingEqual: return entry->partitioning = PARTITIONING_INTEGER;
    case SpvExecutionModeSpacingFractionalEven: return entry->partitioning = PARTITIONING_FRACTIONAL_EVEN;
    case SpvExecutionModeSpacingFractionalOdd: return entry->partitioning = PARTITIONING_FRACTIONAL_ODD;
    case SpvExecutionModeVertexOrderCw:
    case SpvExecutionModeVertexOrderCcw:
        if (entry->output_primitive != PRIMITIVE_POINT)
            entry->output_primitive =
                mode == SpvExecutionModeVertexOrderCw ? PRIMITIVE_TRIANGLE_CW : PRIMITIVE_TRIANGLE_CCW;
        return true;
    case SpvExecutionModePointMode:
    case SpvExecutionModeOutputPoints: return entry->output_primitive = PRIMITIVE_POINT;
    case SpvExecutionModeOutputLineStrip:
    case SpvExecutionModeOutputLinesEXT: return entry->output_primitive = PRIMITIVE_LINE;
    case SpvExecutionModeOutputTriangleStrip:
    case SpvExecutionModeOutputTrianglesEXT: return entry->output_primitive = PRIMITIVE_TRIANGLE;
    default: return false;
    }
}

static void read_denormal_mode(Reader *r, bool preserves) {
    if (word(r, 3) == 32) {
        need_model(r, 62, "a mode for denormals");
        r->entry->denormals = preserves ? DENORM_PRESERVE : DENORM_FLUSH;
    } else if (!preserves) {
        refuse_module(r, "flushing denormals of %u bits is not supported", word(r, 3));
    }
}

static void read_mode(Reader *r, uint32_t mode) {
    EntryPoint *entry = r->entry;
    switch (mode) {
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId:
        for (uint32_t axis = 0; axis < AXES; axis++)
            entry->group_size[axis] =
                mode == SpvExecutionModeLocalSize ? word(r, 3 + axis) : constant_of(r, word(r, 3 + axis));
        break;
    case SpvExecutionModeInvocations: entry->instance_count = word(r, 3); break;
    case SpvExecutionModeOutputVertices:
        if (entry->stage != STAGE_DOMAIN)
            *(entry->stage == STAGE_HULL ? &entry->output_control_points : &entry->max_vertices) = word(r, 3);
        break;
    case SpvExecutionModeOutputPrimitivesEXT: entry->max_primitives = word(r, 3); break;
    case SpvExecutionModeEarlyFragmentTests: entry->early_depth_stencil = true; break;
    case SpvExecutionModePostDepthCoverage:
        if (!is_for_vulkan(r))
            refuse_module(r, "only Vulkan has the execution mode PostDepthCoverage");
        entry->post_depth_coverage = true;
        break;
    case SpvExecutionModeDenormPreserve:
    case SpvExecutionModeDenormFlushToZero:
        read_denormal_mode(r, mode == SpvExecutionModeDenormPreserve);
        break;
    case SpvExecutionModeSignedZeroInfNanPreserve:
    case LATER_MODE_FAST_MATH_DEFAULT: r->fast_math = LLVMFastMathNone; break;
    case SpvExecutionModeOriginUpperLeft: // these hold anyway, or only allow something
    case SpvExecutionModeDepthReplacing:
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged:
    case SpvExecutionModeStencilRefReplacingEXT:
    case SpvExecutionModeRoundingModeRTE:
    case LATER_MODE_MAXIMALLY_RECONVERGES:
    case LATER_MODE_REQUIRE_FULL_QUADS:
    case LATER_MODE_QUAD_DERIVATIVES:
    case SpvExecutionModeDerivativeGroupQuadsNV:
    case SpvExecutionModeDerivativeGroupLinearNV: break;
    default:
        if (!read_primitive_mode(r, mode))
            refuse_module(r, "the SPIR-V execution mode %u is not supported", mode);
    }
}

// Direct3D's quads follow from the shape of the group.
static void check_derivative_group(Reader *r, uint32_t mode) {
    const uint32_t *size = r->entry->group_size;
    if (mode == SpvExecutionModeDerivativeGroupLinearNV && (size[1] > 1 || size[2] > 1))
        refuse_module(r, "linear derivative groups are supported only in a workgroup of one dimension");
}

// GLSL says in the evaluation shader what Direct3D wants from the control shader.
static void complete_tessellation(Reader *r) {
    static const struct {
        const char *word;
        SpvExecutionMode mode;
    } WORDS[] = {{"triangles", SpvExecutionModeTriangles},
                 {"quads", SpvExecutionModeQuads},
                 {"isolines", SpvExecutionModeIsolines},
                 {"equal_spacing", SpvExecutionModeSpacingEqual},
                 {"fractional_even_spacing", SpvExecutionModeSpacingFractionalEven},
                 {"fractional_odd_spacing", SpvExecutionModeSpacingFractionalOdd},
                 {"cw", SpvExecutionModeVertexOrderCw},
                 {"ccw", SpvExecutionModeVertexOrderCcw},
                 {"point_mode", SpvExecutionModePointMode}};
    const Options *options = r->module->options;
    EntryPoint *entry = r->entry;
    for (char *rest = options->tessellation ? arena_strdup(r->arena, options->tessellation) : NULL; rest;) {
        const char *given = strsep(&rest, ",");
        size_t found = 0;
        while (found < COUNT_OF(WORDS) && strcmp(WORDS[found].word, given) != 0)
            found++;
        if (found == COUNT_OF(WORDS))
            refuse_module(
                r,
                "--tessellation takes GLSL's words for the domain, the spacing and the order, and '%s' is "
                "none",
                given);
        read_primitive_mode(r, WORDS[found].mode);
    }
    if (entry->domain == TESS_DOMAIN_ISOLINE && entry->output_primitive != PRIMITIVE_POINT)
        entry->output_primitive = PRIMITIVE_LINE;
    if (!entry->domain || (entry->stage == STAGE_HULL && !(entry->partitioning && entry->output_primitive)))
        refuse_module(r, "the other stage says how to tessellate; repeat that here, as in --tessellation "
                         "triangles,equal_spacing,cw");
    if (options->patch_points > MOST_CONTROL_POINTS || entry->output_control_points > MOST_CONTROL_POINTS)
        refuse_module(r, "a patch has at most %d control points", MOST_CONTROL_POINTS);
    if (entry->stage == STAGE_HULL && !entry->output_control_points)
        refuse_module(r, "the tessellation control shader does not say how many vertices it gives");
    entry->input_control_points = options->patch_points;
}

static void read_group_size_constant(Reader *r) {
    for (uint32_t id = 1; id < r->bound; id++) {
        LLVMValueRef size = r->ids[id].value.llvm;
        if (!size || decoration(r, id, UNSET, SpvDecorationBuiltIn, UNSET) != SpvBuiltInWorkgroupSize)
            continue;
        require(r, LLVMTypeOf(size) == vector_of(r->module->i32, AXES));
        for (uint32_t axis = 0; axis < AXES; axis++)
            r->entry->group_size[axis] =
                (uint32_t)LLVMConstIntGetZExtValue(LLVMGetAggregateElement(size, axis));
    }
}

void read_modes(Reader *r) {
    EntryPoint *entry = r->entry;
    if (entry->stage == STAGE_GEOMETRY)
        entry->instance_count = entry->stream_mask = 1;
    vec_each(mode, &r->modes) {
        r->at = *mode;
        if (word(r, 1) == r->entry_point[2])
            read_mode(r, word(r, 2));
    }
    if (entry->stage == STAGE_HULL || entry->stage == STAGE_DOMAIN)
        complete_tessellation(r);
    if (entry->stage == STAGE_MESH && entry->output_primitive == PRIMITIVE_POINT)
        refuse_module(r, "a mesh shader that gives points is not supported");
    if (stage_has(entry->stage, THREAD_GROUPS))
        read_group_size_constant(r);
    vec_each(mode, &r->modes)
        if ((*mode)[1] == r->entry_point[2])
            check_derivative_group(r, word_of(r, *mode, 2));
}
