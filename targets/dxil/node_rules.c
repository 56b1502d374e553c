// Reports the faults of a work graph's node for which the validator would refuse it.
#include "targets/dxil/program.h"

const char *problem_in_node(const GraphNode *node, const DxValue *call) {
    DxOp op = dx_op_of(call);
    if (node->launch == NODE_LAUNCH_BROADCASTING)
        return NULL;
    if (dxop_takes_derivatives(op))
        return "of nodes, only a broadcasting one can take derivatives";
    if (op == DXOP_THREAD_ID || op == DXOP_GROUP_ID)
        return "only a broadcasting node has a place in a grid";
    bool needs_group = op == DXOP_THREAD_ID_IN_GROUP || op == DXOP_THREAD_INDEX_IN_GROUP ||
                       (is_barrier(op) && barrier_needs(call).needs_group);
    return needs_group && node->launch == NODE_LAUNCH_THREAD
               ? "this needs a group, and a thread node has none"
               : NULL;
}

// The records that an instruction works on, or NULL.
static const DxValue *used_records(Program *program, const DxValue *instruction) {
    DxOp op = dx_op_of(instruction);
    bool accesses = instruction->kind == DX_LOAD || instruction->kind == DX_STORE ||
                    instruction->kind == DX_ATOMIC || instruction->kind == DX_COMPARE_EXCHANGE;
    if (op && dxop_info(op)->types[1] == 'E' && instruction->type != dx_operand_type(&program->dx, 'E', NULL))
        return instruction->operands[1];
    const DxValue *address = accesses ? instruction->operands[0] : NULL;
    while (address && (address->kind == DX_GEP || address->kind == DX_CAST))
        address = address->operands[0];
    return address && dx_op_of(address) == DXOP_RECORD_ADDRESS ? address->operands[1] : NULL;
}

// Blocks lie in the dominator tree's preorder, so a completion that dominates is the last that did not end.
static void check_completed_records(Program *program, const DxSymbol *function) {
    Map completed_in = {0};
    each_dx_instruction(instruction, function) {
        const DxValue *records = used_records(program, instruction);
        const DxBlock *block = records ? map_get(&completed_in, records) : NULL;
        if (block && instruction->block->tree_entry <= block->tree_exit) {
            report_error_at(program->module, instruction->origin,
                            "these records are used after their OutputComplete");
            return;
        }
        if (dx_op_of(instruction) == DXOP_COMPLETE_RECORDS)
            map_put(program->arena, &completed_in, records, instruction->block);
    }
}

void check_node(Program *program, const Shader *shader) {
    const EntryPoint *entry = shader->entry;
    check_model(program, shader, "a node", 68);
    if (entry->node.launch == NODE_LAUNCH_THREAD && shader->shared_size)
        report_error(program->module->diagnostics, entry->location,
                     "a thread node has no group shared memory");
    check_completed_records(program, shader->function);
}
