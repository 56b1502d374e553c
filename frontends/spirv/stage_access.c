// Reads inputs and writes outputs, and translates the other instructions of the raster stages.
#include "frontends/spirv/stages.h"

static Slot slot_of(Reader *r, const StageNode *leaf) {
    return leaf->builtin == SpvBuiltInMax ? (Slot){leaf->element} : builtin_slot(r, leaf);
}

// Columns that the element lacks are zero.
LLVMValueRef read_slot(Reader *r, Op op, Slot slot, uint32_t columns, LLVMValueRef where) {
    Module *module = r->module;
    const SignatureElement *element = &r->entry->elements.items[slot.element];
    LLVMTypeRef scalar = scalar_llvm_type(module, element->scalar);
    LLVMValueRef operands[] = {WORD(slot.element), WORD(slot.row), where}, components[MOST_COMPONENTS];
    LLVMValueRef row = build_op_array(module, op, vector_of(scalar, element->columns), operands,
                                      COUNT_OF(operands) - (op == OP_INPUT_AT_CENTROID));
    if (columns == element->columns)
        return row;
    for (uint32_t i = 0; i < columns; i++)
        components[i] = slot.column + i < element->columns ? build_component(module, row, slot.column + i)
                                                           : LLVMConstNull(scalar);
    return build_vector(module, components, columns);
}

// Inputs

Place step_stage(Reader *r, Place place, LLVMValueRef index) {
    if (place.awaits_vertex) {
        place.awaits_vertex = false;
        place.index = index;
    } else if (!place.path && place.node->parts && LLVMIsAConstantInt(index) &&
               LLVMConstIntGetZExtValue(index) < place.type->count) {
        place.node = &place.node->parts[LLVMConstIntGetZExtValue(index)];
    } else {
        place.path = longer_path(r, place.path, index);
    }
    return place;
}

// Direct3D takes the vertex of a pixel's input only as a constant.
static LLVMValueRef read_at_vertex(Reader *r, const StageNode *leaf, LLVMValueRef vertex) {
    need_model(r, 61, "an input of one vertex");
    bool is_known = LLVMIsAConstantInt(vertex);
    LLVMValueRef value =
        read_slot(r, OP_INPUT_AT_VERTEX, slot_of(r, leaf), leaf->type->count, is_known ? vertex : WORD(0));
    for (uint32_t i = 1; !is_known && i < 3; i++)
        value = SELECT(COMPARE(EQ, vertex, WORD(i)), read_at_vertex(r, leaf, WORD(i)), value);
    return value;
}

static Value read_node(Reader *r, const StageNode *node, Op op, LLVMValueRef where) {
    const Type *type = node->type;
    if (node->parts) {
        Value *parts = allocate_parts(r, type);
        for (uint32_t i = 0; i < type->count; i++)
            parts[i] = read_node(r, &node->parts[i], op, where);
        return (Value){type, .parts = parts};
    }
    if (op != OP_INPUT && node->declared.is_flat) // it is the same everywhere
        return read_node(r, node, OP_INPUT, NULL);
    LLVMValueRef value;
    if (op == OP_INPUT && node->builtin != SpvBuiltInMax) {
        value = read_builtin(r, node, where);
    } else if (op == OP_INPUT && where && r->entry->stage == STAGE_PIXEL) {
        value = read_at_vertex(r, node, where);
    } else {
        require(r, slot_of(r, node).element != UNSET);
        value = read_slot(r, op, slot_of(r, node), type->count, where);
    }
    require(r, LLVMTypeOf(value) == type->stored);
    return (Value){type, from_memory_form(r, value, type)};
}

Value evaluate_input(Reader *r, Place place, Op op, LLVMValueRef where) {
    if (place.kind != PLACE_STAGE || !place.node->variable->is_input)
        refuse_module(r, op == OP_INPUT ? "a mesh shader cannot read its outputs"
                                        : "only an input can be interpolated");
    Value value = read_node(r, place.node, op, where);
    ValueVec path = {0};
    append_path(r, &path, place.path);
    vec_each(index, &path)
        value = index_value(r, value, *index);
    return value;
}

Value load_stage(Reader *r, Place place) {
    return evaluate_input(r, place, OP_INPUT, place.index);
}

// Outputs

// `value` has the leaf's type, and `mask` picks among its components.
static void write_leaf(Reader *r, const StageNode *leaf, LLVMValueRef vertex, LLVMValueRef value,
                       uint32_t mask) {
    Slot slot = slot_of(r, leaf);
    if (slot.element == UNSET)
        return;
    if (leaf->builtin == SpvBuiltInPosition)
        value = flip_position(r, value);
    if (leaf->declared.is_precise && is_float_type(LLVMTypeOf(value)))
        value = build_op(r->module, OP_PRECISE, LLVMTypeOf(value), value);
    if (leaf->type->count == 1)
        value = build_splat(r->module, value, r->entry->elements.items[slot.element].columns);
    build_op(r->module, OP_OUTPUT, NULL, WORD(slot.element), WORD(slot.row), vertex, value,
             WORD(mask << slot.column));
}

static uint32_t whole_mask(const StageNode *leaf) {
    return (1U << leaf->type->count) - 1;
}

static void store_mesh_node(Reader *r, const StageNode *node, LLVMValueRef vertex, const LLVMValueRef *path,
                            uint32_t steps, LLVMValueRef value) {
    if (!steps) {
        write_leaf(r, node, vertex, value, whole_mask(node));
        return;
    }
    for (uint32_t i = 0; i < node->type->count; i++) {
        LLVMValueRef is_chosen = COMPARE(EQ, *path, WORD(i));
        if (LLVMIsNull(is_chosen))
            continue;
        spend(r, 1);
        LLVMBasicBlockRef chosen = new_block(r), after = new_block(r);
        LLVMBuildCondBr(r->builder, is_chosen, chosen, after);
        enter_block(r, chosen);
        if (node->parts)
            store_mesh_node(r, &node->parts[i], vertex, path + 1, steps - 1, value);
        else
            write_leaf(r, node, vertex, spread(r, value, node->type->stored), 1U << i);
        LLVMBuildBr(r->builder, after);
        enter_block(r, after);
    }
}

void store_mesh_output(Reader *r, Place place, LLVMValueRef value) {
    SpvBuiltIn builtin = place.node->builtin;
    require(r, !place.node->variable->is_input && place.index);
    if (builtin == SpvBuiltInPrimitiveTriangleIndicesEXT || builtin == SpvBuiltInPrimitiveLineIndicesEXT) {
        if (place.path)
            refuse_module(r, "a primitive's indices must be written at once");
        build_op(r->module, OP_MESH_INDICES, NULL, place.index, value);
        return;
    }
    ValueVec path = {0};
    append_path(r, &path, place.path);
    store_mesh_node(r, place.node, place.index, path.items, path.count, value);
}

// A control point can rely only on what it wrote itself, so its copy has one vertex.
LLVMValueRef step_output_copy(Reader *r, Place *place, LLVMValueRef index) {
    if (place->awaits_vertex) {
        place->awaits_vertex = false;
        return r->hull.is_patch_function ? index : WORD(0);
    }
    if (place->node->parts && place->node->type == place->type && place->type->members)
        place->node = &place->node->parts[LLVMConstIntGetZExtValue(index)];
    return index;
}

static void mark_written(Reader *r, StageNode *node) {
    if (node->is_written)
        return;
    node->is_written = true;
    for (uint32_t i = 0; node->parts && i < node->type->count; i++)
        mark_written(r, &node->parts[i]);
    if (node->builtin == SpvBuiltInPointSize && !is_for_vulkan(r))
        report_lenient_warning(
            r->module->diagnostics, r->location, "point-size",
            "PointSize has no effect: as on a Vulkan device without largePoints, a point is one pixel");
}

// Each control point's code is run to its end before the next one's, which a barrier must not tell.
void note_output_written(Reader *r, StageNode *node) {
    Hull *hull = &r->hull;
    bool is_patch = node->declared.direction == DIRECTION_PATCH;
    if (hull->is_past_barrier && (!is_patch || hull->wrote_patch_early))
        refuse_module(
            r, "after its barrier, a tessellation control shader can write only the patch's outputs, and "
               "only if it wrote none before");
    hull->wrote_patch_early |= is_patch && !hull->is_past_barrier;
    mark_written(r, node);
}

void note_side_effect(Reader *r) {
    if (r->entry->stage == STAGE_HULL)
        refuse_module(r,
                      "a tessellation control shader that writes to a buffer or an image is not supported");
}

static bool is_passed_on(const StageNode *leaf) {
    return leaf->builtin == SpvBuiltInMax || leaf->is_written;
}

static void write_node(Reader *r, const StageNode *node, Place copy, uint32_t stream) {
    for (uint32_t i = 0; node->parts && i < node->type->count; i++)
        write_node(r, &node->parts[i], step_place(r, copy, WORD(i)), stream);
    spend(r, 1);
    if (!node->parts && is_passed_on(node) && node->declared.stream == stream)
        write_leaf(r, node, NULL, to_memory_form(r, load_from(r, copy).llvm), whole_mask(node));
}

void write_outputs(Reader *r, uint32_t stream) {
    vec_each(item, &r->stage_variables) {
        const StageVariable *variable = *item;
        if (variable->copy.base &&
            (variable->root.declared.direction == DIRECTION_PATCH) == r->hull.is_patch_function)
            write_node(r, &variable->root,
                       variable->is_per_vertex ? step_place(r, variable->copy, WORD(0)) : variable->copy,
                       stream);
    }
}

// Only now is it known which outputs the shader has.
void write_emitted_vertices(Reader *r) {
    ValueVec calls = calls_to(r->module, OP_EMIT_VERTEX);
    vec_each(call, &calls) {
        position_before(r->module, *call);
        write_outputs(r, op_constant(*call, RASTER_STREAM));
    }
}

static void fill_from_control_point(Reader *r, const StageNode *node, Place copy, uint32_t point) {
    for (uint32_t i = 0; node->parts && i < node->type->count; i++)
        fill_from_control_point(r, &node->parts[i], step_place(r, copy, WORD(i)), point);
    spend(r, 1);
    if (node->parts || !is_passed_on(node) || slot_of(r, node).element == UNSET)
        return;
    LLVMValueRef value = read_slot(r, OP_OUTPUT_POINT, slot_of(r, node), node->type->count, WORD(point));
    store_to(r, copy,
             (Value){node->type, node->builtin == SpvBuiltInPosition ? flip_position(r, value) : value});
}

void begin_stage_variables(Reader *r) {
    vec_each(item, &r->stage_variables) {
        StageVariable *variable = *item;
        const Type *type = type_of(r, variable->words[1])->element;
        Place place = {PLACE_STAGE, type};
        if (!variable->is_input && r->entry->stage != STAGE_MESH) {
            place = variable->copy = private_place(r, type, variable->root.declared.name);
            store_to(r, place, zero_value(r, type));
        }
        for (uint32_t i = 0; place.base && r->hull.is_patch_function && variable->is_per_vertex &&
                             i < r->entry->output_control_points;
             i++)
            fill_from_control_point(r, &variable->root, step_place(r, place, WORD(i)), i);
        place.node = &variable->root;
        place.awaits_vertex = variable->is_per_vertex;
        define_pointer(r, variable->words, place);
        if (spirv_length(variable->words) > 4)
            store_to(r, place, value_of(r, variable->words[4]));
    }
}

// Instructions

static LLVMValueRef derivative(Reader *r, Op op) {
    if (r->entry->stage != STAGE_PIXEL)
        need_model(r, 66, "a derivative outside a fragment shader");
    return build_op(r->module, op, LLVMTypeOf(number(r, 3)), number(r, 3));
}

static LLVMValueRef width(Reader *r, Op across, Op down) {
    LLVMTypeRef type = LLVMTypeOf(number(r, 3));
    LLVMValueRef x = build_intrinsic(r->module, "llvm.fabs", type, derivative(r, across));
    return BINARY(FAdd, x, build_intrinsic(r->module, "llvm.fabs", type, derivative(r, down)));
}

static bool use_stream(Reader *r, Op op, uint32_t stream) {
    require(r, stream < MOST_COMPONENTS && r->entry->stage == STAGE_GEOMETRY);
    r->entry->stream_mask |= 1U << stream;
    return build_op(r->module, op, NULL, WORD(stream));
}

bool read_stage_operation(Reader *r) {
    Module *module = r->module;
    switch (opcode(r)) {
    case SpvOpDPdx:
    case SpvOpDPdxCoarse: return give(r, derivative(r, OP_DDX_COARSE));
    case SpvOpDPdy:
    case SpvOpDPdyCoarse: return give(r, derivative(r, OP_DDY_COARSE));
    case SpvOpDPdxFine: return give(r, derivative(r, OP_DDX_FINE));
    case SpvOpDPdyFine: return give(r, derivative(r, OP_DDY_FINE));
    case SpvOpFwidth:
    case SpvOpFwidthCoarse: return give(r, width(r, OP_DDX_COARSE, OP_DDY_COARSE));
    case SpvOpFwidthFine: return give(r, width(r, OP_DDX_FINE, OP_DDY_FINE));
    case SpvOpDemoteToHelperInvocation: return build_op(module, OP_DISCARD, NULL, const_int(module->i1, 1));
    case SpvOpIsHelperInvocationEXT: return give(r, build_nullary_op(module, OP_IS_HELPER_LANE, module->i1));
    case SpvOpEmitVertex: return use_stream(r, OP_EMIT_VERTEX, 0);
    case SpvOpEndPrimitive: return use_stream(r, OP_END_PRIMITIVE, 0);
    case SpvOpEmitStreamVertex: return use_stream(r, OP_EMIT_VERTEX, constant_of(r, word(r, 1)));
    case SpvOpEndStreamPrimitive: return use_stream(r, OP_END_PRIMITIVE, constant_of(r, word(r, 1)));
    case SpvOpSetMeshOutputsEXT:
        return build_op(module, OP_SET_MESH_COUNTS, NULL, number(r, 1), number(r, 2));
    default: return false;
    }
}
