// Emits an entry point: binds its parameters to the stage's inputs and outputs, and runs it.
#include "frontends/hlsl/interface/entries.h"
#include "frontends/hlsl/interface/resources.h"
#include "frontends/hlsl/interface/signatures.h"

enum { MAX_STREAMS = 4 };

typedef struct EntryBinder {
    Emitter *e;
    EntryPoint *entry;
    bool is_patch_function;
    uint32_t stream_count;
} EntryBinder;

// Where a parameter's value comes from, and where it goes when the function ends. Either may be none.
typedef struct Ends {
    Place input, output;
    bool is_direct; // the parameter is its input's place itself
} Ends;

static const struct {
    Qualifiers qualifier;
    Primitive primitive;
    uint32_t vertices;
} input_primitives[] = {
    {QUALIFIER_POINT, PRIMITIVE_POINT, 1},
    {QUALIFIER_LINE, PRIMITIVE_LINE, 2},
    {QUALIFIER_TRIANGLE, PRIMITIVE_TRIANGLE, 3},
    {QUALIFIER_LINEADJ, PRIMITIVE_LINE_ADJACENCY, 4},
    {QUALIFIER_TRIANGLEADJ, PRIMITIVE_TRIANGLE_ADJACENCY, 6},
};

static Ends refuse_parameter(const EntryBinder *binder, const Variable *parameter, const char *message) {
    emit_error(binder->e, parameter->at, "%s", message);
    return (Ends){0};
}

static Ends receive_payload(const EntryBinder *binder, const Variable *parameter, ResourceKind kind,
                            uint32_t *slot) {
    Emitter *e = binder->e;
    *slot = add_payload(e, kind, parameter->type, parameter->name ? parameter->name->text : "payload");
    e->module->interface.resources.items[*slot].is_incoming = true;
    Ends ends = {payload_place(e, *slot, parameter->type),
                 .is_direct = parameter->qualifiers & QUALIFIER_OUT};
    ends.input.is_read_only = !ends.is_direct;
    return ends;
}

static Ends bind_ray_parameter(const EntryBinder *binder, const Variable *parameter) {
    EntryPoint *entry = binder->entry;
    bool is_hit = entry->stage == STAGE_ANY_HIT || entry->stage == STAGE_CLOSEST_HIT;
    uint32_t count = is_hit ? 2 : entry->stage == STAGE_MISS || entry->stage == STAGE_CALLABLE;
    if (parameter->index >= count || parameter->type->kind != TYPE_STRUCT)
        return refuse_parameter(
            binder, parameter,
            "a ray tracing shader takes only its payload and its hit attributes, each a struct");
    if (!(parameter->qualifiers & QUALIFIER_OUT) == !parameter->index)
        return refuse_parameter(binder, parameter, "a payload must be 'inout', and hit attributes 'in'");
    if (parameter->index)
        return receive_payload(binder, parameter, RESOURCE_HIT_ATTRIBUTES, &entry->hit_attributes);
    return receive_payload(binder, parameter,
                           entry->stage == STAGE_CALLABLE ? RESOURCE_CALLABLE_DATA : RESOURCE_RAY_PAYLOAD,
                           &entry->payload);
}

static Ends bind_mesh_output(const EntryBinder *binder, const Variable *parameter) {
    static const StageNode indices = {.op = OP_MESH_INDICES};
    EntryPoint *entry = binder->entry;
    const Type *type = parameter->type;
    if (entry->stage != STAGE_MESH || type->kind != TYPE_ARRAY || !type->length)
        return refuse_parameter(binder, parameter,
                                "vertices, indices and primitives are arrays that a mesh shader gives");
    bool is_vertices = parameter->qualifiers & QUALIFIER_VERTICES;
    uint32_t *most = is_vertices ? &entry->max_vertices : &entry->max_primitives;
    if (*most && *most != type->length)
        return refuse_parameter(binder, parameter,
                                "this array's length differs from that of an earlier output");
    *most = type->length;
    if (!(parameter->qualifiers & QUALIFIER_INDICES))
        return (Ends){stage_place(binder->e, parameter,
                                  (Passage){is_vertices ? DIRECTION_OUTPUT : DIRECTION_PRIMITIVE,
                                            .is_per_vertex = true}),
                      .is_direct = true};
    uint32_t corners = entry->output_primitive == PRIMITIVE_TRIANGLE ? 3
                       : entry->output_primitive == PRIMITIVE_LINE   ? 2
                                                                     : 1;
    if (!is_numeric(type->element) || type->element->columns != corners || has_float_base(type->element))
        return refuse_parameter(binder, parameter, "indices must be uint2 for lines and uint3 for triangles");
    return (Ends){{.kind = PLACE_STAGE, .awaits_vertex = true, .type = type, .node = &indices},
                  .is_direct = true};
}

static Ends bind_stream(EntryBinder *binder, const Variable *parameter) {
    EntryPoint *entry = binder->entry;
    Primitive primitive = parameter->type->object->primitive;
    if (entry->stage != STAGE_GEOMETRY || binder->stream_count == MAX_STREAMS)
        return refuse_parameter(binder, parameter, "only a geometry shader has streams, and at most four");
    if (binder->stream_count && (primitive != PRIMITIVE_POINT || entry->output_primitive != PRIMITIVE_POINT))
        return refuse_parameter(binder, parameter, "with several streams, each must be a PointStream");
    entry->output_primitive = primitive;
    entry->stream_mask |= 1U << binder->stream_count;
    return (Ends){
        stage_place(binder->e, parameter, (Passage){DIRECTION_OUTPUT, .stream = binder->stream_count++}),
        .is_direct = true};
}

static Ends bind_patch(const EntryBinder *binder, const Variable *parameter) {
    EntryPoint *entry = binder->entry;
    bool is_output = is_object(parameter->type, OBJECT_OUTPUT_PATCH),
         is_own = is_output && binder->is_patch_function;
    if (is_output ? !is_own && entry->stage != STAGE_DOMAIN
                  : entry->stage != STAGE_HULL && entry->stage != STAGE_GEOMETRY)
        return refuse_parameter(binder, parameter, "this stage cannot take such a patch");
    uint32_t *points = is_own ? &entry->output_control_points : &entry->input_control_points;
    if (*points && *points != parameter->type->length)
        return refuse_parameter(binder, parameter,
                                "this patch has another number of control points than the hull shader's");
    *points = parameter->type->length;
    if (entry->stage == STAGE_GEOMETRY)
        entry->input_primitive = PRIMITIVE_PATCH;
    Place *known = &binder->e->control_points[is_own];
    if (binder->is_patch_function && known->kind &&
        (is_own ? known->type : known->type->element) == parameter->type->element)
        return (Ends){{.kind = PLACE_STAGE,
                       .reader = is_own ? OP_OUTPUT_POINT : OP_INPUT,
                       .is_read_only = true,
                       .awaits_vertex = true,
                       .type = parameter->type,
                       .node = known->node}};
    uint32_t elements = entry->elements.count;
    *known = stage_place(
        binder->e, parameter,
        (Passage){is_own ? DIRECTION_OUTPUT : DIRECTION_INPUT, true, true, binder->is_patch_function});
    if (binder->is_patch_function && entry->elements.count > elements)
        emit_error(binder->e, parameter->at, "this patch has '%s', which the hull shader's %s lacks",
                   entry->elements.items[elements].name, is_own ? "output" : "input");
    return (Ends){*known};
}

static Ends bind_primitive(const EntryBinder *binder, const Variable *parameter) {
    size_t row = 0;
    while (!(parameter->qualifiers & input_primitives[row].qualifier))
        row++;
    if (parameter->type->kind != TYPE_ARRAY || parameter->type->length != input_primitives[row].vertices)
        return refuse_parameter(
            binder, parameter, "the input must be an array with an element for each vertex of the primitive");
    binder->entry->input_primitive = input_primitives[row].primitive;
    return (Ends){stage_place(binder->e, parameter, (Passage){DIRECTION_INPUT, true, true})};
}

static Place output_place(const EntryBinder *binder, const Variable *variable) {
    Stage stage = binder->entry->stage;
    if (!stage_has(stage, OUTPUT_PARAMETERS))
        return refuse_parameter(binder, variable, "a shader of this stage cannot give its results this way")
            .output;
    uint32_t first = binder->entry->elements.count;
    Place place = stage_place(binder->e, variable,
                              (Passage){binder->is_patch_function ? DIRECTION_PATCH : DIRECTION_OUTPUT});
    for (uint32_t i = first;
         stage == STAGE_HULL && !binder->is_patch_function && i < binder->entry->elements.count; i++)
        binder->entry->elements.items[i].is_per_vertex = true;
    if (!binder->is_patch_function)
        binder->e->control_points[1] = place;
    return place;
}

static Ends bind_entry_parameter(EntryBinder *binder, const Variable *parameter) {
    Stage stage = binder->entry->stage;
    Qualifiers qualifiers = parameter->qualifiers;
    if (stage_has(stage, RAY_PIPELINE))
        return bind_ray_parameter(binder, parameter);
    if (is_ticket(innermost_element(parameter->type)))
        return (Ends){node_port_place(binder->e, parameter)};
    if (qualifiers & QUALIFIERS_OF_MESH_OUTPUTS)
        return bind_mesh_output(binder, parameter);
    if (qualifiers & QUALIFIER_PAYLOAD && stage == STAGE_MESH)
        return receive_payload(binder, parameter, RESOURCE_TASK_PAYLOAD, &binder->entry->payload);
    if (is_object(parameter->type, OBJECT_STREAM))
        return bind_stream(binder, parameter);
    if (is_patch(parameter->type))
        return bind_patch(binder, parameter);
    if (qualifiers & QUALIFIERS_OF_PRIMITIVES && stage == STAGE_GEOMETRY)
        return bind_primitive(binder, parameter);
    Ends ends = {0};
    bool is_per_vertex = stage == STAGE_GEOMETRY && parameter->type->kind == TYPE_ARRAY;
    if (qualifiers & QUALIFIER_IN)
        ends.input = stage_place(binder->e, parameter,
                                 (Passage){DIRECTION_INPUT, true, is_per_vertex, binder->is_patch_function});
    if (qualifiers & QUALIFIER_OUT)
        ends.output = output_place(binder, parameter);
    return ends;
}

static Place parameter_place(Emitter *e, const Variable *parameter, const Ends *ends) {
    if (ends->is_direct)
        return ends->input;
    if (!ends->output.kind)
        return initialize_variable(e, parameter, ends->input, false);
    Place place = allocate_variable(e, parameter, parameter->type);
    if (ends->input.kind)
        copy_place(e, place, ends->input);
    return place;
}

static void run_entry(Emitter *e, const Function *function, const Ends *ends, Place result) {
    Frame frame = new_frame(e, function);
    frame.caller = NULL;
    for (uint32_t i = 0; i < function->parameters.count; i++)
        frame.variables[i] = parameter_place(e, function->parameters.items[i], &ends[i]);
    Place value = emit_function(e, &frame);
    if (result.kind)
        copy_place(e, result, value);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        if (ends[i].output.kind)
            copy_place(e, ends[i].output, frame.variables[i]);
    emit_clip_distances(e, &frame, value);
}

LLVMValueRef emit_stage_function(Emitter *e, const Function *function, const char *name,
                                 bool is_patch_function) {
    Module *module = e->module;
    EntryBinder binder = {e, current_entry(e), is_patch_function};
    uint32_t errors = module->diagnostics->error_count;
    LLVMValueRef body =
        LLVMAddFunction(module->llvm, name, LLVMFunctionType(module->void_type, NULL, 0, false));
    add_function_attribute(module, body, "convergent");
    begin_body(e, body, function);
    Place result =
        function->result->type == &hlsl_void ? (Place){0} : output_place(&binder, function->result);
    Ends *ends = arena_array(e->arena, Ends, function->parameters.count);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        ends[i] = bind_entry_parameter(&binder, function->parameters.items[i]);
    const EntryPoint *entry = binder.entry;
    if (entry->stage == STAGE_GEOMETRY && !entry->input_primitive)
        binder.entry->input_primitive = PRIMITIVE_POINT;

    if (stage_has(entry->stage, INCOMING_PAYLOAD) &&
        (entry->payload == UNSET ||
         (stage_has(entry->stage, INCOMING_HIT) && entry->hit_attributes == UNSET)))
        emit_error(e, function->at, "this shader lacks its payload or its hit attributes");
    if (errors == module->diagnostics->error_count)
        run_entry(e, function, ends, result);
    end_body(e, NULL);
    return body;
}
