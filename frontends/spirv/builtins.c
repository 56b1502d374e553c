// Built-in variables become system values and operations, with Vulkan's meaning. Each gets its element
// when the code reaches it, since GLSL declares many that a shader never uses.
#include "frontends/spirv/stages.h"

#include <string.h>

// The rows above those of the locations.
enum { FACE_ROW = 28, INDEX_ROW = 29, DISTANCE_ROW = 30, MOST_DISTANCES = 8, POSITION_Y = 1, POSITION_W = 3 };

typedef struct SystemRow {
    SpvBuiltIn builtin;
    SystemValue value;
    Scalar scalar;
    uint32_t columns, model;
    uint32_t row, column; // or UNSET, where it takes no row between stages
} SystemRow;

static const SystemRow SYSTEM_ROWS[] = {
    {SpvBuiltInPosition, SV_POSITION, SCALAR_F32, 4, 60, 0, 0},
    {SpvBuiltInFragCoord, SV_POSITION, SCALAR_F32, 4, 60, 0, 0},
    {SpvBuiltInLayer, SV_RENDER_TARGET_ARRAY_INDEX, SCALAR_U32, 1, 60, INDEX_ROW, 0},
    {SpvBuiltInViewportIndex, SV_VIEWPORT_ARRAY_INDEX, SCALAR_U32, 1, 60, INDEX_ROW, 1},
    {SpvBuiltInShadingRateKHR, SV_SHADING_RATE, SCALAR_U32, 1, 64, INDEX_ROW, 2},
    {SpvBuiltInPrimitiveShadingRateKHR, SV_SHADING_RATE, SCALAR_U32, 1, 64, INDEX_ROW, 2},
    {SpvBuiltInPrimitiveId, SV_PRIMITIVE_ID, SCALAR_U32, 1, 60, INDEX_ROW, 3},
    {SpvBuiltInFrontFacing, SV_IS_FRONT_FACE, SCALAR_BOOL, 1, 60, FACE_ROW, 0},
    {SpvBuiltInVertexIndex, SV_VERTEX_ID, SCALAR_U32, 1, 60, UNSET},
    {SpvBuiltInInstanceIndex, SV_INSTANCE_ID, SCALAR_U32, 1, 60, UNSET},
    {SpvBuiltInBaseVertex, SV_START_VERTEX_LOCATION, SCALAR_I32, 1, 68, UNSET},
    {SpvBuiltInBaseInstance, SV_START_INSTANCE_LOCATION, SCALAR_U32, 1, 68, UNSET},
    {SpvBuiltInInvocationId, SV_GS_INSTANCE_ID, SCALAR_U32, 1, 60, UNSET},
    {SpvBuiltInTessCoord, SV_DOMAIN_LOCATION, SCALAR_F32, 3, 60, UNSET},
    {SpvBuiltInSampleId, SV_SAMPLE_INDEX, SCALAR_U32, 1, 60, UNSET},
    {SpvBuiltInSampleMask, SV_COVERAGE, SCALAR_U32, 1, 60, UNSET},
    {SpvBuiltInFullyCoveredEXT, SV_INNER_COVERAGE, SCALAR_U32, 1, 60, UNSET},
    {SpvBuiltInFragDepth, SV_DEPTH, SCALAR_F32, 1, 60, UNSET},
    {SpvBuiltInFragStencilRefEXT, SV_STENCIL_REF, SCALAR_U32, 1, 60, UNSET},
    {SpvBuiltInViewIndex, SV_VIEW_ID, SCALAR_U32, 1, 61, UNSET},
    {SpvBuiltInBaryCoordKHR, SV_BARYCENTRICS, SCALAR_F32, 3, 61, UNSET},
    {SpvBuiltInBaryCoordNoPerspKHR, SV_BARYCENTRICS, SCALAR_F32, 3, 61, UNSET},
    {SpvBuiltInCullPrimitiveEXT, SV_CULL_PRIMITIVE, SCALAR_BOOL, 1, 65, UNSET},
};

// Only Vulkan has these.
static const struct {
    SpvBuiltIn builtin;
    const char *name;
} VULKAN_ONLY[] = {{SpvBuiltInPointSize, "PointSize"},   {SpvBuiltInPointCoord, "PointCoord"},
                   {SpvBuiltInDrawIndex, "DrawIndex"},   {SpvBuiltInDeviceIndex, "DeviceIndex"},
                   {SpvBuiltInSubgroupId, "SubgroupId"}, {SpvBuiltInNumSubgroups, "NumSubgroups"}};

static uint32_t find_or_add(Reader *r, SignatureElement wanted) {
    EntryPoint *entry = r->entry;
    vec_each(element, &entry->elements)
        if (element->system_value == wanted.system_value && element->direction == wanted.direction &&
            element->vulkan_builtin_id == wanted.vulkan_builtin_id &&
            element->semantic_index == wanted.semantic_index && element->stream == wanted.stream &&
            element->is_per_vertex == wanted.is_per_vertex)
            return element - entry->elements.items;
    wanted.semantic = wanted.system_value ? system_value_name(wanted.system_value) : NULL;
    wanted.name = wanted.name ? wanted.name : wanted.semantic;
    wanted.location = entry->location;
    wanted.type = data_vector(r->arena, wanted.scalar, wanted.columns);
    if (wanted.rows)
        wanted.type = data_array(r->arena, wanted.type, wanted.rows);
    wanted.rows += !wanted.rows;
    vec_push(r->arena, &entry->elements, wanted);
    return entry->elements.count - 1;
}

static uint32_t tess_factor_count(const Reader *r, bool is_inner) {
    static const uint8_t COUNTS[][2] = {
        [TESS_DOMAIN_ISOLINE] = {2, 0}, [TESS_DOMAIN_TRIANGLE] = {3, 1}, [TESS_DOMAIN_QUAD] = {4, 2}};
    return COUNTS[r->entry->domain][is_inner];
}

static Slot tess_factor_slot(Reader *r, bool is_inner, uint32_t ordinal) {
    SignatureElement element = DEFAULT_ELEMENT;
    element.rows = tess_factor_count(r, is_inner);
    if (ordinal >= element.rows)
        return (Slot){UNSET};
    element.system_value = is_inner ? SV_INSIDE_TESS_FACTOR : SV_TESS_FACTOR;
    element.direction = DIRECTION_PATCH;
    element.scalar = SCALAR_F32;
    element.columns = 1;
    element.packed_row = is_inner ? tess_factor_count(r, false) : 0;
    element.packed_column = element.rows > 1 ? MOST_COMPONENTS - 1 : 0;
    return (Slot){find_or_add(r, element), ordinal};
}

// Direct3D wants them in both stages, and written.
void declare_tess_factors(Reader *r) {
    for (int is_inner = 0; is_inner < 2; is_inner++)
        for (uint32_t i = 0; i < tess_factor_count(r, is_inner); i++) {
            Slot slot = tess_factor_slot(r, is_inner, i);
            if (r->entry->stage == STAGE_HULL)
                build_op(r->module, OP_OUTPUT, NULL, WORD(slot.element), WORD(i), NULL,
                         const_float(r->module->f32, 0), WORD(1));
        }
}

// The two kinds share two rows: clip distances from their start, and cull distances up to their end.
static Slot distance_slot(Reader *r, const StageNode *leaf) {
    bool is_clip = leaf->builtin == SpvBuiltInClipDistance;
    if (leaf->length - 1 >= MOST_DISTANCES)
        refuse_module(r, "there are more than %d clip or cull distances", MOST_DISTANCES);
    uint32_t first = is_clip ? 0 : MOST_DISTANCES - leaf->length, end = first + leaf->length;
    uint32_t row = (first + leaf->ordinal) / MOST_COMPONENTS, row_start = row * MOST_COMPONENTS;
    uint32_t start = first > row_start ? first : row_start;
    SignatureElement element = leaf->declared;
    element.system_value = is_clip ? SV_CLIP_DISTANCE : SV_CULL_DISTANCE;
    element.semantic_index = row - first / MOST_COMPONENTS;
    element.scalar = SCALAR_F32;
    element.columns = (end < row_start + MOST_COMPONENTS ? end : row_start + MOST_COMPONENTS) - start;
    element.packed_row = DISTANCE_ROW + row;
    element.packed_column = start - row_start;
    return (Slot){find_or_add(r, element), 0, first + leaf->ordinal - start};
}

static Slot vulkan_slot(Reader *r, const StageNode *leaf) {
    size_t found = 0;
    while (found < COUNT_OF(VULKAN_ONLY) && VULKAN_ONLY[found].builtin != leaf->builtin)
        found++;
    if (found == COUNT_OF(VULKAN_ONLY))
        refuse_module(r, "the built-in variable '%s' (%u) is not supported", leaf->declared.name,
                      leaf->builtin);
    if (!is_for_vulkan(r) && leaf->builtin == SpvBuiltInPointSize)
        return (Slot){UNSET};
    if (!is_for_vulkan(r))
        refuse_module(r, "only Vulkan has the built-in variable %s", VULKAN_ONLY[found].name);
    SignatureElement element = leaf->declared;
    element.vulkan_builtin_id = leaf->builtin;
    element.scalar = leaf->type->scalar;
    element.columns = leaf->type->count;
    return (Slot){find_or_add(r, element)};
}

static Slot system_slot(Reader *r, const SystemRow *row, SignatureElement element) {
    Stage stage = r->entry->stage;
    need_model(r, row->model, system_value_name(row->value));
    element.system_value = row->value;
    element.scalar = row->scalar;
    element.columns =
        row->columns - (row->value == SV_DOMAIN_LOCATION && r->entry->domain != TESS_DOMAIN_TRIANGLE);
    element.semantic_index = row->builtin == SpvBuiltInBaryCoordNoPerspKHR;
    element.is_noperspective |= row->builtin == SpvBuiltInBaryCoordNoPerspKHR;
    bool is_given = element.direction == DIRECTION_INPUT && !element.is_per_vertex && stage != STAGE_PIXEL;
    if (row->row != UNSET && !is_given) {
        element.packed_row = row->row;
        element.packed_column = row->column;
    }
    if (stage == STAGE_MESH && element.direction == DIRECTION_OUTPUT && row->value != SV_POSITION)
        element.direction = DIRECTION_PRIMITIVE;
    return (Slot){find_or_add(r, element)};
}

static const SystemRow *row_of(SpvBuiltIn builtin) {
    for (size_t i = 0; i < COUNT_OF(SYSTEM_ROWS); i++)
        if (SYSTEM_ROWS[i].builtin == builtin)
            return &SYSTEM_ROWS[i];
    return NULL;
}

Slot builtin_slot(Reader *r, const StageNode *leaf) {
    switch (leaf->builtin) {
    case SpvBuiltInTessLevelOuter:
    case SpvBuiltInTessLevelInner:
        return tess_factor_slot(r, leaf->builtin == SpvBuiltInTessLevelInner, leaf->ordinal);
    case SpvBuiltInClipDistance:
    case SpvBuiltInCullDistance: return distance_slot(r, leaf);
    default: break;
    }
    const SystemRow *row = row_of(leaf->builtin);
    if (!row)
        return vulkan_slot(r, leaf);
    require(r, leaf->type->stored == vector_of(scalar_llvm_type(r->module, row->scalar), row->columns));
    return leaf->ordinal ? (Slot){UNSET} : system_slot(r, row, leaf->declared); // no device has 33 samples
}

static LLVMValueRef read_system_value(Reader *r, SpvBuiltIn builtin) {
    const SystemRow *row = row_of(builtin);
    return read_slot(r, OP_INPUT, system_slot(r, row, DEFAULT_ELEMENT), row->columns, NULL);
}

LLVMValueRef pixel_position(Reader *r) {
    return read_system_value(r, SpvBuiltInFragCoord);
}

// Vulkan's y points down. Each stage turns it on the way in and out, so none need know which is the last.
LLVMValueRef flip_position(Reader *r, LLVMValueRef position) {
    if (is_for_vulkan(r) || r->module->options->invert_y)
        return position;
    LLVMValueRef y = LLVMBuildFNeg(r->builder, build_component(r->module, position, POSITION_Y), "");
    return LLVMBuildInsertElement(r->builder, position, y, WORD(POSITION_Y), "");
}

static LLVMValueRef add_draw_base(Reader *r, LLVMValueRef index, SpvBuiltIn base) {
    if (is_for_vulkan(r) || r->module->options->has_zero_bases)
        return index;
    need_model(r, 68, "without --zero-bases, an index that counts from the draw's first vertex or instance");
    return BINARY(Add, index, read_system_value(r, base));
}

static LLVMValueRef lane_mask(Reader *r, SpvBuiltIn builtin) {
    Module *module = r->module;
    LLVMValueRef lane = build_nullary_op(module, OP_WAVE_LANE_INDEX, module->i32);
    LLVMValueRef below = lanes_below(r, lane), up_to = lanes_below(r, BINARY(Add, lane, WORD(1)));
    switch (builtin) {
    case SpvBuiltInSubgroupLtMask: return below;
    case SpvBuiltInSubgroupLeMask: return up_to;
    case SpvBuiltInSubgroupEqMask: return BINARY(Xor, below, up_to);
    default:
        return BINARY(Xor, builtin == SpvBuiltInSubgroupGeMask ? below : up_to,
                      lanes_below(r, build_nullary_op(module, OP_WAVE_LANE_COUNT, module->i32)));
    }
}

// NULL for one that is an element of the signature.
static LLVMValueRef compute_builtin(Reader *r, const StageNode *leaf) {
    Module *module = r->module;
    LLVMTypeRef type = leaf->type->llvm;
    switch (leaf->builtin) {
    case SpvBuiltInGlobalInvocationId: return build_nullary_op(module, OP_GLOBAL_ID, type);
    case SpvBuiltInWorkgroupId: return build_nullary_op(module, OP_GROUP_ID, type);
    case SpvBuiltInLocalInvocationId: return build_nullary_op(module, OP_LOCAL_ID, type);
    case SpvBuiltInLocalInvocationIndex: return build_nullary_op(module, OP_LOCAL_INDEX, type);
    case SpvBuiltInNumWorkgroups:
        if (!is_for_vulkan(r) && !module->target->has_pointers)
            refuse_module(r,
                          "Direct3D lacks the built-in variable NumWorkgroups; pass the count in a constant");
        return build_nullary_op(module, OP_GROUP_COUNT, type);
    case SpvBuiltInSubgroupSize: return build_nullary_op(module, OP_WAVE_LANE_COUNT, type);
    case SpvBuiltInSubgroupLocalInvocationId: return build_nullary_op(module, OP_WAVE_LANE_INDEX, type);
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask: return lane_mask(r, leaf->builtin);
    case SpvBuiltInHelperInvocation:
        return to_memory_form(r, build_nullary_op(module, OP_IS_HELPER_LANE, type));
    case SpvBuiltInPatchVertices: return WORD(r->entry->input_control_points);
    case SpvBuiltInInvocationId: return r->hull.invocation;
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance: return module->options->has_zero_bases ? WORD(0) : NULL;
    case SpvBuiltInSamplePosition: {
        if (is_for_vulkan(r))
            refuse_module(r, "the built-in variable SamplePosition is not supported for Vulkan output");
        LLVMValueRef offset =
            build_op(module, OP_SAMPLE_POSITION, type, NULL, read_system_value(r, SpvBuiltInSampleId));
        return BINARY(FAdd, offset, float_like(offset, 0.5));
    }
    default: return NULL;
    }
}

LLVMValueRef read_builtin(Reader *r, const StageNode *leaf, LLVMValueRef vertex) {
    LLVMValueRef value = compute_builtin(r, leaf);
    if (value)
        return value;
    Slot slot = builtin_slot(r, leaf);
    if (slot.element == UNSET)
        return leaf->builtin == SpvBuiltInPointSize ? const_float(r->module->f32, 1)
                                                    : LLVMConstNull(leaf->type->stored);
    value = read_slot(r, OP_INPUT, slot, leaf->type->count, vertex);
    switch (leaf->builtin) {
    case SpvBuiltInPosition: return flip_position(r, value);
    case SpvBuiltInVertexIndex: return add_draw_base(r, value, SpvBuiltInBaseVertex);
    case SpvBuiltInInstanceIndex: return add_draw_base(r, value, SpvBuiltInBaseInstance);
    case SpvBuiltInFragCoord: {
        if (is_for_vulkan(r) || r->module->options->dx_position_w)
            return value;
        LLVMValueRef w = build_component(r->module, value, POSITION_W);
        return LLVMBuildInsertElement(r->builder, value, BINARY(FDiv, float_like(w, 1), w), WORD(POSITION_W),
                                      "");
    }
    default: return value;
    }
}

// A mesh's two signatures share 32 rows, gaps included, and Direct3D links them by semantic.
void close_mesh_rows(Reader *r) {
    uint32_t end = 0;
    vec_each(element, &r->entry->elements) {
        if (element->direction == DIRECTION_PRIMITIVE)
            element->packed_row = element->packed_column = UNSET;
        if (element->packed_row < DISTANCE_ROW && element->packed_row >= end)
            end = element->packed_row + 1;
    }
    vec_each(element, &r->entry->elements)
        if (element->packed_row != UNSET && element->packed_row >= DISTANCE_ROW)
            element->packed_row -= DISTANCE_ROW - end;
}
