// Lowers Barrier, which names its memory and its scope apart.
#include "frontends/hlsl/lowering/lowering.h"

typedef struct Barrier {
    const Type *object; // the resource or the records that it is for; or NULL
    uint32_t memory, semantics;
    Stage stage;
    bool has_group; // an exported function may be called where there is one
} Barrier;

static bool is_for_records(const Barrier *barrier) {
    return barrier->object && is_node_records(barrier->object);
}

static const char *problem_with_flags(const Barrier *barrier) {
    uint32_t named_memory = barrier->memory == MEMORY_ALL ? 0 : barrier->memory;
    const Type *object = barrier->object;
    if (object && !is_for_records(barrier) &&
        !(is_resource(object) && object->object->flags & OBJECT_WRITABLE))
        return "a barrier is for kinds of memory, a writable resource or a node's records";
    if (barrier->memory > MEMORY_ALL)
        return "the memory of a barrier must be made of UAV_MEMORY, GROUP_SHARED_MEMORY, NODE_INPUT_MEMORY "
               "and NODE_OUTPUT_MEMORY";
    if (barrier->semantics >= 2 * SEMANTIC_REORDER_SCOPE)
        return "the semantics of a barrier must be made of GROUP_SYNC, GROUP_SCOPE, DEVICE_SCOPE and "
               "REORDER_SCOPE";
    if (named_memory & MEMORY_OF_NODES && barrier->stage != STAGE_NODE && barrier->stage != STAGE_LIBRARY)
        return "only a node has NODE_INPUT_MEMORY and NODE_OUTPUT_MEMORY";
    if (barrier->semantics & SEMANTIC_REORDER_SCOPE && barrier->stage != STAGE_RAY_GENERATION &&
        barrier->stage != STAGE_LIBRARY)
        return "only a ray generation shader has REORDER_SCOPE";
    if (!barrier->has_group &&
        (named_memory & MEMORY_GROUP_SHARED || barrier->semantics & SEMANTICS_OF_GROUPS))
        return "GROUP_SHARED_MEMORY, GROUP_SYNC and GROUP_SCOPE need a group, and this shader has none";
    return NULL;
}

static const char *problem_with_scope(const Barrier *barrier) {
    uint32_t owner = is_for_records(barrier) ? barrier->object->object->flags : 0;
    bool reaches_group = barrier->memory && !(owner & OBJECT_OF_THREAD);
    bool reaches_device =
        barrier->memory & ~MEMORY_GROUP_SHARED && !(owner & (OBJECT_OF_THREAD | OBJECT_OF_GROUP));
    if (barrier->semantics & SEMANTIC_DEVICE_SCOPE && !reaches_device)
        return "DEVICE_SCOPE needs memory that other groups can see";
    return barrier->semantics & SEMANTIC_GROUP_SCOPE && !reaches_group
               ? "GROUP_SCOPE needs memory that other threads can see"
               : NULL;
}

// As the barrier that every target has.
static LLVMValueRef build_plain_barrier(Module *module, const Barrier *barrier) {
    uint32_t flags = barrier->semantics & SEMANTIC_GROUP_SYNC ? BARRIER_SYNC : 0;
    if (barrier->memory & MEMORY_GROUP_SHARED && barrier->has_group)
        flags |= BARRIER_GROUP_MEMORY;
    if (barrier->memory & MEMORY_UAV && barrier->semantics & (SEMANTIC_DEVICE_SCOPE | SEMANTIC_GROUP_SCOPE))
        flags |= barrier->semantics & SEMANTIC_DEVICE_SCOPE ? BARRIER_DEVICE_MEMORY
                                                            : BARRIER_DEVICE_MEMORY_IN_GROUP;
    return flags ? build_op(module, OP_BARRIER, NULL, const_i32(module, flags)) : NULL;
}

LLVMValueRef lower_flagged_barrier(IntrinsicCall *call) {
    const Type *object = is_numeric(argument_type(call, 0)) ? NULL : argument_type(call, 0);
    LLVMValueRef memory = object ? const_i32(call->module, MEMORY_UAV) : call->values[0],
                 semantics = call->values[1];
    if (!LLVMIsAConstantInt(memory) || !LLVMIsAConstantInt(semantics))
        return refuse_call(call, "the flags of a barrier must be constants");
    const EntryPoint *entry = current_entry(call->e);
    Barrier barrier = {object, LLVMConstIntGetZExtValue(memory), LLVMConstIntGetZExtValue(semantics),
                       entry->stage,
                       (stage_has(entry->stage, THREAD_GROUPS) && entry->node.launch != NODE_LAUNCH_THREAD) ||
                           entry->stage == STAGE_LIBRARY};
    const char *problem = problem_with_flags(&barrier);
    // dxc judges the scope only of flags that are written out.
    Expr *const *arguments = call->expr->arguments.items;
    if (!problem && arguments[1]->kind == EXPR_CONSTANT && (object || arguments[0]->kind == EXPR_CONSTANT))
        problem = problem_with_scope(&barrier);
    if (problem)
        return refuse_call(call, problem);
    bool may_be_in_node = entry->stage == STAGE_NODE ||
                          (entry->stage == STAGE_LIBRARY && call->e->unit->language.shader_model >= 68);
    if (!may_be_in_node && !(barrier.semantics & SEMANTIC_REORDER_SCOPE))
        return build_plain_barrier(call->module, &barrier);
    Op op = !object ? OP_MEMORY_BARRIER : is_for_records(&barrier) ? OP_RECORD_BARRIER : OP_RESOURCE_BARRIER;
    return build_op(call->module, op, NULL, call->values[0], semantics);
}
