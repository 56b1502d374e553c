// Translates the operations of a work graph's nodes, and the barriers of shader model 6.8.
#include "targets/dxil/translate/translator.h"

// `op` is one of the two that annotate.
static Parts *annotate(Translator *t, DxOp op, DxValue *handle, uint32_t flags, const DataType *record) {
    DxModule *dx = t->dx;
    DxValue *properties =
        dx_constant(dx, DX_AGGREGATE, dx_operand_type(dx, dxop_info(op)->types[2], NULL),
                    DX_LIST(DxValue *, dx_i32(dx, flags), dx_i32(dx, record_size(t->program, record))));
    return single_part(t, dx_call(t->builder, op, NULL, handle, properties));
}

static const DataType *operand_record(Translator *t, unsigned index) {
    return op_operand(t->instruction, index) ? operand_binding(t, index)->resource->type : NULL;
}

static Parts *translate_node_input(Translator *t) {
    const GraphNode *node = &t->shader->entry->node;
    if (!node->inputs.count)
        return refuse_instruction(t, "this function has no input records");
    return annotate(t, DXOP_ANNOTATE_RECORDS, dx_call(t->builder, DXOP_NODE_INPUT, NULL, dx_i32(t->dx, 0)),
                    input_flags(node), node->inputs.items->record);
}

static Parts *translate_node_output(Translator *t) {
    const NodePorts *outputs = &t->shader->entry->node.outputs;
    uint32_t index = op_constant(t->instruction, NODE_OUTPUT_PORT);
    if (index >= outputs->count)
        return refuse_instruction(t, "this function has no such output");
    const NodePort *port = &outputs->items[index];
    return annotate(t, DXOP_ANNOTATE_OUTPUT,
                    dx_call(t->builder, DXOP_NODE_OUTPUT, NULL, dx_i32(t->dx, index)),
                    output_flags(port->record, port->is_array), port->record);
}

// As in dxc, an array's element is annotated as an array. Only a parameter says that it tracks sharing.
static Parts *translate_output_at(Translator *t) {
    const DataType *record = operand_record(t, NODE_OUTPUT_AT_RECORD);
    DxValue *element =
        dx_call(t->builder, DXOP_NODE_OUTPUT_AT, NULL, operand_scalar(t, NODE_OUTPUT_AT_OUTPUTS),
                operand_scalar(t, NODE_OUTPUT_AT_INDEX));
    return annotate(t, DXOP_ANNOTATE_OUTPUT, element, output_flags(record, true) & ~PORT_TRACKS_SHARING,
                    record);
}

static DxValue *request_records(Translator *t, DxOp op) {
    return dx_call(t->builder, op, NULL, operand_scalar(t, NODE_OUTPUT), operand_scalar(t, NODE_COUNT),
                   dx_bool(t->dx, op_constant(t->instruction, NODE_PER_THREAD)));
}

static Parts *translate_allocation(Translator *t) {
    const DataType *record = operand_record(t, ALLOCATE_RECORDS_RECORD);
    uint32_t owner = op_constant(t->instruction, NODE_PER_THREAD) ? PORT_OF_THREAD : PORT_OF_GROUP;
    return annotate(t, DXOP_ANNOTATE_RECORDS, request_records(t, DXOP_ALLOCATE_RECORDS),
                    PORT_OUTPUT | PORT_WRITABLE | owner, record);
}

DxValue *record_address(Translator *t, unsigned first_step) {
    DxType *type = node_record_type(t->program, operand_record(t, ACCESSED_HANDLE));
    return dx_call(t->builder, DXOP_RECORD_ADDRESS, dx_derived_type(t->dx, DX_POINTER, type, DX_RECORD_SPACE),
                   operand_scalar(t, first_step), operand_scalar(t, first_step + 1));
}

Parts *translate_node_op(Translator *t, Op op) {
    switch (op) {
    case OP_NODE_INPUT: return translate_node_input(t);
    case OP_NODE_OUTPUT: return translate_node_output(t);
    case OP_NODE_OUTPUT_AT: return translate_output_at(t);
    case OP_ALLOCATE_RECORDS: return translate_allocation(t);
    case OP_ADD_EMPTY_RECORDS: return single_part(t, request_records(t, DXOP_ADD_EMPTY_RECORDS));
    default:
        return op_is(op, FAMILY_NODE | FAMILY_SCOPED_BARRIER)
                   ? pass_operands(t, op_info(op)->dxil_opcode, NULL)
                   : NULL;
    }
}
