// Turns each switch into a tree of branches.
//
//     before:  switch %x, %other [3: %three]
//     after:   br (%x == 3), %three, %other
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/passes/passes.h"

static void lower_switch(Module *module) {
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function))
            run_llvm_pass(module, LLVM_PASS_LOWER_SWITCH, function);
}

const Pass lower_switch_pass = {"lower_switch", lower_switch};
