// Reads an entry point's attributes into the interface.
#include "frontends/hlsl/interface/entries.h"

#include <strings.h>

enum { AXES = 3, MAX_CONTROL_POINTS = 32 };

#define X(name, text) text,
static const char *const domain_names[] = {EACH_TESS_DOMAIN(X)},
                         *const partitioning_names[] = {EACH_PARTITIONING(X)},
                         *const primitive_names[] = {EACH_PRIMITIVE(X)};
#undef X

static const char *const stage_names[STAGE_LIBRARY] = {
    "compute",       "vertex",       "pixel",  "geometry",   "hull", "domain",   "mesh", "amplification",
    "raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable", "node"};

// The position of the attribute's string among `names`, or `count` if the attribute is missing.
static uint32_t choose_name(Emitter *e, const Function *function, AttributeKind kind,
                            const char *const *names, uint32_t count) {
    const char *text = attribute_string(function->attributes, kind);
    uint32_t index = text ? 0 : count;
    while (index < count && strcasecmp(text, names[index]) != 0)
        index++;
    if (text && index == count)
        emit_error(e, find_attribute(function->attributes, kind)->at,
                   "'%s' is not a value that Kiln takes for this attribute", text);
    return index;
}

Stage declared_stage(Emitter *e, const Function *function) {
    uint32_t index = choose_name(e, function, ATTRIBUTE_SHADER, stage_names, COUNT_OF(stage_names));
    return index == COUNT_OF(stage_names) ? STAGE_COUNT : (Stage)index;
}

static const Attribute *require_attribute(Emitter *e, const Function *function, AttributeKind kind) {
    const Attribute *attribute = find_attribute(function->attributes, kind);
    if (!attribute)
        emit_error(e, function->at, "a %s shader needs the attribute '%s'",
                   stage_names[current_entry(e)->stage], attribute_spelling(kind));
    return attribute;
}

static uint32_t require_name(Emitter *e, const Function *function, AttributeKind kind,
                             const char *const *names, uint32_t count) {
    return require_attribute(e, function, kind) ? choose_name(e, function, kind, names, count) % count : 0;
}

static void read_group_size(Emitter *e, const Function *function, EntryPoint *entry) {
    const Attribute *attribute = (entry->node.launch == NODE_LAUNCH_THREAD
                                      ? find_attribute(function->attributes, ATTRIBUTE_NUM_THREADS)
                                      : require_attribute(e, function, ATTRIBUTE_NUM_THREADS));
    entry->group_size[0] = entry->group_size[1] = entry->group_size[2] = 1;
    for (uint32_t axis = 0; attribute && axis < AXES; axis++) {
        const Expr *size = attribute->arguments.items[axis];
        if (size->kind == EXPR_VARIABLE) {
            entry->group_size_constants[axis] = e->uniforms[size->variable->index].first_resource;
            entry->group_size[axis] =
                e->module->interface.spec_constants.items[entry->group_size_constants[axis]].default_bits;
        } else {
            entry->group_size[axis] = size->constant.bits;
        }
        if (!entry->group_size[axis])
            emit_error(e, size->at, "a group needs at least one thread on each axis");
    }
    entry->wave_size_min = attribute_number(function->attributes, ATTRIBUTE_WAVE_SIZE, 0, 0);
    entry->wave_size_max = attribute_number(function->attributes, ATTRIBUTE_WAVE_SIZE, 1, 0);
    entry->wave_size_preferred = attribute_number(function->attributes, ATTRIBUTE_WAVE_SIZE, 2, 0);
}

static NodeLaunch read_launch(Emitter *e, const Function *function) {
    static const char *const names[] = {"broadcasting", "coalescing", "thread"};
    return NODE_LAUNCH_BROADCASTING +
           choose_name(e, function, ATTRIBUTE_NODE_LAUNCH, names, COUNT_OF(names)) % COUNT_OF(names);
}

static void read_hull_attributes(Emitter *e, const Function *function, EntryPoint *entry) {
    const Attribute *limit = find_attribute(function->attributes, ATTRIBUTE_MAX_TESS_FACTOR);
    entry->max_tess_factor = limit ? (float)limit->arguments.items[0]->constant.real : 0;
    entry->partitioning =
        require_name(e, function, ATTRIBUTE_PARTITIONING, partitioning_names, COUNT_OF(partitioning_names));
    const Attribute *points = require_attribute(e, function, ATTRIBUTE_OUTPUT_CONTROL_POINTS);
    entry->output_control_points = attribute_number(points, ATTRIBUTE_OUTPUT_CONTROL_POINTS, 0, 0);
    if (points && entry->output_control_points > MAX_CONTROL_POINTS)
        emit_error(e, points->at, "a patch has at most %d control points", MAX_CONTROL_POINTS);
}

void read_entry_attributes(Emitter *e, const Function *function) {
    EntryPoint *entry = current_entry(e);
    const Attribute *attributes = function->attributes,
                    *root = find_attribute(attributes, ATTRIBUTE_ROOT_SIGNATURE);
    const Attribute *threads = find_attribute(attributes, ATTRIBUTE_NUM_THREADS);
    Stage stage = entry->stage;
    if (root || e->unit->root_signature) {
        entry->root_signature =
            e->unit->root_signature ? e->unit->root_signature : root->arguments.items[0]->string;
        entry->root_signature_location = locate_token(e, root ? root->at : NULL);
    }
    entry->early_depth_stencil =
        stage == STAGE_PIXEL && find_attribute(attributes, ATTRIBUTE_EARLY_DEPTH_STENCIL);
    entry->post_depth_coverage =
        stage == STAGE_PIXEL && find_attribute(attributes, ATTRIBUTE_VK_POST_DEPTH_COVERAGE);
    entry->wave_ops_include_helper_lanes =
        find_attribute(attributes, ATTRIBUTE_WAVE_OPS_INCLUDE_HELPER_LANES);
    if (root && stage_has(stage, RAY_PIPELINE))
        emit_error(e, root->at,
                   "a ray tracing shader takes its root signature from a subobject, not from an attribute");

    if (stage == STAGE_NODE)
        entry->node.launch = read_launch(e, function);
    if (stage_has(stage, THREAD_GROUPS))
        read_group_size(e, function, entry);
    else if (threads && !e->module->interface.is_library && !e->module->target->is_vulkan)
        emit_error(e, threads->at, "a %s shader has no thread groups; is the profile right?",
                   stage_names[stage]);
    if (stage == STAGE_NODE)
        describe_node(e, function, entry);
    if (stage == STAGE_HULL || stage == STAGE_DOMAIN)
        entry->domain = require_name(e, function, ATTRIBUTE_DOMAIN, domain_names, COUNT_OF(domain_names));
    if (stage == STAGE_HULL || stage == STAGE_MESH)
        entry->output_primitive =
            require_name(e, function, ATTRIBUTE_OUTPUT_TOPOLOGY, primitive_names, COUNT_OF(primitive_names));
    if (stage == STAGE_HULL)
        read_hull_attributes(e, function, entry);
    if (stage == STAGE_GEOMETRY) {
        entry->max_vertices = attribute_number(require_attribute(e, function, ATTRIBUTE_MAX_VERTEX_COUNT),
                                               ATTRIBUTE_MAX_VERTEX_COUNT, 0, 0);
        entry->instance_count = attribute_number(attributes, ATTRIBUTE_INSTANCE, 0, 1);
    }
}
