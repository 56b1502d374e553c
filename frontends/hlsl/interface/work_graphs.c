// Reads a node's attributes, its input and its outputs into the interface, and holds them to dxc's rules.
#include "frontends/hlsl/interface/entries.h"

#include <string.h>

enum { AXES = 3, MOST_GROUPS_ALONG_AXIS = 65535, MOST_GROUPS = (1 << 24) - 1, MOST_RECURSION = 32 };

static void refuse_attribute(Emitter *e, const Attribute *list, AttributeKind kind, const char *rule) {
    const Attribute *attribute = find_attribute(list, kind);
    if (attribute)
        emit_error(e, attribute->at, "'%s' %s", attribute_spelling(kind), rule);
}

static void read_grid(Emitter *e, const Attribute *list, AttributeKind kind, NodeLaunch launch,
                      uint32_t *grid) {
    uint64_t groups = 1;
    bool fits = true;
    for (uint32_t axis = 0; axis < AXES; axis++) {
        groups *= grid[axis] = attribute_number(list, kind, axis, 0);
        fits &= grid[axis] && grid[axis] <= MOST_GROUPS_ALONG_AXIS;
    }
    if (launch != NODE_LAUNCH_BROADCASTING)
        refuse_attribute(e, list, kind, "is only for broadcasting nodes");
    else if (!fits || groups > MOST_GROUPS)
        refuse_attribute(e, list, kind,
                         "takes 1 to 65535 groups along each axis, and at most 16777215 in all");
}

// Counts the record's fields that are SV_DispatchGrid, of which there may be one.
static void count_grids(Emitter *e, const Type *record, uint32_t *count) {
    vec_each(each, &record->record->fields) {
        const Variable *field = *each;
        const Type *type = field->type, *part = type->kind == TYPE_ARRAY ? type->element : type;
        bool has_shape = type->kind == TYPE_VECTOR || part->kind == TYPE_SCALAR;
        if (is_dispatch_grid(field) && (*count)++)
            emit_error(e, field->at, "a record may have only one SV_DispatchGrid");
        else if (is_dispatch_grid(field) && (!has_shape || leaf_count(type) > AXES ||
                                             (part->base != BASE_UINT && part->base != BASE_UINT16)))
            emit_error(e, field->at, "SV_DispatchGrid must be 1 to 3 of uint or uint16_t, not '%s'",
                       type_spelling(e->arena, type));
        if (type->kind == TYPE_STRUCT)
            count_grids(e, type, count);
    }
}

static NodePort new_port(Emitter *e, const Variable *parameter) {
    NodePort port = DEFAULT_NODE_PORT;
    port.name = parameter->name ? parameter->name->text : "";
    port.location = locate_token(e, parameter->at);
    port.record = parameter->type->element ? host_data_type(e, parameter->type->element) : NULL;
    port.max_records = attribute_number(parameter->attributes, ATTRIBUTE_MAX_RECORDS, 0, 0);
    return port;
}

// Gives whether its record says how large the grid is.
static bool add_input(Emitter *e, GraphNode *node, const Variable *parameter) {
    static const struct {
        uint32_t owner;
        const char *types;
    } inputs[NODE_LAUNCH_COUNT] = {
        [NODE_LAUNCH_BROADCASTING] = {OBJECT_OF_DISPATCH,
                                      "DispatchNodeInputRecord or RWDispatchNodeInputRecord"},
        [NODE_LAUNCH_COALESCING] = {OBJECT_OF_GROUP,
                                    "GroupNodeInputRecords, RWGroupNodeInputRecords or EmptyNodeInput"},
        [NODE_LAUNCH_THREAD] = {OBJECT_OF_THREAD, "ThreadNodeInputRecord or RWThreadNodeInputRecord"},
    };
    uint32_t flags = parameter->type->object->flags, grids = 0;
    NodePort port = new_port(e, parameter);
    port.is_writable = flags & OBJECT_WRITABLE;
    port.is_coherent = parameter->qualifiers & QUALIFIER_GLOBALLYCOHERENT;
    if (!(flags & inputs[node->launch].owner))
        emit_error(e, parameter->at, "the input of a %s node must be %s", node_launch_name(node->launch),
                   inputs[node->launch].types);
    else if (node->inputs.count)
        emit_error(e, parameter->at, "a node may have only one input");
    else if (port.record && port.record->tracks_sharing && !(port.is_writable && flags & OBJECT_OF_DISPATCH))
        emit_error(e, parameter->at,
                   "an input whose struct has [NodeTrackRWInputSharing] must be a RWDispatchNodeInputRecord");
    if (node->launch != NODE_LAUNCH_COALESCING)
        refuse_attribute(e, parameter->attributes, ATTRIBUTE_MAX_RECORDS,
                         "is only for outputs, and for the input of a coalescing node");
    if (port.record && node->launch == NODE_LAUNCH_BROADCASTING)
        count_grids(e, parameter->type->element, &grids);
    vec_push(e->arena, &node->inputs, port);
    return grids;
}

static bool is_output(const Variable *parameter) {
    return is_object(parameter->type, OBJECT_NODE_OUTPUT);
}

static uint32_t output_index(const Function *function, const Variable *parameter) {
    uint32_t index = 0;
    for (Variable *const *earlier = function->parameters.items; *earlier != parameter; earlier++)
        index += is_output(*earlier);
    return index;
}

static uint32_t find_shared_limit(Emitter *e, const Function *function, const Variable *parameter) {
    const Attribute *attributes = parameter->attributes;
    const char *name = attribute_string(attributes, ATTRIBUTE_MAX_RECORDS_SHARED_WITH);
    if (!name)
        return UNSET;
    refuse_attribute(e, attributes, ATTRIBUTE_MAX_RECORDS, "cannot stand beside 'MaxRecordsSharedWith'");
    vec_each(other, &function->parameters)
        if (*other != parameter && is_output(*other) && (*other)->name &&
            strcmp((*other)->name->text, name) == 0)
            return output_index(function, *other);
    refuse_attribute(e, attributes, ATTRIBUTE_MAX_RECORDS_SHARED_WITH,
                     "must name another output of this node");
    return UNSET;
}

static void add_output(Emitter *e, GraphNode *node, const Function *function, const Variable *parameter) {
    const Attribute *attributes = parameter->attributes;
    bool is_unbounded = find_attribute(attributes, ATTRIBUTE_UNBOUNDED_SPARSE_NODES);
    const char *target = attribute_string(attributes, ATTRIBUTE_NODE_ID);
    NodePort port = new_port(e, parameter);
    port.target = target ? target : port.name;
    port.target_index = attribute_number(attributes, ATTRIBUTE_NODE_ID, 1, 0);
    port.is_array = parameter->type->object->flags & OBJECT_ARRAYED;
    port.is_sparse = is_unbounded || find_attribute(attributes, ATTRIBUTE_ALLOW_SPARSE_NODES);
    port.array_size =
        attribute_number(attributes, ATTRIBUTE_NODE_ARRAY_SIZE, 0, is_unbounded ? UNBOUNDED : 0);
    port.shares_limit_with = find_shared_limit(e, function, parameter);
    if (!port.is_array) {
        refuse_attribute(e, attributes, ATTRIBUTE_NODE_ARRAY_SIZE,
                         "is only for a NodeOutputArray or an EmptyNodeOutputArray");
        refuse_attribute(e, attributes, ATTRIBUTE_UNBOUNDED_SPARSE_NODES,
                         "is only for a NodeOutputArray or an EmptyNodeOutputArray");
    } else if (is_unbounded && port.array_size != UNBOUNDED) {
        refuse_attribute(e, attributes, ATTRIBUTE_NODE_ARRAY_SIZE,
                         "cannot bound an array that has 'UnboundedSparseNodes'");
    }
    if (port.record)
        count_grids(e, parameter->type->element, &(uint32_t){0});
    vec_push(e->arena, &node->outputs, port);
}

// Gives whether the input says how large the grid is.
static bool add_ports(Emitter *e, GraphNode *node, const Function *function) {
    static const AttributeKind of_outputs[] = {ATTRIBUTE_MAX_RECORDS_SHARED_WITH,
                                               ATTRIBUTE_ALLOW_SPARSE_NODES, ATTRIBUTE_NODE_ARRAY_SIZE,
                                               ATTRIBUTE_UNBOUNDED_SPARSE_NODES};
    bool has_grid = false;
    vec_each(each, &function->parameters) {
        const Variable *parameter = *each;
        for (size_t i = 0; !is_output(parameter) && i < COUNT_OF(of_outputs); i++)
            refuse_attribute(e, parameter->attributes, of_outputs[i], "is only for a node's outputs");
        if (is_output(parameter))
            add_output(e, node, function, parameter);
        else if (is_object(parameter->type, OBJECT_NODE_INPUT))
            has_grid |= add_input(e, node, parameter);
        else
            refuse_attribute(e, parameter->attributes, ATTRIBUTE_MAX_RECORDS,
                             "is only for a node's input and outputs");
    }
    return has_grid;
}

static void check_launch(Emitter *e, const Function *function, const EntryPoint *entry, bool input_has_grid) {
    const Attribute *attributes = function->attributes;
    const uint32_t *size = entry->group_size;
    if (entry->node.launch == NODE_LAUNCH_THREAD && (size[0] != 1 || size[1] != 1 || size[2] != 1))
        refuse_attribute(e, attributes, ATTRIBUTE_NUM_THREADS, "must be 1, 1, 1 for a thread node");
    if (entry->node.launch != NODE_LAUNCH_BROADCASTING)
        return;
    if (find_attribute(attributes, ATTRIBUTE_NODE_DISPATCH_GRID))
        refuse_attribute(e, attributes, ATTRIBUTE_NODE_MAX_DISPATCH_GRID,
                         "cannot stand beside 'NodeDispatchGrid'");
    else if (!find_attribute(attributes, ATTRIBUTE_NODE_MAX_DISPATCH_GRID))
        emit_error(e, function->at,
                   "a broadcasting node needs the attribute 'NodeDispatchGrid' or 'NodeMaxDispatchGrid'");
    else if (!input_has_grid)
        refuse_attribute(e, attributes, ATTRIBUTE_NODE_MAX_DISPATCH_GRID,
                         "needs an input record with a field that is SV_DispatchGrid");
}

void describe_node(Emitter *e, const Function *function, EntryPoint *entry) {
    const Attribute *attributes = function->attributes;
    GraphNode *node = &entry->node;
    const char *name = attribute_string(attributes, ATTRIBUTE_NODE_ID);
    node->name = name ? name : function->name->text;
    node->index = attribute_number(attributes, ATTRIBUTE_NODE_ID, 1, 0);
    node->is_program_entry = find_attribute(attributes, ATTRIBUTE_NODE_IS_PROGRAM_ENTRY);
    node->shares_input_of = attribute_string(attributes, ATTRIBUTE_NODE_SHARE_INPUT_OF);
    node->shared_input_index = attribute_number(attributes, ATTRIBUTE_NODE_SHARE_INPUT_OF, 1, 0);
    node->root_arguments_index = attribute_number(attributes, ATTRIBUTE_NODE_ROOT_ARGUMENTS_INDEX, 0, UNSET);
    node->max_recursion_depth = attribute_number(attributes, ATTRIBUTE_NODE_MAX_RECURSION_DEPTH, 0, 0);
    if (node->max_recursion_depth > MOST_RECURSION)
        refuse_attribute(e, attributes, ATTRIBUTE_NODE_MAX_RECURSION_DEPTH, "may be at most 32");
    read_grid(e, attributes, ATTRIBUTE_NODE_DISPATCH_GRID, node->launch, node->dispatch_grid);
    read_grid(e, attributes, ATTRIBUTE_NODE_MAX_DISPATCH_GRID, node->launch, node->max_dispatch_grid);
    check_launch(e, function, entry, add_ports(e, node, function));
}

Place node_port_place(Emitter *e, const Variable *parameter) {
    Module *module = e->module;
    const Type *type = parameter->type;
    if (current_entry(e)->stage != STAGE_NODE ||
        !(is_output(parameter) || is_object(type, OBJECT_NODE_INPUT))) {
        emit_error(e, parameter->at, "this shader cannot take '%s'%s", type_spelling(e->arena, type),
                   type->kind == TYPE_ARRAY && is_object(type->element, OBJECT_NODE_OUTPUT)
                       ? "; several outputs are a NodeOutputArray"
                       : "");
        return failed_place(e, type);
    }
    if (!is_output(parameter))
        return value_place(type, build_nullary_op(module, OP_NODE_INPUT, module->i32));
    return value_place(type, build_op(module, OP_NODE_OUTPUT, module->i32,
                                      const_i32(module, output_index(parameter->function, parameter))));
}
