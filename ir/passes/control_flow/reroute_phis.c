// Leads the inputs of phis through the blocks that were put on their edges.
//
//     before:  a, b -> new -> end     end: phi [1, a], [2, b]
//     after:   new: %n = phi [1, a], [2, b]     end: phi [%n, new]
#include "ir/passes/control_flow/reroute_phis.h"

#include "ir/build.h"
#include "ir/llvm_shim.h"

// What a phi gets from the end of a block.
typedef struct Passed {
    LLVMValueRef phi, value;
} Passed;

typedef struct Router {
    Module *module;
    Arena *arena;
    unsigned first_new;
    Passed *passed; // by the number of the block
    LLVMValueRef phi;
    // Two stacks, with the inputs of each block that is being searched.
    ValueVec values;
    BlockVec sources;
} Router;

static LLVMValueRef passed_by(Router *router, LLVMBasicBlockRef block);

// Pushes an input for each edge to the block. Returns their value if they all have the same one.
static LLVMValueRef push_inputs(Router *router, LLVMBasicBlockRef block) {
    LLVMValueRef common = LLVMGetUndef(LLVMTypeOf(router->phi));
    uint32_t first = router->values.count;
    each_use(use, LLVMBasicBlockAsValue(block)) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        LLVMValueRef value = passed_by(router, from);
        common = router->values.count == first || value == common ? value : NULL;
        vec_push(router->arena, &router->values, value);
        vec_push(router->arena, &router->sources, from);
    }
    return common;
}

static LLVMValueRef merge_inputs(Router *router, LLVMBasicBlockRef block) {
    uint32_t first = router->values.count;
    LLVMValueRef value = push_inputs(router, block);
    if (!value) {
        value = prepend_phi(router->module, block, LLVMTypeOf(router->phi),
                            derived_name(router->arena, router->phi));
        LLVMAddIncoming(value, router->values.items + first, router->sources.items + first,
                        router->values.count - first);
    }
    router->values.count = router->sources.count = first;
    return value;
}

// An old block that the phi does not name shares new blocks with those that it does, but is bound elsewhere.
static LLVMValueRef passed_by(Router *router, LLVMBasicBlockRef block) {
    unsigned number = llvm_block_number(block);
    Passed *passed = &router->passed[number];
    if (passed->phi != router->phi)
        *passed = (Passed){router->phi, number < router->first_new ? LLVMGetUndef(LLVMTypeOf(router->phi))
                                                                   : merge_inputs(router, block)};
    return passed->value;
}

static void reroute(Router *router, LLVMValueRef phi) {
    router->phi = phi;
    for (unsigned i = 0, count = LLVMCountIncoming(phi); i < count; i++)
        router->passed[llvm_block_number(LLVMGetIncomingBlock(phi, i))] =
            (Passed){phi, LLVMGetIncomingValue(phi, i)};
    router->values.count = router->sources.count = 0;
    LLVMValueRef common = push_inputs(router, LLVMGetInstructionParent(phi));
    if (common) {
        replace_instruction(phi, common);
    } else {
        llvm_clear_incoming(phi);
        LLVMAddIncoming(phi, router->values.items, router->sources.items, router->values.count);
    }
}

void reroute_phis(Module *module, LLVMValueRef function, unsigned first_new) {
    Arena scratch = {0};
    Router router = {module, &scratch, first_new,
                     arena_array(&scratch, Passed, llvm_block_number_limit(function))};
    ValueVec phis = {0};
    each_block(block, function)
        each_phi(phi, block)
            vec_push(&scratch, &phis, phi);
    vec_each(phi, &phis)
        reroute(&router, *phi);
    arena_free(&scratch);
}
