// Fills the RDAT part's tables of nodes. The order of the additions decides the bytes, so it is dxc's.
#include "targets/dxil/container/runtime_tables.h"

enum {
    NODE_ID = 1,
    NODE_GROUP_SIZE,
    NODE_SHARES_INPUT_OF,
    NODE_DISPATCH_GRID,
    NODE_MAX_RECURSION_DEPTH,
    NODE_ROOT_ARGUMENTS_INDEX,
    NODE_MAX_DISPATCH_GRID
};
enum {
    PORT_TARGET = 1,
    PORT_MAX_RECORDS,
    PORT_SHARES_LIMIT_WITH,
    PORT_RECORD_SIZE,
    PORT_DISPATCH_GRID,
    PORT_ARRAY_SIZE,
    PORT_SPARSE,
    PORT_RECORD_ALIGNMENT
};

// A list of the attributes of one node or port, as add_index_list takes it.
typedef struct Attributes {
    RuntimeData *data;
    Section table;
    WordVec list;
} Attributes;

static WordVec new_list(RuntimeData *data) {
    WordVec list = {0};
    vec_push(data->arena, &list, 0);
    return list;
}

static void add_attribute(Attributes *attributes, uint32_t kind, uint32_t value) {
    const uint32_t record[] = {kind, value};
    vec_push(attributes->data->arena, &attributes->list,
             intern_record(attributes->data, attributes->table, record, sizeof record));
}

static void add_node_id(Attributes *attributes, uint32_t kind, const char *name, uint32_t index) {
    const uint32_t record[] = {add_runtime_string(attributes->data, name), index};
    add_attribute(attributes, kind, intern_record(attributes->data, NODE_IDS, record, sizeof record));
}

static void add_triple(Attributes *attributes, uint32_t kind, const uint32_t *sizes) {
    uint32_t words[] = {0, sizes[0], sizes[1], sizes[2]};
    if (sizes[0])
        add_attribute(attributes, kind, add_index_list(attributes->data, &(WordVec){words, COUNT_OF(words)}));
}

static void add_record_attributes(Attributes *attributes, const DataType *record) {
    Program *program = attributes->data->program;
    add_attribute(attributes, PORT_RECORD_SIZE, record_size(program, record));
    DispatchGrid grid = find_dispatch_grid(&program->module->layouts, record);
    if (grid.components)
        add_attribute(attributes, PORT_DISPATCH_GRID,
                      (uint16_t)grid.offset | grid.components << 16 | encode_component(grid.scalar) << 18);
    add_attribute(attributes, PORT_RECORD_ALIGNMENT,
                  dx_alignment_of(&program->dx, node_record_type(program, record)));
}

static uint32_t add_port(RuntimeData *data, const NodePort *port, uint32_t flags) {
    Attributes attributes = {data, PORT_ATTRIBUTES, new_list(data)};
    if (flags & PORT_OUTPUT) {
        add_node_id(&attributes, PORT_TARGET, port->target, *port->target ? port->target_index : 0);
        add_attribute(&attributes, PORT_ARRAY_SIZE, port->array_size);
    }
    if (port->max_records)
        add_attribute(&attributes, PORT_MAX_RECORDS, port->max_records);
    else if (port->shares_limit_with != UNSET)
        add_attribute(&attributes, PORT_SHARES_LIMIT_WITH, port->shares_limit_with);
    if (port->is_sparse)
        add_attribute(&attributes, PORT_SPARSE, true);
    if (record_size(data->program, port->record))
        add_record_attributes(&attributes, port->record);
    const uint32_t record[] = {flags, add_index_list(data, &attributes.list)};
    return intern_record(data, PORTS, record, sizeof record);
}

static uint32_t add_node_attributes(RuntimeData *data, const EntryPoint *entry) {
    const GraphNode *node = &entry->node;
    Attributes attributes = {data, NODE_ATTRIBUTES, new_list(data)};
    if (*node->name)
        add_node_id(&attributes, NODE_ID, node->name, node->index);
    add_triple(&attributes, NODE_GROUP_SIZE, entry->group_size);
    if ((int32_t)node->root_arguments_index >= 0)
        add_attribute(&attributes, NODE_ROOT_ARGUMENTS_INDEX, node->root_arguments_index);
    if (node->shares_input_of && *node->shares_input_of)
        add_node_id(&attributes, NODE_SHARES_INPUT_OF, node->shares_input_of, node->shared_input_index);
    add_triple(&attributes, NODE_DISPATCH_GRID, node->dispatch_grid);
    if (node->max_recursion_depth)
        add_attribute(&attributes, NODE_MAX_RECURSION_DEPTH, node->max_recursion_depth);
    add_triple(&attributes, NODE_MAX_DISPATCH_GRID, node->max_dispatch_grid);
    return add_index_list(data, &attributes.list);
}

uint32_t add_runtime_node(RuntimeData *data, const Shader *shader) {
    const GraphNode *node = &shader->entry->node;
    struct {
        uint32_t launch, shared_size, attributes, outputs, inputs;
    } record = {node->launch, shader->shared_size, add_node_attributes(data, shader->entry)};
    WordVec inputs = new_list(data), outputs = new_list(data);
    vec_each(port, &node->inputs)
        vec_push(data->arena, &inputs, add_port(data, port, input_flags(node)));
    record.inputs = add_index_list(data, &inputs);
    vec_each(port, &node->outputs)
        vec_push(data->arena, &outputs, add_port(data, port, output_flags(port->record, port->is_array)));
    record.outputs = add_index_list(data, &outputs);
    return intern_record(data, NODES, &record, sizeof record);
}
