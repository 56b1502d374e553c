// What a barrier needs of a stage and a shader model, by the validator's rules.
#include "targets/dxil/program.h"

bool is_barrier(DxOp op) {
    return op == DXOP_BARRIER || op == DXOP_BARRIER_BY_TYPE || op == DXOP_BARRIER_BY_HANDLE ||
           op == DXOP_BARRIER_BY_RECORDS;
}

// Whether the barrier of shader model 6.0 can say the same, and says something.
static bool has_old_form(uint32_t memory, uint32_t semantics) {
    bool has_scope = semantics & (SEMANTIC_GROUP_SCOPE | SEMANTIC_DEVICE_SCOPE);
    return (memory == MEMORY_ALL || !(memory & MEMORY_OF_NODES)) &&
           (memory & MEMORY_GROUP_SHARED || (memory & MEMORY_UAV && has_scope) ||
            semantics & SEMANTIC_GROUP_SYNC);
}

BarrierNeeds barrier_needs(const DxValue *call) {
    DxOp op = dx_op_of(call);
    BarrierNeeds needs = {false, dxop_info(op)->shader_model, dxop_info(op)->shader_kinds};
    uint32_t memory = op == DXOP_BARRIER_BY_TYPE ? call->operands[1]->bits : 0,
             semantics = op == DXOP_BARRIER ? 0 : call->operands[2]->bits;
    uint32_t named_memory = memory == MEMORY_ALL ? 0 : memory;
    needs.needs_group = op == DXOP_BARRIER
                            ? call->operands[1]->bits != BARRIER_DEVICE_MEMORY
                            : named_memory & MEMORY_GROUP_SHARED || semantics & SEMANTICS_OF_GROUPS;
    if (semantics & SEMANTIC_REORDER_SCOPE && op != DXOP_BARRIER_BY_RECORDS)
        return (BarrierNeeds){needs.needs_group, 69, IN_RAY_GENERATION};
    if (op == DXOP_BARRIER_BY_TYPE && has_old_form(memory, semantics))
        needs.shader_model = 60;
    if (named_memory & MEMORY_OF_NODES)
        needs.shader_kinds &= IN_NODE | IN_EXPORTS;
    else if (needs.needs_group)
        needs.shader_kinds &= IN_GROUPS | IN_EXPORTS;
    return needs;
}
