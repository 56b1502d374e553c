// Describes a work graph's node, with its input and its outputs, in dx.entryPoints.
#include "targets/dxil/program.h"

static uint32_t flags_of_record(const DataType *record) {
    return !record ? PORT_EMPTY : record->tracks_sharing ? PORT_TRACKS_SHARING : 0;
}

uint32_t input_flags(const GraphNode *node) {
    static const uint8_t owners[NODE_LAUNCH_COUNT] = {[NODE_LAUNCH_BROADCASTING] = PORT_OF_DISPATCH,
                                                      [NODE_LAUNCH_COALESCING] = PORT_OF_GROUP,
                                                      [NODE_LAUNCH_THREAD] = PORT_OF_THREAD};
    const NodePort *port = node->inputs.items;
    return PORT_INPUT | flags_of_record(port->record) | (port->record ? owners[node->launch] : 0) |
           (port->is_writable ? PORT_WRITABLE : 0) | (port->is_coherent ? PORT_COHERENT : 0);
}

uint32_t output_flags(const DataType *record, bool is_array) {
    return PORT_OUTPUT | flags_of_record(record) | (record ? PORT_WRITABLE : 0) | (is_array ? PORT_ARRAY : 0);
}

uint32_t record_size(Program *program, const DataType *record) {
    return record ? dx_size_of(&program->dx, node_record_type(program, record)) : 0;
}

static void add_number(DxModule *dx, DxNodeVec *tags, uint32_t tag, uint32_t number) {
    dx_add_tag(dx, tags, tag, dx_number_node(dx, number));
}

static void add_flag(DxModule *dx, DxNodeVec *tags, uint32_t tag, bool is_set) {
    if (is_set)
        dx_add_tag(dx, tags, tag, dx_value_node(dx, dx_bool(dx, true)));
}

static void add_id(DxModule *dx, DxNodeVec *tags, uint32_t tag, const char *name, uint32_t index) {
    if (name && *name)
        dx_add_tag(dx, tags, tag, dx_node(dx, dx_text_node(dx, name), dx_number_node(dx, index)));
}

static DxNode *describe_record(Program *program, const DataType *record) {
    DxModule *dx = &program->dx;
    DxNodeVec tags = {0};
    add_number(dx, &tags, RECORD_TAG_SIZE, record_size(program, record));
    DispatchGrid grid = find_dispatch_grid(&program->module->layouts, record);
    if (grid.components)
        dx_add_tag(dx, &tags, RECORD_TAG_DISPATCH_GRID,
                   dx_numbers(dx, grid.offset, encode_component(grid.scalar), grid.components));
    add_number(dx, &tags, RECORD_TAG_ALIGNMENT, dx_alignment_of(dx, node_record_type(program, record)));
    return dx_list_node(dx, tags.items, tags.count);
}

static DxNode *describe_port(Program *program, const NodePort *port, uint32_t flags) {
    DxModule *dx = &program->dx;
    DxNodeVec tags = {0};
    add_number(dx, &tags, PORT_TAG_FLAGS, flags);
    if (record_size(program, port->record))
        dx_add_tag(dx, &tags, PORT_TAG_RECORD, describe_record(program, port->record));
    if (port->max_records || flags & PORT_OUTPUT)
        add_number(dx, &tags, PORT_TAG_MAX_RECORDS, port->max_records);
    if (port->array_size)
        add_number(dx, &tags, PORT_TAG_ARRAY_SIZE, port->array_size);
    if (port->shares_limit_with != UNSET)
        add_number(dx, &tags, PORT_TAG_SHARES_LIMIT_WITH, port->shares_limit_with);
    add_flag(dx, &tags, PORT_TAG_SPARSE, port->is_sparse);
    add_id(dx, &tags, PORT_TAG_TARGET, port->target, port->target_index);
    return dx_list_node(dx, tags.items, tags.count);
}

void add_node_tags(Program *program, DxNodeVec *tags, const GraphNode *node) {
    DxModule *dx = &program->dx;
    add_flag(dx, tags, ENTRY_TAG_PROGRAM_ENTRY, node->is_program_entry);
    add_id(dx, tags, ENTRY_TAG_NODE_ID, node->name, node->index);
    add_number(dx, tags, ENTRY_TAG_ROOT_ARGUMENTS_INDEX, node->root_arguments_index);
    add_id(dx, tags, ENTRY_TAG_SHARES_INPUT_OF, node->shares_input_of, node->shared_input_index);
    if (node->dispatch_grid[0])
        dx_add_tag(dx, tags, ENTRY_TAG_DISPATCH_GRID, dx_numbers_node(dx, node->dispatch_grid, 3));
    if (node->max_dispatch_grid[0])
        dx_add_tag(dx, tags, ENTRY_TAG_MAX_DISPATCH_GRID, dx_numbers_node(dx, node->max_dispatch_grid, 3));
    if (node->max_recursion_depth)
        add_number(dx, tags, ENTRY_TAG_MAX_RECURSION_DEPTH, node->max_recursion_depth);
    if (node->inputs.count)
        dx_add_tag(dx, tags, ENTRY_TAG_NODE_INPUTS,
                   dx_node(dx, describe_port(program, node->inputs.items, input_flags(node))));
    DxNodeVec outputs = {0};
    vec_each(port, &node->outputs)
        vec_push(program->arena, &outputs,
                 describe_port(program, port, output_flags(port->record, port->is_array)));
    if (outputs.count)
        dx_add_tag(dx, tags, ENTRY_TAG_NODE_OUTPUTS, dx_list_node(dx, outputs.items, outputs.count));
}
