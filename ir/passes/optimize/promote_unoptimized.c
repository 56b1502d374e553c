// DXIL's validator cannot follow a status through memory. So even unoptimized code is in registers, and has
// no dead parts that would need resources, as with dxc's -Od. A node's tickets need the same on Vulkan, and
// so does what prune_variables leaves.
//
//     before:  %kept = alloca     store 7, %kept     use(load %kept)
//     after:   use(7)
#include "ir/passes/optimize/dead_code.h"
#include "ir/passes/optimize/dead_loops.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/passes/passes.h"

static void promote_unoptimized(Module *module) {
    static const LlvmPass steps[] = {LLVM_PASS_INST_SIMPLIFY, LLVM_PASS_REMOVE_UNREACHABLE,
                                     LLVM_PASS_INST_SIMPLIFY};
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function))
            continue;
        promote_all_variables(module, function);
        for (size_t i = 0; i < COUNT_OF(steps); i++)
            run_llvm_pass(module, steps[i], function);
        remove_dead_code(module, function);
        if (bypass_dead_loops(module, function))
            run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, function);
    }
}

const Pass promote_unoptimized_pass = {"promote_unoptimized", promote_unoptimized};
