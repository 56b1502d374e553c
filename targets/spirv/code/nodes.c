// The nodes of a work graph, in SPV_AMDX_shader_enqueue. An input or output is a type there, and a set of
// records is a pointer to that type, so each ticket must lead straight back to its port.
#include "targets/spirv/interface/bindings.h"
#include "targets/spirv/writer.h"

// The extension is later than Debian 12's headers.
enum {
    MODE_COALESCING = 5069,
    MODE_IS_API_ENTRY = 5070,
    MODE_MAX_RECURSION = 5071,
    MODE_STATIC_GROUPS = 5072,
    MODE_SHADER_INDEX = 5073,
    MODE_MAX_GROUPS = 5077,
    MODE_SHARES_INPUT_WITH = 5102,

    DECORATION_SHARES_LIMITS_WITH = 5019,
    DECORATION_MAX_PAYLOADS = 5020,
    DECORATION_TRACK_FINISH_WRITING = 5078,
    DECORATION_NODE_NAME = 5091,
    DECORATION_BASE_INDEX = 5098,
    DECORATION_SPARSE_ARRAY = 5099,
    DECORATION_ARRAY_SIZE = 5100,

    BUILTIN_REMAINING_LEVELS = 5021,

    INSTRUCTION_ALLOCATE = 5074,
    INSTRUCTION_ENQUEUE = 5075,
    INSTRUCTION_TYPE_PAYLOAD_ARRAY = 5076,
    INSTRUCTION_FINISH_WRITING = 5078,
    INSTRUCTION_LENGTH = 5090,
    INSTRUCTION_IS_VALID = 5101,
    INSTRUCTION_CONSTANT_STRING = 5103,
};

#define set_mode_id(writer, ...) \
    set_execution_mode(&(writer)->binary, SpvOpExecutionModeId, (writer)->entry_id, WORDS(__VA_ARGS__))
#define decorate_id(writer, ...) \
    write_instruction(&(writer)->binary, SECTION_DECORATIONS, SpvOpDecorateId, __VA_ARGS__)

bool has_nodes(const Module *module) {
    vec_each(entry, &module->interface.entries)
        if (entry->stage == STAGE_NODE)
            return true;
    return false;
}

static Id constant_string(Writer *writer, const char *text) {
    Id id = new_id(&writer->binary);
    write_with_text(&writer->binary, SECTION_GLOBALS, (SpvOp)INSTRUCTION_CONSTANT_STRING, WORDS(id), text,
                    NO_WORDS);
    return id;
}

static Id record_type(Writer *writer, const DataType *record) {
    if (!record)
        return write_result(&writer->binary, SECTION_GLOBALS, SpvOpTypeStruct, 0, NO_WORDS);
    Resource *block = arena_new(writer->module->arena, Resource);
    *block = (Resource){.kind = RESOURCE_NODE_RECORD, .type = record};
    block->layout = layout_for(writer->module->options, block);
    return data_type_id(writer, record, block);
}

// A decoration's operands must come before what it decorates.
static Id port_type(Writer *writer, const NodePort *port) {
    Id record = record_type(writer, port->record),
       name = port->target ? constant_string(writer, port->target) : 0,
       most = number_id(writer, port->max_records ? port->max_records : 1),
       base = port->target_index ? number_id(writer, port->target_index) : 0,
       size = port->array_size && port->array_size != UNBOUNDED ? number_id(writer, port->array_size) : 0;
    Id type = write_result(&writer->binary, SECTION_GLOBALS, (SpvOp)INSTRUCTION_TYPE_PAYLOAD_ARRAY, 0,
                           WORDS(record));
    if (port->shares_limit_with == UNSET)
        decorate_id(writer, type, DECORATION_MAX_PAYLOADS, most);
    else
        decorate_id(writer, type, DECORATION_SHARES_LIMITS_WITH, writer->port_types[port->shares_limit_with]);
    if (name)
        decorate_id(writer, type, DECORATION_NODE_NAME, name);
    if (base)
        decorate_id(writer, type, DECORATION_BASE_INDEX, base);
    if (size)
        decorate_id(writer, type, DECORATION_ARRAY_SIZE, size);
    if (port->is_sparse)
        decorate(&writer->binary, type, DECORATION_SPARSE_ARRAY);
    if (port->record && port->record->tracks_sharing)
        decorate(&writer->binary, type, DECORATION_TRACK_FINISH_WRITING);
    return type;
}

static void declare_ports(Writer *writer, const GraphNode *node) {
    writer->port_types = arena_array(writer->module->arena, Id, node->outputs.count);
    for (int shares = 0; shares < 2; shares++)
        for (uint32_t i = 0; i < node->outputs.count; i++) {
            NodePort port = node->outputs.items[i];
            if ((port.shares_limit_with != UNSET) != shares)
                continue;
            if (shares && !writer->port_types[port.shares_limit_with])
                refuse(writer, "a MaxRecordsSharedWith that names a later output which has one too");
            writer->port_types[i] = port_type(writer, &port);
        }
    writer->node_input = (Variable){0};
    vec_each(port, &node->inputs) {
        writer->node_input = declare_variable(writer, (SpvStorageClass)LATER_STORAGE_NODE_PAYLOAD,
                                              port_type(writer, port), port->name);
        use_variable(writer, &writer->node_input);
    }
}

static void set_grid(Writer *writer, uint32_t mode, const uint32_t *grid) {
    if (grid[0])
        set_mode_id(writer, mode, number_id(writer, grid[0]), number_id(writer, grid[1]),
                    number_id(writer, grid[2]));
}

void declare_node(Writer *writer) {
    const GraphNode *node = &writer->entry->node;
    declare_ports(writer, node);
    if (node->launch != NODE_LAUNCH_BROADCASTING) // a thread is a group of one, with one record
        set_mode(writer, MODE_COALESCING);
    set_mode_id(writer, MODE_SHADER_INDEX, number_id(writer, node->index));
    set_grid(writer, MODE_STATIC_GROUPS, node->dispatch_grid);
    set_grid(writer, MODE_MAX_GROUPS, node->max_dispatch_grid);
    if (node->max_recursion_depth)
        set_mode_id(writer, MODE_MAX_RECURSION, number_id(writer, node->max_recursion_depth));
    if (node->is_program_entry || node->shares_input_of)
        set_mode_id(writer, MODE_IS_API_ENTRY, typed_constant(writer, SCALAR_BOOL, !node->shares_input_of));
    if (node->shares_input_of)
        set_mode_id(writer, MODE_SHARES_INPUT_WITH, constant_string(writer, node->shares_input_of),
                    number_id(writer, node->shared_input_index));
}

// The validator, like dxc, has the test for an output's validity take a variable of its type.
void declare_node_outputs(Writer *writer) {
    uint32_t count = writer->entry->node.outputs.count;
    writer->port_variables = arena_array(writer->module->arena, Id, count);
    for (uint32_t i = 0; i < count && module_uses(writer->module, OP_OUTPUT_IS_VALID); i++)
        writer->port_variables[i] =
            declare_variable(writer, SpvStorageClassFunction, writer->port_types[i], NULL).id;
}

static Id refuse_choice(Writer *writer) {
    return refuse(writer, "a choice among a node's outputs or records, other than by a NodeOutputArray,");
}

Id records_pointer(Writer *writer, LLVMValueRef ticket) {
    Op op = op_of(writer->module, ticket);
    return op == OP_NODE_INPUT         ? writer->node_input.id
           : op == OP_ALLOCATE_RECORDS ? value_id(writer, ticket)
                                       : refuse_choice(writer);
}

// Returns the index of the output's port, or UNSET after an error.
static uint32_t find_output(Writer *writer, LLVMValueRef ticket, Id *index) {
    bool is_element = op_of(writer->module, ticket) == OP_NODE_OUTPUT_AT;
    *index = is_element ? operand_id(writer, ticket, NODE_OUTPUT_AT_INDEX) : number_id(writer, 0);
    ticket = is_element ? op_operand(ticket, NODE_OUTPUT_AT_OUTPUTS) : ticket;
    if (op_of(writer->module, ticket) == OP_NODE_OUTPUT)
        return op_constant(ticket, NODE_OUTPUT_PORT);
    refuse_choice(writer);
    return UNSET;
}

static Id allocate(Writer *writer, LLVMValueRef call) {
    Id index;
    uint32_t port = find_output(writer, op_operand(call, NODE_OUTPUT), &index);
    if (port == UNSET)
        return 0;
    return emit(
        writer, (SpvOp)INSTRUCTION_ALLOCATE,
        pointer_type(&writer->binary, (SpvStorageClass)LATER_STORAGE_NODE_PAYLOAD, writer->port_types[port]),
        number_id(writer, op_constant(call, NODE_PER_THREAD) ? SpvScopeInvocation : SpvScopeWorkgroup),
        operand_id(writer, call, NODE_COUNT), index);
}

Id write_node_op(Writer *writer, Op op, LLVMValueRef call) {
    if (writer->entry->stage != STAGE_NODE)
        return refuse(writer, "a node's operation, in an exported function,");
    switch (op) {
    case OP_ALLOCATE_RECORDS: return allocate(writer, call);
    case OP_ADD_EMPTY_RECORDS:
        emit_void(writer, (SpvOp)INSTRUCTION_ENQUEUE, allocate(writer, call));
        return 0;
    case OP_COMPLETE_RECORDS:
        emit_void(writer, (SpvOp)INSTRUCTION_ENQUEUE, records_pointer(writer, op_operand(call, 0)));
        return 0;
    case OP_RECORD_COUNT:
    case OP_FINISH_SHARING:
        return emit(writer, (SpvOp)(op == OP_RECORD_COUNT ? INSTRUCTION_LENGTH : INSTRUCTION_FINISH_WRITING),
                    result_type(writer, call), records_pointer(writer, op_operand(call, 0)));
    case OP_OUTPUT_IS_VALID: {
        Id index;
        uint32_t port = find_output(writer, op_operand(call, NODE_OUTPUT), &index);
        return port == UNSET ? 0
                             : emit(writer, (SpvOp)INSTRUCTION_IS_VALID, result_type(writer, call),
                                    writer->port_variables[port], index);
    }
    case OP_RECURSION_LEVELS:
        return load_builtin(writer, (SpvBuiltIn)BUILTIN_REMAINING_LEVELS, result_type(writer, call));
    default: return 0; // a ticket, which its users look through
    }
}
