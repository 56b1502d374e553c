// Gives every loop one way in.
//
//     before:  if (c) goto second; first: a(); second: if (b()) goto first;
//     after:   skips = c; do { if (!skips) a(); skips = false; } while (b());
#include "ir/cfg.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "ir/passes/passes.h"

static void make_reducible(Module *module) {
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function) && cfg_build(module->arena, function).is_irreducible) {
            run_llvm_pass(module, LLVM_PASS_LOWER_SWITCH, function);
            run_llvm_pass(module, LLVM_PASS_FIX_IRREDUCIBLE, function);
        }
}

const Pass make_reducible_pass = {"make_reducible", make_reducible};
