// Hands a module to one of LLVM's back ends: retargets it, optimizes it and generates code.
#pragma once

#include "ir/pass.h"

#include <llvm-c/TargetMachine.h>

typedef struct BackEnd {
    const char *triple, *processor, *features;
    LLVMCodeGenOptLevel level;
    const unsigned *spaces; // what each of the dialect's address spaces becomes, or NULL to keep them
} BackEnd;

LLVMCodeGenOptLevel code_generator_level(const Options *options);

// Creates the module's machine, whose target must be initialized, and gives the module its triple, data
// layout, address spaces and calling conventions. Kernels get `kernel_convention`.
void open_back_end(Module *module, const BackEnd *back_end, LLVMCallConv kernel_convention);
void close_back_end(Module *module); // sooner than module_close would

// `pipeline` is as for `opt -passes=`.
void run_llvm_pipeline(Module *module, const char *pipeline);

// Must come right before the loop vectorizer, which LLVM's default pipelines therefore run only on loops
// that ask for it.
extern const Pass guard_extreme_reductions_pass;

// Makes an object file, or assembly, the output.
void generate_code(Module *module, bool as_assembly);
extern const Pass generate_code_pass;

void set_function_option(Module *module, LLVMValueRef function, const char *key, const char *value);
